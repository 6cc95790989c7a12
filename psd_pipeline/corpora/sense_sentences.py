"""The project's model-written sentences for WordNet's rarer senses."""

from ..resources import package_folder
from ..words import tokenize
from ..wsd.index import key_lemma
from .examples import parse_example
from .raganato import Word, Words
from .tables import read_fields


def read_sense_sentences() -> list[Words]:
    sentences = []
    for path in sorted((package_folder("written") / "wordnet").glob("*.tsv")):
        for line, (marked, key) in read_fields(path, ("text", "sense")):
            example = parse_example(marked, key, path, line)
            text, start, end = example.text, example.start, example.end
            instance = Word(text[start:end], key_lemma(key), keys=(key,))
            sentences.append([*bare_words(text[:start]), instance, *bare_words(text[end:])])
    return sentences


def bare_words(text: str) -> Words:
    return [Word(token.text) for token in tokenize(text) if not token.is_space]
