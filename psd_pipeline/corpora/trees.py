"""Constituency trees in the CoNLL notation, one bit a token: ``(TOP(S(NP*)``, ``(VP*)``, ``*))``."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

Node = TypeVar("Node")


def fold_tree(
    leaves: Iterable[Node], tree_bits: Sequence[str], combine: Callable[[str, list[Node]], Node]
) -> list[Node]:
    """Reduce each phrase, innermost first, to ``combine(label, children)``; return the outermost nodes.

    >>> fold_tree("abc", ["(S(NP*", "*)", "*)"], lambda label, children: f"[{label} {' '.join(children)}]")
    ['[S [NP a b] c]']

    Raises ValueError if the brackets don't balance or there isn't one bit for each leaf.
    """
    nodes: list[Node] = []
    open_phrases: list[tuple[str, int]] = []
    for leaf, bit in zip(leaves, tree_bits, strict=True):
        if bit == "*":
            nodes.append(leaf)
            continue
        opened, closed = _read_bit(bit)
        for label in opened:
            open_phrases.append((label, len(nodes)))
        nodes.append(leaf)
        for _ in closed:
            if not open_phrases:
                raise ValueError(f"The tree closes a bracket that isn't open: {' '.join(tree_bits)}")
            label, start = open_phrases.pop()
            nodes[start:] = (combine(label, nodes[start:]),)
    if open_phrases:
        raise ValueError(f"The tree leaves a bracket open: {' '.join(tree_bits)}")
    return nodes


@lru_cache(maxsize=1 << 14)
def _read_bit(bit: str) -> tuple[list[str], str]:
    """Return the labels opened, without function tags or indices (``NP-SBJ``, ``S=3``), and the closers."""
    opening, star, closing = bit.partition("*")
    stray, *labels = opening.split("(")
    if stray or not star or closing.strip(")") or ")" in opening:
        raise ValueError(f"{bit!r} is not a tree bit such as '(S(NP*', '*' or '*))'")
    return [label.partition("=")[0].partition("-")[0] for label in labels], closing
