"""Find where a long text can be cut so that its two parts have the same sentences as the whole."""

import re
from functools import cache
from typing import NamedTuple

from ..passage import Passage
from ..sentences import sentence_starts
from .hosts import Host

_WINDOW = 3000  # characters at the end of the text, in which a sentence start is looked for first
_MARGIN = 300  # characters that the splitter needs to see on each side of a start
_MOST_TRIALS = 12

# An indent counts towards a line's length, except in a Doc's first line, so such paragraphs need a trial.
_LAST_PARAGRAPH = re.compile(r".*\n[ \t\r]*\n(?=\S)", re.DOTALL)
_LAST_LINE = re.compile(r".*[\r\n](?=[^\n])", re.DOTALL)
_LAST_WORD = re.compile(r".*\s(?=\S)", re.DOTALL)


class Cut(NamedTuple):
    """`false_starts` are offsets from the cut at which only the cut makes a sentence seem to start."""

    offset: int
    false_starts: tuple[int, ...] = ()


def find_cut(text: str) -> Cut:
    """A place late in a text that goes on: the start of a paragraph, or else a sentence, a line or a word."""
    half = len(text) // 2
    if paragraph := _LAST_PARAGRAPH.match(text, half):
        return Cut(paragraph.end())
    if cut := _sentence_cut(text, max(0, len(text) - _WINDOW)) or _sentence_cut(text, 0):
        return cut
    match = _LAST_LINE.match(text, half) or _LAST_WORD.match(text)
    return Cut(match.end() if match else len(text))


def _sentence_cut(text: str, begin: int) -> Cut | None:
    """A sentence start after `begin`.

    The splitter reads line lengths, and a cut in the middle of a wrapped line leaves a short one, which may
    look like a heading. So line starts come first, and each start is tried out.
    """
    doc = _tokenizing().current().make_doc(text[begin:])
    passage = Passage(doc)
    words, gaps, starts = passage.words.texts, passage.words.gaps, passage.starts

    def offset(word: int) -> int:
        return begin + doc[passage.words.first[word]].idx

    candidates = [w for w in starts[1:] if gaps[w - 1] and begin + _MARGIN < offset(w) < len(text) - _MARGIN]
    candidates.sort(key=lambda word: ("\n" not in gaps[word - 1], -word))
    fallback = None
    for word in candidates[:_MOST_TRIALS]:
        later = [word + start for start in sentence_starts(words[word:], gaps[word:])]
        if sentence_starts(words[:word], gaps[:word]) + later == starts:
            return Cut(offset(word))
        false_starts = tuple(offset(start) - offset(word) for start in later if start not in starts)
        fallback = fallback or Cut(offset(word), false_starts)
    return fallback


@cache
def _tokenizing() -> Host:
    return Host()
