"""What a change does to the inventory: its rolesets, their aliases and their role numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ..errors import InputError, PsdError
from ..frames import Frame, parse_frames
from ..inventory import Inventory, Roleset, is_light, tidy_id
from ..model import Model
from .changes import Change

RoleMap = dict[str, str]


@dataclass(frozen=True)
class Revision:
    """`heirs` takes each of the frameset's old IDs to its new one, and lacks those that were removed.

    `known_examples` has the (new ID, example key) of each frame example that the model has learnt.
    """

    frameset: str
    inventory: Inventory
    frames: list[Frame]
    heirs: dict[str, str]
    role_maps: dict[str, RoleMap]
    taught: list[tuple[str, str]]
    known_examples: set[tuple[str, int]]

    @property
    def rolesets(self) -> list[str]:
        return [roleset for roleset in self.inventory.framesets.get(self.frameset, []) if not is_light(roleset)]


def find_frameset(typed: str, inventory: Inventory, *, may_be_new: bool) -> str:
    """The frameset that `kick`, `Kick` or `kick.xml` means."""
    name = typed.strip().removesuffix(".xml")
    if known := [frameset for frameset in (name, name.lower()) if frameset in inventory.framesets]:
        return known[0]
    if may_be_new and re.fullmatch(r"\w[\w-]{0,99}", name):
        return name.lower()
    homes = {own.frameset for own in inventory.rolesets.values() if name.lower() in (own.id, *dict(own.aliases))}
    close = sorted(homes) or get_close_matches(name.lower(), inventory.framesets)
    advice = f" Did you mean {' or '.join(close)}?" if close else ""
    raise PsdError(f"There is no frameset {typed}.{advice} A new one needs a one-word name and --frame-file.")


def revise(model: Model, change: Change) -> Revision:
    old = {roleset: model.inventory.rolesets[roleset] for roleset in model.inventory.framesets.get(change.frameset, [])}
    others = {roleset: own for roleset, own in model.inventory.rolesets.items() if roleset not in old}
    frames = _frames(change, old, others)
    new = {frame.id: Roleset.from_frame(frame)._replace(frameset=change.frameset) for frame in frames}
    renames = {
        _choose(source, old, "model's"): _choose(target, new, "frame file's")
        if frames
        else _new_id(target, old, others)
        for source, target in change.mapping.items()
        if ":" not in source
    }
    new = new or _renamed(old, renames)
    heirs = {roleset: heir for roleset in old if (heir := renames.get(roleset, roleset)) in new}
    role_maps = {roleset: labels for roleset, labels in model.role_maps.items() if roleset not in old}
    for roleset, labels in _role_maps(model, change, old, new, heirs).items():
        role_maps[roleset] = labels
    if not frames:
        new = {roleset: _renumbered(own, _stated_moves(change, new).get(roleset, {})) for roleset, own in new.items()}
    dropped = {roleset: heir for roleset, heir in model.inventory.dropped.items() if roleset not in new}
    inventory = Inventory(others | new, dropped)
    known = {(heir, key) for roleset, heir in heirs.items() for key in old[roleset].example_keys}
    return Revision(change.frameset, inventory, frames, heirs, role_maps, _taught(model, inventory), known)


def _frames(change: Change, old: Mapping[str, Roleset], others: Mapping[str, Roleset]) -> list[Frame]:
    if change.frame_file is None:
        return []
    known = Inventory(dict(old))
    typed = parse_frames(change.frame_file, change.frame_path)
    frames = [replace(frame, id=known.find(frame.id) or tidy_id(frame.id)) for frame in typed]
    if not frames:
        raise InputError(change.frame_path, None, "the file has no <roleset>")
    for frame in frames:
        if frame.id in others:
            raise InputError(
                change.frame_path,
                frame.line,
                f"{frame.id} belongs to the frameset {others[frame.id].frameset}, not to {change.frameset}",
            )
        if sum(other.id == frame.id for other in frames) > 1:
            raise InputError(change.frame_path, frame.line, f"the roleset {frame.id} is defined twice")
        if not frame.aliases:
            raise InputError(
                change.frame_path, frame.line, f'{frame.id} has no alias, such as <alias pos="v">kick</alias>'
            )
    return frames


def _choose(typed: str, rolesets: Mapping[str, Roleset], whose: str) -> str:
    if found := Inventory(dict(rolesets)).find(typed):
        return found
    raise PsdError(f"--map names {typed}, which is not among the {whose} rolesets: {', '.join(rolesets) or 'none'}.")


def _new_id(typed: str, old: Mapping[str, Roleset], others: Mapping[str, Roleset]) -> str:
    roleset = Inventory(dict(old)).find(typed) or tidy_id(typed)
    if roleset in others or not (roleset in old or re.fullmatch(r"\w+\.\d+", roleset)):
        raise PsdError(f"--map can't rename a roleset to {typed}. Use an ID like kick.07 that no other frameset has.")
    return roleset


def _renamed(old: Mapping[str, Roleset], renames: Mapping[str, str]) -> dict[str, Roleset]:
    """The rolesets after renames and merges. A merged one keeps its own roles and gains the others' aliases."""
    new: dict[str, Roleset] = {}
    for roleset in sorted(old, key=renames.__contains__):
        heir = renames.get(roleset, roleset)
        kept = new.get(heir, old[roleset])
        new[heir] = kept._replace(
            id=heir,
            aliases=tuple(dict.fromkeys([*kept.aliases, *old[roleset].aliases])),
            example_keys=tuple(dict.fromkeys([*kept.example_keys, *old[roleset].example_keys])),
        )
    return new


