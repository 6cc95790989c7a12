"""What a frameset's classifier sees of a predicate. Training and the pipes both use this."""

from typing import NamedTuple
from zlib import crc32

from .records import Predicate, Sentence

_ARGUMENT_WORDS = 6  # of a longer argument only the first words are features
_HEAD_TAGS = ("NN", "PRP", "JJ", "RP", "VB")


class FeatureSet(NamedTuple):
    """Which annotations of the arguments' tokens are features.

    The paper's POS model has `tags`, DEP has `deps`, and POS DEP both, as pairs. `words` goes beyond the paper.
    """

    tags: bool = True
    deps: bool = True
    words: bool = True


def feature_names(sentence: Sentence, predicate: Predicate, chosen: FeatureSet) -> set[str]:
    """The word, its lemma, and for each role the annotations of that argument's tokens.

    >>> from psd_pipeline.records import Argument
    >>> she_left = Sentence(["She", "left"], tags=["PRP", "VBD"], deps=["nsubj", "ROOT"])
    >>> sorted(feature_names(she_left, Predicate(1, "leave", [Argument("ARG0", 0, 1)]), FeatureSet(words=False)))
    ['ARG0 PRP nsubj', 'V VBD ROOT', 'lemma leave', 'word left']
    """
    words, tags, deps, index = sentence.words, sentence.tags, sentence.deps, predicate.index
    names = {f"lemma {predicate.lemma}"}
    if words[index]:
        names.add(f"word {words[index].lower()}")
    for label, start, end, _ in (*predicate.arguments, ("V", index, index + 1, 1.0)):
        role = label.removeprefix("R-").removeprefix("C-")
        if chosen.tags and chosen.deps:
            names.update(f"{role} {tag} {dep}" for tag, dep in zip(tags[start:end], deps[start:end]))
        else:
            names.update(f"{role} {name}" for name in (tags if chosen.tags else deps)[start:end])
        if chosen.words and role != "V":
            names.update((role, f"{role} {'before' if start < index else 'after'} {tags[start]}"))
            places = range(start, min(end, start + _ARGUMENT_WORDS))
            telling = (place for place in places if place == start or tags[place].startswith(_HEAD_TAGS))
            names.update(f"{role} has {words[place].lower()}" for place in telling if words[place])
    return names


def features(sentence: Sentence, predicate: Predicate, chosen: FeatureSet) -> list[int]:
    """The features as sorted 32-bit hashes, so that a model holds no text."""
    return sorted({crc32(name.encode()) for name in feature_names(sentence, predicate, chosen)})
