"""Start a frameset's classifier over from the corpora, in place of the few rows that a model keeps."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..classifiers import Classifiers
from ..corpora.skeletons import corpus_files, read_columns
from ..evidence import Evidence
from ..model import Model
from ..records import Sentence
from ..training import fitting
from ..training.readings import read_all
from ..training.sgd import correct
from ..training.sources import Sources

_MOST_SENTENCES = 200  # a roleset


def refit_from_corpora(model: Model, rolesets: Collection[str], data: Path) -> tuple[Classifiers, list[Evidence]]:
    """The classifiers with these rolesets' sparse weights learnt afresh, and the worded rows that went into them."""
    sources, chooser = Sources(data), model.chooser
    marks = [f" {roleset} ".encode() for roleset in rolesets]
    paths = [
        path
        for path in corpus_files(["ontonotes", "bolt", "lorelei"], data)
        if any(map(path.read_bytes().__contains__, marks))
    ]
    skeletons = [_only(sentence, rolesets) for path in paths for sentence in read_columns(path, sources.skipped)]
    fresh = fitting.skeleton_weights(model.inventory, fitting.skeleton_rows(chooser, skeletons))
    attested = {predicate.roleset for sentence in skeletons for predicate in sentence.predicates}
    weights = {
        roleset: replace(fresh[roleset], vector=own.vector, priors=own.priors) if roleset in attested else own
        for roleset, own in chooser.classifiers.weights.items()
    }
    by_roleset = defaultdict(list)
    for sentence in [*sources.written, *sources.frame_examples, *sources.gold]:
        for predicate in _only(sentence, rolesets).predicates:
            by_roleset[predicate.roleset].append(replace(sentence, predicates=[predicate]))
    worded = [sentence for sentences in by_roleset.values() for sentence in sentences[:_MOST_SENTENCES]]
    seen = fitting.worded_rows(chooser, read_all(model.labeller, worded))
    rows = [row for row, _ in seen if row.observation.candidates.keys() <= weights.keys()]
    framesets = {"refitted": [roleset for roleset in sorted(rolesets) if roleset in weights]}
    refitted = correct(replace(chooser.classifiers, weights=weights), rows, framesets, fitting.WORDED_SETTINGS)
    return refitted, [fitting.as_evidence(*row) for row in seen]


def _only(sentence: Sentence, rolesets: Collection[str]) -> Sentence:
    return replace(
        sentence, predicates=[predicate for predicate in sentence.predicates if predicate.roleset in rolesets]
    )
