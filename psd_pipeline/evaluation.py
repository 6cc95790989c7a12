"""Run the public pipes on a labelled corpus and score what they wrote into the Docs."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .annotating.hosts import load_host
from .classifiers import CLASSIFIERS_FILE
from .corpora.data import FRAMES, locate
from .corpora.ewt import read_ewt
from .corpora.examples import Example, read_examples
from .corpora.frame_examples import fingerprint, is_frames_dev, read_frame_examples
from .corpora.little_prince import read_little_prince
from .corpora.marking import on_alias
from .corpora.ontonotes import TEST_LISTS, read_ontonotes
from .corpora.skeletons import read_columns
from .errors import InputError, PsdError
from .folders import DEFAULT_MODEL, with_manifest
from .frames import read_frames
from .gold_evaluation import score_on_gold
from .inventory import is_light
from .model import Model
from .pipes import RolesetPipe
from .records import Predicate, Sentence
from .scores import doc_sentence, score
from .wsd.evaluation import SENSE_CORPORA, evaluate_senses

logger = logging.getLogger(__name__)

CORPORA = ("ewt-train", "ewt-dev", "ewt-test", "frames-dev", "little-prince")
ONTONOTES_TEST = "ontonotes-test"
_PAPER_RECIPE = "paper-pos-dep"
_PAPER_HOST = "en_core_web_sm"
_COLUMN_SUFFIXES = (".conll", ".gold_conll")


def evaluate(
    corpus: str | Path,
    *,
    model: str | Path | None = None,
    data: Path | None = None,
    host: str | None = None,
    answers: Path | None = None,
) -> dict[str, Any]:
    """All the scores on a named corpus or a file. `baseline` has them for each word's most frequent sense.

    `model` defaults to the default model. For `ontonotes-test`, which every shipped model has learnt from,
    `paper-pos-dep` is trained on the paper's split instead. A paper model's default `host` is en_core_web_sm.
    On a test set of WordNet senses, the model is `wsd`, and `answers` may name a file of keys to score instead.
    """
    name = str(corpus).lower().replace("_", "-")
    if name in SENSE_CORPORA and not Path(corpus).is_file():
        if host or (model and answers):
            raise PsdError(f"{corpus} has its own lemmas, so it takes no host, and either a model or answers.")
        return evaluate_senses(name, model, data, answers and Path(answers))
    if answers:
        raise PsdError(f"Answers can be scored only on the sets of WordNet senses: {', '.join(SENSE_CORPORA)}.")
    if str(corpus).replace("_", "-") == ONTONOTES_TEST:
        if host:
            raise PsdError(f"{ONTONOTES_TEST} is scored on its gold annotations, so it takes no host pipeline.")
        return _evaluate_on_ontonotes(model, data)
    model = model or DEFAULT_MODEL
    loaded = Model.load(model)
    nlp = load_host(host or (None if loaded.encoder_id else _PAPER_HOST))
    nlp.add_pipe("srl", config={"model": str(model) if loaded.encoder_id else DEFAULT_MODEL})
    nlp.add_pipe("roleset", config={"model": str(model)})
    skipped: Counter[str] = Counter()
    gold, docs = _corpus(str(corpus), nlp, loaded, data, skipped)
    if not gold:
        raise PsdError(f"{corpus} has no labelled sentences.")
    docs = list(nlp.pipe(docs))
    scores = score(gold, [doc_sentence(doc) for doc in docs], loaded.inventory)
    by_frequency = RolesetPipe("baseline", most_frequent_sense(loaded)).pipe(docs)
    baseline = score(gold, [doc_sentence(doc) for doc in by_frequency], loaded.inventory)
    del baseline["confusions"]
    return {**scores, "baseline": baseline, "skipped": dict(skipped)}


def most_frequent_sense(model: Model) -> Model:
    """The model with nothing left of its classifiers but frequencies and the kind of alias match."""
    classifiers = model.chooser.classifiers
    weights = {
        roleset: replace(own, vector=0 * own.vector, features=own.features[:0], values=own.values[:0])
        for roleset, own in classifiers.weights.items()
    }
    files = {**model.files, CLASSIFIERS_FILE: replace(classifiers, weights=weights).to_bytes()}
    return Model(with_manifest(files, model.settings))


def read_corpus(name: str, data: Path | None, skipped: Counter[str]) -> list[Sentence]:
    """One of CORPORA."""
    if name == "frames-dev":
        held_out = list(filter(is_frames_dev, read_frame_examples(read_frames(locate(FRAMES, data)).values(), skipped)))
        trained = {fingerprint(sentence.words) for sentence in read_ewt("train", data, Counter())}
        unseen = [sentence for sentence in held_out if fingerprint(sentence.words) not in trained]
        skipped["frame examples that are also in EWT train"] += len(held_out) - len(unseen)
        return unseen
    return read_little_prince(data) if name == "little-prince" else read_ewt(name.removeprefix("ewt-"), data, skipped)


def _evaluate_on_ontonotes(name: str | Path | None, data: Path | None) -> dict[str, Any]:
    model = _held_out_model(name, data)
    skipped: Counter[str] = Counter()
    gold = read_ontonotes(TEST_LISTS, data, model.aliases, skipped)
    baseline = score_on_gold(gold, most_frequent_sense(model))
    del baseline["confusions"]
    return {
        "recipe": model.settings["recipe"],
        "sentences_with_words": sum(all(sentence.words) for sentence in gold),
        **score_on_gold(gold, model),
        "baseline": baseline,
        "skipped": dict(skipped),
    }


def _held_out_model(name: str | Path | None, data: Path | None) -> Model:
    """A model that hasn't seen the paper's test set."""
    if name is None:
        from .training.paper import train_paper_model  # only here, since scikit-learn is slow to import

        logger.info(f"The shipped models have learnt from {ONTONOTES_TEST}, so one is trained without it.")
        return Model(train_paper_model(_PAPER_RECIPE, data=data))
    model = Model.load(name)
    if model.settings.get("ontonotes_split") != "train":
        recipe = model.settings.get("recipe", _PAPER_RECIPE)
        raise PsdError(
            f"The model {name} has learnt from {ONTONOTES_TEST}, so its scores there would be too high. "
            f"Leave out --model, or name a folder made by `psd train {recipe} --split train --output DIR`."
        )
    return model


def _corpus(
    name: str, nlp: Language, model: Model, data: Path | None, skipped: Counter[str]
) -> tuple[list[Sentence], list[Doc]]:
    path = Path(name)
    if name.replace("_", "-") in CORPORA:
        gold = read_corpus(name.replace("_", "-"), data, skipped)
    elif not path.is_file():
        names = ", ".join([*CORPORA, ONTONOTES_TEST, *SENSE_CORPORA])
        raise PsdError(f"{name} is neither a file nor one of the corpora {names}.")
    elif path.suffix in _COLUMN_SUFFIXES:
        gold = list(read_columns(path))
    else:
        return _examples(path, nlp, model)
    if not all(all(sentence.words) for sentence in gold):
        raise PsdError(f"{name} is a skeleton: it has no words to label.")
    return gold, [_one_sentence(nlp, sentence.words) for sentence in gold]


def _one_sentence(nlp: Language, words: Sequence[str]) -> Doc:
    return Doc(nlp.vocab, list(words), sent_starts=[index == 0 for index in range(len(words))])


def _on_predicate(example: Example, model: Model) -> Example:
    """The model's aliases may be what is wrong, so a word that isn't one is reported and still scored."""
    if example.roleset not in model.inventory.rolesets or is_light(example.roleset):
        return example
    if narrowed := on_alias(example, [example.roleset], model.aliases):
        return narrowed
    logger.warning(InputError(example.path, example.line, f"the marked word is no alias of {example.roleset}."))
    return example


def _examples(path: Path, nlp: Language, model: Model) -> tuple[list[Sentence], list[Doc]]:
    examples = [_on_predicate(example, model) for example in read_examples(path, model.inventory)]
    docs = [nlp.make_doc(example.text) for example in examples]
    gold = [
        Sentence(
            [token.text for token in doc],
            [Predicate(example.token(doc).i, roleset=example.roleset)],
            complete=False,
            has_roles=False,
        )
        for example, doc in zip(examples, docs)
    ]
    return gold, docs
