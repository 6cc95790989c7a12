"""Predicates and their roles as HTML: a block a sentence, and in it a displaCy row for each predicate."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise

from spacy.displacy import EntityRenderer
from spacy.tokens import Doc, Span, Token

from .errors import PsdError
from .extensions import PREDICATES, get_arguments, get_roleset, get_score, get_source
from .passage import Passage
from .wsd.extensions import entries

PAGE_START = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Rolesets and roles</title>
</head>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 64em; margin: 1.2em auto; padding: 0 1.5em">
"""
PAGE_END = "</body>\n</html>\n"

_PREDICATE_COLOR = "#ffd75e"
_MODIFIER_COLOR = "#e3e6eb"
_ROLE_COLORS = {
    "ARG0": "#b9dcff",
    "ARG1": "#bdebc4",
    "ARG2": "#ffcdb8",
    "ARG3": "#dccdff",
    "ARG4": "#ffc9e3",
    "ARG5": "#b3ebe8",
}

# Styles are inline because notebook viewers drop style sheets. The classes keep MathJax off "$5 or $6".
_SENTENCE = (
    '<section class="tex2jax_ignore mathjax_ignore" style="margin: 0 0 1.6em; overflow-wrap: anywhere">\n'
    '<p style="margin: 0 0 .4em; font-size: 1.1em; font-weight: 600">{text}</p>\n{rows}</section>\n'
)
_ROW = (
    '<div style="display: flex; flex-wrap: wrap; align-items: baseline; column-gap: 1em; padding: .2em 0; '
    'border-top: 1px solid #8884">'
    '<div style="flex: 0 0 10em"><b>{roleset}</b> <small style="opacity: .7">{note}</small></div>'
    '<div style="flex: 1 1 20em">{roles}</div></div>\n'
)
_MARK = (
    '<mark style="background: {color}; color: #16181d; padding: .3em .5em; border-radius: .35em; '
    '-webkit-box-decoration-break: clone; box-decoration-break: clone">{text}{tag}</mark>'
)
_TAG = '&nbsp;<b style="font-size: .7em; margin-left: .3em; white-space: nowrap">{}</b>'


class Html(str):
    """Markup, which a notebook shows as the page that it describes."""

    def _repr_html_(self) -> str:
        return str(self)


def render(text: Doc | Span, *, page: bool = False) -> Html:
    """The rolesets, roles and WordNet senses of a labelled Doc or Span. With `page`, a whole HTML file."""
    if not isinstance(text, Doc | Span):
        raise PsdError(f"render takes a Doc or a Span, as in render(nlp(text)), not a {type(text).__name__}.")
    renderer = EntityRenderer({"template": _MARK})
    blocks = "".join(
        _SENTENCE.format(
            text=escape(sentence.text.strip()),
            rows="".join(_row(predicate, renderer) for predicate, _ in PREDICATES.within(sentence))
            + _sense_row(sentence, renderer),
        )
        for sentence in _sentences(text[:])
    )
    return Html(PAGE_START + blocks + PAGE_END if page else blocks)


def _sentences(span: Span) -> Iterator[Span]:
    """The sentences that the pipes see, which a Doc from a blank pipeline doesn't record."""
    # `as_doc` would take time in proportion to the whole Doc.
    copy = Doc(
        span.vocab,
        words=[token.text for token in span],
        spaces=[bool(token.whitespace_) for token in span],
        sent_starts=[token.is_sent_start for token in span],
    )
    passage = Passage(copy)
    starts = [passage.words.first[word] for word in passage.starts]
    return (span[start:end] for start, end in pairwise([*starts, len(span)]))


def _row(predicate: Token, renderer: EntityRenderer) -> str:
    """Only the words from the first role to the last, so that a long sentence isn't repeated in every row."""
    doc = predicate.doc
    parts = sorted([doc[predicate.i : predicate.i + 1], *get_arguments(predicate)], key=lambda part: part.start)
    extent = doc[parts[0].start : max(part.end for part in parts)]
    marks = [
        {
            "start": part.start_char - extent.start_char,
            "end": part.end_char - extent.start_char,
            "label": "",  # displaCy escapes the text, but not a label
            "params": _appearance(part.label_),
        }
        for part in parts
    ]
    score = get_score(predicate)
    return _ROW.format(
        roleset=escape(get_roleset(predicate)) or "no roleset",
        note=escape(get_source(predicate)) if score is None else f"{score:.2f}",
        roles=renderer.render_ents(re.sub(r"\s", " ", extent.text), marks, None).strip(),
    )


def _sense_row(sentence: Span, renderer: EntityRenderer) -> str:
    text, offset = re.sub(r"\s", " ", sentence.text), sentence.start_char
    marks = [
        {"start": max(0, start - offset), "end": end - offset, "label": "", "params": _appearance(synset or key)}
        for _, start, end, key, synset in entries(sentence)
    ]
    if not marks:
        return ""
    return _ROW.format(roleset="WordNet", note="", roles=renderer.render_ents(text, marks, None).strip())


def _appearance(label: str) -> dict[str, str]:
    if not label:
        return {"color": _PREDICATE_COLOR, "tag": ""}
    role = label.removeprefix("R-").removeprefix("C-")
    return {"color": _ROLE_COLORS.get(role, _MODIFIER_COLOR), "tag": _TAG.format(escape(label))}
