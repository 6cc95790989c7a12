"""Write one DocBin from many batches without holding it in memory, which spaCy's own class would."""

import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import IO, Any

import numpy as np
import srsly
from spacy.attrs import SENT_START
from spacy.tokens import Doc, DocBin

from ..errors import PsdError
from .labelled import Labelled

LARGEST_COLUMN = 2**31 - 1  # bytes; msgpack has no room for much more. About 19 million tokens.
_SHARED_KEYS = ("version", "attrs")
_BINARY_32, _ARRAY_32, _MAP_32 = 0xC6, 0xDD, 0xDF  # msgpack's type bytes, each followed by a length
_ARRAY_HEADER_BYTES = {0xDC: 3, _ARRAY_32: 5}


def docbin_chunk(batch: Sequence[Labelled]) -> bytes:
    return DocBin(store_user_data=True, docs=map(_to_store, batch)).to_bytes()


def join_docbins(chunks: Iterable[bytes], stream: IO[bytes]) -> None:
    """A DocBin is a compressed msgpack map of columns. Each column is gathered in a temporary file."""
    empty = _unpack(docbin_chunk([]))
    counts = {key: 0 for key in empty if key not in _SHARED_KEYS}
    with ExitStack() as stack:
        spools = {key: stack.enter_context(tempfile.TemporaryFile()) for key in counts}
        try:
            for columns in map(_unpack, chunks):
                if counts["tokens"] + len(columns["tokens"]) > LARGEST_COLUMN:
                    raise PsdError("That is more than one DocBin can hold. Write several with --shard-size.")
                additions = {key: _items(columns[key]) for key in counts}
                for key, spool in spools.items():
                    spool.write(additions[key])
                    counts[key] += len(columns[key])
        finally:
            compressor = zlib.compressobj(1)
            stream.writelines(map(compressor.compress, _message(empty, counts, spools)))
            stream.write(compressor.flush())


def _to_store(labelled: Labelled) -> Doc:
    doc, source = labelled.doc, labelled.source
    if len(doc) and not doc.has_annotation("SENT_START", require_complete=True):
        marks: Any = np.full(len(doc), -1)
        marks[[0, *(sentence.tokens.start for sentence in labelled.sentences)]] = 1
        doc.from_array([SENT_START], marks.astype(np.uint64))
    doc.user_data["place"] = source.place
    if source.record:
        doc.user_data["record"] = source.record  # as JSON, since msgpack can't hold all of its values
    return doc


def _unpack(chunk: bytes) -> dict[str, Any]:
    return srsly.msgpack_loads(zlib.decompress(chunk))


def _items(column: bytes | list[Any]) -> bytes:
    """A column's content without its msgpack header."""
    if isinstance(column, bytes):
        return column
    packed = srsly.msgpack_dumps(column)
    return packed[_ARRAY_HEADER_BYTES.get(packed[0], 1) :]


def _message(empty: dict[str, Any], counts: dict[str, int], spools: dict[str, Any]) -> Iterator[bytes]:
    yield struct.pack(">BI", _MAP_32, len(empty))
    for key, value in empty.items():
        yield srsly.msgpack_dumps(key)
        if key in _SHARED_KEYS:
            yield srsly.msgpack_dumps(value)
            continue
        yield struct.pack(">BI", _BINARY_32 if isinstance(value, bytes) else _ARRAY_32, counts[key])
        spools[key].seek(0)
        while block := spools[key].read(1 << 20):
            yield block
