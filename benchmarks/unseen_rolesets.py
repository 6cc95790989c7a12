"""How well rolesets without examples are chosen: by the lowest number, by definitions, and over the graph.

The shipped encoder has seen nearly every ambiguous roleset, so this trains one that hasn't seen those of three words
in ten. A word's rolesets are held out together, as they are when the paper's rule has to guess.
"""

import logging
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from zlib import crc32

import numpy as np

from psd_pipeline.corpora.frame_examples import fingerprint
from psd_pipeline.records import Predicate, Sentence
from psd_pipeline.resources import cache_folder
from psd_pipeline.sense_rules import AMBIGUOUS_MARK, apply_rules
from psd_pipeline.senses import SenseChooser
from psd_pipeline.training import fitting
from psd_pipeline.training.borrowing import Lender
from psd_pipeline.training.readings import decoded, read_all
from psd_pipeline.training.recipes import Recipe, Run, Stage
from psd_pipeline.training.sources import Sources

RECIPE = Recipe(teacher=None, first_stage=Stage(2, 2e-4, {"gold": 2, "frame_examples": 2, "written": 1}))
ROWS_A_ROLESET = 3
SPLITS = {0: "dev", 1: "test", 2: "test"}


class SourcesWithout(Sources):
    """`whole`, less every label and count of the held-out rolesets. Roles are left out, to train faster."""

    def __init__(self, whole: Sources) -> None:
        super().__init__(whole.data)
        self.whole, self.frames, self.inventory, self.dev = whole, whole.frames, whole.inventory, whole.dev
        self.splits = {
            roleset.id: split
            for roleset in self.inventory.rolesets.values()
            for alias in roleset.aliases
            if alias.pos == "v" and (split := split_of(alias.text.partition("_")[0]))
        }
        self.gold = [self._unlabelled(sentence) for sentence in whole.gold]
        self.frame_examples, self.written = (
            [self._unlabelled(sentence) for sentence in source if sentence.predicates[0].roleset not in self.splits]
            for source in (whole.frame_examples, whole.written)
        )
        held_out = [sentence for sentence in whole.frame_examples if sentence.predicates[0].roleset in self.splits]
        self.senses, self._held_out = whole.senses, whole._held_out | {fingerprint(s.words) for s in held_out}
        self.counts = whole.counts * np.array([[roleset not in self.splits] for roleset in self.inventory.rolesets])

    @cached_property
    def skeletons(self) -> list[Sentence]:
        return []

    def _unlabelled(self, sentence: Sentence) -> Sentence:
        predicates = [replace(p, roleset="") if p.roleset in self.splits else p for p in sentence.predicates]
        return replace(sentence, predicates=predicates, has_roles=False)


def split_of(word: str) -> str | None:
    return SPLITS.get(crc32(word.encode()) % 10)


def guesses(run: Run, readings: Sequence[tuple[Sentence, Sentence]], split: str) -> Iterator[tuple[Sentence, str, str]]:
    """Each held-out verb for which a rule has to guess, alone in its sentence, with its gold roleset and the guess."""
    for labelled, reading in readings:
        found = {predicate.index: predicate for predicate in decoded(reading).predicates}
        for label in labelled.predicates:
            predicate: Predicate = replace(found[label.index], arguments=[])
            if label.roleset in run.sources.splits and split_of(predicate.lemma) == split:
                sentence = replace(reading, predicates=[predicate])
                apply_rules(sentence, run.aliases, mark_ambiguous=True)
                if predicate.roleset.endswith(AMBIGUOUS_MARK):
                    yield sentence, label.roleset, predicate.roleset.removesuffix(AMBIGUOUS_MARK)


def error_rate(chooser: SenseChooser, cases: Sequence[tuple[Sentence, str, str]]) -> float:
    for sentence, _, _ in cases:
        chooser.choose(sentence)
    return 100 * float(np.mean([sentence.predicates[0].roleset != gold for sentence, gold, _ in cases]))


def read_everything(run: Run) -> tuple[SenseChooser, Lender, dict[str, list]]:
    """Train the encoder, and give its chooser, what it can lend, and its readings of what was held out."""
    sources, network = run.sources, run.student()
    labeller, chooser = run.labeller(run.encoder_files(network)), run.shared(network)
    kept: Counter[str] = Counter()
    sample = []
    for sentence in [*sources.written, *sources.frame_examples]:  # a few rows a roleset, as a model keeps
        kept[sentence.predicates[0].roleset] += 1
        sample += [sentence] * (kept[sentence.predicates[0].roleset] <= ROWS_A_ROLESET)
    seen = fitting.worded_rows(chooser, read_all(labeller, sample))
    held_out = {"frame examples": sources.whole.frame_examples, "EWT train": sources.whole.gold}
    readings = {
        name: read_all(labeller, [s for s in source if any(p.roleset in sources.splits for p in s.predicates)])
        for name, source in held_out.items()
    }
    return chooser, run.lender(labeller, [fitting.as_evidence(*row) for row in seen]), readings


def report(run: Run, chooser: SenseChooser, lender: Lender, readings: dict[str, list], split: str) -> None:
    choosers = [replace(chooser, classifiers=lender.lend(chooser.classifiers, steps)) for steps in (0, 10)]
    print("| Errors, % | Rolesets | Verbs | Lowest number | K = 0 | K = 10 |\n|---|---:|---:|---:|---:|---:|")
    for name, own in readings.items():
        cases = list(guesses(run, own, split))
        rates = [100 * np.mean([guess != gold for _, gold, guess in cases]), *(error_rate(c, cases) for c in choosers)]
        cells = [name, len({gold for _, gold, _ in cases}), len(cases), *(f"{rate:.1f}" for rate in rates)]
        print(f"| {' | '.join(map(str, cells))} |")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of corpora (default: the download cache)")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="settings are chosen on dev")
    parser.add_argument("--work", type=Path, default=cache_folder() / "unseen-rolesets", help="keeps the encoder")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    options.work.mkdir(parents=True, exist_ok=True)
    run = Run(RECIPE, SourcesWithout(Sources(options.data)), options.work)
    report(run, *read_everything(run), options.split)


if __name__ == "__main__":
    main()
