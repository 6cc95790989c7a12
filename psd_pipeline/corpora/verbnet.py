"""The rolesets that VerbNet's WordNet keys lead to, through the frames' class links."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ..inventory import Inventory
from .data import VERBNET, locate


def rolesets_by_key(data: Path | None, inventory: Inventory) -> dict[str, set[str]]:
    """For a member's sense key, the rolesets of its verb that link to its class or to one above that."""
    found, senses = defaultdict(set), verb_rolesets(inventory)
    for key, verb_class in _members(locate(VERBNET, data)):
        for roleset in senses.get(key.partition("%")[0], ()):
            if any(f"{verb_class}-".startswith(f"{link}-") for link in inventory.rolesets[roleset].verbnet):
                found[f"{key}::"].add(roleset)
    return dict(found)


def verb_rolesets(inventory: Inventory) -> dict[str, list[str]]:
    senses = defaultdict(list)
    for roleset in inventory.rolesets.values():
        for alias in roleset.aliases:
            if alias.pos == "v":
                senses[alias.text].append(roleset.id)
    return senses


def _members(verbnet: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(verbnet.glob("verbnet3.4/*.xml")):
        for verb_class in ElementTree.parse(path).iter():
            for member in verb_class.findall("MEMBERS/MEMBER"):
                yield from ((key, verb_class.get("ID", "")) for key in member.get("wn", "").split())
