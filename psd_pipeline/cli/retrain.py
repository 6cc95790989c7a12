"""retrain."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None: ...


def run(arguments: Namespace) -> None:
    raise NotImplementedError
