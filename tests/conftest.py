from pathlib import Path

import pytest
import spacy

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def nlp():
    """A blank pipeline with the shipped model. Don't change it: every test shares it."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("roleset")
    return pipeline


@pytest.fixture(scope="session")
def wsd():
    """The same with the pipe `wsd` alone."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("wsd")
    return pipeline


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"


@pytest.fixture
def small_pipeline():
    """A fresh en_core_web_sm."""
    return pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm").load()
