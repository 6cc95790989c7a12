"""Time one system on one case, in a process of its own. `speed.py` runs this.

timed_case.py SYSTEM MODEL CASE TEXTS OUTPUT
"""

import json
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from plain_install import hide_pytorch

FIRST_SENTENCE = "The committee said that it would look into the complaints next week."


def main(system: str, model: str, case: str, texts_file: str, output: str) -> None:
    texts = json.loads(Path(texts_file).read_text(encoding="utf-8"))
    if system != "archive":
        hide_pytorch()
    times = {"import_seconds": _timed(lambda: __import__("spacy"))}
    started = time.perf_counter()
    nlp = _pipeline(system, model)
    nlp(FIRST_SENTENCE)
    times["start_seconds"] = time.perf_counter() - started
    if case == "sentence":
        times["call_seconds"] = _timed(lambda: deque(map(nlp, texts), 0)) / len(texts)
    elif case == "book":
        nlp.max_length = len(texts[0])
        times["seconds"] = _timed(lambda: nlp(texts[0]))
    elif case != "start":
        processes = 2 if case == "processes" else 1
        times["seconds"] = _timed(lambda: deque(nlp.pipe(texts, n_process=processes), 0))
    Path(output).write_text(json.dumps(times))


def _pipeline(system: str, model: str):
    import spacy

    if system in ("roleset", "wsd"):
        nlp = spacy.blank("en")
        nlp.add_pipe(system, config={"model": model})
    elif system == "archive":
        nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner"])  # the parts that AllenNLP runs
        nlp.add_pipe("srl", config={"model": model})
    else:
        nlp = spacy.load(model)
    return nlp


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    main(*sys.argv[1:])
