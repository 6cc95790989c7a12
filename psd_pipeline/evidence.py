"""A few training rows for each roleset, kept in the model so that retraining doesn't forget the old senses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import pack, unpack

EVIDENCE_FILE = "evidence.npz"
_LEVELS = 64  # a unit vector's entries are about 0.09, so this keeps some 25 levels


class Evidence(NamedTuple):
    """What the classifier saw of one labelled predicate. No sentence can be read back from it."""

    roleset: str
    lemma: str
    pos: int
    features: Sequence[int]
    vector: np.ndarray


def evidence_to_bytes(rows: Sequence[Evidence]) -> bytes:
    rolesets, lemmas, parts_of_speech, features, vectors = zip(*rows)
    vocabulary, places = np.unique(np.concatenate(features).astype(np.uint32), return_inverse=True)
    return pack(
        rolesets=np.array(rolesets, str),
        lemmas=np.array(lemmas, str),
        pos=np.array(parts_of_speech, np.uint8),
        vocabulary=vocabulary,
        features=places.astype(np.uint32),
        lengths=np.array(list(map(len, features)), np.uint16),
        vectors=np.rint(np.array(vectors) * _LEVELS).astype(np.int8),
    )


def evidence_from_bytes(content: bytes) -> list[Evidence]:
    stored = unpack(content)
    hashes, ends = stored["vocabulary"][stored["features"]].tolist(), stored["lengths"].cumsum().tolist()
    features = (hashes[start:end] for start, end in zip([0, *ends], ends))
    names = (stored[column].tolist() for column in ("rolesets", "lemmas", "pos"))
    return list(map(Evidence, *names, features, stored["vectors"] / np.float32(_LEVELS)))
