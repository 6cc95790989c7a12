"""The Little Prince with some of its predicates' rolesets, from the UMR project. For evaluation only."""

import json
from pathlib import Path

from ..records import Predicate, Sentence
from .data import LITTLE_PRINCE, locate


def read_little_prince(data: Path | None) -> list[Sentence]:
    lines = (locate(LITTLE_PRINCE, data) / "little_prince.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Sentence(
            row["tokens"],
            [Predicate(label["i"], roleset=label["roleset"]) for label in row["preds"]],
            complete=False,
            has_roles=False,
        )
        for row in map(json.loads, lines)
    ]
