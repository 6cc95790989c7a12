"""OntoNotes as the paper's models see it: gold tags and roles, and dependency labels from the gold trees."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from ..aliases import AliasIndex
from ..errors import InputError, PsdError
from ..host import stands_for_has
from ..lemmas import HAS_TAG
from ..records import Predicate, Sentence
from .head_rules import dependencies
from .skeletons import ontonotes_files, read_columns

TRAIN_LISTS = ("train",)
TEST_LISTS = ("dev", "test")  # the paper tests on both


def read_ontonotes(
    lists: Sequence[str], data: Path | None, aliases: AliasIndex, skipped: Counter[str]
) -> list[Sentence]:
    """The sentences of some of PropBank's lists, with words wherever there is a `.gold_conll` file."""
    paths = ontonotes_files(lists, data)
    if not paths:
        raise PsdError(
            "The folder propbank-release has no OntoNotes files. Delete it and run `psd download skeletons`."
        )
    files = tqdm(paths, "Reading OntoNotes", unit="file", disable=None)
    return [sentence for path in files for sentence in read_annotated(path, aliases, skipped)]


def read_annotated(path: Path, aliases: AliasIndex, skipped: Counter[str] | None = None) -> Iterator[Sentence]:
    """A column file's sentences, with lemmas and dependency labels."""
    for sentence in read_columns(path, skipped):
        try:
            annotate(sentence, aliases)
        except ValueError as error:
            raise InputError(path, None, f"sentence {sentence.name}: {error}") from None
        yield sentence


def annotate(sentence: Sentence, aliases: AliasIndex) -> None:
    """Add lemmas and dependency labels. Only a predicate without a word has its lemma from its ID."""
    words, tags = [word.lower() for word in sentence.words], sentence.tags
    lemmas = [aliases.lemma(word, tag) if word not in ("", "'s") else "" for word, tag in zip(words, tags)]
    for predicate in sentence.predicates:
        if not words[predicate.index]:
            lemmas[predicate.index] = predicate.lemma
    heads, sentence.deps = dependencies(tags, sentence.tree, lemmas)
    for index, word in enumerate(words):
        if word == "'s":
            is_has = stands_for_has(word, sentence.deps[index], tags[heads[index]])
            lemmas[index] = aliases.lemma(word, HAS_TAG if is_has else tags[index])
    sentence.lemmas = lemmas
    for predicate in sentence.predicates:
        predicate.lemma = lemmas[predicate.index]


def non_predicates(sentence: Sentence) -> list[Predicate]:
    """The verbs and -ing nouns, which the paper's role labeller proposes, that have no roleset.

    Other nouns and adjectives say nothing, as OntoNotes leaves most of them unlabelled. Skeletons have none.
    """
    taken = {predicate.index for predicate in sentence.predicates}
    return [
        Predicate(index, lemma)
        for index, (word, tag, lemma) in enumerate(zip(sentence.words, sentence.tags, sentence.lemmas))
        if word and index not in taken and (tag.startswith("VB") or (tag == "NN" and word.lower().endswith("ing")))
    ]
