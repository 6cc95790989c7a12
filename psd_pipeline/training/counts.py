"""What the skeletons' frequencies teach: how common each roleset is, and where each lemma's roles stand."""

from collections.abc import Iterable

import numpy as np

from ..classifiers import PARTS_OF_SPEECH
from ..encoder import Profiles
from ..inventory import Inventory
from ..lemmas import part_of_speech
from ..records import Argument, Sentence

_ROLES = {
    role: place
    for place, role in enumerate(
        [f"ARG{number}" for number in range(5)]
        + [f"ARGM-{name}" for name in ("LOC", "DIR", "GOL", "MNR", "PRD", "PRP")]
    )
}
_POSITIONS = 6


def count_rolesets(sentences: Iterable[Sentence], inventory: Inventory) -> np.ndarray:
    """Occurrences by roleset, in the inventory's order, and part of speech."""
    rows = {roleset: row for row, roleset in enumerate(inventory.rolesets)}
    counts = np.zeros((len(rows), len(PARTS_OF_SPEECH)), np.float32)
    for sentence in sentences:
        for predicate in sentence.predicates:
            if predicate.roleset in rows:
                counts[
                    rows[predicate.roleset],
                    PARTS_OF_SPEECH.index(part_of_speech(sentence.tags[predicate.index])),
                ] += 1
    return counts


def role_profiles(skeletons: Iterable[Sentence], inventory: Inventory) -> Profiles:
    """For each alias, pooled over its rolesets: each position's mix of roles, and the role numbers defined."""
    rows = {roleset: row for row, roleset in enumerate(inventory.rolesets)}
    seen = np.zeros(len(rows))
    placed = np.zeros((len(rows), _POSITIONS, len(_ROLES)))
    for sentence in skeletons:
        for predicate in sentence.predicates:
            if predicate.roleset in rows:
                seen[rows[predicate.roleset]] += 1
                for argument in predicate.arguments:
                    if argument.label in _ROLES:
                        position = _position(sentence, predicate.index, argument)
                        placed[rows[predicate.roleset], position, _ROLES[argument.label]] += 1
    members: dict[str, set[int]] = {}
    for row, roleset in enumerate(inventory.rolesets.values()):
        for alias in roleset.aliases:
            if alias.pos in "vnj":
                members.setdefault(alias.text.lower().partition("_")[0], set()).add(row)
    defined = np.array(
        [[str(number) in roleset.roles for number in range(5)] for roleset in inventory.rolesets.values()]
    )
    shares = []
    for group in map(sorted, members.values()):
        pooled = placed[group].sum(0)
        mix = pooled / (pooled.sum(1, keepdims=True) + 1)
        shares.append([*mix.ravel(), *np.average(defined[group], 0, seen[group] + 0.5)])
    return Profiles(list(members), (np.array(shares) * 255).round().astype(np.uint8))


def _position(sentence: Sentence, index: int, argument: Argument) -> int:
    tag, opener = sentence.tags[index], sentence.tags[argument.start]
    if argument.start < index:
        return 0 if not tag.startswith("VB") else 1 if tag == "VBN" else 2
    return 3 if opener == "IN" else 4 if opener == "TO" else 5
