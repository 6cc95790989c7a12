"""The `._.` attributes. All of PropBank's are read from one record on each predicate's token."""

from collections.abc import Callable, Iterator
from typing import Any
from zlib import crc32

from spacy.tokens import Doc, Span, Token

from .errors import PsdError

Record = dict[str, Any]
USER = "user"  # the source of a roleset that was assigned to `token._.roleset`
_SPARE = "predicate of "


def record_key(offset: int | None) -> tuple[str, str, int | None, None]:
    """Where spaCy keeps `token._.predicate`. It moves such keys along in `as_doc` and `from_docs`."""
    return "._.", "predicate", offset, None


def _spare_key(token: Token) -> tuple[str, str, int, None]:
    """A second place for the same record, named after its word and the next.

    `as_doc` also copies the records outside its span, and `from_docs` then writes those strays over whatever
    has the same key in the Docs before it.
    """
    following = token.doc[token.i + 1].orth if token.i + 1 < len(token.doc) else 0
    return "._.", f"{_SPARE}{(token.orth + 3 * following) & 0xFFFFFF:x}", token.idx, None


def _store(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # which spaCy's stubs give string keys only


def _fits(token: Token, record: Record) -> bool:
    """Whether the record is about this token, or about the first word of a merged one."""
    text, word = token.text, record.get("word", "")
    return text.startswith(word) and not text[len(word) : len(word) + 1].isalnum()


def stored_record(token: Token) -> Record | None:
    store, key = _store(token.doc), record_key(token.idx)
    if key not in store:
        return None
    record = store.get(_spare_key(token)) or store[key]
    return record if record and _fits(token, record) else None


def store_record(token: Token, record: Record | None) -> None:
    store = _store(token.doc)
    store[record_key(token.idx)] = store[_spare_key(token)] = record


def clear_records(doc: Doc) -> None:
    store = _store(doc)
    for key in [key for key in store if isinstance(key, tuple) and len(key) == 4]:
        if key[0] == "._." and (key[1] == "predicate" or key[1].startswith(_SPARE)):
            del store[key]
    # `to_json(underscore=["predicate"])` raises on a Doc that has no such key.
    store[record_key(0 if len(doc) else None)] = None


def is_bare(record: Record) -> bool:
    """Whether the record has only a roleset that the user set, and has been through no role labeller."""
    return record.get("source") == USER and "lemma" not in record and not record.get("arguments")


def checksum(text: str) -> int:
    """Stands for an argument's text in its record."""
    return crc32(text.encode())


def stored_records(text: Doc | Span) -> Iterator[tuple[Token, Record]]:
    if text.doc.user_data:
        yield from ((token, record) for token in text if (record := stored_record(token)))


def get_predicate(token: Token) -> Record | None:
    record = stored_record(token)
    # Lists come back from a DocBin as tuples.
    return record and {**record, "arguments": [list(argument) for argument in record.get("arguments", ())]}


def set_predicate(token: Token, record: Record | None) -> None:
    if record is None:
        store_record(token, None)
    elif not isinstance(record, dict):
        raise PsdError(f'token._.predicate takes None or a dict such as {{"arguments": []}}, not {record!r}.')
    elif _fits(token, record := {"word": token.text, "arguments": [], **record}):
        # `from_json` hands the last token all the strays that `as_doc` copied.
        store_record(token, record)


def get_roleset(token: Token) -> str:
    return (stored_record(token) or {}).get("roleset", "")


def set_roleset(token: Token, roleset: str | None) -> None:
    """A string is the user's decision, which the pipes leave alone. None hands it back to them."""
    if not isinstance(roleset, str | None):
        raise PsdError(f'token._.roleset takes None or a string such as "fire.02", not {roleset!r}.')
    record = stored_record(token)
    if not roleset and (record is None or is_bare(record)):
        if record:
            store_record(token, None)
        return
    kept = {name: value for name, value in (record or {}).items() if name != "role_map"}
    source = "" if roleset is None else USER
    set_predicate(token, {**kept, "roleset": roleset or "", "score": None, "source": source})


def get_score(token: Token) -> float | None:
    return (stored_record(token) or {}).get("score")


def get_source(token: Token) -> str:
    return (stored_record(token) or {}).get("source", "")


def get_arguments(token: Token) -> tuple[Span, ...]:
    record = stored_record(token) or {}
    renumbered = record.get("role_map", {})
    return tuple(
        Span(token.doc, start, end, renumbered.get(label, label))
        for label, start, end in argument_tokens(token, record)
    )


def argument_tokens(token: Token, record: Record) -> Iterator[tuple[str, int, int]]:
    """The label and token range of each of a record's arguments that is still in the Doc."""
    doc, offset, checksums = token.doc, token.idx, record.get("checksums", {})
    for label, start, end in record.get("arguments", ()):
        left, right = offset + start, offset + end
        span = doc.char_span(left, right, alignment_mode="expand") if left >= 0 else None
        if not span or span.start <= token.i < span.end:
            continue
        # After `as_doc` and `from_docs`, other text may stand where the argument stood.
        expected, first = checksums.get(f"{start}:{end}"), span.start_char
        if expected is None or expected == checksum(span.text[left - first : right - first]):
            yield label, span.start, span.end


def get_rolesets(text: Doc | Span) -> list[str]:
    return [get_roleset(token) for token in text]


def get_srl(text: Doc | Span) -> dict[Token, tuple[Span, ...]]:
    return {token: get_arguments(token) for token, _ in stored_records(text)}


_EXTENSIONS: list[tuple[Any, str, Callable[..., Any], Callable[..., None] | None]] = [
    (Token, "predicate", get_predicate, set_predicate),
    (Token, "roleset", get_roleset, set_roleset),
    (Token, "roleset_score", get_score, None),
    (Token, "roleset_source", get_source, None),
    (Token, "arguments", get_arguments, None),
    (Span, "roleset", get_rolesets, None),
    (Span, "srl", get_srl, None),
    (Doc, "roleset", get_rolesets, None),
    (Doc, "srl", get_srl, None),
]


def register_extensions() -> None:
    """Add the attributes to spaCy. The pipes do that; call it yourself to read saved Docs without a pipe."""
    for owner, name, getter, _ in _EXTENSIONS:
        if owner.has_extension(name) and owner.get_extension(name)[2] is not getter:
            raise PsdError(
                f"Other code has already registered the extension {owner.__name__}._.{name}, "
                "which psd-pipeline needs. If you can do without that one, "
                f'call {owner.__name__}.remove_extension("{name}") first.'
            )
    for owner, name, getter, setter in _EXTENSIONS:
        owner.set_extension(name, getter=getter, setter=setter, force=True)
