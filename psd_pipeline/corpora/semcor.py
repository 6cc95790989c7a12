"""SemCor's sentences, and the rolesets that VerbNet's WordNet keys suggest for its verbs."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree

from ..inventory import Inventory
from ..records import Predicate, Sentence
from ..words import tokenize
from .data import SEMCOR, VERBNET, locate

_LARGEST_EXCESS = 0.25  # of a roleset's share of a lemma here over its share in the skeletons


def read_semcor(data: Path | None, inventory: Inventory, frequencies: Mapping[str, float]) -> list[Sentence]:
    """The sentences, with those labels that are unambiguous and plausible beside the skeletons' `frequencies`."""
    folder = locate(SEMCOR, data)
    with gzip.open(folder / "semcor.gold.key.txt.gz", "rt", encoding="utf-8") as lines:
        keys = {instance: key.removesuffix("::") for instance, key, *_ in map(str.split, lines)}
    senses = _verb_senses(inventory)
    rolesets = _rolesets_by_key(locate(VERBNET, data), inventory, senses)
    sentences = []
    with gzip.open(folder / "semcor.data.xml.gz") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "sentence":
                sentence = Sentence([], complete=False, has_roles=False)
                for word in element:
                    key = keys.get(word.get("id", ""), "")
                    tokens = [token.text for token in tokenize((word.text or "").replace("_", " "))]
                    if key in rolesets and len(tokens) == 1:
                        sentence.predicates.append(
                            Predicate(len(sentence.words), key.partition("%")[0], roleset=rolesets[key])
                        )
                    sentence.words += tokens
                sentences.append(sentence)
                element.clear()
    _drop_implausible(sentences, senses, frequencies)
    return sentences


def _verb_senses(inventory: Inventory) -> dict[str, list[str]]:
    senses = defaultdict(list)
    for roleset in inventory.rolesets.values():
        for alias in roleset.aliases:
            if alias.pos == "v":
                senses[alias.text].append(roleset.id)
    return senses


def _rolesets_by_key(verbnet: Path, inventory: Inventory, senses: Mapping[str, list[str]]) -> dict[str, str]:
    found = defaultdict(set)
    for key, verb_class in _members(verbnet):
        for roleset in senses.get(key.partition("%")[0], ()):
            if any(f"{verb_class}-".startswith(f"{link}-") for link in inventory.rolesets[roleset].verbnet):
                found[key].add(roleset)
    return {key: rolesets.pop() for key, rolesets in found.items() if len(rolesets) == 1}


def _members(verbnet: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(verbnet.glob("verbnet3.4/*.xml")):
        for verb_class in ElementTree.parse(path).iter():
            for member in verb_class.findall("MEMBERS/MEMBER"):
                yield from ((key, verb_class.get("ID", "")) for key in member.get("wn", "").split())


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
