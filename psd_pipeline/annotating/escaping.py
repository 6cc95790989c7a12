"""Keep users' text from acting on a terminal."""

import re

# Controls other than tab and line feed, line separators, overrides of the writing direction, and surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    r"""Spell out the characters that a terminal would obey. In JSON, that leaves the values as they are.

    >>> print(visible("\x1b[2Jcafé"))
    \u001b[2Jcafé
    """
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
