"""The host pipeline's tags, dependency labels and lemmas, which the paper's models read."""

from spacy.tokens import Token

from .aliases import AliasIndex
from .errors import PsdError
from .lemmas import HAS_TAG
from .passage import Passage

_NEEDED = {"TAG": "tags", "DEP": "dependencies", "LEMMA": "lemmas"}


def read_host_annotations(passage: Passage, aliases: AliasIndex) -> None:
    """Give the passage's sentences the Doc's tags and dependency labels, and its predicates the Doc's lemmas."""
    doc = passage.doc
    missing = [name for attribute, name in _NEEDED.items() if not doc.has_annotation(attribute)]
    if missing and passage.sentences:
        raise PsdError(
            f"The paper's models read the Doc's own annotations, and this Doc has no {' or '.join(missing)}. "
            "Add the pipe to a pipeline such as en_core_web_sm, or use the default model, which needs none."
        )
    for number, sentence in enumerate(passage.sentences):
        tokens = [doc[index] for index in passage.tokens_of(number)]
        sentence.tags, sentence.deps = [token.tag_ for token in tokens], [token.dep_ for token in tokens]
        for predicate in sentence.predicates:
            predicate.lemma = repaired_lemma(
                tokens[predicate.index], sentence.words[predicate.index], aliases
            )
            predicate.vector = None


def repaired_lemma(token: Token, word: str, aliases: AliasIndex) -> str:
    """The host's lemma, except for gerunds and contractions, which spaCy often leaves as they are."""
    word, lemma = word.lower(), token.lemma_.lower()
    if word == "'s" and token.dep_ == "aux" and token.head.tag_ in ("VBN", "VBD"):
        return aliases.lemma(word, HAS_TAG)
    is_doubtful = word.endswith("ing") or "'" in word or word != token.lower_ or not aliases.entries(lemma)
    return aliases.lemma(word, token.tag_) if is_doubtful else lemma
