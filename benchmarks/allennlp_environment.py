"""Real AllenNLP 2.10.1 in a Python 3.10 environment of its own, for the benchmark and the parity test.

The environment (2.3 GB) is built on first use and kept in the cache. That needs `python3.10` on the
PATH, or its path in the variable `PSD_PYTHON310`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from psd_pipeline.errors import PsdError
from psd_pipeline.resources import cache_folder

BERT = "bert-base-uncased"
REQUIREMENTS = Path(__file__).with_name("allennlp-requirements.txt")
DRIVER = Path(__file__).with_name("allennlp_driver.py")


def home() -> Path:
    return cache_folder().resolve() / "allennlp-2.10.1"


def driver_command(*arguments: object) -> list[str]:
    """The command that runs `allennlp_driver.py` there. Paths among the arguments must be absolute."""
    return [str(_python()), str(DRIVER), str(home()), *map(str, arguments)]


def untrained_archive() -> Path:
    """An archive of the published model's size, which takes as long to run. AllenNLP makes it once."""
    archive = home() / "untrained.tar.gz"
    if not archive.exists():
        home().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home()) as scratch:
            _run(*driver_command("untrained", scratch))
            Path(scratch, "model.tar.gz").rename(archive)
    return archive


def _python() -> Path:
    python, built_from = home() / "venv" / "bin" / "python", home() / REQUIREMENTS.name
    if not built_from.exists() or built_from.read_bytes() != REQUIREMENTS.read_bytes():
        _run(_python310(), "-m", "venv", home() / "venv")
        _run(python, "-m", "pip", "install", "--quiet", "--no-compile", "--prefer-binary", "-r", REQUIREMENTS)
        _install_tagger(python)
        _copy_vocabulary()
        shutil.copy(REQUIREMENTS, built_from)
    return python


def _python310() -> str:
    python = shutil.which(os.environ.get("PSD_PYTHON310", "python3.10"))
    if not python or subprocess.run([python, "-V"], capture_output=True).stdout[:12] != b"Python 3.10.":
        raise PsdError("AllenNLP needs Python 3.10. Put python3.10 on the PATH, or its path in PSD_PYTHON310.")
    return python


def _install_tagger(python: Path) -> None:
    """en_core_web_sm 3.3.0 isn't on PyPI. It comes from conda-forge where there is micromamba."""
    if not shutil.which("micromamba"):
        _run(python, "-m", "spacy", "download", "--direct", "en_core_web_sm-3.3.0")
        return
    packages = home() / "venv" / "lib" / "python3.10" / "site-packages"
    # By its address, so that micromamba doesn't look for a spaCy to go with it.
    search = "micromamba search --json --override-channels -c conda-forge spacy-model-en_core_web_sm=3.3.0"
    address = json.loads(subprocess.check_output(search.split()))["result"]["pkgs"][0]["url"]
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "tagger")
        _run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, address)
        for folder in prefix.glob("en_core_web_sm*"):
            shutil.copytree(folder, packages / folder.name, dirs_exist_ok=True)


def _copy_vocabulary() -> None:
    """The driver works in `home()`, where transformers takes this folder for the model of the same name."""
    from huggingface_hub import hf_hub_download

    (home() / BERT).mkdir(exist_ok=True)
    for name in ("vocab.txt", "config.json"):
        shutil.copyfile(hf_hub_download(f"google-bert/{BERT}", name), home() / BERT / name)


def _run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, stdout=sys.__stderr__)
