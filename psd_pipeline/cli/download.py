"""Fetch PropBank's frames and the corpora into the download cache."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from .options import add_data


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a source, such as frames (default: all that training needs)"
    )
    add_data(parser, "the folder to fill (default: the download cache)")
    parser.add_argument("--list", action="store_true", help="list the sources and their licences instead")


def run(arguments: Namespace) -> None:
    if arguments.list:
        print("\n".join(_listing(arguments)))
        return
    from ..corpora.download import download

    download(arguments.names, arguments.data)


def _listing(arguments: Namespace) -> Iterator[str]:
    from ..corpora.catalogue import SOURCES
    from ..corpora.data import data_folder, is_present

    yield f"Data folder: {data_folder(arguments.data)}"
    for name, source in SOURCES.items():
        if is_present(source.folder, arguments.data):
            state = "present"
        else:
            state = "default" if source.is_default else "on request" if source.url else "no download"
        yield f"{name:18}{state:13}{source.about} ({source.licence})"
