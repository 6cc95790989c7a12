"""Fit one frameset's classifier again, from what it knew, its kept evidence and the user's examples."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..aliases import PARTICLES, AliasIndex, Match
from ..classifiers import PARTS_OF_SPEECH, Classifiers, Observation, Weights
from ..evidence import Evidence
from ..inventory import Roleset
from ..training.sgd import Row, Settings, correct

# Tuned on EWT dev and frames-dev by removing senses and teaching them again. The model was trained on its kept rows,
# so they are right by wider margins than new text, and would hold nothing back if those weren't capped.
SETTINGS = Settings(step=0.003, epochs=20, vector_scale=8.0, smallest=0.005, largest_margin=3.0)
_TURN = 16.0  # as long as a roleset's own vector
_HANDICAP = 1.0  # a new sense is rarer than the one that it splits from
_LOOKALIKE, _CLEARLY = 0.7, 0.2  # cosines
_MOST_ROUNDS, _FEWEST_CONTRASTS = 5, 3


def carried_over(classifiers: Classifiers, old: Iterable[str], heirs: Mapping[str, str]) -> Classifiers:
    """The classifiers with the rolesets `old` renamed, merged or removed."""
    weights = dict(classifiers.weights)
    taken = {roleset: weights.pop(roleset) for roleset in old if roleset in weights}
    for roleset, own in taken.items():
        if heir := heirs.get(roleset):
            weights[heir] = _merged(weights[heir], own) if heir in weights else own
    return replace(classifiers, weights=weights)


def with_phrases(classifiers: Classifiers, rolesets: Iterable[Roleset], aliases: AliasIndex) -> Classifiers:
    """A new phrase without examples scores as its head word's commonest sense, and wins by matching more words."""
    weights = dict(classifiers.weights)
    for roleset in rolesets:
        phrases = [(re.split("[-_]", text.lower()), pos) for text, pos in roleset.aliases if not text.isalpha()]
        heads = [words[-1] if pos == "n" and words[-1] not in PARTICLES else words[0] for words, pos in phrases]
        rivals = [entry.roleset for head in heads for entry in aliases.entries(head) if entry.roleset in weights]
        if rivals and roleset.id not in weights and len(phrases) == len(roleset.aliases):
            weights[roleset.id] = max((weights[rival] for rival in rivals), key=lambda own: own.priors.max())
    return replace(classifiers, weights=weights)


def evidence_row(evidence: Evidence, aliases: AliasIndex, always: Sequence[str] = ()) -> Row:
    """A kept row with the rivals that its word has now."""
    entries = aliases.entries(evidence.lemma)
    phrases = {entry[2:] for entry in entries if entry.roleset == evidence.roleset}
    candidates = dict.fromkeys([evidence.roleset, *always], Match.WORD)
    for entry in sorted(entries, key=lambda entry: entry.pos == PARTS_OF_SPEECH[evidence.pos]):
        if not (entry.before or entry.after):
            candidates[entry.roleset] = Match.WORD if entry.pos == PARTS_OF_SPEECH[evidence.pos] else Match.OTHER_POS
        elif entry[2:] in phrases and ((), ()) not in phrases:
            candidates[entry.roleset] = Match.PHRASE
    return Row(
        Observation(candidates, evidence.pos, evidence.features, evidence.vector), evidence.roleset, is_picked=True
    )


def undisputed(evidence: Sequence[Evidence], examples: Sequence[Row]) -> list[Evidence]:
    """The kept rows that are clearly more like their own sense than like a user's example of another.

    A split leaves rows of the new sense under the old one. Half of a sense's rows stay in any case.
    """
    if not examples or not evidence:
        return list(evidence)
    vectors = np.array([*(row.vector for row in evidence), *(row.observation.vector for row in examples)])
    labels = np.array([row.roleset for row in evidence] + [row.roleset for row in examples])
    count = len(evidence)
    likeness, agrees = vectors[:count] @ vectors.T, labels[:count, None] == labels
    np.fill_diagonal(likeness, _LOOKALIKE)  # a sense's only row has nothing else to back it
    backing, against = np.where(agrees, likeness, -1).max(1), np.where(agrees, -1, likeness)[:, count:].max(1)
    leads = backing - against
    needed = {label: min(_CLEARLY, np.median(leads[labels[:count] == label])) for label in set(labels[:count])}
    return [row for row, lead in zip(evidence, leads) if lead >= needed[row.roleset]]


