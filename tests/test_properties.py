"""Seeded random texts and operations. A failure names its seed."""

from random import Random

import pytest
from readings import ROUND_TRIPS, cut, frames, records, rolesets
from spacy.tokens import Doc

from psd_pipeline.passage import Passage
from psd_pipeline.words import tokenize

SUBJECTS = ["Mia", "The old farmer", "Dr. Lee", "She", "My friend's son"]
VERBS = ["sold", "didn't buy", "re-opened", "has found", "co-wrote", "wants to finish", "will send", "ate"]
OBJECTS = ["it", "the first box", "a well-known book", "two cakes in the office"]
JUNK = [
    *[
        "😀",
        "[SEP]",
        "WE'RE",
        "I'LL",
        "DIDN’T",
        "re",
        "co",
        "-",
        "re-",
        ".",
        "...",
        "!",
        "?",
        "]",
        "[1]",
        '"',
    ],
    *["(", ")", ":", "1.", "#", "U.S.", "sold", "walk", "took", "up", "½", "漢", "é", "\u0301"],
    *["\ufeff", "\u00ad", "\x00", "left.\u200bThey", "sold\u2014it", "http://a.example/b", "x" * 120],
]
GAPS = [" ", " ", " ", "", "", "  ", "\n", "\r\n", "\n\n", "\u00a0", "\t"]
seeds = pytest.mark.parametrize("seed", range(15))


def prose(random):
    return " ".join(" ".join(map(random.choice, (SUBJECTS, VERBS, OBJECTS))) + "." for _ in range(4))


def junk(random, words):
    return "".join(random.choice(JUNK if random.random() < 0.5 else [word]) + random.choice(GAPS) for word in words)


def places(doc):
    return {
        (token.idx, token._.roleset, span.label_, span.start_char, span.end_char)
        for token, arguments in doc._.srl.items()
        for span in arguments
    }


def test_words_cover_the_tokens_in_order_and_sentences_cover_the_words():
    for seed in range(500):
        random = Random(seed)
        passage = Passage(tokenize(junk(random, ["Mia"] * random.randrange(30))))
        words = passage.words
        covered = {token for first, last in zip(words.first, words.last) for token in range(first, last + 1)}
        assert covered >= {token.i for token in passage.doc if any(map(str.isalnum, token.text))}, seed
        assert (words.first, words.last) == (sorted(words.first), sorted(words.last)), seed
        assert all(word.split() == [word] and len(word) <= 120 for word in words.texts), seed
        assert [word for sentence in passage.sentences for word in sentence.words] == words.texts, seed
        assert all(sentence.words for sentence in passage.sentences), seed


@seeds
def test_typography_changes_no_answer(nlp, seed):
    random = Random(seed)
    text = prose(random)
    swaps = {" ": [" ", "  ", "\u00a0", "\t"], "'": "'’", "o": ["o", "o\u00ad"], "-": "-\u2011"}
    untidy = "".join(random.choice(swaps.get(letter, letter)) for letter in text).replace("fi", "ﬁ")
    clean, doc = nlp(text), nlp("\ufeff" + untidy)
    assert rolesets(doc) == rolesets(clean) != []
    scores = [[token._.roleset_score for token in each._.srl] for each in (doc, clean)]
    assert scores[0] == scores[1]


@seeds
def test_offsets_and_round_trips_on_junk(nlp, seed):
    random = Random(seed)
    text = junk(random, prose(random).split())
    doc = nlp(text)
    assert doc.text == text
    assert doc._.srl
    for token, arguments in doc._.srl.items():
        stored = [(label, token.idx + start, token.idx + end) for label, start, end in token._.predicate["arguments"]]
        assert [(span.label_, span.start_char, span.end_char) for span in arguments] == stored
        assert stored == sorted(stored, key=lambda argument: argument[1])
        assert not any(token in span or span.text != span.text.strip() for span in arguments)
    copy = doc
    for name in random.sample(sorted(ROUND_TRIPS), 3):
        copy = ROUND_TRIPS[name](copy)
    assert (records(copy), places(copy)) == (records(doc), places(doc))
    assert records(nlp(nlp.create_pipe("srl")(nlp.make_doc(text)))) == records(doc)


@seeds
def test_a_span_keeps_exactly_the_arguments_inside_it(nlp, seed):
    random = Random(seed)
    doc = nlp(prose(random))
    for _ in range(10):
        span = doc[slice(*sorted(random.sample(range(len(doc) + 1), 2)))]
        left, right = span.start_char, span.end_char
        assert places(cut(span)) == {
            (at - left, roleset, label, start - left, end - left)
            for at, roleset, label, start, end in places(doc)
            if left <= min(at, start) and max(at + 1, end) <= right
        }


@seeds
def test_sentences_joined_in_any_order_keep_their_frames(nlp, seed):
    random = Random(seed)
    verbs = random.sample(VERBS, len(VERBS))
    # No predicate comes twice: a stray record that lands on the very same word is a documented limit.
    objects = [text for text in OBJECTS if "known" not in text]
    doc = nlp(" ".join(f"{random.choice(SUBJECTS)} {verb} {random.choice(objects)}." for verb in verbs))
    ends = [token.i + 1 for token in doc if token.text == "."]
    parts = [cut(doc[start:end]) for start, end in random.sample(list(zip([0, *ends], ends)), 5)]
    assert frames(Doc.from_docs(parts)) == [frame for part in parts for frame in frames(part)]


@seeds
def test_merging_an_argument_keeps_its_frame_and_the_rolesets_outside_it(nlp, seed):
    random = Random(seed)
    doc = nlp(prose(random))
    predicate = random.choice([token for token, arguments in doc._.srl.items() if arguments])
    span, offset = random.choice(predicate._.arguments), predicate.idx
    before = {place for place in places(doc) if place[0] == offset}
    outside = {token.idx: token._.roleset for token in doc._.srl if token not in span}
    with doc.retokenize() as retokenizer:
        retokenizer.merge(span)
    assert {place for place in places(doc) if place[0] == offset} == before
    assert outside.items() <= {token.idx: token._.roleset for token in doc._.srl}.items()
