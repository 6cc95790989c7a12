"""The `._.` attributes. All of PropBank's are read from one record on each predicate's token."""

from collections.abc import Iterator, Sequence
from typing import Any
from zlib import crc32

from spacy.tokens import Doc, Span, Token

from .errors import PsdError
from .token_records import USER, Record, TokenRecords, fits
from .wsd import extensions as wordnet

PREDICATES = TokenRecords("predicate")
Extensions = Sequence[tuple[Any, ...]]  # each is an owner, a name, a getter, and a setter or None


def is_bare(record: Record) -> bool:
    """Whether the record has only a roleset that the user set, and has been through no role labeller."""
    return record.get("source") == USER and "lemma" not in record and not record.get("arguments")


def checksum(text: str) -> int:
    """Stands for an argument's text in its record."""
    return crc32(text.encode())


def get_predicate(token: Token) -> Record | None:
    record = PREDICATES.get(token)
    # Lists come back from a DocBin as tuples.
    return record and {**record, "arguments": [list(argument) for argument in record.get("arguments", ())]}


def set_predicate(token: Token, record: Record | None) -> None:
    if record is None:
        PREDICATES.put(token, None)
    elif not isinstance(record, dict):
        raise PsdError(f'token._.predicate takes None or a dict such as {{"arguments": []}}, not {record!r}.')
    elif fits(token, record := {"word": token.text, "arguments": [], **record}):
        # `from_json` hands the last token all the strays that `as_doc` copied.
        PREDICATES.put(token, record)


def get_roleset(token: Token) -> str:
    return (PREDICATES.get(token) or {}).get("roleset", "")


def set_roleset(token: Token, roleset: str | None) -> None:
    """A string is the user's decision, which the pipes leave alone. None hands it back to them."""
    if not isinstance(roleset, str | None):
        raise PsdError(f'token._.roleset takes None or a string such as "fire.02", not {roleset!r}.')
    record = PREDICATES.get(token)
    if not roleset and (record is None or is_bare(record)):
        if record:
            PREDICATES.put(token, None)
        return
    kept = {name: value for name, value in (record or {}).items() if name != "role_map"}
    source = "" if roleset is None else USER
    set_predicate(token, {**kept, "roleset": roleset or "", "score": None, "source": source})


def get_score(token: Token) -> float | None:
    return (PREDICATES.get(token) or {}).get("score")


def get_source(token: Token) -> str:
    return (PREDICATES.get(token) or {}).get("source", "")


def get_arguments(token: Token) -> tuple[Span, ...]:
    record = PREDICATES.get(token) or {}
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
    return {token: get_arguments(token) for token, _ in PREDICATES.within(text)}


EXTENSIONS: Extensions = [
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


def register_extensions(*, wsd: bool = False) -> None:
    """Add the attributes to spaCy, with `wsd` that pipe's too. Call it to read saved Docs without a pipe."""
    register([*EXTENSIONS, *wordnet.EXTENSIONS] if wsd else EXTENSIONS)


def register(extensions: Extensions) -> None:
    for owner, name, getter, _ in extensions:
        if owner.has_extension(name) and owner.get_extension(name)[2] is not getter:
            raise PsdError(
                f"Other code has already registered the extension {owner.__name__}._.{name}, "
                "which psd-pipeline needs. If you can do without that one, "
                f'call {owner.__name__}.remove_extension("{name}") first.'
            )
    for owner, name, getter, setter in extensions:
        owner.set_extension(name, getter=getter, setter=setter, force=True)
