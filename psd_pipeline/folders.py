"""Model folders on disk: a manifest with the format version and checksums, and the files that it lists."""

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .errors import ModelError, PsdError
from .resources import package_folder

FORMAT_VERSION = 1
MANIFEST = "model.json"
DEFAULT_MODEL, WSD_MODEL = "default", "wsd"
_SCRATCH = ".saving-"
# What file managers, and a save that was killed, leave in a folder.
_LITTER = (".DS_Store", "._", "Thumbs.db", "desktop.ini", _SCRATCH)

Files = Mapping[str, bytes]


def find_model(model: str | Path) -> Path:
    """The folder of a shipped model's name, or of a path."""
    shipped = {path.parent.name: path.parent for path in package_folder("models").glob(f"*/{MANIFEST}")}
    folder = (shipped.get(model) if isinstance(model, str) else None) or Path(model).expanduser()
    if not (folder / MANIFEST).is_file():
        problem = f"it has no {MANIFEST}" if folder.exists() else "it doesn't exist"
        raise ModelError(
            f"{model} is not a model folder: {problem}. "
            f"Name a folder made by `psd train` or `psd retrain`, or one of: {', '.join(sorted(shipped))}."
        )
    return folder


def read_folder(folder: Path) -> Files:
    """The manifest and every file that it lists, checked."""
    files = {MANIFEST: (folder / MANIFEST).read_bytes()}
    for name in read_manifest(files, folder)["files"]:
        if (folder / name).is_file():
            files[name] = (folder / name).read_bytes()
    check_files(files, folder)
    return files


def read_manifest(files: Files, origin: object = "The model") -> dict[str, Any]:
    try:
        manifest = json.loads(files[MANIFEST])
        is_newer = manifest["format_version"] > FORMAT_VERSION
        is_sound = is_newer or all(Path(name).name == name for name in manifest["files"].keys())  # noqa: SIM118
    except (ValueError, KeyError, TypeError, AttributeError):
        is_sound = False
    if not is_sound:
        raise ModelError(f"{origin} is damaged: its {MANIFEST} can't be read.")
    if is_newer:
        raise ModelError(
            f"{origin} has format version {manifest['format_version']}, "
            f"newer than this release's {FORMAT_VERSION}. Upgrade psd-pipeline."
        )
    return manifest


def check_files(files: Files, origin: object) -> None:
    checksums = read_manifest(files, origin)["files"]
    if unlisted := files.keys() - {MANIFEST, *checksums}:
        raise ModelError(f"{origin} is damaged: {min(unlisted)} isn't listed in {MANIFEST}.")
    for name, checksum in checksums.items():
        if name not in files:
            raise ModelError(f"{origin} is damaged: {name} is missing.")
        if _checksum(files[name]) != checksum:
            raise ModelError(f"{origin} is damaged: {name} doesn't match its checksum in {MANIFEST}.")


def with_manifest(files: Files, settings: Mapping[str, Any]) -> Files:
    """`files` and a new manifest for them."""
    checksums = {name: _checksum(files[name]) for name in sorted(files) if name != MANIFEST}
    manifest = {**settings, "format_version": FORMAT_VERSION, "files": checksums}
    return {**files, MANIFEST: json.dumps(manifest, indent=1).encode() + b"\n"}


def check_replaceable(folder: Path) -> None:
    """Refuse a path that holds anything but a model's own files."""
    folder = folder.expanduser()
    if not folder.exists():
        return
    if not folder.is_dir():
        raise PsdError(f"{folder} is a file. Name a new or empty folder for the model.")
    foreign = set(_contents(folder))
    if MANIFEST in foreign:
        foreign -= {MANIFEST, *read_manifest({MANIFEST: (folder / MANIFEST).read_bytes()}, folder)["files"]}
    if foreign:
        raise PsdError(f"{folder} holds {min(foreign)}, which is no part of a model. Name a new or empty folder.")


def check_unused(folder: Path) -> None:
    """Refuse a path that holds anything, since a model there may be the only copy of someone's work."""
    check_replaceable(folder)
    if (folder.expanduser() / MANIFEST).exists():
        raise PsdError(f"{folder} holds a model already. Delete it, or name a new folder.")


def write_folder(files: Files, folder: Path) -> None:
    """Write all the files aside and then move them in, so that a failure leaves what was there.

    The folder itself stays, since it may be a mounted volume or someone's working directory.
    """
    folder = folder.expanduser()
    check_replaceable(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            for name, content in files.items():
                with (new / name).open("wb") as stream:
                    stream.write(content)
                    stream.flush()
                    os.fsync(stream.fileno())
            _move_all(
                [(folder / name, old / name) for name in _contents(folder)]
                + [(new / name, folder / name) for name in files]
            )
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _contents(folder: Path) -> list[str]:
    return [path.name for path in folder.iterdir() if not path.name.startswith(_LITTER)]


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or none."""
    with ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
