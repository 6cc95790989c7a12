"""Dependencies from Penn trees, so that corpora without words can train features that read a parse."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

from psd_pipeline.corpora.dependency_labels import (
    CONJUNCTIONS,
    PUNCTUATION,
    TELLING_LEMMAS,
    Shape,
    label_dependent,
    phrase_shape,
)
from psd_pipeline.corpora.trees import fold_tree
from psd_pipeline.resources import read_table

UNLIKELY_HEADS = PUNCTUATION | CONJUNCTIONS | {"EDITED", "META", "LST"}
SEPARATORS = CONJUNCTIONS | {",", ":"}


class HeadRule(NamedTuple):
    prefers_right: bool
    labels: frozenset[str]


class Analysis(NamedTuple):
    """A phrase's shape, its head child, and (dependent child, governing child, label) for the others."""

    shape: Shape
    head: int
    arcs: tuple[tuple[int, int, str], ...]


def dependencies(
    tags: Sequence[str], tree_bits: Sequence[str], lemmas: Sequence[str] | None = None
) -> tuple[list[int], list[str]]:
    """Return each token's head index (the root's is its own) and its label in spaCy's English scheme.

    ``lemmas`` has "" where a lemma is unknown. "be", "have" and "get" settle ``attr`` and the passive,
    and a preposition is only ever ``agent`` if its lemma is "by".

    >>> dependencies(["PRP", "VBD", "."], ["(TOP(S(NP*)", "(VP*)", "*))"])
    ([1, 1, 1], ['nsubj', 'ROOT', 'punct'])

    Raises ValueError if the brackets don't balance or the columns differ in length.
    """
    if lemmas is not None and len(lemmas) != len(tags):
        raise ValueError(f"Expected a lemma or '' for each of {len(tags)} tags, got {len(lemmas)}")
    heads = list(range(len(tags)))
    labels = ["ROOT"] * len(tags)

    def attach(label: str, children: list[tuple[int, Shape]]) -> tuple[int, Shape]:
        if len(children) == 1:
            token, shape = children[0]
            return token, _analyse(label, shape).shape
        tokens, shapes = zip(*children, strict=True)
        shape, head, arcs = _analyse(label, *shapes)
        for dependent, governor, relation in arcs:
            heads[tokens[dependent]] = tokens[governor]
            labels[tokens[dependent]] = relation
        return tokens[head], shape

    leaves = enumerate(map(_word_shape, tags, repeat("") if lemmas is None else lemmas))
    outermost = fold_tree(leaves, tree_bits, attach)
    if len(outermost) > 1:
        attach("TOP", outermost)
    return heads, labels


@lru_cache(maxsize=1 << 15)
def _word_shape(tag: str, lemma: str) -> Shape:
    return Shape(tag, tag, lemma if lemma in TELLING_LEMMAS else "other" if lemma else "")


# Shapes hold no positions or words, so most phrases of a corpus repeat an earlier one.
@lru_cache(maxsize=1 << 16)
def _analyse(phrase: str, *children: Shape) -> Analysis:
    labels = [child.label for child in children]
    conjuncts = _conjuncts(labels, *_head_candidates(phrase, labels))
    arcs = [(later, earlier, "conj") for (earlier, _), (later, _) in pairwise(conjuncts)]
    for head, extent in conjuncts:
        siblings = children[extent.start : extent.stop]
        for index in extent:
            if index == head:
                continue
            if index - 2 >= extent.start and index - 2 != head and _repeats_after_conjunction(labels, index):
                arcs.append((index, index - 2, "conj"))
                continue
            relation = label_dependent(phrase, siblings, head - extent.start, index - extent.start)
            arcs.append((index, head, relation))
    head = conjuncts[0][0]
    relations = {relation for _, governor, relation in arcs if governor == head}
    return Analysis(phrase_shape(phrase, children, head, relations), head, tuple(arcs))


def _repeats_after_conjunction(labels: list[str], index: int) -> bool:
    return labels[index - 1] in CONJUNCTIONS and labels[index - 2] == labels[index] not in UNLIKELY_HEADS


def _head_candidates(phrase: str, labels: list[str]) -> tuple[list[int], bool]:
    """Return the children that the first applicable rule matches, and whether it prefers the last."""
    for rule in _head_rules().get(phrase, ()):
        if matches := [index for index, label in enumerate(labels) if label in rule.labels]:
            return matches, rule.prefers_right
    return [index for index, label in enumerate(labels) if label not in UNLIKELY_HEADS] or [0], False


def _conjuncts(labels: list[str], candidates: list[int], prefers_right: bool) -> list[tuple[int, range]]:
    """Return each conjunct's head and extent. A phrase without coordination is one conjunct."""
    groups = [[candidates[0]]]
    starts = [0]
    coordinated = not CONJUNCTIONS.isdisjoint(labels[candidates[0] : candidates[-1]])
    for previous, candidate in pairwise(candidates):
        separators = [index for index in range(previous + 1, candidate) if labels[index] in SEPARATORS]
        if separators and (coordinated or labels[candidate] == "VP"):
            groups.append([])
            starts.append(separators[-1] + 1)
        groups[-1].append(candidate)
    extents = [range(start, stop) for start, stop in pairwise([*starts, len(labels)])]
    return [(group[-1 if prefers_right else 0], extent) for group, extent in zip(groups, extents, strict=True)]


@cache
def _head_rules() -> dict[str, list[HeadRule]]:
    rules: dict[str, list[HeadRule]] = {}
    for row in read_table("head_rules.tsv"):
        if len(row) != 3 or row[1] not in ("left", "right"):
            raise ValueError(f"head_rules.tsv: expected a row like ['PP', 'left', 'IN TO'], got {row}")
        phrases, side, labels = row
        for phrase in phrases.split():
            rules.setdefault(phrase, []).append(HeadRule(side == "right", frozenset(labels.split())))
    return rules
