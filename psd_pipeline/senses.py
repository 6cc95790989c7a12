"""Choose each predicate's roleset with the frameset classifiers, or abstain."""

import math
from dataclasses import dataclass

from .aliases import AliasIndex, Match
from .classifiers import PARTS_OF_SPEECH, Classifiers, Observation, no_roleset
from .features import FeatureSet, features
from .inventory import Inventory
from .lemmas import part_of_speech
from .records import TRUE_PREDICATE, Predicate, Sentence

CLASSIFIER, GRAPH = "classifier", "graph"


@dataclass(frozen=True)
class SenseChooser:
    """`calibration` is the slope and intercept that are applied to the logit of a roleset's probability.

    `unexampled` has the rolesets whose vectors come from the sense graph alone.
    """

    inventory: Inventory
    aliases: AliasIndex
    classifiers: Classifiers
    feature_set: FeatureSet
    calibration: tuple[float, float] = (1.0, 0.0)
    unexampled: frozenset[str] = frozenset()

    def choose(self, sentence: Sentence) -> None:
        """Set every predicate's roleset, score and source. They are left empty where there is nothing to go on."""
        for predicate in sentence.predicates:
            predicate.senses = self._senses(sentence, predicate)
            predicate.roleset, predicate.score, predicate.source = "", None, ""
            if predicate.senses:
                best = max(predicate.senses, key=predicate.senses.__getitem__)
                predicate.source = GRAPH if best in self.unexampled and len(predicate.senses) > 1 else CLASSIFIER
                if not best.endswith(no_roleset("")):
                    predicate.roleset = best
                    predicate.score = self._calibrated(predicate.senses[best] * predicate.confidence)

    def candidates(self, sentence: Sentence, predicate: Predicate) -> dict[str, Match]:
        """The classes to choose among. There are none for a phrasal verb that no classifier knows."""
        known = self.classifiers.weights
        allowed = self.aliases.candidates(sentence.words, sentence.tags, predicate.index, predicate.lemma)
        candidates = {roleset: match for roleset, match in allowed.items() if roleset in known}
        is_phrasal = Match.PHRASE in allowed.values() and "RP" in sentence.tags[predicate.index : predicate.index + 4]
        if is_phrasal and Match.PHRASE not in candidates.values():
            return {}
        if is_phrasal and sentence.words[predicate.index] and not self.feature_set.words:
            # Without word features a classifier can't see which particle this is.
            candidates = {roleset: match for roleset, match in candidates.items() if match == Match.PHRASE}
        nones = (no_roleset(self.inventory.rolesets[roleset].frameset) for roleset in candidates)
        return candidates | {none: Match.WORD for none in nones if none in known}

    def observe(self, sentence: Sentence, predicate: Predicate, candidates: dict[str, Match]) -> Observation:
        pos = PARTS_OF_SPEECH.index(part_of_speech(sentence.tags[predicate.index]))
        return Observation(candidates, pos, features(sentence, predicate, self.feature_set), predicate.vector)

    def _senses(self, sentence: Sentence, predicate: Predicate) -> dict[str, float]:
        if predicate.argument(TRUE_PREDICATE):
            return {f"{predicate.lemma}.LV": 1.0}
        candidates = self.candidates(sentence, predicate)
        if len(candidates) < 2:
            return dict.fromkeys(candidates, 1.0)
        scores = self.classifiers.scores(self.observe(sentence, predicate, candidates))
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return {roleset: share / total for roleset, share in zip(candidates, odds)}

    def _calibrated(self, probability: float) -> float:
        slope, intercept = self.calibration
        return 1 / (1 + math.exp(-slope * logit(probability) - intercept))


def logit(probability: float) -> float:
    """Log odds, kept finite."""
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))
