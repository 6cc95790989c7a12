"""The benchmarks' raw text, from the corpora or a file. A word is what stands between white space."""

import gzip
import json
import random
import re
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

from psd_pipeline.corpora.data import EWT, SEMCOR, locate
from psd_pipeline.errors import InputError

_RAW_TEXT = re.compile("^# text = (.+)$", re.MULTILINE)
_TOKENIZER_SPACE = re.compile(r" (?=[.,;:!?)%]|''|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) |(?<=``) ")
_PARAGRAPH_SENTENCES = 5


def add_source(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--data", type=Path, metavar="DIR", help="the corpora (default: the download cache)")
    source.add_argument("--file", type=Path, help="your own UTF-8 text, one short text a line")


def short_texts(data: Path | None, file: Path | None) -> list[str]:
    """EWT's sentences as typed, shuffled so that a sample has all its genres, or the file's lines."""
    if file:
        return _lines(file)
    documents = sorted((locate(EWT, data) / "not-to-release" / "sources").glob("*/*.conllu"))
    texts = [text for path in documents for text in _RAW_TEXT.findall(path.read_text(encoding="utf-8"))]
    random.Random(0).shuffle(texts)
    return texts


def paragraphs(data: Path | None, file: Path | None) -> Iterator[str]:
    """SemCor's running prose, with the punctuation put back on its words, or the file's lines."""
    if file:
        yield from _lines(file)
        return
    sentences = []
    with gzip.open(locate(SEMCOR, data) / "semcor.data.xml.gz") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "sentence":
                sentences.append(" ".join(word.text or "" for word in element))
                element.clear()
            if len(sentences) == _PARAGRAPH_SENTENCES:
                yield re.sub("``|''", '"', _TOKENIZER_SPACE.sub("", " ".join(sentences)))
                sentences = []


def take(texts: Iterable[str], words: int) -> list[str]:
    """The first texts that make up so many words, going round again if there are too few."""
    taken = []
    for text in cycle(texts):
        taken.append(text)
        words -= count_words([text])
        if words <= 0:
            break
    return taken


def count_words(texts: Iterable[str]) -> int:
    return sum(len(text.split()) for text in texts)


def write_jsonl(texts: Iterable[str], path: Path) -> None:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def _lines(file: Path) -> list[str]:
    try:
        lines = [line.strip() for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError:
        raise InputError(file, None, "this is not UTF-8 text") from None
    if not lines:
        raise InputError(file, None, "there is no text in it")
    return lines
