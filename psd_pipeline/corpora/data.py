"""Find each source in a data folder, whether its archive is packed or unpacked."""

import hashlib
import shlex
import tarfile
import tempfile
from pathlib import Path

from ..errors import PsdError
from ..resources import cache_folder
from .catalogue import SOURCES

FRAMES = SOURCES["frames"].folder
OLD_FRAMES = SOURCES["old-frames"].folder
SKELETONS = SOURCES["skeletons"].folder
EWT = SOURCES["ewt"].folder
VERBNET = SOURCES["verbnet"].folder
WORDNET = SOURCES["wordnet"].folder
SEMCOR = SOURCES["semcor"].folder
WSD_TESTS = SOURCES["wsd-tests"].folder
TAGGED_GLOSSES = SOURCES["tagged-glosses"].folder
SYNTAGNET = SOURCES["syntagnet"].folder
LITTLE_PRINCE = SOURCES["little-prince"].folder


def data_folder(data: Path | None = None) -> Path:
    """`data`, or else the download cache."""
    return Path(data).expanduser() if data else cache_folder() / "data"


def is_present(source: str, data: Path | None = None) -> bool:
    root = data_folder(data)
    return (root / source).is_dir() or (root / f"{source}.tar.xz").is_file()


def locate(source: str, data: Path | None = None) -> Path:
    """The folder of `source` under `data`, which defaults to the download cache.

    A packed source is unpacked into the cache, so that `data` may be read-only.
    """
    folder = data_folder(data) / source
    if not is_present(source, data):
        raise PsdError(f"{source} is not in {data_folder(data)}. {_how_to_get(source, data)}")
    return folder if folder.is_dir() else _unpacked(Path(f"{folder}.tar.xz")) / folder.name


def _how_to_get(folder: str, data: Path | None) -> str:
    name = next((name for name, source in SOURCES.items() if source.folder == folder), None)
    advice = "name a data folder that has it with --data."
    if name is None:
        return advice.capitalize()
    if not SOURCES[name].url:
        return f"It can't be downloaded. {SOURCES[name].why_no_url} If you have a copy, {advice}"
    command = shlex.join(["psd", "download", name, *(["--data", str(data)] if data else [])])
    return f"Run `{command}`, or {advice}"


def _unpacked(archive: Path) -> Path:
    with archive.open("rb") as stream:
        target = cache_folder() / "unpacked" / hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            try:
                with tarfile.open(archive) as packed:
                    packed.extractall(Path(scratch, "content"), filter="data")
            except (tarfile.TarError, EOFError) as error:
                raise PsdError(f"{archive} is damaged: {error}") from None
            Path(scratch, "content").rename(target)
    return target
