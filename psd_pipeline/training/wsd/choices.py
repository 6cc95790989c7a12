"""Words' candidate senses as flat arrays, since one word has 2 and another 59."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import torch
from torch import Tensor

IMPOSSIBLE = -1e4
# Sentences that were picked for a sense don't follow its frequency, so they are learnt without the prior.
_PICKED = ("definitions", "examples", "written")

Choice = tuple[list[int], list[int]]  # the candidates, and the right ones if they are known


@dataclass
class Choices:
    """`sizes` has one entry a word, and the others one a candidate."""

    sizes: Tensor
    senses: Tensor
    priors: Tensor
    targets: Tensor

    @classmethod
    def of(cls, choices: Sequence[Choice], source: str, counts: np.ndarray, prior_weight: float) -> "Choices":
        sizes = np.array([len(senses) for senses, _ in choices], np.int64)
        senses = np.fromiter(chain.from_iterable(senses for senses, _ in choices), np.int64)
        targets = np.array([1 / len(right) if sense in right else 0 for senses, right in choices for sense in senses])
        # An instance's own use is left out of the counts, or no right answer would ever look unseen.
        own = np.array([[sense] == right[:1] for senses, right in choices for sense in senses]) * (source == "semcor")
        is_picked = np.repeat([bool(right) and source in _PICKED for _, right in choices], sizes)
        priors = np.where(is_picked, 0, prior_weight * np.log(counts[senses] - own))
        return cls(*map(torch.as_tensor, (sizes, senses, priors.astype(np.float32), targets.astype(np.float32))))

    @classmethod
    def join(cls, parts: Sequence["Choices"]) -> "Choices":
        return cls(*(torch.cat(column) for column in zip(*(part._columns for part in parts))))

    def take(self, words: np.ndarray) -> "Choices":
        sizes = self.sizes[words]
        places = (self._starts[words] - sizes.cumsum(0) + sizes).repeat_interleave(sizes) + torch.arange(
            int(sizes.sum())
        )
        return Choices(sizes, self.senses[places], self.priors[places], self.targets[places])

    def to(self, device: torch.device) -> "Choices":
        return Choices(*(column.to(device) for column in self._columns))

    def table(self, values: Tensor, filler: float) -> Tensor:
        """One value a candidate, as one row a word."""
        empty = values.new_full((len(self.sizes), int(self.sizes.max())), filler)
        return empty.index_put((self.owners, self.slots), values)

    @cached_property
    def owners(self) -> Tensor:
        """Each candidate's word."""
        return torch.repeat_interleave(self.sizes)

    @cached_property
    def slots(self) -> Tensor:
        """Each candidate's place among its word's."""
        return torch.arange(len(self.senses), device=self.senses.device) - self._starts[self.owners]

    @cached_property
    def _starts(self) -> Tensor:
        return self.sizes.cumsum(0) - self.sizes

    @property
    def _columns(self) -> tuple[Tensor, ...]:
        return self.sizes, self.senses, self.priors, self.targets
