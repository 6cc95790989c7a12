"""Vectors of the rolesets' definitions, from which their own vectors start."""

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer

from ..frames import Frame

_BATCH = 128


def definition_vectors(frames: Sequence[Frame], sentence_model: str) -> torch.Tensor:
    """One centred unit vector a roleset, from a sentence encoder over its definition and roles."""
    texts = [f"{frame.definition}. {'; '.join(frame.roles.values())}" for frame in frames]
    tokenizer, model = (
        AutoTokenizer.from_pretrained(sentence_model),
        AutoModel.from_pretrained(sentence_model),
    )
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    vectors = torch.zeros(len(texts), model.config.hidden_size)
    with torch.no_grad():
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            inputs = tokenizer(
                [texts[row] for row in rows],
                padding=True,
                truncation=True,
                max_length=32,
                return_tensors="pt",
            )
            pooled = (model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
            vectors[rows] = torch.nn.functional.normalize(pooled, dim=-1)
    return torch.nn.functional.normalize(vectors - vectors.mean(0), dim=-1)
