import pytest

from psd_pipeline.corpora.head_rules import dependencies
from psd_pipeline.corpora.trees import fold_tree


def convert(skeleton: str) -> tuple[list[int], str]:
    """Each item of ``skeleton`` is TAG|BIT or TAG|BIT|LEMMA."""
    tags, bits, lemmas = zip(*((item + "|").split("|")[:3] for item in skeleton.split()))
    heads, labels = dependencies(tags, bits, lemmas)
    return heads, " ".join(labels)


@pytest.mark.parametrize(
    ("skeleton", "heads", "labels"),
    [
        pytest.param(
            "PRP|(TOP(S(NP*) VBD|(VP* PRP|(NP*) DT|(NP* JJ|* NN|*)) .|*))",
            [1, 1, 1, 5, 5, 1, 1],
            "nsubj ROOT dative det amod dobj punct",
            id="She gave him a red book.",
        ),
        pytest.param(
            "PRP|(S(NP*) VBZ|(VP*|have VBN|(VP*|be VBN|(VP* IN|(PP*|by NNP|(NP*))))))",
            [3, 3, 3, 3, 3, 4],
            "nsubjpass aux auxpass ROOT agent pobj",
            id="It has been seen by Kim",
        ),
        pytest.param("PRP|(S(NP*) VBZ|(VP*|have VBN|(VP*)))", [2, 2, 2], "nsubj aux ROOT", id="He has left"),
        pytest.param("EX|(S(NP*) VBZ|(VP*|be NN|(NP*)))", [1, 1, 1], "expl ROOT attr", id="There is hope"),
        pytest.param(
            "PRP|(S(NP*) VBP|(VP* RB|* VB|(VP* TO|(S(VP* VB|(VP* RP|(PRT*)))))))",
            [3, 3, 3, 3, 5, 3, 5],
            "nsubj aux neg ROOT aux xcomp prt",
            id="I do not want to give up",
        ),
        pytest.param(
            "PRP|(S(NP*) VBD|(VP* IN|(SBAR* PRP|(S(NP*) VBD|(VP* JJ|(ADJP*))))))",
            [1, 1, 4, 4, 1, 4],
            "nsubj ROOT mark nsubj ccomp acomp",
            id="He said that it was good",
        ),
        pytest.param(
            "NNS|(NP(NP*) WP|(SBAR(WHNP*) PRP|(S(NP*) VBD|(VP*))))",
            [0, 3, 3, 0],
            "ROOT dobj nsubj relcl",
            id="people whom I met",
        ),
        pytest.param(
            "NNP|(NP(NP* POS|*) CD|* NN|* NNS|*)",
            [4, 0, 4, 4, 4],
            "poss case nummod compound ROOT",
            id="Kim's two dog bowls",
        ),
        pytest.param(
            "NNS|(NP* ,|* NNS|* CC|* NNS|*)",
            [0, 0, 0, 2, 2],
            "ROOT punct conj cc conj",
            id="cats, dogs and mice",
        ),
        pytest.param("MD|(SQ* PRP|(NP*) VB|(VP*) .|*)", [2, 2, 2, 2], "aux nsubj ROOT punct", id="Can you come?"),
    ],
)
def test_heads_and_labels(skeleton, heads, labels):
    assert convert(skeleton) == (heads, labels)


def test_without_lemmas_an_object_rules_out_the_passive():
    tags = ["PRP", "VBZ", "VBN", "PRP"]
    assert dependencies(tags[:3], ["(S(NP*)", "(VP*", "(VP*)))"])[1] == ["nsubjpass", "auxpass", "ROOT"]
    assert dependencies(tags, ["(S(NP*)", "(VP*", "(VP*", "(NP*))))"])[1] == ["nsubj", "aux", "ROOT", "dobj"]


@pytest.mark.parametrize("skeleton", ["XX|* XX|*", ".|(TOP* .|*)", "ZZ|(NEW* CC|* ZZ|*)", "NN|(NP*) NN|(NP*)"])
def test_odd_trees_get_one_root(skeleton):
    assert convert(skeleton)[1].split().count("ROOT") == 1


def test_empty_sentence():
    assert dependencies([], []) == ([], [])


@pytest.mark.parametrize("bits", [["(S(NP*", "*)"], ["(NP*)", "*)"], ["(NP*)"], ["(NP", "*)"]])
def test_malformed_trees_raise(bits):
    with pytest.raises(ValueError):
        dependencies(["DT", "NN"], bits)


def test_function_tags_and_indices_are_dropped():
    assert fold_tree("a", ["(S=3(NP-SBJ*))"], lambda label, children: label + children[0]) == ["SNPa"]
