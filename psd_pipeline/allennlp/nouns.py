"""The paper's use of a model that was made for verbs on nouns too, and its frames for light verbs."""

from collections.abc import Collection, Sequence

from ..records import LIGHT_VERB, TRUE_PREDICATE, Argument, Predicate
from ..resources import read_words

# The paper tries every noun, which doubles the passes of BERT. 99% of PropBank's light verbs are these.
LIGHT_VERBS = read_words("light_verbs.txt")


def is_gerund(noun: str) -> bool:
    return noun.lower().endswith("ing")


def settle_nouns(predicates: Sequence[Predicate], on_trial: Collection[int]) -> list[Predicate]:
    """Keep a noun that is `on_trial` only if its frame has a light verb."""
    return [p for p in predicates if p.index not in on_trial or p.argument(LIGHT_VERB)]


def replace_light_frames(predicates: Sequence[Predicate], verbs: Collection[int]) -> set[int]:
    """Leave a noun's light verb only ARGM-PRR on that noun, and return the `verbs` that were changed."""
    nouns_of: dict[int, list[Argument]] = {}
    for noun in predicates:
        if noun.index not in verbs and (span := noun.argument(LIGHT_VERB)):
            for verb in range(span.start, span.end):
                if verb in verbs:
                    nouns_of.setdefault(verb, []).append(Argument(TRUE_PREDICATE, noun.index, noun.index + 1))
    for predicate in predicates:
        predicate.arguments = nouns_of.get(predicate.index, predicate.arguments)
    return set(nouns_of)
