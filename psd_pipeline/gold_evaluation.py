"""The paper's experiment: gold predicates, roles, tags and trees go in, and only rolesets are predicted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .corpora.ontonotes import non_predicates
from .model import Model
from .records import Predicate, Sentence
from .scores import score
from .sense_rules import AMBIGUOUS_MARK, apply_rules

_SCORES = ("sentences", "predicates", "tla", "sla", "pla", "ppc", "balanced_accuracy", "confusions")


def score_on_gold(gold: Sequence[Sentence], model: Model) -> dict[str, Any]:
    """The paper's scores without its `X` flags and, under `flagged`, with flagged guesses counted wrong."""
    predicted = [_unlabelled(sentence) for sentence in gold]
    for sentence in predicted:
        model.chooser.choose(sentence)
        apply_rules(sentence, model.aliases, mark_ambiguous=True)
    flagged = score(gold, predicted, model.inventory)
    for sentence in predicted:
        for predicate in sentence.predicates:
            predicate.roleset = predicate.roleset.removesuffix(AMBIGUOUS_MARK)
    plain = score(gold, predicted, model.inventory)
    return {
        **{name: plain[name] for name in _SCORES},
        "flagged": {name: flagged[name] for name in _SCORES if name != "confusions"},
    }


def _unlabelled(sentence: Sentence) -> Sentence:
    """The gold predicates without their rolesets, and the other words that a role labeller would propose."""
    predicates = [Predicate(own.index, own.lemma, own.arguments) for own in sentence.predicates]
    return replace(sentence, predicates=predicates + non_predicates(sentence))
