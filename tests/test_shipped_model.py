"""What the shipped model and its training sentences must hold to."""

import json

import pytest

from psd_pipeline.cli import main
from psd_pipeline.corpora.examples import read_examples
from psd_pipeline.corpora.frame_examples import fingerprint
from psd_pipeline.corpora.marking import on_alias
from psd_pipeline.model import Model
from psd_pipeline.resources import package_folder


@pytest.fixture(scope="module")
def written():
    return [example for path in package_folder("written").glob("*.tsv") for example in read_examples(path)]


def test_a_light_verb_and_its_noun(nlp):
    doc = nlp("I take a walk in the park.")
    assert doc._.roleset == ["", "take.LV", "", "walk.01", "", "", "", ""]
    assert [(span.label_, span.text) for span in doc[1]._.arguments] == [("ARGM-PRR", "walk")]
    assert [(span.label_, span.text) for span in doc[3]._.arguments] == [
        ("ARG0", "I"),
        ("ARGM-LVB", "take"),
        ("ARGM-LOC", "in the park"),
    ]


def test_the_model_is_at_most_50_mb():
    assert sum(map(len, Model.load().files.values())) <= 50_000_000


def test_each_written_sentence_marks_an_alias_of_its_roleset(written):
    aliases = Model.load().aliases
    assert len(written) > 20_000
    assert [example for example in written if not on_alias(example, [example.roleset], aliases)] == []


def test_the_cases_come_out_right_and_were_not_trained_on(shared, written, capsys):
    cases = shared / "cases" / "rolesets.tsv"
    assert not {fingerprint([case.text]) for case in read_examples(cases)} & {fingerprint([e.text]) for e in written}
    assert main(["evaluate", str(cases), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["tla"] >= 90


def test_scores_on_ewt_dev(data, capsys):
    assert main(["evaluate", "ewt-dev", "--data", str(data), "--json"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["roleset_f1"] >= 91 > scores["baseline"]["roleset_f1"]
    assert scores["argument_f1"] >= 78
    assert scores["calibration_error"] <= 0.03
    assert sum(scores[kind]["predicates"] for kind in ("verbs", "nouns", "adjectives")) == scores["predicates"]


def test_evaluate_reports_confusions_and_refuses_an_unknown_roleset(tmp_path, capsys):
    path = tmp_path / "ours.csv"
    path.write_text("text;roleset\nShe [ate] soup.;Eat-01\nShe [sold] soup.;buy.01\n")
    assert main(["evaluate", str(path)]) == 0
    assert "1  buy.01 -> sell.01" in capsys.readouterr().out
    path.write_text("text;roleset\nShe [ate] soup.;eat.77\n")
    assert main(["evaluate", str(path)]) == 1
    assert "line 2: there is no roleset eat.77" in capsys.readouterr().err
