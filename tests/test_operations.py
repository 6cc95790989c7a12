"""Results and pipelines under spaCy's own operations."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_all_start_methods

import pytest
import spacy
from readings import ROUND_TRIPS, cut, frames, records, roles, rolesets, through_json
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc, Token
from spacy.training import Example

from psd_pipeline import PsdError, register_extensions

TEXT = "Mia bought and sold the car. Sam ate the cake."
FRAMES = [
    ("bought", "buy.01", [("ARG0", "Mia"), ("ARG1", "the car")]),
    ("sold", "sell.01", [("ARG0", "Mia"), ("ARG1", "the car")]),
    ("ate", "eat.01", [("ARG0", "Sam"), ("ARG1", "the cake")]),
]


def test_each_verb_has_its_own_arguments(nlp):
    doc = nlp(TEXT)
    assert frames(doc) == FRAMES
    assert doc[7:]._.roleset == ["", "eat.01", "", "", ""]
    assert list(doc[7:]._.srl) == [doc[8]]
    assert type(doc[1]._.roleset_score) is float
    assert doc[1]._.roleset_source == "classifier"
    other = doc[0]._
    assert (other.roleset, other.roleset_score, other.arguments, other.predicate) == ("", None, (), None)


@pytest.mark.parametrize("trip", ROUND_TRIPS.values(), ids=ROUND_TRIPS)
@pytest.mark.parametrize(("text", "expected"), [(TEXT, FRAMES), ("The table.", []), ("", [])])
def test_results_survive(nlp, trip, text, expected):
    doc = nlp(text)
    assert frames(trip(doc)) == expected
    assert records(trip(doc)) == records(doc)


def test_as_doc_keeps_what_is_inside_the_span(nlp):
    doc = nlp(TEXT)
    assert frames(cut(doc[7:])) == FRAMES[2:]
    assert frames(cut(doc[3:6])) == [("sold", "sell.01", [("ARG1", "the car")])]
    assert frames(cut(doc[7:10])) == [("ate", "eat.01", [("ARG0", "Sam")])]


def test_json_of_a_span_that_ends_on_its_predicate(nlp):
    assert rolesets(through_json(cut(nlp(TEXT)[:2]))) == ["buy.01"]


def test_from_docs(nlp):
    assert frames(Doc.from_docs(list(nlp.pipe([TEXT, "The table.", TEXT])))) == FRAMES * 2


def test_an_argument_never_points_into_a_neighbours_text(nlp):
    joined = Doc.from_docs([nlp("Red hat"), cut(nlp("Mia sold the car.")[1:2]), nlp("the cat.")])
    assert frames(joined) == [("sold", "sell.01", [])]


def test_records_outside_a_span_neither_replace_nor_add_to_its_neighbours(nlp):
    second = cut(nlp("Mia sold the car. Sam ate the cake.")[5:])
    assert rolesets(Doc.from_docs([nlp("Bob sent the box."), second])) == ["send.01", "eat.01"]
    assert rolesets(Doc.from_docs([nlp("Six soldier ants."), second])) == ["eat.01"]


def test_merging_arguments(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
        retokenizer.merge(doc[9:11])
    assert frames(doc) == FRAMES
    assert frames(nlp(doc)) == FRAMES


def test_an_argument_grows_with_a_merge_across_its_edge(nlp):
    doc = nlp("Mia sold the car.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert roles(doc[1]) == [("ARG0", "Mia"), ("ARG1", "the car.")]


def test_an_argument_follows_a_split(nlp):
    doc = nlp("Mia sold the sailboat.")
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["sail", "boat"], heads=[(doc[3], 1), doc[1]])
    assert [token.text for token in doc[1]._.arguments[1]] == ["the", "sail", "boat"]


def test_a_second_run_leaves_nothing_stale(nlp):
    doc = nlp(TEXT)
    assert records(nlp(doc)) == records(nlp(TEXT))
    srl = nlp.create_pipe("srl")
    srl(doc, predicates=[doc[5]])
    assert doc[5] in doc._.srl
    assert frames(srl(doc)) == [(word, "", arguments) for word, _, arguments in FRAMES]
    assert doc[1]._.roleset_score is None


def test_saving_a_pipeline_twice_and_loading_it(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert frames(loaded(TEXT)) == FRAMES
    assert "sell.01" in loaded.pipe_labels["roleset"]


def test_a_pipeline_as_bytes(nlp):
    assert frames(type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())(TEXT)) == FRAMES


def test_spacy_package(nlp, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    spacy.cli.package(tmp_path / "saved", tmp_path, name="roles", version="1.0.0", create_sdist=False)
    package = tmp_path / "en_roles-1.0.0" / "en_roles"
    requirements = json.loads((package.parent / "meta.json").read_text(encoding="utf-8"))["requirements"]
    shutil.copy(package.parent / "meta.json", package)  # as its setup.py does
    assert frames(spacy.util.import_file("en_roles", package / "__init__.py").load()(TEXT)) == FRAMES
    assert any(name.replace("_", "-").startswith("psd-pipeline") for name in requirements), requirements


def test_initialize_select_and_analyze():
    nlp = spacy.blank("en")
    for name in ("srl", "roleset", "roleset_rules"):
        nlp.add_pipe(name)
    nlp.initialize()
    assert frames(nlp(TEXT)) == FRAMES
    assert not any(nlp.analyze_pipes()["problems"].values())
    with nlp.select_pipes(enable="srl"):
        assert [roleset for _, roleset, _ in frames(nlp(TEXT))] == ["", "", ""]
    with nlp.select_pipes(disable="srl"):
        assert frames(nlp(TEXT)) == FRAMES


def test_evaluate(nlp):
    gold = nlp(TEXT)
    gold[1]._.roleset = "buy.05"
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), gold)])
    assert (scores["roleset_f"], scores["argument_f"]) == (pytest.approx(2 / 3, abs=0.01), 1.0)


@pytest.mark.parametrize("method", [name for name in ("fork", "spawn") if name in get_all_start_methods()])
def test_two_processes_after_the_pipe_has_run(method):
    script = f"""
