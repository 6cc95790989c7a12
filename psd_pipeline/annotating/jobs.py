"""What a worker does, whether it is this process, another one, or part of a cluster."""

import hashlib
import io
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..errors import PsdError
from ..folders import DEFAULT_MODEL, MANIFEST, find_model
from ..model import Model
from ..passage import Passage
from ..pipes import RolesetPipe
from ..resources import package_folder
from ..wsd.pipe import WsdPipe
from ..wsd.tagger import SenseTagger
from .formats import join, serialize
from .hosts import Host, host_folder
from .labelled import Labelled
from .texts import Text, batches

_lock = threading.Lock()  # a cluster's worker runs several shards at once, on threads


class Setup(NamedTuple):
    """The models and a host, with a digest of their content and of all else that decides the labels."""

    model: str
    host: str | None
    digest: str
    wsd_model: str | None = None

    @classmethod
    def of(cls, model: str, host: str | None, wsd_model: str | None = None) -> "Setup":
        """Folders become absolute paths, as workers have working folders of their own. Names stay names."""
        model, wsd_model = _portable(model), wsd_model and _portable(wsd_model)
        if host and host_folder(host) == Path(host) and Path(host).is_dir():
            host = str(Path(host).resolve())
        # A model without an encoder borrows the default one's.
        files = [find_model(name) / MANIFEST for name in (model, DEFAULT_MODEL, wsd_model) if name]
        files += _data_files(package_folder("rules"))
        if host:
            files += _data_files(host_folder(host))
        digest = hashlib.sha256(f"{version('psd-pipeline')} {version('spacy')}".encode())
        for path in files:
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return cls(model, host, digest.hexdigest(), wsd_model)


class Job(NamedTuple):
    setup: Setup
    output_format: str
    result_field: str
    threads: int | None
    senses_field: str | None = None


def label_batch(job: Job, texts: Sequence[Text]) -> bytes:
    """The output's chunk for these texts."""
    with _lock:
        model, host, tagger = load(job.setup)
        nlp = host.current()
        docs = list(nlp.pipe(text.make_doc(nlp) for text in texts))
    passages = _PassagePipe("roleset", model, threads=job.threads).passages(docs)
    if tagger:
        WsdPipe("wsd", tagger, threads=job.threads).label(passages)
    return serialize(list(map(Labelled, texts, passages)), job.output_format, job.result_field, job.senses_field)


def label_shard(job: Job, texts: Iterable[Text]) -> bytes:
    """A whole output file for these texts."""
    stream = io.BytesIO()
    join((label_batch(job, batch) for batch in batches(texts)), job.output_format, stream)
    return stream.getvalue()


@lru_cache(1)
def load(setup: Setup) -> tuple[Model, Host, SenseTagger | None]:
    """Runs once in each process."""
    if Setup.of(setup.model, setup.host, setup.wsd_model).digest != setup.digest:
        raise PsdError(
            "A worker's model, host pipeline, rules or release of psd-pipeline or spaCy differs from the "
            "command's. Install the same ones on every machine."
        )
    model = Model.load(setup.model)
    if model.encoder_id is None and not setup.host:
        raise PsdError("The paper's models read a host pipeline's tags and dependencies. Add --host en_core_web_sm.")
    _ = model.labeller, model.chooser  # built now, under the lock
    tagger = WsdPipe("wsd", setup.wsd_model).load() if setup.wsd_model else None
    return model, Host(setup.host), tagger


class _PassagePipe(RolesetPipe):
    """The pipe `roleset`, which also hands back the sentences and tags that it keeps out of the Docs."""

    def passages(self, docs: Sequence[Doc]) -> Sequence[Passage]:
        self._labelled: Sequence[Passage] = []
        self.annotate(docs)
        if len(self._labelled) != len(docs):
            raise PsdError("The host pipeline labels roles itself. Name one that doesn't.")
        return self._labelled

    def label_roles(self, passages: Sequence[Passage], named_tokens: Sequence[int] = ()) -> None:
        super().label_roles(passages, named_tokens)
        self._labelled = passages


def _portable(model: str) -> str:
    folder = find_model(model)
    return model if folder.parent == package_folder("models") else str(folder.resolve())


def _data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
