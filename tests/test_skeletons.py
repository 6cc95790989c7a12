from collections import Counter

import pytest

from psd_pipeline import InputError
from psd_pipeline.corpora.data import SKELETONS
from psd_pipeline.corpora.skeletons import ontonotes_files, read_columns

SKELETON = """\
doc 0 0 [WORD] PRP (TOP(S(NP*) -    -          (ARG0*)
doc 0 1 [WORD] VBD (VP*        give give_up.07 (V*
doc 0 2 [WORD] RP  (PRT*)      -    -          *)
doc 0 3 [WORD] DT  (NP*        -    -          (ARG1*
doc 0 4 [WORD] NN  *))))       -    -          *)

doc 1 0 [WORD] UH  (TOP(INTJ*)) - -
"""


def read(tmp_path, text, skipped=None):
    path = tmp_path / "doc.gold_skel"
    path.write_bytes(text.encode())
    return list(read_columns(path, skipped))


def test_a_skeleton_has_roles_but_no_words_and_no_particle(tmp_path):
    first, second = read(tmp_path, SKELETON)
    (predicate,) = first.predicates
    assert first.words == [""] * 5
    assert first.tags == ["PRP", "VBD", "RP", "DT", "NN"]
    assert (predicate.index, predicate.lemma, predicate.roleset) == (1, "give", "give_up.07")
    assert [argument[:3] for argument in predicate.arguments] == [("ARG0", 0, 1), ("ARG1", 3, 5)]
    assert (second.name, second.predicates) == ("doc:1", [])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SKELETON.replace("\n", "\r\n"),
        SKELETON.replace(" ", "\t").rstrip(),
        f"#begin document (doc)\n\n\n{SKELETON}\n#end document\n",
    ],
    ids=["windows", "tabs", "comments"],
)
def test_other_ways_of_saving_a_file_read_the_same(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, SKELETON)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(ARG0*)", "", "ragged or missing columns"),
        ("(ARG0*)", "(ARG0*", "unbalanced role brackets"),
        ("give give_up.07", "- -", "unequal numbers of predicates and role columns"),
    ],
)
def test_a_broken_sentence_is_an_error_or_is_counted(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read(tmp_path, SKELETON.replace(old, new))
    skipped = Counter()
    assert len(read(tmp_path, SKELETON.replace(old, new), skipped)) == 1
    assert skipped == {f"sentences with {cause}": 1}


def test_a_list_gives_the_files_that_exist_with_words_where_there_are_any(tmp_path):
    release = tmp_path / SKELETONS
    (release / "docs" / "evaluation").mkdir(parents=True)
    (release / "docs" / "evaluation" / "ontonotes-dev-list.txt").write_text("a\nb\nunreleased\n")
    (release / "data").mkdir()
    for name in ("a.gold_skel", "b.gold_skel", "b.gold_conll"):
        (release / "data" / name).touch()
    assert [path.name for path in ontonotes_files(["dev"], tmp_path)] == ["a.gold_skel", "b.gold_conll"]


def test_the_split_has_the_papers_sizes(data):
    test_files = ontonotes_files(["dev", "test"], data)
    assert (len(ontonotes_files(["train"], data)), len(test_files)) == (5832, 1380)
    assert sum(1 for path in test_files for _ in read_columns(path)) == 26707
