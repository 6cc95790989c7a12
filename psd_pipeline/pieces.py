"""Cut words into the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

MAX_PIECES_PER_WORD = 4  # of a longer word, such as a URL, the model sees the start and the end


class Pieces(NamedTuple):
    """A sentence's piece IDs between its two markers, and the places of each word's first and last piece."""

    ids: np.ndarray
    first: np.ndarray
    last: np.ndarray


class PieceCutter:
    """Wraps a tokenizer, given as the text of its `tokenizer.json`."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a literal "[SEP]" is text
        self._start, self._end = self._tokenizer.encode("").ids
        self._word_ids = lru_cache(50_000)(self._cut)

    def __call__(self, words: Sequence[str]) -> Pieces:
        cut = list(map(self._word_ids, words))
        lengths = np.fromiter(map(len, cut), np.int64, len(cut))
        last = lengths.cumsum()
        return Pieces(np.array([self._start, *chain(*cut), self._end], np.int64), last - lengths + 1, last)

    def _cut(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(" " + word, add_special_tokens=False).ids or self._cut("?")
        return ids if len(ids) <= MAX_PIECES_PER_WORD else [*ids[: MAX_PIECES_PER_WORD - 1], ids[-1]]
