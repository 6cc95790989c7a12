import pytest

from psd_pipeline.aliases import AliasIndex
from psd_pipeline.inventory import shipped_inventory
from psd_pipeline.lemmas import HAS_TAG, lemmatize, rival_verbs

ALIASES = AliasIndex(shipped_inventory())

KNOWN = """
    hoped/VBD/hope hopped/VBD/hop tries/VBZ/try tried/VBD/try dying/VBG/die dyeing/VBG/dye panicked/VBD/panic
    WENT/VBD/go overwrote/VBD/overwrite co-wrote/VBD/co-write tryin'/VBG/try travelled/VBD/travel
    found/VBD/find found/VB/found saw/VBD/see saw/VB/saw lay/VBD/lie lay/VBP/lay wrought/VBD/wreak
    's/VBZ/be 've/VBP/have are/VBP/be diagnoses/NNS/diagnosis losses/NNS/loss happier/JJR/happy
    better/JJR/good
"""
UNKNOWN = "upvoted/VBD/upvote vlogging/VBG/vlog yeets/VBZ/yeet uberized/VBN/uberize gamifies/VBZ/gamify"


@pytest.mark.parametrize("case", KNOWN.split())
def test_known_words(case):
    word, tag, lemma = case.split("/")
    assert ALIASES.lemma(word, tag) == lemma


@pytest.mark.parametrize("case", UNKNOWN.split())
def test_words_in_no_inventory(case):
    word, tag, lemma = case.split("/")
    assert lemmatize(word, tag, lambda *_: False) == lemma


def test_contracted_has():
    assert ALIASES.lemma("'s", HAS_TAG) == "have"


@pytest.mark.parametrize("word", ["s", "ed", "ing", "'", "-", "sss", "ied"])
def test_an_ending_alone_has_a_lemma(word):
    assert all(ALIASES.lemma(word, tag) for tag in ("VBZ", "VBD", "VBG", "NNS", "JJR"))


@pytest.mark.parametrize("word", ["hoping", "stared", "singing", "dying", "seed", "walks"])
def test_forms_that_spelling_settles_have_no_rival(word):
    assert len(rival_verbs(word)) < 2
