"""The rules, the classifiers, decoding and the scorer, each without a model."""

import numpy as np
import pytest

from psd_pipeline.aliases import AliasIndex, Match
from psd_pipeline.classifiers import Classifiers, Observation, Weights
from psd_pipeline.decoding import consistent, likely_spans, pair_light_verbs
from psd_pipeline.encoder import SpanScores
from psd_pipeline.features import FeatureSet
from psd_pipeline.inventory import shipped_inventory
from psd_pipeline.records import Argument, Predicate, Sentence
from psd_pipeline.scores import score
from psd_pipeline.sense_rules import apply_rules
from psd_pipeline.senses import SenseChooser
from psd_pipeline.training.sgd import Row, Settings, correct

ALIASES = AliasIndex(shipped_inventory())
LIGHT = [Argument("ARGM-LVB", 1, 2)]
BLANK = Weights(np.zeros(0), np.zeros(4))


def tagged(text, index, arguments=(), **known):
    words, tags = map(list, zip(*(word.split("/") for word in text.split())))
    predicate = Predicate(index, ALIASES.lemma(words[index], tags[index]), list(arguments), **known)
    return Sentence(words, [predicate], tags, ["dep"] * len(words))


@pytest.mark.parametrize(
    ("text", "index", "arguments", "roleset", "source"),
    [
        ("I/PRP took/VBD a/DT walk/NN", 3, LIGHT, "walk.01", "light_verb_noun"),
        ("I/PRP had/VBD a/DT picnic/NN", 3, LIGHT, "picnic.01", "light_verb_noun"),
        ("I/PRP had/VBD a/DT natter/NN", 3, LIGHT, "natter.00", "light_verb_noun"),
        ("I/PRP took/VBD a/DT walk/NN", 1, [Argument("ARGM-PRR", 3, 4)], "take.LV", "light_verb"),
        ("I/PRP annotate/VBP it/PRP", 1, [], "annotate.01", "unseen_verb"),
        ("I/PRP frowned/VBD", 1, [], "frown.01X", "unseen_verb"),
        ("I/PRP called/VBD the/DT match/NN off/RP", 1, [], "call_off.06", "phrasal_verb"),
        ("I/PRP upvoted/VBD it/PRP", 1, [], "", ""),
        ("I/PRP can/MD", 1, [], "", ""),
        ("a/DT walk/NN", 1, [], "", ""),
    ],
)
def test_rules(text, index, arguments, roleset, source):
    sentence = tagged(text, index, arguments)
    apply_rules(sentence, ALIASES, mark_ambiguous=True)
    assert (sentence.predicates[0].roleset, sentence.predicates[0].source) == (roleset, source)


@pytest.mark.parametrize("answer", ["frown.02", ""])
def test_rules_never_overwrite_a_classifier(answer):
    sentence = tagged("I/PRP frowned/VBD", 1, roleset=answer, source="classifier")
    apply_rules(sentence, ALIASES)
    assert sentence.predicates[0].roleset == answer


@pytest.mark.parametrize(
    ("text", "roleset"),
    [("I/PRP called/VBD", "call.01"), ("I/PRP called/VBD it/PRP off/RP", ""), ("I/PRP frowned/VBD", "")],
)
def test_the_classifier_abstains_on_what_it_does_not_know(text, roleset):
    sentence = tagged(text, 1)
    SenseChooser(shipped_inventory(), ALIASES, Classifiers({"call.01": BLANK}, [0] * 4), FeatureSet()).choose(sentence)
    assert sentence.predicates[0].roleset == roleset


def test_sgd_learns_only_what_the_shared_score_gets_wrong():
    start = Classifiers({"a.01": Weights(np.zeros(0), np.full(4, 9.0)), "a.02": BLANK, "b.01": BLANK}, [0] * 4)
    usual, rare = (Observation(dict.fromkeys(start.weights, Match.WORD), 0, [feature], None) for feature in (1, 2))
    fitted = correct(
        start, [Row(usual, "a.01"), Row(rare, "a.02")], {"a": ["a.01", "a.02"]}, Settings(step=1, epochs=20)
    )
    assert fitted.scores(usual) == [9, 0, 0]
    assert np.argmax(fitted.scores(rare)) == 1
    assert fitted.weights["b.01"] is BLANK


def test_a_span_s_score_is_its_start_s_times_its_end_s():
    starts = np.array([[[0.2, 0.8], [1, 0], [1, 0], [1, 0]]])
    keys = np.log([[[1], [3], [99], [99]]])  # the last two are the predicate and beyond it
    (spans,) = likely_spans(SpanScores(starts, np.ones((1, 4, 1)), keys), [2], ["ARG0"], 0.1)
    assert spans == [("ARG0", 0, 2, pytest.approx(0.6)), ("ARG0", 0, 1, pytest.approx(0.2))]


def test_no_overlap_and_no_repeated_core_role():
    spans = [("ARG1", 4, 6), ("ARG2", 5, 7), ("ARG1", 0, 1), ("ARGM-TMP", 7, 8), ("ARGM-TMP", 1, 2)]
    assert [span[:3] for span in consistent([Argument(*span) for span in spans])] == [
        spans[4],
        spans[0],
        spans[3],
    ]


def test_a_light_verb_and_its_noun_agree():
    verb, noun = Predicate(1, arguments=[Argument("ARG0", 0, 1)]), Predicate(3, arguments=list(LIGHT))
    pair_light_verbs([verb, noun])
    assert (verb.arguments, noun.arguments) == ([("ARGM-PRR", 3, 4, 0.5)], [("ARGM-LVB", 1, 2, 0.5)])


def test_scores_worked_out_by_hand():
    first, second = Argument("ARG0", 0, 1), Argument("ARG1", 2, 3)
    truth = [("fire.01", [first, second]), ("fire.01", []), ("fire.02", []), ("take.14", [first])]
    answers = [("fire.01", [first]), ("fire.02", []), ("fire.02", []), ("take.01", []), ("run.01", [first])]
    gold, predicted = (
        Sentence(
            ["w"] * 6,
            [Predicate(i, "", spans, name, 0.9) for i, (name, spans) in enumerate(side)],
            ["VB"] * 6,
        )
        for side in (truth, answers)
    )
    scores = score([gold], [predicted], shipped_inventory())
    expected = {
        "roleset_f1": 57.14,
        "argument_f1": 50,
        "balanced_accuracy": 75,
        "pla": 66.67,
        "ppc": 100,
        "tla": 60,
    }
    assert {name: scores[name] for name in expected} == expected
    assert (scores["sla"], scores["calibration_error"], scores["nouns"]["predicates"]) == (0, 0.4, 0)
