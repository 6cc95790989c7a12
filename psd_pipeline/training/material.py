"""Prepare labelled sentences for training."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import spacy
from spacy.tokens import Doc
from tqdm import tqdm

from ..corpora.examples import Example
from ..errors import PsdError
from ..lemmas import HAS_TAG
from ..records import Predicate, Sentence
from ..words import normalize, tokenize

_SHORT_FORMS = {"has": "'s", "is": "'s", "had": "'d", "would": "'d"}


def in_words(sentence: Sentence, spaces: Sequence[bool] | None = None) -> Sentence:
    """A sentence labelled on tokens, moved onto the words that the pipes would make of them."""
    words = normalize(sentence.words, spaces or [True] * len(sentence.words))
    starts: dict[int, int] = {}
    ends: dict[int, int] = {}
    for word, (first, last) in enumerate(zip(words.first, words.last)):
        for token in range(first, last + 1):
            starts.setdefault(token, word)
            ends[token] = word + 1
    predicates = [
        replace(
            predicate,
            index=starts[predicate.index],
            arguments=[
                argument._replace(start=starts[argument.start], end=ends[argument.end - 1])
                for argument in predicate.arguments
                if argument.start in starts and argument.end - 1 in ends
            ],
        )
        for predicate in sentence.predicates
        if predicate.index in starts
    ]
    tags = [sentence.tags[token] for token in words.last] if sentence.tags else []
    return replace(sentence, words=words.texts, predicates=predicates, tags=tags, lemmas=[], tree=[])


def example_in_words(example: Example) -> Sentence:
    """A bracketed example as a sentence with one predicate, whose arguments aren't known."""
    doc = tokenize(example.text)
    predicate = Predicate(example.token(doc).i, roleset=example.roleset, is_picked=True)
    sentence = Sentence([token.text for token in doc], [predicate], complete=False, has_roles=False)
    return in_words(sentence, [bool(token.whitespace_) for token in doc])


def parse(sentences: Sequence[Sentence], pipeline: str) -> None:
    """Fill in dependency labels, and tags where there are none, from one of spaCy's English pipelines."""
    if not sentences:
        return
    try:
        nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer", "attribute_ruler"])
    except OSError:
        raise PsdError(f"Training needs {pipeline}. Install it with `python -m spacy download {pipeline}`.") from None
    docs = (Doc(nlp.vocab, s.words, sent_starts=[index == 0 for index in range(len(s.words))]) for s in sentences)
    for sentence, doc in zip(tqdm(sentences, "Parsing", mininterval=2), nlp.pipe(docs, batch_size=128)):
        sentence.deps = [token.dep_ for token in doc]
        sentence.tags = sentence.tags or [HAS_TAG if token.lower_ == "has" else token.tag_ for token in doc]


def with_contractions(sentence: Sentence) -> Sentence:
    """Tag "has" apart from "is", and contract some of both, since the corpora have few 's that mean "has"."""
    words, tags = list(sentence.words), list(sentence.tags)
    rolesets = {predicate.index: predicate.roleset for predicate in sentence.predicates}
    contract = zlib.crc32(" ".join(words).encode()) % 3 == 0
    for index, word in enumerate(words):
        roleset = rolesets.get(index, "")
        if tags[index] == "VBZ" and roleset.startswith("have"):
            tags[index] = HAS_TAG
        can_contract = word in ("is", "would") or (word in _SHORT_FORMS and roleset == "have.01")
        if can_contract and index and tags[index - 1] == "PRP" and (contract or word == "has"):
            words[index] = _SHORT_FORMS[word]
    return replace(sentence, words=words, tags=tags)


def cropped(sentence: Sentence, margin: int = 4) -> Sentence:
    """An example cut down to its one frame and a margin, which saves a third of the time spent on it."""
    (predicate,) = sentence.predicates
    start = max(0, min([predicate.index, *(argument.start for argument in predicate.arguments)]) - margin)
    end = max([predicate.index + 1, *(argument.end for argument in predicate.arguments)]) + margin
    arguments = [a._replace(start=a.start - start, end=a.end - start) for a in predicate.arguments]
    return replace(
        sentence,
        words=sentence.words[start:end],
        tags=sentence.tags[start:end],
        deps=sentence.deps[start:end],
        predicates=[replace(predicate, index=predicate.index - start, arguments=arguments)],
    )
