"""PropBank rolesets and semantic roles for spaCy: `nlp.add_pipe("roleset")`.

spaCy imports this package for every pipeline, so each public name is loaded when it is first used.
"""

from importlib import import_module
from typing import Any

from .errors import InputError, ModelError, PsdError

_HOMES = {
    "Lexicon": "lexicon",
    "evaluate": "evaluation",
    "register_extensions": "extensions",
    "render": "viewer",
    "replay": "retraining.api",
    "retrain": "retraining.api",
    "to_allennlp": "allennlp.output",
}
__all__ = ["InputError", "ModelError", "PsdError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