def _role_maps(
    model: Model,
    change: Change,
    old: Mapping[str, Roleset],
    new: Mapping[str, Roleset],
    heirs: Mapping[str, str],
) -> dict[str, RoleMap]:
    """For each roleset, the labels to show in place of the encoder's."""
    stated = _stated_moves(change, new)
    maps = {}
    for roleset, own in new.items():
        sources = sorted((source for source, heir in heirs.items() if heir == roleset), key=roleset.__ne__)
        earlier = model.role_maps.get(sources[0], {}) if sources else {}
        moves = (_moves(old[sources[0]], own) if sources else {}) | stated.get(roleset, {})
        _check_moves(roleset, stated.get(roleset, {}), moves, old[sources[0]] if sources else own)
        shown = {label: earlier.get(label, label) for label in (f"ARG{number}" for number in range(10))}
        moved = {label: moves.get(current, current) for label, current in shown.items()}
        maps[roleset] = {
            prefix + label: prefix + now for label, now in moved.items() if now != label for prefix in ("", "R-", "C-")
        }
    return {roleset: labels for roleset, labels in maps.items() if labels}


def _check_moves(roleset: str, stated: RoleMap, moves: RoleMap, before: Roleset) -> None:
    labels = [f"ARG{number}" for number in before.roles]
    for source, target in stated.items():
        if source not in labels:
            raise PsdError(f"--map names {source}, but the roles of {roleset} are {', '.join(labels)}.")
        if clash := [label for label in labels if label != source and moves.get(label, label) == target]:
            raise PsdError(
                f"{roleset} would have two roles called {target}. "
                f"Move the other one too, as in --map {roleset}:{clash[0]}={source}."
            )


def _moves(old: Roleset, new: Roleset) -> RoleMap:
    """The roles whose description now stands under another number."""
    numbers = {key: number for key, number in zip(new.role_keys, new.roles) if new.role_keys.count(key) == 1}
    known = ((number, key) for number, key in zip(old.roles, old.role_keys) if old.role_keys.count(key) == 1)
    return {f"ARG{number}": f"ARG{numbers[key]}" for number, key in known if key in numbers}


def _stated_moves(change: Change, new: Mapping[str, Roleset]) -> dict[str, RoleMap]:
    moves: dict[str, RoleMap] = {}
    for source, target in change.mapping.items():
        if ":" in source:
            roleset, _, role = source.partition(":")
            labels: Sequence[str] = [role.strip().upper(), target.rpartition(":")[2].strip().upper()]
            if not all(re.fullmatch(r"ARG\d", label) for label in labels):
                raise PsdError(f"--map {source}={target} should renumber a role like this: kick.01:ARG1=ARG2.")
            moves.setdefault(_choose(roleset, new, "new"), {})[labels[0]] = labels[1]
    return moves


def _renumbered(roleset: Roleset, moves: RoleMap) -> Roleset:
    return roleset._replace(roles=tuple(moves.get(f"ARG{number}", f"ARG{number}")[3:] for number in roleset.roles))


def _taught(model: Model, inventory: Inventory) -> list[tuple[str, str]]:
    """The aliases that users have added, which the encoder may never have seen as predicates."""
    before, after = (
        {alias for own in known.rolesets.values() for alias in own.aliases} for known in (model.inventory, inventory)
    )
    earlier = {(lemma, pos) for lemma, pos in model.settings.get("taught", [])}
    return sorted(
        (text.lower(), pos) for text, pos in after if (text, pos) not in before or (text.lower(), pos) in earlier
    )
