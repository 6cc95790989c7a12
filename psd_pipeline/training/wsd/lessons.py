"""Sentences with senses, and the teacher's vectors of their words, as the arrays that the student trains on."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ...corpora.raganato import Text, Word, Words
from ...labeller import WINDOW
from ...pieces import PieceCutter, Pieces
from ...wsd.entries import KINDS, kind_of
from ...wsd.index import WORDNET_POS, key_lemma, key_pos, spelling
from ..batches import UNKNOWN
from .choices import Choice, Choices
from .features import model_words
from .sources import SenseSources

_NAMES = ("person%1:03:00::", "group%1:03:00::", "location%1:03:00::")  # SemCor's keys for any name of that sort


class Lesson(NamedTuple):
    """One sentence. `kinds` and `joins` have one entry a word, and the rest one for each choice of a sense."""

    pieces: Pieces
    kinds: np.ndarray
    joins: np.ndarray
    spans: np.ndarray
    choices: Choices
    taught: np.ndarray


@dataclass
class LessonMaker:
    sources: SenseSources
    cut: PieceCutter
    counts: np.ndarray
    prior_weight: float

    def __call__(self, source: str, taught: np.ndarray) -> Iterator[Lesson]:
        """`taught` has the teacher's vector for each word of the source."""
        row = 0
        texts: list[Text] = getattr(self.sources, source)
        for text in texts:
            # In half of SemCor's texts only the verbs are labelled.
            labelled = {key_pos(word.keys[0]) for sentence in text for word in sentence if word.keys}
            complete = "" if source != "semcor" else "v" if labelled == {"v"} else "nvar"
            for sentence in text:
                vectors = taught[row : row + len(sentence)]
                row += len(sentence)
                words, bounds = model_words(sentence, cut_hyphens=True)
                if 0 < len(words) <= WINDOW and not self.sources.is_held_out(sentence):
                    yield self._lesson(source, sentence, words, bounds.tolist(), complete, vectors)

    def _lesson(
        self,
        source: str,
        sentence: Words,
        words: list[str],
        bounds: list[int],
        complete: str,
        taught: np.ndarray,
    ) -> Lesson:
        kinds, joins = np.full((2, len(words)), UNKNOWN, np.int8)
        choices = {}
        for place, (word, (start, end)) in enumerate(zip(sentence, pairwise(bounds))):
            kinds[start:end] = _kind(word, complete)
            choice = self._choice(word, is_entry=bool(kinds[start:end].any()))
            if len(choice[0]) > 1 and start < end:
                choices[place] = choice
        spelt, starts = list(map(spelling, words)), set(bounds)
        for start in range(len(words)) if complete or len(words) > len(sentence) else ():
            for places, readings in self.sources.entries.phrases(spelt, start):
                is_known = any(KINDS[kind][0] in complete for kind in readings) and len(places) > places[-1] - start
                for place in places[1:]:
                    if is_known or place not in starts:
                        joins[place] = place not in starts
        return Lesson(
            self.cut(words),
            kinds,
            joins,
            np.array([bounds[place : place + 2] for place in choices], np.int64).reshape(-1, 2),
            Choices.of(list(choices.values()), source, self.counts, self.prior_weight),
            taught[list(choices)],
        )

    def _choice(self, word: Word, is_entry: bool) -> Choice:
        """An instance's candidates. For the teacher to choose among, any other content word's."""
        if word.keys:
            return ([], []) if _is_name(word) else self.sources.labelled(word)
        if not is_entry or word.text.lower() in STOP_WORDS:
            return [], []
        readings = self.sources.entries.readings(spelling(word.text))
        allowed = WORDNET_POS.get(word.pos, "nvar")
        return [sense for kind, senses in readings.items() if KINDS[kind][0] in allowed for sense in senses], []


def lesson_steps(lessons: Sequence[Lesson], size: int, shuffler: random.Random) -> list[list[list[Lesson]]]:
    """Shuffled pairs of batches of about `size` pieces. The two of a pair have sentences of like length."""
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda lesson: len(lesson.pieces.ids) + shuffler.random()):
        if (len(batches[-1]) + 0.5) * len(lesson.pieces.ids) > size and batches[-1]:
            batches.append([])
        batches[-1].append(lesson)
    pairs = [batches[start : start + 2] for start in range(0, len(batches), 2)]
    shuffler.shuffle(pairs)
    return pairs


def _is_name(word: Word) -> bool:
    return word.keys[0] in _NAMES and not word.text.lower().startswith(key_lemma(word.keys[0]))


def _kind(word: Word, complete: str) -> int:
    """`complete` has the parts of speech whose entries are all labelled in this text."""
    if word.keys:
        return 0 if _is_name(word) else kind_of(word.text, word.keys[0])
    pos = WORDNET_POS.get(word.pos)
    if not complete or (pos and pos not in complete):
        return UNKNOWN
    # An unlabelled verb is an auxiliary, but an unlabelled noun or adjective may only lack its sense.
    return UNKNOWN if pos in ("n", "a") else 0
