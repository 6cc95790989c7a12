"""The recipes for WordNet senses, on a tiny WordNet."""

import json

import numpy as np
import pytest
import spacy
from tiny_data import make_data, make_encoder

from psd_pipeline import ModelError, PsdError, evaluate
from psd_pipeline.cli import main
from psd_pipeline.corpora.raganato import read_test_set
from psd_pipeline.folders import read_folder
from psd_pipeline.pieces import PieceCutter
from psd_pipeline.training.word_encoder import WordEncoder
from psd_pipeline.training.wsd import features, recipes
from psd_pipeline.training.wsd.choices import Choices
from psd_pipeline.training.wsd.lessons import LessonMaker
from psd_pipeline.training.wsd.output import sense_counts
from psd_pipeline.training.wsd.recipes import PAPER_RECIPES, Recipe, train, train_paper
from psd_pipeline.training.wsd.sources import SenseSources


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A data folder, and the settings that shrink a variant."""
    root = tmp_path_factory.mktemp("tiny")
    base = make_encoder(root / "bert")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PSD_CACHE", str(root / "cache"))
        small = {"encoder": base, "definition_encoder": base, "hidden": 32, "head_rate": 1e-2, "row_rate": 3e-2}
        yield make_data(root / "data"), small


@pytest.fixture(scope="module")
def recipe(tiny):
    mix = {source: parts for source, parts in Recipe().mix.items() if source != "written"}  # they need all of WordNet
    teacher = Recipe().teacher._replace(**tiny[1], rank=3, sources=tuple(mix), epochs=8)
    return Recipe(student=teacher.encoder, teacher=teacher, frozen_layers=0, epochs=12, rate=5e-3, mix=mix)


@pytest.fixture(scope="module")
def model(tiny, recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    train(recipe, folder, data=tiny[0])
    return folder


def test_the_student_learns_its_corpus(tiny, model):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd", config={"model": str(model)})
    assert [nlp(text)[1]._.synset for text in ("we fired rockets", "we fired nurses")] == ["fire.v.01", "fire.v.02"]
    assert nlp("we fired nurses")[1]._.sense_key == "fire%2:00:01::"
    scores = evaluate("raganato-all", model=model, data=tiny[0])["groups"]
    assert (scores["all"]["f1"], scores["all"]["baseline"], scores["less_frequent"]["instances"]) == (100, 50, 3)


def test_an_interrupted_run_goes_on_and_gives_the_same_model(tiny, recipe, model, tmp_path, monkeypatch):
    reports = []

    def interrupt_once(*arguments):
        reports.append(arguments)
        if len(reports) == 2:
            monkeypatch.delattr(recipes, "frozen_run")  # the teacher isn't trained again
            raise KeyboardInterrupt

    monkeypatch.setattr(recipes, "sense_f1", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "model", data=tiny[0])
    train(recipe, tmp_path / "model", data=tiny[0])
    assert len(reports) == recipe.epochs
    assert read_folder(tmp_path / "model") == read_folder(model)


@pytest.mark.parametrize("name", PAPER_RECIPES)
def test_each_of_the_papers_rows_trains_and_is_scored(tiny, name, tmp_path, capsys):
    data, small = tiny
    train_paper(name, PAPER_RECIPES[name]._replace(**small), tmp_path / "model", data=data)
    main(["evaluate", "semeval2007", "--model", str(tmp_path / "model"), "--data", str(data), "--json"])
    assert json.loads(capsys.readouterr().out)["sense_f1"] == 100
    assert (b"non_commercial" in (tmp_path / "model/model.json").read_bytes()) == ("syntagnet" in name)
    with pytest.raises(ModelError, match="Only `psd evaluate`"):
        spacy.blank("en").add_pipe("wsd", config={"model": str(tmp_path / "model")})


def test_features_are_computed_once_for_each_text(tiny, tmp_path, monkeypatch):
    sources, encoder = SenseSources(tiny[0]), features.FrozenEncoder(tiny[1]["encoder"], tmp_path)
    first = encoder.features("dev", sources.dev)
    assert first.shape == (15, 32)
    assert len(encoder.features("dev", sources.definitions)) != len(first)
    monkeypatch.delattr(features.FrozenEncoder, "_encode")
    np.testing.assert_array_equal(encoder.features("dev", sources.dev), first)


def test_a_missing_source_stops_the_run_before_any_work(tiny, tmp_path):
    data = make_data(tmp_path / "data")
    (data / "wordnet/syntagnet").rename(data / "elsewhere")
    with pytest.raises(PsdError, match="syntagnet is not in"):
        train_paper("x", PAPER_RECIPES["wsd-paper-syntagnet"]._replace(encoder="none"), tmp_path / "model", data=data)


def test_a_test_sentence_is_never_learnt(tiny, recipe):
    sources = SenseSources(tiny[0])
    sources.semcor = read_test_set("ALL", tiny[0]) + sources.semcor[:2]
    cut = PieceCutter(WordEncoder(recipe.student).tokenizer_json())
    counts = sense_counts(sources)
    assert counts.sum() == pytest.approx(2 + (1 / sources.index.numbers).sum())
    assert len(list(LessonMaker(sources, cut, counts, 1.0)("semcor", np.ones((24, 3))))) == 2


def test_the_index_keeps_only_forms_that_spelling_cannot_undo(tiny):
    sources = SenseSources(tiny[0])
    assert sources.index.inflections == ["mice n mouse"]
    assert [[word.text for word in words if word.keys] for (words,) in sources.examples] == [["fired"], ["fired"]]


def test_priors_leave_out_an_instances_own_use_and_skip_picked_sentences():
    counts, choice = np.array([4.0, 2.0]), ([0, 1], [1])
    assert Choices.of([choice], "semcor", counts, 1.0).priors.exp().tolist() == pytest.approx([4, 1])
    assert Choices.of([choice], "written", counts, 1.0).priors.tolist() == [0, 0]
