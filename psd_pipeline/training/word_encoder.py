"""A pretrained BERT-family encoder that gives one state a word."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AutoModel, AutoTokenizer

from ..pieces import Pieces

DROPOUT = 0.1


def _plain_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, *, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    """Attention in float32. On a CPU and short sentences, the fused bfloat16 kernel takes a third of a step."""
    with torch.autocast(query.device.type, enabled=False):
        weights = ((query.float() * scaling) @ key.float().mT + mask).softmax(-1)
        return (weights @ value.float()).transpose(1, 2).to(query.dtype), None


AttentionInterface.register("plain", _plain_attention)


class WordEncoder(nn.Module):
    """The networks add their heads to this."""

    def __init__(self, base: str, frozen_layers: int = 0) -> None:
        super().__init__()
        # Dropout inside the encoder costs a fifth of the time on a CPU.
        self.encoder = AutoModel.from_pretrained(
            base,
            attn_implementation="plain",
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        if frozen_layers:
            self.encoder.embeddings.requires_grad_(False)
            self.encoder.encoder.layer[:frozen_layers].requires_grad_(False)
        self.width = self.encoder.config.hidden_size
        self.norm = nn.LayerNorm(self.width)

    def forward(self, pieces: Tensor, mask: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Each word's state, (sentences, words, width), from its first and last piece."""
        hidden = self.piece_states(pieces, mask)
        rows = torch.arange(len(hidden), device=hidden.device)[:, None]
        return self.norm(hidden[rows, first] + hidden[rows, last])

    def dropped_states(self, sentences: Sequence[Pieces], chance: torch.Generator) -> Tensor:
        """`forward` on a batch, with dropout."""
        ids, first, last = (
            padded(column, filler, chance.device) for column, filler in zip(zip(*sentences), (-1, 0, 0))
        )
        states = self(ids.clamp(min=0), ids >= 0, first, last)
        return states * (torch.rand(states.shape, generator=chance, device=chance.device) > DROPOUT) / (1 - DROPOUT)

    def piece_states(self, pieces: Tensor, mask: Tensor) -> Tensor:
        return self.encoder(input_ids=pieces, attention_mask=~mask[:, None, None] * -1e4).last_hidden_state

    def tokenizer_json(self) -> str:
        return AutoTokenizer.from_pretrained(self.encoder.config.name_or_path).backend_tokenizer.to_str()


def padded(rows: Sequence[Any], filler: float, device: torch.device) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), filler)
    for target, row in zip(table, rows):
        target[: len(row)] = row
    return torch.as_tensor(table, device=device)
