"""The plain records that the stages pass to each other, and that corpus readers produce."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

LIGHT_VERB = "ARGM-LVB"  # on a noun's frame, marks its light verb
TRUE_PREDICATE = "ARGM-PRR"  # on a light verb's frame, marks its noun


class Argument(NamedTuple):
    """The words `start:end` fill the role `label`."""

    label: str
    start: int
    end: int
    score: float = 1.0


@dataclass(slots=True)
class Predicate:
    """One predicate of a sentence.

    `confidence` is the probability that the word is a predicate at all, and `score` that it has this roleset.
    `senses` has every candidate's probability, given that the word is a predicate. `is_picked` marks an
    example that was chosen or written for its sense, and so says nothing about how common that is.
    """

    index: int
    lemma: str = ""
    arguments: list[Argument] = field(default_factory=list)
    roleset: str = ""
    score: float | None = None
    source: str = ""
    confidence: float = 1.0
    vector: np.ndarray | None = None
    senses: dict[str, float] = field(default_factory=dict)
    is_picked: bool = False

    def argument(self, label: str) -> Argument | None:
        """The first argument with this label."""
        return next((argument for argument in self.arguments if argument.label == label), None)


@dataclass(slots=True)
class Sentence:
    """Words with whatever is known about them. Lists that aren't known are empty.

    A skeleton's words are empty strings. `complete` says that every predicate is listed, so that the other
    words are known not to be predicates. `has_roles` says that the listed predicates' arguments are known.
    """

    words: list[str]
    predicates: list[Predicate] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    tree: list[str] = field(default_factory=list)
    complete: bool = True
    has_roles: bool = True
    name: str = ""
