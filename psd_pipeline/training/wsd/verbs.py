"""Uses of WordNet's verb senses, from which rolesets borrow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...wsd.index import key_pos
from .features import model_words
from .sources import SenseSources

_MOST_FROM_SEMCOR = 2  # for a sense
_BEFORE, _AFTER = 6, 8  # words that are kept of SemCor's long sentences


class VerbExample(NamedTuple):
    words: list[str]
    place: int
    synset: int


def verb_examples(sources: SenseSources, names: Sequence[str]) -> Iterator[VerbExample]:
    uses: Counter[int] = Counter()
    for name, sentence in ((each, own) for each in names for text in getattr(sources, each) for own in text):
        for place, word in enumerate(sentence):
            sense = sources.index.find(word.keys[0]) if word.keys and key_pos(word.keys[0]) == "v" else None
            if sense is None or uses[sense] == _MOST_FROM_SEMCOR:
                continue
            start, end = 0, len(sentence)
            if name == "semcor":
                uses[sense] += 1
                start, end = max(0, place - _BEFORE), place + 1 + _AFTER
            words, bounds = model_words(sentence[start:end])
            yield VerbExample(words, int(bounds[place - start]), sources.index.synsets.item(sense))
