"""The example sentences in WordNet's glosses, as unlabelled text."""

import re
from pathlib import Path

from ..records import Sentence
from ..words import tokenize
from .data import WORDNET, locate

_FEWEST_WORDS = 6  # shorter ones are mostly bare phrases


def read_wordnet_examples(data: Path | None) -> list[Sentence]:
    texts = (
        text
        for path in sorted(locate(WORDNET, data).glob("data.*"))
        for line in path.read_text(encoding="utf-8").splitlines()
        for text in re.findall('"([^"]+)"', line.partition("|")[2])
        if len(text.split()) >= _FEWEST_WORDS
    )
    return [Sentence([token.text for token in tokenize(text)], complete=False) for text in dict.fromkeys(texts)]
