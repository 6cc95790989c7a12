"""Remove a sense from a real frameset, teach it again with five sentences, and score unseen sentences.

python benchmarks/retraining.py --data DIR [--corpus ewt-test] [--framesets 40]
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

from psd_pipeline.corpora.data import FRAMES, locate
from psd_pipeline.corpora.examples import Example, read_examples
from psd_pipeline.evaluation import read_corpus
from psd_pipeline.model import Model
from psd_pipeline.records import Predicate, Sentence
from psd_pipeline.resources import package_folder
from psd_pipeline.retraining.changes import Change
from psd_pipeline.retraining.refit import apply_change
from psd_pipeline.training.material import in_words

EXAMPLES, FEWEST_USES, MOST_USES, BYSTANDERS = 5, 2, 30, 30
Use = tuple[Sentence, Predicate]


def frame_file(path: Path, without: str = "") -> bytes:
    """The file without its examples, which would teach the sense too, and without one roleset."""
    root = ElementTree.parse(path).getroot()
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if child.tag != "example" and child.get("id") != without]
    return ElementTree.tostring(root)


def analysed(model: Model, sentence: Sentence) -> Sentence:
    result = model.labeller.label(Sentence(sentence.words))
    model.chooser.choose(result)
    return result


def accuracy(model: Model, uses: list[Use]) -> float:
    return mean(
        (gold.index, gold.roleset) in {(found.index, found.roleset) for found in analysed(model, sentence).predicates}
        for sentence, gold in uses
    )


def outside(model: Model, sentence: Sentence, frameset: set[str]) -> list[tuple[object, ...]]:
    """All the output for the predicates that can't have a roleset of this frameset."""
    predicates = analysed(model, sentence).predicates
    return [(p.index, p.roleset, p.score, p.arguments) for p in predicates if frameset.isdisjoint(p.senses)]


def trials(model: Model, corpus: list[Sentence]) -> Iterator[tuple[str, list[Example], list[Use], list[Use]]]:
    """For each frameset that has one: a sense other than its commonest, five sentences, its uses and the others'."""
    uses, written = defaultdict(list), defaultdict(list)
    for sentence in corpus:
        for predicate in sentence.predicates:
            uses[predicate.roleset].append((sentence, predicate))
    for path in sorted(package_folder("written").glob("*.tsv")):
        for example in read_examples(path):
            written[example.roleset].append(example)
    for members in model.inventory.framesets.values():
        commonest, *rest = sorted(members, key=lambda roleset: -len(uses[roleset]))
        aliases = set(model.inventory.rolesets[commonest].aliases)
        for sense in rest:
            is_rival = not aliases.isdisjoint(model.inventory.rolesets[sense].aliases)
            if is_rival and len(uses[sense]) >= FEWEST_USES and len(written[sense]) >= EXAMPLES:
                shuffler = random.Random(sense)
                others = [
                    use for roleset in members if roleset != sense and "LV" not in roleset for use in uses[roleset]
                ]
                shuffler.shuffle(others)
                yield (
                    sense,
                    shuffler.sample(written[sense], EXAMPLES),
                    uses[sense][:MOST_USES],
                    others[:MOST_USES],
                )
                break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--corpus", default="ewt-test")
    parser.add_argument("--framesets", type=int, default=40)
    arguments = parser.parse_args()
    model = Model.load()
    corpus = [in_words(sentence) for sentence in read_corpus(arguments.corpus, arguments.data, Counter())]
    rows, compared, changed = [], 0, 0
    for sense, examples, new_uses, old_uses in list(trials(model, corpus))[: arguments.framesets]:
        frameset = model.inventory.rolesets[sense].frameset
        path = locate(FRAMES, arguments.data) / "frames" / f"{frameset}.xml"
        removed, _ = apply_change(model, Change(frameset, frame_file=frame_file(path, without=sense)))
        taught, _ = apply_change(removed, Change(frameset, examples, frame_file=frame_file(path)))
        rows.append([accuracy(version, uses) for uses in (new_uses, old_uses) for version in (model, taught)])
        members = set(model.inventory.framesets[frameset])
        for sentence, _ in (new_uses + old_uses)[:BYSTANDERS]:
            before, after = (outside(version, sentence, members) for version in (model, taught))
            compared += len(before)
            changed += sum(output not in after for output in before)
    shipped_new, taught_new, shipped_old, taught_old = (100 * mean(column) for column in zip(*rows))
    print(f"{len(rows)} framesets. Mean accuracy, as shipped and after teaching again:")
    print(f"the taught sense {shipped_new:.1f} -> {taught_new:.1f}; the others {shipped_old:.1f} -> {taught_old:.1f}")
    print(f"{changed} of {compared} predicates of other framesets in the same sentences changed.")


if __name__ == "__main__":
    main()
