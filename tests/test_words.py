import pytest

from psd_pipeline.folders import find_model
from psd_pipeline.pieces import MAX_PIECES_PER_WORD, PieceCutter
from psd_pipeline.words import normalize, tokenize


def words_of(text):
    doc = tokenize(text)
    return normalize([token.text for token in doc], [bool(token.whitespace_) for token in doc])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We didn’t go", "We did n't go"),
        ("WE DIDN'T GO", "WE DID N'T GO"),
        ("Iʼm sure it´s Joʼs", "I 'm sure it 's Jo 's"),
        ("“Go,” he said—twice", '" Go , " he said -- twice'),
        ('\ufeff"I left."', '" I left . "'),
        ("ﬁred the sta\u00adff.\u200b", "fired the staff ."),
        ("ｆｕｌｌ　ｗｉｄｔｈ", "full width"),
        ("a \u00a0 b\t\r\nc\x00", "a b c"),
        ("co-wrote, re\u2011opened", "co-wrote , re-opened"),
        ("well-known", "well - known"),
        ("a re - match", "a re - match"),
        ("they re-\nopened it", "they re-opened it"),
        ("they re-\r\n  opened it", "they re-opened it"),
        ("a well-\nknown 10-\nyear plan", "a well - known 10 - year plan"),
        ("he dis\u00ad\nmissed it", "he dismissed it"),
        ("a co-\n\nNew paragraph", "a co- New paragraph"),
    ],
)
def test_words(text, expected):
    assert words_of(text).texts == expected.split()


def test_words_know_their_tokens():
    words = words_of("WE'RE  re-opening\nit")
    assert (words.first, words.last, words.gaps) == ([0, 0, 2, 6], [0, 0, 4, 6], ["", "  ", "\n", ""])


def test_a_merged_token_is_several_words():
    words = normalize(["New York", "-LRB-"], [True, False])
    assert (words.texts, words.last) == (["New", "York", "("], [0, 0, 1])


@pytest.mark.parametrize("token", ["x" * 1_000_000, "x" + "\u0301\u0316" * 500_000], ids=["letters", "accents"])
def test_a_huge_token_is_one_short_word(token):
    assert [len(word) for word in normalize([token], [False]).texts] == [100]


def test_invisible_tokens_do_not_pile_up():
    words = normalize(["a", *["\u200b"] * 50_000, "b"], [True] * 50_002)
    assert words.texts == ["a", "b"]
    assert len(words.gaps[0]) <= 1000


def test_every_word_has_a_few_pieces_and_none_is_a_marker():
    cut = PieceCutter((find_model("default") / "tokenizer.json").read_text(encoding="utf-8"))
    ids, first, last = cut(["[SEP]", "[CLS]", "\u0301", "😀", "qzx" * 30])
    assert all(1 <= count <= MAX_PIECES_PER_WORD for count in last - first + 1)
    assert {ids[0], ids[-1]}.isdisjoint(ids[1:-1])
