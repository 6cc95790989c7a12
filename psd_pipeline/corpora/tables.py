"""Read named fields from a CSV, TSV or JSON Lines file, as spreadsheets and editors save them."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from ..errors import InputError

MAX_BYTES = 50_000_000
_LAST_HEADER_LINE = 20

Rows = Iterator[tuple[int, list[str]]]


def read_fields(path: Path, names: Sequence[str]) -> Rows:
    """Each record's line number and its values for `names`. Titles above the header and empty rows are passed over."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, None, f"the file may have at most {MAX_BYTES:,} bytes")
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, line, 'the file is not UTF-8. In a spreadsheet, save it as "CSV UTF-8".') from None
    is_json = next((line for line in lines if line.strip()), "").lstrip().startswith("{")
    is_json = is_json or path.suffix.lower() in (".json", ".jsonl")
    return _json_rows(lines, names, path) if is_json else _table_rows(lines, names, path)


def _json_rows(lines: Sequence[str], names: Sequence[str], path: Path) -> Rows:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = {key.strip().lower(): value for key, value in json.loads(line).items()}
        except (ValueError, AttributeError):
            raise InputError(path, number, "JSON Lines needs one whole JSON object on each line") from None
        for name in names:
            if not isinstance(record.get(name), str):
                raise InputError(path, number, f'the field "{name}" is missing or is not text')
        yield number, [record[name] for name in names]


def _table_rows(lines: Sequence[str], names: Sequence[str], path: Path) -> Rows:
    start, delimiter, header = _header(lines, names, path)
    try:
        rows = list(_cells(lines, start, path, delimiter, has_quoting=True))
    except InputError:
        if delimiter != "\t":
            raise
        rows = list(_cells(lines, start, path, delimiter, has_quoting=False))  # typed by hand, so quotes are text
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                path,
                number,
                f"the row has more cells than the header. Put text with a {delimiter!r} in double quotes.",
            )
        if any(map(str.strip, cells)) and _tidy(cells) != header:
            yield number, [(cells + [""] * len(header))[header.index(name)] for name in names]


def _header(lines: Sequence[str], names: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_LAST_HEADER_LINE], 1):
        for delimiter in "\t;,|":
            header = _tidy(line.split(delimiter))
            if set(names) <= set(header):
                if any(header.count(name) > 1 for name in names):
                    raise InputError(path, number, f"the header must name {' and '.join(names)} once each")
                return number, delimiter, header
    raise InputError(path, 1, f"there is no header row that names the columns {' and '.join(names)}")


def _cells(lines: Sequence[str], start: int, path: Path, delimiter: str, *, has_quoting: bool) -> Rows:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    reader = csv.reader(lines[start:], delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, number, f"the row's double quotes don't pair up ({error})") from None


def _tidy(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"').strip().lower() for cell in cells]
