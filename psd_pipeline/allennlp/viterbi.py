"""The best valid BIO sequence, with the same rounding and the same choice among ties as AllenNLP."""

from collections.abc import Sequence
from math import inf

import torch
from torch.nn.functional import pad

# AllenNLP adds probabilities, not their logarithms, to this float32, which rounds them to steps of 1/128.
_START_SCORE = 100_000.0


class Viterbi:
    """Ties are common, and which one `topk` takes depends on the length of its input.

    So the previous states are laid out as in AllenNLP: the labels, a start state and an end state.
    """

    def __init__(self, labels: Sequence[str]) -> None:
        def penalties(label: str) -> list[float]:
            if not label.startswith("I-"):
                return [0.0] * (len(labels) + 1) + [-inf]
            return [0.0 if previous[1:] == label[1:] else -inf for previous in labels] + [-inf, -inf]

        self._penalties = torch.tensor([penalties(label) for label in labels], dtype=torch.float32)
        self._start = torch.tensor([0.0] * len(labels) + [_START_SCORE, -inf], dtype=torch.float32)

    def __call__(self, probabilities: torch.Tensor) -> list[int]:
        """The label of each piece, given probabilities of the shape (pieces, labels)."""
        scores, steps = self._start, []
        for piece in probabilities:
            best, previous = (self._penalties + scores).topk(1)
            scores = pad(best[:, 0] + piece, (0, 2), value=-inf)
            steps.append(previous)
        path = [int(scores.topk(1).indices)]
        for previous in reversed(steps[1:]):
            path.append(int(previous[path[-1]]))
        return path[::-1]
