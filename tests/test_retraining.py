import json
import os
import subprocess
import sys

import pytest
import spacy

from psd_pipeline import InputError, PsdError, replay, retrain
from psd_pipeline.cli import main
from psd_pipeline.corpora.data import FRAMES, locate
from psd_pipeline.model import Model

OTHER_TEXT = "Mia sold the car and took a walk. They upvoted my post because the judge ruled that it was true."


def frame_file(tmp_path, name, *rolesets):
    path = tmp_path / f"{name}.xml"
    path.write_text(f"<frameset><predicate>{''.join(rolesets)}</predicate></frameset>", encoding="utf-8")
    return path


def roleset(name, *aliases, roles=("doer", "thing"), example=""):
    listed = "".join(f'<alias pos="v">{alias}</alias>' for alias in aliases)
    numbered = "".join(f'<role n="{number}" descr="{role}"/>' for number, role in enumerate(roles))
    return f'<roleset id="{name}"><aliases>{listed}</aliases><roles>{numbered}</roles>{example}</roleset>'


def examples_file(tmp_path, *rows):
    path = tmp_path / "examples.tsv"
    path.write_text("\n".join(["text\troleset", *rows]), encoding="utf-8")
    return path


def pipeline(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", config={"model": str(folder)})
    return nlp


def records(doc, *, without=()):
    return [token._.predicate for token in doc if token.text not in without]


@pytest.fixture(scope="module")
def upvote(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upvote")
    retrain(
        "upvote",
        frame_file=frame_file(folder, "edited", roleset("upvote.01", "upvote")),
        output=folder / "model",
    )
    return folder / "model"


def test_a_new_frameset_is_found_in_its_inflected_forms(upvote):
    texts = [
        "They upvoted my post.",
        "She upvotes every photo.",
        "Keep upvoting good answers.",
        "I upvote cats.",
    ]
    assert [doc[1]._.roleset for doc in pipeline(upvote).pipe(texts)] == ["upvote.01"] * 4


def test_all_other_words_keep_their_output(nlp, upvote):
    assert records(pipeline(upvote)(OTHER_TEXT), without=["upvoted"]) == records(nlp(OTHER_TEXT), without=["upvoted"])


def test_roles_are_renumbered_by_description_and_changes_replay(tmp_path, upvote):
    edited = frame_file(tmp_path, "upvote", roleset("upvote.01", "upvote", "uprank", roles=("doer", "why", "thing")))
    retrain("upvote", frame_file=edited, model=upvote, output=tmp_path / "second")
    assert len(replay(tmp_path / "second", output=tmp_path / "again")) == 2
    for folder in ("second", "again"):
        nlp = pipeline(tmp_path / folder)
        token = nlp.get_pipe("roleset")(nlp("They upranked my post."))[1]
        assert (token._.roleset, [span.label_ for span in token._.arguments]) == (
            "upvote.01",
            ["ARG0", "ARG2"],
        )


def test_rename_merge_and_stated_roles_from_the_command(tmp_path, capsys):
    maps = ["--map", "Fire-02=fire.12", "--map", "fire.01=fire.12", "--map", "fire.12:ARG1=ARG3"]
    for _ in range(2):  # the same command again replaces its own output
        assert main(["retrain", "fire", *maps, "--output", str(tmp_path / "model")]) == 0
    assert "fire.02 is now fire.12." in capsys.readouterr().out
    dismissed, shot = pipeline(tmp_path / "model").pipe(["The bank fired its chief.", "The troops fired their rifles."])
    assert dismissed[2]._.roleset == shot[2]._.roleset == "fire.12"
    assert [span.label_ for span in dismissed[2]._.arguments] == ["ARG0", "ARG3"]


def test_a_split_from_the_frame_file_s_own_examples(tmp_path):
    def examples(*texts):
        return "".join(f"<example><text>{text}</text></example>" for text in texts)

    costs = examples("Fees ate our profit.", "Rent eats my pay.", "The app eats memory.", "Meetings ate the day.")
    rest = examples("We ate steak.", "He eats apples daily.", "She ate a sandwich.", "They are eating pizza.")
    edited = frame_file(
        tmp_path, "eat", roleset("eat.01", "eat", example=rest), roleset("eat.09", "eat", example=costs)
    )
    report = retrain("eat", frame_file=edited, output=tmp_path / "model")
    assert (report.examples, report.before, report.wrong) == ({"eat.01": 4, "eat.09": 4}, 0.5, [])
    docs = pipeline(tmp_path / "model").pipe(["Taxes ate the budget.", "Tom ate a cookie."])
    assert [doc[1]._.roleset for doc in docs] == ["eat.09", "eat.01"]


def test_a_roleset_that_gets_examples_no_longer_counts_as_borrowed(tmp_path):
    rows = [f"The {what} is [redundant].\tredundant.01" for what in ("clause", "word", "cable")]
    retrain("redundant", examples=examples_file(tmp_path, *rows), output=tmp_path / "model")
    assert Model.load().chooser.unexampled - Model.load(tmp_path / "model").chooser.unexampled == {"redundant.01"}


def test_retraining_and_the_papers_recipes_need_no_extra():
    script = """
import sys
sys.modules.update(nltk=None, transformers=None, onnx=None)  # SciPy fails on a torch that is None
import psd_pipeline.retraining.api, psd_pipeline.retraining.from_corpora, psd_pipeline.training.paper
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert not result.returncode, result.stderr


def test_the_user_s_examples_win(tmp_path):
    rows = ["The bank [has fired] its chief.\tfire.01", "The troops [fired] their rifles.\t-"]
    report = retrain("fire", examples=examples_file(tmp_path, *rows), output=tmp_path / "model")
    assert (report.before, report.wrong) == (0, [])
    docs = pipeline(tmp_path / "model").pipe(["The bank has fired its chief.", "The troops fired their rifles."])
    assert [doc[-4]._.roleset for doc in docs] == ["fire.01", ""]
    assert json.loads((tmp_path / "model" / "change-001.json").read_bytes())["examples"][1]["roleset"] == "-"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "She [kicked] it.\tkick.77",
            "line 3: the frameset kick has no roleset kick.77. Choose among kick.01, ",
        ),
        ("She [hit] it.\tkick.01", 'line 3: "hit" is not an alias of kick.01 here. Its aliases are kick'),
        ("She kicked it.\tkick.01", "line 3: the text has no word in square brackets"),
        ("He [kicked off] the show.\tkick.01", "line 3: line 2 gives the same sentence kick_off.04"),
    ],
)
def test_a_bad_example_writes_nothing(tmp_path, row, message):
    examples = examples_file(tmp_path, "He [kicked off] the show.\tKick_off-04", row)
    with pytest.raises(InputError, match=message):
        retrain("kick", examples=examples, output=tmp_path / "model")
    assert list(tmp_path.iterdir()) == [examples]


def test_an_output_that_holds_something_else_is_left_alone(tmp_path, upvote):
    (tmp_path / "notes.txt").write_text("mine")
    for output, message in [
        (tmp_path, "notes.txt"),
        (tmp_path / "notes.txt", "is a file"),
        (upvote, "another model"),
    ]:
        with pytest.raises(PsdError, match=message):
            retrain("kick", mapping={"kick.01": "kick.21"}, output=output)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert "upvote.01" in Model.load(upvote).inventory.rolesets


def test_a_full_disk_leaves_the_old_model(upvote, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    before = Model.load(upvote).files
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        retrain("upvote", mapping={"upvote.01": "upvote.02"}, model=upvote, output=upvote)
    assert Model.load(upvote).files == before
    assert sorted(path.name for path in upvote.parent.iterdir()) == ["edited.xml", "model"]


def test_an_unedited_frame_file_changes_nothing(nlp, tmp_path, data):
    retrain("fire", frame_file=locate(FRAMES, data) / "frames" / "fire.xml", output=tmp_path / "model")
    text = "The troops fired at will, so the chief was fired up and fired them before the fire spread."
    assert records(pipeline(tmp_path / "model")(text)) == records(nlp(text))


def test_a_new_phrase_wins_without_examples_and_ids_are_tidied(tmp_path):
    edited = frame_file(tmp_path, "eat", roleset("Eat-01", "eat"), roleset("eat_down.09", "eat down"))
    assert "Removed eat.01." not in retrain("eat", frame_file=edited, output=tmp_path / "model").notes
    docs = pipeline(tmp_path / "model").pipe(["We ate down the pile.", "We ate the pie."])
    assert [doc[1]._.roleset for doc in docs] == ["eat_down.09", "eat.01"]


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ({"fire.02:ARG1": "ARG2"}, "two roles called ARG2"),
        ({"fire.02:ARG7": "ARG3"}, "the roles of fire.02 are ARG0, ARG1, ARG2"),
        ({"fire.77": "fire.01"}, "not among the model's rolesets: fire.01, "),
        ({"fire.02": "kick.01"}, "no other frameset has"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, mapping, message):
    with pytest.raises(PsdError, match=message):
        retrain("fire", mapping=mapping, output=tmp_path / "model")


def test_training_does_not_replace_a_retrained_model(upvote, capsys):
    assert main(["train", "paper-pos", "--output", str(upvote)]) == 1
    assert "holds a model already" in capsys.readouterr().err


def test_refitting_from_the_corpora(tmp_path, data):
    retrain("fire", data=data, output=tmp_path / "model")
    weights = [Model.load(name).chooser.classifiers.weights for name in ("default", tmp_path / "model")]
    assert weights[0]["fire.02"].sparse != weights[1]["fire.02"].sparse
    docs = pipeline(tmp_path / "model").pipe(["The bank fired its chief.", "The troops fired their rifles."])
    assert [doc[2]._.roleset for doc in docs] == ["fire.02", "fire.01"]
