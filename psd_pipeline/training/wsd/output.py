"""Turn trained synset rows and SemCor's counts into a model's output layer."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor

from ...wsd.rows import SenseRows
from ..onnx_graph import to_int8
from .sources import SenseSources


def sense_counts(sources: SenseSources) -> np.ndarray:
    """Each sense's uses in SemCor, plus a share of one use that falls with its rank."""
    sentences = (sentence for text in sources.semcor for sentence in text if not sources.is_held_out(sentence))
    uses = Counter(word.keys[0] for sentence in sentences for word in sentence if word.keys)
    return np.array([uses[key] for key in sources.index.keys], np.float32) + 1 / sources.index.numbers


def ambiguous_synsets(sources: SenseSources) -> tuple[np.ndarray, np.ndarray]:
    """The synsets that need a row, and for each sense its synset's place among them, from 1, or 0."""
    index = sources.index
    synsets = np.unique(index.synsets[[key in sources.contested for key in index.keys]])
    places = np.zeros(len(index.names), np.int32)
    places[synsets] = np.arange(1, len(synsets) + 1)
    return synsets, places[index.synsets]


def output_rows(rows: Tensor, row_of_sense: np.ndarray, priors: np.ndarray) -> SenseRows:
    """`rows` are those of `ambiguous_synsets`."""
    integers, scales = to_int8(torch.cat([torch.zeros_like(rows[:1]), rows]).detach().cpu(), 127)
    return SenseRows(row_of_sense, integers.numpy(), scales.numpy(), priors.astype(np.float16))
