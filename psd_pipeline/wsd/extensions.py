"""The `._.` attributes of WordNet senses. Both are read from one record on the token."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..errors import PsdError
from ..token_records import USER, Record, TokenRecords, fits

SENSES = TokenRecords("wordnet_sense")


class Entry(NamedTuple):
    """A word or multi-word entry with a sense: its first token that has it, and its character offsets."""

    token: int
    start: int
    end: int
    sense_key: str
    synset: str


def entries(text: Doc | Span) -> Iterator[Entry]:
    last = None
    for token, record in SENSES.within(text):
        extent = token.idx + record.get("start", 0), token.idx + record.get("end", len(token))
        if extent != last and record.get("sense_key"):
            yield Entry(token.i, *extent, record["sense_key"], record.get("synset", ""))
        last = extent


def get_record(token: Token) -> Record | None:
    return SENSES.get(token)


def set_record(token: Token, record: Record | None) -> None:
    if record is None:
        SENSES.put(token, None)
    elif not isinstance(record, dict):
        raise PsdError(f'token._.wordnet_sense takes None or a dict such as {{"sense_key": ""}}, not {record!r}.')
    elif fits(token, record := {"word": token.text, **record}):
        # `from_json` hands the last token all the strays that `as_doc` copied.
        SENSES.put(token, record)


def get_sense_key(token: Token) -> str:
    return (SENSES.get(token) or {}).get("sense_key", "")


def set_sense_key(token: Token, key: str | None) -> None:
    """A string is the user's decision, to which the pipe adds only the synset. None hands it back to the pipe."""
    if not isinstance(key, str | None):
        raise PsdError(f'token._.sense_key takes None or a string such as "bass%1:13:02::", not {key!r}.')
    set_record(token, None if key is None else {"sense_key": key, "source": USER})


def get_synset(token: Token) -> str:
    return (SENSES.get(token) or {}).get("synset", "")


EXTENSIONS: list[tuple[Any, ...]] = [
    (Token, "wordnet_sense", get_record, set_record),
    (Token, "sense_key", get_sense_key, set_sense_key),
    (Token, "synset", get_synset, None),
]
