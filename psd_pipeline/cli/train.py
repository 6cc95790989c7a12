"""Build a model from corpora. Run the same command again to go on after an interruption."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PsdError
from .options import add_data


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("recipe", choices=["default", "quick"], help="quick has no teacher and few epochs")
    add_data(parser)
    parser.add_argument("--output", type=Path, required=True, metavar="DIR", help="the new model folder")
    parser.add_argument(
        "--corpus",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a CoNLL file to learn from as well",
    )
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: Namespace) -> None:
    try:
        from ..training.recipes import RECIPES, train
    except ModuleNotFoundError as error:
        raise PsdError(
            f"Training an encoder needs {error.name}. Install the extra: psd-pipeline[train]."
        ) from None
    recipe = RECIPES[arguments.recipe]._replace(seed=arguments.seed)
    train(recipe, arguments.output, data=arguments.data, corpora=arguments.corpus)
