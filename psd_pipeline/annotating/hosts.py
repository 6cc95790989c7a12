"""The spaCy pipeline that makes the Docs."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import PsdError

MOST_STRINGS = 100_000  # new ones, before the pipeline is renewed


class Host:
    """A blank English pipeline or a named one, renewed now and then, as spaCy never forgets a word.

    spaCy's own `memory_zone` would turn off the tokenizer's cache.
    """

    def __init__(self, name: str | None = None) -> None:
        self._name = name
        self._renew()

    def current(self) -> Language:
        if len(self._nlp.vocab.strings) > self._most_strings:
            self._renew()
        return self._nlp

    def _renew(self) -> None:
        self._nlp = load_host(self._name)
        self._nlp.max_length = longest_text(self._name)
        self._most_strings = len(self._nlp.vocab.strings) + MOST_STRINGS


def longest_text(host: str | None) -> int:
    """In characters. A parser needs about 1 GB for every 100,000."""
    return 1_000_000 if host else 10_000_000


def load_host(name: str | None) -> Language:
    if not name:
        return spacy.blank("en")
    try:
        nlp = spacy.load(name, exclude=["ner"])
    except OSError:
        raise PsdError(
            f"spaCy can't find the pipeline {name}. Install it with `python -m spacy download {name}`."
        ) from None
    if nlp.lang != "en":
        raise PsdError(f'The host must be an English pipeline, and the language of {name} is "{nlp.lang}".')
    return nlp


def host_folder(name: str) -> Path:
    return spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)
