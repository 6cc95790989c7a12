"""The loader, on a tiny archive whose weights give each piece a fixed tag, or B-V in the predicate."""

import json
import pickle
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from psd_pipeline import ModelError, PsdError, to_allennlp
from psd_pipeline.allennlp import archive as archives
from psd_pipeline.folders import find_model

torch = pytest.importorskip("torch", reason="needs the extra allennlp")
transformers = pytest.importorskip("transformers", reason="needs the extra allennlp")

LABELS = ["O", "B-V", "I-V", "B-ARG0", "B-ARG1", "I-ARG1", "B-ARGM-LVB", "B-ARGM-TMP"]
PIECES = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", "open", "##ed", "cafe"], "O") | {
    "she": "B-ARG0",
    "the": "B-ARG1",
    "a": "B-ARG1",
    "door": "I-ARG1",
    "walk": "I-ARG1",
    "took": "B-ARGM-LVB",
    "up": "I-V",
    "café": "B-ARGM-TMP",
}
BERT = {
    "vocab_size": len(PIECES),
    "hidden_size": len(LABELS),
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
    "intermediate_size": 4,
    "max_position_embeddings": 32,
}
TAGS = {"PRON": "PRP", "VERB": "VBD", "AUX": "VBD", "DET": "DT", "NOUN": "NN", "ADP": "RP", "PUNCT": "."}
OPENED = "She/PRON opened/VERB the/DET door/NOUN ./PUNCT"
OPENED_FRAMES = ["[ARG0: She] [V: opened] [ARG1: the door] ."]


def weights():
    bert = transformers.BertModel(transformers.BertConfig(**BERT))
    state = {
        f"bert_model.{name}": torch.full_like(tensor, name.endswith("LayerNorm.weight"))
        for name, tensor in bert.state_dict().items()
    }
    one_hot = torch.eye(len(LABELS))
    state["bert_model.embeddings.word_embeddings.weight"] = one_hot[list(map(LABELS.index, PIECES.values()))]
    state["bert_model.embeddings.token_type_embeddings.weight"][1] = 5 * one_hot[LABELS.index("B-V")]
    state["bert_model.embeddings.position_ids"] = torch.arange(32)[None]  # as older versions saved it
    return state | {"tag_projection_layer.weight": 5 * one_hot, "tag_projection_layer.bias": 0 * one_hot[0]}


def write_config(folder, **model):
    config = {
        "model": {"type": "srl_bert", "bert_model": "tiny-uncased", **model},
        "dataset_reader": {"bert_model_name": "tiny-uncased"},
    }
    (folder / "config.json").write_text(json.dumps(config))


def packed(folder, prefix="."):
    with tarfile.open(folder.with_suffix(".tar.gz"), "w:gz") as archive:
        archive.add(folder, prefix)
    return folder.with_suffix(".tar.gz")


@pytest.fixture
def folder(tmp_path):
    """An unpacked archive, with its BERT's files beside it."""
    folder, bert = tmp_path / "source" / "srl", tmp_path / "source" / "tiny-uncased"
    (folder / "vocabulary").mkdir(parents=True)
    (folder / "vocabulary" / "labels.txt").write_text("\n".join(LABELS) + "\n")
    torch.save(weights(), folder / "weights.th")
    write_config(folder)
    bert.mkdir()
    (bert / "vocab.txt").write_text("\n".join(PIECES) + "\n", encoding="utf-8")
    (bert / "config.json").write_text(json.dumps(BERT))
    return folder


def pipeline(model, nlp=None):
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("srl", config={"model": str(model)})
    return nlp


def tagged(nlp, text, **more):
    words, pos = zip(*(word.split("/") for word in text.split()))
    return Doc(nlp.vocab, words=list(words), pos=list(pos), tags=[TAGS[name] for name in pos], **more)


def frames(nlp, text):
    return [verb["description"] for verb in to_allennlp(nlp(tagged(nlp, text)))["verbs"]]


