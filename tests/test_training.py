import numpy as np
import pytest
import spacy
import torch
from tiny_data import make_data, make_encoder

from psd_pipeline import PsdError, evaluate
from psd_pipeline.encoder import Encoder
from psd_pipeline.model import Model
from psd_pipeline.pieces import PieceCutter
from psd_pipeline.training import recipes
from psd_pipeline.training.export import export
from psd_pipeline.training.recipes import Recipe, Run, Stage, train
from psd_pipeline.training.sources import Sources

pytest.importorskip("en_core_web_sm", reason="training needs en_core_web_sm")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("tiny")
    base, stage = make_encoder(root / "bert"), Stage(4, 3e-3, {"gold": 1, "frame_examples": 1})
    distilling = Stage(4, 3e-3, dict.fromkeys(Recipe().distilling.mix, 1))
    recipe = Recipe(student=base, teacher=base, first_stage=stage, teacher_stage=stage, distilling=distilling)
    data = make_data(root / "data")
    train(recipe, root / "model", data=data)
    return recipe, data, root / "model"


def test_a_tiny_model_learns_its_corpus(tiny):
    _, data, folder = tiny
    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", config={"model": str(folder)})
    verb = nlp("we fired nurses")[1]
    assert verb._.roleset == "fire.02"
    assert [(span.label_, span.text) for span in verb._.arguments] == [("ARG0", "we"), ("ARG1", "nurses")]
    scores = evaluate("ewt-train", model=folder, data=data)
    assert (scores["roleset_f1"], scores["argument_f1"], scores["baseline"]["roleset_f1"]) == (100, 100, 50)
    assert {path.suffix for path in folder.iterdir()} == {".json", ".npz", ".onnx"}


def test_an_interrupted_run_goes_on_and_gives_the_same_model(tiny, tmp_path, monkeypatch):
    recipe, data, folder = tiny
    reports = []

    def interrupt_once(*arguments):
        reports.append(arguments)
        if len(reports) == 2:
            raise KeyboardInterrupt
        return {"roleset_f1": 0, "argument_f1": 0}

    monkeypatch.setattr(recipes, "score", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "model", data=data)
    with pytest.raises(PsdError, match="not from this recipe"):
        train(recipe._replace(seed=1), tmp_path / "model", data=data)
    train(recipe, tmp_path / "model", data=data)
    assert len(reports) == 12  # one an epoch: none was trained twice
    assert Model.load(tmp_path / "model").settings == Model.load(folder).settings
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_the_exported_graphs_compute_what_the_network_does(tiny, tmp_path):
    recipe, data, _ = tiny
    run = Run(recipe, Sources(data), tmp_path)
    network = run.network(recipe.student, role_layers=2).eval()
    files = run.encoder_files(network) | export(network, [], quantize=False)
    words, places = ["they", "fired", "cooks", "we", "fired"], [1, 4]
    encoder = Encoder(files)
    encoded = encoder.encode(words)
    exported = encoder.score_spans(encoded, places, ["fire", "unknown"])
    ids, first, last = (torch.tensor(row)[None] for row in PieceCutter(files["tokenizer.json"].decode())(words))
    with torch.no_grad():
        states = network(ids, ids >= 0, first, last)
        profiles = torch.tensor(run.profiles(["fire", "unknown"]))
        scores = network.role_head(states, torch.tensor([0, 0]), torch.tensor(places), profiles)
    np.testing.assert_allclose(encoded.states, states[0], atol=1e-4)
    for ours, theirs in zip(exported, (scores.starts.softmax(-1), scores.queries, scores.keys)):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_held_out_sentences_never_reach_training(tmp_path):
    sources = Sources(make_data(tmp_path))
    gloss = tmp_path / "wordnet/wordnet30/wordnet/data.verb"
    gloss.write_text('1 | "I - fired - ROCKETS - !"; "and then we fired the cooks"\n')
    assert [sentence.words[0] for sentence in sources.wordnet_examples] == ["and"]
    assert sources.skipped.total() == 1
    assert [(p.index, p.roleset) for p in sources.semcor[0].predicates] == [(1, "fire.02")]
