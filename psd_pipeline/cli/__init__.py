"""The `psd` command. Each subcommand's module imports its machinery only when it runs, so that help is quick."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from ..errors import PsdError
from . import annotate, download, evaluate, index, retrain, show, train

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="psd", description="PropBank rolesets and roles, and WordNet senses.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (annotate, evaluate, retrain, train, show, download, index):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("psd_pipeline").setLevel(logging.INFO)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
    except (PsdError, OSError) as error:
        print(f"psd: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
