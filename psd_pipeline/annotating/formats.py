"""The output formats. Workers turn each batch into a chunk of bytes, and the chunks are joined in order."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from ..wsd.extensions import Entry
from .columns import column_lines
from .docbins import docbin_chunk, join_docbins
from .escaping import visible
from .labelled import Frame, Labelled, LabelledSentence

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def serialize(batch: Sequence[Labelled], output_format: str, result_field: str, senses_field: str | None) -> bytes:
    lines: Iterable[str]
    if output_format == "docbin":
        return docbin_chunk(batch)
    if output_format == "jsonl":
        lines = (_json_line(labelled, result_field, senses_field) for labelled in batch)
    else:
        write = {"text": _readable_lines, "conll": column_lines, "html": _html_lines}[output_format]
        lines = (line for labelled in batch for line in write(labelled))
    return visible("\n".join([*lines, ""])).encode()


def join(chunks: Iterable[bytes], output_format: str, stream: IO[bytes]) -> None:
    """Write one file. If the chunks end in an error, what has been written is still well formed."""
    start = end = ""
    if output_format == "docbin":
        join_docbins(chunks, stream)
        return
    if output_format == "html":
        from ..viewer import PAGE_END, PAGE_START

        start, end = PAGE_START, PAGE_END
    stream.write(start.encode())
    try:
        for chunk in chunks:
            stream.write(chunk)
            stream.flush()
    finally:
        stream.write(end.encode())


def _readable_lines(labelled: Labelled) -> Iterator[str]:
    source = labelled.source
    text = source.text
    if source.offset is None or not source.offset and source.file not in ("<stdin>", "<text>"):
        yield f"== {source.name}"
    for sentence in labelled.sentences:
        yield _one_line(text[sentence.start : sentence.end])
        for _, _, record, arguments in sentence.frames:
            score = "" if record["score"] is None else f"  {record['score']:.2f}"
            yield f"  {_one_line(record['word'])}  {record['roleset'] or '(no roleset)'}{score}"
            for label, start, end in arguments:
                yield f"    {label:<10} {_one_line(text[start:end])}"
        for _, start, end, key, synset in sentence.senses:
            yield f"  {_one_line(text[start:end])}  {synset}  {key}"
        yield ""


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _html_lines(labelled: Labelled) -> Iterator[str]:
    from ..viewer import render

    yield render(labelled.doc).replace("\r", "")


def _json_line(labelled: Labelled, result_field: str, senses_field: str | None) -> str:
    source = labelled.source
    predicates = [
        _json_predicate(frame, sentence, labelled) for sentence in labelled.sentences for frame in sentence.frames
    ]
    words = {"words": source.words} if source.words else {}
    record = source.record or _to_json({**source.place, "text": source.text, **words})
    added = {result_field: predicates}
    if senses_field:
        added[senses_field] = [_json_sense(entry, labelled) for each in labelled.sentences for entry in each.senses]
    # The user's line is extended, not parsed and written again, so that 1.10 and 1e400 stay as they are.
    return f"{record[:-1]}, {_to_json(added)[1:]}"


def _json_sense(entry: Entry, labelled: Labelled) -> dict[str, Any]:
    _, start, end, key, synset = entry
    sense = {"text": labelled.source.text[start:end], "start": start, "end": end, "sense_key": key, "synset": synset}
    return {**sense, "tokens": labelled.token_range(start, end)} if labelled.source.words else sense


def _json_predicate(frame: Frame, sentence: LabelledSentence, labelled: Labelled) -> dict[str, Any]:
    text, record = labelled.source.text, frame.record
    word_end = frame.start + len(record["word"])
    arguments = [
        {"label": label, "text": text[start:end], "start": start, "end": end} for label, start, end in frame.arguments
    ]
    predicate = {
        "text": text[frame.start : word_end],
        "start": frame.start,
        "end": word_end,
        "lemma": record["lemma"],
        "roleset": record["roleset"],
        "score": record["score"] and round(record["score"], 4),
        "source": record["source"],
        "sentence": [sentence.start, sentence.end],
        "arguments": arguments,
    }
    if labelled.source.words:
        predicate["token"] = frame.token
        for argument, (_, start, end) in zip(arguments, frame.arguments):
            argument["tokens"] = labelled.token_range(start, end)
    return predicate
