"""Score a model on a named corpus or on your own labelled file."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .options import add_data, add_model

_ROWS = {
    "predicates": "Gold predicates",
    "roleset_f1": "Roleset F1",
    "argument_f1": "Argument F1",
    "balanced_accuracy": "Balanced accuracy",
    "pla": "PLA",
    "ppc": "PPC",
    "tla": "TLA",
    "sla": "SLA",
    "calibration_error": "Calibration error",
}
_COLUMNS = {
    "verbs": "verbs",
    "nouns": "nouns",
    "adjectives": "adjectives",
    "flagged": "with X flags",
    "baseline": "most frequent",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        help="ewt-dev, ewt-test, frames-dev, little-prince, ontonotes-test, an examples file or a CoNLL file; "
        "for WordNet senses raganato-all, semeval2007, senseval2, senseval3, semeval2013 or semeval2015",
    )
    add_model(parser)
    parser.set_defaults(model=None)  # it depends on the corpus
    add_data(parser)
    parser.add_argument(
        "--host",
        metavar="PIPELINE",
        help="the spaCy pipeline to run first (default: en_core_web_sm for the paper's models, else none)",
    )
    parser.add_argument("--answers", type=Path, metavar="FILE", help="another system's sense keys, to score them")
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")


def run(arguments: Namespace) -> None:
    from ..evaluation import evaluate

    scores = evaluate(
        arguments.corpus, model=arguments.model, data=arguments.data, host=arguments.host, answers=arguments.answers
    )
    report = _sense_report if "sense_f1" in scores else _report
    print(json.dumps(scores, indent=1) if arguments.json else "\n".join(report(arguments.corpus, scores)))


def _report(corpus: str, scores: Mapping[str, Any]) -> Iterator[str]:
    columns = {"all": scores} | {title: scores[key] for key, title in _COLUMNS.items() if key in scores}
    yield f"{corpus}: {scores['sentences']:,} sentences"
    if "recipe" in scores:
        yield f"Model: {scores['recipe']}, from the train list. Input: gold predicates, roles and trees."
        if skeletons := scores["sentences"] - scores["sentences_with_words"]:
            yield f"{skeletons:,} sentences have no words, which makes all scores easier than the paper's."
    yield from (f"Skipped: {count:,} {what}" for what, count in scores["skipped"].items())
    yield "\n" + " " * 18 + "".join(f"{title:>15}" for title in columns)
    for key, title in _ROWS.items():
        if scores.get(key) is not None:
            yield f"{title:18}" + "".join(f"{_cell(column.get(key)):>15}" for column in columns.values())
    if scores["confusions"]:
        yield "\nCommonest confusions (gold -> predicted)"
        yield from (
            f"{row['count']:6}  {row['gold'] or '-'} -> {row['predicted'] or '-'}" for row in scores["confusions"]
        )


def _sense_report(corpus: str, scores: Mapping[str, Any]) -> Iterator[str]:
    yield f"{corpus:18}{'instances':>15}{'F1':>15}{'first sense':>15}"
    for title, row in scores["groups"].items():
        yield f"{title.replace('_', ' '):18}{row['instances']:15,}{row['f1']:15.2f}{row['baseline']:15.2f}"


def _cell(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,}" if isinstance(value, int) else f"{value:.{3 if 0 < value < 1 else 2}f}"
