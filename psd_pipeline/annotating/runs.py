"""One run of `psd annotate`: from sources, through workers, to a file, a folder or standard output."""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from ..errors import PsdError
from .formats import join
from .inputs import Source
from .jobs import Job, label_batch
from .output import check_not_inputs, replacing
from .shards import existing_shards
from .texts import Text, batches
from .workers import Runner


def check_file_output(output: Path | None, sources: Sequence[Source]) -> None:
    if output is None:
        check_not_inputs([os.fstat(sys.stdout.fileno())], sources)
    elif output.is_dir():
        raise PsdError(f"{output} is a folder. Name a file, or add --shard-size to write one file a shard.")
    elif output.exists():
        check_not_inputs([output.stat()], sources)


def check_folder_output(output: Path, sources: Sequence[Source], named: Iterable[Path]) -> None:
    if output.exists() and not output.is_dir():
        raise PsdError(f"{output} is a file. Shards need a folder.")
    for path in named:
        if output.resolve().is_relative_to(path.resolve()):
            raise PsdError(f"The shards would be inside the input {path}, and a rerun would read them.")
    check_not_inputs((path.stat() for path in existing_shards(output)), sources)


def write_file(
    job: Job, texts: Iterable[Text], output: Path | None, run: Runner, advance: Callable[[int], object]
) -> None:
    def labelled() -> Iterator[bytes]:
        tasks = ((sum(text.size for text in batch), partial(label_batch, job, batch)) for batch in batches(texts))
        for size, chunk in run(tasks):
            yield chunk
            advance(size)

    chunks = labelled()
    first = list(islice(chunks, 1))  # a wrong model or unreadable input then leaves no file behind
    with replacing(output, keep_partial=True) if output else nullcontext(sys.stdout.buffer) as stream:
        join(chain(first, chunks), job.output_format, stream)


@contextmanager
def progress_bar(sources: Sequence[Source], output: Path | None) -> Iterator[tqdm]:
    """Counts bytes of input. It shows on a terminal only, and not if the results go there too."""
    statuses = [source.stat() for source in sources]
    sizes = [status.st_size for status in statuses if status and stat.S_ISREG(status.st_mode)]
    bar = tqdm(
        desc="Labelling",
        total=sum(sizes) if len(sizes) == len(sources) else None,
        unit="B",
        unit_scale=True,
        delay=1,
        disable=not sys.stderr.isatty() or (output is None and sys.stdout.isatty()),
    )
    with bar, nullcontext() if bar.disable else logging_redirect_tqdm():
        yield bar
