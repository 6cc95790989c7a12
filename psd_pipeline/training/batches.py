"""Labelled sentences as the arrays that the network trains on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..aliases import AliasIndex, Match
from ..classifiers import PARTS_OF_SPEECH, log_priors
from ..encoder import Labels, Profiles
from ..inventory import Inventory
from ..labeller import WINDOW
from ..lemmas import part_of_speech
from ..pieces import PieceCutter, Pieces
from ..records import Predicate, Sentence

UNKNOWN = -100
_PAIR_COST = 0.03  # of a (predicate, word) pair, in pieces


class Choice(NamedTuple):
    """A predicate with several candidates: their rows, kinds of match, log priors and target probabilities."""

    place: int
    rolesets: list[int]
    matches: list[int]
    priors: list[float]
    targets: list[float]


class RoleFrame(NamedTuple):
    """A predicate's target spans, as rows of (class, start, last word, probability)."""

    place: int
    profile: np.ndarray
    spans: list[tuple[int, int, int, float]]


class Instance(NamedTuple):
    """One sentence. `predicates` has each word's probability of being one, or UNKNOWN."""

    pieces: Pieces
    tags: np.ndarray
    deps: np.ndarray
    predicates: np.ndarray
    frames: list[RoleFrame]
    choices: list[Choice]


@dataclass
class Vectorizer:
    """Turns sentences into instances. Gold labels and a teacher's probabilities take the same form."""

    cut: PieceCutter
    labels: Labels
    profiles: Profiles
    inventory: Inventory
    counts: np.ndarray

    def __post_init__(self) -> None:
        self._aliases = AliasIndex(self.inventory)
        self._priors = log_priors(self.counts)
        self._rows = {roleset: row for row, roleset in enumerate(self.inventory.rolesets)}
        self._tags, self._deps, self._roles = ({name: row for row, name in enumerate(names)} for names in self.labels)

    def __call__(self, sentences: Iterable[Sentence]) -> list[Instance]:
        return [self._instance(sentence) for sentence in sentences if 0 < len(sentence.words) <= WINDOW]

    def _instance(self, sentence: Sentence) -> Instance:
        confidences = np.full(len(sentence.words), 0 if sentence.complete else UNKNOWN, np.float32)
        frames, choices = [], []
        for predicate in sentence.predicates:
            confidences[predicate.index] = predicate.confidence
            if predicate.confidence < 0.5:
                continue
            lemma = self._aliases.lemma(sentence.words[predicate.index], sentence.tags[predicate.index])
            if sentence.has_roles:
                spans = [
                    (self._roles[label] + 1, start, end - 1, score)
                    for label, start, end, score in predicate.arguments
                    if label in self._roles and not start <= predicate.index < end
                ]
                frames.append(RoleFrame(predicate.index, self.profiles([lemma])[0], spans))
            choices += self._choice(sentence, predicate, lemma)
        tags = np.array([self._tags.get(tag, UNKNOWN) for tag in sentence.tags])
        deps = np.array([self._deps.get(dep, UNKNOWN) for dep in sentence.deps])
        return Instance(self.cut(sentence.words), tags, deps, confidences, frames, choices)

    def _choice(self, sentence: Sentence, predicate: Predicate, lemma: str) -> list[Choice]:
        targets = predicate.senses or {predicate.roleset: 1.0}
        if not targets.keys() <= self._rows.keys():
            return []
        candidates = dict.fromkeys(targets, Match.WORD)
        candidates |= self._aliases.candidates(sentence.words, sentence.tags, predicate.index, lemma)
        if len(candidates) == 1:
            return []
        rows = [self._rows[roleset] for roleset in candidates]
        # Examples picked for their sense don't follow its frequency. Leaving the prior out for them alone
        # makes the network learn what the context says, whatever the source.
        pos = PARTS_OF_SPEECH.index(part_of_speech(sentence.tags[predicate.index]))
        priors = self._priors[rows, pos] * (not predicate.is_picked)
        shares = [targets.get(roleset, 0.0) for roleset in candidates]
        return [Choice(predicate.index, rows, list(map(int, candidates.values())), priors.tolist(), shares)]


def steps(instances: Sequence[Instance], size: int, shuffler: random.Random) -> list[list[list[Instance]]]:
    """Shuffled pairs of batches that cost about as much as `size` pieces each, and the same as each other.

    A batch's sentences have equally many words, which the LSTM needs.
    """
    by_length = defaultdict(list)
    for instance in instances:
        by_length[len(instance.tags)].append(instance)
    batches = []
    for group in by_length.values():
        # Sorting by pieces saves padding; the noise keeps batches from being the same in every epoch.
        group.sort(key=lambda instance: len(instance.pieces.ids) + shuffler.random())
        batch: list[Instance] = []
        for instance in group:
            batch.append(instance)
            if _cost(batch) >= size or instance is group[-1]:
                batches.append(batch)
                batch = []
    batches.sort(key=lambda batch: _cost(batch) * shuffler.uniform(1, 1.03))
    pairs = [batches[start : start + 2] for start in range(0, len(batches), 2)]
    shuffler.shuffle(pairs)
    return pairs


def _cost(batch: Sequence[Instance]) -> float:
    pairs = len(batch[0].tags) * sum(len(instance.frames) for instance in batch)
    return len(batch) * len(batch[-1].pieces.ids) + _PAIR_COST * pairs
