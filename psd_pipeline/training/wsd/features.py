"""The frozen encoder's vector of every word of a source, computed once and kept on disk."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from ...corpora.raganato import Text, Words
from ...labeller import WINDOW, windows
from ...pieces import PieceCutter, Pieces
from ...resources import cache_folder
from ...words import normalize, tokenize
from ..devices import best_device, has_bfloat16, side_by_side
from ..onnx_graph import to_int8
from ..word_encoder import WordEncoder

_LAYERS = 4
_SHORT_SENTENCE = 10  # words; a shorter one gets the sentence before as context
_BATCH_PIECES = 600


class _Window(NamedTuple):
    """`rows` of the source's table are each the mean of the pieces from `starts` up to `ends`."""

    pieces: Pieces
    rows: slice
    starts: np.ndarray
    ends: np.ndarray


class _Int8Linear(nn.Module):
    """A linear layer with one scale an output and one a piece. On a CPU it saves a quarter of the time."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.integers, self.scales = to_int8(layer.weight.detach(), 127)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, 1)
        scales = rows.abs().amax(1, keepdim=True).float() / 127
        products = torch._int_mm((rows / scales).round_().to(torch.int8), self.integers.T) * self.scales
        return torch.addcmul(self.bias, products, scales).to(inputs.dtype).unflatten(0, inputs.shape[:2])


@dataclass
class FrozenEncoder:
    """A word's vector is the mean of the last four layers over its pieces."""

    base: str
    folder: Path = field(default_factory=lambda: cache_folder() / "features")

    def features(self, name: str, texts: Sequence[Text]) -> np.ndarray:
        """One float16 row for each word of the texts, in order."""
        words = [[[word.text for word in sentence] for sentence in text] for text in texts]
        digest = hashlib.sha256(json.dumps([self.base, words]).encode()).hexdigest()[:16]
        path = self.folder / f"{digest}.npy"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            self._encode(name, texts, partial)
            partial.rename(path)
        return np.load(path, mmap_mode="r")

    def _encode(self, name: str, texts: Sequence[Text], path: Path) -> None:
        network = self._network
        words = sum(len(sentence) for text in texts for sentence in text)
        table = np.lib.format.open_memmap(path, "w+", np.float16, (words, network.width))

        @torch.inference_mode()
        def fill(batch: list[_Window]) -> None:
            ids = torch.tensor(np.stack([window.pieces.ids for window in batch]), device=network.encoder.device)
            layers = network.encoder(ids, ids.new_zeros(1, 1, 1, ids.shape[1]), output_hidden_states=True).hidden_states
            hidden = torch.stack(layers[-_LAYERS:]).float().mean(0).cpu().numpy()
            places = np.arange(ids.shape[1])
            for (_, rows, starts, ends), states in zip(batch, hidden):
                inside = (starts[:, None] <= places) & (places < ends[:, None])
                table[rows] = (inside / np.maximum(1, ends - starts)[:, None]).astype(np.float32) @ states

        batches = _batches(list(_windows(texts, PieceCutter(network.tokenizer_json()))))
        with side_by_side() as pool:
            list(tqdm(pool.map(fill, batches), f"Encoding {name}", len(batches), unit="batch", mininterval=5))
        table.flush()

    @cached_property
    def _network(self) -> WordEncoder:
        network, device = WordEncoder(self.base).eval(), best_device()
        for name, layer in list(network.named_modules()):
            if isinstance(layer, nn.Linear) and device.type == "cpu":
                network.set_submodule(name, _Int8Linear(layer))
        return network.to(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)


def model_words(sentence: Words, *, cut_hyphens: bool = False) -> tuple[list[str], np.ndarray]:
    """The words that an encoder reads, and where those of each of the sentence's words start, and the last end."""
    parts = [
        [token.text for token in tokenize(word.text)] if cut_hyphens and "-" in word.text else [word.text]
        for word in sentence
    ]
    spaces = [place == len(own) for own in parts for place in range(1, len(own) + 1)]
    words = normalize(list(chain(*parts)), spaces)
    return words.texts, np.searchsorted(words.last, np.cumsum([0, *map(len, parts)]))


def _windows(texts: Sequence[Text], cut: PieceCutter) -> Iterator[_Window]:
    row = 0
    for text in texts:
        for before, sentence in zip([[], *text], text):
            context = before[-WINDOW // 4 :] if len(sentence) < _SHORT_SENTENCE else []
            for start, own in windows(len(sentence)):
                words, bounds = model_words(context + sentence[start : start + WINDOW])
                pieces = cut(words)
                places = np.append(pieces.first, len(pieces.ids) - 1)[bounds[len(context) + own.start - start :]]
                rows = slice(row + own.start, row + own.stop)
                yield _Window(pieces, rows, places[: len(own)], places[1 : len(own) + 1])
            row += len(sentence)


def _batches(found: Sequence[_Window]) -> list[list[_Window]]:
    by_length = defaultdict(list)
    for window in found:
        by_length[len(window.pieces.ids)].append(window)
    sizes = {length: -(-_BATCH_PIECES // length) for length in by_length}
    return [
        group[start : start + sizes[length]]
        for length, group in by_length.items()
        for start in range(0, len(group), sizes[length])
    ]
