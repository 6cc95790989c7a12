"""How the three pipes work together."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from readings import frames, records, roles, rolesets
from spacy.tokens import Doc

from psd_pipeline import PsdError, pipes
from psd_pipeline.encoder import WORDS_FILE, Encoder
from psd_pipeline.folders import with_manifest
from psd_pipeline.model import Model
from psd_pipeline.passage import Passage
from psd_pipeline.pipes import RolesetPipe, SrlPipe, mark_labelled

SALE = "Mia sold the car."
TEXTS = [
    "I take a walk in the park. He called the meeting off.",
    "WE'RE LEAVING, I'LL CALL AND SHE DIDN'T SIGN IT.",
    "They re-opened the  shop and zorbled it.",
    "The table.",
    "",
]


@pytest.fixture(scope="module")
def model(nlp):
    return nlp.get_pipe("roleset").load()


@pytest.fixture
def srl(model):
    return SrlPipe("srl", model)


@pytest.fixture
def roleset(model):
    return RolesetPipe("roleset", model)


@pytest.fixture
def encoded(monkeypatch):
    """The sentences that any encoder is given."""
    calls, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, words: calls.append(words) or encode(self, words))
    return calls


def variant(model, files=(), **settings):
    return Model(with_manifest({**model.files, **dict(files)}, {**model.settings, **settings}))


@pytest.mark.parametrize("text", TEXTS)
def test_three_pipes_equal_one_and_encode_once(nlp, model, srl, encoded, text):
    expected = records(nlp(text))
    alone = encoded.copy()
    encoded.clear()
    doc = RolesetPipe("roleset", model, rules=False)(srl(nlp.make_doc(text)))
    assert records(nlp.create_pipe("roleset_rules")(doc)) == expected
    assert sorted(encoded) == sorted(alone) == sorted(sentence.words for sentence in Passage(doc).sentences)


@pytest.mark.parametrize(("marked", "fire"), [(False, "fire.01"), (True, "fire.01X")])
def test_rules_alone_after_srl(nlp, srl, encoded, marked, fire):
    rules = nlp.create_pipe("roleset_rules", config={"mark_ambiguous": marked})
    doc = rules(srl(nlp.make_doc("They fired him. He called it off.")))
    assert [(token._.roleset, token._.roleset_source) for token in doc._.srl] == [
        (fire, "unseen_verb"),
        ("call_off.06", "phrasal_verb"),
    ]
    assert len(encoded) == 2


def test_a_verb_that_propbank_lacks_keeps_its_arguments(nlp):
    assert frames(nlp("Mia zorbled the car.")) == [("zorbled", "", [("ARG0", "Mia"), ("ARG1", "the car")])]


def test_modals_have_no_roleset(nlp):
    assert nlp("Mia should sell it.")._.roleset == ["", "", "sell.01", "", ""]


def test_vectors_are_reused_only_from_the_same_encoder(nlp, model, srl, encoded):
    # The appended bytes are a comment in the ONNX file.
    other = variant(model, {WORDS_FILE: model.files[WORDS_FILE] + b"\x32\x01x"})
    assert rolesets(RolesetPipe("roleset", other)(srl(nlp.make_doc(SALE)))) == ["sell.01"]
    assert len(encoded) == 2
    RolesetPipe("roleset", variant(model, calibration=[2, 0]))(srl(nlp.make_doc(SALE)))
    assert len(encoded) == 3


def test_vectors_are_reused_only_for_the_same_tokens(nlp, srl, roleset, encoded):
    doc = srl(nlp.make_doc("The old farmer sold the car."))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert frames(roleset(doc)) == [("sold", "sell.01", [("ARG0", "The old farmer"), ("ARG1", "the car")])]
    assert len(encoded) == 2


def test_roles_from_disk(nlp, srl, roleset):
    doc = Doc(nlp.vocab).from_bytes(srl(nlp.make_doc(TEXTS[0])).to_bytes())
    assert records(roleset(doc)) == records(nlp(TEXTS[0]))


def test_roles_that_the_user_gives_are_kept(nlp, roleset):
    doc = nlp.make_doc("Mia sold the car and left.")
    doc[1]._.predicate = {"arguments": [["ARG2", -4, -1]]}
    assert frames(roleset(doc)) == [("sold", "sell.01", [("ARG2", "Mia")])]
    assert doc[1]._.predicate["lemma"] == "sell"


def test_roles_edited_between_pipes_are_the_ones_read(nlp, srl):
    doc = srl(nlp.make_doc("Mia took the car."))
    doc[1]._.predicate = {**doc[1]._.predicate, "arguments": [["ARGM-PRR", 9, 12]]}
    assert nlp(doc)[1]._.roleset == "take.LV"


def test_records_removed_between_pipes_stay_removed(nlp, srl, roleset):
    doc = srl(nlp.make_doc(SALE))
    doc[1]._.predicate = None
    assert frames(nlp.create_pipe("roleset_rules")(roleset(doc))) == []


def test_a_finished_doc_that_is_cleared_is_labelled_afresh(nlp):
    doc = nlp(SALE)
    doc[1]._.predicate = None
    assert rolesets(nlp(doc)) == ["sell.01"]


def test_another_labeller_may_find_no_predicate(nlp, roleset, encoded):
    passage = Passage(nlp.make_doc(SALE))
    mark_labelled(passage)
    assert frames(roleset(passage.doc)) == encoded == []


@pytest.mark.parametrize("with_srl", [False, True])
def test_a_roleset_set_beforehand_stays_and_the_rest_is_labelled(nlp, srl, roleset, with_srl):
    doc = nlp.make_doc("Mia sold the car. Sam ate.")
    doc[1]._.roleset = "trade.01"
    roleset(srl(doc) if with_srl else doc)
    assert rolesets(doc) == ["trade.01", "eat.01"]
    assert (doc[1]._.roleset_source, doc[1]._.roleset_score) == ("user", None)
    assert roles(doc[1]) == [("ARG0", "Mia"), ("ARG1", "the car")]


@pytest.mark.parametrize("value", ["trade.01", ""])
def test_a_correction_stays_until_it_is_withdrawn(nlp, srl, value):
    doc = nlp(SALE)
    doc[1]._.roleset = value
    assert nlp(doc)[1]._.roleset == nlp(srl(doc))[1]._.roleset == value
    doc[1]._.roleset = None
    assert (nlp(doc)[1]._.roleset, doc[1]._.roleset_source) == ("sell.01", "classifier")


def test_a_roleset_set_on_a_prefix_stays_there(nlp):
    doc = nlp.make_doc("They re-opened it.")
    doc[1]._.roleset = "redo.01"
    assert nlp(nlp(doc))._.roleset == ["", "redo.01", "", "reopen.01", "", ""]


def test_an_empty_roleset_makes_no_predicate(nlp):
    doc = nlp.make_doc(SALE)
    for token, value in zip(doc, ["", "sell.01", "", "", ""]):
        token._.roleset = value
    assert list(doc._.srl) == [doc[1]]


@pytest.mark.parametrize(("name", "value"), [("roleset", 1), ("predicate", "sell.01")])
def test_a_value_of_the_wrong_kind_is_refused(nlp, name, value):
    with pytest.raises(PsdError, match="takes None or"):
        nlp.make_doc(SALE)[1]._.set(name, value)


def test_named_predicates(nlp, srl, roleset):
    doc = nlp.make_doc("Sam ate. Mia sold the table.")
    plain = records(srl(doc.copy()))
    srl(doc, predicates=[doc[6]])
    assert [token.text for token in roleset(doc.copy())._.srl] == ["ate", "sold", "table"]
    assert records(doc)[:6] == plain[:6]


def test_naming_a_contraction_in_capitals_names_its_verb(nlp, srl):
    doc = nlp.make_doc("WE'RE HAPPY.")
    assert srl(doc, predicates=doc[:1])[0]._.predicate["lemma"] == "be"


def test_only_the_docs_own_words_can_be_named(nlp, srl):
    doc = nlp.make_doc("Mia  left.")
    for wrong in (2, doc[1], nlp.make_doc(SALE)[1]):
        with pytest.raises(PsdError, match="own words"):
            srl(doc, predicates=[wrong])


@pytest.mark.parametrize(("threads", "batch_size"), [(1, 100), (3, 100), (2, 2)])
def test_batches_and_threads_change_nothing(nlp, model, threads, batch_size):
    pipe = RolesetPipe("roleset", model, threads=threads)
    docs = pipe.pipe(map(nlp.make_doc, TEXTS), batch_size=batch_size)
    assert list(map(records, docs)) == [records(nlp(text)) for text in TEXTS]


def test_threads_must_be_positive(model):
    with pytest.raises(PsdError, match="threads must be 1 or more"):
        RolesetPipe("roleset", model, threads=0)


def test_the_first_calls_may_come_from_several_threads(nlp, model):
    fresh = Model(model.files)
    srl, roleset = SrlPipe("srl", fresh), RolesetPipe("roleset", fresh)
    with ThreadPoolExecutor(5) as pool:
        docs = list(pool.map(lambda text: roleset(srl(nlp.make_doc(text))), TEXTS))
    assert list(map(records, docs)) == [records(nlp(text)) for text in TEXTS]


def test_two_models_in_one_process(nlp, model):
    other = RolesetPipe("roleset", variant(model, role_maps={"sell.01": {"ARG1": "ARG2"}}))
    renumbered = other(nlp.make_doc(SALE))
    assert roles(nlp(SALE)[1])[1] == ("ARG1", "the car")
    assert roles(renumbered[1])[1] == ("ARG2", "the car")
    assert roles(nlp.create_pipe("roleset_rules")(renumbered)[1])[1] == ("ARG2", "the car")
    assert roles(nlp(renumbered)[1])[1] == ("ARG1", "the car")


def test_vectors_are_let_go(nlp, srl, roleset):
    gc.collect()
    before = len(pipes._hand_offs)
    finished, unfinished = roleset(srl(nlp.make_doc(SALE))), srl(nlp.make_doc(SALE))
    assert (finished in pipes._hand_offs, unfinished in pipes._hand_offs) == (False, True)
    del unfinished
    gc.collect()
    assert len(pipes._hand_offs) == before


def test_the_factories_import_nothing_heavy():
    script = "import spacy, sys; old = {*sys.modules}; import psd_pipeline.factories; print(*{*sys.modules} - old)"
    added = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    ours = {name for name in added.split() if name.partition(".")[0] not in sys.stdlib_module_names}
    assert ours == {"psd_pipeline", "psd_pipeline.errors", "psd_pipeline.factories"}
