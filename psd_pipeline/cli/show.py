"""Look up a word's rolesets, or one roleset's roles and examples."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import PsdError
from .options import add_data, add_model

if TYPE_CHECKING:
    from ..lexicon import LexiconEntry

_PARTS_OF_SPEECH = {"v": "verb", "n": "noun", "j": "adjective", "r": "adverb", "l": "light verb"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="+",
        metavar="WORD_OR_ROLESET",
        help="a word or phrase (sold, gave up) or an ID (sell.01)",
    )
    add_model(parser)
    add_data(parser, "the data folder that has PropBank's frames (default: the download cache)")
    parser.add_argument("--frames", type=Path, metavar="DIR", help="a folder of frame files to read instead")


def run(arguments: Namespace) -> None:
    from ..corpora.data import FRAMES, locate
    from ..lexicon import Lexicon

    frames = arguments.frames or (locate(FRAMES, arguments.data) if arguments.data else None)
    lexicon, query = Lexicon(arguments.model, frames=frames), " ".join(arguments.query)
    entries = [lexicon.roleset(query)] if query in lexicon else lexicon.rolesets(query)
    if not entries:
        raise PsdError(lexicon.why_not_found(query))
    print("\n\n".join("\n".join(_lines(entry, in_full=len(entries) == 1)) for entry in entries))
    if undefined := [entry.id for entry in entries if not entry.definition]:
        if lexicon.frames_folder:
            print(f"\n{lexicon.frames_folder} has no definition of {', '.join(undefined)}.")
        else:
            print("\nFor definitions, role descriptions and PropBank's examples, run `psd download frames`")
            print("or name a folder of frame files with --frames.")


def _lines(entry: "LexiconEntry", *, in_full: bool) -> Iterator[str]:
    """In a list of rolesets, each has one example at most."""
    yield f"{entry.id}  {entry.definition}".rstrip()
    aliases = (
        alias.text.replace("_", " ") + (f" ({_PARTS_OF_SPEECH[alias.pos]})" if alias.pos in _PARTS_OF_SPEECH else "")
        for alias in entry.aliases
    )
    roles = entry.roles if any(entry.roles.values()) else {"Roles": ", ".join(entry.roles)}
    rows = {
        "Aliases": ", ".join(aliases),
        **roles,
        "VerbNet": ", ".join(entry.verbnet),
        "FrameNet": ", ".join(entry.framenet),
        "Example": entry.sentence and f"{entry.sentence} (model-written)",
    }
    yield from (f"  {title:10}{value}".rstrip() for title, value in rows.items() if value or title in entry.roles)
    for example in entry.examples if in_full else entry.examples[: 0 if entry.sentence else 1]:
        yield f"  {'Example':10}{example.text}"
        if in_full:
            yield from (f"{'':14}{argument.label:10}{argument.text}" for argument in example.arguments)
