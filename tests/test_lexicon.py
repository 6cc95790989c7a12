import subprocess
import sys

import pytest

from psd_pipeline import InputError, Lexicon, PsdError
from psd_pipeline.cli import main
from psd_pipeline.corpora.data import FRAMES
from psd_pipeline.folders import with_manifest, write_folder
from psd_pipeline.frames import parse_frames
from psd_pipeline.inventory import INDEX_FILE, Inventory

FRAME_FILE = """<frameset><predicate lemma="{word}"><roleset id="{word}.01" name="{definition}">
<aliases><alias pos="v">{word}</alias></aliases>
<roles><role n="0" descr="the trader"/><role n="1" descr="the goods"/></roles>
<example><text>Ann {word}s figs</text><propbank><rel relloc="1">{word}s</rel>
<arg type="ARG1" start="2" end="2">figs</arg></propbank></example>
</roleset></predicate></frameset>"""


def frame_file(word="sell", definition="part with for money"):
    return FRAME_FILE.format(word=word, definition=definition).encode()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PSD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    """With one frame file, and a malformed one that no lookup needs."""
    folder = tmp_path_factory.mktemp("frames")
    (folder / "sell.xml").write_bytes(frame_file())
    (folder / "abandon.xml").write_text("<frameset>\n<oops></frameset>")
    return Lexicon(frames=folder)


def test_the_index_alone_gives_aliases_roles_links_and_a_sentence():
    entry = Lexicon().roleset("sell.01")
    assert ("sale", "n") in entry.aliases
    assert entry.roles == dict.fromkeys(["ARG0", "ARG1", "ARG2", "ARG3", "ARG4"], "")
    assert (entry.definition, entry.examples) == ("", ())
    assert entry.verbnet and entry.framenet and "[" in entry.sentence


def test_a_frame_file_adds_meanings(lexicon):
    entry = lexicon.roleset("sell.01")
    assert (entry.definition, entry.roles["ARG1"]) == ("part with for money", "the goods")
    assert [example.text for example in entry.examples] == ["Ann sells figs"]


def test_a_malformed_frame_file_is_named(lexicon):
    with pytest.raises(InputError, match="abandon.xml, line 2"):
        lexicon.roleset("abandon.01")


@pytest.mark.parametrize("typed", ["Kick.01", "kick-01", " KICK.1 ", "kick.01X"])
def test_ids_as_people_type_them(lexicon, typed):
    assert typed in lexicon
    assert lexicon.roleset(typed).id == "kick.01"


@pytest.mark.parametrize(
    ("word", "first"),
    [
        ("Sold", "sell.01"),
        ("decisions", "decide.01"),
        ("happier", "happy.01"),
        ("realised", "realize.01"),
        ("re-opened", "reopen.01"),
        ("gave it up", "give_up.07"),
        ("took a walk", "walk.01"),
        ("kicked the bucket", "kick_bucket.05"),
    ],
)
def test_words_in_any_form(lexicon, word, first):
    assert lexicon.rolesets(word)[0].id == first


def test_a_form_of_two_words_gives_both(lexicon):
    assert {"find.01", "found.04"} <= {entry.id for entry in lexicon.rolesets("found")}


def test_a_light_verb_doesnt_list_its_nouns(lexicon):
    ids = [entry.id for entry in lexicon.rolesets("took")]
    assert "take.LV" in ids and "walk.01" not in ids
    assert "light verb" in lexicon.roleset("give.LV").definition


@pytest.mark.parametrize("word", ["", " - ", "zzzz"])
def test_other_words_have_no_rolesets(lexicon, word):
    assert lexicon.rolesets(word) == []


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("sold.99", "from: sell.01"),
        ("earthquake.01", "earthquake.02"),
        ("kik.01", "kick"),
        ("jig.00", "light"),
    ],
)
def test_an_unknown_id_gets_a_hint(lexicon, typed, hint):
    with pytest.raises(PsdError, match=hint):
        lexicon.roleset(typed)


def test_a_folder_without_frame_files_is_refused(tmp_path):
    with pytest.raises(PsdError, match="not a folder of frame files"):
        Lexicon(frames=tmp_path / "typo")


def test_a_models_latest_frame_file_wins(lexicon, tmp_path):
    frames = {frame.id: frame for frame in parse_frames(frame_file(), tmp_path / "sell.xml")}
    files = {
        INDEX_FILE: Inventory.from_frames(frames, {}).to_bytes(),
        "change-999-sell.xml": frame_file(definition="earlier"),
        "change-1000-sell.xml": frame_file(definition="latest"),
    }
    write_folder(with_manifest(files, {}), tmp_path / "model")
    own = Lexicon(tmp_path / "model", frames=lexicon.frames_folder)
    assert list(own) == ["sell.01"]
    assert [(entry.definition, entry.sentence) for entry in own.rolesets("sold")] == [("latest", "")]


def test_show_says_how_to_get_the_frames_and_uses_them_once_there(cache, capsys):
    assert main(["show", "sell.01"]) == 0
    assert "psd download frames" in capsys.readouterr().out
    folder = cache / "data" / FRAMES / "frames"
    folder.mkdir(parents=True)
    (folder / "sell.xml").write_bytes(frame_file())
    assert main(["show", "sell.01"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "ARG1 the goods" in printed and "Ann sells figs ARG1 figs" in printed
    assert "psd download" not in printed


def test_show_fails_on_an_unknown_word(capsys):
    assert main(["show", "abandn"]) == 1
    assert "abandon" in capsys.readouterr().err


def test_a_lookup_imports_nothing_heavy():
    script = (
        "import sys; from psd_pipeline.cli import main; main(['show', 'gave', 'up']);"
        "sys.exit(bool({'spacy', 'numpy', 'pooch'} & set(sys.modules)))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.startswith("give_up.")