@pytest.mark.parametrize("prefix", [None, ".", "srl"])
def test_an_archive_loads_packed_or_not(folder, prefix):
    nlp = pipeline(packed(folder, prefix) if prefix else folder)
    assert frames(nlp, OPENED) == OPENED_FRAMES
    assert nlp.pipe_labels["srl"] == ["ARG0", "ARG1", "ARGM-LVB", "ARGM-PRR", "ARGM-TMP"]


def test_a_training_folder_with_bert_in_its_config(folder):
    (folder / "weights.th").rename(folder / "best.th")
    write_config(folder, bert_model=BERT | {"attn_implementation": "a setting that must be ignored"})
    assert frames(pipeline(folder), OPENED) == OPENED_FRAMES


def test_the_vocabulary_comes_from_the_hub_by_name(folder, tmp_path, monkeypatch):
    hub = (folder.parent / "tiny-uncased").rename(tmp_path / "tiny-uncased")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda model, name: tmp_path / model / name)
    assert frames(pipeline(folder), OPENED) == OPENED_FRAMES
    shutil.rmtree(hub)
    with pytest.raises(ModelError, match=r"Put that file in .*source.tiny-uncased"):
        pipeline(folder)


def test_words_are_lowercased_and_keep_their_accents(folder):
    assert frames(pipeline(folder), "CAFÉ/NOUN opened/VERB") == ["[ARGM-TMP: CAFÉ] [V: opened]"]


def test_a_particle_in_v_is_kept_for_the_output_and_is_no_argument(folder):
    nlp = pipeline(folder)
    doc = nlp(tagged(nlp, "She/PRON opened/VERB up/ADP"))
    assert to_allennlp(doc)["verbs"][0]["tags"] == ["B-ARG0", "B-V", "I-V"]
    assert [span.label_ for span in doc[1]._.arguments] == ["ARG0"]


def test_a_noun_needs_a_light_verb_or_ing(folder):
    nlp = pipeline(folder)
    assert frames(nlp, "She/PRON took/VERB a/DET walk/NOUN") == [
        "She [V: took] a [ARGM-PRR: walk]",
        "[ARG0: She] [ARGM-LVB: took] [ARG1: a] [V: walk]",
    ]
    assert frames(nlp, "The/DET opening/NOUN") == ["[ARG1: The] [V: opening]"]
    assert frames(nlp, "She/PRON made/VERB the/DET door/NOUN") == ["[ARG0: She] [V: made] [ARG1: the door]"]


def test_any_token_can_be_named_as_a_predicate(folder):
    nlp = pipeline(folder)
    doc = tagged(nlp, OPENED)
    assert [token.text for token in nlp.get_pipe("srl")(doc, predicates=[doc[3]])._.srl] == ["opened", "door"]


def test_a_sentence_longer_than_bert_is_labelled_in_windows(folder):
    nlp = pipeline(folder)
    doc = nlp(tagged(nlp, "she/PRON opened/VERB the/DET door/NOUN " * 30, sent_starts=[True] + [False] * 119))
    assert [token.i for token in doc._.srl] == list(range(1, 120, 4))
    for token, arguments in doc._.srl.items():
        spans = {(span.label_, span.start - token.i, span.end - token.i) for span in arguments}
        assert spans >= {("ARG0", -1, 0), ("ARG1", 1, 3)}


def test_batches_and_processes_change_nothing(folder, small_pipeline):
    nlp = pipeline(folder, small_pipeline)
    texts = ["She opened the door.", "", " \n", "Nothing.", "She  took a walk. She re-opened the café today."]
    alone = [to_allennlp(nlp(text)) for text in texts]
    assert alone[0]["verbs"][0]["description"] == OPENED_FRAMES[0]
    assert [verb["verb"] for verb in alone[4]["verbs"]] == ["took", "walk", "opened"]
    assert list(map(to_allennlp, nlp.pipe(texts))) == alone
    assert list(map(to_allennlp, nlp.pipe(texts, n_process=2, batch_size=2))) == alone


