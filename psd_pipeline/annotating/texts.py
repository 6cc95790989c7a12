"""The unit of work: one text from the user's input, with its place there."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

BATCH_CHARACTERS = 25_000
_LEAST_WEIGHT = 50  # so that a run of empty ones fills a batch too
_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, as in JSON that was cut short; spaCy refuses it


class Text(NamedTuple):
    """A JSON record's text, a CoNLL-U sentence, or a piece of a text file. It becomes one Doc.

    `size` is how many bytes of input it stands for. `offset` is where a piece starts in its file, in
    characters, and at its `false_starts` no sentence may open. `record` is the user's own JSON line.
    `words` and `spaces` are given tokens.
    """

    text: str
    file: str
    line: int
    size: int
    offset: int | None = None
    false_starts: tuple[int, ...] = ()
    record: str = ""
    words: tuple[str, ...] = ()
    spaces: tuple[bool, ...] = ()
    sent_id: str | None = None

    def make_doc(self, nlp: Language) -> Doc:
        if self.words:
            starts: list[bool | int | None] = [index == 0 for index in range(len(self.words))]
            return Doc(nlp.vocab, list(self.words), list(self.spaces), sent_starts=starts)
        doc = nlp.make_doc(_SURROGATE.sub("\ufffd", self.text))
        for offset in self.false_starts:
            if span := doc.char_span(offset, offset + 1, alignment_mode="expand"):
                span[0].is_sent_start = False
        return doc

    @property
    def weight(self) -> int:
        """About its length in characters, with a share for the JSON fields that travel with it."""
        return max(len(self.text), len(self.record) // 2, _LEAST_WEIGHT)

    @property
    def name(self) -> str:
        if self.offset is None:
            return f"{self.file}:{self.line}"
        return f"{self.file}@{self.offset}" if self.offset else self.file

    @property
    def place(self) -> dict[str, object]:
        place = {"file": self.file, "line": self.line, "offset": self.offset, "sent_id": self.sent_id}
        return {key: value for key, value in place.items() if value is not None}


def grouped(texts: Iterable[Text], is_last: Callable[[Text, int], bool]) -> Iterator[list[Text]]:
    """Runs of texts. `is_last` is asked about each text, with the run's weight up to and including it."""
    group: list[Text] = []
    weight = 0
    for text in texts:
        group.append(text)
        weight += text.weight
        if is_last(text, weight):
            yield group
            group, weight = [], 0
    if group:
        yield group


def batches(texts: Iterable[Text]) -> Iterator[list[Text]]:
    return grouped(texts, lambda _, weight: weight >= BATCH_CHARACTERS)
