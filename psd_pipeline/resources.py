"""Where the package's data and the user's cache are."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs


def package_folder(name: str) -> Path:
    """One of the data folders in the wheel: `models`, `propbank_frames`, `rules` or `written`."""
    return Path(str(files(f"psd_pipeline.{name}")))


def read_table(name: str) -> list[list[str]]:
    """The tab-separated rows of a file in `rules/`, without comments and blank lines."""
    lines = (package_folder("rules") / name).read_text(encoding="utf-8-sig").splitlines()
    rows = (line for line in lines if line.strip() and not line.startswith("#"))
    return [[cell.strip() for cell in row.split("\t")] for row in rows]


def read_words(name: str) -> frozenset[str]:
    """All the words of a list in `rules/`."""
    return frozenset(word for row in read_table(name) for cell in row for word in cell.split())


def cache_folder() -> Path:
    """Where downloads and unpacked archives go. The variable `PSD_CACHE` moves it."""
    return Path(os.environ.get("PSD_CACHE") or platformdirs.user_cache_dir("psd-pipeline"))