@pytest.mark.parametrize("model", ["default", "paper-pos-dep"])
def test_roleset_works_on_top(folder, small_pipeline, model):
    nlp = pipeline(folder, small_pipeline)
    nlp.add_pipe("roleset", config={"model": model})
    doc = nlp("She took a walk. She re-opened the door.")
    assert (doc[1]._.roleset, doc[3]._.roleset, doc[8]._.roleset) == ("take.LV", "walk.01", "reopen.01")
    assert [span.text for span in doc[8]._.arguments] == ["She", "the door"]


def test_a_word_whose_roleset_the_user_set_gets_a_frame(folder):
    nlp = pipeline(folder)
    doc = tagged(nlp, OPENED)
    doc[3]._.roleset = "door.01"
    assert nlp(doc)[3]._.roleset == "door.01"
    assert [span.text for span in doc[3]._.arguments] == ["She", "the"]


def test_roleset_adds_no_predicates_where_the_archive_found_none(folder):
    nlp = pipeline(folder)
    nlp.add_pipe("roleset")
    assert nlp(tagged(nlp, OPENED.replace("VERB", "NOUN")))._.srl == {}


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_saved_pipeline_needs_no_archive(folder, tmp_path, is_packed):
    nlp = pipeline(packed(folder) if is_packed else folder)
    shutil.rmtree(folder.parent)
    nlp.to_disk(tmp_path / "saved")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    saved_pipe = pipeline(tmp_path / "saved" / "srl")
    for loaded in (spacy.load(tmp_path / "saved"), from_bytes, saved_pipe, pickle.loads(pickle.dumps(nlp))):
        assert frames(loaded, OPENED) == OPENED_FRAMES


def test_the_default_model_is_not_taken_for_an_archive(folder, monkeypatch):
    monkeypatch.chdir(folder.rename(folder.with_name("default")).parent)
    assert not archives.is_archive("default")
    assert not archives.is_archive(find_model("default"))


def test_a_doc_needs_parts_of_speech(folder):
    with pytest.raises(PsdError, match="parts of speech"):
        pipeline(folder)("She opened the door.")


def test_the_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(PsdError, match=r"psd-pipeline\[allennlp\]"):
        pipeline(folder)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", '{"model": {"type": "coref"}}', 'type "coref"'),
        ("config.json", '{"model": {"type": "srl_bert"}}', "bert_model_name"),
        ("config.json", "[]", "no model.type"),
        ("config.json", "local x = 1;", "not valid JSON"),
        ("config.json", None, "no config.json"),
        ("weights.th", None, "no weights.th"),
        ("weights.th", "text", "damaged"),
        ("vocabulary/labels.txt", None, "no vocabulary/labels.txt"),
        ("vocabulary/labels.txt", "O\nB-V\n", "don't fit"),
        ("vocabulary/labels.txt", "positive\nnegative\n", "BIO"),
        ("../tiny-uncased/vocab.txt", "a\nb\n", "not the one it was trained with"),
    ],
)
def test_a_faulty_archive_names_its_fault(folder, name, content, message):
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(ModelError, match=message):
        pipeline(packed(folder))


def test_a_missing_cut_off_or_oversized_archive(folder, monkeypatch):
    with pytest.raises(ModelError, match="doesn't exist"):
        pipeline(folder / "absent.tar.gz")
    archive = packed(folder)
    archive.write_bytes(archive.read_bytes()[:600])
    with pytest.raises(ModelError, match="not a whole tar.gz"):
        pipeline(archive)
    monkeypatch.setitem(archives._MEGABYTES, "weights.th", 0)
    with pytest.raises(ModelError, match="over the limit"):
        pipeline(packed(folder))


def test_loading_runs_no_code_and_writes_nothing(folder, tmp_path, monkeypatch):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    torch.save({"weight": Toucher()}, folder / "weights.th")
    with tarfile.open(folder.with_suffix(".tar.gz"), "w:gz") as archive:
        archive.add(folder, ".")
        archive.add(folder / "config.json", "../escaped")
    monkeypatch.chdir(folder)
    before = set(tmp_path.rglob("*"))
    with pytest.raises(ModelError, match="other than tensors"):
        pipeline(folder.with_suffix(".tar.gz"))
    assert set(tmp_path.rglob("*")) == before
