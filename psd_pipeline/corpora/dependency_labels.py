"""Names a child's relation to the head of its phrase, in the ClearNLP labels of spaCy's English pipelines.

The skeletons have no words, function tags or traces, so where those would decide ("that" or "because",
an object or a time) each rule gives the more frequent label.
"""

from collections.abc import Sequence
from typing import NamedTuple

PUNCTUATION = frozenset({".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "SYM", "EMO"})
CONJUNCTIONS = frozenset({"CC", "CONJP"})
VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})
AUXILIARIES = VERBS | {"MD", "TO"}
NOUNS = frozenset({"NN", "NNS", "NNP", "NNPS", "NML", "NX", "FW", "ADD", "GW"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS", "ADJP", "WHADJP", "AFX"})
ADVERBS = frozenset({"RB", "RBR", "RBS", "WRB", "ADVP", "WHADVP"})
CLAUSES = frozenset({"S", "SQ", "SINV", "SBAR", "SBARQ"})
NOUN_PHRASES = frozenset({"NP", "NML", "NX", "NAC", "WHNP"})
COPULAS = frozenset({"be", "become", "remain"})
TELLING_LEMMAS = COPULAS | {"have", "get", "by"}

LABELS_IN_ANY_PHRASE = {
    **dict.fromkeys(PUNCTUATION, "punct"),
    **dict.fromkeys(CONJUNCTIONS, "cc"),
    "INTJ": "intj",
    "UH": "intj",
    "PRT": "prt",
    "RP": "prt",
    "POS": "case",
    "PRP$": "poss",
    "WP$": "poss",
    "PDT": "predet",
    "LST": "meta",
    "META": "meta",
    "EDITED": "dep",
}


class Shape(NamedTuple):
    """What the rules may know about a word or phrase. ``tag`` and ``lemma`` are its head word's.

    ``traits`` holds the labels of the head word's dependents so far, "TO" for an infinitive, and
    "WHADVP" for a clause that such a phrase opens.
    """

    label: str
    tag: str
    lemma: str = ""
    traits: frozenset[str] = frozenset()


SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
COMPLEMENTS = frozenset({"dobj", "attr", "acomp", "ccomp", "xcomp"})
TRAITS = SUBJECTS | COMPLEMENTS | {"aux", "auxpass", "mark", "case"}


def phrase_shape(phrase: str, children: Sequence[Shape], head: int, relations: set[str]) -> Shape:
    """Summarise a phrase whose other children have these relations to its head."""
    _, tag, lemma, traits = children[head]
    traits |= relations & TRAITS
    if children[0].label in ("WHADVP", "TO"):
        traits |= {children[0].label}
    return Shape(phrase, tag, lemma if tag in VERBS or lemma == "by" else "", traits)


def label_dependent(phrase: str, children: Sequence[Shape], head: int, index: int) -> str:
    """Return the relation of ``children[index]`` to ``children[head]``."""
    child = children[index]
    if child.label == "CC" and index == 0 and any(other.label == "CC" for other in children[1:]):
        return "preconj"
    if child.label in LABELS_IN_ANY_PHRASE:
        return LABELS_IN_ANY_PHRASE[child.label]
    if child.label == "PRN":
        return "parataxis" if child.tag in VERBS else "prep" if child.tag == "IN" else "appos"
    if phrase in NOUN_PHRASES:
        return _before_noun(child, children[head]) if index < head else _after_noun(child)
    if phrase in ("PP", "WHPP") and index > head:
        return _after_preposition(child)
    if phrase in ("FRAG", "X", "UCP") and child.label == children[head].label == "NP":
        return "appos"
    if phrase == "ADJP" and child.label in ADJECTIVES and index < head:
        return "advmod"
    if phrase == "QP":
        return "compound" if child.label == "CD" else "advmod" if child.label in ADVERBS else "quantmod"
    if phrase in ("SBAR", "SBARQ") and index < head:
        return _before_clause(child, children[head])
    if phrase == "VP" or phrase in CLAUSES:
        return (_before_verb if index < head else _after_verb)(phrase, children, head, index)
    if phrase == "ADJP" and index > head and child.label in CLAUSES:
        return "ccomp" if child.label == "SBAR" else "xcomp"
    return _modifier(child)


def _modifier(child: Shape) -> str:
    if child.label in ADVERBS:
        return "advmod"
    if child.label in ("PP", "WHPP", "IN"):
        return "prep"
    if child.label in CLAUSES:
        return "advcl"
    if child.label in NOUNS or child.label in NOUN_PHRASES:
        return "npadvmod"
    if child.label in ADJECTIVES:
        return "amod"
    return {"DT": "det", "WDT": "det", "CD": "nummod"}.get(child.label, "dep")


def _before_noun(child: Shape, noun: Shape) -> str:
    if "case" in child.traits:
        return "poss"
    if child.tag == "CD":
        return "nummod"
    if child.label in NOUNS or child.label == "NP":
        return "compound"
    if child.label in VERBS or child.label in ("VP", "UCP"):
        return "amod"
    return {"$": "nmod", "WP": "det", "QP": "nummod"}.get(child.label) or _modifier(child)


def _after_noun(child: Shape) -> str:
    if child.label == "SBAR":
        return "acl" if "mark" in child.traits else "relcl"
    if child.label in ("VP", "S", "RRC"):
        return "relcl" if "TO" in child.traits and not child.traits & COMPLEMENTS else "acl"
    if child.label == "CD":
        return "nummod"
    return "appos" if child.label in NOUN_PHRASES or child.label in NOUNS else _modifier(child)


def _after_preposition(child: Shape) -> str:
    if child.label in CLAUSES or child.label in ("IN", "ADVP"):
        return "pcomp"
    return {"PP": "prep", "ADJP": "amod", "RB": "advmod"}.get(child.label, "pobj")


def _before_clause(child: Shape, clause: Shape) -> str:
    if child.label in ("IN", "DT"):
        return "mark"
    if child.label != "WHNP":
        return _modifier(child)
    if clause.traits & SUBJECTS or "TO" in clause.traits:
        return "attr" if clause.lemma in COPULAS else "dobj"
    return "nsubjpass" if "auxpass" in clause.traits else "nsubj"


def _before_verb(phrase: str, children: Sequence[Shape], head: int, index: int) -> str:
    child, verb = children[index], children[head]
    if child.label in AUXILIARIES:
        return "auxpass" if _makes_passive(child, verb) else "aux"
    if child.label == "RB" and phrase != "SBAR":
        return "neg"
    if child.label in CLAUSES and verb.label in CLAUSES and child.label != "SBAR":
        return "ccomp"
    if phrase != "VP" and index == _subject(children, head):
        if child.tag == "EX":
            return "expl"
        passive = "auxpass" in verb.traits or any(_makes_passive(other, verb) for other in children[:index])
        return ("csubj" if child.label in CLAUSES else "nsubj") + ("pass" if passive else "")
    if child.label == "S" and child.traits & SUBJECTS:
        return "ccomp"
    return _modifier(child)


def _subject(children: Sequence[Shape], head: int) -> int | None:
    if children[head].label in CLAUSES:
        return None
    for index in reversed(range(head)):
        if children[index].label == "NP":
            return index
    return head - 1 if children[head - 1].label in ("S", "SBAR") else None


def _makes_passive(auxiliary: Shape, verb: Shape) -> bool:
    if auxiliary.label not in VERBS or verb.tag != "VBN" or verb.traits & {"aux", "auxpass"}:
        return False
    if auxiliary.lemma:
        return auxiliary.lemma in ("be", "get")
    return auxiliary.label in ("VBN", "VBG") or not verb.traits & {"dobj", "attr", "acomp", "ccomp"}


def _after_verb(phrase: str, children: Sequence[Shape], head: int, index: int) -> str:
    child, verb = children[index], children[head]
    between = [other.label for other in children[head + 1 : index]]
    if child.label == "NP":
        if phrase in ("SQ", "SINV") and "NP" not in between:
            return "expl" if child.tag == "EX" else "nsubj"
        return _object(children, head, index)
    if child.label in ("ADJP", "UCP"):
        return "acomp"
    if child.label == "RB":
        return "neg"
    if child.label == "PP" and child.lemma == "by" and verb.tag == "VBN":
        return "agent"
    if child.label in CLAUSES:
        return _clause_after_verb(child, between)
    return _modifier(child)


def _object(children: Sequence[Shape], head: int, index: int) -> str:
    verb = children[head]
    if verb.label not in AUXILIARIES or children[index - 1].label in ("PP", "ADJP", "S", ","):
        return "npadvmod"
    if verb.lemma in COPULAS:
        return "attr"
    has_second_object = index + 1 < len(children) and children[index + 1].label == "NP"
    if has_second_object and children[index].tag in ("PRP", "NNP"):
        return "dative"
    if children[index - 1].label == "NP" and children[index - 1].tag not in ("PRP", "NNP"):
        return "npadvmod"
    return "dobj"


def _clause_after_verb(clause: Shape, between: list[str]) -> str:
    if clause.label == "SBAR":
        if "WHADVP" in clause.traits:
            return "advcl" if between else "ccomp"
        return "advcl" if between and between != ["RB"] and "mark" in clause.traits else "ccomp"
    if clause.traits & SUBJECTS or clause.label != "S":
        return "ccomp"
    if clause.tag not in AUXILIARIES:
        return "oprd"
    return "xcomp" if {"NP", "PP", "ADJP", "S", "SBAR", ","}.isdisjoint(between) else "advcl"
