"""Lemmas from a word's form and tag. The vocabulary is open: the inventory only helps to choose."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from .resources import read_table, read_words

# 's is a form of "be" unless its tag says this. The encoder learns the difference as a tag of its own.
HAS_TAG = "VBZ:have"

PREFIXES = read_words("prefixes.txt")
_IRREGULAR = {lemma: forms.split() for lemma, forms in read_table("irregular_verbs.tsv")}
_VERBS = {form: lemma for lemma, forms in _IRREGULAR.items() for form in forms}
_ADJECTIVES = {form: lemma for lemma, forms in read_table("irregular_adjectives.tsv") for form in forms.split()}
# "hoped" and "dying" can't come from "hop" and "dye".
_SPELLING_DECIDES = re.compile(r"^[^aeiou]*[aeiou][^aeiouwx]$|[aeiouy]$")
_SILENT_E = re.compile(
    r"(?:[cuv]|[^z]z|[^s]s|[^n]g|[a]ng|[^aeioulrw]l|[ae]th|rout|creat|[^aeo]at|qu[aio][^aeiouwxy]|[^aeiou]r"
    r"|[^aeiou](?:[aiouy][bdgkm]|[aiuy][nr]|[ou]t|[ao]p|[uy]l|ed)|^[^aeiou]*[aeiouy][^aeiouwxy])$"
)
_PLURALS = (
    ("ies", "y"),
    ("s", ""),
    ("es", ""),
    ("ves", "f"),
    ("ves", "fe"),
    ("ses", "sis"),
    ("zzes", "z"),
    ("sses", "s"),
)


def part_of_speech(tag: str) -> str:
    """PropBank's letter for a Penn tag: v, n or j, and r for anything else.

    >>> part_of_speech("VBD"), part_of_speech("NNS")
    ('v', 'n')
    """
    return {"VB": "v", "MD": "v", "NN": "n", "JJ": "j"}.get(tag[:2], "r")


def without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def lemmatize(word: str, tag: str, is_known: Callable[[str, str], bool]) -> str:
    """The lemma of `word`. `is_known(lemma, part of speech)` picks among those that its spelling allows.

    >>> lemmatize("Upvoting", "VBG", lambda lemma, pos: False)
    'upvote'
    """
    word, pos = word.lower(), part_of_speech(tag)
    if tag == HAS_TAG and word in ("'s", "s"):
        return "have"
    guesses = list(_verb_lemmas(word, tag) if pos == "v" else _nominal_lemmas(word, tag))
    known = (guess for guess in guesses if is_known(guess, pos))
    if pos == "n" and word.endswith("ing"):
        gerund = (guess for guess in _verb_lemmas(word, "VBG") if is_known(guess, "v"))
        return next(known, None) or next(gerund, word)
    return next(known, guesses[0])


def rival_verbs(word: str) -> list[str]:
    """The verbs that an inflected form fits equally well, so that only its context can choose.

    >>> rival_verbs("routed"), rival_verbs("wrought"), rival_verbs("hoped")
    (['rout', 'route'], ['work', 'wreak'], [])
    """
    if word in _VERBS:
        return [lemma for lemma, forms in _IRREGULAR.items() if word in forms]
    stem = re.sub("(ed|ing)$", "", word)
    if stem in _IRREGULAR:
        return [stem + "e"] if word.endswith("ed") and not _SPELLING_DECIDES.search(stem) else []
    return [] if stem == word or _SPELLING_DECIDES.search(stem) else [stem, stem + "e"]


def uninflected(word: str, pos: str, is_known: Callable[[str], bool]) -> list[str]:
    """The known lemmas, other than itself, that a lower-case noun, verb or other word may be a form of.

    >>> uninflected("leaves", "n", {"leaf", "leave", "leaves"}.__contains__)
    ['leave', 'leaf']
    """
    guesses = _verb_lemmas(word, "VBD") if pos == "v" else _singulars(word) if pos == "n" else _positives(word)
    if pos == "n" and word.endswith("men"):
        guesses = iter([word[:-2] + "an"])
    known = [guess for guess in dict.fromkeys(guesses) if guess != word and is_known(guess)]
    rivals = rival_verbs(word) if pos == "v" else known if pos == "n" else []
    return [guess for guess in dict.fromkeys(known[:1] + rivals) if guess != word and is_known(guess)]


def _verb_lemmas(word: str, tag: str) -> Iterator[str]:
    if tag in ("VB", "VBP") and _VERBS.get(word) not in ("be", "have", "want", "get"):
        yield word
    if word in _VERBS:
        yield _VERBS[word]
    for cut in range(2, min(len(word) - 2, 9)):
        prefix = word[:cut]
        if word[cut:] in _VERBS and (prefix in PREFIXES or prefix.endswith("-")):
            yield prefix + _VERBS[word[cut:]]
    if word.endswith("s"):
        yield from _singulars(word)
    for ending in ("ing", "ed", "in'"):
        yield from _stems(word, ending)
    yield word
    # Less likely, so only taken when the inventory has them: "babysat", "tryin".
    yield from (word[:cut] + _VERBS[word[cut:]] for cut in range(3, min(len(word) - 2, 9)) if word[cut:] in _VERBS)
    yield from _stems(word, "in")


def _nominal_lemmas(word: str, tag: str) -> Iterator[str]:
    if tag in ("NNS", "NNPS"):
        yield from _singulars(word)
    if tag in ("JJR", "JJS"):
        yield from _positives(word)
    yield word
    yield from _singulars(word)


def _positives(word: str) -> Iterator[str]:
    if word in _ADJECTIVES:
        yield _ADJECTIVES[word]
    yield from _stems(word, "er")
    yield from _stems(word, "est")


def _singulars(word: str) -> Iterator[str]:
    if word.endswith(("sses", "shes", "ches", "xes", "zzes")):
        yield word[:-2]
    if not word.endswith("ss"):
        yield from (word[: -len(old)] + new for old, new in _PLURALS if word[1:].endswith(old))


def _stems(word: str, ending: str) -> Iterator[str]:
    """What may be left when an ending that starts with a vowel is taken off, likeliest first."""
    stem = word.removesuffix(ending)
    if stem == word or len(stem) < 2:
        return
    if stem.endswith("i") and ending[0] == "e":
        yield stem[:-1] + "y"
    doubled = stem[-1] == stem[-2] and len(stem) > 3
    if doubled and stem[-1] not in "lsfzeo":
        yield stem[:-1]
    silent_e = _SILENT_E.search(stem[-12:]) or (stem.endswith("e") and ending[0] == "e")
    yield from (stem + "e", stem) if silent_e else (stem, stem + "e")
    if stem[-1] == stem[-2] or stem.endswith("ck"):
        yield stem[:-1]
