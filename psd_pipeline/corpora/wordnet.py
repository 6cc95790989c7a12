"""WordNet 3.0, read with NLTK into plain records, and the extra edges of SyntagNet."""

import gzip
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from ..wsd.index import key_pos
from .data import SYNTAGNET, WORDNET, locate

_FILE_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


class Synset(NamedTuple):
    """`place` is its offset and part of speech, such as "09827683n". Satellites count as adjectives."""

    name: str
    place: str
    lemmas: list[str]
    definition: str
    examples: list[str]
    related: list[str]  # the places of the paper's neighbours
    also_related: list[str]  # and of those that it leaves out


class Sense(NamedTuple):
    """`number` is its rank among its word's senses, and `uses` its count in the concordances behind that rank."""

    key: str
    synset: int
    number: int
    uses: int


@dataclass
class WordNet:
    """`inflections` has the (form, part of speech, lemma) of irregular forms."""

    synsets: list[Synset]
    senses: list[Sense]
    inflections: list[tuple[str, str, str]]

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each place's row in `synsets`."""
        return {synset.place: row for row, synset in enumerate(self.synsets)}

    def edges(self, *, all_relations: bool = False) -> list[tuple[int, int]]:
        """Hypernyms, hyponyms, similar adjectives, derivations and verb groups, and on request the other relations."""
        return [
            (row, self.rows[place])
            for row, synset in enumerate(self.synsets)
            for place in synset.related + synset.also_related * all_relations
        ]


class _EnglishReader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would look for a downloaded WordNet, to map other languages' offsets."""


def read_wordnet(data: Path | None) -> WordNet:
    folder = str(locate(WORDNET, data).resolve())
    if folder not in nltk.data.path:
        nltk.data.path.append(folder)  # NLTK reads only from the folders named there
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        reader = _EnglishReader(folder, None)
    wordnet = WordNet([_synset(synset) for synset in reader.all_synsets()], [], list(_inflections(reader)))
    for key, offset, number, uses in map(str.split, reader.raw("index.sense").splitlines()):
        wordnet.senses.append(Sense(key, wordnet.rows[offset + key_pos(key)], int(number), int(uses)))
    return wordnet


def read_syntagnet(data: Path | None, wordnet: WordNet) -> list[tuple[int, int]]:
    """Its pairs of synsets. Its licence is non-commercial, so no shipped model may use them."""
    with gzip.open(locate(SYNTAGNET, data) / "SYNTAGNET_1.0.txt.gz", "rt", encoding="utf-8") as lines:
        rows = [line.split() for line in lines if line[0].isdigit()]
    return [(wordnet.rows[first], wordnet.rows[second]) for first, second, *_ in rows]


def _synset(synset: Any) -> Synset:
    lemmas = synset.lemmas()
    related = synset.hypernyms() + synset.hyponyms() + synset.similar_tos() + synset.verb_groups()
    related += [other.synset() for lemma in lemmas for other in lemma.derivationally_related_forms()]
    also = synset.also_sees() + synset.instance_hypernyms() + synset.attributes() + synset.topic_domains()
    also += [other.synset() for lemma in lemmas for other in lemma.pertainyms()]
    return Synset(
        synset.name(),
        _place(synset),
        synset.lemma_names(),
        synset.definition(),
        synset.examples(),
        sorted(set(map(_place, related))),
        sorted(set(map(_place, also))),
    )


def _place(synset: Any) -> str:
    return f"{synset.offset():08}{synset.pos().replace('s', 'a')}"


def _inflections(reader: WordNetCorpusReader) -> Iterator[tuple[str, str, str]]:
    for pos, name in _FILE_NAMES.items():
        for form, *lemmas in map(str.split, reader.raw(f"{name}.exc").splitlines()):
            yield from ((form, pos, lemma) for lemma in lemmas)
