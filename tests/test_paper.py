import json
import subprocess
import sys

import pytest
import spacy

from psd_pipeline import PsdError, evaluate
from psd_pipeline.aliases import AliasIndex
from psd_pipeline.cli import main
from psd_pipeline.corpora.data import SKELETONS
from psd_pipeline.corpora.ontonotes import read_annotated
from psd_pipeline.features import feature_names
from psd_pipeline.inventory import shipped_inventory
from psd_pipeline.model import Model
from psd_pipeline.training.paper import RECIPES, train_paper_model

# Columns from the word on: word, tag, tree bit, frameset, roleset, roles.
DISMISS = """They PRP (TOP(S(NP*) - - (ARG0*)
fired VBD (VP* fire fire.02 (V*)
him PRP (NP*)))) - - (ARG1*)"""
SHOOT = """They PRP (TOP(S(NP*) - - (ARG0*)
fired VBD (VP* fire fire.01 (V*)
at IN (PP* - - (ARG2*
us PRP (NP*))))) - - *)"""
NO_PREDICATE = """fired VBN (TOP(NP* - -
clay NN *)) - -"""
UNSEEN = """She PRP (TOP(S(NP*) - - (ARG0*)
frowned VBD (VP*))) frown frown.01 (V*)"""
LIGHT = """I PRP (TOP(S(NP*) - - * (ARG0*)
took VBD (VP* take take.LV (V*) (ARGM-LVB*)
walks NNS (NP*)))) walk walk.01 (ARGM-PRR*) (V*)"""
HAS = """She PRP (TOP(S(NP*) - - *
's VBZ (VP* have have.01 (V*)
made VBN (VP* - - *
decisions NNS (NP*))))) - - *"""
DECISION = "decisions NNS (TOP(NP*)) decide decide.01 (V*)"


def write_document(path, sentences, words=True):
    lines = []
    for number, sentence in enumerate(sentences):
        for index, row in enumerate(sentence.split("\n")):
            word, rest = row.split(" ", 1)
            lines.append(f"{path.stem} {number} {index} {word if words else '[WORD]'} {rest}")
        lines.append("")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def write_corpus(root, *, words=False, train=(DISMISS, SHOOT) * 10, dev=(DISMISS, SHOOT), test=(UNSEEN, LIGHT)):
    release = root / SKELETONS
    (release / "docs" / "evaluation").mkdir(parents=True)
    (release / "data").mkdir()
    for name, sentences in {"train": train, "dev": dev, "test": test}.items():
        (release / "docs" / "evaluation" / f"ontonotes-{name}-list.txt").write_text(name)
        write_document(release / "data" / f"{name}.gold_skel", sentences, words=False)
        if words:
            write_document(release / "data" / f"{name}.gold_conll", sentences)
    return root


def classes(files):
    return set(Model(files).chooser.classifiers.weights)


@pytest.fixture(scope="module")
def aliases():
    return AliasIndex(shipped_inventory())


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "data")


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ("paper-pos", {"ARG0 PRP", "V VBD", "ARG1 PRP"}),
        ("paper-dep", {"ARG0 nsubj", "V ROOT", "ARG1 dobj"}),
        ("paper-pos-dep", {"ARG0 PRP nsubj", "V VBD ROOT", "ARG1 PRP dobj"}),
    ],
)
def test_each_recipe_has_the_papers_features(tmp_path, aliases, recipe, expected):
    (sentence,) = read_annotated(write_document(tmp_path / "a.gold_conll", [DISMISS]), aliases)
    names = feature_names(sentence, sentence.predicates[0], RECIPES[recipe])
    assert names == {"word fired", "lemma fire", *expected}


@pytest.mark.parametrize(("words", "lemmas"), [(True, ["have", "decision"]), (False, ["have", "decide"])])
def test_a_lemma_comes_from_the_id_only_without_a_word(tmp_path, aliases, words, lemmas):
    path = write_document(tmp_path / "a.gold_conll", [HAS, DECISION], words)
    assert [sentence.predicates[0].lemma for sentence in read_annotated(path, aliases)] == lemmas


