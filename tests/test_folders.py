"""Model folders: missing, damaged, newer, replaced, and gone after saving."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from readings import roles

from psd_pipeline import ModelError, PsdError
from psd_pipeline.folders import MANIFEST, find_model, read_folder, with_manifest, write_folder

OLD = with_manifest({"a.bin": b"old", "b.bin": b"old"}, {})
NEW = with_manifest({"a.bin": b"new", "c.bin": b"new"}, {})


@pytest.fixture
def folder(tmp_path):
    write_folder(OLD, tmp_path / "model")
    return tmp_path / "model"


def add_pipe(model):
    return spacy.blank("en").add_pipe("roleset", config={"model": str(model)})


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_a_missing_model_names_the_shipped_ones(tmp_path):
    with pytest.raises(ModelError, match="doesn't exist.*default"):
        add_pipe(tmp_path / "nowhere")
    with pytest.raises(ModelError, match="has no model.json"):
        add_pipe(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bin", None, "a.bin is missing"),
        ("a.bin", b"ol", "a.bin doesn't match its checksum"),
        (MANIFEST, b"", "model.json can't be read"),
        (MANIFEST, b"[]", "model.json can't be read"),
        (MANIFEST, b'{"format_version": 1, "files": {"../a.bin": ""}}', "model.json can't be read"),
        (MANIFEST, b'{"format_version": 99}', "version 99, newer.*Upgrade"),
        (MANIFEST, OLD[MANIFEST], "not a PropBank model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(folder, name, content, message):
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(ModelError, match=message):
        add_pipe(folder)


@pytest.mark.parametrize(
    "content",
    [
        srsly.msgpack_dumps(dict(OLD))[:-5],
        srsly.msgpack_dumps([1]),
        srsly.msgpack_dumps({**OLD, "../x": b""}),
    ],
    ids=["cut short", "another kind", "unlisted file"],
)
def test_damaged_bytes_are_refused(nlp, content):
    with pytest.raises(ModelError, match="saved pipe roleset is damaged"):
        nlp.create_pipe("roleset").from_bytes(content)


@pytest.mark.parametrize("litter", [".DS_Store", "._a.bin", "Thumbs.db"])
def test_a_model_is_replaced_despite_a_file_managers_litter(folder, litter):
    (folder / litter).touch()
    write_folder(NEW, folder)
    assert read_folder(folder) == NEW
    assert names(folder) == {*NEW, litter}


def test_the_users_files_are_never_replaced(folder):
    (folder / "notes.txt").touch()
    with pytest.raises(PsdError, match="holds notes.txt"):
        write_folder(NEW, folder)
    with pytest.raises(PsdError, match="is a file"):
        write_folder(NEW, folder / "notes.txt")
    assert read_folder(folder) == OLD


def test_saving_into_the_working_directory(folder, monkeypatch):
    monkeypatch.chdir(folder)
    write_folder(NEW, Path())
    assert read_folder(Path()) == NEW


@pytest.mark.parametrize("step", range(len(OLD) + len(NEW)))
def test_an_interrupted_save_leaves_the_old_model(folder, monkeypatch, step):
    steps, rename = iter(range(100)), Path.rename

    def interrupted(source, target):
        if next(steps) == step:
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_folder(NEW, folder)
    assert read_folder(folder) == OLD
    assert names(folder) == set(OLD)


def test_a_failed_first_save_leaves_no_folder(tmp_path):
    with pytest.raises(TypeError):
        write_folder({"a.bin": None}, tmp_path / "model")
    assert names(tmp_path) == set()


def test_a_saved_pipeline_needs_its_model_folder_no_more(tmp_path):
    files = read_folder(find_model("default"))
    settings = {**json.loads(files[MANIFEST]), "role_maps": {"sell.01": {"ARG1": "ARG2"}}}
    write_folder(with_manifest(files, settings), tmp_path / "mine")
    nlp = spacy.blank("en")
    nlp.add_pipe("roleset", config={"model": str(tmp_path / "mine")})
    shutil.rmtree(tmp_path / "mine")
    nlp.to_disk(tmp_path / "saved")
    for restored in (
        spacy.load(tmp_path / "saved"),
        type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes()),
    ):
        assert roles(restored("Mia sold the car.")[1]) == [("ARG0", "Mia"), ("ARG2", "the car")]
    with pytest.raises(ModelError, match="doesn't exist"):
        type(nlp).from_config(nlp.config)("Mia sold the car.")
