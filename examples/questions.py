"""Make who, what and where questions from a paragraph, as a tutoring system might.

    python examples/questions.py ["Your own paragraph."]

Needs spaCy's en_core_web_sm. The roles say what can be asked about, and the parse how to word the question.
"""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

import spacy
from spacy.tokens import Doc, Span, Token

from psd_pipeline import Lexicon

PARAGRAPH = (
    "Marie Curie discovered radium in Paris. The discovery changed physics. "
    "During the war, she was driving an ambulance in France."
)
PEOPLE = {"i", "me", "you", "he", "him", "she", "her", "we", "us"}
DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}


class Question(NamedTuple):
    text: str
    answer: Span
    predicate: Token


def questions(doc: Doc) -> Iterator[Question]:
    """Only main verbs: a subordinate, negated or conditional clause may not be stating a fact."""
    for verb, arguments in doc._.srl.items():
        is_hedged = any(argument.label_ in ("ARGM-NEG", "ARGM-ADV") for argument in arguments)
        if verb.dep_ == "ROOT" and verb.pos_ == "VERB" and not is_hedged and verb.sent[-1].text != "?":
            yield from questions_about(verb, arguments)


def questions_about(verb: Token, arguments: tuple[Span, ...]) -> Iterator[Question]:
    subject = next((span for span in arguments if span.root.dep_ in ("nsubj", "nsubjpass")), None)
    if subject is None:
        return
    helpers = [spelt_out(child, subject) for child in verb.lefts if child.dep_ in ("aux", "auxpass")]
    if not (helpers or verb.tag_ in DO):
        return
    adverbs = [child.text for child in verb.lefts if child.dep_ == "advmod" and child.i >= subject.end]
    particles = [child.text for child in verb.rights if child.dep_ == "prt"]
    following = [span for span in arguments if span.start > verb.i and span.text not in particles]

    def ask(words: list[str], answer: Span) -> Question:
        rest = [span.text for span in following if span is not answer]
        return Question(" ".join([*words, *particles, *rest]) + "?", answer, verb)

    # "Who" takes a singular verb, whatever the answer.
    singular = [*(SINGULAR.get(word, word) for word in helpers[:1]), *helpers[1:]]
    form = with_s(verb.lower_) if verb.tag_ == "VBP" and not helpers else verb.text
    yield ask([question_word(subject), *singular, *adverbs, form], subject)

    first, *others = helpers or [DO[verb.tag_]]
    inverted = [first, mid_sentence(subject), *others, *adverbs, verb.text if helpers else verb.lemma_]
    for span in following:
        if span.label_ == "ARGM-LOC":
            yield ask(["Where", *inverted], span)
        elif span.root.dep_ == "dobj" and not span.label_.startswith("ARGM"):
            yield ask([question_word(span), *inverted], span)


def question_word(answer: Span) -> str:
    if answer.root.ent_type_ == "PERSON" or answer.root.lower_ in PEOPLE:
        return "Who"
    return "Who or what" if answer.label_ == "ARG0" else "What"  # ARG0 is usually the one who acts


def spelt_out(helper: Token, subject: Span) -> str:
    if helper.norm_ == "'s":
        return "has" if helper.head.tag_ == "VBN" and subject.label_ == "ARG0" else "is"
    if helper.norm_ == "'d":
        return "would" if helper.tag_ == "MD" else "had"
    return helper.norm_


def with_s(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return SINGULAR.get(verb, verb + ("es" if re.search("([osxz]|[cs]h)$", verb) else "s"))


def mid_sentence(span: Span) -> str:
    keeps_capital = span[0].pos_ == "PROPN" or span[0].text == "I"
    return span.text if keeps_capital else span.text[0].lower() + span.text[1:]


def main() -> None:
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("roleset")
    lexicon = Lexicon()
    for text, answer, predicate in questions(nlp(" ".join(sys.argv[1:]) or PARAGRAPH)):
        roleset, role = predicate._.roleset, answer.label_
        # After `psd download frames`, the roleset says what its numbered roles mean.
        meaning = lexicon.roleset(roleset).roles.get(role) if roleset in lexicon else None
        print(text)
        print(f"    {answer.text}  [{role} of {roleset or predicate.lemma_}{f': {meaning}' if meaning else ''}]")


if __name__ == "__main__":
    main()
