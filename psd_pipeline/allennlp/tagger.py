"""Give BIO tags to a sentence's words, once for each of its predicates, as AllenNLP does."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any

import torch
from tokenizers.models import WordPiece
from torch.nn.utils.rnn import pad_sequence

from ..errors import ModelError
from ..folders import Files, read_manifest
from ..labeller import windows
from .archive import LABELS_FILE, PIECES_FILE, WEIGHTS_FILE
from .network import load_network, one_thread_a_call
from .viterbi import Viterbi

_MARKERS = ("[CLS]", "[SEP]", "[UNK]")
_BATCH_PIECES = 768
_WINDOW_PIECES = 200  # for a sentence that BERT can't take whole; each predicate pays for its whole window


@dataclass(slots=True)
class Frame:
    """One pass of BERT: the `pieces` between the markers, of which `marked` are the word `predicate`.

    `firsts` has the place of each word's first piece, and `tags` its tag, from the word `start` on.
    """

    predicate: int
    start: int
    pieces: list[int]
    firsts: list[int]
    marked: slice
    tags: list[str] = field(default_factory=list)


class Tagger:
    """An archive's model, built from the files that `read_archive` gives."""

    def __init__(self, files: Files) -> None:
        settings = read_manifest(files)
        self.files = files
        self.labels = _lines(files, LABELS_FILE)
        if "O" not in self.labels or not all(tag == "O" or tag[:2] in ("B-", "I-") for tag in self.labels):
            raise ModelError(f"The archive's {LABELS_FILE} must have one BIO tag a line, such as O and B-ARG0.")
        with one_thread_a_call():
            self._network = load_network(files[WEIGHTS_FILE], settings["bert"], len(self.labels))
        self._viterbi = Viterbi(self.labels)
        pieces = _lines(files, PIECES_FILE)
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        if len(pieces) > self._network.config.vocab_size or not self._ids.keys() >= set(_MARKERS):
            raise ModelError(f"The {PIECES_FILE} that the archive names is not the one it was trained with.")
        self._cutter = WordPiece(self._ids, unk_token="[UNK]", max_input_chars_per_word=100)
        self._lowercase = settings["lowercase"]

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self.files,)

    def frames(self, words: Sequence[str], predicates: Sequence[int]) -> Iterator[Frame]:
        """An untagged frame for each of the `predicates`, which are in order."""
        cut = list(map(self._cut, words)) if predicates else []
        pieces, firsts = list(chain(*cut)), [0, *accumulate(map(len, cut))]
        places = [firsts[predicate] for predicate in predicates]
        size = self._network.config.max_position_embeddings - 2
        if len(pieces) > size:
            size = min(size, _WINDOW_PIECES)
        for offset, own in windows(len(pieces), size, margin=size // 4):
            window = pieces[offset : offset + size]
            start, end = bisect_left(firsts, offset), bisect_left(firsts, offset + len(window))
            in_window = [first - offset for first in firsts[start:end]]
            for predicate in predicates[bisect_left(places, own.start) : bisect_left(places, own.stop)]:
                marked = slice(firsts[predicate] - offset, firsts[predicate + 1] - offset)
                yield Frame(predicate, start, window, in_window, marked)

    def tag(self, frames: Sequence[Frame], run_all: Callable[..., None], threads: int) -> None:
        """Fill in the tags, in batches of similar length that `run_all` shares among its `threads`."""
        most = min(_BATCH_PIECES, sum(len(frame.pieces) for frame in frames) / threads)
        batches: list[list[Frame]] = []
        for frame in sorted(frames, key=lambda frame: -len(frame.pieces)):
            if not batches or len(batches[-1]) * len(batches[-1][0].pieces) >= most:
                batches.append([])
            batches[-1].append(frame)
        with one_thread_a_call():
            run_all(self._tag_batch, batches)

    @torch.inference_mode()
    def _tag_batch(self, frames: Sequence[Frame]) -> None:
        rows = [torch.tensor([self._ids["[CLS]"], *frame.pieces, self._ids["[SEP]"]]) for frame in frames]
        ids = pad_sequence(rows, batch_first=True)
        is_predicate, mask = torch.zeros_like(ids), torch.zeros_like(ids)
        for number, (frame, row) in enumerate(zip(frames, rows)):
            is_predicate[number, 1 : len(row) - 1][frame.marked] = 1
            mask[number, : len(row)] = 1
        for frame, row, probabilities in zip(frames, rows, self._network(ids, is_predicate, mask)):
            path = self._viterbi(probabilities[: len(row)])
            frame.tags = [self.labels[path[1 + first]] for first in frame.firsts]

    def _cut(self, word: str) -> list[int]:
        """Greedy WordPiece alone: unlike BERT's tokenizer, AllenNLP leaves accents and punctuation be."""
        parts = (word.lower() if self._lowercase else word).split()
        return [piece.id for part in parts for piece in self._cutter.tokenize(part)]


def _lines(files: Files, name: str) -> list[str]:
    try:
        # Not `str.splitlines`, which also splits at characters that a vocabulary may have as pieces.
        return [line.decode("utf-8-sig") for line in files[name].rstrip().splitlines()]
    except UnicodeDecodeError:
        raise ModelError(f"The archive's {name} is not UTF-8 text.") from None
