"""Corpora of WordNet senses in the format of Raganato, Camacho-Collados and Navigli: XML, and a file of keys."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ..errors import InputError
from .data import SEMCOR, TAGGED_GLOSSES, WSD_TESTS, locate

TEST_SETS = ("semeval2007", "senseval2", "senseval3", "semeval2013", "semeval2015")
UNKNOWN_POS = "X"
_ID, _KEY = re.compile(r"[\w.-]+"), re.compile(r"[^%\"]+%[1-5]:\d\d:\d\d:[^:]*:\d*")


class Word(NamedTuple):
    """A multi-word entry is one word with spaces in it. An instance has an `id`, and any of its `keys` is right."""

    text: str
    lemma: str = ""
    pos: str = UNKNOWN_POS
    keys: tuple[str, ...] = ()
    id: str = ""


Words = list[Word]
Text = list[Words]


def read_semcor_texts(data: Path | None) -> list[Text]:
    folder = locate(SEMCOR, data)
    return read_texts(folder / "semcor.data.xml.gz", folder / "semcor.gold.key.txt.gz")


def read_tagged_glosses(data: Path | None) -> list[Text]:
    folder = locate(TAGGED_GLOSSES, data)
    return read_texts(folder / "wntg_verb_adv.data.xml.gz", folder / "wntg_verb_adv.gold.key.txt.gz")


def read_test_set(name: str, data: Path | None) -> list[Text]:
    """One of `TEST_SETS`, or "ALL"."""
    folder = locate(WSD_TESTS, data)
    return read_texts(folder / f"{name}.data.xml.gz", folder / f"{name}.gold.key.txt")


def read_texts(path: Path, key_path: Path) -> list[Text]:
    keys = read_keys(key_path)
    try:
        return [[list(_words(sentence, keys)) for sentence in text] for text in ElementTree.fromstring(_read(path))]
    except ElementTree.ParseError as error:
        raise InputError(path, error.position[0], "this is not well-formed XML") from None


def read_keys(path: Path) -> dict[str, tuple[str, ...]]:
    """Each instance's sense keys, from a file of gold keys or of a system's answers."""
    keys: dict[str, tuple[str, ...]] = {}
    for number, line in enumerate(_read(path).decode("utf-8-sig", "replace").splitlines(), 1):
        if line.strip():
            name, *own = line.split()
            if not _ID.fullmatch(name) or not all(map(_KEY.fullmatch, own)):
                raise InputError(path, number, 'a line must be UTF-8 text such as "d000.s000.t000 art%1:09:00::".')
            keys[name] = (*keys.get(name, ()), *own)
    return keys


def _words(sentence: ElementTree.Element, keys: dict[str, tuple[str, ...]]) -> Iterator[Word]:
    for word in sentence:
        name = word.get("id", "")
        yield Word(word.text or "_", word.get("lemma", ""), word.get("pos", UNKNOWN_POS), keys.get(name, ()), name)


def _read(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError):
        raise InputError(path, None, "this is not a whole gzip file") from None
