"""Find a sentence's WordNet entries and choose their senses, with one pass of the encoder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..encoder import TOKENIZER_FILE, WORDS_FILE, open_session
from ..errors import ModelError
from ..folders import Files
from ..labeller import WINDOW, windows
from ..pieces import PieceCutter
from .entries import KINDS, Entries, Readings
from .index import INDEX_FILE, PARTS_OF_SPEECH, SenseIndex, spelling
from .rows import ROWS_FILE, SenseRows

_JOINS = len(KINDS)  # the graph's columns: the kinds' scores, whether a word goes on an entry, and its vector


class Unit(NamedTuple):
    """A word, or a token's words that stay together, from `start` up to the next unit's.

    `pos` has the parts of speech that it may have. Unless `may_abstain`, it gets a sense if WordNet has one.
    """

    start: int
    lemma: str = ""
    pos: str = PARTS_OF_SPEECH
    may_abstain: bool = True


class Answer(NamedTuple):
    """A sense, and the places of its entry's units."""

    places: Sequence[int]
    sense: int


class SenseTagger:
    """A model of WordNet senses. Its files are held in memory, so that it can be saved whatever becomes of them."""

    def __init__(self, files: Files) -> None:
        if ROWS_FILE not in files:
            raise ModelError('This is not a model of WordNet senses. Leave `model` out, or name the shipped "wsd".')
        if WORDS_FILE not in files:
            raise ModelError("The paper's WordNet models have no encoder of their own. Only `psd evaluate` runs them.")
        self.files = files
        self.index = SenseIndex.from_bytes(files[INDEX_FILE])
        self._entries = Entries(self.index)
        self._rows = SenseRows.from_bytes(files[ROWS_FILE])
        self._cut = PieceCutter(files[TOKENIZER_FILE].decode())
        self._session = open_session(files[WORDS_FILE])

    def __reduce__(self) -> tuple[type, tuple[Files]]:
        return SenseTagger, (self.files,)

    def tag(self, words: Sequence[str], units: Sequence[Unit], *, find_phrases: bool = True) -> list[Answer]:
        table = self._encode(words)
        starts = [unit.start for unit in units]
        if len(units) < len(words):
            table = np.add.reduceat(table, starts) / np.diff([*starts, len(words)])[:, None].astype(np.float32)
            words = [" ".join(words[start:end]) for start, end in zip(starts, [*starts[1:], len(words)])]
        return list(self._answers(list(map(spelling, words)), units, table, find_phrases))

    def _encode(self, words: Sequence[str]) -> np.ndarray:
        parts = []
        for start, own in windows(len(words)):
            ids, first, last = self._cut(words[start : start + WINDOW])
            (table,) = self._session.run(None, {"pieces": ids, "first": first, "last": last})
            parts.append(table[own.start - start : own.stop - start])
        return np.concatenate(parts)

    def _answers(
        self, spelt: Sequence[str], units: Sequence[Unit], table: np.ndarray, find_phrases: bool
    ) -> Iterator[Answer]:
        scores, vectors = table[:, : _JOINS + 1].tolist(), table[:, _JOINS + 1 :]
        taken: set[int] = set()
        for place, unit in enumerate(units):
            if place in taken:
                continue
            for places, readings in self._entries.phrases(spelt, place) if find_phrases else ():
                means = table[places, :_JOINS].mean(0).tolist()
                if sum(scores[other][_JOINS] for other in places[1:]) > 0 and (senses := _likeliest(readings, means)):
                    taken.update(places)
                    yield Answer(places, self._rows.best(senses, vectors[places].mean(0)))
                    break
            else:
                if senses := _likeliest(self._readings(spelt[place], unit), scores[place], unit.may_abstain):
                    yield Answer([place], self._rows.best(senses, vectors[place]))

    def _readings(self, spelt: str, unit: Unit) -> Readings:
        """Those of the unit's lemma if WordNet has it, and else those of its form."""
        if unit.lemma and (of_lemma := self._entries.of_lemma(unit.lemma, unit.pos)):
            return of_lemma
        readings = self._entries.readings(spelt)
        if unit.pos == PARTS_OF_SPEECH:
            return readings
        return {kind: senses for kind, senses in readings.items() if KINDS[kind][0] in unit.pos}


def _likeliest(readings: Readings, scores: Sequence[float], may_abstain: bool = True) -> list[int]:
    """The senses of the likeliest kind, or none if it is likelier to be no entry."""
    kind = max(readings, key=scores.__getitem__, default=0)
    return readings[kind] if kind and not (may_abstain and scores[0] > scores[kind]) else []
