"""The frame files' examples as labelled sentences, with a fixed tenth set aside as `frames-dev`."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

from ..frames import Frame, FrameExample
from ..records import Argument, Predicate, Sentence

_TRACE = re.compile(r"\[?\*[\w?*]*\*?(-\d+)?\]?(-\d+)?")
_OLD_LABELS = {"ARGM-PNC": "ARGM-PRP"}


def read_frame_examples(frames: Iterable[Frame], skipped: Counter[str]) -> list[Sentence]:
    """One sentence an example, each with its one labelled predicate."""
    sentences = []
    for frame in frames:
        for example in frame.examples:
            sentence = example_sentence(example, frame.id)
            if sentence is None:
                skipped["frame examples whose offsets don't match their text"] += 1
            else:
                sentences.append(sentence)
    return sentences


def example_sentence(example: FrameExample, roleset: str) -> Sentence | None:
    """The example without its traces, or None if its offsets don't match its text."""
    tokens = example.text.split()
    places = example.predicate_tokens
    if not places or max(places) >= len(tokens):
        return None
    if fingerprint([tokens[place] for place in places]) != fingerprint([example.predicate_text]):
        return None
    kept = [index for index, token in enumerate(tokens) if index == places[0] or not _TRACE.fullmatch(token)]
    arguments = []
    for label, text, first, last in example.arguments:
        if first is None or last is None or fingerprint(tokens[first : last + 1]) != fingerprint([text]):
            return None
        inside = [new for new, old in enumerate(kept) if first <= old <= last]
        if inside and not first <= places[0] <= last:
            arguments.append(Argument(_OLD_LABELS.get(label, label), inside[0], inside[-1] + 1))
    arguments.sort(key=lambda argument: argument.start)
    predicate = Predicate(kept.index(places[0]), arguments=arguments, roleset=roleset, is_picked=True)
    return Sentence([tokens[index].replace("/.", ".") for index in kept], [predicate], complete=False)


def fingerprint(words: Sequence[str]) -> str:
    """What two copies of a sentence share however they were tokenized: their letters and digits."""
    return re.sub(r"-[lr][rsc]b-|[\W_]", "", "".join(words).lower())


def is_frames_dev(sentence: Sentence) -> bool:
    """Whether an example is in the held-out tenth. The text decides, so that copies stay together."""
    return zlib.crc32(fingerprint(sentence.words).encode()) % 10 == 0
