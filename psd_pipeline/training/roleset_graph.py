"""A graph of rolesets, VerbNet classes, FrameNet frames and WordNet's verb synsets."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..inventory import Inventory
from ..wsd.index import SenseIndex

# All tuned on the dev words of benchmarks/unseen_rolesets.py.
_SHARPNESS = 12.0  # how strongly a synset goes to the roleset whose definition is most like its own
_KEY_BONUS = 2.0  # for the roleset that VerbNet's key leads to
_CLOSENESS = 3.0  # how much more a roleset takes from the synsets that are most like it
_OWN_WORD_SHARE = 0.35  # of what flows into a roleset, from the synsets of its own verb


class RolesetGraph(NamedTuple):
    """The nodes are the rolesets, then the synsets, then the classes and frames."""

    edges: np.ndarray
    weights: np.ndarray
    nodes: int


def verb_synsets(index: SenseIndex) -> dict[int, int]:
    """The place of each verb's synset among the graph's."""
    return {
        synset: place
        for place, synset in enumerate(row for row, name in enumerate(index.names) if name[-5:-2] == ".v.")
    }


def build_graph(
    inventory: Inventory, index: SenseIndex, rolesets_by_key: Mapping[str, set[str]], definitions: Tensor
) -> RolesetGraph:
    """`definitions` has a unit vector for each roleset and then each of `verb_synsets`."""
    rows = {roleset: row for row, roleset in enumerate(inventory.rolesets)}
    synsets = {synset: len(rows) + place for synset, place in verb_synsets(index).items()}
    keyed = {
        (rows[roleset], synsets[index.synsets.item(sense)])
        for key, rolesets in rolesets_by_key.items()
        if (sense := index.find(key)) is not None
        for roleset in rolesets
    }
    classes: dict[tuple[str, str], int] = {}
    links = set(keyed)
    for row, roleset in enumerate(inventory.rolesets.values()):
        names = [("verbnet", name) for name in roleset.verbnet] + [("framenet", name) for name in roleset.framenet]
        links |= {(row, classes.setdefault(name, len(definitions) + len(classes))) for name in names}
    inflows: dict[int, dict[int, float]] = defaultdict(dict)
    for one, other in sorted(links):
        inflows[one][other] = inflows[other][one] = 1.0
    from_own_word = _own_word_shares(inventory, index, synsets, keyed, definitions)
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for groups, share in ((inflows, 1 - _OWN_WORD_SHARE), (from_own_word, _OWN_WORD_SHARE)):
        for target, sources in groups.items():
            total = max(1.0, sum(sources.values())) / (share if target < len(rows) else 1)
            for source, weight in sources.items():
                weights[source, target] += weight / total
    return RolesetGraph(np.array(list(weights)), np.array(list(weights.values())), len(definitions) + len(classes))


def _own_word_shares(
    inventory: Inventory,
    index: SenseIndex,
    synsets: Mapping[int, int],
    keyed: set[tuple[int, int]],
    definitions: Tensor,
) -> dict[int, dict[int, float]]:
    """Each synset of a verb is shared out among that verb's rolesets, since only a third of them have a key."""
    by_verb = defaultdict(list)
    for row, roleset in enumerate(inventory.rolesets.values()):
        for verb in sorted({alias.text.lower() for alias in roleset.aliases if alias.pos == "v"}):
            by_verb[verb].append(row)
    shares: dict[int, dict[int, float]] = defaultdict(dict)
    for verb, rows in by_verb.items():
        if own := [synsets[index.synsets.item(sense)] for sense in index.senses(verb, "v")]:
            likeness = definitions[rows] @ definitions[own].T
            bonus = torch.tensor([[_KEY_BONUS * ((row, synset) in keyed) for synset in own] for row in rows])
            table = (_SHARPNESS * likeness + bonus).softmax(0) * (_CLOSENESS * likeness).exp()
            for row, values in zip(rows, table.tolist()):
                shares[row].update(zip(own, values))
    return shares
