"""A million words through `nlp.pipe` and `psd annotate`, with speed and resident memory at each tenth."""

import json
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from plain_install import PSD, hide_pytorch
from texts import add_source, count_words, paragraphs, short_texts, take, write_jsonl

from psd_pipeline.errors import PsdError


def pipe_lines(source: Path, model: str) -> None:
    """Print a line for each text that `nlp.pipe` has finished, as `psd annotate` does."""
    hide_pytorch()
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", config={"model": model})
    with source.open(encoding="utf-8") as lines:
        for _ in nlp.pipe(json.loads(line)["text"] for line in lines):
            print(flush=True)


def watch(title: str, command: list, sizes: list[int]) -> None:
    """Run a command that prints one line a text. `sizes` has each text's number of words."""
    print(f"\n{title}\n\n| Words | Words/s since the row before | Resident MB |\n| ---: | ---: | ---: |")
    started = earlier_time = time.perf_counter()
    earlier_words = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for words in _tenths(process.stdout, sizes):
            now = time.perf_counter()
            speed = (words - earlier_words) / (now - earlier_time)
            print(f"| {words:,} | {speed:,.0f} | {_resident_megabytes(process.pid)} |", flush=True)
            earlier_words, earlier_time = words, now
    if process.returncode:
        raise PsdError(f"{title} failed.")
    seconds = time.perf_counter() - started
    print(f"\n{seconds:,.1f} s in all, start-up included: {sum(sizes) / seconds:,.0f} words/s.")


def _tenths(lines: Iterable[bytes], sizes: list[int]) -> Iterator[int]:
    total, words = sum(sizes), 0
    for _, size in zip(lines, sizes):
        words += size
        if words * 10 // total > (words - size) * 10 // total:
            yield words


def _resident_megabytes(process: int) -> str:
    kibibytes = subprocess.run(["ps", "-o", "rss=", "-p", str(process)], capture_output=True).stdout.strip()
    return f"{int(kibibytes) * 1024 / 1e6:,.0f}" if int(kibibytes or 0) else "ended"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_source(parser)
    parser.add_argument("--model", default="default", help="the plugin's model")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--pipe", type=Path, metavar="JSONL", help="only run nlp.pipe on this file, unmeasured")
    options = parser.parse_args()
    if options.pipe:
        pipe_lines(options.pipe, options.model)
        return
    corpora = chain(paragraphs(options.data, options.file), short_texts(options.data, options.file))
    texts = take(corpora, options.words)
    sizes = [count_words([text]) for text in texts]
    with tempfile.TemporaryDirectory() as scratch:
        source, model = Path(scratch, "texts.jsonl"), ["--model", options.model]
        write_jsonl(texts, source)
        watch("`nlp.pipe`", [sys.executable, __file__, "--pipe", source, *model], sizes)
        watch("`psd annotate --format jsonl`", [*PSD, "annotate", source, "--format", "jsonl", *model], sizes)


if __name__ == "__main__":
    try:
        main()
    except (PsdError, OSError) as error:
        sys.exit(f"million.py: {error}")
