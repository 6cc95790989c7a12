"""The one scorer. It compares predicted sentences with gold ones that have the same tokens."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from .extensions import PREDICATES, get_arguments
from .inventory import Inventory, first_word, shipped_inventory
from .lemmas import part_of_speech
from .records import Argument, Predicate, Sentence

_KINDS = {"v": "verbs", "n": "nouns", "j": "adjectives"}
_CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    """One scored token that is a predicate in the gold sentence, the predicted one, or both."""

    sentence: int
    pos: str
    gold: Predicate | None
    predicted: Predicate | None
    has_roles: bool

    @property
    def truth(self) -> str:
        return self.gold.roleset if self.gold else ""

    @property
    def answer(self) -> str:
        return self.predicted.roleset if self.predicted else ""


def outcomes(gold: Sequence[Sentence], predicted: Sequence[Sentence], inventory: Inventory) -> Iterator[Outcome]:
    """Left out are tokens whose roleset was dropped after PropBank 3.1, and unlisted ones in a partial sentence."""
    for number, (truth, answer) in enumerate(zip(gold, predicted, strict=True)):
        true, found = ({predicate.index: predicate for predicate in s.predicates} for s in (truth, answer))
        for index in sorted(true.keys() | found.keys() if truth.complete else true):
            if index not in true or true[index].roleset not in inventory.dropped:
                pos = part_of_speech(truth.tags[index]) if truth.tags else ""
                yield Outcome(number, pos, true.get(index), found.get(index), truth.has_roles)


def score(gold: Sequence[Sentence], predicted: Sequence[Sentence], inventory: Inventory) -> dict[str, Any]:
    """All the scores, as percentages except for the calibration error. One that the labels don't allow is None.

    They are split by part of speech if the gold sentences have tags.
    """
    scored = list(outcomes(gold, predicted, inventory))
    is_complete = all(sentence.complete for sentence in gold)
    words = Counter(map(first_word, inventory.rolesets))
    ambiguous = {roleset for roleset in inventory.rolesets if words[first_word(roleset)] > 1}
    wrong = [outcome for outcome in scored if outcome.truth != outcome.answer]
    unscored = sum(predicate.roleset in inventory.dropped for sentence in gold for predicate in sentence.predicates)
    tokens = sum(len(sentence.words) for sentence in gold) - unscored if is_complete else len(scored)
    return {
        "sentences": len(gold),
        **_predicate_scores(scored, ambiguous, is_complete),
        "tla": _percent(tokens - len(wrong), tokens),
        "sla": _percent(len(gold) - len({outcome.sentence for outcome in wrong}), len(gold)),
        "calibration_error": _calibration_error(scored),
        **{
            kind: _predicate_scores([outcome for outcome in scored if outcome.pos == pos], ambiguous, is_complete)
            for pos, kind in _KINDS.items()
            if all(sentence.tags for sentence in gold)
        },
        "confusions": [
            {"gold": truth, "predicted": answer, "count": count}
            for (truth, answer), count in Counter((o.truth, o.answer) for o in wrong).most_common(10)
        ],
    }


def doc_sentence(doc: Doc) -> Sentence:
    """A labelled Doc as one Sentence over its tokens. Only predicates have a tag."""
    sentence = Sentence([token.text for token in doc], tags=[""] * len(doc))
    for token, record in PREDICATES.within(doc):
        arguments = [Argument(span.label_, span.start, span.end) for span in get_arguments(token)]
        roleset, probability = record.get("roleset", ""), record.get("score")
        sentence.predicates.append(Predicate(token.i, record.get("lemma", ""), arguments, roleset, probability))
        sentence.tags[token.i] = record.get("tag", "")
    return sentence


def score_examples(examples: Iterable[Example]) -> dict[str, float | None]:
    """The scores for `nlp.evaluate`, from 0 to 1. The two Docs of an example may be tokenized differently."""
    pairs = [(doc_sentence(example.reference), _aligned(example)) for example in examples]
    scores = score([gold for gold, _ in pairs], [predicted for _, predicted in pairs], shipped_inventory())
    names = {
        f"{kind}_{name[0]}": f"{kind}_{name}"
        for kind in ("roleset", "argument")
        for name in ("precision", "recall", "f1")
    }
    is_labelled = any(gold.predicates for gold, _ in pairs)
    return {short: (scores[name] or 0) / 100 if is_labelled else None for short, name in names.items()}


def _aligned(example: Example) -> Sentence:
    sentence = doc_sentence(example.predicted)
    sentence.tags = []
    onto = example.alignment.x2y
    for predicate in sentence.predicates:
        predicate.index = int(onto[predicate.index][-1])
        predicate.arguments = [
            Argument(label, int(onto[start][0]), int(onto[end - 1][-1]) + 1)
            for label, start, end, _ in predicate.arguments
        ]
    return sentence


def _predicate_scores(scored: Sequence[Outcome], ambiguous: set[str], is_complete: bool) -> dict[str, Any]:
    labelled = [outcome for outcome in scored if outcome.truth]
    right = sum(outcome.truth == outcome.answer for outcome in labelled)
    by_roleset = defaultdict(list)
    for outcome in labelled:
        if outcome.truth in ambiguous:
            by_roleset[outcome.truth].append(outcome.truth == outcome.answer)
    spans = [(_spans(outcome.gold), _spans(outcome.predicted)) for outcome in scored if outcome.has_roles]
    span_counts = (
        sum(len(true & found) for true, found in spans),
        *(sum(len(pair[side]) for pair in spans) for side in (1, 0)),
    )
    answered = sum(bool(outcome.answer) for outcome in scored)
    return {
        "predicates": len(labelled),
        **_f1("roleset", *((right, answered, len(labelled)) if is_complete else (0, 0, 0))),
        **_f1("argument", *span_counts),
        "balanced_accuracy": _percent(sum(sum(hits) / len(hits) for hits in by_roleset.values()), len(by_roleset)),
        "pla": _percent(right, len(labelled)),
        "ppc": _percent(sum(bool(outcome.answer) for outcome in labelled), len(labelled)),
    }


def _spans(predicate: Predicate | None) -> set[tuple[str, int, int]]:
    return {argument[:3] for argument in predicate.arguments} if predicate else set()


def _f1(name: str, right: int, found: int, true: int) -> dict[str, float | None]:
    return {
        f"{name}_precision": _percent(right, found),
        f"{name}_recall": _percent(right, true),
        f"{name}_f1": _percent(2 * right, found + true),
    }


def _percent(part: float, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def _calibration_error(scored: Sequence[Outcome]) -> float | None:
    """The gap between score and accuracy in ten equally wide bins, weighted by their size."""
    answers = [
        (o.predicted.score, o.truth == o.answer) for o in scored if o.predicted and o.predicted.score is not None
    ]
    if not answers:
        return None
    probabilities, hits = np.array(answers, float).T
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return round(float(np.abs(np.bincount(bins, probabilities - hits)).sum()) / len(answers), 4)
