"""Find each source in a data folder, whether its archive is packed or unpacked."""

import hashlib
import tarfile
import tempfile
from pathlib import Path

from ..errors import PsdError
from ..resources import cache_folder

FRAMES = "propbank/propbank-frames-3.4.0"
OLD_FRAMES = "propbank/propbank-frames-3.1"
SKELETONS = "propbank/propbank-release"
EWT = "propbank/UD_English-EWT"
VERBNET = "propbank/verbnet"
WORDNET = "wordnet/wordnet30/wordnet"
SEMCOR = "wordnet/semcor"
LITTLE_PRINCE = "eval/little_prince"


def locate(source: str, data: Path | None = None) -> Path:
    """The folder of `source` under `data`, which defaults to the download cache.

    A packed source is unpacked into the cache, so that `data` may be read-only.
    """
    root = data or cache_folder() / "data"
    folder, archive = root / source, root / f"{source}.tar.xz"
    if folder.is_dir():
        return folder
    if archive.is_file():
        return _unpacked(archive) / folder.name
    raise PsdError(f"{source} is not in {root}. Run `psd download`, or name a data folder with --data.")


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
