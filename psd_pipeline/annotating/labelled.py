"""A labelled text as the formats see it. It reads the stored records, as Spans cost too much to make."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from spacy.attrs import IDX

from ..extensions import PREDICATES
from ..passage import Passage
from ..token_records import Record
from ..wsd.extensions import Entry, entries
from .texts import Text

Role = tuple[str, int, int]


class Frame(NamedTuple):
    """A predicate's token number, character offset and record, and its arguments' labels and offsets."""

    token: int
    start: int
    record: Record
    arguments: list[Role]


class LabelledSentence(NamedTuple):
    """`start` and `end` are character offsets, without the white space around the sentence."""

    tokens: range
    start: int
    end: int
    frames: list[Frame]
    senses: list[Entry]


class Labelled:
    def __init__(self, source: Text, passage: Passage) -> None:
        self.source, self.passage, self.doc = source, passage, passage.doc

    @cached_property
    def sentences(self) -> list[LabelledSentence]:
        """Every token is in exactly one, unless the text is all white space."""
        first_tokens = self.passage.words.first
        starts = sorted({first_tokens[word] for word in self.passage.starts})
        if not starts and not self.source.words:
            return []
        starts[:1] = [0]
        text = self.source.text
        offsets = [*(self._offsets[token] for token in starts), len(text)]
        sentences = []
        for left, right, start, end in zip(starts, [*starts[1:], len(self.doc)], offsets, offsets[1:]):
            own = text[start:end]
            sentences.append(
                LabelledSentence(range(left, right), end - len(own.lstrip()), start + len(own.rstrip()), [], [])
            )
        for frame in self._frames():
            sentences[bisect_right(starts, frame.token) - 1].frames.append(frame)
        for entry in entries(self.doc):
            sentences[bisect_right(starts, entry.token) - 1].senses.append(entry)
        return sentences

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """The tokens of an argument, from its character offsets."""
        return bisect_left(self._offsets, start), bisect_left(self._offsets, end)

    @cached_property
    def _offsets(self) -> list[int]:
        return self.doc.to_array(IDX).tolist()

    def _frames(self) -> Iterator[Frame]:
        for token, record in PREDICATES.within(self.doc):
            offset, renumbered = token.idx, record.get("role_map", {})
            arguments = [
                (renumbered.get(label, label), offset + start, offset + end)
                for label, start, end in record["arguments"]
            ]
            yield Frame(token.i, offset, record, arguments)
