"""Neural Personalized PageRank (El Sheikh, Bevilacqua and Navigli, 2021), over any graph of senses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

ALPHA = 0.15
_BLOCK = 32  # columns that are spread together, so that they stay in the CPU's cache
_NEGLIGIBLE = 1e-3


class PageRank(nn.Module):
    """Z(k) = α·Z(0) + (1 − α)·Aᵀ·Z(k − 1), for k up to `steps`. Z has one row a node.

    A is sparse: `edges` are its distinct (source, target) pairs. Their weights are trained, and start at
    1 / (edges into the target) unless they are given. The layer is linear, so spreading the rows of an output
    matrix gives the same scores as spreading each word's scores, at no cost a word.
    """

    def __init__(
        self,
        edges: Sequence[tuple[int, int]] | np.ndarray,
        *,
        nodes: int,
        steps: int,
        alpha: float = ALPHA,
        weights: np.ndarray | None = None,
    ) -> None:
        super().__init__()
        self.nodes, self.steps, self.alpha = nodes, steps, alpha
        sources, targets = torch.as_tensor(np.asarray(edges, np.int64).reshape(-1, 2)).T
        start = 1 / targets.bincount()[targets] if weights is None else torch.as_tensor(weights).float()
        self.weights = nn.Parameter(start)
        self.inward, self.outward = _Neighbours(targets, sources, nodes), _Neighbours(sources, targets, nodes)

    def forward(self, start: Tensor) -> Tensor:
        """(nodes, columns) to the same shape."""
        if not self.steps:
            return start
        return torch.cat([_Spread.apply(block, self.weights, self) for block in start.split(_BLOCK, 1)], 1)

    def precomputed(self, keep: int) -> "PageRank":
        """A fixed layer of one step, in which each node has its `keep` largest shares of this one's result."""
        edges = self.inward
        weights = self.weights.detach()[edges.order]
        matrix = sparse.csr_array(
            tuple(part.cpu().numpy() for part in (weights, edges.others, edges.starts)), (self.nodes,) * 2
        )
        shares = start = sparse.eye_array(self.nodes, dtype=np.float32, format="csr")
        for _ in range(self.steps):
            shares = self.alpha * start + (1 - self.alpha) * (matrix @ shares)
            shares.data[shares.data < _NEGLIGIBLE] = 0  # or the matrix would fill up
            shares.eliminate_zeros()
        targets = np.repeat(np.arange(self.nodes), np.diff(shares.indptr))
        order = np.lexsort((-shares.data, targets))
        kept = order[np.arange(len(order)) - shares.indptr[targets] < keep]
        pairs = np.stack([shares.indices[kept], targets[kept]], 1)
        return PageRank(pairs, nodes=self.nodes, steps=1, alpha=0.0, weights=shares.data[kept]).requires_grad_(False)


class _Neighbours(nn.Module):
    """The edges grouped by one of their ends."""

    def __init__(self, ends: Tensor, others: Tensor, nodes: int) -> None:
        super().__init__()
        self.order = nn.Buffer((ends * nodes + others).argsort(), persistent=False)
        self.ends = nn.Buffer(ends[self.order], persistent=False)
        self.others = nn.Buffer(others[self.order], persistent=False)
        self.starts = nn.Buffer(torch.searchsorted(self.ends, torch.arange(nodes + 1)), persistent=False)

    def forward(self, rows: Tensor, weights: Tensor) -> Tensor:
        """For each node, the weighted sum of its neighbours' rows. `weights` are in this grouping's order."""
        return functional.embedding_bag(
            self.others, rows, self.starts, mode="sum", per_sample_weights=weights, include_last_offset=True
        )


class _Spread(torch.autograd.Function):
    """The iteration with its own gradient. PyTorch's, for the edges of a sparse matrix, is a dense matrix."""

    @staticmethod
    def forward(context: Any, start: Tensor, weights: Tensor, layer: PageRank) -> Tensor:
        damped = (1 - layer.alpha) * weights.detach()
        inward, history = damped[layer.inward.order], [start.detach().contiguous()]
        for _ in range(layer.steps):
            history.append(layer.inward(history[-1], inward).add_(history[0], alpha=layer.alpha))
        context.layer, context.damped, context.history = layer, damped, history[:-1]
        return history[-1]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, None]:  # type: ignore[override]
        layer, edges = context.layer, context.layer.outward
        outward, gradient = context.damped[edges.order], gradient.contiguous()
        of_start, of_weights = torch.zeros_like(gradient), torch.zeros_like(outward)
        while context.history:
            before = context.history.pop()
            of_start.add_(gradient, alpha=layer.alpha)
            if context.needs_input_grad[1]:
                # Each edge's dot product of its target's gradient and its source's row, in one fused call.
                of_weights += torch.ops.aten._embedding_bag_per_sample_weights_backward(
                    before, gradient, edges.others, edges.starts, edges.ends, 0
                )
            gradient = edges(gradient, outward)
        of_weights = torch.empty_like(of_weights).index_copy_(0, edges.order, (1 - layer.alpha) * of_weights)
        return of_start.add_(gradient), of_weights if context.needs_input_grad[1] else None, None
