"""The readers and the cutting of long texts, which need no model."""

import io
import random
import textwrap

import pytest
import spacy

from psd_pipeline.annotating import hosts, readers
from psd_pipeline.annotating.inputs import Texts, find_sources
from psd_pipeline.annotating.readers import Reading, read_conllu, read_json_lines, read_plain
from psd_pipeline.annotating.shards import sharded
from psd_pipeline.annotating.texts import Text
from psd_pipeline.annotating.workers import _in_order
from psd_pipeline.errors import InputError, PsdError
from psd_pipeline.passage import Passage

BLANK = spacy.blank("en")
READING = Reading(longest_text=1000, result_field="predicates")
SENTENCES = [
    "Dr. Lee met Anna Smith and Tom Brown in New York.",
    "She told The Times that I would re-open the U.S. office on Monday.",
    '"Why not?" Maria asked.',
    "We drove from Los Angeles to San Diego, where The Herald has its presses, and slept.",
    "It rained.",
]


def prose(sentences, seed=0):
    return " ".join(random.Random(seed).choices(SENTENCES, k=sentences))


def sentence_offsets(doc):
    passage = Passage(doc)
    return [doc[passage.words.first[word]].idx for word in passage.starts]


def read(reader, text):
    return list(reader(io.StringIO(text, newline=""), "f", READING))


def row(number, word, misc="_"):
    return "\t".join([str(number), word, *"_______", misc]) + "\n"


