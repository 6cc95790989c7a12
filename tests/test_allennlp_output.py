import pytest
import spacy
from spacy.tokens import Doc, DocBin

from psd_pipeline import PsdError, register_extensions, to_allennlp
from psd_pipeline.allennlp import output


@pytest.fixture
def doc():
    register_extensions()
    doc = spacy.blank("en")("She  gave it up. Rain fell.")
    doc[2]._.predicate = {"word": "gave", "arguments": [["ARG0", -5, -2], ["ARG1", 5, 7]]}
    doc[7]._.predicate = {"word": "fell", "arguments": [["ARG1", -5, -1]]}
    return doc


def test_a_doc_has_a_tag_for_every_word_and_none_for_white_space(doc):
    result = to_allennlp(doc)
    assert result["words"] == ["She", "gave", "it", "up", ".", "Rain", "fell", "."]
    assert result["verbs"][0] == {
        "verb": "gave",
        "description": "[ARG0: She] [V: gave] [ARG1: it] up . Rain fell .",
        "tags": ["B-ARG0", "B-V", "B-ARG1", "O", "O", "O", "O", "O"],
    }
    assert result["verbs"][1]["tags"] == ["O", "O", "O", "O", "O", "B-ARG1", "B-V", "O"]


def test_a_span_has_only_its_own_words_and_arguments(doc):
    assert [verb["description"] for verb in to_allennlp(doc[6:])["verbs"]] == ["[ARG1: Rain] [V: fell] ."]
    assert to_allennlp(doc[2:4])["verbs"][0]["tags"] == ["B-V", "B-ARG1"]


def test_an_archives_own_tags_survive_saving(doc):
    doc[2]._.predicate = {**doc[2]._.predicate, "allennlp_tags": [[8, "B-C-V"]]}
    (saved,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    assert to_allennlp(saved[:5])["verbs"][0]["description"] == "[ARG0: She] [V: gave] [ARG1: it] [C-V: up]"


def test_an_empty_doc(doc):
    assert to_allennlp(Doc(doc.vocab)) == {"verbs": [], "words": []}


def test_too_many_tags_are_refused(doc, monkeypatch):
    monkeypatch.setattr(output, "MAX_TAGS", 15)
    with pytest.raises(PsdError, match="a sentence at a time"):
        to_allennlp(doc)
