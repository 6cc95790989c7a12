"""The paper's three rules, which give a roleset to a predicate that no classifier answered for."""

from collections.abc import Callable, Sequence

from .aliases import PARTICLES, AliasIndex, Entry
from .inventory import sense_number
from .labeller import MODALS
from .records import LIGHT_VERB, TRUE_PREDICATE, Predicate, Sentence

AMBIGUOUS_MARK = "X"
_PARTICLE_REACH = 3  # a preposition further off is no particle, unless it is tagged as one

Rule = Callable[[Sentence, Predicate, Sequence[Entry]], list[str]]


def light_verb(sentence: Sentence, predicate: Predicate, matches: Sequence[Entry]) -> list[str]:
    """The verb of a light-verb construction is `LEMMA.LV`."""
    return [f"{predicate.lemma}.LV"] if predicate.argument(TRUE_PREDICATE) else []


def light_verb_noun(sentence: Sentence, predicate: Predicate, matches: Sequence[Entry]) -> list[str]:
    """Its noun is looked up among light-verb aliases (`take_walk`), then noun aliases, and is else `LEMMA.00`."""
    if not predicate.argument(LIGHT_VERB):
        return []
    with_verb = [entry.roleset for entry in matches if entry.pos == "l" and entry.before]
    return with_verb or [entry.roleset for entry in matches if entry.pos == "n"] or [f"{predicate.lemma}.00"]


def phrasal_verb(sentence: Sentence, predicate: Predicate, matches: Sequence[Entry]) -> list[str]:
    """A verb and its particle, which may stand apart, are looked up as `verb_particle`."""
    index = predicate.index
    if not sentence.tags[index].startswith("VB"):
        return []
    particles: set[str] = set()
    for place in range(index + 1, len(sentence.words)):
        word, tag = sentence.words[place].lower(), sentence.tags[place]
        if tag.startswith("VB"):
            break
        if place == index + 1 or tag == "RP" or (tag == "RB" and place <= index + _PARTICLE_REACH):
            particles |= {word} & PARTICLES if word or tag != "RP" else PARTICLES
    return [e.roleset for e in matches if e.pos == "v" and len(e.after) == 1 and e.after[0] in particles]


def unseen_verb(sentence: Sentence, predicate: Predicate, matches: Sequence[Entry]) -> list[str]:
    """Any other verb is looked up among verb aliases."""
    if not sentence.tags[predicate.index].startswith("VB"):
        return []
    return [entry.roleset for entry in matches if entry.pos == "v" and not entry.after]


RULES: tuple[Rule, ...] = (light_verb, light_verb_noun, phrasal_verb, unseen_verb)


def apply_rules(sentence: Sentence, aliases: AliasIndex, *, mark_ambiguous: bool = False) -> None:
    """Fill the rolesets that are still undecided. Of several matches, the lowest number is taken."""
    for predicate in sentence.predicates:
        index = predicate.index
        is_modal = sentence.tags[index] == "MD" or sentence.words[index].lower() in MODALS
        if predicate.roleset or predicate.source or is_modal:
            continue
        matches = aliases.matches(sentence.words, sentence.tags, index, predicate.lemma)
        for rule in RULES:
            if rolesets := set(rule(sentence, predicate, matches)):
                mark = AMBIGUOUS_MARK if mark_ambiguous and len(rolesets) > 1 else ""
                predicate.roleset, predicate.source = min(rolesets, key=sense_number) + mark, rule.__name__
                break
