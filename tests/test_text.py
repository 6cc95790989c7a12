"""Text as it comes."""

import textwrap

import pytest
import spacy
from readings import frames, roles, rolesets
from spacy.tokens import Doc

from psd_pipeline import PsdError
from psd_pipeline.passage import Passage

CLEAN = "She didn't finish the book. We're buying a well-known firm, and they re-opened the office."
UNTIDY = {
    "curly": CLEAN.replace("'", "’"),
    "capitals": CLEAN.upper(),
    "curly capitals": CLEAN.upper().replace("'", "’"),
    "lower case": CLEAN.lower(),
    "wrapped": textwrap.fill(CLEAN, 24, break_on_hyphens=False),
    "wrapped at hyphens": CLEAN.replace("-", "-\r\n"),
    "double spaces": CLEAN.replace(" ", "  "),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "byte-order mark": "\ufeff" + CLEAN,
    "ligatures": CLEAN.replace("fi", "ﬁ"),
    "soft hyphens": CLEAN.replace("finish", "fin\u00adish").replace("buying", "buy\u00ad\ning"),
    "no-break hyphens": CLEAN.replace("-", "\u2011"),
    "indented": "\n\t " + CLEAN + " \n",
}


def sentences(doc):
    return [" ".join(sentence.words) for sentence in Passage(doc).sentences]


def test_texts_without_predicates_keep_their_place_in_a_batch(nlp):
    texts = ["", "Mia sold the car.", " ", "\n\n", "The table.", "\ufeff", "?!", "Sam ate the cake."]
    docs = list(nlp.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert list(map(rolesets, docs)) == [[], ["sell.01"], [], [], [], [], [], ["eat.01"]]
    assert [len(doc._.srl) for doc in docs] == [0, 1, 0, 0, 0, 0, 0, 1]
    assert docs[0]._.roleset == []


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_untidy_text_gets_the_rolesets_of_clean_text(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert rolesets(doc) == rolesets(nlp(CLEAN))
    assert {"finish.01", "buy.01", "reopen.01"} <= set(rolesets(doc))


def test_offsets_point_into_the_given_text(nlp):
    text = "\ufeffThe  ﬁrm\u00a0sold\nthe of\u00adﬁce."
    (arguments,) = nlp(text)._.srl.values()
    assert [text[span.start_char : span.end_char] for span in arguments] == [
        "\ufeffThe  ﬁrm",
        "the of\u00adﬁce",
    ]


@pytest.mark.parametrize(
    ("text", "verb", "roleset"),
    [("They co-wrote the book.", "wrote", "cowrite.01"), ("They re-opened the shop.", "opened", "reopen.01")],
)
def test_a_prefixed_verb_is_one_predicate(nlp, text, verb, roleset):
    assert frames(nlp(text)) == [(verb, roleset, [("ARG0", "They"), ("ARG1", text[-9:-1])])]


@pytest.mark.parametrize(
    ("text", "roleset"),
    [
        ("She realised the truth.", "realize.01"),
        ("We analysed the data.", "analyze.01"),
        ("They honoured the king.", "honor.01"),
    ],
)
def test_british_spellings(nlp, text, roleset):
    assert nlp(text)[1]._.roleset == roleset


def test_a_blank_pipeline_splits_abbreviations_headings_and_lists(nlp):
    doc = nlp("Latest news\n\nDr. Lee sold the U.S. firm. Do this:\n- buy milk\n- eat the cake")
    expected = ["Latest news", "Dr. Lee sold the U.S. firm .", "Do this :", "- buy milk", "- eat the cake"]
    assert sentences(doc) == expected
    assert [token._.roleset for token in doc if token.text in ("buy", "eat")] == ["buy.01", "eat.01"]
    assert roles(doc[5]) == [("ARG0", "Dr. Lee"), ("ARG1", "the U.S. firm")]


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        ([1, -1, -1, -1, -1, -1], ["Mia left . Sam sold it"]),
        ([1, -1, -1, -1, -1, 1], ["Mia left . Sam sold", "it"]),
        ([1, 0, 0, 0, 0, 1], ["Mia left .", "Sam sold", "it"]),
    ],
    ids=["none", "other", "some left open"],
)
def test_the_hosts_boundaries_are_honoured(nlp, starts, expected):
    doc = nlp(Doc(nlp.vocab, ["Mia", "left", ".", "Sam", "sold", "it"], sent_starts=starts))
    assert sentences(doc) == expected
    assert (("ARG1", "it") in roles(doc[4])) == (len(expected) == 1)


def test_a_huge_token_cuts_nothing_off(nlp):
    doc = nlp(f"Mia sold the {'x' * 5000} and Sam ate the cake.")
    assert rolesets(doc) == ["sell.01", "eat.01"]
    assert roles(doc[6]) == [("ARG0", "Sam"), ("ARG1", "the cake")]


def test_thousands_of_words_without_a_stop_are_labelled_to_the_end(nlp):
    doc = nlp("the farmer sold the car and the girl ate the cake and " * 170 + "the boy wrote a letter")
    assert len(sentences(doc)) == 1
    assert rolesets(doc) == ["sell.01", "eat.01"] * 170 + ["write.01"]
    assert ("ARG1", "a letter") in roles(doc[-3])


def test_a_window_of_the_longest_words_fits_the_encoder(nlp):
    assert nlp("qzxjqzxjqzxj " * 125 + "and then Mia sold the car")[-3]._.roleset == "sell.01"


@pytest.mark.parametrize("odd", ["😀", "👩🏽‍🚀", "https://example.com/a?b=1&c=%20", "[SEP]", "[CLS] [MASK]"])
def test_odd_words_do_no_harm(nlp, odd):
    doc = nlp(f"Mia sold the car {odd} and Sam ate the cake.")
    assert rolesets(doc) == ["sell.01", "eat.01"]
    assert roles(doc[-4]) == [("ARG0", "Sam"), ("ARG1", "the cake")]


@pytest.mark.parametrize("pipe", ["srl", "roleset", "roleset_rules"])
def test_another_language_is_refused(pipe):
    with pytest.raises(PsdError, match='for English.*"de"'):
        spacy.blank("de").add_pipe(pipe)
