"""Read an examples file: sentences with one bracketed predicate each, and its roleset."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from spacy.tokens import Doc, Token

from ..aliases import PARTICLES
from ..errors import InputError

_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


@dataclass(frozen=True)
class Example:
    """`text[start:end]` has this roleset, or none if that is ""."""

    text: str
    start: int
    end: int
    roleset: str
    path: Path
    line: int

    @property
    def marked(self) -> str:
        """The text with its brackets."""
        return f"{self.text[: self.start]}[{self.text[self.start : self.end]}]{self.text[self.end :]}"

    def token(self, doc: Doc) -> Token:
        """The predicate in a Doc of this text: the head of "gave up", "co-wrote" or "make-up"."""
        tokens = doc.char_span(self.start, self.end, alignment_mode="expand") or doc[:]
        first_word = list(
            takewhile(lambda token: token.i == tokens.start or not token.nbor(-1).whitespace_, tokens)
        )
        heads = [token for token in first_word if token.is_alpha and token.lower_ not in PARTICLES]
        return heads[-1] if heads else first_word[-1]


def read_examples(path: Path) -> list[Example]:
    """The examples of a file with the fields `text` and `roleset`."""
    return [_example(text, roleset, path, line) for line, text, roleset in _rows(path)]


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        for line, row in enumerate(csv.DictReader(stream, delimiter="\t"), 2):
            yield line, row["text"], row["roleset"]


def _example(text: str, roleset: str, path: Path, line: int) -> Example:
    match = _MARKED.fullmatch(text)
    if not match:
        raise InputError(path, line, "put the predicate, and only that, in square brackets: She [kicked] it.")
    before, word, after = match.groups()
    start = len(before)
    return Example(
        before + word + after, start, start + len(word), "" if roleset == "-" else roleset, path, line
    )
