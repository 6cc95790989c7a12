"""The pipe `wsd` with the shipped model: its answers, and text as it comes."""

from random import Random

import pytest
import spacy
from readings import senses
from spacy.tokens import Doc
from test_properties import junk, prose
from test_text import CLEAN, UNTIDY

from psd_pipeline import ModelError, PsdError
from psd_pipeline.wsd.extensions import entries
from psd_pipeline.wsd.index import key_lemma, key_pos


def lemmas(doc):
    return [(doc.text[entry.start : entry.end], key_lemma(entry.sense_key)) for entry in entries(doc)]


def given(wsd, text):
    """A Doc as in Raganato's files, from "word/lemma/POS" with underscores for spaces."""
    words, lemmas, pos = zip(*(item.split("/") for item in text.split()))
    return wsd(Doc(wsd.vocab, [word.replace("_", " ") for word in words], lemmas=list(lemmas), pos=list(pos)))


@pytest.mark.parametrize(
    ("text", "word", "synset"),
    [
        ("We sat on the bank of the river.", "bank", "bank.n.01"),
        ("The bank raised its interest rates.", "bank", "depository_financial_institution.n.01"),
        ("The cat caught a mouse.", "mouse", "mouse.n.01"),
        ("Click the icon with your mouse.", "mouse", "mouse.n.04"),
        ("The manager fired two lazy employees.", "fired", "displace.v.03"),
        ("The bag is light enough to carry.", "light", "light.a.01"),
        ("She wore a light blue dress.", "light", "light.a.02"),
        ("The horse ran quickly.", "quickly", "quickly.r.01"),
    ],
)
def test_the_context_decides(wsd, text, word, synset):
    assert dict(senses(wsd(text)))[word] == synset


def test_function_words_and_names_have_no_sense(wsd):
    doc = wsd("Mr. Baker has sold it in the morning, and he can rest.")
    assert [word for word, _ in senses(doc)] == ["sold", "morning", "rest"]
    assert (doc[0]._.sense_key, doc[0]._.synset, doc[0]._.wordnet_sense) == ("", "", None)


@pytest.mark.parametrize(
    ("text", "found", "lemma"),
    [
        ("The meeting took place on Monday.", "took place", "take_place"),
        ("Two post offices were closed.", "post offices", "post_office"),
        ("He is a well-known actor.", "well-known", "well-known"),
        ("They called it off at noon.", "called it off", "call_off"),
        ("She moved to New York.", "New York", "new_york"),
        ("The geese flew south.", "geese", "goose"),
        ("They re-opened the shop.", "re-opened", "reopen"),
        ("We met at a café.", "café", "cafe"),
        ("She found her keys.", "found", "find"),
        ("They plan to found a new school.", "found", "found"),
    ],
)
def test_entries_are_found_in_raw_text(wsd, text, found, lemma):
    assert (found, lemma) in lemmas(wsd(text))


def test_each_word_of_an_entry_has_its_sense(wsd):
    keys = [token._.sense_key for token in wsd("They called it off.")]
    assert keys[1] == keys[3] != keys[2] == ""


def test_words_that_only_look_like_an_entry_stay_apart(wsd):
    assert ("sat", "sit") in lemmas(wsd("She sat in the garden."))


def test_given_tokens_lemmas_and_parts_of_speech_are_taken_as_they_are(wsd):
    doc = given(wsd, "It/it/PRON took_place/take_place/VERB at/at/ADP the/the/DET post/post/NOUN office/office/NOUN")
    assert [key_lemma(token._.sense_key) for token in doc] == ["", "take_place", "", "", "post", "office"]
    doc = given(wsd, "She/she/PRON can/can/AUX saw/saw/NOUN is/be/AUX dogs/dog/X leaves/leaf/PROPN cats/zzz/NOUN")
    assert [token._.sense_key.partition(":")[0] for token in doc] == ["", "", "saw%1", "be%2", "", "leaf%1", "cat%1"]


def test_a_hosts_lemmas_are_used_and_its_annotations_stay(small_pipeline):
    text = "The meeting has taken place, and Mr. Baker gave up."
    before = small_pipeline(text).to_json()
    small_pipeline.add_pipe("wsd")
    doc = small_pipeline(text)
    assert doc.to_json() == before
    assert lemmas(doc) == [("meeting", "meeting"), ("taken place", "take_place"), ("gave up", "give_up")]
    assert doc[-2]._.sense_key == ""  # its part of speech allows none
    doc[1].lemma_, doc[1].pos_ = "meet", "VERB"
    assert small_pipeline.get_pipe("wsd")(doc)[1]._.sense_key.startswith("meet%2")


def test_every_sense_of_wordnet_is_a_candidate(wsd):
    index = wsd.get_pipe("wsd").load().index
    assert (len(index.keys), len(index.names)) == (206_941, 117_659)
    for sense in Random(0).sample(range(len(index.keys)), 2000):
        assert sense in index.senses(key_lemma(index.keys[sense]), key_pos(index.keys[sense]))


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_untidy_text_gets_the_senses_of_clean_text(wsd, text):
    untidy, clean = ([entry.sense_key for entry in entries(wsd(each))] for each in (text, CLEAN))
    assert untidy == clean
    assert {"finish", "book", "well-known", "reopen"} <= set(map(key_lemma, clean))


@pytest.mark.parametrize("seed", range(15))
def test_junk_does_no_harm(wsd, seed):
    random = Random(seed)
    text = junk(random, prose(random).split())
    found = list(entries(wsd(text)))
    assert found
    assert all(text[start:end] == text[start:end].strip() != "" for _, start, end, _, _ in found)


def test_answers_depend_on_neither_batch_nor_threads(wsd):
    texts = ["", "The bank is closed.", " ", "?!", "\ufeff", "He plays bass in a band."]
    alone = wsd.create_pipe("wsd", config={"threads": 1})
    expected = [senses(alone(wsd.make_doc(text))) for text in texts]
    assert list(map(senses, wsd.pipe(texts))) == expected
    assert list(map(bool, expected)) == [False, True, False, False, False, True]


def test_thousands_of_words_without_a_stop_are_labelled_to_the_end(wsd):
    doc = wsd(f"{'x' * 5000} " + "the farmer sold the car and " * 300 + "at the post office")
    assert lemmas(doc).count(("farmer", "farmer")) == 300
    assert lemmas(doc)[-1] == ("post office", "post_office")


def test_the_wrong_model_or_language_is_refused():
    with pytest.raises(ModelError, match="not a model of WordNet senses"):
        spacy.blank("en").add_pipe("wsd", config={"model": "default"})
    with pytest.raises(ModelError, match="not a PropBank model"):
        spacy.blank("en").add_pipe("roleset", config={"model": "wsd"})
    with pytest.raises(PsdError, match="for English"):
        spacy.blank("de").add_pipe("wsd")
