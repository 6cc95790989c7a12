"""A rule-based English sentence splitter: one pass over the stops, then one over the line breaks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from psd_pipeline.resources import read_table

STOPS = ".!?…"
FINAL_CHARACTERS = frozenset(STOPS + "]")
CLOSERS = "\"')]}»*_"
OPENERS = "\"'([{«*_"
NARROWEST_WRAP = 20
# Proportional fonts and balancing formatters leave some room at the end of a wrapped line.
FULL_LINE_SHARE = 0.8

LINE_BREAK = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
EMOTICON = re.compile(r"[:;=]-?[()DPp/]+|<3|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]+")
# spaCy leaves all but the last bracket of "end.[1][2]" joined to the word.
FOOTNOTED_STOP = re.compile(r'[.!?]"?\[[\d\[\],]+$')
DOTTED = re.compile(r"(?:[a-z]{1,2}\.)+[a-z]")
ENUMERATOR = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,3}")
LINE_MARKER = re.compile(
    r"(?P<heading>#{1,6})|(?P<bullet>[-*+•◦▪‣●])|(?P<number>\(?(?:\d{1,3}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{2,4})[.)])"
)


class Line(NamedTuple):
    start: int
    stop: int
    length: int
    first_chunk: str
    first_chunk_stop: int


def sentence_starts(words: Sequence[str], gaps: Sequence[str]) -> list[int]:
    """Return the sorted indices of the words that open a sentence.

    ``words`` are spaCy's tokens without whitespace tokens and with straight quotes; ``gaps[i]`` is the
    whitespace after word ``i``.

    >>> sentence_starts(["Dr.", "Lee", "left", ".", "We", "stayed"], [" ", " ", "", " ", " ", ""])
    [0, 4]
    """
    if len(words) != len(gaps):
        raise ValueError(f"Expected a gap for each of {len(words)} words, got {len(gaps)}")
    starts: set[int] = set()
    for edges in _paragraphs(gaps):
        starts.add(edges[0])
        starts.update(_starts_after_stops(words, gaps, edges[0], edges[-1]))
        _apply_layout(words, gaps, edges, starts)
    return sorted(starts)


@cache
def _listed(kind: str) -> frozenset[str]:
    rows = read_table("abbreviations.txt") + read_table("sentence_openers.txt")
    return frozenset(row[0] for row in rows if kind in row[1:])


def _paragraphs(gaps: Sequence[str]) -> Iterator[list[int]]:
    """Yield, for each paragraph, the index at which each line starts and then the paragraph's end."""
    edges = [0]
    for index in [index for index, gap in enumerate(gaps[:-1], 1) if gap != " " and gap]:
        gap = gaps[index - 1]
        breaks = len(LINE_BREAK.findall(gap))
        if breaks > 1 or "\u2029" in gap:
            yield [*edges, index]
            edges = [index]
        elif breaks or "\f" in gap:
            edges.append(index)
    if gaps:
        yield [*edges, len(gaps)]


def _starts_after_stops(words: Sequence[str], gaps: Sequence[str], start: int, end: int) -> Iterator[int]:
    following = start
    stops = [index for index, word in enumerate(words[start:end], start) if word[-1:] in FINAL_CHARACTERS]
    for stop in stops:
        if stop < following or words[stop][-1] == "]" and not FOOTNOTED_STOP.search(words[stop - 1]):
            continue
        following = stop + 1
        while following < end and _trails_stop(words, gaps, following):
            following += 1
        if following < end and _ends_sentence(words, gaps, start, stop, following):
            start = following
            yield start


def _trails_stop(words: Sequence[str], gaps: Sequence[str], index: int) -> bool:
    word = words[index]
    if word.isalpha():
        return False
    if not word.strip(STOPS + ")]") or EMOTICON.fullmatch(word):
        return True
    return not gaps[index - 1] and not word.strip(CLOSERS)


def _ends_sentence(words: Sequence[str], gaps: Sequence[str], start: int, stop: int, following: int) -> bool:
    """Judge the punctuation ``words[stop:following]`` in the sentence that opened at ``start``."""
    ending = "".join(words[stop:following])
    stem = ending[: len(words[stop].rstrip(STOPS))]
    marks = ending[len(stem) :]
    stop_is_joined = bool(stem)
    if not stem and stop > start and not gaps[stop - 1]:
        stem = words[stop - 1]
    ahead = [word for word in words[following : following + 5] if word.strip(OPENERS)] or [""]
    upcoming = ahead[0]

    if stop == start and not stem or upcoming in (",", ";", ":"):
        return False
    if not gaps[following - 1] and not _is_opener(upcoming):
        return False
    if words[stop][-1] == "]":
        return not upcoming.islower()
    if marks[-1:] in CLOSERS and upcoming.islower() and not (words[start][:1].islower() and marks[0] == "."):
        return False
    if "!" in marks or "?" in marks:
        if marks[-1] in "\"'»":
            return _listed("speech").isdisjoint(word.lower() for word in ahead[:3])
        return marks != "!" or stem.lower() not in _listed("name") or _is_opener(upcoming)
    if ".." in marks or "…" in marks:
        return _is_opener(upcoming) or upcoming.istitle()

    abbreviation = stem.lower()
    if abbreviation in _listed("leading"):
        return False
    if abbreviation in _listed("number") and upcoming[:1].isdigit():
        return False
    if ENUMERATOR.fullmatch(stem):
        return stop - 1 > start and (stem != "1" or words[stop - 2] != ":")
    if stem == "I" and stop > start and words[stop - 1].islower():
        return True
    if stop_is_joined or abbreviation in _listed("either") or DOTTED.fullmatch(abbreviation):
        is_fronted_phrase = stop - start < 4 and words[start].lower() in _listed("joiner")
        if stop == start or upcoming == "I" and is_fronted_phrase:
            return False
        return _is_opener(upcoming) or len(marks) > 1 and upcoming.istitle()
    return True


