"""The user's examples, checked against the revised frameset and seen as the classifiers will see them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..aliases import AliasIndex, Match
from ..classifiers import no_roleset
from ..corpora.examples import Example
from ..corpora.frame_examples import fingerprint
from ..errors import InputError
from ..frames import FrameExample
from ..inventory import Inventory, is_light, tidy_id
from ..labeller import Labeller
from ..passage import Passage
from ..records import Predicate, Sentence
from ..words import tokenize
from .revision import Revision

_READINGS = ("VB", "VBD", "NNS", "JJR")  # tags that between them undo any inflection


class Lesson(NamedTuple):
    """An example with the labeller's analysis of it. `roleset` is its class, which may be "no roleset"."""

    example: Example
    roleset: str
    sentence: Sentence
    predicate: Predicate


def checked(examples: Sequence[Example], revision: Revision, aliases: AliasIndex) -> list[Example]:
    """The examples, once each and with their IDs spelt right. The first that can't be learnt raises an error."""
    own = Inventory({roleset: revision.inventory.rolesets[roleset] for roleset in revision.rolesets})
    unique: dict[str, Example] = {}
    for example in examples:
        roleset = example.roleset and own.find(example.roleset)
        if roleset is None:
            why = (
                "light verbs are found by the encoder, which retraining leaves alone"
                if is_light(tidy_id(example.roleset))
                else f"the frameset {revision.frameset} has no roleset {example.roleset}"
            )
            raise InputError(
                example.path,
                example.line,
                f"{why}. Choose among {', '.join(own.rolesets)}, or add a roleset with --frame-file.",
            )
        example = replace(example, roleset=roleset)
        if not _is_alias(example, revision, aliases):
            allowed = {
                alias.text for name in _meant(example, revision) for alias in own.rolesets[name].aliases
            }
            cause = f'"{example.text[example.start : example.end]}" is not an alias of {roleset or revision.frameset} here'
            raise InputError(
                example.path, example.line, f"{cause}. Its aliases are {', '.join(sorted(allowed))}."
            )
        if (first := unique.setdefault(example.marked, example)).roleset != roleset:
            raise InputError(
                example.path,
                example.line,
                f"line {first.line} gives the same sentence {first.roleset or '-'}.",
            )
    return list(unique.values())


def frame_examples(
    revision: Revision, path: Path, aliases: AliasIndex, notes: list[str]
) -> Iterator[Example]:
    """The edited frame file's examples. PropBank's own files have some unusable ones, so those only get a note."""
    for frame in revision.frames:
        for given in frame.examples if not is_light(frame.id) else ():
            options = (
                Example(given.text, start, end, frame.id, path, given.line) for start, end in _places(given)
            )
            usable = [example for example in options if _is_alias(example, revision, aliases)]
            if len(usable) == 1:
                yield usable[0]
            else:
                notes.append(
                    f"{path}, line {given.line}: left out, since <rel> doesn't point to one alias of {frame.id}."
                )


def analyse(example: Example, labeller: Labeller, frameset: str) -> Lesson:
    sentence, index = _marked_word(example)
    labeller.label(sentence, [index])
    (predicate,) = (predicate for predicate in sentence.predicates if predicate.index == index)
    return Lesson(example, example.roleset or no_roleset(frameset), sentence, predicate)


def _marked_word(example: Example) -> tuple[Sentence, int]:
    passage = Passage(tokenize(example.text))
    place = passage.place_of(example.token(passage.doc).i)
    return (passage.sentences[place[0]], place[1]) if place else (Sentence([""]), 0)


def _meant(example: Example, revision: Revision) -> list[str]:
    return [example.roleset] if example.roleset else revision.rolesets


def _is_alias(example: Example, revision: Revision, aliases: AliasIndex) -> bool:
    sentence, index = _marked_word(example)
    words = sentence.words
    allowed: dict[str, Match] = {}
    for tag in _READINGS:
        allowed |= aliases.candidates(words, [tag] * len(words), index, aliases.lemma(words[index], tag))
    return not allowed.keys().isdisjoint(_meant(example, revision))


def _places(example: FrameExample) -> list[tuple[int, int]]:
    """Where the predicate may be. Offsets typed by hand are often wrong, so they only count if the word agrees."""
    tokens, words = list(re.finditer(r"\S+", example.text)), example.predicate_text.split()
    numbered = [tokens[place] for place in example.predicate_tokens[:1] if place < len(tokens)]
    if numbered and (not words or fingerprint([numbered[0][0]]) == fingerprint(words[:1])):
        return [numbered[0].span()]
    pattern = rf"(?<!\w){re.escape(words[0])}(?!\w)" if words else r"\w+"
    return [match.span() for match in re.finditer(pattern, example.text, re.IGNORECASE)]
