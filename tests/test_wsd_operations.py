"""WordNet senses under spaCy's own operations, and through the command."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from readings import ROUND_TRIPS, cut, frames, senses, through_json
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from psd_pipeline import PsdError
from psd_pipeline.cli import main

TEXT = "The dog ate the apple. The farmer sold a car."
SENSES = [
    ("dog", "dog.n.01"),
    ("ate", "eat.v.01"),
    ("apple", "apple.n.01"),
    ("farmer", "farmer.n.01"),
    ("sold", "sell.v.01"),
    ("car", "car.n.01"),
]


def run_python(script):
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert not result.returncode, result.stderr
    return result.stdout


@pytest.mark.parametrize("name", ROUND_TRIPS)
@pytest.mark.parametrize(("text", "expected"), [(TEXT, SENSES), ("Of the.", []), ("", [])])
def test_results_survive(wsd, name, text, expected):
    doc = wsd(text)
    assert senses(through_json(doc, "wordnet_sense") if name == "json" else ROUND_TRIPS[name](doc)) == expected


def test_slices_keep_their_own_senses_in_any_order(wsd):
    doc = wsd(TEXT)
    assert senses(Doc.from_docs([cut(doc[6:]), cut(doc[:6])])) == SENSES[3:] + SENSES[:3]
    assert senses(Doc.from_docs([wsd("Of all of them, who?!"), cut(doc[6:])])) == SENSES[3:]
    assert senses(through_json(cut(doc[:4]), "wordnet_sense")) == SENSES[:2]


def test_a_merged_entry_keeps_its_sense_and_gets_it_again(wsd):
    doc = wsd("She works at the post office.")
    synset = doc[4]._.synset
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    assert senses(doc)[-1] == senses(wsd(doc))[-1] == ("post office", synset)


def test_a_users_sense_stays_until_it_is_handed_back(wsd):
    doc = wsd(TEXT)
    doc[1]._.sense_key, doc[2]._.sense_key = "dog%1:13:01::", ""
    assert senses(wsd(doc))[:2] == [("dog", "frank.n.02"), SENSES[2]]
    doc[1]._.sense_key = doc[2]._.sense_key = None
    assert senses(wsd(doc)) == SENSES
    with pytest.raises(PsdError, match="takes None or a string"):
        doc[1]._.sense_key = 1


def test_saved_and_pickled_pipelines(wsd, tmp_path):
    wsd.to_disk(tmp_path)
    copies = [spacy.load(tmp_path), type(wsd).from_config(wsd.config).from_bytes(wsd.to_bytes())]
    assert [senses(copy(TEXT)) for copy in [*copies, pickle.loads(pickle.dumps(wsd))]] == [SENSES] * 3


@pytest.mark.parametrize("pipes", [("wsd", "roleset"), ("srl", "wsd", "roleset")])
def test_beside_the_other_pipes(nlp, pipes):
    both = spacy.blank("en")
    for name in pipes:
        both.add_pipe(name)
    both.initialize()
    doc = both(TEXT)
    assert (senses(doc), frames(doc)) == (SENSES, frames(nlp(TEXT)))
    assert not any(both.analyze_pipes()["problems"].values())


def test_evaluate_matcher_and_threads(wsd):
    gold = wsd(TEXT)
    gold[1]._.sense_key = "dog%1:13:01::"
    assert wsd.evaluate([Example(wsd.make_doc(TEXT), gold)])["sense_key_acc"] == pytest.approx(5 / 6)
    matcher = Matcher(wsd.vocab)
    matcher.add("vehicle", [[{"_": {"synset": {"REGEX": r"^car\.n"}}}]])
    assert [span.text for span in matcher(gold, as_spans=True)] == ["car"]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(senses, pool.map(wsd, [TEXT] * 12))) == [SENSES] * 12


def test_two_processes_without_pytorch_or_nltk():
    script = f"""
import sys
sys.modules.update(torch=None, nltk=None, transformers=None)
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("wsd")
print(nlp({TEXT!r})[1]._.synset, *(doc[1]._.synset for doc in nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1)))
"""
    assert run_python(script).split() == ["dog.n.01"] * 3


def test_the_other_pipes_leave_these_names_free():
    script = """
import spacy, psd_pipeline
psd_pipeline.register_extensions()
spacy.tokens.Token.set_extension("synset", default="theirs")
nlp = spacy.blank("en")
nlp.add_pipe("roleset")
try:
    nlp.add_pipe("wsd")
except psd_pipeline.PsdError as error:
    print(nlp("Go.")[0]._.synset, "Token._.synset" in str(error))
"""
    assert run_python(script) == "theirs True\n"


def test_annotate_adds_senses_to_each_format(tmp_path):
    text = "<b>The</b> dog ran to the post office."
    for name in ("out.txt", "out.jsonl", "out.html", "out.spacy"):
        assert not main(["annotate", "--wsd", "--text", text, "-o", str(tmp_path / name)])
    record = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert record["predicates"]
    assert [text[sense["start"] : sense["end"]] for sense in record["senses"]][-3:] == ["dog", "ran", "post office"]
    assert "  dog  dog.n.01  dog%1:05:00::\n" in (tmp_path / "out.txt").read_text(encoding="utf-8")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "dog.n.01" in page
    assert "<b>The" not in page
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.Vocab())
    assert ("dog", "dog.n.01") in senses(doc)


def test_annotate_never_drops_senses_or_overwrites_a_field(tmp_path, capfd):
    source = tmp_path / "in.jsonl"
    source.write_text('{"text": "The dog ran.", "senses": 1}\n')
    arguments = ["annotate", str(source), "--wsd", "--format"]
    for options, message in (["conll"], "no place"), (["jsonl"], "--senses-field"):
        assert main([*arguments, *options]) == 1
        assert message in capfd.readouterr().err
    assert not main([*arguments, "jsonl", "--senses-field", "wordnet"])
    record = json.loads(capfd.readouterr().out)
    assert (record["senses"], record["wordnet"][0]["synset"]) == (1, "dog.n.01")
