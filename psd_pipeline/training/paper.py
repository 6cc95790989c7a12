"""The paper's three models: frameset classifiers over roles, tags and dependency labels."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..aliases import AliasIndex, Match
from ..classifiers import CLASSIFIERS_FILE, PARTS_OF_SPEECH, Classifiers, Weights, log_priors, no_roleset
from ..corpora.ontonotes import TEST_LISTS, TRAIN_LISTS, non_predicates, read_annotated, read_ontonotes
from ..corpora.skeletons import split_list
from ..features import FeatureSet
from ..folders import Files, with_manifest
from ..inventory import INDEX_FILE, Inventory, is_light, shipped_inventory
from ..lemmas import part_of_speech
from ..records import Predicate, Sentence
from ..senses import SenseChooser
from .sgd import Row, Settings, correct

logger = logging.getLogger(__name__)

RECIPES = {
    "paper-pos": FeatureSet(tags=True, deps=False, words=False),
    "paper-dep": FeatureSet(tags=False, deps=True, words=False),
    "paper-pos-dep": FeatureSet(tags=True, deps=True, words=False),
}

# Tuned on documents held out of the train list.
SETTINGS = Settings(step=0.1, epochs=5, smallest=0.1)
MATCH_SCORES = {Match.PHRASE: 4.0, Match.WORD: 0.0, Match.LOOSE_PHRASE: 0.0, Match.OTHER_POS: 0.0}

Labelled = tuple[Sentence, Predicate]


def train_paper_model(
    recipe: str,
    *,
    split: str = "train",
    data: Path | None = None,
    corpora: Sequence[Path] = (),
    seed: int = 0,
) -> Files:
    """A model's files. `split` is "train", which leaves out the paper's test set, or "all"."""
    lists = {"train": TRAIN_LISTS, "all": TRAIN_LISTS + TEST_LISTS}[split]
    inventory = shipped_inventory()
    aliases = AliasIndex(inventory)
    skipped: Counter[str] = Counter()
    sentences = [sentence for path in corpora for sentence in read_annotated(path, aliases)]
    if split == "train":
        sentences = _without_test_documents(sentences, data, skipped)
    sentences += read_ontonotes(lists, data, aliases, skipped)
    worded = sum(all(sentence.words) for sentence in sentences)
    logger.info(f"Training {recipe} on {len(sentences):,} sentences, {worded:,} of them with words.")
    for what, count in skipped.items():
        logger.info(f"Skipped: {count:,} {what}")
    classifiers = fit(sentences, inventory, aliases, RECIPES[recipe], seed)
    return with_manifest(
        {INDEX_FILE: inventory.to_bytes(), CLASSIFIERS_FILE: classifiers.to_bytes()},
        {
            "recipe": recipe,
            "ontonotes_split": split,
            "features": RECIPES[recipe]._asdict(),
            "calibration": [1.0, 0.0],
        },
    )


def fit(
    sentences: Sequence[Sentence],
    inventory: Inventory,
    aliases: AliasIndex,
    feature_set: FeatureSet,
    seed: int = 0,
) -> Classifiers:
    """Only the classes that these sentences have get weights, so that the rules answer for the rest."""
    labelled = [
        (sentence, predicate)
        for sentence in sentences
        for predicate in sentence.predicates
        if predicate.roleset in inventory.rolesets and not is_light(predicate.roleset)
    ]
    chooser = SenseChooser(inventory, aliases, _frequencies(labelled), feature_set)
    labelled += _without_roleset(sentences, chooser)
    chooser = replace(chooser, classifiers=_frequencies(labelled))
    random.Random(seed).shuffle(labelled)
    rows = []
    for sentence, predicate in tqdm(labelled, "Features", unit="predicate", disable=None):
        candidates = {predicate.roleset: Match.WORD} | chooser.candidates(sentence, predicate)
        if len(candidates) > 1:
            rows.append(Row(chooser.observe(sentence, predicate, candidates), predicate.roleset))
    known = chooser.classifiers.weights
    classes = {
        frameset: [name for name in (*members, no_roleset(frameset)) if name in known]
        for frameset, members in inventory.framesets.items()
    }
    return correct(chooser.classifiers, rows, classes, SETTINGS)


def _frequencies(labelled: Sequence[Labelled]) -> Classifiers:
    """Classifiers that have only their intercepts."""
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(PARTS_OF_SPEECH)))
    for sentence, predicate in labelled:
        counts[predicate.roleset][PARTS_OF_SPEECH.index(part_of_speech(sentence.tags[predicate.index]))] += 1
    weights = {name: Weights(np.zeros(0), log_priors(counts[name])) for name in sorted(counts)}
    return Classifiers(weights, [MATCH_SCORES[match] for match in Match])


def _without_roleset(sentences: Sequence[Sentence], chooser: SenseChooser) -> Iterator[Labelled]:
    """Examples of the "no roleset" class, each for the frameset that its word matches best."""
    for sentence in sentences:
        for word in non_predicates(sentence):
            if candidates := chooser.candidates(sentence, word):
                closest = min(candidates, key=candidates.__getitem__)
                word.roleset = no_roleset(chooser.inventory.rolesets[closest].frameset)
                yield sentence, word


def _without_test_documents(sentences: Sequence[Sentence], data: Path | None, skipped: Counter[str]) -> list[Sentence]:
    held_out = {document for name in TEST_LISTS for document in split_list(f"ontonotes-{name}-list", data)}
    kept = [sentence for sentence in sentences if sentence.name.rpartition(":")[0] not in held_out]
    if len(kept) < len(sentences):
        skipped["added sentences that are in the paper's test set"] = len(sentences) - len(kept)
    return kept
