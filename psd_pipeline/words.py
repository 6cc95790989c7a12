"""Turn spaCy's tokens into the model's words, and remember which tokens each word came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from spacy.lang.en import English
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from .lemmas import PREFIXES

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("—–―", "--")
    | dict.fromkeys("\u00ad\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f", "")
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_TREEBANK = {"''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_CONTRACTIONS = {
    text.lower(): [len(piece[ORTH]) for piece in pieces]
    for text, pieces in English.Defaults.tokenizer_exceptions.items()
    if len(pieces) > 1 and text[0].isalpha() and text.islower() and text not in ("id", "wed")
}
_LONGEST_WORD = 100  # letters that the model sees of one token
_LONGEST_GAP = 1000
_WRAP = re.compile(r"[ \t]*\r?\n[ \t]*")
_SOFT_HYPHEN = "\u00ad"


@dataclass(slots=True)
class Words:
    """Word `i` reads `texts[i]`, covers the tokens `first[i]` to `last[i]`, and has `gaps[i]` after it."""

    texts: list[str] = field(default_factory=list)
    first: list[int] = field(default_factory=list)
    last: list[int] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    def append(self, text: str, token: int) -> None:
        self.texts.append(text)
        self.first.append(token)
        self.last.append(token)
        self.gaps.append("")


def normalize(tokens: Sequence[str], spaces: Sequence[bool]) -> Words:
    """These tokens' words: spaces dropped, characters made plain, contractions cut, prefixes joined.

    >>> normalize(["We", " ", "DIDN’T", "re", "-", "open"], [True, False, True, False, False, False]).texts
    ['We', 'DID', "N'T", 're-open']
    """
    words = Words()
    texts, first, last, gaps = words.texts, words.first, words.last, words.gaps
    for index, (token, space) in enumerate(zip(tokens, spaces)):
        parts = _parts(token) if len(token) <= _LONGEST_WORD else _parts.__wrapped__(token)
        if parts and gaps and gaps[-1] != " " and parts[0].isalpha() and _WRAP.fullmatch(gaps[-1]):
            if tokens[last[-1]].endswith(_SOFT_HYPHEN):
                _unwrap(words)
                texts[-1], last[-1], parts = (texts[-1] + parts[0])[:_LONGEST_WORD], index, parts[1:]
            elif texts[-1].endswith("-") and texts[-1][:-1].isalnum():
                # At the end of a line spaCy leaves the hyphen on its word.
                _unwrap(words)
                texts[-1] = texts[-1][:-1]
                words.append("-", last[-1])
        for part in parts:
            if len(texts) > 1 and texts[-1] == "-" and _follows_prefix(words, part):
                del texts[-1], first[-1], last[-1], gaps[-1]
                texts[-1] += "-" + part
                last[-1] = index
            else:
                words.append(part, index)
        if gaps and len(gaps[-1]) < _LONGEST_GAP:
            gaps[-1] += (token if token.isspace() else "") + " " * space
    return words


def tokenize(text: str) -> Doc:
    """The tokens that a blank English pipeline makes."""
    return _tokenizer()(text)


def _unwrap(words: Words) -> None:
    """Move the line break that cuts the last word to before it, so that lines keep about their lengths."""
    gaps = words.gaps
    if len(gaps) > 1 and gaps[-2] == " ":
        gaps[-2] = gaps[-1]
    gaps[-1] = ""


def _follows_prefix(words: Words, word: str) -> bool:
    wrapped_or_joined = words.gaps[-1] in ("", "\n", "\r\n")
    return wrapped_or_joined and not words.gaps[-2] and words.texts[-2].lower() in PREFIXES and word.isalpha()


@lru_cache(50_000)
def _parts(token: str) -> tuple[str, ...]:
    visible = _UNPRINTABLE.sub("", token.translate(_PLAIN))
    # Cut first: NFKC takes quadratic time over a run of accents.
    text = unicodedata.normalize("NFKC", " ".join(chunk[:_LONGEST_WORD] for chunk in visible.split()))
    chunks = [_TREEBANK.get(chunk, chunk[:_LONGEST_WORD]) for chunk in text.split()]
    if text != token[:_LONGEST_WORD] and (len(text) > 3 or (len(visible) < len(token) and text[:1] != "'")):
        # An odd character may have kept spaCy from cutting off punctuation.
        chunks = [part.text for chunk in chunks for part in tokenize(chunk)]
    return tuple(part for chunk in chunks for part in _cut_contraction(chunk))


def _cut_contraction(word: str) -> list[str]:
    parts = []
    for length in _CONTRACTIONS.get(word.lower(), [len(word)]):
        parts.append(word[:length])
        word = word[length:]
    return parts


@cache
def _tokenizer() -> Tokenizer:
    return English().tokenizer
