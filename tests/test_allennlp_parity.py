"""Against real AllenNLP 2.10.1, on request: see docs/allennlp.md."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from psd_pipeline.allennlp.bio import tags_of
from psd_pipeline.corpora.ewt import read_ewt

pytestmark = pytest.mark.skipif(
    not os.environ.get("PSD_TEST_ALLENNLP"), reason="builds a 2.3 GB environment; set PSD_TEST_ALLENNLP=1"
)

ODD_SENTENCES = [
    "Zoë’s café served crème brûlée, and İstanbul’s didn’t.",
    "She typed [SEP] and 你好 😀 before he left.",
    f"They wrote {'z' * 120} and visited https://example.com/a_b?c=1 twice.",
    "He said that " + "the antidisestablishmentarian minister waited and " * 30 + "left.",
]


def conll_lines(sentence):
    """A sentence in the columns that AllenNLP's reader takes, without a tree."""
    frames = [tags_of(p.arguments, p.index, range(len(sentence.words))) for p in sentence.predicates]
    for place, word in enumerate(sentence.words):
        cells = []
        for tags in frames:
            tag, following = tags[place], [*tags, "O"][place + 1]
            opening = f"({tag[2:]}" if tag[0] == "B" else ""
            cells.append(opening + ("*)" if tag != "O" and following[0] != "I" else "*"))
        yield f"ewt 0 {place} {''.join(word.split())} XX * - - - - * {' '.join(cells)} -\n"
    yield "\n"


def test_tags_are_those_of_allennlp(data, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    from allennlp_environment import driver_command
    from allennlp_parity import paired_frames

    training = [s for s in read_ewt("train", data, Counter()) if s.predicates and len(s.words) <= 20][::2]
    (tmp_path / "conll").mkdir()
    with (tmp_path / "conll" / "ewt.gold_conll").open("w", encoding="utf-8") as stream:
        stream.writelines(line for sentence in training for line in conll_lines(sentence))
    subprocess.run(driver_command("train", tmp_path / "conll", tmp_path / "run"), check=True)

    archive, texts, output = tmp_path / "run" / "model.tar.gz", tmp_path / "in.json", tmp_path / "out.json"
    sentences = [" ".join(s.words) for s in read_ewt("dev", data, Counter())[::4]]
    texts.write_text(json.dumps(sentences + ODD_SENTENCES))
    subprocess.run(driver_command("predict", archive, texts, output), check=True)

    pairs = paired_frames(str(archive), json.loads(output.read_text())["predictions"])
    different = [(theirs, ours) for theirs, ours in pairs if theirs != ours]
    tags = Counter(tag for theirs, _ in pairs for tag in theirs["tags"])
    with_arguments = sum(any("ARG" in tag for tag in theirs["tags"]) for theirs, _ in pairs)
    print(f"\nSame: {len(pairs) - len(different)} of {len(pairs)} predicates, {with_arguments} with arguments.")
    print(tags)
    assert different == []
    assert with_arguments >= 500
    assert len(tags) >= 10
