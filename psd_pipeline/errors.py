"""The errors that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class PsdError(ValueError):
    """Something that the user gave us can't be used. The message says what, and how to mend it."""


class ModelError(PsdError):
    """A model is missing, damaged, or from a newer release."""


class InputError(PsdError):
    """A fault at a known place in a file."""

    def __init__(self, path: Path | str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.cause}"


@contextmanager
def needing_extra(extra: str, job: str) -> Iterator[None]:
    """Turn a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PsdError(f"{job} needs {error.name}. Install the extra: psd-pipeline[{extra}].") from None
