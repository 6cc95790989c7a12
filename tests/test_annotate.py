"""`psd annotate` with the shipped model."""

import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from psd_pipeline.annotating import docbins, jobs, readers, runs, shards, texts
from psd_pipeline.cli import main
from psd_pipeline.corpora.skeletons import read_columns
from psd_pipeline.folders import with_manifest
from psd_pipeline.model import Model

PSD = [sys.executable, "-c", "import sys; from psd_pipeline.cli import main; sys.exit(main())"]
SALE = "She sold the car to Tom."


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, nlp):
    """`nlp` keeps the model in memory between tests."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def psd(capfd):
    def run(*arguments, status=0):
        assert main(["annotate", *arguments]) == status, capfd.readouterr().err
        return capfd.readouterr()

    return run


def write_records(name, count, template="Guest {} sold the car to Tom."):
    lines = (json.dumps({"id": number, "text": template.format(number)}) for number in range(count))
    Path(name).write_text("\n".join(lines) + "\n")


def write_conllu(name, *sentences):
    blocks = ("".join(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in enumerate(s, 1)) for s in sentences)
    Path(name).write_text("\n".join(blocks), encoding="utf-8")


def save_model(folder, **settings):
    model = Model.load()
    Model(with_manifest(model.files, {**model.settings, **settings})).save(Path(folder))


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def frames_of_json(records):
    return [
        (
            record.get("offset", 0) + predicate["start"],
            predicate["roleset"],
            [(a["label"], record["text"][a["start"] : a["end"]]) for a in predicate["arguments"]],
        )
        for record in records
        for predicate in record["predicates"]
    ]


def frames_of_doc(doc):
    return [
        (token.idx, token._.roleset, [(span.label_, span.text) for span in spans]) for token, spans in doc._.srl.items()
    ]


def shard_files(folder):
    return {path.name: path.stat().st_ino for path in sorted(Path(folder).glob("part-*"))}


def joined(folder):
    return "".join(Path(folder, name).read_text() for name in shard_files(folder))


def test_readable_text(psd):
    lines = psd("--text", "She sold\nthe car to Tom.  Yes.").out.splitlines()
    assert lines[0] == SALE
    assert lines[1].startswith("  sold  sell.01  ")
    assert lines[2:] == [
        "    ARG0       She",
        "    ARG1       the car",
        "    ARG2       to Tom",
        "",
        "Yes.",
        "",
    ]


def test_a_long_wrapped_file_is_labelled_as_by_the_pipe(psd, nlp, monkeypatch):
    monkeypatch.setattr(readers, "PIECE_CHARACTERS", 900)
    story = "Zoë 🎉 sold the car to Tom Brown in New York. He DIDN’T re-open the shop. They wanted to leave. "
    text = textwrap.fill(story * 16, 50).replace("\n", "\r\n")
    Path("a.txt").write_bytes(text.encode("utf-8-sig"))
    records = json_lines(psd("a.txt", "--format", "jsonl").out)
    assert len(records) > 1
    assert "".join(record["text"] for record in records) == text
    assert frames_of_json(records) == frames_of_doc(nlp(text))


def test_json_fields_pass_through_as_written(psd):
    line = '{"price": 1.10, "id": 123456789012345678901234567890, "body": " \\ud83d She sold it.", "text": 5}'
    Path("a.data").write_text(line + '\n{"body": ""}\n')
    first, second = psd("a.data", "--field", "body", "--format", "jsonl").out.splitlines()
    assert first.startswith(line[:-1])
    record = json.loads(first)
    (predicate,) = record["predicates"]
    assert record["body"][predicate["start"] : predicate["end"]] == "sold"
    assert record["body"][slice(*predicate["sentence"])] == "\ud83d She sold it."
    assert json.loads(second) == {"body": "", "predicates": []}


def test_a_users_field_is_never_overwritten(psd):
    Path("a.jsonl").write_text(json.dumps({"text": SALE, "predicates": "mine"}))
    Path("out.jsonl").write_text("earlier")
    assert "a.jsonl, line 1: the record already has" in psd("a.jsonl", "-o", "out.jsonl", status=1).err
    assert sorted(os.listdir()) == ["a.jsonl", "out.jsonl"]
    assert Path("out.jsonl").read_text() == "earlier"
    psd("a.jsonl", "-o", "out.jsonl", "--result-field", "srl")
    record = json.loads(Path("out.jsonl").read_text())
    assert (record["predicates"], record["srl"][0]["roleset"]) == ("mine", "sell.01")


def test_a_bad_record_costs_only_itself(psd):
    Path("a.jsonl").write_text('{"text": "She left."}\n{"text": \n{"text": "He stayed."}\n')
    assert "a.jsonl, line 2: not valid JSON" in psd("a.jsonl", "-o", "out.jsonl", status=1).err
    assert [r["text"] for r in json_lines(Path("out.jsonl").read_text())] == ["She left.", "He stayed."]


def test_conllu_keeps_its_tokens_and_sentences(psd):
    words = ["Yes", ".", "She", "sold", "10 000", "e-mails", "."]
    write_conllu("a.conllu", words)
    (record,) = json_lines(psd("a.conllu", "--format", "jsonl").out)
    sold = record["predicates"][0]
    assert (record["words"], sold["token"], sold["sentence"]) == (words, 3, [0, len(record["text"])])
    assert sold["arguments"][-1]["tokens"] == [4, 6]


def test_conll_is_read_back(psd, nlp):
    text = "  She sold  the\ncar to Tom.\n\nThey frobnicated the widget. Hello! # I'M GONNA re-open it: (now)."
    Path("# my\tnotes.txt").write_text(text)
    psd("# my\tnotes.txt", "-o", "out.conll")
    sentences = list(read_columns(Path("out.conll")))
    doc = nlp(text)
    assert [word for s in sentences for word in s.words] == [t.text for t in doc if not t.is_space]
    assert [s.name for s in sentences] == [f"./#_my_notes.txt:{number}" for number in range(4)]
    assert sentences[0].tags == ["PRP", "VBD", "DT", "NN", "IN", "NNP", "."]
    assert [(p.index, p.roleset) for p in sentences[1].predicates] == [(1, "")]
    assert [
        (p.roleset, [(label, "".join(s.words[start:end])) for label, start, end, _ in p.arguments])
        for s in sentences
        for p in s.predicates
    ] == [
        (roleset, [(label, "".join(words.split())) for label, words in arguments])
        for _, roleset, arguments in frames_of_doc(doc)
    ]


def test_conll_has_a_row_for_every_given_token(psd):
    write_conllu("a.conllu", ["She", "sold", "10 000", "\u00a0", "[WORD]", "\u200b", "cars"], ["\u200b"])
    psd("a.conllu", "-o", "out.conll")
    first, second = read_columns(Path("out.conll"))
    assert first.words == ["She", "sold", "10_000", "_", "[word]", "\u200b", "cars"]
    assert (first.predicates[0].index, second.words) == (1, ["\u200b"])


def test_one_docbin_holds_all_the_batches(psd, nlp, monkeypatch):
    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 900)
    write_records("a.jsonl", 40, "Yes. Guest {} sold it.")
    Path("b.jsonl").write_text('{"text": ""}\n{"text": " "}')
    psd("a.jsonl", "b.jsonl", "-o", "out.spacy")
    *docs, empty, blank = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert [json.loads(doc.user_data["record"])["id"] for doc in docs] == list(range(40))
    assert (empty.text, blank.text, blank.user_data["place"]) == ("", " ", {"file": "b.jsonl", "line": 2})
    assert [sentence.text for sentence in docs[39].sents] == ["Yes.", "Guest 39 sold it."]
    assert frames_of_doc(docs[39]) == frames_of_doc(nlp(docs[39].text))


def test_an_overfull_docbin_keeps_what_fitted(psd, monkeypatch):
    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(docbins, "LARGEST_COLUMN", 2000)
    write_records("a.jsonl", 5)
    assert "--shard-size" in psd("a.jsonl", "-o", "out.spacy", status=1).err
    (partial,) = Path().glob("out.spacy*")
    assert 0 < len(DocBin().from_disk(partial)) < 5


def test_html_is_one_page_in_which_text_stays_text(psd):
    page = psd("--text", "She sold <script>it</script>.", "--text", SALE, "--format", "html").out
    assert (page.count("<html"), page.count("</html>"), page.count("sell.01")) == (1, 1, 2)
    assert "<script" not in page


@pytest.mark.parametrize("output_format", ["text", "jsonl", "conll", "html"])
def test_control_characters_stay_text(psd, output_format):
    text = "She sold \x1b]0;title\x07 the \x9b2J\u202e car\x08.\r"
    Path("\x1b[2J.txt").write_bytes(text.encode())
    output = psd("\x1b[2J.txt", "--format", output_format).out
    assert set(output).isdisjoint("\x1b\x07\x9b\u202e\x08\r")
    assert "\\u001b" in output
    assert output_format != "jsonl" or json.loads(output)["text"] == text


@pytest.mark.parametrize(
    "arguments",
    [
        ["in/a.txt", "-o", "in/a.txt"],
        ["in", "-o", "link.txt"],
        ["in", "-o", "in/shards", "--shard-size", "9"],
    ],
)
def test_the_output_never_replaces_or_feeds_an_input(psd, arguments):
    Path("in").mkdir()
    Path("in/a.txt").write_text(SALE)
    Path("link.txt").symlink_to("in/a.txt")
    assert "the input" in psd(*arguments, status=1).err
    assert (os.listdir("in"), Path("in/a.txt").read_text()) == (["a.txt"], SALE)


def test_redirections_are_seen_through(psd, monkeypatch):
    Path("a.txt").write_text(SALE)
    with open("a.txt") as stdin, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        assert "sell.01" in psd().out
        assert "overwrite the input" in psd("-o", "a.txt", status=1).err
    with open("a.txt", "a") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout)
        assert "overwrite the input" in psd("a.txt", status=1).err
    assert Path("a.txt").read_text() == SALE


def test_an_interruption_keeps_the_old_output_and_the_finished_work(psd, monkeypatch):
    def interrupted(job, batch):
        if batch[0].line == 3:
            raise KeyboardInterrupt
        return jobs.label_batch(job, batch)

    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(runs, "label_batch", interrupted)
    write_records("a.jsonl", 4)
    Path("out.jsonl").write_text("earlier")
    Path("out.jsonl").chmod(0o600)
    psd("a.jsonl", "-o", "out.jsonl", status=130)
    (partial,) = Path().glob("out.jsonl.*.partial")
    assert Path("out.jsonl").read_text() == "earlier"
    assert [record["id"] for record in json_lines(partial.read_text())] == [0, 1]
    assert partial.stat().st_mode & 0o777 == 0o600


def test_a_host_pipelines_annotations_are_kept(psd, small_pipeline):
    psd("--text", SALE, "--host", "en_core_web_sm", "-o", "out.spacy")
    (doc,) = DocBin().from_disk("out.spacy").get_docs(small_pipeline.vocab)
    assert (doc[1].dep_, doc[1]._.roleset) == ("ROOT", "sell.01")


def test_a_model_without_an_encoder_needs_a_host(psd, small_pipeline):
    model = Model.load()
    files = {name: content for name, content in model.files.items() if not name.endswith(".onnx")}
    Model(with_manifest(files, model.settings)).save(Path("paper"))
    arguments = ["--text", SALE, "--model", "paper", "-o", "out.conll"]
    assert "--host en_core_web_sm" in psd(*arguments, status=1).err
    psd(*arguments, "--host", "en_core_web_sm")
    (sentence,) = read_columns(Path("out.conll"))
    assert (sentence.tags[1], sentence.predicates[0].roleset) == ("VBD", "sell.01")


def test_a_rerun_skips_only_shards_of_the_same_input_model_and_options(psd):
    write_records("a.jsonl", 12)
    arguments = ["a.jsonl", "--format", "jsonl", "--shard-size", "100", "-o", "out"]
    psd(*arguments)
    Path("out/notes.txt").write_text("mine")
    first = shard_files("out")
    psd(*arguments)
    assert len(first) > 3
    assert shard_files("out") == first

    Path("a.jsonl").write_text(Path("a.jsonl").read_text().replace("Guest 11 sold", "Guest 11 gave"))
    psd(*arguments)
    assert list(shard_files("out").items())[:-1] == list(first.items())[:-1]
    assert joined("out") == psd("a.jsonl", "--format", "jsonl").out

    psd(*arguments, "--result-field", "srl")
    assert [list(record) for record in json_lines(joined("out"))] == [["id", "text", "srl"]] * 12

    for label in ("ARG3", "ARG4"):  # the same folder, retrained
        save_model("mine", role_maps={"sell.01": {"ARG2": label}})
        psd(*arguments, "--model", "mine")
        assert joined("out").count(label) == 11
    assert {"notes.txt", "_SUCCESS"} < set(os.listdir("out"))


def test_a_worker_with_another_model_refuses():
    with pytest.raises(ValueError, match="differs"):
        jobs.load(jobs.Setup("default", None, "another digest"))


def test_several_processes_give_the_same_output(psd, monkeypatch):
    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 100)
    write_records("a.jsonl", 30)
    assert psd("a.jsonl", "--jobs", "2").out == psd("a.jsonl").out


def test_a_cluster_survives_the_death_of_a_worker(psd, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    write_records("a.jsonl", 120)
    cluster = distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=2,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # of its health check, as the dashboard is off
        local_directory="dask",
    )
    with cluster, distributed.Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))
        written, replacing = [], shards.replacing

        def kill_midway(path):
            written.append(path)
            if len(written) == 3:
                os.kill(victim, signal.SIGKILL)
            return replacing(path)

        monkeypatch.setattr(shards, "replacing", kill_midway)
        arguments = ["a.jsonl", "--format", "jsonl", "--shard-size", "200", "-o", "out"]
        arguments += ["--scheduler", cluster.scheduler_address]
        psd(*arguments)
        assert len(written) > 20
        assert joined("out") == psd("a.jsonl", "--format", "jsonl").out

        lost = written[5]
        lost.unlink()
        count = len(written)
        psd(*arguments)
        assert written[count:] == [lost]

        assert victim not in client.run(os.getpid).values()
        loads = client.run(lambda: tuple(jobs.load.cache_info()[:2])).values()
        assert max(misses for _, misses in loads) == 1
        assert max(hits for hits, _ in loads) > 3


def test_a_closed_pipe_ends_the_command_quietly():
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = subprocess.run([*PSD, "annotate"], input=SALE.encode(), stdout=writing_end, stderr=subprocess.PIPE)
    os.close(writing_end)
    assert (done.returncode, done.stderr) == (0, b"")


def test_help_imports_nothing_heavy():
    done = subprocess.run([PSD[0], "-X", "importtime", *PSD[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "psd_pipeline.cli.annotate" in imported
    assert imported.isdisjoint({"spacy", "numpy", "onnxruntime", "tqdm", "sklearn", "distributed"})
