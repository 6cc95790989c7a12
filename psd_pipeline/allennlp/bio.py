"""Between arguments and AllenNLP's BIO tags."""

from collections.abc import Iterable, Sequence

from ..records import TRUE_PREDICATE, Argument

_VERB_ROLES = ("V", "C-V")

# A record's field for the tags that its arguments don't imply, such as I-V: [offset from the predicate, tag].
OTHER_TAGS = "allennlp_tags"


def roles_of(tags: Iterable[str]) -> tuple[str, ...]:
    """The roles that the pipe can give with a model that has these tags."""
    return tuple(sorted({TRUE_PREDICATE, *(tag[2:] for tag in tags if tag != "O")}.difference(_VERB_ROLES)))


def arguments_of(tags: Sequence[str], predicate: int, start: int = 0) -> list[Argument]:
    """The spans of tags that begin at the word `start`. None covers the predicate, and a stray I- opens one.

    >>> [span[:3] for span in arguments_of(["I-ARG0", "B-V", "I-V", "B-ARG1", "I-ARG1"], 1)]
    [('ARG0', 0, 1), ('ARG1', 3, 5)]
    """
    spans: list[Argument] = []
    for index, tag in enumerate(tags, start):
        if tag == "O" or index == predicate or tag[2:] in _VERB_ROLES:
            continue
        if spans and spans[-1].end == index and tag == f"I-{spans[-1].label}":
            spans[-1] = spans[-1]._replace(end=index + 1)
        else:
            spans.append(Argument(tag[2:], index, index + 1))
    return spans


def tags_of(arguments: Iterable[Argument], predicate: int, words: range) -> list[str]:
    """The tags of `words`, to which the arguments are cut down.

    >>> tags_of([Argument("ARG1", 2, 9)], 1, range(4))
    ['O', 'B-V', 'B-ARG1', 'I-ARG1']
    """
    tags = ["O"] * len(words)
    for label, start, end, _ in (*arguments, Argument("V", predicate, predicate + 1)):
        start, end = max(start - words.start, 0), min(end - words.start, len(words))
        if start < end:
            tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags
