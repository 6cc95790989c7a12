"""The host pipeline's tags, dependency labels and lemmas, which the paper's models read."""

from spacy.tokens import Token

from .aliases import AliasIndex
from .errors import PsdError
from .lemmas import HAS_TAG
from .passage import Passage

_NEEDED = {"TAG": "tags", "DEP": "dependencies", "LEMMA": "lemmas"}


def read_host_annotations(passage: Passage, aliases: AliasIndex) -> None:
    """Give the sentences the Doc's tags and dependency labels, and their predicates the Doc's lemmas."""
    doc = passage.doc
    missing = [name for attribute, name in _NEEDED.items() if not doc.has_annotation(attribute)]
    if missing and passage.sentences:
        raise PsdError(
            f"The paper's models read the Doc's own annotations, and this Doc has no {' or '.join(missing)}. "
            "Add the pipe to a pipeline such as en_core_web_sm, or use the default model, which needs none."
        )
    for number, sentence in enumerate(passage.sentences):
        tokens = [doc[index] for index in passage.tokens_of(number)]
        sentence.tags, sentence.deps = list(map(_repaired_tag, tokens)), list(map(_repaired_dep, tokens))
        for predicate in sentence.predicates:
            predicate.lemma = repaired_lemma(tokens[predicate.index], sentence.words[predicate.index], aliases)
            predicate.vector = None


def repaired_lemma(token: Token, word: str, aliases: AliasIndex) -> str:
    """The host's lemma, except for gerunds and contractions, which spaCy often leaves as they are."""
    word, lemma = word.lower(), token.lemma_.lower()
    if stands_for_has(word, _repaired_dep(token), token.head.tag_):
        return aliases.lemma(word, HAS_TAG)
    is_doubtful = word.endswith("ing") or "'" in word or word != token.lower_ or not aliases.entries(lemma)
    return aliases.lemma(word, _repaired_tag(token)) if is_doubtful else lemma


def stands_for_has(word: str, dep: str, head_tag: str) -> bool:
    """Whether this is the 's of "she's left". In a passive its label is `auxpass`."""
    return word == "'s" and dep == "aux" and head_tag in ("VBN", "VBD")


def _repaired_dep(token: Token) -> str:
    """en_core_web_sm takes 's before any participle for a passive, even in "he's been" and "she's got it"."""
    if token.dep_ == "auxpass" and token.lower_ in ("'s", "’s"):
        verb = token.head
        if verb.lower_ in ("been", "got") or any(child.dep_ == "dobj" for child in verb.rights):
            return "aux"
    return token.dep_


def _repaired_tag(token: Token) -> str:
    """It also takes the 'd of "they'd gone" for a modal, which can't be a participle's only auxiliary."""
    if token.tag_ == "MD" and token.lower_ in ("'d", "’d") and token.head.tag_ == "VBN":
        auxiliaries = [child for child in token.head.lefts if child.dep_ in ("aux", "auxpass")]
        if auxiliaries == [token]:
            return "VBD"
    return token.tag_
