"""What all the pipes share: a model that is saved with the pipeline, batching, and threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from inspect import currentframe
from pathlib import Path
from traceback import walk_stack
from typing import Any, Generic, Protocol, Self, TypeVar

import srsly
from joblib import cpu_count
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .errors import ModelError, PsdError
from .extensions import EXTENSIONS, Extensions, register
from .folders import Files, check_files, find_model, read_folder, write_folder

MAX_DEFAULT_THREADS = 4  # beyond that, the Python between the encoder's calls is the limit
_BATCH_TOKENS = 5000

Job = TypeVar("Job")


class Stored(Protocol):
    files: Files


ModelType = TypeVar("ModelType", bound=Stored)


class ModelPipe(Pipe, Generic[ModelType]):
    """A subclass says how to `build` its model from files, and how to `annotate` a batch of Docs."""

    extensions: Extensions = EXTENSIONS

    def __init__(self, name: str, model: str | Path | ModelType, *, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise PsdError(f"threads must be 1 or more, or None for the cores at hand, not {threads}.")
        register(self.extensions)
        self.name = name
        self.threads = threads or min(cpu_count(), MAX_DEFAULT_THREADS)
        self._model = model

    def build(self, files: Files) -> ModelType:
        raise NotImplementedError

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def load(self) -> ModelType:
        """The model, which is read when it is first needed."""
        if isinstance(self._model, str | Path):
            self._model = self.build(read_folder(find_model(self._model)))
        return self._model

    @property
    def is_loaded(self) -> bool:
        """`labels` must be empty until then, since `spacy.load` asks for them before it restores the pipe."""
        return not isinstance(self._model, str | Path)

    def prepare(self) -> None:
        """Read the model now, so that a wrong path fails at `add_pipe`, unless a pipeline is being restored.

        Then the pipe is about to get its saved copy, and the folder in its config may be gone. spaCy tells a
        factory nothing about that, so only the call stack shows it.
        """
        if all(frame.f_code is not Language.from_config.__code__ for frame, _ in walk_stack(currentframe())):
            self.load()

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in _batches(stream, batch_size):
            try:
                self.annotate(batch)
            except Exception as error:
                self.get_error_handler()(self.name, self, batch, error)
            else:
                yield from batch

    def run_all(self, work: Callable[[Job], object], jobs: Sequence[Job]) -> None:
        """Do the jobs on this pipe's threads, which end with the call, so that a later fork is safe."""
        waiting = deque(jobs)

        def drain() -> None:
            try:
                while job := _next_job(waiting):
                    work(*job)
            finally:
                waiting.clear()  # after an error or Ctrl-C, the other threads stop too

        # A future for each job would wake this thread, and take the GIL from the others, thousands of times.
        with ThreadPoolExecutor(self.threads) as pool:
            others = [pool.submit(drain) for _ in range(min(self.threads, len(jobs)) - 1)]
            drain()
            for other in others:
                other.result()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(dict(self.load().files))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            files = srsly.msgpack_loads(content)
        except ValueError as error:
            raise ModelError(f"The saved pipe {self.name} is damaged: its bytes can't be read.") from error
        check_files(files, f"The saved pipe {self.name}")
        self._model = self.build(files)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_folder(self.load().files, Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._model = self.build(read_folder(find_model(Path(path))))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        register(self.extensions)
        for name, value in state.items():
            setattr(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # `name` is a C attribute of spaCy's Pipe, outside `__dict__`.
        return type(self).__new__, (type(self),), {**self.__dict__, "name": self.name}


def _next_job(waiting: deque[Job]) -> list[Job]:
    try:
        return [waiting.popleft()]
    except IndexError:
        return []


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if tokens >= _BATCH_TOKENS or len(batch) >= most_docs:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
