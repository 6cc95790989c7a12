"""Build a model from corpora. Run the same command again to go on after an interruption."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import PsdError, needing_extra
from .options import add_data

_PAPER_RECIPES = ("paper-pos", "paper-dep", "paper-pos-dep")
_WSD_RECIPES = (
    "wsd",
    "wsd-paper",
    *(f"wsd-paper-{row}" for row in ("k0", "k1", "syntagnet", "precomputed", "glosses")),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recipe",
        choices=["default", "quick", *_PAPER_RECIPES, *_WSD_RECIPES],
        metavar="RECIPE",
        help="%(choices)s. quick has no teacher and few epochs; paper-* need no extra; wsd* are for WordNet senses",
    )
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
    parser.add_argument(
        "--split",
        choices=["train", "all"],
        help="for the paper's recipes: OntoNotes' train list, as in the paper (default), or all of it",
    )
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: Namespace) -> None:
    if arguments.recipe in _PAPER_RECIPES:
        _train_classifiers(arguments)
    elif arguments.split:
        raise PsdError(f"--split is for the recipes {', '.join(_PAPER_RECIPES)}.")
    elif arguments.recipe in _WSD_RECIPES:
        _train_senses(arguments)
    else:
        _train_encoder(arguments)


def _train_classifiers(arguments: Namespace) -> None:
    from ..folders import check_unused, write_folder
    from ..training.paper import train_paper_model

    check_unused(arguments.output)
    files = train_paper_model(
        arguments.recipe,
        split=arguments.split or "train",
        data=arguments.data,
        corpora=arguments.corpus,
        seed=arguments.seed,
    )
    write_folder(files, arguments.output)


def _train_encoder(arguments: Namespace) -> None:
    with needing_extra("train", "Training an encoder"):
        from ..training.recipes import RECIPES, train
    recipe = RECIPES[arguments.recipe]._replace(seed=arguments.seed)
    train(recipe, arguments.output, data=arguments.data, corpora=arguments.corpus)


def _train_senses(arguments: Namespace) -> None:
    name, seed = arguments.recipe, arguments.seed
    if arguments.corpus:
        raise PsdError(f"--corpus takes files of rolesets, which the recipe {name} doesn't learn.")
    with needing_extra("train", "Training a model of WordNet senses"):
        from ..training.wsd.recipes import PAPER_RECIPES, Recipe, train, train_paper
    if name in PAPER_RECIPES:
        train_paper(name, PAPER_RECIPES[name]._replace(seed=seed), arguments.output, data=arguments.data)
    else:
        train(Recipe(seed=seed), arguments.output, data=arguments.data)
