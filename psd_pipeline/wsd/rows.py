"""The output layer of a sense model: int8 rows for the synsets of ambiguous words, and a prior for every sense."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..arrays import pack, unpack

ROWS_FILE = "rows.npz"


@dataclass(frozen=True)
class SenseRows:
    """A sense's score is `scales[row]`·`integers[row]`·context + its prior. Row 0 has zeros, for all other synsets."""

    row_of_sense: np.ndarray
    integers: np.ndarray
    scales: np.ndarray
    priors: np.ndarray

    @classmethod
    def from_bytes(cls, content: bytes) -> "SenseRows":
        return cls(**unpack(content))

    def to_bytes(self) -> bytes:
        return pack(**{field.name: getattr(self, field.name) for field in fields(self)})

    def best(self, senses: Sequence[int], context: np.ndarray) -> int:
        if len(senses) == 1:
            return senses[0]
        rows = self.row_of_sense.take(senses)
        scores = self.integers.take(rows, 0).dot(context) * self.scales.take(rows) + self.priors.take(senses)
        return senses[scores.argmax()]
