"""Fit each frameset's logistic regression by SGD, as a correction to the scores that there are already."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import sklearn
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from ..classifiers import Classifiers, Observation, Weights

# scikit-learn has no offsets. A feature this small, with a weight this large, acts as one: SGD can't move it.
_OFFSET_SCALE = 1e-4


class Row(NamedTuple):
    """A labelled predicate. A `is_picked` one was chosen for its sense, so frequencies don't apply to it."""

    observation: Observation
    roleset: str
    is_picked: bool = False
    weight: float = 1.0


class Settings(NamedTuple):
    """There is no penalty: a small step and few epochs keep the correction small.

    `vector_scale` is the length of the context vector beside features of value 1. The correction is multiplied by
    `strength`, and weights under `smallest` are dropped. No row counts as right by more than `largest_margin`.
    """

    step: float = 0.02
    epochs: int = 5
    vector_scale: float = 0.0
    strength: float = 1.0
    smallest: float = 0.02
    largest_margin: float = np.inf


class _Pair(NamedTuple):
    """The right roleset against one rival. Either is -1 if it belongs to another frameset."""

    winner: int
    loser: int
    margin: float
    weight: float
    features: Sequence[int]
    vector: np.ndarray | None


def correct(
    classifiers: Classifiers,
    rows: Sequence[Row],
    framesets: Mapping[str, Sequence[str]],
    settings: Settings,
    jobs: int = -1,
) -> Classifiers:
    """Fit the given framesets, each on its own, and leave all other weights as they are.

    The regression is on pairs: P(right beats rival) = sigmoid(score(right) - score(rival)).
    """
    places = {roleset: (name, place) for name, members in framesets.items() for place, roleset in enumerate(members)}
    pairs: dict[str, list[_Pair]] = defaultdict(list)
    for observation, roleset, is_picked, weight in rows:
        if len(observation.candidates) < 2:
            continue
        scores = dict(zip(observation.candidates, classifiers.scores(observation, prior_weight=not is_picked)))
        own, winner = places.get(roleset, ("", -1))
        for rival in observation.candidates:
            other, loser = places.get(rival, ("", -1))
            for name in {own, other} - {""} if rival != roleset else ():
                sides = (winner if name == own else -1, loser if name == other else -1)
                pairs[name].append(_Pair(*sides, scores[roleset] - scores[rival], weight, *observation[2:]))
    fits = Parallel(jobs, prefer="threads")(
        delayed(_fit)([classifiers.weights[roleset] for roleset in framesets[name]], own_pairs, settings)
        for name, own_pairs in pairs.items()
    )
    changed = {roleset: weights for name, fit in zip(pairs, fits) for roleset, weights in zip(framesets[name], fit)}
    return Classifiers({**classifiers.weights, **changed}, classifiers.match)


def _fit(start: Sequence[Weights], pairs: Sequence[_Pair], settings: Settings) -> list[Weights]:
    pairs = [*pairs, *pairs] if len(pairs) == 1 else pairs
    width = len(start[0].vector) if settings.vector_scale else 0
    inputs, vocabulary = _inputs(pairs, width, settings.vector_scale)
    # Each roleset has a block of columns. Every second pair is turned round, to give the regression two classes.
    signs = np.resize([1.0, -1.0], len(pairs))
    winners, losers, margins, weights = (np.array(column) for column in list(zip(*pairs))[:4])
    offsets = np.minimum(margins, settings.largest_margin)
    difference = _in_blocks(inputs, winners, len(start)) - _in_blocks(inputs, losers, len(start))
    table = sparse.diags(signs) @ sparse.hstack([difference, _OFFSET_SCALE * offsets[:, None]], "csr")
    initial = np.append(np.zeros(difference.shape[1]), 1 / _OFFSET_SCALE)
    regression = SGDClassifier(
        "log_loss",
        penalty=None,
        fit_intercept=False,
        learning_rate="constant",
        eta0=settings.step,
        max_iter=settings.epochs,
        tol=None,
        random_state=0,
    )
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        regression.fit(table, signs, coef_init=initial, sample_weight=weights)
    blocks = settings.strength * regression.coef_[0, :-1].reshape(len(start), -1)
    return [_added(old, vocabulary, block, settings) for old, block in zip(start, blocks)]


def _inputs(pairs: Sequence[_Pair], width: int, vector_scale: float) -> tuple[sparse.coo_matrix, np.ndarray]:
    """One row a pair, of its features and then its vector, and the features' hashes."""
    hashes = np.concatenate([np.asarray(pair.features, np.uint32) for pair in pairs])
    vocabulary, columns = np.unique(hashes, return_inverse=True)
    ends = np.cumsum([0, *(len(pair.features) for pair in pairs)])
    inputs = sparse.csr_matrix((np.ones(len(columns)), columns, ends), (len(pairs), len(vocabulary)))
    if width:
        vectors = np.array([np.zeros(width) if pair.vector is None else pair.vector for pair in pairs])
        inputs = sparse.hstack([inputs, sparse.csr_matrix(vector_scale * vectors)])
    return inputs.tocoo(), vocabulary


def _in_blocks(inputs: sparse.coo_matrix, blocks: np.ndarray, count: int) -> sparse.csr_matrix:
    height, width = inputs.shape
    kept = blocks[inputs.row] >= 0
    rows = inputs.row[kept]
    return sparse.csr_matrix(
        (inputs.data[kept], (rows, inputs.col[kept] + width * blocks[rows])), (height, width * count)
    )


def _added(old: Weights, vocabulary: np.ndarray, correction: np.ndarray, settings: Settings) -> Weights:
    values, vector = np.split(correction, [len(vocabulary)])
    features, places = np.unique(np.concatenate([old.features, vocabulary]), return_inverse=True)
    summed = np.bincount(places, np.concatenate([old.values, values]), len(features))
    kept = np.abs(summed) >= settings.smallest
    new_vector = old.vector + settings.vector_scale * vector if len(vector) else old.vector
    return Weights(new_vector.astype(np.float32), old.priors, features[kept], summed[kept].astype(np.float32))
