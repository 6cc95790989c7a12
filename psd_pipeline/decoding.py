"""From the role head's scores to arguments that don't overlap and don't repeat a core role."""

from collections.abc import Sequence

import numpy as np

from .encoder import SpanScores
from .records import LIGHT_VERB, TRUE_PREDICATE, Argument, Predicate

MIN_SPAN_SCORE = 0.45  # tuned on EWT dev; a little more gains 0.1 F1 but drops sure spans whose label is in doubt
MIN_LINK_SCORE = 0.4  # between a light verb and its noun
_CORE = frozenset(f"ARG{number}" for number in range(7))


def likely_spans(scores: SpanScores, places: Sequence[int], roles: Sequence[str], floor: float) -> list[list[Argument]]:
    """For each predicate, every span with P(role, start)·P(end | start) of at least `floor`, best first."""
    spans: list[list[Argument]] = [[] for _ in places]
    owners, starts, labels = np.nonzero(scores.starts[:, :, 1:] >= floor)
    pointers = (scores.queries @ scores.keys.transpose(0, 2, 1))[owners, starts]
    pointers[~allowed_ends(starts, np.asarray(places)[owners], pointers.shape[1])] = -1e4
    ends = np.exp(pointers - pointers.max(1, keepdims=True))
    joint = ends * (scores.starts[owners, starts, labels + 1] / ends.sum(1))[:, None]
    rows, lasts = np.nonzero(joint >= floor)
    found = zip(
        joint[rows, lasts].tolist(),
        *(column[rows].tolist() for column in (owners, labels, starts)),
        lasts.tolist(),
    )
    for score, owner, label, start, last in sorted(found, reverse=True):
        if not start <= places[owner] <= last and start <= last:
            spans[owner].append(Argument(roles[label], start, last + 1, score))
    return spans


def allowed_ends(starts: np.ndarray, places: np.ndarray, length: int) -> np.ndarray:
    """For each start, the words that can end its argument: not before it, and not across the predicate."""
    words = np.arange(length)
    return (words >= starts[:, None]) & ((words < places[:, None]) | (starts >= places)[:, None])


def consistent(spans: Sequence[Argument]) -> list[Argument]:
    """Take spans best first, skipping overlaps and repeated core roles. The result is in text order."""
    chosen: list[Argument] = []
    for span in spans:
        is_core = span.label in _CORE
        for other in chosen:
            if (span.start < other.end and other.start < span.end) or (is_core and span.label == other.label):
                break
        else:
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.start)


def pair_light_verbs(predicates: Sequence[Predicate]) -> None:
    """Make each light verb and its noun agree, by the mean of the two frames' scores for the link.

    A light verb's only argument is ARGM-PRR on the noun, whose frame marks the verb as ARGM-LVB.
    """
    links: dict[tuple[int, int], float] = {}
    for predicate in predicates:
        for label, _, end, score in predicate.arguments:
            if label in (LIGHT_VERB, TRUE_PREDICATE):
                pair = (end - 1, predicate.index) if label == LIGHT_VERB else (predicate.index, end - 1)
                links[pair] = links.get(pair, 0.0) + score / 2
    if not links:
        return
    by_index = {predicate.index: predicate for predicate in predicates}
    for predicate in predicates:
        predicate.arguments = [span for span in predicate.arguments if span.label not in (LIGHT_VERB, TRUE_PREDICATE)]
    for (verb, noun), score in links.items():
        if score >= MIN_LINK_SCORE and verb in by_index and noun in by_index:
            nouns = [span for span in by_index[verb].arguments if span.label == TRUE_PREDICATE]
            by_index[verb].arguments = [*nouns, Argument(TRUE_PREDICATE, noun, noun + 1, score)]
            by_index[verb].confidence = score
            by_index[noun].arguments.insert(0, Argument(LIGHT_VERB, verb, verb + 1, score))
