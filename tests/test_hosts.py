"""The pipe gives the same answer on every host, and leaves the host's annotations alone."""

import pytest
import spacy
from readings import records, rolesets
from spacy.tokens import Doc

from psd_pipeline.folders import find_model

TEXT = "Mia bought and sold the car.  Dr. Lee didn’t re-open the shop in London.\n\nSam ate the cake."


@pytest.fixture
def blank_host():
    return spacy.blank("en")


@pytest.fixture
def sentencizer_host(blank_host):
    blank_host.add_pipe("sentencizer")
    return blank_host


@pytest.fixture
def transformer_host(sentencizer_host, tmp_path):
    """A tagger that listens to a tiny, untrained BERT."""
    pytest.importorskip("spacy_transformers", reason="needs spacy-transformers")
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(find_model("default") / "tokenizer.json"), pad_token="[PAD]", model_max_length=512
    )
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    tokenizer.save_pretrained(tmp_path)
    BertModel(BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(tmp_path)
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    sentencizer_host.add_pipe("transformer", config={"model": {"name": str(tmp_path)}})
    sentencizer_host.add_pipe("tagger", config={"model": {"tok2vec": listener}}).add_label("NN")
    sentencizer_host.initialize()
    return sentencizer_host


@pytest.mark.parametrize("name", ["blank_host", "sentencizer_host", "small_pipeline", "transformer_host"])
def test_host(nlp, request, name):
    host = request.getfixturevalue(name)
    plain = host(TEXT)
    host.add_pipe("roleset")
    doc, empty = host.pipe([TEXT, ""])
    assert {"buy.01", "sell.01", "reopen.01", "eat.01"} <= set(rolesets(doc))
    assert records(empty) == []

    assert doc.to_json() == plain.to_json()
    assert [token.is_sent_start for token in doc] == [token.is_sent_start for token in plain]
    assert doc.user_data.keys() >= plain.user_data.keys()

    words, spaces, starts = zip(*((token.text, bool(token.whitespace_), token.is_sent_start) for token in plain))
    assert records(doc) == records(nlp(Doc(nlp.vocab, words, spaces, sent_starts=list(starts))))
    assert records(Doc(host.vocab).from_bytes(doc.to_bytes())) == records(doc)


def test_a_host_that_merges_noun_chunks(small_pipeline):
    small_pipeline.add_pipe("merge_noun_chunks")
    small_pipeline.add_pipe("roleset")
    doc = small_pipeline("The old farmer sold the car.")
    assert doc._.roleset[1] == "sell.01"
    assert [span.text for span in doc[1]._.arguments] == ["The old farmer", "the car"]


def test_the_pipe_may_come_first(small_pipeline):
    small_pipeline.add_pipe("roleset", first=True)
    doc = small_pipeline("Mia sold the car.")
    assert (doc[1]._.roleset, doc[1].tag_) == ("sell.01", "VBD")
