"""Run tasks here, on several processes or on a Dask cluster, and give their results in order."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from ..errors import PsdError

logger = logging.getLogger(__name__)

Task = Callable[[], bytes]
# Each task comes with a note, which stays in this process and is handed back with the result.
Runner = Callable[[Iterable[tuple[Any, Task]]], Iterator[tuple[Any, bytes]]]


def open_runner(processes: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler:
        return _cluster(scheduler)
    return _pool(processes) if processes and processes > 1 else nullcontext(_here)


def _here(tasks: Iterable[tuple[Any, Task]]) -> Iterator[tuple[Any, bytes]]:
    return ((note, task()) for note, task in tasks)


def _in_order(
    submit: Callable[[Task], Any], width: Callable[[], int], tasks: Iterable[tuple[Any, Task]]
) -> Iterator[tuple[Any, bytes]]:
    """Read no further ahead than keeps `width()` workers busy, however slowly the results are taken."""
    running: deque[tuple[Any, Any]] = deque()  # notes, with Python's or Dask's futures
    for note, task in tasks:
        running.append((note, submit(task)))
        while running and (running[0][1].done() or len(running) > 2 * width()):
            note, future = running.popleft()
            yield note, future.result()
    for note, future in running:
        yield note, future.result()


@contextmanager
def _pool(processes: int) -> Iterator[Runner]:
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_process)
    try:
        yield partial(_in_order, pool.submit, lambda: processes)
    except BrokenProcessPool:
        raise PsdError("A worker process died, perhaps for lack of memory. Try fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process() -> None:
    """Runs before NumPy is imported, which is why this module imports nothing heavy."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end at once on Ctrl-C, without a traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Runner]:
    try:
        from distributed import Client, KilledWorker
    except ModuleNotFoundError:
        raise PsdError("--scheduler needs Dask. Install the extra: psd-pipeline[dask].") from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PsdError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            logger.info("Waiting for a worker to join %s.", address)
        try:
            yield partial(_in_order, partial(client.submit, pure=False), lambda: sum(client.nthreads().values()) or 1)
        except KilledWorker:
            raise PsdError(
                "Several workers died on one shard, perhaps for lack of memory. Finished shards are kept."
            ) from None
        except CancelledError:
            raise PsdError(f"The scheduler at {address} went away. Run the same command to go on.") from None