import multiprocessing, spacy
multiprocessing.set_start_method({method!r})
nlp = spacy.blank("en")
nlp.add_pipe("srl", config=dict(threads=2))
nlp.add_pipe("roleset")
texts = [{TEXT!r}, "", "Bob sent the box."] * 2
read = lambda docs: [[token._.predicate for token in doc] for doc in docs]
alone = read(nlp.pipe(texts))
print(alone[0][1]["roleset"], alone == read(nlp.pipe(texts, n_process=2, batch_size=2)))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert result.stdout == "buy.01 True\n", result.stderr


def test_a_pickled_pipeline_keeps_its_settings():
    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", name="senses", config={"mark_ambiguous": True})
    copy = pickle.loads(pickle.dumps(nlp))
    assert (copy.get_pipe("senses").name, copy.get_pipe("senses").mark_ambiguous) == ("senses", True)
    assert frames(copy(TEXT)) == FRAMES


def test_another_packages_extension_is_not_replaced():
    register_extensions()
    Token.set_extension("roleset", default="theirs", force=True)
    try:
        with pytest.raises(PsdError, match=r"Token\._\.roleset"):
            spacy.blank("en").add_pipe("roleset")
        assert Token.get_extension("roleset")[0] == "theirs"
    finally:
        Token.remove_extension("roleset")
        register_extensions()


def test_calls_from_several_threads(nlp):
    texts = [f"Mia sold {number} cars. Sam didn’t eat the cake." for number in range(2, 26)]
    with ThreadPoolExecutor(6) as pool:
        assert list(map(records, pool.map(nlp, texts))) == [records(nlp(text)) for text in texts]


@pytest.mark.parametrize("value", ["sell.01", {"IN": ["sell.01", "rent.01"]}, {"REGEX": r"^sell\."}])
def test_matcher(nlp, value):
    matcher = Matcher(nlp.vocab)
    matcher.add("sale", [[{"_": {"roleset": value}}, {"LOWER": "the"}]])
    assert [span.text for span in matcher(nlp(TEXT), as_spans=True)] == ["sold the"]


def test_dependency_matcher(nlp):
    parsed = Doc(nlp.vocab, ["Mia", "sold", "cars"], heads=[1, 1, 1], deps=["nsubj", "ROOT", "dobj"])
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"_": {"roleset": "sell.01"}}}
    seller = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "seller", "RIGHT_ATTRS": {"DEP": "nsubj"}}
    matcher = DependencyMatcher(nlp.vocab)
    matcher.add("sale", [[verb, seller]])
    assert [tokens for _, tokens in matcher(nlp(parsed))] == [[1, 0]]
