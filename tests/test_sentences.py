import textwrap
from itertools import pairwise

import pytest
import spacy

from psd_pipeline.sentences import sentence_starts

TOKENIZER = spacy.blank("en").tokenizer


def split(text: str) -> list[str]:
    tokens = [token for token in TOKENIZER(text) if not token.is_space]
    offsets = [token.idx for token in tokens] + [len(text)]
    gaps = [text[token.idx + len(token) : end] for token, end in zip(tokens, offsets[1:])]
    starts = sentence_starts([token.text for token in tokens], gaps)
    return [" ".join(text[offsets[a] : offsets[b]].split()) for a, b in pairwise([*starts, len(tokens)])]


# A bar marks each boundary.
PROSE = [
    "Dr. Smith met Prof. Lee and U.S. officials. |They talked.",
    "Use a tool, e.g. The Gimp, for approx. 5 hours. |See Fig. 2 and No. 5 first.",
    "J. R. R. Tolkien lived on Main St. |He knew St. Louis.",
    "We sell pens, ink, etc. |The shop is in the U.S. |It shuts at 5 p.m. |We go home.",
    "At 5 p.m. I left the U.S. Senate. |So did she and I. |Mary stayed.",
    "I said no. |Mary sat. |It was 1999. |Then it was 5. |Nobody came.",
    'He said "Go." |She went. |(It was late.) |"Why?" |Nobody knew.',
    '"Stop!" she said. |"Why?" Mary asked. |"Just stop!" |He did.',
    "Well... maybe not . . . or so… |Then what?! |No!!! :) |Fine.",
    "He joined Yahoo! in May (really!) and left.[1][2] |Sales rose.|The end.",
    "hey. |are you in the u.s. now? |i saw dr. lee... he is ok! |bye",
    'DR. SMITH CAME TO THE U.S. IN MAY. |"STOP!" SHE SAID. |HE LEFT.',
    "Do this: 1. Mix the flour. |2. Add eggs.",
    "Yesterday Mary Smith met John Brown and I in New York - a city that The Times loves - in 1999. |We ate.",
]
LAYOUT = [
    "no stop here\n\n|nor here\r\n\r\n|Nor here\n \n|end",
    "Introduction\n|Cats sleep for most of the day.",
    "Getting started\n|Install the package and run it.\n|Next steps\n|Read the rest of the guide at leisure.",
    "A Study of the Effects of Rain on Crops\n|The rain fell all day.",
    "# A heading that is rather long\n|text follows it\n|## 2. Another\n|More text.",
    "Title\n=====\n|Some text.",
    "Buy these:\n|- green eggs\n|- a ham that is big enough\n  for Sam\n|* milk",
    "1. Mix the flour\n|2. Add two eggs.\n|3) Bake it\n|10. Eat",
    "hey how are you\n|i am fine\n|see you tomorrow at the station then",
    "She gave it to\nMary, who had wanted it for a very long time.",
    "The sentence runs over the\n\fpage and ends there.",
]


@pytest.mark.parametrize("marked", PROSE + LAYOUT)
def test_boundaries(marked):
    assert split(marked.replace("|", "")) == [" ".join(part.split()) for part in marked.split("|")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marked", PROSE)
def test_wrapping_changes_nothing(marked, newline):
    text = marked.replace("|", "")
    for width in range(20, 90):
        assert split(newline.join(textwrap.wrap(text, width, break_on_hyphens=False))) == split(text), width


def test_no_words():
    assert sentence_starts([], []) == []


def test_gaps_must_match_words():
    with pytest.raises(ValueError, match="2 words"):
        sentence_starts(["a", "b"], [" "])


@pytest.mark.parametrize("word", [".", '"', "U.S.", "]"])
def test_long_runs_stay_one_sentence(word):
    assert sentence_starts([word] * 20_000, [" "] * 20_000) == [0]