@pytest.mark.parametrize("recipe", RECIPES)
def test_train_and_score_from_the_command_line(corpus, tmp_path, capsys, recipe):
    output = str(tmp_path / "model")
    assert main(["train", recipe, "--data", str(corpus), "--output", output]) == 0
    assert main(["evaluate", "ontonotes-test", "--json", "--data", str(corpus), "--model", output]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert [scores[name] for name in ("recipe", "sentences", "predicates")] == [recipe, 4, 5]
    assert [scores[name] for name in ("tla", "sla", "pla", "ppc")] == [100] * 4
    assert scores["baseline"]["pla"] == 80
    # No classifier knows "frown", and the rule's guess among its rolesets is flagged.
    assert [scores["flagged"][name] for name in ("tla", "sla", "pla", "ppc")] == [91.67, 75, 80, 100]


def test_without_a_model_one_is_trained_and_needs_no_extra(corpus, tmp_path, monkeypatch):
    for extra in ("torch", "transformers", "onnx"):
        (tmp_path / f"{extra}.py").write_text("raise ModuleNotFoundError(name=__name__)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    program = "from psd_pipeline.cli import main; raise SystemExit(main())"
    command = [sys.executable, "-c", program, "evaluate", "ontonotes-test", "--data", corpus]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "paper-pos-dep, from the train list" in printed
    assert "4 sentences have no words" in printed
    assert "with X flags" in printed


def test_only_rolesets_seen_in_the_chosen_split_get_weights(corpus):
    assert classes(train_paper_model("paper-pos", data=corpus)) == {"fire.01", "fire.02"}
    everything = train_paper_model("paper-pos", data=corpus, split="all")
    assert classes(everything) == {"fire.01", "fire.02", "frown.01", "walk.01"}


def test_added_files_are_learnt_unless_they_are_test_documents(corpus, tmp_path):
    added = [
        write_document(tmp_path / "own.conll", [DECISION]),
        write_document(tmp_path / "test.conll", [UNSEEN]),
    ]
    files = train_paper_model("paper-pos", data=corpus, corpora=added)
    assert classes(files) == {"fire.01", "fire.02", "decide.01"}


def test_a_broken_tree_names_its_file_and_sentence(corpus, tmp_path):
    broken = write_document(tmp_path / "own.conll", [DISMISS, DECISION.replace("*))", "*)")])
    with pytest.raises(PsdError, match="own.conll: sentence own:1: The tree leaves a bracket open"):
        train_paper_model("paper-pos", data=corpus, corpora=[broken])


@pytest.mark.parametrize(("examples", "tla"), [([NO_PREDICATE] * 10, 100), ([], 88.89)])
def test_words_teach_the_no_roleset_class(tmp_path, examples, tla):
    train = [DISMISS, SHOOT] * 10 + examples
    scores = evaluate("ontonotes-test", data=write_corpus(tmp_path, words=True, train=train, test=[NO_PREDICATE]))
    assert (scores["sentences_with_words"], scores["pla"], scores["tla"]) == (3, 100, tla)


@pytest.mark.parametrize("model", ["default", "paper-pos-dep"])
def test_a_model_that_has_seen_the_test_set_is_refused(corpus, model):
    with pytest.raises(PsdError, match="has learnt from ontonotes-test.*psd train paper-pos-dep --split train"):
        evaluate("ontonotes-test", model=model, data=corpus)


def test_split_is_refused_for_an_encoder(tmp_path, capsys):
    assert main(["train", "quick", "--split", "all", "--output", str(tmp_path / "model")]) == 1
    assert "--split is for the recipes paper-pos" in capsys.readouterr().err


def test_the_shipped_model_reads_the_hosts_annotations(small_pipeline):
    small_pipeline.add_pipe("roleset", config={"model": "paper-pos-dep"})
    doc = small_pipeline("She's written a letter, and he gave up the job.")
    assert [doc[index]._.roleset for index in (1, 2, 8)] == ["have.01", "write.01", "give_up.07"]


@pytest.mark.parametrize(
    ("text", "roleset"),
    [("He's been here.", "have.01"), ("They'd gone home.", "have.01"), ("It's made of wood.", "be.03")],
)
def test_contractions_are_repaired_without_changing_the_doc(small_pipeline, text, roleset):
    before = [(token.tag_, token.dep_, token.lemma_) for token in small_pipeline(text)]
    small_pipeline.add_pipe("roleset", config={"model": "paper-pos-dep"})
    doc = small_pipeline(text)
    assert doc[1]._.roleset == roleset
    assert [(token.tag_, token.dep_, token.lemma_) for token in doc] == before


def test_a_doc_without_annotations_names_what_it_lacks():
    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", config={"model": "paper-pos-dep"})
    with pytest.raises(PsdError, match="no tags or dependencies or lemmas"):
        nlp("She wrote a letter.")


def test_a_paper_model_is_scored_on_the_small_pipeline_by_default(tmp_path):
    pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm")
    assert evaluate(write_document(tmp_path / "own.conll", [UNSEEN]), model="paper-pos-dep")["pla"] == 100
