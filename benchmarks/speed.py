"""Time this plugin, en_core_web_sm and, on request, AllenNLP. Each measurement has a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from allennlp_environment import driver_command, untrained_archive
from plain_install import PSD
from texts import add_source, count_words, paragraphs, short_texts, take, write_jsonl

from psd_pipeline.errors import PsdError

CASES = ("start", "sentence", "pipe", "processes", "book", "annotate")
WORDS = {
    "start": 1,
    "sentence": 3_000,
    "pipe": 50_000,
    "processes": 50_000,
    "book": 100_000,
    "annotate": 50_000,
}
ALLENNLP_WORDS = 1_500
ALLENNLP_CALLS = 10  # as in the driver
TIMED_CASE = Path(__file__).with_name("timed_case.py")

PLUGIN, WSD = "`roleset`", "`wsd`"
SMALL, ALLENNLP, LOADER = "en_core_web_sm", "AllenNLP 2.10.1", "`srl`, same archive"


class Benchmark:
    """`rows` maps each row's title to its cells by system."""

    def __init__(self, options: Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.input, self.output = scratch / "texts.json", scratch / "times.json"
        self.short_texts = short_texts(options.data, options.file)
        self.rows: dict[str, dict[str, str]] = {}
        self.notes: list[str] = []

    def run_case(self, case: str) -> None:
        words = round(WORDS[case] * self.options.scale)
        if case == "book":
            texts = ["\n\n".join(take(paragraphs(self.options.data, self.options.file), words))]
        else:
            texts = take(self.short_texts, words)
        if case == "annotate":
            self.record(PLUGIN, case, texts, self.annotate(texts))
            self.record(WSD, case, texts, self.annotate(texts, "--wsd"))
            return
        for system in (PLUGIN, WSD, SMALL):
            self.record(system, case, texts, self.timed(system, case, texts))

    def run_allennlp(self) -> None:
        """AllenNLP is too slow for the other cases' texts, so all four systems get one small sample."""
        texts = take(self.short_texts, round(ALLENNLP_WORDS * self.options.scale))
        archive = str(self.options.archive.resolve() if self.options.archive else untrained_archive())
        theirs = self.measure(ALLENNLP, driver_command("predict", archive, self.input, self.output), texts)
        for case in ("start", "sample calls", "sample"):
            self.record(ALLENNLP, case, texts, theirs)
        for system in (PLUGIN, SMALL, LOADER):
            calls = self.timed(system, "sentence", texts[:ALLENNLP_CALLS], archive)
            if system == LOADER:
                self.record(system, "start", texts, calls)
            self.record(system, "sample calls", texts, calls)
            self.record(system, "sample", texts, self.timed(system, "pipe", texts, archive))
        # Only now, since a process starts with the peak memory of the one that made it.
        from allennlp_parity import paired_frames

        pairs = paired_frames(archive, theirs["predictions"])
        same = sum(their_frame == our_frame for their_frame, our_frame in pairs)
        self.notes.append(f"With AllenNLP's tokens, `srl` gave its very tags to {same} of {len(pairs)} predicates.")

    def timed(self, system: str, case: str, texts: list[str], archive: str = "") -> dict:
        models = {
            PLUGIN: ("roleset", self.options.model),
            WSD: ("wsd", "wsd"),
            SMALL: ("spacy", SMALL),
            LOADER: ("archive", archive),
        }
        command = [sys.executable, TIMED_CASE, *models[system], case, self.input, self.output]
        return self.measure(f"{system}, {case}", command, texts)

    def measure(self, name: str, command: list, texts: list[str]) -> dict:
        self.input.write_text(json.dumps(texts))
        megabytes = _peak_megabytes(name, command)
        return {**json.loads(self.output.read_text()), "megabytes": megabytes}

    def annotate(self, texts: list[str], *options: str) -> dict:
        source = self.scratch / "texts.jsonl"
        write_jsonl(texts, source)
        started = time.perf_counter()
        _peak_megabytes(
            "psd annotate", [*PSD, "annotate", source, "--format", "jsonl", "--model", self.options.model, *options]
        )
        return {"seconds": time.perf_counter() - started}

    def record(self, system: str, case: str, texts: list[str], result: dict) -> None:
        words = count_words(texts)
        if case == "start":
            whole = result["import_seconds"] + result["start_seconds"]
            cells = {
                "Start-up: loading and a first sentence, s": f"{result['start_seconds']:.2f}",
                "Start-up, with importing spaCy or AllenNLP, s": f"{whole:.2f}",
            }
        elif case in ("sentence", "sample calls"):
            calls = len(texts) if case == "sentence" else min(len(texts), ALLENNLP_CALLS)
            title = "`nlp(text)` on one sentence" if case == "sentence" else "Sample, one sentence a call"
            cells = {f"{title}, mean of {calls}, ms": f"{result['call_seconds'] * 1000:,.1f}"}
        else:
            title = {
                "pipe": f"`nlp.pipe` on {len(texts):,} short texts",
                "processes": f"`nlp.pipe`, `n_process=2`, on {len(texts):,} short texts",
                "book": f"One text of {words:,} words",
                "annotate": f"`psd annotate --format jsonl` on {words:,} words, with start-up",
                "sample": f"Sample of {words:,} words, in batches",
            }[case]
            cells = {f"{title}, words/s": f"{words / result['seconds']:,.0f}"}
            if case in ("pipe", "book", "sample"):
                cells[f"{title}, peak MB"] = f"{result['megabytes']:,.0f}"
        for title, cell in cells.items():
            self.rows.setdefault(title, {})[system] = cell

    def report(self) -> str:
        systems = list(dict.fromkeys(system for cells in self.rows.values() for system in cells))
        table = [["", *systems], ["---", *["---:"] * len(systems)]]
        table += [[title, *(cells.get(system, "") for system in systems)] for title, cells in self.rows.items()]
        notes = [
            f"{os.cpu_count()} cores. Words are counted between white space.",
            "PyTorch is hidden from spaCy, as in the plain install, except for an archive.",
            *self.notes,
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in table) + "\n\n" + "\n".join(notes)


def _peak_megabytes(name: str, command: list) -> float:
    """Run a command to its end."""
    print(f"Timing {name}", file=sys.stderr)
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise PsdError(f"{name} failed.")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_source(parser)
    parser.add_argument("--model", default="default", help="the plugin's model")
    parser.add_argument("--cases", nargs="*", choices=CASES, default=CASES, help="default: all")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the amounts of text")
    parser.add_argument("--allennlp", action="store_true", help="add AllenNLP, and `srl` with the same archive")
    parser.add_argument("--archive", type=Path, help="for --allennlp (default: BERT-base with random weights)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        try:
            for case in options.cases:
                benchmark.run_case(case)
            if options.allennlp or options.archive:
                benchmark.run_allennlp()
        finally:
            print(benchmark.report())


if __name__ == "__main__":
    try:
        main()
    except (PsdError, OSError) as error:
        sys.exit(f"speed.py: {error}")
