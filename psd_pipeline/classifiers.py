"""The frameset classifiers' weights: one linear score a roleset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from .aliases import Match
from .arrays import pack, unpack

CLASSIFIERS_FILE = "classifiers.npz"
PARTS_OF_SPEECH = "vnjr"


class Observation(NamedTuple):
    """All that the classifiers see of one predicate. `pos` is a place in PARTS_OF_SPEECH."""

    candidates: dict[str, Match]
    pos: int
    features: Sequence[int]
    vector: np.ndarray | None


@dataclass(frozen=True)
class Weights:
    """One roleset's score: vector·context + priors[part of speech] + the values of the features present.

    `vector` is the shared part with the frameset's correction added, and empty in a model without an encoder.
    """

    vector: np.ndarray
    priors: np.ndarray
    features: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))
    values: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))

    @cached_property
    def sparse(self) -> dict[int, float]:
        return dict(zip(self.features.tolist(), self.values.tolist()))


@dataclass(frozen=True)
class Classifiers:
    """Weights by roleset, and the score of each kind of alias match, which all framesets share."""

    weights: Mapping[str, Weights]
    match: Sequence[float]

    def scores(self, observation: Observation, prior_weight: float = 1.0) -> list[float]:
        """Each candidate's score, on one scale for all framesets."""
        candidates, pos, features, vector = observation
        scores = []
        for roleset, match in candidates.items():
            weights = self.weights[roleset]
            score = self.match[match] + prior_weight * weights.priors.item(pos)
            score += sum(map(weights.sparse.get, features, repeat(0.0)))
            scores.append(score if vector is None else score + float(weights.vector.dot(vector)))
        return scores

    @classmethod
    def from_bytes(cls, content: bytes) -> "Classifiers":
        stored = unpack(content)
        vectors, priors, values = (stored[name].astype(np.float32) for name in ("vectors", "priors", "values"))
        features, ends = stored["features"], stored["ends"].tolist()
        rows = zip(stored["rolesets"].tolist(), vectors, priors, [0, *ends[:-1]], ends, strict=True)
        weights = {
            roleset: Weights(vector, prior, features[start:end], values[start:end])
            for roleset, vector, prior, start, end in rows
        }
        return cls(weights, stored["match"].tolist())

    def to_bytes(self) -> bytes:
        rows = list(self.weights.values())
        return pack(
            rolesets=np.array(list(self.weights), str),
            vectors=np.array([row.vector for row in rows], np.float16),
            priors=np.array([row.priors for row in rows], np.float16),
            features=np.concatenate([row.features for row in rows]).astype(np.uint32),
            values=np.concatenate([row.values for row in rows]).astype(np.float16),
            ends=np.cumsum([len(row.features) for row in rows]),
            match=np.array(self.match),
        )


def log_priors(counts: np.ndarray) -> np.ndarray:
    """Smoothed log frequencies, from counts by roleset and part of speech."""
    return np.log(counts + 0.1 * counts.sum(-1, keepdims=True) + 1)


def no_roleset(frameset: str) -> str:
    """The name of a frameset's "no roleset" class, which only the paper's models have."""
    return f"{frameset}.-"
