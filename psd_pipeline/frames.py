"""Read PropBank frame files, in the XML of version 3.4 or 3.1."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .errors import InputError, PsdError

MAX_BYTES = 10_000_000  # PropBank's largest file has 200 kB
_ROLESET_ID = re.compile(r"\S+[.-]\w+")
_POS_NAMES = {"verb": "v", "noun": "n", "adj": "j", "adjective": "j", "a": "j"}


class Alias(NamedTuple):
    """A word that can have a roleset, and its part of speech: v, n, j (adjective), l (light verb)..."""

    text: str
    pos: str


class ExampleArgument(NamedTuple):
    """An example's argument. Version 3.1 has no token offsets. `last` is inclusive."""

    label: str
    text: str
    first: int | None
    last: int | None


@dataclass(frozen=True)
class FrameExample:
    """A labelled example as the file has it. Its offsets may not match its text."""

    text: str
    predicate_text: str
    predicate_tokens: tuple[int, ...]
    arguments: tuple[ExampleArgument, ...]
    line: int


@dataclass(frozen=True)
class Frame:
    """All that a frame file says about one roleset. `roles` maps a role's number to its description."""

    id: str
    frameset: str
    definition: str
    aliases: tuple[Alias, ...]
    roles: dict[str, str]
    verbnet: tuple[str, ...]
    framenet: tuple[str, ...]
    examples: tuple[FrameExample, ...]
    line: int = 0


def read_frame_file(path: Path) -> list[Frame]:
    """The rolesets of one file. The frameset is named after the file."""
    return parse_frames(frame_file_content(path), path)


def frame_file_content(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, None, f"a frame file may have at most {MAX_BYTES:,} bytes")
    return path.read_bytes()


def parse_frames(content: bytes, path: Path) -> list[Frame]:
    """The rolesets in a frame file's bytes. `path` names the frameset, and the file in errors."""
    root, lines = _parse(content, path)
    if root.tag != "frameset":
        raise InputError(path, lines[root], f"a frame file starts with <frameset>, not <{root.tag}>")
    frames: dict[str, Frame] = {}
    for element in root.iter("roleset"):
        frame = _frame(element, path, lines)
        if frame.id in frames:
            raise InputError(path, lines[element], f"the roleset {frame.id} is defined twice")
        frames[frame.id] = frame
    return list(frames.values())


def read_frames(folder: Path) -> dict[str, Frame]:
    """Every roleset of a folder of frame files, or of the folder `frames` in it, by ID."""
    paths = sorted(folder.glob("*.xml")) or sorted(folder.glob("frames/*.xml"))
    if not paths:
        raise PsdError(f"{folder} holds no frame files (*.xml).")
    return {frame.id: frame for path in paths for frame in read_frame_file(path)}


def _parse(content: bytes, path: Path) -> tuple[Element, dict[Element, int]]:
    """The tree, and each element's line, which ElementTree's own parser doesn't keep."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    lines: dict[Element, int] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler = start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = f"malformed XML: {expat.ErrorString(error.code)} (column {error.offset + 1})"
        raise InputError(path, error.lineno, cause) from None
    except (LookupError, ValueError) as error:
        raise InputError(path, 1, f'{error}. Save the file as UTF-8, with encoding="utf-8".') from None
    return builder.close(), lines


def _frame(element: Element, path: Path, lines: dict[Element, int]) -> Frame:
    roleset = element.get("id", "").strip()
    if not _ROLESET_ID.fullmatch(roleset):
        raise InputError(path, lines[element], f'a roleset needs an ID like id="kick.01", not id="{roleset}"')
    aliases = (_alias(alias) for alias in element.iter("alias") if _text(alias))
    numbered = ((role.get("n", "").strip(), role.get("descr", "")) for role in element.iter("role"))
    old_verbnet = {role.get("vncls", "") for role in element.iter("vnrole")}
    old_framenet = {name for alias in element.iter("alias") for name in alias.get("framenet", "").split()}
    return Frame(
        id=roleset,
        frameset=path.stem,
        definition=" ".join(element.get("name", "").split()),
        aliases=tuple(dict.fromkeys(aliases)),
        roles={number: " ".join(meaning.split()) for number, meaning in numbered if number.isdigit()},
        verbnet=_links(element, "VerbNet", old_verbnet),
        framenet=_links(element, "FrameNet", old_framenet),
        examples=tuple(_example(example, lines[example]) for example in element.iter("example")),
        line=lines[element],
    )


def _alias(element: Element) -> Alias:
    pos = element.get("pos", "v").strip().lower()
    return Alias(_text(element).replace(" ", "_"), _POS_NAMES.get(pos, pos))


def _links(element: Element, resource: str, old_style: set[str]) -> tuple[str, ...]:
    links = [*element.iter("lexlink"), *element.iter("rolelink")]
    current = (link for link in links if link.get("version") != "verbnet3.3")
    classes = {link.get("class", "") for link in current if link.get("resource") == resource}
    return tuple(sorted((classes | old_style) - {"", "-"}))


def _example(element: Element, line: int) -> FrameExample:
    relations = list(element.iter("rel"))
    places = " ".join(relation.get("relloc", "") for relation in relations).split()
    return FrameExample(
        text=_text(element.find("text")),
        predicate_text=" ".join(map(_text, relations)),
        predicate_tokens=tuple(int(place) for place in places if place.isdecimal()),
        arguments=tuple(map(_example_argument, element.iter("arg"))),
        line=line,
    )


def _example_argument(element: Element) -> ExampleArgument:
    number = element.get("n", "").upper()
    old_label = f"ARGM-{element.get('f', '').upper()}" if number == "M" else f"ARG{number}"
    first, last = (element.get(name, "") for name in ("start", "end"))
    if not (first.isdecimal() and last.isdecimal()):
        return ExampleArgument(element.get("type", old_label), _text(element), None, None)
    return ExampleArgument(element.get("type", old_label), _text(element), int(first), int(last))


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())
