"""Each source of training text, in the model's own words and without any held-out sentence."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm import tqdm

from ..corpora.data import FRAMES, OLD_FRAMES, locate
from ..corpora.ewt import read_ewt
from ..corpora.examples import read_examples
from ..corpora.frame_examples import fingerprint, is_frames_dev, read_frame_examples
from ..corpora.semcor import read_semcor
from ..corpora.skeletons import corpus_files, read_columns
from ..corpora.wordnet_examples import read_wordnet_examples
from ..frames import Frame, read_frames
from ..inventory import Inventory
from ..records import Sentence
from ..resources import package_folder
from .counts import count_rolesets
from .material import example_in_words, in_words, with_contractions

if TYPE_CHECKING:  # they need the extra `train`, and retraining reads the other sources without it
    from .wsd.sources import SenseSources
    from .wsd.verbs import VerbExample

logger = logging.getLogger(__name__)


@dataclass
class Sources:
    """Each is read when it is first used. `corpora` are the user's CoNLL files, which join EWT."""

    data: Path | None
    corpora: Sequence[Path] = ()
    skipped: Counter[str] = field(default_factory=Counter)

    @cached_property
    def frames(self) -> dict[str, Frame]:
        return read_frames(locate(FRAMES, self.data))

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.from_frames(self.frames, read_frames(locate(OLD_FRAMES, self.data)))

    @cached_property
    def dev(self) -> list[Sentence]:
        """EWT dev, for progress reports and calibration."""
        return [in_words(sentence) for sentence in read_ewt("dev", self.data, self.skipped)]

    @cached_property
    def gold(self) -> list[Sentence]:
        """Sentences with every predicate and argument labelled."""
        sentences = read_ewt("train", self.data, self.skipped)
        sentences += self._unseen(sentence for path in self.corpora for sentence in read_columns(path))
        return [with_contractions(in_words(sentence)) for sentence in self._with_current_ids(sentences)]

    @cached_property
    def skeletons(self) -> list[Sentence]:
        paths = tqdm(corpus_files(["ontonotes", "bolt", "lorelei"], self.data), "Reading skeletons", unit="file")
        return self._with_current_ids([sentence for path in paths for sentence in read_columns(path, self.skipped)])

    @cached_property
    def counts(self) -> np.ndarray:
        return count_rolesets([*self.skeletons, *self.gold], self.inventory)

    @cached_property
    def frame_examples(self) -> list[Sentence]:
        return self._unseen(map(in_words, self._all_frame_examples))

    @cached_property
    def written(self) -> list[Sentence]:
        """The project's own model-written sentences."""
        examples = (
            example for path in sorted(package_folder("written").glob("*.tsv")) for example in read_examples(path)
        )
        return self._unseen(example_in_words(example) for example in examples if example.roleset in self.frames)

    @cached_property
    def semcor(self) -> list[Sentence]:
        frequencies = dict(zip(self.inventory.rolesets, self.counts[:, 0].tolist()))
        return self._unseen(map(in_words, read_semcor(self.data, self.inventory, frequencies)))

    @cached_property
    def wordnet_examples(self) -> list[Sentence]:
        return self._unseen(map(in_words, read_wordnet_examples(self.data)))

    @cached_property
    def senses(self) -> "SenseSources":
        from .wsd.sources import SenseSources

        return SenseSources(self.data)

    def verb_examples(self, *names: str) -> list["VerbExample"]:
        """Uses of WordNet's verbs in these of `senses`' sources."""
        from .wsd.verbs import verb_examples

        examples = verb_examples(self.senses, names)
        return [example for example in examples if fingerprint(example.words) not in self._held_out]

    def report(self) -> None:
        for what, count in self.skipped.items():
            logger.info(f"Skipped {count:,} {what}.")

    @cached_property
    def _all_frame_examples(self) -> list[Sentence]:
        return read_frame_examples(self.frames.values(), self.skipped)

    @cached_property
    def _held_out(self) -> set[str]:
        test = read_ewt("test", self.data, self.skipped)
        return {fingerprint(s.words) for s in [*self.dev, *test, *filter(is_frames_dev, self._all_frame_examples)]}

    def _unseen(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        worded = [sentence for sentence in sentences if sentence.words]
        kept = [sentence for sentence in worded if fingerprint(sentence.words) not in self._held_out]
        self.skipped["sentences that are in EWT dev, EWT test or frames-dev"] += len(worded) - len(kept)
        return kept

    def _with_current_ids(self, sentences: list[Sentence]) -> list[Sentence]:
        for sentence in sentences:
            for predicate in sentence.predicates:
                current = self.inventory.current(predicate.roleset)
                if predicate.roleset and not current:
                    self.skipped["rolesets that PropBank 3.4 lacks (their arguments are still used)"] += 1
                predicate.roleset = current
        return sentences
