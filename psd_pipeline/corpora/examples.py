"""Read an examples file: sentences with one bracketed predicate each, and its roleset."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path

from spacy.tokens import Doc, Token

from ..aliases import PARTICLES
from ..errors import InputError
from ..inventory import Inventory, first_word, tidy_id
from .tables import read_fields

MAX_LETTERS = 10_000
_FIELDS = ("text", "roleset")
_NO_ROLESET = ("-", "–", "—")
_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


@dataclass(frozen=True)
class Example:
    """`text[start:end]` has this roleset, or none if that is ""."""

    text: str
    start: int
    end: int
    roleset: str
    path: Path
    line: int

    @property
    def marked(self) -> str:
        """The text with its brackets."""
        return f"{self.text[: self.start]}[{self.text[self.start : self.end]}]{self.text[self.end :]}"

    def token(self, doc: Doc) -> Token:
        """The predicate in a Doc of this text: the head of "gave up", "co-wrote" or "make-up"."""
        tokens = doc.char_span(self.start, self.end, alignment_mode="expand") or doc[:]
        leading = list(takewhile(lambda token: token.i == tokens.start or not token.nbor(-1).whitespace_, tokens))
        heads = [token for token in leading if token.is_alpha and token.lower_ not in PARTICLES]
        return heads[-1] if heads else leading[-1]


def read_examples(path: Path, inventory: Inventory | None = None) -> list[Example]:
    """The examples of a CSV, TSV or JSON Lines file. With `inventory`, IDs are checked and spelt its way."""
    examples = [parse_example(text, roleset, path, line) for line, (text, roleset) in read_fields(path, _FIELDS)]
    return [_with_known_id(example, inventory) for example in examples] if inventory else examples


def parse_example(text: str, roleset: str, path: Path, line: int) -> Example:
    if len(text) > MAX_LETTERS:
        raise InputError(path, line, f"an example may have at most {MAX_LETTERS:,} characters")
    match = _MARKED.fullmatch(text.strip())
    if not match or not match[2].strip():
        problem = "more than one pair of" if text.count("[") > 1 else "no word in"
        raise InputError(path, line, f"the text has {problem} square brackets. Mark the predicate: She [kicked] it.")
    if not roleset.strip():
        raise InputError(path, line, 'the roleset is empty. Write "-" if the word has none.')
    before, inside, after = match.groups()
    start = len(before) + len(inside) - len(inside.lstrip())
    label = "" if roleset.strip() in _NO_ROLESET else roleset.strip()
    return Example(before + inside + after, start, start + len(inside.strip()), label, path, line)


def _with_known_id(example: Example, inventory: Inventory) -> Example:
    tidy = tidy_id(example.roleset)
    if not tidy or tidy.endswith((".LV", ".00")) or tidy in inventory.dropped:
        return replace(example, roleset=tidy)
    if known := inventory.find(example.roleset):
        return replace(example, roleset=known)
    choices = [roleset for roleset in inventory.rolesets if first_word(roleset) == first_word(tidy)]
    listed = ", ".join(choices or get_close_matches(tidy, inventory.rolesets))
    advice = f"Choose among {listed}." if listed else "`psd show WORD` lists a word's rolesets."
    raise InputError(example.path, example.line, f"there is no roleset {example.roleset}. {advice}")
