"""Read PropBank's column files: `.gold_skel` without words, and `.gold_conll` with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from sys import intern

from ..errors import InputError
from ..records import Argument, Predicate, Sentence
from .data import SKELETONS, locate

_WORD, _TAG, _TREE, _FRAMESET, _ROLESET, _FIRST_FRAME = range(3, 9)
_NO_WORD = "[WORD]"


def read_columns(path: Path, skipped: Counter[str] | None = None) -> Iterator[Sentence]:
    """A file's sentences. A broken one is counted in `skipped` if that is given, and otherwise an error."""
    line = 0
    for line, rows in _blocks(path):
        try:
            yield _sentence(rows)
        except ValueError as error:
            if skipped is None:
                raise InputError(path, line, f"the sentence that starts here has {error}") from None
            skipped[f"sentences with {error}"] += 1
    if not line and skipped is None:
        raise InputError(path, None, "the file has no sentences")


def split_list(name: str, data: Path | None) -> list[str]:
    """The documents of one of PropBank's lists, such as `ewt.dev` or `ontonotes-train-list`."""
    path = locate(SKELETONS, data) / "docs" / "evaluation" / f"{name}.txt"
    return [document.removesuffix(".conllu") for document in path.read_text(encoding="utf-8").split()]


def ontonotes_files(splits: Sequence[str], data: Path | None) -> list[Path]:
    """The files of the `train`, `dev` or `test` lists, which also name web documents that have none."""
    folder = locate(SKELETONS, data) / "data"
    documents = [document for split in splits for document in split_list(f"ontonotes-{split}-list", data)]
    paths = (_with_words(folder / f"{document}.gold_skel") for document in documents)
    return [path for path in paths if path.exists()]


def corpus_files(corpora: Sequence[str], data: Path | None) -> list[Path]:
    """All the files of `ontonotes`, `bolt` or `lorelei`."""
    folder = locate(SKELETONS, data) / "data"
    return [_with_words(path) for name in corpora for path in sorted((folder / name).rglob("*.gold_skel"))]


def _with_words(skeleton: Path) -> Path:
    licensed = skeleton.with_suffix(".gold_conll")
    return licensed if licensed.exists() else skeleton


def _blocks(path: Path) -> Iterator[tuple[int, list[list[str]]]]:
    rows: list[list[str]] = []
    first = 0
    with path.open(encoding="utf-8-sig") as lines:
        try:
            for number, line in enumerate(lines, 1):
                cells = line.split()
                if cells and not cells[0].startswith("#"):
                    first = first if rows else number
                    rows.append(cells)
                elif rows and not cells:
                    yield first, rows
                    rows = []
        except UnicodeDecodeError:
            raise InputError(path, None, "the file is not UTF-8; save it as UTF-8") from None
    if rows:
        yield first, rows


def _sentence(rows: list[list[str]]) -> Sentence:
    if len(rows[0]) < _FIRST_FRAME or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("ragged or missing columns")
    columns = list(zip(*rows))
    places = [index for index, row in enumerate(rows) if row[_ROLESET] != "-" or row[_FRAMESET] != "-"]
    frames = [column for column in columns[_FIRST_FRAME:] if set(column) != {"*"} or places]
    if len(places) != len(frames):
        raise ValueError("unequal numbers of predicates and role columns")
    return Sentence(
        words=["" if word == _NO_WORD else word for word in columns[_WORD]],
        tags=[intern(tag) for tag in columns[_TAG]],
        tree=[intern(bit) for bit in columns[_TREE]],
        predicates=[_predicate(index, rows[index], frame) for index, frame in zip(places, frames)],
        name=f"{rows[0][0]}:{rows[0][1]}",
    )


def _predicate(index: int, row: list[str], frame: Sequence[str]) -> Predicate:
    roleset = "" if row[_ROLESET] == "-" else intern(row[_ROLESET])
    # The frameset column names the file (`liken` for like.01), so the ID is the better guess at the lemma.
    lemma = roleset.rpartition(".")[0].partition("_")[0] or row[_FRAMESET]
    return Predicate(index, intern(lemma), _arguments(frame), roleset)


def _arguments(frame: Sequence[str]) -> list[Argument]:
    arguments = []
    label, start = "", 0
    for index, cell in enumerate(frame):
        if cell == "*":
            continue
        if cell.startswith("(") == bool(label):
            raise ValueError("unbalanced role brackets")
        if not label:
            label, start = intern(cell.strip("(*)")), index
        if cell.endswith(")"):
            if label not in ("V", "C-V"):
                arguments.append(Argument(label, start, index + 1))
            label = ""
    if label:
        raise ValueError("unbalanced role brackets")
    return arguments
