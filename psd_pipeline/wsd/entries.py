"""Find the WordNet entries that words may be: their lemmas, and the multi-word entries that they start."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..aliases import PARTICLES
from ..lemmas import PREFIXES, uninflected
from .index import PARTS_OF_SPEECH, SenseIndex, key_lemma, key_pos, spelling

# What the network calls a word: no entry, or a part of speech as a lemma ("found a city") or inflected ("found it").
KINDS = ["", *(pos + ending for pos in PARTS_OF_SPEECH for ending in ("", "+"))]
_OBJECTS = frozenset(("me", "you", "him", "her", "it", "us", "them", "this", "that"))

Readings = dict[int, list[int]]  # the senses that each possible kind allows


class Phrase(NamedTuple):
    """A multi-word entry that the words at `places` spell."""

    places: list[int]
    readings: Readings


def kind_of(text: str, key: str) -> int:
    """The kind of a word or phrase that has this sense."""
    return KINDS.index(key_pos(key) + "+" * (spelling(text) != spelling(key_lemma(key))))


class Entries:
    """Looks words up in an index. They must be in `spelling`."""

    def __init__(self, index: SenseIndex) -> None:
        self.index = index
        self.readings = lru_cache(50_000)(self._readings)
        self.of_lemma = lru_cache(50_000)(self._of_lemma)
        self._stems = lru_cache(50_000)(self._find_stems)
        self._starts = lru_cache(50_000)(self._find_starts)

    def senses(self, spelt: str, pos: str) -> list[int]:
        return [sense for lemma in self.index.lemmas(spelt) for sense in self.index.senses(lemma, pos)]

    def bases(self, word: str, pos: str) -> list[str]:
        """What a word or phrase may be an inflected form of."""
        head, _, rest = word.partition("_")
        found = uninflected(word, pos, lambda lemma: bool(self.senses(lemma, pos))) + self.index.irregular(word, pos)
        if rest and pos in "nv":  # "took place", "courts of law"
            found += [f"{base}_{rest}" for base in self._head_bases(head, pos)]
        if rest and pos == "n":  # "field mice"
            start, _, last = word.rpartition("_")
            found += [f"{start}_{base}" for base in self.index.irregular(last, pos)]
        return list(dict.fromkeys(found))

    def phrases(self, words: Sequence[str], start: int) -> list[Phrase]:
        """The entries that start at a word and go on past it, the longest first."""
        heads = self._starts(words[start])
        return list(self._phrases(words, start, heads))[::-1] if heads else []

    def _phrases(self, words: Sequence[str], start: int, heads: Sequence[str]) -> Iterator[Phrase]:
        if start + 2 < len(words) and words[start + 1] in _OBJECTS and words[start + 2] in PARTICLES:
            readings = self.readings(f"{words[start]}_{words[start + 2]}")
            if verbs := {kind: senses for kind, senses in readings.items() if KINDS[kind][0] == "v"}:
                yield Phrase([start, start + 2], verbs)
        rest = ""
        for end in range(start + 1, len(words)):
            if words[end] == "_" and words[end - 1] != "_":  # a hyphen
                continue
            # Nearly every word starts some entry, and this rules out most pairs without any lemmatizing.
            if not any(
                self.index.has_start(f"{head}{rest}_{stem}") for head in heads for stem in self._stems(words[end])
            ):
                return
            rest += f"_{words[end]}"
            if readings := self.readings(words[start] + rest):
                yield Phrase(list(range(start, end + 1)), readings)

    def _readings(self, word: str) -> Readings:
        head, _, rest = word.partition("_")
        found: Readings = {}
        for kind, name in enumerate(KINDS if not rest or self._starts(head) else ()):
            lemmas = self.bases(word, name[0]) if name.endswith("+") else [word]
            if kind and (senses := [sense for lemma in lemmas for sense in self.senses(lemma, name[0])]):
                found[kind] = senses
        plainer = head + rest if head in PREFIXES else word.removesuffix(".")  # "re-opened", "Feb."
        return found if found or plainer == word else self.readings(plainer)

    def _of_lemma(self, lemma: str, allowed: str) -> Readings:
        """A lemma is taken as it is spelt where WordNet has that: "make-up" and "make_up" are two entries."""
        found = {pos: self.index.senses(lemma, pos) or self.senses(spelling(lemma), pos) for pos in allowed}
        return {kind: found[name[0]] for kind, name in enumerate(KINDS) if found.get(name[:1])}

    def _find_starts(self, word: str) -> list[str]:
        """The forms of a word that longer entries start with."""
        forms = dict.fromkeys([word, *self._head_bases(word, "v"), *self._head_bases(word, "n")])
        return [form for form in forms if self.index.continues(form)]

    def _find_stems(self, word: str) -> list[str]:
        """What a word starts with once it is singular."""
        return [
            word[: max(1, len(word) - 3)] if word.endswith(("s", "men")) else word,
            *self.index.irregular(word, "n"),
        ]

    def _head_bases(self, word: str, pos: str) -> list[str]:
        return uninflected(word, pos, self.index.continues) + self.index.irregular(word, pos)
