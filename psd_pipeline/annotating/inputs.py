"""From the files and folders that the user named to one stream of texts."""

import codecs
import io
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tqdm import tqdm

from ..errors import InputError, PsdError
from .escaping import visible
from .readers import READERS, Reading
from .texts import Text

logger = logging.getLogger(__name__)

SUFFIXES = {".txt": "text", ".md": "text", ".jsonl": "jsonl", ".ndjson": "jsonl", ".conllu": "conllu"}
# In a folder these are likely to be something else, so they count only when the user names the file.
_NAMED_SUFFIXES = {**SUFFIXES, ".json": "jsonl", ".conll": "conllu"}
MOST_FAULTS_IN_A_ROW = 100


class Source(NamedTuple):
    """A file, a text from the command line, or with neither, standard input."""

    name: str
    kind: str
    path: Path | None = None
    content: str | None = None

    def open(self) -> BinaryIO:
        if self.content is not None:
            return io.BytesIO(self.content.encode(errors="surrogateescape"))
        return self.path.open("rb") if self.path else open(sys.stdin.fileno(), "rb", closefd=False)

    def stat(self) -> os.stat_result | None:
        """None for a text, and for a broken link, which is reported when its turn comes."""
        if self.content is not None or (self.path and not self.path.exists()):
            return None
        return self.path.stat() if self.path else os.fstat(sys.stdin.fileno())


def find_sources(names: Sequence[str], kind: str | None, fallback: str) -> list[Source]:
    """The sources in order. `kind` overrides the suffixes, and `fallback` is for unknown ones."""
    sources = []
    for name in names:
        path = Path(name)
        if name == "-":
            sources.append(Source("<stdin>", kind or fallback))
            continue
        if not path.exists():
            raise PsdError(f'There is no file or folder {visible(name)}. To label a sentence, use --text "...".')
        for file in _files_in(path, take_all=bool(kind)) if path.is_dir() else [path]:
            own_kind = kind or _NAMED_SUFFIXES.get(file.suffix.lower(), fallback)
            sources.append(Source(visible(str(file)), own_kind, file))
    return sources


class Texts:
    """The sources' texts. A bad record is reported, counted in `faults` and skipped."""

    def __init__(self, sources: Sequence[Source], reading: Reading) -> None:
        try:
            is_utf8 = codecs.lookup(reading.encoding).name == "utf-8"
            "".encode(reading.encoding)
        except LookupError:
            raise PsdError(f"{reading.encoding} is not a text encoding. Try cp1252 or utf-16.") from None
        self._encoding = "utf-8-sig" if is_utf8 else reading.encoding
        self._sources, self._reading = sources, reading
        self.faults = 0

    def __iter__(self) -> Iterator[Text]:
        has_texts = False
        for source in self._sources:
            for item in self._read(source):
                if isinstance(item, Text):
                    has_texts = True
                    yield item
                else:
                    self.faults += 1
                    tqdm.write(f"psd: {visible(str(item))}", file=sys.stderr)
        if self.faults and not has_texts:
            raise PsdError("Nothing in the input could be labelled.")

    def _read(self, source: Source) -> Iterator[Text | InputError]:
        encoding = self._encoding if source.content is None else "utf-8"
        in_a_row = 0
        try:
            # Line ends stay as they are, so that offsets count the file's own characters.
            with io.TextIOWrapper(source.open(), encoding, "surrogateescape", newline="") as stream:
                for item in READERS[source.kind](stream, source.name, self._reading):
                    yield item
                    in_a_row = 0 if isinstance(item, Text) else in_a_row + 1
                    if in_a_row == MOST_FAULTS_IN_A_ROW:
                        cause = f"after {in_a_row} bad records in a row, the rest of the file was skipped."
                        raise InputError(source.name, item.line, cause)
        except InputError as error:
            yield error
        except (OSError, UnicodeError) as error:
            yield InputError(source.name, None, f"the file can't be read to its end: {error}")


def _files_in(folder: Path, *, take_all: bool) -> list[Path]:
    files = sorted(_walk(folder))
    taken = [file for file in files if take_all or file.suffix.lower() in SUFFIXES]
    rule = f"Names must end in {', '.join(SUFFIXES)}, unless --input-format is given."
    if not taken:
        raise PsdError(f"{visible(str(folder))} has no file to label. {rule}")
    if len(taken) < len(files):
        logger.info("Left out %d of the files in %s. %s", len(files) - len(taken), visible(str(folder)), rule)
    return taken


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files that aren't hidden. Links are followed, except back up."""
    if (real := folder.resolve()) not in above:
        for path in folder.iterdir():
            if not path.name.startswith("."):
                yield from _walk(path, above | {real}) if path.is_dir() else [path]
