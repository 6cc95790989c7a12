"""Read an AllenNLP `srl_bert` archive into the files of a model folder. Nothing is unpacked to disk."""

import gzip
import json
import tarfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..errors import ModelError
from ..folders import DEFAULT_MODEL, MANIFEST, Files, with_manifest

WEIGHTS_FILE = "weights.th"
LABELS_FILE = "labels.txt"
PIECES_FILE = "vocab.txt"

_CONFIG = "config.json"
_BEST_WEIGHTS = "best.th"  # in the folder of a training run
_LABELS = f"vocabulary/{LABELS_FILE}"
_MEGABYTES = {_CONFIG: 10, _LABELS: 10, WEIGHTS_FILE: 2000, _BEST_WEIGHTS: 2000}  # BERT-large has 1,340


def is_archive(model: str | Path) -> bool:
    """Whether `model` means an AllenNLP archive, packed or not, rather than one of our model folders."""
    if model == DEFAULT_MODEL:  # whatever the working folder has under that name
        return False
    path = Path(model).expanduser()
    if path.is_dir():
        return (path / _CONFIG).exists() and not (path / MANIFEST).exists()
    return path.is_file() or path.name.endswith((".gz", ".tgz", ".tar"))


def read_archive(model: str | Path) -> Files:
    """The weights and labels, with the vocabulary and configuration of the BERT that the archive names."""
    path = Path(model).expanduser()
    if not path.exists():
        raise ModelError(f"{model} doesn't exist. Name an AllenNLP archive that is on this computer.")
    members = _folder_members(path) if path.is_dir() else _tar_members(path)
    if _CONFIG not in members:
        raise ModelError(f"{path} is not an AllenNLP archive: it has no {_CONFIG}.")
    bert, vocabulary = _bert_settings(members[_CONFIG], path)
    weights = members.get(WEIGHTS_FILE) or members.get(_BEST_WEIGHTS)
    if not weights or _LABELS not in members:
        raise ModelError(f"{path} is incomplete: it has no {_LABELS if weights else WEIGHTS_FILE}.")
    if isinstance(bert, str):
        bert = _parsed(_bert_file(bert, _CONFIG, path), f"The {_CONFIG} of {bert}")
    files = {
        WEIGHTS_FILE: weights,
        LABELS_FILE: members[_LABELS],
        PIECES_FILE: _bert_file(vocabulary, PIECES_FILE, path),
    }
    return with_manifest(files, {"bert": bert, "lowercase": "uncased" in vocabulary})


def _folder_members(folder: Path) -> dict[str, bytes]:
    members = {}
    for name in _MEGABYTES:
        if (folder / name).is_file() and not (name == _BEST_WEIGHTS and WEIGHTS_FILE in members):
            with (folder / name).open("rb") as stream:
                members[name] = _read(stream, (folder / name).stat().st_size, name, folder)
    return members


def _tar_members(path: Path) -> dict[str, bytes]:
    members = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                parts = PurePosixPath(member.name).parts
                # Someone who packs the unpacked folder again gets its name in front.
                for name in _MEGABYTES.keys() & {"/".join(parts), "/".join(parts[1:])}:
                    if member.isfile() and (stream := archive.extractfile(member)):
                        members[name] = _read(stream, member.size, name, path)
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile):
        raise ModelError(f"{path} is not a whole tar.gz archive. Name an AllenNLP archive or a model folder.") from None
    return members


def _read(stream: IO[bytes], size: int, name: str, archive: Path) -> bytes:
    if size > _MEGABYTES[name] * 10**6:
        raise ModelError(f"{archive} is too large: its {name} is over the limit of {_MEGABYTES[name]:,} MB.")
    return stream.read()


def _bert_settings(content: bytes, archive: Path) -> tuple[str | dict[str, Any], str]:
    """BERT's name or configuration, and the name of its vocabulary."""
    match _parsed(content, f"The {_CONFIG} of {archive}"):
        case {
            "model": {"type": "srl_bert", "bert_model": str() | dict() as bert},
            "dataset_reader": {"bert_model_name": str(vocabulary)},
        }:
            return bert, vocabulary
        case {"model": {"type": "srl_bert"}}:
            raise ModelError(
                f"The {_CONFIG} of {archive} needs both model.bert_model and dataset_reader.bert_model_name."
            )
        case {"model": {"type": kind}}:
            raise ModelError(f'{archive} holds an AllenNLP model of the type "{kind}". Only "srl_bert" can be loaded.')
    raise ModelError(f"{archive} is not an AllenNLP archive: its {_CONFIG} has no model.type.")


def _parsed(content: bytes, description: str) -> Any:
    try:
        return json.loads(content)
    except ValueError as error:
        raise ModelError(f"{description} is not valid JSON: {error}") from None


def _bert_file(bert: str, name: str, archive: Path) -> bytes:
    """A file of the BERT with this name: from a folder, here or beside the archive, or else Hugging Face."""
    beside = archive.resolve().parent / Path(bert).name
    for folder in (Path(bert), beside):
        if (folder / name).is_file():
            return (folder / name).read_bytes()
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(bert, name)).read_bytes()
    except Exception as error:  # the hub's errors and its HTTP client's have no base class in common
        raise ModelError(
            f'{archive} needs {name} of the model "{bert}", which could not be had from Hugging Face '
            f"({type(error).__name__}). Put that file in {beside}."
        ) from error
