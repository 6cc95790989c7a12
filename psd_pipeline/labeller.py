"""Find a sentence's predicates and their arguments with one pass of the encoder."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .aliases import AliasIndex
from .decoding import MIN_SPAN_SCORE, consistent, likely_spans, pair_light_verbs
from .encoder import Encoded, Encoder
from .lemmas import part_of_speech
from .records import LIGHT_VERB, TRUE_PREDICATE, Predicate, Sentence
from .resources import read_words

WINDOW = 120  # words; at four pieces each they fit BERT's 512 positions
MARGIN = 20  # words of context on each side of those that a window answers for
MODALS = read_words("modals.txt")


@dataclass(frozen=True)
class Labeller:
    """`taught` has the (lemma, part of speech) pairs that a user added, which are predicates wherever they occur."""

    encoder: Encoder
    aliases: AliasIndex
    taught: Collection[tuple[str, str]] = frozenset()
    min_confidence: float = 0.4  # tuned on the dev sets

    def label(self, sentence: Sentence, named: Collection[int] = ()) -> Sentence:
        """Give bare words their tags, predicates and arguments. The words `named` are predicates in any case."""
        words = sentence.words
        for start, own, encoded in self._windows(sentence):
            found = self.frames(words[start : start + WINDOW], encoded, [index - start for index in named])
            pair_light_verbs([p for p in found if encoded.confidences[p.index] >= self.min_confidence])
            for predicate in found:
                predicate.index += start
                spans = consistent(predicate.arguments)
                predicate.arguments = (
                    [s._replace(start=s.start + start, end=s.end + start) for s in spans] if start else spans
                )
            sentence.predicates += [predicate for predicate in found if predicate.index in own]
        sentence.predicates = [
            predicate
            for predicate in sentence.predicates
            if predicate.index in named or self._belongs(sentence, predicate)
        ]
        return sentence

    def describe(self, sentence: Sentence) -> None:
        """Give a sentence whose predicates came from elsewhere this encoder's tags, lemmas and vectors."""
        sentence.tags, sentence.deps = [], []
        by_index = {predicate.index: predicate for predicate in sentence.predicates}
        for start, own, encoded in self._windows(sentence):
            for index in by_index.keys() & own:
                by_index[index].lemma = self.aliases.lemma(sentence.words[index], encoded.tags[index - start])
                by_index[index].vector = encoded.vectors[index - start].copy()

    def frames(
        self, words: Sequence[str], encoded: Encoded, named: Sequence[int], floor: float = MIN_SPAN_SCORE
    ) -> list[Predicate]:
        """One window's predicates, each with all its likely spans, which may still overlap."""
        likely = np.flatnonzero(encoded.confidences >= self.min_confidence).tolist()
        found = [index for index in likely if words[index].lower() not in MODALS]
        certain = {index for index in named if 0 <= index < len(words)} | self._taught_places(words, encoded.tags)
        # In one call they would share int8 scales, and an added word would change the others' scores.
        groups = filter(None, [found, sorted(certain.difference(found))])
        predicates = [predicate for group in groups for predicate in self._with_spans(words, encoded, group, floor)]
        for predicate in predicates:
            predicate.confidence = 1.0 if predicate.index in certain else encoded.confidences.item(predicate.index)
        return sorted(predicates, key=lambda predicate: predicate.index)

    def _with_spans(self, words: Sequence[str], encoded: Encoded, places: list[int], floor: float) -> list[Predicate]:
        lemmas = [self.aliases.lemma(words[index], encoded.tags[index]) for index in places]
        scores = self.encoder.score_spans(encoded, places, lemmas)
        spans = likely_spans(scores, places, self.encoder.labels.roles, floor)
        rows = zip(places, lemmas, spans, encoded.vectors[places])
        return [Predicate(index, lemma, arguments, vector=vector) for index, lemma, arguments, vector in rows]

    def _windows(self, sentence: Sentence) -> Iterator[tuple[int, range, Encoded]]:
        """Encode each window, and add the tags and labels of its own words to the sentence."""
        for start, own in windows(len(sentence.words)):
            encoded = self.encoder.encode(sentence.words[start : start + WINDOW])
            sentence.tags += encoded.tags[own.start - start : own.stop - start]
            sentence.deps += encoded.deps[own.start - start : own.stop - start]
            yield start, own, encoded

    def _taught_places(self, words: Sequence[str], tags: Sequence[str]) -> set[int]:
        if not self.taught:
            return set()
        readings = ((self.aliases.lemma(word, tag), part_of_speech(tag)) for word, tag in zip(words, tags))
        return {index for index, reading in enumerate(readings) if reading in self.taught}

    def _belongs(self, sentence: Sentence, predicate: Predicate) -> bool:
        """Any verb may be a predicate. Other words need an alias or a light verb."""
        words, tags, index = sentence.words, sentence.tags, predicate.index
        if tags[index].startswith("VB"):
            return any(map(str.isalpha, words[index]))
        is_light = predicate.argument(LIGHT_VERB) or predicate.argument(TRUE_PREDICATE)
        return bool(is_light or self.aliases.matches(words, tags, index, predicate.lemma))


def windows(length: int, size: int = WINDOW, margin: int = MARGIN) -> Iterator[tuple[int, range]]:
    """Overlapping windows over a sentence: where each starts, and the words that it answers for.

    >>> list(windows(10, size=6, margin=1))
    [(0, range(0, 5)), (4, range(5, 10))]
    """
    done = 0
    while done < length:
        start = max(0, min(done - margin, length - size))
        stop = length if start + size >= length else start + size - margin
        yield start, range(done, stop)
        done = stop