LAYOUTS = {
    "one line": lambda: prose(500),
    "wrapped": lambda: textwrap.fill(prose(500), 60),
    "wrapped, CRLF": lambda: textwrap.fill(prose(500), 72).replace("\n", "\r\n"),
    "wrapped, never at a sentence's end": lambda: (
        "and Tom Brown in Rome. Then we all met\nAnna Smith from Paris, her brother Jim\n" * 300
    ),
    "a sentence a line": lambda: "\n".join(SENTENCES * 100),
    "paragraphs": lambda: "\n\n".join(textwrap.fill(prose(6, seed), 60) for seed in range(80)),
    "indented paragraphs": lambda: textwrap.indent(LAYOUTS["paragraphs"](), " " * 24),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pieces_have_the_sentences_of_the_whole_text(layout, monkeypatch):
    monkeypatch.setattr(readers, "PIECE_CHARACTERS", 4000)
    text = LAYOUTS[layout]()
    pieces = read(read_plain, text)
    assert len(pieces) > 5
    assert "".join(piece.text for piece in pieces) == text
    assert [piece.line for piece in pieces] == [text.count("\n", 0, piece.offset) + 1 for piece in pieces]
    offsets = [piece.offset + start for piece in pieces for start in sentence_offsets(piece.make_doc(BLANK))]
    assert offsets == sentence_offsets(BLANK(text))


@pytest.mark.parametrize("unit", ["word ", "two words\n", "x", " "])
def test_text_without_sentences_is_still_cut_between_words_if_it_has_any(unit, monkeypatch):
    monkeypatch.setattr(readers, "PIECE_CHARACTERS", 1003)
    text = unit * (4000 // len(unit))
    pieces = [piece.text for piece in read(read_plain, text)]
    assert "".join(pieces) == text
    assert all(len(piece) <= 1003 and len(piece) % len(unit) == 0 for piece in pieces)


def test_a_text_file_is_read_only_as_far_as_needed():
    stream = io.StringIO("It rained. " * 100_000)
    next(read_plain(stream, "f", READING))
    assert stream.tell() == readers.PIECE_CHARACTERS


def test_a_host_forgets_its_strings_in_time(monkeypatch):
    monkeypatch.setattr(hosts, "MOST_STRINGS", 50)
    host = hosts.Host()
    first = host.current()
    first("Hello")
    assert host.current() is first
    first(" ".join(f"word{number}" for number in range(60)))
    assert "word7" not in host.current().vocab.strings


def test_workers_are_not_given_more_than_they_can_do():
    class Slow:
        def done(self):
            return False

        def result(self):
            return b""

    tasks = iter([(number, None) for number in range(100)])
    assert next(_in_order(lambda task: Slow(), lambda: 2, tasks)) == (0, b"")
    assert next(tasks)[0] == 5


def test_mending_a_record_leaves_most_shards_alone():
    texts = [Text(prose(2, line), "f", line, 1) for line in range(1000)]
    before, after = ({tuple(shard) for shard in sharded(some, 3000)} for some in (texts[:3] + texts[4:], texts))
    assert len(after) > 20
    assert len(after - before) <= 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a",}', "not valid JSON"),
        ('["a"]', "one JSON object"),
        ('{"body": "a"}', 'no field "text" (it has "body")'),
        ('{"text": null}', "must be a string, not null"),
        ('{"text": "a", "predicates": 1}', "--result-field"),
        ('{"text": "' + "a" * 1001 + '"}', "over the limit"),
        ('{"text": "caf\udce9"}', "--encoding"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_json_record_is_named_and_the_next_one_is_read(line, cause):
    fault, text = read(read_json_lines, f'\n{line}\r\n\ufeff{{"text": "b"}}')
    assert (fault.line, text.line, text.text) == (2, 3, "b")
    assert cause in fault.cause


def test_conllu_keeps_words_and_skips_ranges_and_empty_nodes():
    rows = [row(1, "I"), row("2-3", "can't"), row(2, "ca"), row(3, "n't"), row("3.1", "x")]
    rows += [row(4, "pay"), row(5, "10 000", "SpaceAfter=No"), row(6, ".")]
    (text,) = read(read_conllu, "# newdoc\n\n# sent_id = s 1\r\n" + "".join(rows))
    assert (text.text, text.line, text.sent_id) == ("I can't pay 10 000.", 3, "s 1")
    assert text.words == ("I", "ca", "n't", "pay", "10 000", ".")


@pytest.mark.parametrize(("bad", "cause"), [("2 b _\n", "10 filled columns"), (row(1, "b"), "blank line")])
def test_a_bad_conllu_row_loses_only_its_sentence(bad, cause):
    fault, text = read(read_conllu, row(1, "a") + bad + "\n" + row(1, "c"))
    assert isinstance(fault, InputError)
    assert (fault.line, text.words) == (2, ("c",))
    assert cause in fault.cause


def test_a_folder_gives_its_visible_files_in_order(tmp_path):
    for name in ("b.TXT", "a/z.jsonl", "c.conllu", "photo.png", ".hidden.txt", ".git/x.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    found = [(source.path.name, source.kind) for source in find_sources([str(tmp_path)], None, "text")]
    assert found == [("z.jsonl", "jsonl"), ("b.TXT", "text"), ("c.conllu", "conllu")]
    assert len(find_sources([str(tmp_path)], "text", "text")) == 4


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_another_encoding_is_refused_until_it_is_named(encoding, line, tmp_path, capsys):
    path = tmp_path / "a.txt"
    path.write_text("Hello.\nThe café closed.", encoding)
    sources = find_sources([str(path)], None, "text")
    with pytest.raises(PsdError, match="Nothing"):
        list(Texts(sources, READING))
    assert f"a.txt, line {line}: this is not utf-8" in capsys.readouterr().err
    (text,) = Texts(sources, READING._replace(encoding=encoding))
    assert text.text == "Hello.\nThe café closed."


def test_a_file_of_bad_records_is_given_up(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text("{}\n" * 500)
    (tmp_path / "b.txt").write_text("Hello.", "utf-8-sig")
    assert [text.text for text in Texts(find_sources([str(tmp_path)], None, "text"), READING)] == ["Hello."]
    assert "line 100: after 100 bad records in a row" in capsys.readouterr().err.splitlines()[-1]
