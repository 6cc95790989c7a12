"""spaCy's entry points. spaCy imports this for every pipeline, so a pipe is imported only when added."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from .errors import PsdError

_SENSES = [
    "token._.roleset",
    "token._.roleset_score",
    "token._.roleset_source",
    "span._.roleset",
    "doc._.roleset",
]
_ROLES = ["token._.predicate", "token._.arguments", "span._.srl", "doc._.srl"]


@Language.factory(
    "srl",
    default_config={"model": "default", "threads": None},
    assigns=_ROLES,
    default_score_weights={"argument_f": 1.0, "argument_p": 0.0, "argument_r": 0.0},
)
def make_srl(nlp: Language, name: str, model: str | Path, threads: int | None) -> Any:
    from .allennlp.pipe import ArchiveSrlPipe

    return _ready(nlp, ArchiveSrlPipe(name, model, threads=threads))


@Language.factory(
    "roleset",
    default_config={"model": "default", "rules": True, "mark_ambiguous": False, "threads": None},
    assigns=_SENSES + _ROLES,
    default_score_weights={"roleset_f": 1.0, "roleset_p": 0.0, "roleset_r": 0.0},
)
def make_roleset(
    nlp: Language, name: str, model: str | Path, rules: bool, mark_ambiguous: bool, threads: int | None
) -> Any:
    from .pipes import RolesetPipe

    return _ready(nlp, RolesetPipe(name, model, rules=rules, mark_ambiguous=mark_ambiguous, threads=threads))


@Language.factory(
    "roleset_rules",
    default_config={"model": "default", "mark_ambiguous": False},
    requires=["token._.predicate"],
    assigns=_SENSES,
)
def make_roleset_rules(nlp: Language, name: str, model: str | Path, mark_ambiguous: bool) -> Any:
    from .pipes import RolesetPipe

    return _ready(nlp, RolesetPipe(name, model, classifiers=False, mark_ambiguous=mark_ambiguous))


@Language.factory(
    "wsd",
    default_config={"model": "wsd", "threads": None},
    assigns=["token._.sense_key", "token._.synset", "token._.wordnet_sense"],
    default_score_weights={"sense_key_acc": 1.0},
)
def make_wsd(nlp: Language, name: str, model: str | Path, threads: int | None) -> Any:
    from .wsd.pipe import WsdPipe

    return _ready(nlp, WsdPipe(name, model, threads=threads))


def _ready(nlp: Language, pipe: Any) -> Any:
    if nlp.lang != "en":
        raise PsdError(
            f'The pipe "{pipe.name}" is for English, and this pipeline\'s language is "{nlp.lang}". '
            'Start from spacy.blank("en") or an English pipeline.'
        )
    pipe.prepare()
    return pipe
