"""Build the index of roleset IDs, aliases, role numbers and class links from PropBank's frame files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .options import add_data


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="the folder for index.json")


def run(arguments: Namespace) -> None:
    from ..corpora.data import FRAMES, OLD_FRAMES, locate
    from ..frames import read_frames
    from ..inventory import INDEX_FILE, Inventory

    inventory = Inventory.from_frames(*(read_frames(locate(name, arguments.data)) for name in (FRAMES, OLD_FRAMES)))
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / INDEX_FILE).write_bytes(inventory.to_bytes())
    carried = sum(map(bool, inventory.dropped.values()))
    print(f"{len(inventory.rolesets):,} rolesets. Of {len(inventory.dropped)} dropped IDs, {carried} have a successor.")
