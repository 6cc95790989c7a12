"""Retraining as users call it."""

from collections.abc import Mapping
from pathlib import Path

from ..corpora.examples import read_examples
from ..errors import InputError, PsdError
from ..folders import DEFAULT_MODEL, MANIFEST, check_replaceable
from ..frames import frame_file_content
from ..model import Model
from .changes import Change, stored_changes
from .refit import apply_change
from .report import Report
from .revision import find_frameset


def retrain(
    frameset: str,
    *,
    output: str | Path,
    examples: str | Path | None = None,
    frame_file: str | Path | None = None,
    mapping: Mapping[str, str] | None = None,
    model: str | Path = DEFAULT_MODEL,
    data: str | Path | None = None,
) -> Report:
    """Write a copy of `model` in which one frameset follows `frame_file`, `mapping` and `examples`.

    `mapping` renames or merges rolesets (`{"kick.03": "kick.01"}`) and renumbers roles (`{"kick.01:ARG1": "ARG2"}`).
    With `data`, the old senses are learnt again from the corpora in that folder.
    """
    if not (examples or frame_file or mapping or data):
        raise PsdError("There is nothing to retrain from. Give examples, an edited frame file or a map.")
    base = Model.load(model)
    name = find_frameset(frameset, base.inventory, may_be_new=bool(frame_file))
    _check_output(Path(output).expanduser(), base, frameset=name)
    labelled = read_examples(Path(examples)) if examples else []
    if examples and not labelled:
        raise InputError(examples, None, "the file has no examples")
    content = frame_file_content(Path(frame_file)) if frame_file else None
    change = Change(name, labelled, mapping or {}, content, Path(frame_file or ""), bool(data))
    retrained, report = apply_change(base, change, Path(data) if data else None)
    retrained.save(Path(output))
    return report


def replay(
    retrained: str | Path,
    *,
    output: str | Path,
    model: str | Path = DEFAULT_MODEL,
    data: str | Path | None = None,
) -> list[Report]:
    """Write a copy of `model` with all the changes that the model `retrained` went through."""
    earlier, result = Model.load(retrained), Model.load(model)
    changes = list(stored_changes(earlier.files, Path(retrained)))
    if not changes:
        raise PsdError(f"{retrained} has never been retrained, so it has no changes to apply.")
    _check_output(Path(output).expanduser(), earlier, result)
    reports = []
    for change in changes:
        result, report = apply_change(result, change, Path(data) if data and change.from_corpora else None)
        reports.append(report)
    result.save(Path(output))
    return reports


def _check_output(output: Path, *sources: Model, frameset: str | None = None) -> None:
    """A model may be replaced by one that is made from it, or by another try at its last change."""
    check_replaceable(output)
    if not (output / MANIFEST).exists() or (present := Model.load(output)) in sources:
        return
    held, base = (list(stored_changes(model.files, output)) for model in (present, sources[0]))
    is_retry = held and held[:-1] == base and held[-1].frameset == frameset
    if not (is_retry and present.encoder_id == sources[0].encoder_id):
        raise PsdError(f"{output} holds another model. To add to it, pass --model {output}; or name a new folder.")
