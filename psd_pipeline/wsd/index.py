"""WordNet's sense keys and synset names, by lemma and part of speech."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import pack, unpack
from ..lemmas import without_accents

INDEX_FILE = "senses.npz"
PARTS_OF_SPEECH = "nvar"
WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_KEY_POS = dict(zip("12345", "nvara"))
_BREAKS = re.compile(r"[-\s_]+|(?<=\w)(?='s\b|'s_)")


def key_lemma(key: str) -> str:
    return key.partition("%")[0]


def key_pos(key: str) -> str:
    """WordNet's letter for a key's part of speech. Satellites count as adjectives.

    >>> key_pos("bass%1:13:02::"), key_pos("bass%5:00:00:low:03")
    ('n', 'a')
    """
    return _KEY_POS[key[key.index("%") + 1]]


@lru_cache(50_000)
def spelling(lemma: str) -> str:
    """One spelling for an entry, whether its words are written with spaces, hyphens or underscores.

    >>> spelling("Well-known"), spelling("Adam's apple")
    ('well_known', "adam_'s_apple")
    """
    return _BREAKS.sub("_", lemma.lower() if lemma.isascii() else without_accents(lemma.lower()))


class SenseIndex:
    """A sense is a row of `keys`, which are sorted. `synsets` has its row of `names`, and `numbers` its rank.

    `inflections` has a line "form, part of speech, lemma" for each form that the spelling rules can't undo.
    """

    def __init__(
        self, keys: list[str], synsets: np.ndarray, numbers: np.ndarray, names: list[str], inflections: list[str]
    ) -> None:
        self.keys, self.synsets, self.numbers, self.names = keys, synsets, numbers, names
        self.inflections = inflections

    @classmethod
    def from_bytes(cls, content: bytes) -> "SenseIndex":
        stored = unpack(content)
        keys, names, inflections = (
            stored[name].tobytes().decode().splitlines() for name in ("keys", "names", "inflections")
        )
        return cls(keys, stored["synsets"], stored["numbers"], names, inflections)

    def to_bytes(self) -> bytes:
        texts = {name: _as_array(getattr(self, name)) for name in ("keys", "names", "inflections")}
        return pack(synsets=self.synsets.astype(np.int32), numbers=self.numbers.astype(np.uint8), **texts)

    def senses(self, lemma: str, pos: str) -> list[int]:
        """The senses of a lemma that is spelt as in the keys, the commonest first."""
        rows = [row for row in _starting(self.keys, f"{lemma}%") if key_pos(self.keys[row]) == pos]
        return sorted(rows, key=self.numbers.item)

    def synset(self, sense: int) -> str:
        return self.names[self.synsets.item(sense)]

    def find(self, key: str) -> int | None:
        row = bisect_left(self.keys, key)
        return row if self.keys[row : row + 1] == [key] else None

    def lemmas(self, spelt: str) -> list[str]:
        """The lemmas with this `spelling`."""
        return self._respelt.get(spelt, []) + [spelt] * _any_starts(self.keys, f"{spelt}%")

    def irregular(self, form: str, pos: str) -> list[str]:
        return [self.inflections[row].split()[2] for row in _starting(self.inflections, f"{form} {pos} ")]

    def continues(self, spelt: str) -> bool:
        """Whether a longer entry starts with these words."""
        return self.has_start(f"{spelt}_")

    def has_start(self, letters: str) -> bool:
        """Whether an entry's `spelling` starts like this."""
        return _any_starts(self.keys, letters) or _any_starts(self._respellings, letters)

    @cached_property
    def _respelt(self) -> dict[str, list[str]]:
        respelt: dict[str, list[str]] = {}
        for lemma in dict.fromkeys(key_lemma(key) for key in self.keys if "-" in key or "'" in key):
            if spelling(lemma) != lemma:
                respelt.setdefault(spelling(lemma), []).append(lemma)
        return respelt

    @cached_property
    def _respellings(self) -> list[str]:
        return sorted(self._respelt)


def _starting(lines: Sequence[str], prefix: str) -> range:
    return range(bisect_left(lines, prefix), bisect_left(lines, prefix + "\x7f"))


def _any_starts(lines: Sequence[str], prefix: str) -> bool:
    place = bisect_left(lines, prefix)
    return place < len(lines) and lines[place].startswith(prefix)


def _as_array(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
