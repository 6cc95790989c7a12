from html.parser import HTMLParser

import pytest
import spacy
from spacy.tokens import DocBin

from psd_pipeline import PsdError, register_extensions, render
from psd_pipeline.viewer import PAGE_END, PAGE_START

OUR_TAGS = {"section", "p", "div", "b", "small", "mark"}


class Page(HTMLParser):
    """The tags of some markup, and the text that a browser would show."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ")


def labelled(text, word, roleset, arguments, score=0.5):
    """A Doc in which each `word` is a predicate. `arguments` have character offsets from it."""
    register_extensions()
    doc = spacy.blank("en")(text)
    for token in doc:
        if token.text == word:
            token._.predicate = {
                "roleset": roleset,
                "score": score,
                "source": "a_rule",
                "arguments": arguments,
            }
    return doc


def sale(times=1, **options):
    return labelled("Ann sold it. " * times, "sold", "sell.01", [["ARG0", -4, -1], ["ARG1", 5, 7]], **options)


def test_a_row_has_the_roleset_its_score_and_its_roles():
    assert Page(render(sale())).text.split("\n")[1:3] == ["Ann sold it.", "sell.01 0.50Ann ARG0 sold it ARG1"]


def test_a_rules_answer_shows_the_rule_in_place_of_a_score():
    assert "sell.01 a_rule" in Page(render(sale(score=None))).text


def test_text_labels_and_rolesets_stay_text():
    text = "<script>alert(1)</script> &amp; {text} sold <img/src=x> {0}"
    doc = labelled(text, "sold", "<i>{roles}", [["<u>{tag}", -7, -1], ["ARG1", 17, 20]])
    page = Page(render(doc))
    assert set(page.tags) <= OUR_TAGS
    assert text in page.text
    assert "<i>{roles} 0.50{text} <u>{tag} sold <img/src=x> {0} ARG1" in page.text


def test_markup_grows_in_step_with_the_doc():
    assert render(sale(300)) == render(sale()) * 300


def test_rows_dont_repeat_a_long_sentence():
    doc = labelled("Ann sold it and " * 20, "sold", "sell.01", [["ARG1", 5, 7]])
    assert Page(render(doc)).text.count("Ann") == 20


def test_a_span_shows_its_own_sentences():
    assert render(sale(3)[4:8]) == render(sale())


def test_the_hosts_sentence_boundaries_are_kept():
    doc = sale(2)
    for token in doc[1:]:
        token.is_sent_start = False
    assert Page(render(doc)).tags.count("section") == 1


@pytest.mark.parametrize("text", ["", " \n "])
def test_no_words_make_an_empty_page(text):
    assert render(spacy.blank("en")(text), page=True) == PAGE_START + PAGE_END


def test_a_notebook_gets_the_markup():
    assert render(sale())._repr_html_() == render(sale())


def test_a_string_is_refused():
    with pytest.raises(PsdError, match="Doc or a Span"):
        render("Ann sold it.")


def test_a_saved_doc_looks_the_same(nlp):
    doc = nlp("Maria sold her bicycle. Then she bought a piano.")
    [loaded] = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert render(loaded) == render(doc)
    assert "her bicycle ARG1" in Page(render(doc)).text
