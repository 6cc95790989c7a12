import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLE = runpy.run_path(str(ROOT / "examples" / "questions.py"))


@pytest.fixture(scope="module")
def ask():
    pipeline = pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm").load()
    pipeline.add_pipe("roleset")
    return lambda text: {question.text: question.answer.text for question in EXAMPLE["questions"](pipeline(text))}


def test_the_manual_shows_what_the_example_prints(ask, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PSD_CACHE", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["questions.py"])
    EXAMPLE["main"]()
    manual = (ROOT / "docs" / "lexicon.md").read_text(encoding="utf-8")
    [shown] = re.findall(r"\$ python examples/questions.py\n(.*?)\.\.\.", manual, re.DOTALL)
    assert capsys.readouterr().out.startswith(shown)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("Farmers sell apples in the market.", "Who or what sells apples in the market?", "Farmers"),
        ("Farmers sell apples in the market.", "Where do farmers sell apples?", "in the market"),
        ("We've picked up the parcel.", "Who has picked up the parcel?", "We"),
        ("She's bought a piano.", "What has she bought?", "a piano"),
        ("He quickly closed the door.", "What did he quickly close?", "the door"),
    ],
)
def test_questions_are_worded_in_good_english(ask, text, question, answer):
    assert ask(text)[question] == answer


@pytest.mark.parametrize("text", ["Tom didn't buy the car.", "If it rains, he will buy an umbrella.", "Did he buy it?"])
def test_what_isnt_stated_isnt_asked(ask, text):
    assert ask(text) == {}
