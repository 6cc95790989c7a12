"""Which rolesets a word may have: its own aliases, and those of the phrases that it heads in its sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from .inventory import Inventory, is_light
from .lemmas import lemmatize, part_of_speech, rival_verbs, without_accents
from .resources import read_table, read_words

PARTICLES = read_words("particles.txt")
_SPELLINGS = [(re.compile(pattern), spelling) for pattern, spelling in read_table("spellings.tsv")]
_FILLERS = frozenset({"a", "an", "the", "one's", "ones"})  # aliases have them or not, at random
_REACH = 12  # words between a verb and its particle
_CACHE_SIZE = 20_000


class Match(IntEnum):
    """How a word matches an alias."""

    PHRASE = 0  # the alias's other words are next to it, or its particle is tagged as one
    WORD = 1
    LOOSE_PHRASE = 2  # the other words are somewhere near
    OTHER_POS = 3


class Entry(NamedTuple):
    """An alias as seen from one of its words, with the words that must come `before` and `after` that one."""

    roleset: str
    pos: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class AliasIndex:
    """Looks words up among an inventory's aliases, under their other spellings too."""

    def __init__(self, inventory: Inventory) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._run_together: dict[str, list[Entry]] = defaultdict(list)
        for roleset in inventory.rolesets.values():
            if not is_light(roleset.id):
                for alias in roleset.aliases:
                    self._add(roleset.id, alias.text.lower(), alias.pos)
        self.entries = lru_cache(_CACHE_SIZE)(self._look_up)
        self.lemma = lru_cache(_CACHE_SIZE)(self._lemmatize)
        self._allowed = lru_cache(_CACHE_SIZE)(self._allowed_entries)
        self._forms = lru_cache(_CACHE_SIZE)(self._forms_of)

    def candidates(self, words: Sequence[str], tags: Sequence[str], index: int, lemma: str) -> dict[str, Match]:
        """The rolesets that the word at `index` may have here, each with its best kind of match."""
        found: dict[str, Match] = {}
        pos = part_of_speech(tags[index])
        for entry in self.matches(words, tags, index, lemma):
            if entry.before or entry.after:
                match = Match.PHRASE if _is_tight(entry, words, tags, index) else Match.LOOSE_PHRASE
            else:
                match = Match.WORD if entry.pos == pos else Match.OTHER_POS
            found[entry.roleset] = min(match, found.get(entry.roleset, match))
        return found

    def matches(self, words: Sequence[str], tags: Sequence[str], index: int, lemma: str) -> list[Entry]:
        """The aliases that the word at `index` matches here. Skeletons' empty words match any word."""
        if index > 1 and words[index - 1] == "-" and self._ends_compound(words, tags, index):
            return []
        entries = self._allowed(lemma, words[index].lower(), part_of_speech(tags[index]))
        if not any(entry.before or entry.after for entry in entries):
            return list(entries)
        # "take" is in a hundred phrases, and one look at the words around it rules out nearly all.
        near = slice(max(0, index - _REACH), index + 1 + _REACH)
        if all(words[near]):
            forms = set().union(*map(self._forms, words[near], tags[near]))
            entries = tuple(e for e in entries if forms.issuperset(e.after) and forms.issuperset(e.before))
        return [entry for entry in entries if self._is_present(entry, words, tags, index)]

    def _ends_compound(self, words: Sequence[str], tags: Sequence[str], index: int) -> bool:
        """Whether this is the "ups" of "push-ups", which is no noun of its own."""
        head, particle = index - 2, words[index].lower()[:-1]
        return _is_plural_of(particle, words[index], tags[index]) and any(
            entry.after == (particle,) for entry in self.entries(self.lemma(words[head], tags[head]))
        )

    def _add(self, roleset: str, alias: str, pos: str) -> None:
        if alias.isalpha():
            self._entries[alias].append(Entry(roleset, pos))
            return
        parts = [part for part in re.split("[-_]", alias) if part not in _FILLERS]
        self._run_together[re.sub("[-_]", "", alias)].append(Entry(roleset, pos))
        if "-" in alias:
            self._entries[alias].append(Entry(roleset, pos))
        for place, part in enumerate(parts):
            if place == 0 or part not in PARTICLES:
                self._entries[part].append(Entry(roleset, pos, tuple(parts[:place]), tuple(parts[place + 1 :])))

    def _look_up(self, word: str) -> tuple[Entry, ...]:
        spellings = dict.fromkeys([word, without_accents(word)])
        for pattern, new in _SPELLINGS:  # they add up: "anaesthetise"
            spellings |= dict.fromkeys([pattern.sub(new, spelling) for spelling in spellings])
        found = [entry for spelling in spellings for entry in self._entries.get(spelling, ())]
        if not found:
            joined = [spelling.replace("-", "") for spelling in spellings]
            tables = (self._entries, self._run_together)
            found = [entry for table in tables for spelling in joined for entry in table.get(spelling, ())]
        return tuple(dict.fromkeys(found))

    def _lemmatize(self, word: str, tag: str) -> str:
        return lemmatize(word, tag, self._is_known)

    def _is_known(self, lemma: str, pos: str) -> bool:
        return any(entry.pos == pos and not entry.before for entry in self.entries(lemma))

    def _allowed_entries(self, lemma: str, word: str, pos: str) -> tuple[Entry, ...]:
        """A verb's own aliases if it has any. Nouns and adjectives may borrow from other parts of speech.

        A participle or gerund also gets those of its other reading, since taggers and annotators
        draw that line in different places.
        """
        entries = [*self.entries(lemma), *self.entries(word)] if pos != "v" else list(self.entries(lemma))
        if pos == "v" and word != lemma:
            entries += [entry for rival in rival_verbs(word) for entry in self.entries(rival) if entry.pos == "v"]
        alone = [entry for entry in entries if not (entry.before or entry.after)]
        own = [entry for entry in alone if entry.pos == pos == "v"]
        phrases = [entry for entry in entries if entry.before or entry.after]
        verb = self.lemma(word, "VBN")
        if pos == "v":
            other = [entry for entry in self.entries(word) if entry.pos in "jnm" and word not in (lemma, lemma + "s")]
        else:
            is_participle = verb != word and not word.endswith("s")
            other = [entry for entry in self.entries(verb) if entry.pos == "v" and is_participle]
        return tuple(dict.fromkeys([*(own or alone), *phrases, *other]))

    def _is_present(self, entry: Entry, words: Sequence[str], tags: Sequence[str], index: int) -> bool:
        ahead = range(index + 1, min(len(words), index + 1 + _REACH))
        behind = range(index - 1, max(-1, index - 1 - _REACH), -1)
        if entry.pos in "vnj":
            behind = behind[: 2 * len(entry.before)]  # compounds: "double-check"
            ahead = ahead if entry.pos == "v" else ahead[: 2 * len(entry.after)]
        return self._in_order(entry.after, ahead, words, tags) and self._in_order(
            entry.before[::-1], behind, words, tags
        )

    def _in_order(self, parts: Sequence[str], places: range, words: Sequence[str], tags: Sequence[str]) -> bool:
        remaining = iter(places)
        return all(any(self._is_part(part, words[place], tags[place]) for place in remaining) for part in parts)

    def _is_part(self, part: str, word: str, tag: str) -> bool:
        if not word:
            return tag in ("RP", "IN", "RB", "TO") if part in PARTICLES else True
        return part in self._forms(word, tag)

    def _forms_of(self, word: str, tag: str) -> frozenset[str]:
        """The words of a phrase that this word can stand for: "onto" for "on", "took" for "take"."""
        lowered = word.lower()
        forms = {lowered, lowered.removesuffix("to"), *({self.lemma(word, tag)} - PARTICLES)}
        if _is_plural_of(lowered[:-1], word, tag):
            forms.add(lowered[:-1])
        return frozenset(forms)


def _is_plural_of(part: str, word: str, tag: str) -> bool:
    """The plural of a compound may end on its particle: "push-ups"."""
    return part in PARTICLES and word.lower() == part + "s" and not tag.startswith("VB")


def _is_tight(entry: Entry, words: Sequence[str], tags: Sequence[str], index: int) -> bool:
    if entry.before:
        return entry.before[-1] in (word.lower() for word in words[max(0, index - 2) : index])
    for place in range(index + 1, min(len(words), index + 1 + _REACH)):
        if tags[place].startswith("VB") and place > index + 2:
            break
        is_close = place == index + 1 or tags[place] == "RP" or words[index + 1] == "-"
        if is_close and (
            words[place].lower() == entry.after[0]
            or _is_plural_of(entry.after[0], words[place], tags[place])
            or (not words[place] and tags[place] == "RP")
        ):
            return True
    return False
