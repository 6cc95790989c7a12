"""The English Web Treebank: Universal Dependencies' words joined to PropBank's skeletons."""

from collections import Counter
from pathlib import Path

from ..records import Sentence
from .data import EWT, SKELETONS, locate
from .skeletons import read_columns, split_list


def read_ewt(split: str, data: Path | None, skipped: Counter[str]) -> list[Sentence]:
    """The sentences of `train`, `dev` or `test`. Those that don't line up are counted in `skipped`."""
    skeletons = locate(SKELETONS, data) / "data" / "google" / "ewt"
    sources = locate(EWT, data) / "not-to-release" / "sources"
    joined = []
    for document in split_list(f"ewt.{split}", data):
        genre, _, name = document.split("/")
        skeleton = skeletons / f"{document}.gold_skel"
        if not skeleton.exists():
            skipped["EWT documents without a skeleton"] += 1
            continue
        labelled = list(read_columns(skeleton, skipped))
        worded = _word_rows(sources / genre / f"{name}.conllu")
        if len(labelled) != len(worded):
            skipped["EWT documents whose number of sentences differs from the skeleton's"] += 1
            continue
        for sentence, rows in zip(labelled, worded):
            if len(rows) != len(sentence.words):
                skipped["EWT sentences whose length differs from the skeleton's"] += 1
                continue
            sentence.words = [row[1] for row in rows]
            sentence.lemmas = [row[2].lower() for row in rows]
            for predicate in sentence.predicates:
                predicate.lemma = sentence.lemmas[predicate.index]
            joined.append(sentence)
    return joined


def _word_rows(path: Path) -> list[list[list[str]]]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    tables = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[row for row in table if row[0].isdigit()] for table in tables]
