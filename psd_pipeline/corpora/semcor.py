"""SemCor's sentences, and the rolesets that VerbNet's WordNet keys suggest for its verbs."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from ..inventory import Inventory
from ..records import Predicate, Sentence
from ..words import tokenize
from ..wsd.index import key_lemma
from .raganato import read_semcor_texts
from .verbnet import rolesets_by_key, verb_rolesets

_LARGEST_EXCESS = 0.25  # of a roleset's share of a lemma here over its share in the skeletons


def read_semcor(data: Path | None, inventory: Inventory, frequencies: Mapping[str, float]) -> list[Sentence]:
    """The sentences, with those labels that are unambiguous and plausible beside the skeletons' `frequencies`."""
    rolesets = {key: min(found) for key, found in rolesets_by_key(data, inventory).items() if len(found) == 1}
    sentences = []
    for words in chain.from_iterable(read_semcor_texts(data)):
        sentence = Sentence([], complete=False, has_roles=False)
        for word in words:
            tokens = [token.text for token in tokenize(word.text.replace("_", " "))]
            if word.keys and (key := word.keys[0]) in rolesets and len(tokens) == 1:
                sentence.predicates.append(Predicate(len(sentence.words), key_lemma(key), roleset=rolesets[key]))
            sentence.words += tokens
        sentences.append(sentence)
    _drop_implausible(sentences, verb_rolesets(inventory), frequencies)
    return sentences


def _drop_implausible(
    sentences: list[Sentence], senses: Mapping[str, list[str]], frequencies: Mapping[str, float]
) -> None:
    """The links' errors are systematic: they send a common WordNet sense to a rare roleset."""
    labels = Counter((p.lemma, p.roleset) for sentence in sentences for p in sentence.predicates)
    lemmas = Counter(p.lemma for sentence in sentences for p in sentence.predicates)

    def is_plausible(lemma: str, roleset: str) -> bool:
        expected = (frequencies[roleset] + 1) / sum(frequencies[rival] + 1 for rival in senses[lemma])
        return expected >= 0.5 or labels[lemma, roleset] / lemmas[lemma] - expected <= _LARGEST_EXCESS

    for sentence in sentences:
        sentence.predicates = [p for p in sentence.predicates if is_plausible(p.lemma, p.roleset)]
