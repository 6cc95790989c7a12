"""The paper's network over frozen features: a feed-forward head, and synset rows that PageRank spreads."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...arrays import pack, unpack
from ..devices import mixed_precision
from ..pagerank import PageRank

HEAD_FILE = "head.npz"
_DROPOUT = 0.3
_CHUNK = 4096


class Head(nn.Module):
    """Dropout, batch norm, a linear layer, swish and dropout. With a `rank`, a last layer narrows the result."""

    def __init__(self, *, features: int, hidden: int, rank: int | None) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(features, affine=False)
        self.hidden = nn.Linear(features, hidden, bias=False)
        self.narrow = nn.Linear(hidden, rank, bias=False) if rank else nn.Identity()

    def forward(self, features: Tensor, chance: np.random.Generator | None = None) -> Tensor:
        """With `chance`, which draws the dropout, for training."""
        hidden = functional.silu(self.hidden(self.norm(_dropped(features, chance))))
        return self.narrow(_dropped(hidden, chance))

    @torch.no_grad()
    def vectors(self, features: np.ndarray) -> Tensor:
        """The float16 context vectors of a table of features, on the CPU."""
        device = self.eval().hidden.weight.device
        chunks = (torch.tensor(features[start : start + _CHUNK]) for start in range(0, len(features), _CHUNK))
        with mixed_precision(device):
            vectors = [self(chunk.to(device).float()).half().cpu() for chunk in chunks]
        return torch.cat(vectors)

    def to_bytes(self) -> bytes:
        return pack(**{name: values.cpu().numpy() for name, values in self.state_dict().items()})

    @classmethod
    def from_bytes(cls, content: bytes) -> "Head":
        stored: dict[str, Any] = {name: torch.tensor(values) for name, values in unpack(content).items()}
        hidden, features = stored["hidden.weight"].shape
        head = cls(features=features, hidden=hidden, rank=len(stored.get("narrow.weight", ())) or None)
        head.load_state_dict(stored)
        return head


class SynsetRows(nn.Module):
    """The output matrix: a projection of each synset's definition plus its own offset, spread over the graph."""

    def __init__(self, definitions: Tensor, width: int, pagerank: PageRank, *, train_projection: bool) -> None:
        super().__init__()
        self.definitions, self.pagerank = nn.Buffer(definitions, persistent=False), pagerank
        self.projection = nn.Parameter(nn.init.orthogonal_(torch.empty(definitions.shape[1], width)), train_projection)
        self.offsets = nn.Parameter(torch.zeros(len(definitions), width))
        with torch.no_grad():
            # Spreading averages the rows. They start so much longer that the scores are as large for any K.
            self.gain = 1 / pagerank(definitions @ self.projection).norm(dim=1).median().item()
            if not train_projection:
                self.offsets.add_(definitions @ self.projection)

    def forward(self) -> Tensor:
        rows = self.offsets.addmm(self.definitions, self.projection) if self.projection.requires_grad else self.offsets
        return self.pagerank(rows)


def _dropped(values: Tensor, chance: np.random.Generator | None) -> Tensor:
    if chance is None:
        return values
    # PyTorch's own dropout would take a third of a CPU's time here.
    draws = chance.bit_generator.random_raw(-(-values.numel() // 8)).view(np.uint8)[: values.numel()]
    kept = torch.from_numpy(draws >= round(256 * _DROPOUT)).to(values.device).view(values.shape)
    return values * kept / (1 - _DROPOUT)
