"""The shipped network for WordNet senses, its loss, and its ONNX graph."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...pieces import Pieces
from ...wsd.entries import KINDS
from ..batches import UNKNOWN
from ..onnx_graph import Graph, input_peaks, word_states
from ..word_encoder import WordEncoder
from .choices import IMPOSSIBLE, Choices
from .lessons import Lesson

# The weights of a word's kind, of a labelled word's sense, of the teacher's shares, and of the teacher's vector.
_KIND_WEIGHT, _GOLD_WEIGHT, _TAUGHT_WEIGHT, _VECTOR_WEIGHT = 0.3, 1.0, 0.5, 1.0


class Student(WordEncoder):
    """A word's kind, whether it goes on an entry, and its vector. The rows are the teacher's plus offsets."""

    def __init__(self, base: str, rows: Tensor, row_of_sense: np.ndarray, frozen_layers: int) -> None:
        super().__init__(base, frozen_layers)
        self.taught_rows = nn.Buffer(functional.pad(rows, (0, 0, 1, 0)), persistent=False)
        self.row_of_sense = nn.Buffer(torch.as_tensor(row_of_sense).long(), persistent=False)
        self.offsets = nn.Embedding.from_pretrained(0 * self.taught_rows, freeze=False, padding_idx=0, sparse=True)
        self.sizes = [len(KINDS), 1, rows.shape[1]]
        self.head = nn.Linear(self.width, sum(self.sizes))

    def rows(self) -> Tensor:
        return (self.taught_rows + self.offsets.weight)[1:]

    def loss(self, batch: Sequence[Lesson], seed: int) -> Tensor:
        """A sum, so that a word counts the same in any batch."""
        device = self.head.weight.device
        states = self.dropped_states([lesson.pieces for lesson in batch], torch.Generator(device).manual_seed(seed))
        lengths = [len(lesson.kinds) for lesson in batch]
        is_word = torch.arange(states.shape[1], device=device) < torch.tensor(lengths, device=device)[:, None]
        kinds, joins, vectors = self.head(states[is_word]).float().split(self.sizes, -1)

        def joined(arrays: Sequence[np.ndarray]) -> Tensor:
            return torch.as_tensor(np.concatenate(arrays), device=device)

        true_joins = joined([lesson.joins for lesson in batch])
        known = true_joins != UNKNOWN
        loss = functional.binary_cross_entropy_with_logits(joins[known, 0], true_joins[known].float(), reduction="sum")
        true_kinds = joined([lesson.kinds for lesson in batch]).long()
        loss += _KIND_WEIGHT * functional.cross_entropy(kinds, true_kinds, reduction="sum")
        starts, ends = joined(
            [lesson.spans + offset for lesson, offset in zip(batch, accumulate(lengths, initial=0))]
        ).T
        if not len(starts):
            return loss
        places = torch.arange(len(vectors), device=device)
        means = ((starts[:, None] <= places) & (places < ends[:, None])) / (ends - starts)[:, None]
        choices = Choices.join([lesson.choices for lesson in batch]).to(device)
        return loss + self._sense_loss(
            (means @ vectors).float(), joined([lesson.taught for lesson in batch]).float(), choices
        )

    def _sense_loss(self, contexts: Tensor, taught: Tensor, choices: Choices) -> Tensor:
        """`taught` has the teacher's vectors."""
        rows = self.row_of_sense[choices.senses]

        def log_shares(vectors: Tensor, weights: Tensor) -> Tensor:
            return choices.table((vectors[choices.owners] * weights).sum(1) + choices.priors, IMPOSSIBLE).log_softmax(1)

        targets = _GOLD_WEIGHT * choices.table(choices.targets, 0.0)
        targets += _TAUGHT_WEIGHT * log_shares(taught, self.taught_rows[rows]).exp()
        loss = -(targets * log_shares(contexts, self.taught_rows[rows] + self.offsets(rows))).sum()
        return loss + _VECTOR_WEIGHT * (contexts - taught).square().mean(1).sum()

    @torch.no_grad()
    def to_onnx(self, sample: Sequence[Pieces]) -> bytes:
        """The `sample` sentences show which channels run large."""
        graph = Graph(True, input_peaks(self.encoder, sample))
        graph.output("scores", graph.linear(word_states(graph, self.encoder, self.norm), self.head))
        return graph.to_bytes()
