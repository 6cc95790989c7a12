"""The index of PropBank's rolesets: IDs, aliases, role numbers and class links."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple
from zlib import crc32

from .frames import Alias, Frame, FrameExample
from .resources import package_folder

INDEX_FILE = "index.json"


class Roleset(NamedTuple):
    """What the index keeps of one roleset.

    `role_keys` and `example_keys` are checksums of the roles' descriptions and of the examples. By them,
    retraining recognises a renumbered role, and an example that is new to this roleset.
    """

    id: str
    frameset: str
    aliases: tuple[Alias, ...]
    roles: tuple[str, ...]
    verbnet: tuple[str, ...] = ()
    framenet: tuple[str, ...] = ()
    role_keys: tuple[int, ...] = ()
    example_keys: tuple[int, ...] = ()

    @classmethod
    def from_frame(cls, frame: Frame) -> "Roleset":
        keys = (tuple(map(_key, frame.roles.values())), tuple(map(example_key, frame.examples)))
        return cls(frame.id, frame.frameset, frame.aliases, tuple(frame.roles), frame.verbnet, frame.framenet, *keys)


@dataclass(eq=False)
class Inventory:
    """Rolesets by ID. `dropped` maps each ID that PropBank 3.1 had and 3.4 lacks to its successor, or to ""."""

    rolesets: dict[str, Roleset]
    dropped: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_frames(cls, frames: Mapping[str, Frame], old_frames: Mapping[str, Frame]) -> "Inventory":
        gone = (frame for frame in old_frames.values() if frame.id not in frames and not is_light(frame.id))
        return cls(
            {roleset: Roleset.from_frame(frame) for roleset, frame in frames.items()},
            {frame.id: _successor(frame, frames.values()) for frame in gone},
        )

    @classmethod
    def from_bytes(cls, content: bytes) -> "Inventory":
        stored = json.loads(content)
        rolesets = {
            roleset: Roleset(roleset, frameset, tuple(map(Alias._make, aliases)), *map(tuple, lists))
            for roleset, frameset, aliases, *lists in stored["rolesets"]
        }
        return cls(rolesets, stored["dropped"])

    def to_bytes(self) -> bytes:
        rows = ",\n".join(json.dumps(roleset, separators=(",", ":")) for roleset in self.rolesets.values())
        return f'{{"dropped": {json.dumps(self.dropped)},\n"rolesets": [\n{rows}\n]}}\n'.encode()

    @cached_property
    def framesets(self) -> dict[str, list[str]]:
        """Each frameset's roleset IDs."""
        members = defaultdict(list)
        for roleset in self.rolesets.values():
            members[roleset.frameset].append(roleset.id)
        return dict(members)

    def find(self, typed: str) -> str | None:
        """The ID that a user means by `Kick.01` or `kick-01`."""
        return typed if typed in self.rolesets else self._by_tidy_id.get(tidy_id(typed))

    @cached_property
    def _by_tidy_id(self) -> dict[str, str]:
        return {tidy_id(roleset): roleset for roleset in self.rolesets}

    def current(self, roleset: str) -> str:
        """Today's ID for a corpus's ID, or "" if there is none."""
        return roleset if roleset in self.rolesets or is_light(roleset) else self.dropped.get(roleset, "")


@cache
def shipped_inventory() -> Inventory:
    """The index of PropBank 3.4 that comes with the package."""
    return Inventory.from_bytes((package_folder("propbank_frames") / INDEX_FILE).read_bytes())


def example_key(example: FrameExample) -> int:
    return _key(example.text)


def is_light(roleset: str) -> bool:
    """Whether this is a light verb's ID, such as `take.LV`."""
    return roleset.endswith(".LV")


def tidy_id(typed: str) -> str:
    """An ID as PropBank would spell it.

    >>> tidy_id(" Kick-1"), tidy_id("give up.07"), tidy_id("Take.lv")
    ('kick.01', 'give_up.07', 'take.LV')
    """
    match = re.fullmatch(r"(.+?)[.\-_ ]+(\d+|lv)", typed.strip().lower())
    return f"{re.sub('[ -]+', '_', match[1])}.{match[2].upper().zfill(2)}" if match else typed.strip().lower()


def first_word(roleset: str) -> str:
    """The word that an ID starts with.

    >>> first_word("put_off.06")
    'put'
    """
    return re.split(r"[._]", roleset, maxsplit=1)[0]


def sense_number(roleset: str) -> tuple[int, str]:
    """A sort key that puts the lowest sense number first."""
    number = roleset.rpartition(".")[2]
    return int(number) if number.isdecimal() else 1000, roleset


def _key(text: str) -> int:
    return crc32(text.lower().encode()) % 100_000


def _successor(old: Frame, frames: Iterable[Frame]) -> str:
    """The one roleset that shares an alias with `old` and whose definition starts with the old one."""
    words = {alias.text for alias in old.aliases}
    heirs = [
        frame.id
        for frame in frames
        if frame.definition.startswith(old.definition) and words & {alias.text for alias in frame.aliases}
    ]
    return heirs[0] if len(heirs) == 1 else ""
