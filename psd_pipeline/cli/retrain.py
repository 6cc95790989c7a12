"""Refit one frameset's classifier after a guideline change."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..errors import PsdError
from .options import add_data, add_model


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("frameset", nargs="?", help="the frame file's name, such as kick")
    what.add_argument("--replay", metavar="DIR", help="apply all of this retrained model's changes to --model")
    parser.add_argument("--examples", type=Path, metavar="FILE", help="CSV, TSV or JSON Lines with text and roleset")
    parser.add_argument("--frame-file", type=Path, metavar="XML", help="the edited frame file")
    parser.add_argument(
        "--map",
        type=_pair,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="rename or merge a roleset (kick.03=kick.01), or renumber a role (kick.01:ARG1=ARG3); repeatable",
    )
    add_model(parser)
    add_data(parser, "learn the old senses again from the corpora in this folder")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="the new model folder")


def run(arguments: Namespace) -> None:
    from ..retraining.api import replay, retrain

    if len(dict(arguments.map)) < len(set(arguments.map)):
        raise PsdError("--map sends one roleset to two. To split a sense, give examples of the new one.")
    if arguments.replay and (arguments.examples or arguments.frame_file or arguments.map):
        raise PsdError("--replay takes only --model, --data and --output.")
    if arguments.replay:
        print(
            *replay(arguments.replay, output=arguments.output, model=arguments.model, data=arguments.data),
            sep="\n\n",
        )
        return
    given = {name: getattr(arguments, name) for name in ("output", "examples", "frame_file", "model", "data")}
    print(retrain(arguments.frameset, mapping=dict(arguments.map), **given))


def _pair(text: str) -> tuple[str, str]:
    old, _, new = map(str.strip, text.partition("="))
    if not (old and new):
        raise ArgumentTypeError(f"{text!r} is not of the form kick.03=kick.01")
    return old, new
