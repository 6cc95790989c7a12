"""Look rolesets up: what a model's index knows of them, and what their frame files add."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from .aliases import AliasIndex, Entry
from .corpora.data import FRAMES, is_present, locate
from .corpora.tables import read_fields
from .errors import ModelError, PsdError
from .folders import DEFAULT_MODEL, find_model, read_folder
from .frames import Alias, Frame, FrameExample, parse_frames, read_frame_file
from .inventory import INDEX_FILE, Inventory, first_word, is_light, sense_number, tidy_id
from .resources import package_folder

_CHANGED_FRAME_FILE = re.compile(r"change-(\d+)-(.+)\.xml")
_AMBIGUOUS_MARK = re.compile(r"(?<=\d)[Xx]$")
_INFLECTIONS = ("VB", "VBD", "NNS", "JJR")  # between them, the lemmatiser tries every ending
_LIGHT_VERB = "light verb: the noun that fills ARGM-PRR has the meaning and the roles"


@dataclass(frozen=True)
class LexiconEntry:
    """One roleset. `definition`, `examples` and the descriptions in `roles` are empty without its frame file.

    `sentence` is one of the project's own model-written examples, its predicate in square brackets, or "".
    """

    id: str
    frameset: str = ""
    definition: str = ""
    aliases: tuple[Alias, ...] = field(default=(), repr=False)
    roles: dict[str, str] = field(default_factory=dict, repr=False)
    verbnet: tuple[str, ...] = field(default=(), repr=False)
    framenet: tuple[str, ...] = field(default=(), repr=False)
    sentence: str = field(default="", repr=False)
    examples: tuple[FrameExample, ...] = field(default=(), repr=False)


class Lexicon:
    """The rolesets of a model. `frames` is a folder of frame files, by default the downloaded one, if any.

    >>> [entry.id for entry in Lexicon().rolesets("abandoned")][:2]
    ['abandon.01', 'abandon.02']
    """

    def __init__(self, model: str | Path = DEFAULT_MODEL, *, frames: str | Path | None = None) -> None:
        files = read_folder(find_model(model))
        if INDEX_FILE not in files:
            raise ModelError(f"{model} is not a PropBank model: it has no {INDEX_FILE}.")
        self._inventory = Inventory.from_bytes(files[INDEX_FILE])
        changes = sorted(filter(None, map(_CHANGED_FRAME_FILE.fullmatch, files)), key=lambda name: int(name[1]))
        self._own_frame_files = {name[2]: files[name[0]] for name in changes}
        self._frames_read: dict[str, dict[str, Frame]] = {}
        if frames is None and is_present(FRAMES):
            frames = locate(FRAMES)
        self.frames_folder = None if frames is None else _frames_folder(Path(frames).expanduser())

    def __iter__(self) -> Iterator[str]:
        """The roleset IDs."""
        return iter(self._inventory.rolesets)

    def __contains__(self, typed: str) -> bool:
        return self._id(typed) is not None

    def roleset(self, typed: str) -> LexiconEntry:
        """The roleset with this ID, which may be typed as `Kick.01` or `kick-01`."""
        roleset = self._id(typed)
        if roleset is None:
            raise PsdError(self.why_not_found(typed))
        return self._entry(roleset)

    def rolesets(self, word: str) -> list[LexiconEntry]:
        """The rolesets of a word or phrase in any form, then those of longer phrases that it starts."""
        return [self._entry(roleset) for roleset in self._ids_of(word)]

    def why_not_found(self, typed: str) -> str:
        """A message for an ID or word that isn't here, with what may have been meant."""
        tidy = tidy_id(typed)
        if tidy.endswith(".00"):
            return f"{tidy} stands for a light verb's noun that PropBank has no roleset for."
        if successor := self._inventory.dropped.get(tidy):
            return f"{tidy} is no longer a roleset. It has become {successor}."
        if close := self._ids_of(_stem(tidy)):
            plain = [roleset for roleset in close if _stem(roleset) == _stem(close[0])]
            return f'There is no roleset "{typed}". Choose from: {", ".join(plain)}.'
        close = get_close_matches(first_word(tidy), set(map(first_word, self)), cutoff=0.75)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        return f'There is no roleset for "{typed}".{hint}'

    def _id(self, typed: str) -> str | None:
        typed = _AMBIGUOUS_MARK.sub("", typed.strip())
        tidy = tidy_id(typed)
        # Any verb can be a light verb, though PropBank has frames for only two.
        return self._inventory.find(typed) or (tidy if is_light(tidy) else None)

    def _ids_of(self, phrase: str) -> list[str]:
        words = re.findall(r"[^\s_-]+", phrase.lower().replace("’", "'"))
        if not words:
            return []
        whole = sorted(self._lemmas("-".join(words)))
        found = [(lemma, entry) for lemma in whole for entry in self._aliases.entries(lemma)]
        if len(words) > 1:
            found += self._phrases_in(words)
        ranked = [
            # A word's own rolesets come before those that only list it as an alias.
            (
                bool(entry.after),
                first_word(entry.roleset) != lemma,
                _stem(entry.roleset),
                sense_number(entry.roleset),
            )
            for lemma, entry in found
            # "take" alone doesn't mean "take a walk".
            if not entry.before and (len(words) > 1 or not entry.after or first_word(entry.roleset) == lemma)
        ]
        light = [f"{lemma}.LV" for lemma in whole if f"{lemma}.LV" in self._inventory.rolesets]
        return list(dict.fromkeys([*(roleset for *_, (_, roleset) in sorted(ranked)), *light]))

    def _phrases_in(self, words: list[str]) -> Iterator[tuple[str, Entry]]:
        """The aliases that start with the first word and end among the rest: "gave it up"."""
        later = {lemma for word in words[1:] for lemma in self._lemmas(word)}
        for lemma in self._lemmas(words[0]):
            entries = self._aliases.entries(lemma)
            yield from ((lemma, entry) for entry in entries if entry.after and later.issuperset(entry.after))

    def _lemmas(self, word: str) -> set[str]:
        return {word, *(self._aliases.lemma(word, tag) for tag in _INFLECTIONS)}

    def _entry(self, roleset: str) -> LexiconEntry:
        indexed = self._inventory.rolesets.get(roleset)
        if indexed is None:
            return LexiconEntry(roleset, definition=_LIGHT_VERB)
        frame = self._frames(indexed.frameset).get(roleset)
        descriptions = frame.roles if frame else {}
        # Our sentences follow PropBank's senses, which a user's own frame file may have drawn anew.
        is_redefined = indexed.frameset in self._own_frame_files
        return LexiconEntry(
            roleset,
            indexed.frameset,
            frame.definition if frame else "",
            indexed.aliases,
            {f"ARG{number}": descriptions.get(number, "") for number in indexed.roles},
            indexed.verbnet,
            indexed.framenet,
            "" if is_redefined else self._sentences.get(roleset, ""),
            frame.examples if frame else (),
        )

    def _frames(self, frameset: str) -> dict[str, Frame]:
        if frameset not in self._frames_read:
            name, frames = f"{frameset}.xml", []
            if frameset in self._own_frame_files:
                frames = parse_frames(self._own_frame_files[frameset], Path(name))
            elif self.frames_folder and (self.frames_folder / name).is_file():
                frames = read_frame_file(self.frames_folder / name)
            self._frames_read[frameset] = {frame.id: frame for frame in frames}
        return self._frames_read[frameset]

    @cached_property
    def _aliases(self) -> AliasIndex:
        return AliasIndex(self._inventory)

    @cached_property
    def _sentences(self) -> dict[str, str]:
        """The first written sentence of each roleset."""
        sentences: dict[str, str] = {}
        for path in sorted(package_folder("written").glob("*.tsv")):
            for _, (text, roleset) in read_fields(path, ("text", "roleset")):
                sentences.setdefault(roleset, text)
        return sentences


def _stem(roleset: str) -> str:
    return roleset.rpartition(".")[0]


def _frames_folder(folder: Path) -> Path:
    """`folder`, or the folder `frames` in a copy of PropBank's repository."""
    for candidate in (folder, folder / "frames"):
        if any(candidate.glob("*.xml")):
            return candidate
    raise PsdError(f"{folder} is not a folder of frame files (*.xml).")
