import pytest

from psd_pipeline.aliases import AliasIndex, Match
from psd_pipeline.inventory import first_word, is_light, shipped_inventory

ALIASES = AliasIndex(shipped_inventory())


def candidates(tagged, index=0):
    words, tags = zip(*(pair.split("/") for pair in tagged.split()))
    return ALIASES.candidates(words, tags, index, ALIASES.lemma(words[index], tags[index]))


def test_every_roleset_is_reachable_from_an_alias():
    def reaches(alias, roleset):
        words = alias.text.split("_")
        # Past tense too, since the bare "im" reads as "I'm".
        readings = [(words, {"v": "VB", "j": "JJ"}.get(alias.pos, "NN")), ([alias.text + "ed"], "VBD")]
        return any(
            roleset in ALIASES.candidates(words, [tag] * len(words), index, ALIASES.lemma(word, tag))
            for words, tag in readings
            for index, word in enumerate(words)
        )

    rolesets = [roleset for roleset in shipped_inventory().rolesets.values() if not is_light(roleset.id)]
    assert len(rolesets) > 10_000
    assert [r.id for r in rolesets if not any(reaches(alias, r.id) for alias in r.aliases)] == []


@pytest.mark.parametrize(
    ("spelling", "american", "tag"),
    [
        ("realised", "realized", "VBD"),
        ("organisation", "organization", "NN"),
        ("analyses", "analyzes", "VBZ"),
        ("honoured", "honored", "VBD"),
        ("centred", "centered", "VBD"),
        ("labelling", "labeling", "VBG"),
        ("practised", "practiced", "VBD"),
        ("manoeuvring", "maneuvering", "VBG"),
        ("defence", "defense", "NN"),
        ("fulfil", "fulfill", "VB"),
        ("anaesthetised", "anesthetized", "VBD"),
        ("vapourised", "vaporized", "VBD"),
        ("gaoled", "jailed", "VBD"),
        ("co-operated", "cooperated", "VBD"),
        ("sautéed", "sauteed", "VBD"),
    ],
)
def test_other_spellings(spelling, american, tag):
    assert candidates(f"{spelling}/{tag}").keys() >= candidates(f"{american}/{tag}").keys() != set()


@pytest.mark.parametrize(
    ("tagged", "lemmas"),
    [
        ("routed/VBD", {"rout", "route"}),
        ("routing/VBG", {"rout", "route"}),
        ("routes/VBZ", {"route"}),
        ("hoped/VBD", {"hope"}),
        ("singing/VBG", {"sing"}),
    ],
)
def test_a_form_gets_the_rolesets_of_every_verb_that_it_fits(tagged, lemmas):
    assert set(map(first_word, candidates(tagged))) == lemmas


def test_wrought_is_work_or_wreak():
    assert {"work.01", "wreak.01"} <= candidates("wrought/VBD").keys()


@pytest.mark.parametrize(
    ("tagged", "roleset"), [("push/NN -/HYPH ups/NNS", "push_up.06"), ("run/NN -/HYPH ins/NNS", "run_in.20")]
)
def test_a_plural_compound_is_one_predicate(tagged, roleset):
    assert candidates(tagged)[roleset] == Match.PHRASE
    assert candidates(tagged, 2) == {}


def test_a_compound_in_one_token():
    assert "push_up.06" in candidates("push-ups/NNS")


def test_a_phrasal_verb_needs_its_particle():
    assert candidates("called/VBD it/PRP off/RP")["call_off.06"] == Match.PHRASE
    assert candidates("called/VBD him/PRP while/IN off/IN duty/NN")["call_off.06"] == Match.LOOSE_PHRASE
    assert "call_off.06" not in candidates("called/VBD him/PRP")


def test_an_unknown_word_has_none():
    assert candidates("zorbled/VBD") == {}
