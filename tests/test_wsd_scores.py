"""The scorer of WordNet senses, and the shipped model's score."""

import pytest
from tiny_data import make_data

from psd_pipeline import InputError, evaluate
from psd_pipeline.corpora.raganato import Word
from psd_pipeline.corpora.sense_sentences import read_sense_sentences
from psd_pipeline.wsd.entries import Entries
from psd_pipeline.wsd.evaluation import sense_f1
from psd_pipeline.wsd.index import spelling


def test_any_gold_key_is_right_and_no_answer_costs_only_recall():
    gold = [Word("", keys=("a", "b"), id="1"), Word("", keys=("c",), id="2"), Word("", keys=("d",), id="3")]
    assert sense_f1(gold, {"1": ["b"], "2": ["x"], "3": ["d"]}) == 66.67
    assert sense_f1(gold, {"1": ["b"], "2": [], "other": ["c"]}) == 50
    assert sense_f1(gold, {"1": ["b", "x"]}) == 25


@pytest.mark.parametrize(("system", "published"), [("bem", 78.97), ("ewiser", 78.33), ("glossbert", 76.92)])
def test_other_systems_get_their_published_scores(data, system, published):
    scores = evaluate("raganato-all", data=data, answers=data / f"wordnet/peer_predictions/{system}.ALL.key.txt.gz")
    assert scores["sense_f1"] == published
    assert round(scores["groups"]["all"]["baseline"], 1) == 65.2


def test_answers_to_another_set_are_refused(tmp_path):
    (tmp_path / "keys.txt").write_text("d000.s000.t000 art%1:09:00::\n")
    with pytest.raises(InputError, match='none of this test set.*"senseval2.t0 fire%2'):
        evaluate("raganato-all", data=make_data(tmp_path), answers=tmp_path / "keys.txt")


def test_the_shipped_model_on_the_dev_set(data):
    scores = evaluate("semeval2007", data=data)["groups"]["all"]
    assert scores["f1"] >= 70 > scores["baseline"]


def test_each_written_sentence_marks_a_form_of_its_sense(wsd):
    index = wsd.get_pipe("wsd").load().index
    entries = Entries(index)
    marked = [word for sentence in read_sense_sentences() for word in sentence if word.keys]
    assert len(marked) > 30_000
    for word in marked:
        assert index.find(word.keys[0]) in sum(entries.readings(spelling(word.text)).values(), []), word
