"""Records that are stored on tokens, and that survive slicing, joining and saving a Doc."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

Record = dict[str, Any]
USER = "user"  # the source of an answer that was assigned to an extension


class TokenRecords(NamedTuple):
    """The records of the extension `name`. Each has its token's text as "word"."""

    name: str

    def get(self, token: Token) -> Record | None:
        store, key = _store(token.doc), self._key(token.idx)
        if key not in store:
            return None
        record = store.get(self._spare_key(token)) or store[key]
        return record if record and fits(token, record) else None

    def put(self, token: Token, record: Record | None) -> None:
        store = _store(token.doc)
        store[self._key(token.idx)] = store[self._spare_key(token)] = record

    def within(self, text: Doc | Span) -> Iterator[tuple[Token, Record]]:
        if text.doc.user_data:
            yield from ((token, record) for token in text if (record := self.get(token)))

    def clear(self, doc: Doc) -> None:
        store, spare = _store(doc), f"{self.name} of "
        for key in [key for key in store if isinstance(key, tuple) and len(key) == 4]:
            if key[0] == "._." and (key[1] == self.name or key[1].startswith(spare)):
                del store[key]
        # `to_json(underscore=[name])` raises on a Doc that has no such key.
        store[self._key(0 if len(doc) else None)] = None

    def _key(self, offset: int | None) -> tuple[str, str, int | None, None]:
        """Where spaCy keeps the extension. It moves such keys along in `as_doc` and `from_docs`."""
        return "._.", self.name, offset, None

    def _spare_key(self, token: Token) -> tuple[str, str, int, None]:
        """A second place for the same record, named after its word and the next.

        `as_doc` also copies the records outside its span, and `from_docs` then writes those strays over whatever
        has the same key in the Docs before it.
        """
        following = token.doc[token.i + 1].orth if token.i + 1 < len(token.doc) else 0
        return "._.", f"{self.name} of {(token.orth + 3 * following) & 0xFFFFFF:x}", token.idx, None


def fits(token: Token, record: Record) -> bool:
    """Whether the record is about this token, or about the first word of a merged one."""
    text, word = token.text, record.get("word", "")
    return text.startswith(word) and not text[len(word) : len(word) + 1].isalnum()


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # which spaCy's stubs give string keys only
