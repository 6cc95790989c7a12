"""Score WordNet senses on the test sets of Raganato, Camacho-Collados and Navigli."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from ..corpora.raganato import TEST_SETS, Text, Word, read_keys, read_test_set
from ..errors import InputError, needing_extra
from ..folders import WSD_MODEL, Files, find_model, read_folder, read_manifest
from .index import INDEX_FILE, WORDNET_POS, SenseIndex
from .pipe import WsdPipe

SENSE_CORPORA = {"raganato-all": "ALL", "all": "ALL"} | {name: name for name in TEST_SETS}
_POS_NAMES = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives", "ADV": "adverbs"}
_UNIVERSAL = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"}

Answers = Mapping[str, Sequence[str]]


def evaluate_senses(name: str, model: str | Path | None, data: Path | None, answers: Path | None) -> dict[str, Any]:
    """F1 on one of `SENSE_CORPORA`, of a model or a file of answers. `baseline` is that of the first senses."""
    texts = read_test_set(SENSE_CORPORA[name], data)
    instances = [word for text in texts for sentence in text for word in sentence if word.id]
    folder = find_model(model or WSD_MODEL)
    files = read_folder(folder)
    given = _read_answers(answers, instances) if answers else _model_answers(folder, files, texts)
    index = SenseIndex.from_bytes(files[INDEX_FILE])
    first = {
        word.id: [index.keys[sense] for sense in index.senses(word.lemma, WORDNET_POS.get(word.pos, ""))[:1]]
        for word in instances
    }
    groups = {"all": instances}
    groups |= {title: [word for word in instances if word.id.startswith(f"{title}.")] for title in TEST_SETS}
    groups |= {title: [word for word in instances if word.pos == pos] for pos, title in _POS_NAMES.items()}
    groups["most_frequent"] = [word for word in instances if set(first[word.id]) & set(word.keys)]
    groups["less_frequent"] = [word for word in instances if not set(first[word.id]) & set(word.keys)]
    scores = {
        title: {"instances": len(group), "f1": sense_f1(group, given), "baseline": sense_f1(group, first)}
        for title, group in groups.items()
        if group
    }
    return {"sense_f1": scores["all"]["f1"], "groups": scores}


def sense_f1(instances: Sequence[Word], answers: Answers) -> float:
    """The sets' own measure: any gold key is right, and several answers share one instance's credit."""
    given = [(word.keys, set(answers[word.id])) for word in instances if answers.get(word.id)]
    right = sum(len(keys.intersection(gold)) / len(keys) for gold, keys in given)
    return round(200 * right / (len(given) + len(instances)), 2)


def _read_answers(path: Path, instances: Sequence[Word]) -> Answers:
    answers = read_keys(path)
    if not answers.keys() & {word.id for word in instances}:
        sample = f"{instances[0].id} {instances[0].keys[0]}"
        raise InputError(path, None, f'it answers none of this test set\'s instances. A line reads "{sample}".')
    return answers


def _model_answers(folder: Path, files: Files, texts: Sequence[Text]) -> Answers:
    if encoder := read_manifest(files).get("frozen_encoder"):
        with needing_extra("train", "A model with a frozen encoder"):
            from ..training.wsd.frozen import frozen_answers
        return frozen_answers(files, encoder, texts)
    return pipe_answers(WsdPipe("wsd", folder), texts)


def pipe_answers(pipe: WsdPipe, texts: Sequence[Text]) -> Answers:
    """Each sentence is a Doc with the corpus's tokens, lemmas and parts of speech."""
    vocab = spacy.blank("en").vocab
    sentences = [sentence for text in texts for sentence in text]
    docs = (
        Doc(
            vocab,
            [word.text for word in sentence],
            lemmas=[word.lemma for word in sentence],
            pos=[_UNIVERSAL.get(word.pos, word.pos) for word in sentence],
            sent_starts=[place == 0 for place in range(len(sentence))],
        )
        for sentence in sentences
    )
    return {
        word.id: token._.sense_key.split()
        for sentence, doc in zip(sentences, pipe.pipe(docs))
        for word, token in zip(sentence, doc)
        if word.id
    }
