"""The folder from which an interrupted run goes on."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from ..errors import PsdError


@contextmanager
def checkpoint_folder(output: Path, plan: Any) -> Iterator[Path]:
    """A folder beside `output` for runs of this `plan`, which is removed when one has finished."""
    work = output.resolve().with_name(f"{output.resolve().name}.checkpoints")
    path, description = work / "plan.json", json.dumps(plan, default=str)
    if work.exists() and not (path.exists() and path.read_text(encoding="utf-8") == description):
        raise PsdError(f"{work} is not from this recipe and data. Remove it, or name another output.")
    work.mkdir(parents=True, exist_ok=True)
    path.write_text(description, encoding="utf-8")
    yield work
    shutil.rmtree(work)


def save(state: Any, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)
