"""Runs independent pieces of work here, in local processes, or on a Dask cluster."""

import contextlib
import gc
import os
import signal
import sys
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from pqcinblock.benchmarker.machine import usable_cores
from pqcinblock.core.errors import InputError
from pqcinblock.core.lifetime import die_with_parent

Work = TypeVar("Work")
Result = TypeVar("Result")
Finished = Generator[tuple[int, Result | BaseException], None, None]
CONNECT_TIMEOUT_S = 10
WORKER_GC_THRESHOLD = 50_000
"""A drawn figure is all cycles, and holds megabytes."""


def run_all(
    function: Callable[[Work], Result],
    work: Sequence[Work],
    jobs: int | None,
    client: Any = None,
    meanwhile: Callable[[], object] = lambda: None,
) -> Finished[Result]:
    """Each piece's position and its result or error, in the order that they finish.

    If local processes do the work, `meanwhile` runs here once they have started.
    """
    processes = min(jobs or usable_cores(), len(work))
    if client:
        return _on_cluster(function, work, client)
    if processes > 1:
        return _in_processes(function, work, processes, meanwhile)
    return _here(function, work)


def _here(function: Callable[[Work], Result], work: Sequence[Work]) -> Finished[Result]:
    for index, piece in enumerate(work):
        try:
            yield index, function(piece)
        except Exception as error:
            yield index, error


_inherited: list[Callable[[], Any]] = []
"""A worker's copy of all the work. A fork has it without pickling, with all that is cached."""


def _perform(index: int) -> Any:
    return _inherited[index]()


def _prepare_worker(parent_pid: int, tasks: Sequence[Callable[[], Any]]) -> None:
    _inherited[:] = tasks
    gc.freeze()  # A collection would copy every inherited page that holds an object.
    gc.set_threshold(WORKER_GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent(parent_pid)


def _in_processes(
    function: Callable[[Work], Result],
    work: Sequence[Work],
    processes: int,
    meanwhile: Callable[[], object],
) -> Finished[Result]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor, as_completed

    # A fork needs no second import of NumPy and no `__main__` guard, but is unsafe on macOS.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    tasks = [partial(function, piece) for piece in work]
    pool = ProcessPoolExecutor(processes, context, _prepare_worker, (os.getpid(), tasks))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            futures = {pool.submit(_perform, index): index for index in range(len(work))}
        meanwhile()
        for future in as_completed(futures):
            yield futures.pop(future), future.exception() or future.result()
    except BaseException:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(
    function: Callable[[Work], Result], work: Sequence[Work], client: Any
) -> Finished[Result]:
    import distributed

    futures = {
        client.submit(function, piece, pure=False): index for index, piece in enumerate(work)
    }
    for future in distributed.as_completed(list(futures), loop=client.loop):  # type: ignore[no-untyped-call]
        try:
            result = future.result()
        except Exception as error:
            result = error
        yield futures.pop(future), result


@contextlib.contextmanager
def cluster(address: str | None) -> Iterator[Any]:
    """A Dask client, or None without an address."""
    if not address:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install pqcinblock with its [dask] extra"
        ) from None
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: no Dask scheduler answers ({error})") from error
    with client:
        yield client
