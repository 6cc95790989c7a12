"""Fetch sources into a data folder. Each is unpacked and checked aside, and then moved in whole."""

import gzip
import hashlib
import logging
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

import pooch

from ..errors import PsdError
from .catalogue import SOURCES, Source
from .data import SEMCOR, data_folder, is_present

MAX_FILE_BYTES = 500_000_000  # the largest that we read, SemCor's text, has under a tenth of that
SEMCOR_INSTANCES = 226_036
_LICENCES = ("LICENSE", "LICENSE.txt", "verbnet3.4/LICENSE", "README", "README.md")

logger = logging.getLogger(__name__)


def download(names: Sequence[str] = (), data: Path | None = None) -> None:
    """Fetch the named sources, or all that training needs. One that fails doesn't hold up the others."""
    wanted = {name: _source(name) for name in names} or {
        name: source for name, source in SOURCES.items() if source.is_default
    }
    root = data_folder(data)
    root.mkdir(parents=True, exist_ok=True)
    failures = []
    with tempfile.TemporaryDirectory(prefix=".download-", dir=root) as scratch:
        for name, source in wanted.items():
            if is_present(source.folder, data):
                logger.info("%s is already in %s. Delete it to fetch it again.", name, root / source.folder)
                continue
            logger.info("Fetching %s (licence: %s) from %s", name, source.licence, source.url)
            try:
                _install(source, Path(scratch), root / source.folder)
            except (PsdError, OSError, BadZipFile, zlib.error, ElementTree.ParseError) as error:
                failures.append(f"{name} was not installed: {error}")
            else:
                logger.info("%s is now in %s.", name, root / source.folder)
    if failures:
        raise PsdError("\n".join([*failures, "Run the same command again to fetch what is still missing."]))


def content_checksum(checksums: Mapping[str, str]) -> str:
    """One checksum for files' names and `file_checksum`s, whatever order they were packed in."""
    listing = "".join(f"{checksums[name]} {name}\n" for name in sorted(checksums))
    return hashlib.sha256(listing.encode()).hexdigest()


def file_checksum(content: bytes) -> str:
    """Line ends don't count, since Git may convert them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _source(name: str) -> Source:
    if name not in SOURCES:
        choices = ", ".join(choice for choice, source in SOURCES.items() if source.url)
        raise PsdError(f'There is no source "{name}". Choose from: {choices}.')
    if not SOURCES[name].url:
        raise PsdError(f"{name} can't be downloaded. {SOURCES[name].why_no_url}")
    return SOURCES[name]


def _install(source: Source, scratch: Path, target: Path) -> None:
    archive = _fetch(source.url, scratch)
    staged = scratch / source.folder
    checksums = {}
    for name, content in _members(archive, source.paths):
        if name in _LICENCES:
            _write(staged / name, content)
            continue
        name = PurePosixPath(name).name if source.gzipped else name
        checksums[name] = file_checksum(content)
        if re.fullmatch(source.gzipped, name):
            name, content = f"{name}.gz", gzip.compress(content, mtime=0)
        _write(staged / name, content)
    if not checksums:
        raise PsdError("the archive has none of the expected files.")
    if source.folder == SEMCOR:
        _check_semcor(staged)
    elif content_checksum(checksums) != source.checksum:
        raise PsdError("the archive's files don't match the checksum that this release has for them.")
    target.parent.mkdir(parents=True, exist_ok=True)
    staged.rename(target)


def _fetch(url: str, scratch: Path) -> str:
    """The path of the archive, which is fetched once however many sources are in it."""
    pooch.get_logger().setLevel(logging.WARNING)  # or it advises pinning the archive's own bytes
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=2**16)
    return pooch.retrieve(url, known_hash=None, path=scratch, downloader=downloader)


def _members(archive: str, paths: str) -> Iterator[tuple[str, bytes]]:
    """The wanted files and their licences, named from the archive's top folder down."""
    with ZipFile(archive) as packed:
        for member in packed.infolist():
            name = member.filename.partition("/")[2]
            if (name in _LICENCES or re.fullmatch(paths, name)) and ".." not in re.split(r"[/\\]", name):
                if member.file_size > MAX_FILE_BYTES:
                    raise PsdError(f"{name} has more than {MAX_FILE_BYTES:,} bytes.")
                yield name, packed.read(member)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _check_semcor(folder: Path) -> None:
    """In place of a checksum: the published number of instances, each with a sense key."""
    with gzip.open(folder / "semcor.gold.key.txt.gz") as lines:
        keyed = {row[0] for row in map(bytes.split, lines) if len(row) > 1 and b"%" in row[1]}
    instances = set()
    with gzip.open(folder / "semcor.data.xml.gz") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag == "instance":
                instances.add(element.get("id", "").encode())
            element.clear()
    if instances != keyed or len(instances) != SEMCOR_INSTANCES:
        raise PsdError(
            f"SemCor has {SEMCOR_INSTANCES:,} instances with a sense key each, "
            f"but this copy has {len(instances):,} instances and {len(keyed):,} keys, or their IDs differ."
        )
    logger.info("SemCor has no pinned checksum: only its format and its number of instances were checked.")
