"""Apply one change to a model."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..aliases import AliasIndex, Match
from ..classifiers import CLASSIFIERS_FILE, Classifiers, no_roleset
from ..errors import ModelError
from ..evidence import EVIDENCE_FILE, Evidence, evidence_from_bytes, evidence_to_bytes
from ..folders import with_manifest
from ..inventory import INDEX_FILE
from ..labeller import Labeller
from ..model import Model
from ..records import Sentence
from ..senses import SenseChooser
from ..training.fitting import as_evidence, observed
from ..training.sgd import Row
from .changes import Change, with_change
from .learning import best, carried_over, evidence_row, learn, undisputed, with_phrases
from .lessons import Lesson, analyse, checked, frame_examples, plain_uses
from .report import Report
from .revision import Revision, revise

_FOLDS, _FEW_ROWS = 5, 4


def apply_change(model: Model, change: Change, data: Path | None = None) -> tuple[Model, Report]:
    """The changed model and a report. With `data`, the old senses are learnt again from the corpora."""
    if EVIDENCE_FILE not in model.files:
        raise ModelError("The paper's models keep no evidence to retrain from. Train one again with `psd train`.")
    revision = revise(model, change)
    aliases = AliasIndex(revision.inventory)
    labeller = replace(model.labeller, aliases=aliases, taught=set(revision.taught))
    chooser = replace(model.chooser, inventory=revision.inventory, aliases=aliases)
    notes: list[str] = []
    if change.from_corpora and not data:
        notes.append("This change was first made with --data. Without that, the kept rows stood in for the corpora.")
    change = replace(change, examples=checked(change.examples, revision, aliases))
    in_frames = frame_examples(revision, change.frame_path, aliases, notes)
    examples = list({example.marked: example for example in [*in_frames, *change.examples]}.values())
    lessons = [analyse(example, labeller, change.frameset) for example in examples]

    none = no_roleset(change.frameset)
    nones = [none] if none in chooser.classifiers.weights or any(lesson.roleset == none for lesson in lessons) else []
    classes = [*revision.rolesets, *nones]
    rows = [_row(chooser, lesson, nones) for lesson in lessons]
    start, evidence = _inheritance(model, revision, data)
    counts = Counter(example.roleset for example in examples)
    unexampled = [revision.inventory.rolesets[name] for name in revision.rolesets if not counts[name]]
    start = with_phrases(start, unexampled, aliases)
    words = {
        alias.text.lower() for roleset in revision.rolesets for alias in revision.inventory.rolesets[roleset].aliases
    }
    relevant = [row for row in evidence if row.roleset in classes or row.lemma in words]

    kinds = Counter((row.roleset, row.pos) for row in relevant)
    plain = (row._replace(roleset=revision.heirs.get(row.roleset, "")) for row in plain_uses(lessons, model))
    relevant += [row for row in plain if row.roleset and kinds[row.roleset, row.pos] < _FEW_ROWS]
    merged = [heir for heir, count in Counter(revision.heirs.values()).items() if count > 1]

    def fit(taught: Sequence[Row]) -> Classifiers:
        kept = [evidence_row(row, aliases, nones) for row in undisputed(relevant, taught)]
        return learn(start, classes, kept, taught, merged)

    chooser = replace(chooser, classifiers=fit(rows))
    disputed = set(map(id, relevant)) - set(map(id, undisputed(relevant, rows)))
    evidence = [row for row in evidence if id(row) not in disputed or row.roleset not in classes]
    evidence += [as_evidence(row, lesson.predicate.lemma) for row, lesson in zip(rows, lessons)]
    files = with_change(model.files, change) | {
        INDEX_FILE: revision.inventory.to_bytes(),
        CLASSIFIERS_FILE: chooser.classifiers.to_bytes(),
        EVIDENCE_FILE: evidence_to_bytes(evidence),
    }
    settings = model.settings | {"taught": revision.taught, "role_maps": revision.role_maps}
    settings["unexampled"] = sorted(model.chooser.unexampled - counts.keys())

    before = [_answer(lesson, model.labeller, model.chooser) for lesson in lessons]
    after = [_answer(lesson, labeller, chooser) for lesson in lessons]
    report = Report(
        change.frameset,
        dict.fromkeys(revision.rolesets, 0) | counts,
        _share([revision.heirs.get(roleset, roleset) == e.roleset for roleset, e in zip(before, examples)]),
        _share(_cross_validated(fit, rows, [bool(roleset) or not e.roleset for roleset, e in zip(after, examples)])),
        [(example, roleset) for example, roleset in zip(examples, after) if roleset != example.roleset],
        notes + _remarks(model, revision, counts),
    )
    return Model(with_manifest(files, settings)), report


def _answer(lesson: Lesson, labeller: Labeller, chooser: SenseChooser) -> str:
    """What the whole pipe gives the example's word."""
    sentence = labeller.label(Sentence(lesson.sentence.words))
    chooser.choose(sentence)
    return next((found.roleset for found in sentence.predicates if found.index == lesson.predicate.index), "")


