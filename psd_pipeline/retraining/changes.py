"""One guideline change, as the user gives it and as a model keeps it for later."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..corpora.examples import Example, parse_example
from ..folders import Files


@dataclass(frozen=True)
class Change:
    """`mapping` takes old IDs to new ones, and `ROLESET:ARGn` to a role's new label."""

    frameset: str
    examples: list[Example] = field(default_factory=list)
    mapping: Mapping[str, str] = field(default_factory=dict)
    frame_file: bytes | None = None
    frame_path: Path = Path()
    from_corpora: bool = False


def with_change(files: Files, change: Change) -> dict[str, bytes]:
    """A model's files and the record of one more change."""
    stem = f"change-{len(_records(files)) + 1:03}"
    examples = [{"text": example.marked, "roleset": example.roleset or "-"} for example in change.examples]
    record = {
        "frameset": change.frameset,
        "map": dict(change.mapping),
        "from_corpora": change.from_corpora,
        "examples": examples,
    }
    added = {f"{stem}.json": json.dumps(record, indent=1, ensure_ascii=False).encode()}
    if change.frame_file is not None:
        added[f"{stem}-{change.frameset}.xml"] = change.frame_file
    return {**files, **added}


def stored_changes(files: Files, folder: Path) -> Iterator[Change]:
    """The changes that a model went through, oldest first."""
    for name in _records(files):
        record = json.loads(files[name])
        frame_name = f"{name.removesuffix('.json')}-{record['frameset']}.xml"
        examples = [parse_example(row["text"], row["roleset"], folder / name, 0) for row in record["examples"]]
        yield Change(
            record["frameset"],
            examples,
            record["map"],
            files.get(frame_name),
            folder / frame_name,
            record["from_corpora"],
        )


def _records(files: Files) -> list[str]:
    return sorted(
        (name for name in files if re.fullmatch(r"change-\d+\.json", name)),
        key=lambda name: (len(name), name),
    )
