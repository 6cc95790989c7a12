"""Write output files whole or not at all, and never over an input."""

import logging
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..errors import PsdError
from .inputs import Source

logger = logging.getLogger(__name__)


def check_not_inputs(outputs: Iterable[os.stat_result], sources: Sequence[Source]) -> None:
    """Compare the files themselves, so that links and the shell's redirections are seen through."""
    files = {(status.st_dev, status.st_ino) for status in outputs if stat.S_ISREG(status.st_mode)}
    for source in sources if files else ():
        status = source.stat()
        if status and (status.st_dev, status.st_ino) in files:
            raise PsdError(f"The output would overwrite the input {source.name}. Write it somewhere else.")


@contextmanager
def replacing(path: Path, *, keep_partial: bool = False) -> Iterator[IO[bytes]]:
    """A stream to a file beside `path`, which takes its place once it is complete."""
    if path.exists() and not path.is_file():  # such as /dev/null, or a named pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = "" if keep_partial else "."
    partial = path.with_name(f"{hidden}{path.name}.{secrets.token_hex(3)}.partial")
    with partial.open("xb") as stream:
        try:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        except BaseException:
            if keep_partial:
                logger.warning("%s was not written. The work finished so far is in %s.", path, partial)
            else:
                partial.unlink()
            raise
    partial.replace(path)