def learn(
    start: Classifiers, classes: Sequence[str], kept: Sequence[Row], examples: Sequence[Row], merged: Iterable[str] = ()
) -> Classifiers:
    """Correct the examples' classes and the `merged` ones until the examples come out right, as far as they can.

    The other `classes` keep their weights, or get some if they have none.
    """
    classifiers = _with_newcomers(start, classes, kept, examples)
    changed = {"changed": sorted({*merged, *(row.roleset for row in examples)})}
    kept, examples = (
        [_among(row, classifiers) for row in rows if row.roleset in classifiers.weights] for rows in (kept, examples)
    )
    for _ in range(_MOST_ROUNDS):
        classifiers = correct(classifiers, [*kept, *examples], changed, SETTINGS, jobs=1)
        missed = [best(classifiers, row.observation) != row.roleset for row in examples]
        if not any(missed):
            break
        examples = [row._replace(weight=row.weight * (1 + 2 * miss)) for row, miss in zip(examples, missed)]
    return classifiers


def best(classifiers: Classifiers, observation: Observation) -> str:
    """The winning class, or "" if the classifiers know none of the candidates."""
    known = _among(Row(observation, ""), classifiers).observation
    return max(zip(classifiers.scores(known), known.candidates), default=(0, ""))[1]


def _among(row: Row, classifiers: Classifiers) -> Row:
    known = {roleset: match for roleset, match in row.observation.candidates.items() if roleset in classifiers.weights}
    return row._replace(observation=row.observation._replace(candidates=known))


def _with_newcomers(
    start: Classifiers, classes: Sequence[str], kept: Sequence[Row], examples: Sequence[Row]
) -> Classifiers:
    """A new class starts as the one that takes most of its examples now, turned from that one's rows to its own."""
    some = next(iter(start.weights.values()))
    blank = Weights(np.zeros_like(some.vector), np.zeros_like(some.priors))
    added = {}
    for name in classes:
        if name not in start.weights:
            own = [row for row in examples if row.roleset == name]
            parent = max(winners := [best(start, row.observation) for row in own], key=winners.count, default="")
            weights = start.weights.get(parent, blank)
            theirs = [row for row in (*kept, *examples) if row.roleset == parent]
            alike = [row for row in theirs if any(row.observation.pos == mine.observation.pos for mine in own)]
            # The user's own examples of the parent show best what the difference is.
            contrast = [row for row in alike if not row.is_picked]
            turn = _direction(own) - _direction(contrast if len(contrast) >= _FEWEST_CONTRASTS else alike or theirs)
            turn = turn / np.clip(np.square(turn).sum(), 0.3, 1)  # close senses need a sharper turn
            added[name] = replace(weights, vector=weights.vector + _TURN * turn, priors=weights.priors - _HANDICAP)
    return replace(start, weights={**start.weights, **added})


def _direction(rows: Sequence[Row]) -> np.ndarray:
    """The unit vector of the rows' mean context, or zero for no rows."""
    total = np.array([row.observation.vector for row in rows], np.float32).sum(0)
    return total / (np.linalg.norm(total) or 1)


def _merged(one: Weights, other: Weights) -> Weights:
    """One linear score that is about as high as either of two was in its own contexts."""
    lengths = np.linalg.norm(one.vector) * np.linalg.norm(other.vector)
    cosine = float(one.vector @ other.vector / lengths) if lengths else 0.0
    sparse = {key: max(one.sparse.get(key, 0), other.sparse.get(key, 0)) for key in sorted(one.sparse | other.sparse)}
    return Weights(
        (one.vector + other.vector) / (1 + max(cosine, 0)),
        np.logaddexp(one.priors, other.priors),
        np.array(list(sparse), np.uint32),
        np.array(list(sparse.values()), np.float32),
    )
