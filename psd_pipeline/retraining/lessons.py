"""The user's examples, checked against the revised frameset and seen as the classifiers will see them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..aliases import AliasIndex
from ..classifiers import no_roleset
from ..corpora.examples import Example
from ..corpora.frame_examples import fingerprint
from ..corpora.marking import marked_word, on_alias
from ..errors import InputError
from ..evidence import Evidence
from ..frames import FrameExample
from ..inventory import Inventory, example_key, is_light, tidy_id
from ..labeller import Labeller
from ..model import Model
from ..records import Predicate, Sentence
from ..training.fitting import as_evidence, observed
from .revision import Revision

_MOST_FORMS = 6
_BARE_FRAMES = {
    "VB": "They _ them .",
    "VBZ": "She _ them .",
    "VBG": "They are _ them .",
    "VBN": "They were _ .",
    "JJ": "It is _ .",
}


class Lesson(NamedTuple):
    """An example with the labeller's analysis of it. `roleset` is its class, which may be "no roleset"."""

    example: Example
    roleset: str
    sentence: Sentence
    predicate: Predicate


def checked(examples: Sequence[Example], revision: Revision, aliases: AliasIndex) -> list[Example]:
    """The examples, once each and with their IDs spelt right. One that can't be learnt raises an error."""
    own = Inventory({roleset: revision.inventory.rolesets[roleset] for roleset in revision.rolesets})
    unique: dict[str, Example] = {}
    for given in examples:
        roleset = given.roleset and own.find(given.roleset)
        if roleset is None:
            cause = f"the frameset {revision.frameset} has no roleset {given.roleset}"
            if is_light(tidy_id(given.roleset)):
                cause = "light verbs are found by the encoder, which retraining leaves alone"
            advice = f"Choose among {', '.join(own.rolesets)}, or add a roleset with --frame-file."
            raise InputError(given.path, given.line, f"{cause}. {advice}")
        example = _on_alias(replace(given, roleset=roleset), revision, aliases)
        if example is None:
            meant = [own.rolesets[roleset]] if roleset else own.rolesets.values()
            allowed = ", ".join(sorted({alias.text for entry in meant for alias in entry.aliases}))
            cause = f'"{given.text[given.start : given.end]}" is not an alias of {roleset or revision.frameset}'
            raise InputError(given.path, given.line, f"{cause} here. Its aliases are {allowed}.")
        if (first := unique.setdefault(example.marked, example)).roleset != roleset:
            cause = f"line {first.line} gives the same sentence {first.roleset or '-'}."
            raise InputError(given.path, given.line, cause)
    return list(unique.values())


def frame_examples(revision: Revision, path: Path, aliases: AliasIndex, notes: list[str]) -> Iterator[Example]:
    """The examples that the edit added or moved. The model has learnt the others already."""
    for frame in revision.frames:
        for given in frame.examples:
            if is_light(frame.id) or (frame.id, example_key(given)) in revision.known_examples:
                continue
            options = (Example(given.text, start, end, frame.id, path, given.line) for start, end in _places(given))
            usable = list(filter(None, (_on_alias(example, revision, aliases) for example in options)))
            if len(usable) == 1:
                yield usable[0]
            else:
                notes.append(f"{path}, line {given.line}: left out, as <rel> isn't one alias of {frame.id}.")


def analyse(example: Example, labeller: Labeller, frameset: str) -> Lesson:
    sentence, index = marked_word(example)
    labeller.label(sentence, [index])
    (predicate,) = (predicate for predicate in sentence.predicates if predicate.index == index)
    return Lesson(example, example.roleset or no_roleset(frameset), sentence, predicate)


def plain_uses(lessons: Sequence[Lesson], model: Model) -> Iterator[Evidence]:
    """The examples' words in bare frames, with the rolesets that the old model gives them there.

    They stand for the old senses where the model has kept few rows, or none of this part of speech.
    """
    forms = {
        (lesson.sentence.words[lesson.predicate.index], lesson.sentence.tags[lesson.predicate.index])
        for lesson in lessons
    }
    for word, tag in sorted(forms)[:_MOST_FORMS]:
        before, after = (
            part.split() for part in _BARE_FRAMES.get(tag, _BARE_FRAMES.get(tag[:2], "the _ .")).split("_")
        )
        sentence = model.labeller.label(Sentence([*before, word, *after]), [len(before)])
        model.chooser.choose(sentence)
        for predicate in sentence.predicates:
            if predicate.index == len(before) and predicate.roleset in model.inventory.rolesets:
                yield as_evidence(*observed(model.chooser, sentence, predicate, predicate))


def _on_alias(example: Example, revision: Revision, aliases: AliasIndex) -> Example | None:
    meant = [example.roleset] if example.roleset else revision.rolesets
    kinds = {alias.pos for roleset in meant for alias in revision.inventory.rolesets[roleset].aliases}
    return on_alias(example, meant, aliases, is_noun=kinds == {"n"})


def _places(example: FrameExample) -> list[tuple[int, int]]:
    """Where the predicate may be. Offsets typed by hand are often wrong, so the words must agree with them."""
    tokens, words = list(re.finditer(r"\S+", example.text)), example.predicate_text.split()
    numbered = [tokens[place] for place in sorted(example.predicate_tokens) if place < len(tokens)]
    if numbered and (not words or fingerprint([token[0] for token in numbered]) == fingerprint(words)):
        return [(numbered[0].start(), numbered[-1].end())]
    pattern = rf"(?<!\w){re.escape(words[0])}(?!\w)" if words else r"\w+"
    return [match.span() for match in re.finditer(pattern, example.text, re.IGNORECASE)]
