"""Find the predicate in an example's brackets, by the aliases of its roleset."""

import re
from collections.abc import Collection
from dataclasses import replace

from ..aliases import AliasIndex
from ..lemmas import HAS_TAG
from ..passage import Passage
from ..records import Sentence
from ..words import tokenize
from .examples import Example

_READINGS = ("VB", "VBD", "NNS", "JJR", HAS_TAG)  # tags that between them undo any inflection


def marked_word(example: Example) -> tuple[Sentence, int]:
    """The sentence that the brackets are in, as bare words, and the predicate's place in it."""
    passage = Passage(tokenize(example.text))
    place = passage.place_of(example.token(passage.doc).i)
    return (passage.sentences[place[0]], place[1]) if place else (Sentence([""]), 0)


def on_alias(
    example: Example, rolesets: Collection[str], aliases: AliasIndex, *, is_noun: bool = False
) -> Example | None:
    """The example with its brackets on an alias of one of `rolesets`, or None if they hold none.

    Of several words the first alias is taken, as in "[was fired]" and "[gave up]", or of a noun compound the last.
    """
    inside = list(re.finditer(r"\S+", example.text[example.start : example.end]))
    for word in reversed(inside) if is_noun else inside:
        narrowed = replace(example, start=example.start + word.start(), end=example.start + word.end())
        sentence, index = marked_word(narrowed)
        words = sentence.words
        for tag in _READINGS:
            allowed = aliases.candidates(words, [tag] * len(words), index, aliases.lemma(words[index], tag))
            if not allowed.keys().isdisjoint(rolesets):
                return narrowed
    return None
