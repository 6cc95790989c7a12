"""Build a model's frameset classifiers, evidence and calibration on top of a trained encoder."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from ..aliases import Match
from ..classifiers import Classifiers, Weights, log_priors
from ..corpora.head_rules import dependencies
from ..evidence import Evidence
from ..inventory import Inventory
from ..records import Predicate, Sentence
from ..senses import SenseChooser, logit
from .readings import decoded
from .sgd import Row, Settings, correct

# All tuned on EWT dev, frames-dev and little-prince.
PRIOR_WEIGHT = 0.9
SKELETON_SETTINGS = Settings(step=0.02, epochs=3, strength=0.3, smallest=0.0225)
WORDED_SETTINGS = Settings(step=0.02, epochs=5, vector_scale=6.0, smallest=0.03)
_FEWEST_KEPT, _SURE = 6, 0.9
_MOST_SKELETONS = 300  # a roleset


class Seen(NamedTuple):
    """A training row and the lemma that it was seen with."""

    row: Row
    lemma: str


def shared_scores(inventory: Inventory, vectors: np.ndarray, match: Sequence[float], counts: np.ndarray) -> Classifiers:
    """Classifiers that have no correction yet. `counts` become their priors."""
    return Classifiers(dict(zip(inventory.rolesets, map(Weights, vectors, log_priors(counts)))), match)


def observed(chooser: SenseChooser, sentence: Sentence, predicate: Predicate, label: Predicate) -> Seen:
    allowed = chooser.aliases.candidates(sentence.words, sentence.tags, predicate.index, predicate.lemma)
    observation = chooser.observe(sentence, predicate, {label.roleset: Match.WORD} | allowed)
    return Seen(Row(observation, label.roleset, label.is_picked), predicate.lemma)


def worded_rows(chooser: SenseChooser, readings: Iterable[tuple[Sentence, Sentence]]) -> list[Seen]:
    """Gold rolesets with the encoder's own roles, since those are what the classifiers will get."""
    seen = []
    for labelled, reading in readings:
        if labels := [label for label in labelled.predicates if label.roleset in chooser.inventory.rolesets]:
            sentence = decoded(reading)
            found = {predicate.index: predicate for predicate in sentence.predicates}
            seen += [observed(chooser, sentence, found[label.index], label) for label in labels]
    return seen


def skeleton_rows(chooser: SenseChooser, skeletons: Sequence[Sentence]) -> list[Row]:
    """A sample of each roleset's predicates, with their gold roles and converted dependency labels."""
    by_roleset = defaultdict(list)
    for sentence in skeletons:
        for predicate in sentence.predicates:
            if predicate.roleset in chooser.inventory.rolesets:
                by_roleset[predicate.roleset].append((sentence, predicate))
    shuffler = random.Random(0)
    rows = []
    for places in tqdm(by_roleset.values(), "Skeleton features", unit="roleset", mininterval=2):
        for sentence, predicate in shuffler.sample(places, min(len(places), _MOST_SKELETONS)):
            if not sentence.deps:
                lemmas = {own.index: own.lemma for own in sentence.predicates}
                by_word = [lemmas.get(index, "") for index in range(len(sentence.tags))]
                sentence.deps = dependencies(sentence.tags, sentence.tree, by_word)[1]
            row = observed(chooser, sentence, predicate, predicate).row
            # Without words, every idiom and prepositional verb would be a rival.
            likely = {
                roleset: match
                for roleset, match in row.observation.candidates.items()
                if match == Match.WORD or roleset == row.roleset
            }
            rows.append(row._replace(observation=row.observation._replace(candidates=likely)))
    return [row for row in rows if len(row.observation.candidates) > 1]


def skeleton_weights(
    inventory: Inventory, rows: Sequence[Row], settings: Settings = SKELETON_SETTINGS
) -> Mapping[str, Weights]:
    """Sparse weights that say what the features add to the sample's own frequencies."""
    places = {roleset: place for place, roleset in enumerate(inventory.rolesets)}
    counts = np.zeros((len(places), 4), np.float32)
    for row in rows:
        counts[places[row.roleset], row.observation.pos] += 1
    start = shared_scores(inventory, np.zeros((len(places), 0)), [0.0] * len(Match), counts)
    return correct(start, rows, inventory.framesets, settings).weights


def fit_classifiers(
    inventory: Inventory,
    shared: Classifiers,
    from_skeletons: Mapping[str, Weights],
    rows: Sequence[Row],
    settings: Settings = WORDED_SETTINGS,
    prior_weight: float = PRIOR_WEIGHT,
) -> Classifiers:
    """The shared part plus both corrections."""
    start = {
        roleset: replace(from_skeletons[roleset], vector=own.vector, priors=own.priors)
        for roleset, own in shared.weights.items()
    }
    fitted = correct(replace(shared, weights=start), rows, inventory.framesets, settings).weights
    weights = {roleset: replace(own, priors=prior_weight * own.priors) for roleset, own in fitted.items()}
    return replace(shared, weights=weights)


def wanted_as_evidence(taught: Iterable[Sentence], seen: Iterable[Seen]) -> Iterator[Sentence]:
    """Sentences with the teacher's sure answers for the rolesets that have too few rows to keep."""
    counts = Counter(row.roleset for row, _ in seen)
    for sentence in taught:
        wanted = []
        for predicate in sentence.predicates:
            for roleset, share in predicate.senses.items():
                if share * predicate.confidence > _SURE and counts[roleset] < _FEWEST_KEPT:
                    counts[roleset] += 1
                    wanted.append(Predicate(predicate.index, roleset=roleset))
        if wanted:
            yield Sentence(sentence.words, wanted)


def as_evidence(row: Row, lemma: str) -> Evidence:
    _, pos, features, vector = row.observation
    return Evidence(row.roleset, lemma, pos, features, np.asarray(vector))


def keep_evidence(seen: Iterable[Seen]) -> Iterator[Evidence]:
    """A seeded sample of each roleset's rows, larger for a commoner one."""
    by_roleset = defaultdict(list)
    for row, lemma in seen:
        by_roleset[row.roleset].append(as_evidence(row, lemma))
    shuffler = random.Random(0)
    for rows in by_roleset.values():
        yield from shuffler.sample(rows, min(len(rows), max(_FEWEST_KEPT, int(2 * math.log2(len(rows))) - 1)))


def calibrate(chooser: SenseChooser, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> tuple[float, float]:
    """Platt scaling: the slope and intercept that make the scores on these sentences match their accuracy."""
    logits, hits = [0.0, 0.0], [False, True]  # so that there are always two classes
    for truth, sentence in zip(gold, predicted):
        rolesets = {predicate.index: predicate.roleset for predicate in truth.predicates}
        replace(chooser, calibration=(1.0, 0.0)).choose(sentence)
        for predicate in sentence.predicates:
            if predicate.score is not None and rolesets.get(predicate.index) not in chooser.inventory.dropped:
                logits.append(logit(predicate.score))
                hits.append(rolesets.get(predicate.index) == predicate.roleset)
    regression = LogisticRegression().fit(np.array(logits)[:, None], hits)
    return round(regression.coef_.item(), 4), round(regression.intercept_.item(), 4)
