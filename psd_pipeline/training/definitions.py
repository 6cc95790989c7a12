"""Vectors of the senses' definitions, from which their own vectors start."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoTokenizer

from ..corpora.wordnet import Synset
from ..frames import Frame
from .devices import best_device, mixed_precision, side_by_side
from .word_encoder import WordEncoder

_BATCH = 48
_MOST_PIECES = 32


def roleset_text(frame: Frame) -> str:
    return f"{frame.definition}. {'; '.join(frame.roles.values())}"


def synset_text(synset: Synset) -> str:
    return f"{', '.join(synset.lemmas[:3]).replace('_', ' ')}: {synset.definition}"


def definition_vectors(texts: Sequence[str], sentence_model: str) -> Tensor:
    """One centred unit vector a text, from a sentence encoder."""
    device, tokenizer = best_device(), AutoTokenizer.from_pretrained(sentence_model)
    network = WordEncoder(sentence_model).to(device).eval().requires_grad_(False)
    pieces = tokenizer(list(texts), truncation=True, max_length=_MOST_PIECES)["input_ids"]
    vectors = torch.zeros(len(texts), network.width)

    def fill(rows: Tensor) -> None:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(pieces[row]) for row in rows], True, -1).to(device)
        with mixed_precision(device):
            states = network.piece_states(ids.clamp(min=0), ids >= 0)
        vectors[rows] = functional.normalize((states * (ids >= 0)[..., None]).float().sum(1), dim=-1).cpu()

    with side_by_side() as pool:
        list(pool.map(fill, torch.tensor(list(map(len, pieces))).argsort(stable=True).split(_BATCH)))
    return functional.normalize(vectors - vectors.mean(0), dim=-1)
