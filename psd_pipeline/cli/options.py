"""Options that several commands take."""

from argparse import ArgumentParser
from pathlib import Path


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default="default", metavar="DIR", help="a model folder or a shipped model's name")


def add_data(parser: ArgumentParser, meaning: str = "the folder of corpora (default: the download cache)") -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help=meaning)
