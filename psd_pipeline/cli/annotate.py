"""Label text from files, folders or standard input with rolesets and roles."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..errors import PsdError
from ..folders import WSD_MODEL
from .options import add_model

_SUFFIXES = {"text": ".txt", "jsonl": ".jsonl", "conll": ".conll", "docbin": ".spacy", "html": ".html"}
_OWN_FIELDS = ("text", "words", "file", "line", "offset", "sent_id")
_SHARD_CHARACTERS = 1_000_000


def add_arguments(parser: ArgumentParser) -> None:
    reading = parser.add_argument_group("input")
    reading.add_argument("files", nargs="*", metavar="FILE", help="files or folders; - or none for standard input")
    reading.add_argument("--text", action="append", default=[], help="a text to label; may be repeated")
    reading.add_argument(
        "--input-format", choices=["text", "jsonl", "conllu"], help="default: by each file's suffix, or text"
    )
    reading.add_argument("--field", metavar="NAME", help="the JSON field that has the text (default: text)")
    reading.add_argument("--encoding", default="utf-8", help="default: utf-8")

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="a file, or a folder for shards (default: standard output)",
    )
    writing.add_argument("--format", choices=list(_SUFFIXES), help="default: by the output's suffix, or text")
    writing.add_argument(
        "--result-field",
        default="predicates",
        metavar="NAME",
        help="the JSON field to add (default: predicates)",
    )
    writing.add_argument(
        "--senses-field", default="senses", metavar="NAME", help="the one that --wsd adds (default: senses)"
    )
    writing.add_argument(
        "--shard-size",
        type=_positive,
        metavar="CHARACTERS",
        help="write one file for about so much input, and skip those that an earlier run finished",
    )

    add_model(parser)
    parser.add_argument("--wsd", action="store_true", help="add WordNet senses")
    parser.add_argument("--wsd-model", metavar="DIR", help="add them with this model")
    parser.add_argument(
        "--host", metavar="PIPELINE", help="the spaCy pipeline to run first, which the paper's models need"
    )
    workers = parser.add_mutually_exclusive_group()
    workers.add_argument("--jobs", type=_positive, metavar="N", help="run N processes, each with one thread")
    workers.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, and write shards")


def run(arguments: Namespace) -> None:
    output = None if arguments.output == Path("-") else arguments.output
    output_format = arguments.format or _format_of(output)
    shard_size = arguments.shard_size or (_SHARD_CHARACTERS if arguments.scheduler else None)
    names = arguments.files or ([] if arguments.text else ["-"])
    if shard_size and not output:
        raise PsdError("Shards need a folder. Name one with --output.")
    if output_format == "docbin" and not output and sys.stdout.isatty():
        raise PsdError("A DocBin is binary. Name a file for it, such as --output corpus.spacy.")
    if arguments.result_field in _OWN_FIELDS:
        raise PsdError(f"--result-field can't be one of {', '.join(_OWN_FIELDS)}, which the output uses already.")
    wsd_model = arguments.wsd_model or (WSD_MODEL if arguments.wsd else None)
    senses_field = arguments.senses_field if wsd_model and output_format == "jsonl" else None
    if senses_field in (*_OWN_FIELDS, arguments.result_field):
        raise PsdError(f"--senses-field can't be {senses_field}, which the output uses already.")
    if wsd_model and output_format == "conll":
        raise PsdError("PropBank's columns have no place for WordNet senses. Choose another --format, such as jsonl.")
    if "-" in names and sys.stdin.isatty():
        print("Type some text, then Ctrl-D on a line of its own.", file=sys.stderr)

    from ..annotating import runs
    from ..annotating.hosts import longest_text
    from ..annotating.inputs import Source, Texts, find_sources
    from ..annotating.jobs import Job, Setup
    from ..annotating.readers import Reading
    from ..annotating.shards import sharded, write_shards
    from ..annotating.workers import open_runner

    sources = [Source("<text>", "text", content=text) for text in arguments.text]
    sources += find_sources(names, arguments.input_format, "jsonl" if arguments.field else "text")
    if output and shard_size:
        runs.check_folder_output(output, sources, map(Path, arguments.files))
    else:
        runs.check_file_output(output, sources)
    added_field = arguments.result_field if output_format == "jsonl" else None
    reading = Reading(
        longest_text(arguments.host), arguments.encoding, arguments.field or "text", added_field, senses_field
    )
    texts = Texts(sources, reading)
    threads = 1 if arguments.jobs or arguments.scheduler else None
    job = Job(
        Setup.of(arguments.model, arguments.host, wsd_model),
        output_format,
        arguments.result_field,
        threads,
        senses_field,
    )

    with (
        open_runner(arguments.jobs, arguments.scheduler) as runner,
        runs.progress_bar(sources, output) as bar,
    ):
        if output and shard_size:
            write_shards(job, sharded(texts, shard_size), output, _SUFFIXES[output_format], runner, bar.update)
        else:
            runs.write_file(job, texts, output, runner, bar.update)
    if texts.faults:
        raise PsdError(f"Faults in the input, named above: {texts.faults:,}. The rest was labelled.")


def _format_of(output: Path | None) -> str:
    formats = {suffix: name for name, suffix in _SUFFIXES.items()} | {
        ".json": "jsonl",
        ".gold_conll": "conll",
    }
    return formats.get(output.suffix.lower(), "text") if output else "text"


def _positive(value: str) -> int:
    if not value.isdecimal() or not int(value):
        raise ArgumentTypeError(f"must be a whole number from 1 up, not {value}")
    return int(value)