def _is_opener(word: str) -> bool:
    lowered = word.lower()
    if lowered not in _listed("opener") or word == lowered:
        return False
    # In all-capitals text the capital says nothing, and "THE U.S. IN 1990" is the likelier reading.
    return word.istitle() or lowered == "the" or lowered not in _listed("joiner")


def _apply_layout(words: Sequence[str], gaps: Sequence[str], edges: list[int], starts: set[int]) -> None:
    """Add the starts that one paragraph's headings, lists and short lines imply."""
    lines = [_measure(words, gaps, start, stop) for start, stop in pairwise(edges)]
    markers = [_marker(line) for line in lines]
    # A line without spaces, such as a URL, may overrun the width.
    width = max([NARROWEST_WRAP, *(line.length for line in lines if line.first_chunk_stop < line.stop)])
    open_lists: set[str] = set()
    for number, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        previous = lines[number - 1]
        if number and not _is_rule(line):
            has_room = previous.length + 1 + len(line.first_chunk) <= FULL_LINE_SHARE * width
            if marker:
                is_listed = marker in open_lists or marker in markers[number + 1 : number + 2]
                is_announced = words[line.start - 1] == ":" or line.first_chunk.startswith("##")
                opens = has_room or is_listed or is_announced
            elif has_room:
                opens = _stands_alone(words, previous, starts)
            else:
                opens = number == 1 and _is_title(words, previous) and _opens_prose(words, line)
            if opens:
                starts.add(line.start)
        if marker and line.start in starts:
            open_lists.add(marker)
            unbroken_stop = line.stop if marker == "heading" else line.first_chunk_stop + 1
            starts.difference_update(range(line.start + 1, unbroken_stop))
        if line.stop < edges[-1] and (_is_rule(line) or marker == "heading" and line.start in starts):
            starts.add(line.stop)


def _measure(words: Sequence[str], gaps: Sequence[str], start: int, stop: int) -> Line:
    chunk_stop = start + 1
    while chunk_stop < stop and not gaps[chunk_stop - 1]:
        chunk_stop += 1
    indent = len(gaps[start - 1]) - len(gaps[start - 1].rstrip(" \t")) if start else 0
    length = indent + len("".join(words[start:stop])) + len("".join(gaps[start : stop - 1]))
    return Line(start, stop, length, "".join(words[start:chunk_stop]), chunk_stop)


def _marker(line: Line) -> str:
    match = LINE_MARKER.fullmatch(line.first_chunk) if line.first_chunk_stop < line.stop else None
    return (match.lastgroup or "") if match else ""


def _is_rule(line: Line) -> bool:
    is_one_chunk = line.first_chunk_stop == line.stop
    return is_one_chunk and len(line.first_chunk) > 2 and not line.first_chunk.strip("-=_*~`")


def _stands_alone(words: Sequence[str], line: Line, starts: set[int]) -> bool:
    """Judge a line that had room for the next word, so that wrapping cannot have ended it."""
    last, upcoming = words[line.stop - 1], words[line.stop]
    if last in (",", ";", "-", "&"):
        return False
    if last.lower() in _listed("joiner") and last != "A" or last.lower().rstrip(".") in _listed("leading"):
        return False
    if upcoming.islower():
        return line.start in starts and words[line.start].islower() and upcoming not in _listed("joiner")
    return line.start in starts or _is_opener(upcoming)


def _is_title(words: Sequence[str], line: Line) -> bool:
    last = words[line.stop - 1]
    return last.isalpha() and last.lower() not in _listed("joiner") and not _has_plain_word(words, line)


def _opens_prose(words: Sequence[str], line: Line) -> bool:
    first = words[line.start]
    return len(first) > 1 and first.istitle() and _is_opener(first) and _has_plain_word(words, line)


def _has_plain_word(words: Sequence[str], line: Line) -> bool:
    return any(word[:1].islower() and word not in _listed("joiner") for word in words[line.start : line.stop])
