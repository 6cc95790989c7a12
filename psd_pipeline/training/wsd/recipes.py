"""The recipes for WordNet senses, from corpora to a model folder."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...encoder import TOKENIZER_FILE, WORDS_FILE
from ...folders import Files, check_unused, with_manifest, write_folder
from ...pieces import PieceCutter
from ...wsd.evaluation import pipe_answers, sense_f1
from ...wsd.index import INDEX_FILE
from ...wsd.pipe import WsdPipe
from ...wsd.rows import ROWS_FILE
from ...wsd.tagger import SenseTagger
from ..checkpoints import checkpoint_folder, save
from ..definitions import definition_vectors, synset_text
from ..loop import fit
from .features import FrozenEncoder
from .frozen import FrozenRun, Variant
from .head import Head
from .lessons import Lesson, LessonMaker, lesson_steps
from .output import ambiguous_synsets, output_rows, sense_counts
from .sources import SenseSources
from .student import Student

logger = logging.getLogger(__name__)
_MIX = {"semcor": 1, "definitions": 2, "tagged_glosses": 2, "examples": 1, "written": 1}
_SAMPLE_SENTENCES = 50

PAPER_RECIPES = {
    "wsd-paper": Variant(),
    "wsd-paper-k0": Variant(steps=0),
    "wsd-paper-k1": Variant(steps=1),
    "wsd-paper-syntagnet": Variant(syntagnet=True),
    "wsd-paper-precomputed": Variant(precomputed=True),
    "wsd-paper-glosses": Variant(sources=("semcor", "definitions", "tagged_glosses")),
}


class Recipe(NamedTuple):
    """`mix` gives, for each source, the number of epochs that one pass over it takes."""

    student: str = "sentence-transformers/all-MiniLM-L12-v2"
    teacher: Variant = Variant(
        sources=tuple(_MIX), epochs=6, all_relations=True, hidden=768, rank=256, train_projection=True, prior_weight=0.6
    )
    frozen_layers: int = 2
    epochs: int = 4
    rate: float = 2e-4
    mix: Mapping[str, int] = _MIX
    seed: int = 0


def train_paper(name: str, variant: Variant, output: Path, *, data: Path | None = None) -> None:
    check_unused(output)
    write_folder(frozen_run(variant, SenseSources(data)).model_files(name), output)


def train(recipe: Recipe, output: Path, *, data: Path | None = None) -> None:
    check_unused(output)
    sources = SenseSources(data)
    sources.check(["dev", *recipe.mix])
    with checkpoint_folder(output, [recipe, data]) as work:
        run = Run(recipe, sources, work)
        write_folder(run.model_files(run.student()), output)


def frozen_run(variant: Variant, sources: SenseSources) -> FrozenRun:
    sources.check(["dev", *variant.sources, *["syntagnet"] * variant.syntagnet])
    definitions = definition_vectors(list(map(synset_text, sources.wordnet.synsets)), variant.definition_encoder)
    return FrozenRun(variant, sources, FrozenEncoder(variant.encoder), definitions)


@dataclass
class Run:
    """One run of the recipe `wsd`. Each step goes on from what it finds in `work`."""

    recipe: Recipe
    sources: SenseSources
    work: Path

    def student(self) -> Student:
        recipe, (head, rows) = self.recipe, self.teacher
        encoder = FrozenEncoder(recipe.teacher.encoder)
        sample = head.vectors(encoder.features("semcor", self.sources.semcor)[::50])
        rows, to_student = _whitened(rows, sample.float())
        torch.manual_seed(recipe.seed)
        network = Student(recipe.student, rows, self._row_of_sense, recipe.frozen_layers)
        cut = PieceCutter(network.tokenizer_json())
        make = LessonMaker(self.sources, cut, self._counts, recipe.teacher.prior_weight)

        def taught(source: str) -> np.ndarray:
            vectors = head.vectors(encoder.features(source, getattr(self.sources, source)))
            return (vectors.float() @ to_student).half().numpy()

        lessons = {source: list(make(source, taught(source))) for source in recipe.mix}

        def of_epoch(epoch: int) -> list[Lesson]:
            return [each for source, parts in recipe.mix.items() for each in lessons[source][epoch % parts :: parts]]

        def report(epoch: int) -> None:
            dev = self.sources.dev
            answers = pipe_answers(WsdPipe("wsd", SenseTagger(self.model_files(network))), dev)
            instances = [word for text in dev for sentence in text for word in sentence if word.id]
            logger.info(f"Epoch {epoch}: F1 {sense_f1(instances, answers)} on SemEval-2007")

        fit(
            network,
            [partial(of_epoch, epoch) for epoch in range(recipe.epochs)],
            steps=lesson_steps,
            loss=network.loss,
            rate=recipe.rate,
            seed=recipe.seed,
            checkpoint=self.work / "student.pt",
            after_epoch=report,
        )
        return network

    @cached_property
    def teacher(self) -> tuple[Head, Tensor]:
        path = self.work / "teacher.pt"
        if not path.exists():
            head, rows = frozen_run(self.recipe.teacher._replace(seed=self.recipe.seed), self.sources).fit()
            save({"head": head.to_bytes(), "rows": rows}, path)
        saved = torch.load(path, weights_only=True)
        return Head.from_bytes(saved["head"]), saved["rows"]

    def model_files(self, network: Student) -> Files:
        tokenizer = network.tokenizer_json()
        cut = PieceCutter(tokenizer)
        sample = [cut([word.text for word in text[0]]) for text in self.sources.semcor[:_SAMPLE_SENTENCES]]
        priors = self.recipe.teacher.prior_weight * np.log(self._counts)
        files = {
            WORDS_FILE: network.to_onnx(sample),
            TOKENIZER_FILE: tokenizer.encode(),
            INDEX_FILE: self.sources.index.to_bytes(),
            ROWS_FILE: output_rows(network.rows(), self._row_of_sense, priors).to_bytes(),
        }
        return with_manifest(files, {"recipe": "wsd"})

    @cached_property
    def _row_of_sense(self) -> np.ndarray:
        return ambiguous_synsets(self.sources)[1]

    @cached_property
    def _counts(self) -> np.ndarray:
        return sense_counts(self.sources)


def _whitened(rows: Tensor, contexts: Tensor) -> tuple[Tensor, Tensor]:
    """Rows that vary equally in all directions, and the map of contexts that keeps the scores' differences.

    An error in a context then costs the same in any direction. Mapped contexts have entries of about 1.
    """
    left, sizes, right = torch.linalg.svd(rows - rows.mean(0), full_matrices=False)
    to_student = right.T * sizes
    scale = (contexts @ to_student).square().mean().sqrt()
    return left * scale, to_student / scale
