"""Write PropBank's column format, which `corpora.skeletons.read_columns` reads."""

from collections.abc import Iterator

from ..lemmas import HAS_TAG
from .labelled import Frame, Labelled, LabelledSentence

_NO_TAG = "XX"  # the treebanks' tag for what isn't a word


def column_lines(labelled: Labelled) -> Iterator[str]:
    """Document, sentence, word number, word, tag, tree, lemma, roleset, and a column for each predicate."""
    name = _cell(labelled.source.name)
    if name.startswith("#"):  # or the row would be a comment
        name = f"./{name}"
    tokens = [token.text for token in labelled.doc]
    tags = _tags(labelled)
    for number, sentence in enumerate(labelled.sentences):
        kept = [index for index in sentence.tokens if labelled.source.words or not tokens[index].isspace()]
        senses = {
            token: f"{_cell(record['lemma'].strip('-'))}\t{_cell(record['roleset'] or '-')}"
            for token, _, record, _ in sentence.frames
        }
        columns = [_role_column(frame, sentence, labelled) for frame in sentence.frames]
        roles = ["".join(cells) for cells in zip(*columns)] or [""] * len(sentence.tokens)
        for place, index in enumerate(kept):
            word = "[word]" if tokens[index] == "[WORD]" else _cell(tokens[index])  # a skeleton's gap
            sense, cells = senses.get(index, "-\t-"), roles[index - sentence.tokens.start]
            yield f"{name}\t{number}\t{place}\t{word}\t{tags[index]}\t*\t{sense}{cells}"
        yield ""


def _cell(text: str) -> str:
    return "_".join(text.split()) or "_"


def _tags(labelled: Labelled) -> list[str]:
    """Each token's tag, which training needs. A token of several words has the first one's."""
    words = labelled.passage.words
    found = [tag for sentence in labelled.passage.sentences for tag in sentence.tags]
    tags = [_NO_TAG] * len(labelled.doc)
    for first, last, tag in reversed(list(zip(words.first, words.last, found))):
        tags[first : last + 1] = ["VBZ" if tag == HAS_TAG else tag or _NO_TAG] * (last + 1 - first)
    return tags


def _role_column(frame: Frame, sentence: LabelledSentence, labelled: Labelled) -> list[str]:
    first, length = sentence.tokens.start, len(sentence.tokens)
    cells = ["\t*"] * length
    cells[frame.token - first] = "\t(V*)"
    free = 0
    for label, start, end in frame.arguments:
        left, right = labelled.token_range(start, end)
        # Two arguments, or two sentences, may share a token such as "I'M", and brackets can't overlap.
        left, right = max(left - first, free), min(right - first, length)
        if left < right:
            cells[left] = f"\t({label}*"
            cells[right - 1] += ")"
            free = right
    return cells
