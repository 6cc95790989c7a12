"""A labelled Doc in the shape of AllenNLP's predictions."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import PsdError
from ..extensions import PREDICATES, get_arguments
from ..records import Argument
from .bio import OTHER_TAGS, tags_of

MAX_TAGS = 50_000_000  # about 15,000 words


def to_allennlp(text: Doc | Span) -> dict[str, Any]:
    """`{"words": [...], "verbs": [{"verb", "description", "tags"}, ...]}` for a labelled Doc or Span.

    As in AllenNLP, white space makes no words, and each predicate has a tag for every word.
    """
    tokens = [token for token in text if not token.is_space]
    words, numbers = [token.text for token in tokens], [token.i for token in tokens]
    places = {token.idx: place for place, token in enumerate(tokens)}
    records = [(token, record) for token, record in PREDICATES.within(text) if not token.is_space]
    if len(records) * len(words) > MAX_TAGS:
        raise PsdError(
            f"AllenNLP's format has a tag for each of {len(words):,} words and {len(records):,} predicates, "
            f"over the limit of {MAX_TAGS:,}. Convert a sentence at a time: map(to_allennlp, doc.sents)."
        )
    verbs = []
    for token, record in records:
        arguments = [
            Argument(span.label_, bisect_left(numbers, span.start), bisect_left(numbers, span.end))
            for span in get_arguments(token)
        ]
        tags = tags_of(arguments, places[token.idx], range(len(words)))
        for offset, tag in record.get(OTHER_TAGS, ()):
            if token.idx + offset in places:
                tags[places[token.idx + offset]] = tag
        verbs.append({"verb": token.text, "description": _description(words, tags), "tags": tags})
    return {"verbs": verbs, "words": words}


def _description(words: Sequence[str], tags: Sequence[str]) -> str:
    """`[ARG0: She] [V: went] .` As in AllenNLP, an I- tag after an O opens a bracket without a label."""
    parts = []
    for word, previous, tag, following in zip(words, ["O", *tags], tags, [*tags[1:], "O"]):
        opening = f"[{tag[2:]}: " if tag[0] == "B" else "[" if tag[0] == "I" and previous == "O" else ""
        closing = "]" if tag != "O" and following[0] != "I" else ""
        parts.append(opening + word + closing)
    return " ".join(parts)