def _row(chooser: SenseChooser, lesson: Lesson, nones: Sequence[str]) -> Row:
    label = replace(lesson.predicate, roleset=lesson.roleset)
    row = observed(chooser, lesson.sentence, lesson.predicate, label).row
    row.observation.candidates.update(dict.fromkeys(nones, Match.WORD))
    return row


def _inheritance(model: Model, revision: Revision, data: Path | None) -> tuple[Classifiers, list[Evidence]]:
    """The old weights and evidence under the new IDs."""
    old = model.inventory.framesets.get(revision.frameset, [])
    classifiers, evidence = model.chooser.classifiers, evidence_from_bytes(model.files[EVIDENCE_FILE])
    if data:
        from .from_corpora import refit_from_corpora

        classifiers, fresh = refit_from_corpora(model, set(old), data)
        evidence += fresh
    renamed = [
        row._replace(roleset=revision.heirs[row.roleset]) if row.roleset in revision.heirs else row
        for row in evidence
        if row.roleset in revision.heirs or row.roleset not in old
    ]
    return carried_over(classifiers, old, revision.heirs), renamed


def _cross_validated(
    fit: Callable[[Sequence[Row]], Classifiers], rows: Sequence[Row], found: Sequence[bool]
) -> list[bool]:
    """Whether each row comes out right when its fold is left out. One whose word isn't `found` as a predicate can't."""
    order = sorted(range(len(rows)), key=lambda place: rows[place].roleset)
    hits = []
    for fold in filter(None, (set(order[start::_FOLDS]) for start in range(_FOLDS))):
        classifiers = fit([row for place, row in enumerate(rows) if place not in fold])
        hits += [found[place] and best(classifiers, rows[place].observation) == rows[place].roleset for place in fold]
    return hits


def _share(hits: Sequence[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None


def _remarks(model: Model, revision: Revision, counts: Counter[str]) -> list[str]:
    old = model.inventory.framesets.get(revision.frameset, [])
    remarks = [f"Removed {roleset}." for roleset in old if roleset not in revision.heirs]
    remarks += [f"{roleset} is now {heir}." for roleset, heir in revision.heirs.items() if heir != roleset]
    for roleset in revision.rolesets:
        labels = revision.role_maps.get(roleset, {})
        if labels != model.role_maps.get(roleset, {}):
            moves = ", ".join(
                f"{label} is shown as {shown}" for label, shown in labels.items() if label.startswith("ARG")
            )
            remarks.append(f"Roles of {roleset}: {moves or 'as in PropBank'}.")
        if roleset not in revision.heirs.values() and not counts[roleset]:
            remarks.append(f"{roleset} has no examples, so it won't win where its word has another roleset.")
    return remarks
