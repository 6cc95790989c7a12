"""Output as a folder with one file a shard, which a later run can complete."""

import hashlib
import json
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from .jobs import Job, label_shard
from .output import replacing
from .texts import Text, grouped
from .workers import Runner, Task

logger = logging.getLogger(__name__)

DONE = "_SUCCESS"
_SHARD = re.compile(r"part-\d{6,}-[0-9a-f]{16}\.\w+")


def existing_shards(folder: Path) -> list[Path]:
    return [path for path in folder.glob("part-*") if _SHARD.fullmatch(path.name)]


def sharded(texts: Iterable[Text], characters: int) -> Iterator[list[Text]]:
    """Shards of about that size. The texts' hashes choose the ends, so mending a record moves few."""
    half = max(1, characters // 2)

    def is_last(text: Text, weight: int) -> bool:
        draw = zlib.crc32(f"{text.line} {text.text}".encode(errors="replace")) % half
        return weight >= 2 * characters or (weight >= half and draw < text.weight)

    return grouped(texts, is_last)


def write_shards(
    job: Job,
    shards: Iterable[Sequence[Text]],
    folder: Path,
    suffix: str,
    run: Runner,
    advance: Callable[[int], object],
) -> None:
    """A shard's name has a digest of all that went into it, so a file of that name is known to be right."""
    folder.mkdir(parents=True, exist_ok=True)
    outdated = set(existing_shards(folder))
    by_ending = {path.name.split("-", 2)[2]: path for path in outdated}
    counts: Counter[str] = Counter()

    def unfinished() -> Iterator[tuple[tuple[Path, int], Task]]:
        for number, texts in enumerate(shards):
            ending = _digest(job, texts) + suffix
            path = folder / f"part-{number:06}-{ending}"
            size = sum(text.size for text in texts)
            finished = path if path in outdated else by_ending.get(ending)
            if finished in outdated:
                outdated.remove(finished)
                finished.replace(path)  # its number changes if an earlier part of the input has
                counts["kept"] += 1
                advance(size)
            else:
                yield (path, size), partial(label_shard, job, texts)

    (folder / DONE).unlink(missing_ok=True)
    for (path, size), content in run(unfinished()):
        with replacing(path) as stream:
            stream.write(content)
        counts["written"] += 1
        advance(size)
    for path in outdated:
        path.unlink()
    (folder / DONE).touch()
    summary = "Shards: %d written, %d already finished, %d outdated and removed."
    logger.info(summary, counts["written"], counts["kept"], len(outdated))


def _digest(job: Job, texts: Sequence[Text]) -> str:
    content = json.dumps([job.setup.digest, job.output_format, job.result_field, job.senses_field, texts])
    return hashlib.sha256(content.encode()).hexdigest()[:16]
