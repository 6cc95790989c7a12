"""The `._.` attributes. All of PropBank's are read from one record on each predicate's token."""

from collections.abc import Callable, Iterator
from typing import Any

from spacy.tokens import Doc, Span, Token

from .errors import PsdError

Record = dict[str, Any]


def record_key(offset: int) -> tuple[str, str, int, None]:
    """Where spaCy keeps `token._.predicate`. It moves such keys along in `as_doc` and `from_docs`."""
    return "._.", "predicate", offset, None


def stored_record(token: Token) -> Record | None:
    record = token.doc.user_data.get(record_key(token.idx))
    # `as_doc` also copies the records outside its span, and `from_docs` may then put them on other words.
    return record if record and token.text.startswith(record.get("word", "")) else None


def stored_records(text: Doc | Span) -> Iterator[tuple[Token, Record]]:
    if text.doc.user_data:
        yield from ((token, record) for token in text if (record := stored_record(token)))


def get_predicate(token: Token) -> Record | None:
    record = stored_record(token)
    # Lists come back from a DocBin as tuples.
    return record and {**record, "arguments": [list(argument) for argument in record.get("arguments", ())]}


def set_predicate(token: Token, record: Record | None) -> None:
    if record is None:
        token.doc.user_data.pop(record_key(token.idx), None)
    else:
        token.doc.user_data[record_key(token.idx)] = record


def get_roleset(token: Token) -> str:
    return (stored_record(token) or {}).get("roleset", "")


def set_roleset(token: Token, roleset: str) -> None:
    record = stored_record(token) or {"word": token.text, "arguments": []}
    set_predicate(token, {**record, "roleset": roleset, "score": None, "source": "user"})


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
    doc, offset = token.doc, token.idx
    length = doc[-1].idx + len(doc[-1])
    for label, start, end in record.get("arguments", ()):
        if offset + start >= 0 and offset + end <= length:
            span = doc.char_span(offset + start, offset + end, alignment_mode="expand")
            if span and not span.start <= token.i < span.end:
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
                f"Other code has already registered the extension {owner.__name__}._.{name}, which psd-pipeline needs. "
                f'If you can do without that one, call {owner.__name__}.remove_extension("{name}") first.'
            )
    for owner, name, getter, setter in _EXTENSIONS:
        owner.set_extension(name, getter=getter, setter=setter, force=True)
