"""Run a model's encoder and role head in ONNX Runtime."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime

from .arrays import pack, unpack
from .folders import Files
from .pieces import PieceCutter

WORDS_FILE, ROLES_FILE = "encoder.onnx", "roles.onnx"
TOKENIZER_FILE, LABELS_FILE, PROFILES_FILE = "tokenizer.json", "labels.json", "profiles.npz"


class Labels(NamedTuple):
    """The names of the network's classes."""

    tags: list[str]
    deps: list[str]
    roles: list[str]


class Encoded(NamedTuple):
    """One row a word. `confidences` are the probabilities of being a predicate."""

    tags: list[str]
    deps: list[str]
    confidences: np.ndarray
    vectors: np.ndarray
    states: np.ndarray


class SpanScores(NamedTuple):
    """By predicate and word: P(no role, or each role, starts here), and the pointers to that argument's end."""

    starts: np.ndarray
    queries: np.ndarray
    keys: np.ndarray


class Profiles:
    """For each lemma, how often its roles come in which position. An unknown lemma has zeros."""

    def __init__(self, lemmas: Sequence[str], shares: np.ndarray) -> None:
        self._rows = {lemma: row for row, lemma in enumerate(lemmas, 1)}
        self._shares = np.concatenate([np.zeros((1, shares.shape[1]), np.uint8), shares])
        self.width = shares.shape[1]

    @classmethod
    def from_bytes(cls, content: bytes) -> "Profiles":
        stored = unpack(content)
        return cls(stored["lemmas"].tolist(), stored["shares"])

    def to_bytes(self) -> bytes:
        return pack(lemmas=np.array(list(self._rows), str), shares=self._shares[1:])

    def __call__(self, lemmas: Sequence[str]) -> np.ndarray:
        return self._shares[[self._rows.get(lemma, 0) for lemma in lemmas]] * np.float32(1 / 255)


class Encoder:
    """Takes one sentence a call, on the caller's thread.

    Int8 scales come from all of a call's input, so batching would make a sentence depend on its neighbours.
    Sessions without threads of their own also survive a fork.
    """

    def __init__(self, files: Files) -> None:
        self.labels = Labels(**json.loads(files[LABELS_FILE]))
        self._cut = PieceCutter(files[TOKENIZER_FILE].decode())
        self._profiles = Profiles.from_bytes(files[PROFILES_FILE])
        self._words, self._roles = open_session(files[WORDS_FILE]), open_session(files[ROLES_FILE])

    def encode(self, words: Sequence[str]) -> Encoded:
        ids, first, last = self._cut(words)
        tags, deps, *rest = self._words.run(None, {"pieces": ids, "first": first, "last": last})
        tag_names, dep_names, _ = self.labels
        return Encoded([tag_names[tag] for tag in tags.tolist()], [dep_names[dep] for dep in deps.tolist()], *rest)

    def score_spans(self, encoded: Encoded, places: Sequence[int], lemmas: Sequence[str]) -> SpanScores:
        inputs = {
            "states": encoded.states,
            "places": np.array(places, np.int64),
            "profiles": self._profiles(lemmas),
        }
        return SpanScores(*self._roles.run(None, inputs))


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every sentence length
    options.log_severity_level = 3
    # The graphs are fused already, and the optimizer's own fusion of layer norms is slower than none.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
