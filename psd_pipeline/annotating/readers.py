"""Read plain text, JSON Lines and CoNLL-U as a stream of texts.

A reader yields an InputError for a bad record and goes on. It raises one when the rest of the file is lost.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from ..errors import InputError
from .cutting import Cut, find_cut
from .texts import Text

PIECE_CHARACTERS = 50_000
LONGEST_LINE = 100_000_000
_CONLLU_COLUMNS = 10

# Bytes that didn't decode, or the zeros of UTF-16 and of binary files.
_NOT_TEXT = re.compile("[\udc80-\udcff]|\0.\0")
_WRONG_ENCODING = "this is not {0} text. If the file has another encoding, name it: --encoding cp1252, or utf-16."
_SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(.*)")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+(?:-(\d{1,9})|\.\d+)")


class Reading(NamedTuple):
    """How to read the input. `result_field` and `senses_field` are the JSON fields that the output adds, if any."""

    longest_text: int
    encoding: str = "utf-8"
    field: str = "text"
    result_field: str | None = None
    senses_field: str | None = None


def read_plain(stream: TextIO, file: str, reading: Reading) -> Iterator[Text]:
    """The whole file, or if it is long, pieces that together give it back."""
    rest, line, offset = "", 1, 0
    false_starts: tuple[int, ...] = ()
    while rest := rest + stream.read(PIECE_CHARACTERS - len(rest)):
        if fault := _NOT_TEXT.search(rest):
            lost = f"The file was skipped from line {line} on." if offset else "The file was skipped."
            cause = f"{_WRONG_ENCODING.format(reading.encoding)} {lost}"
            raise InputError(file, line + _line_breaks(rest[: fault.start()]), cause)
        is_last = len(rest) < PIECE_CHARACTERS
        cut = Cut(len(rest)) if is_last else find_cut(rest)
        piece, rest = rest[: cut.offset], rest[cut.offset :]
        yield Text(piece, file, line, _size(piece), offset, false_starts)
        if is_last:  # a terminal would wait for a second Ctrl-D
            return
        line, offset, false_starts = line + _line_breaks(piece), offset + cut.offset, cut.false_starts


def read_json_lines(stream: TextIO, file: str, reading: Reading) -> Iterator[Text | InputError]:
    for number, line in _lines(stream, file):
        if record := line.strip():
            try:
                yield Text(_json_text(record, reading), file, number, _size(line), record=record)
            except ValueError as error:
                yield InputError(file, number, str(error))


def read_conllu(stream: TextIO, file: str, reading: Reading) -> Iterator[Text | InputError]:
    block: list[str] = []
    first = size = 0
    for number, line in _lines(stream, file):
        if line.strip():
            first = first if block else number
            block.append(line)
            size += _size(line)
            if size > reading.longest_text:
                cause = f"no blank line in {size:,} bytes ends this sentence. The rest of the file was skipped."
                raise InputError(file, first, cause)
        elif block:
            yield from _conllu_sentence(block, file, first, size + 1, reading)
            block, size = [], 0
    yield from _conllu_sentence(block, file, first, size, reading)


READERS = {"text": read_plain, "jsonl": read_json_lines, "conllu": read_conllu}


def _json_text(record: str, reading: Reading) -> str:
    if _NOT_TEXT.search(record):
        raise ValueError(_WRONG_ENCODING.format(reading.encoding))
    try:
        fields = json.loads(record)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON ({error.msg}: column {error.colno}). Each line must be one whole object."
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply.") from None
    if not isinstance(fields, dict):
        raise ValueError(f'each line must be one JSON object, such as {{"{reading.field}": "She left."}}.')
    if reading.field not in fields:
        others = ", ".join(json.dumps(name[:40]) for name in list(fields)[:10]) or "none"
        raise ValueError(f'no field "{reading.field}" (it has {others}). Name the text\'s field with --field.')
    for added, option in ((reading.result_field, "--result-field"), (reading.senses_field, "--senses-field")):
        if added in fields:
            raise ValueError(f'the record already has a field "{added}". Name a free one with {option}.')
    text = fields[reading.field]
    if not isinstance(text, str):
        raise ValueError(f'the field "{reading.field}" must be a string, not {json.dumps(text)[:40]}.')
    if len(text) > reading.longest_text:
        raise ValueError(
            f"the text has {len(text):,} characters, over the limit of {reading.longest_text:,}. "
            "Split it, or save it as a text file, which may have any length."
        )
    return text


def _conllu_sentence(
    block: list[str], file: str, first: int, size: int, reading: Reading
) -> Iterator[Text | InputError]:
    """The block's sentence, its first fault, or nothing if it is all comments."""
    words: list[str] = []
    spaces: list[bool] = []
    sent_id = None
    range_end, space_after_range = 0, True
    for number, line in enumerate(block, first):
        cells = line.strip().split("\t")
        has_space = "SpaceAfter=No" not in cells[-1]
        cause = ""
        if _NOT_TEXT.search(line):
            cause = _WRONG_ENCODING.format(reading.encoding)
        elif cells[0].startswith("#"):
            sent_id = match[1].strip() if (match := _SENT_ID.match(line)) else sent_id
        elif len(cells) != _CONLLU_COLUMNS or not cells[1]:
            cause = f"a CoNLL-U row has {_CONLLU_COLUMNS} filled columns with tabs between them."
        elif cells[0] == str(len(words) + 1):
            words.append(cells[1])
            spaces.append(space_after_range if len(words) == range_end else has_space and len(words) > range_end)
        elif not (match := _RANGE_OR_EMPTY_NODE.fullmatch(cells[0])):
            cause = f"expected word {len(words) + 1}, not {cells[0][:20]}. Is a blank line missing?"
        elif match[1]:
            range_end, space_after_range = int(match[1]), has_space
        if cause:
            yield InputError(file, number, cause)
            return
    if words:
        spaces[-1] = False
        text = "".join(word + " " * space for word, space in zip(words, spaces))
        yield Text(text, file, first, size, words=tuple(words), spaces=tuple(spaces), sent_id=sent_id)


def _lines(stream: TextIO, file: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), ""), 1):
        if len(line) == LONGEST_LINE:
            cause = f"the line has {LONGEST_LINE:,} characters or more. The rest of the file was skipped."
            raise InputError(file, number, cause)
        yield number, line.removeprefix("\ufeff")  # files joined by `cat` have byte order marks midway


def _line_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
