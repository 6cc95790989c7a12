"""An encoder's reading of labelled text: the input of the classifiers, and a student's targets."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from joblib import cpu_count
from tqdm import tqdm

from ..decoding import MIN_SPAN_SCORE, consistent, pair_light_verbs
from ..labeller import WINDOW, Labeller
from ..records import Predicate, Sentence
from ..senses import SenseChooser

_FLOOR = 0.04  # smaller probabilities aren't passed on to the student


def read_all(labeller: Labeller, sentences: Sequence[Sentence]) -> list[tuple[Sentence, Sentence]]:
    """Each sentence that fits one window, with all the predicates and spans that the encoder finds possible."""
    doubtful = replace(labeller, min_confidence=_FLOOR)

    def read(sentence: Sentence) -> tuple[Sentence, Sentence]:
        encoded = labeller.encoder.encode(sentence.words)
        predicates = doubtful.frames(sentence.words, encoded, [p.index for p in sentence.predicates], _FLOOR)
        return sentence, Sentence(sentence.words, predicates, encoded.tags, encoded.deps)

    short = [sentence for sentence in sentences if len(sentence.words) <= WINDOW]
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(tqdm(pool.map(read, short), "Encoding", len(short), unit="sentence", mininterval=2))


def decoded(reading: Sentence) -> Sentence:
    """A reading as the pipe would give it."""
    predicates = [
        replace(predicate, arguments=[span for span in predicate.arguments if span.score >= MIN_SPAN_SCORE])
        for predicate in reading.predicates
        if predicate.confidence >= 0.5
    ]
    pair_light_verbs(predicates)
    for predicate in predicates:
        predicate.arguments = consistent(predicate.arguments)
    return replace(reading, predicates=predicates)


def taught(labelled: Sentence, reading: Sentence, chooser: SenseChooser) -> Sentence:
    """The teacher's probabilities for whatever `labelled` doesn't say."""
    best = decoded(reading)
    chooser.choose(best)
    senses = {predicate.index: predicate.senses for predicate in best.predicates}
    known = {predicate.index: predicate for predicate in labelled.predicates}

    def merged(predicate: Predicate) -> Predicate:
        predicate = replace(predicate, senses=senses.get(predicate.index, {}), vector=None)
        label = known.get(predicate.index)
        if label and label.is_picked:
            return replace(label, arguments=label.arguments if labelled.has_roles else predicate.arguments)
        if label and predicate.senses.get(label.roleset, 0) >= _FLOOR:
            # SemCor's labels are indirect, so one counts as much as the teacher, unless the teacher rules it out.
            halves = {name: (share + (name == label.roleset)) / 2 for name, share in predicate.senses.items()}
            return replace(predicate, senses=halves)
        return predicate

    return replace(reading, predicates=list(map(merged, reading.predicates)))
