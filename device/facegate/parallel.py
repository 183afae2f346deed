"""Using the other cores: threads for decoding and encoding, and processes for whole jobs.

Each function gives its results, and raises its errors, in the order that a plain loop would.
"""

import itertools
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from facegate.processes import WorkerDied, die_with_parent

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 4  # these decode PNG files as fast as a gate judges them

_worker_cores: int | None = None
_worker_function: Callable[[Any], Any]


def cores() -> int:
    """That this process may use. A worker of `map_in_processes` has its share of them."""
    return _worker_cores or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def map_in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2 * MAX_THREADS, threads: int = MAX_THREADS
) -> Iterator[Result]:
    """For a function that releases the GIL. It runs at most `ahead` items past the result that was last taken."""
    if cores() == 1:
        yield from map(function, items)
        return
    pool, pending = ThreadPoolExecutor(min(threads, cores()), "ahead"), deque[Future[Result]]()
    try:
        for future in _submitted(pool, function, items):
            pending.append(future)
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except GeneratorExit:
        pool.shutdown(wait=False, cancel_futures=True)  # the garbage collector may call this on the pool's own thread
        raise
    except BaseException:
        pool.shutdown(cancel_futures=True)  # waits, since the caller may go on to remove what the threads write
        raise
    pool.shutdown()


def _submitted(
    pool: ThreadPoolExecutor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Future[Result]]:
    """If `items` itself fails, its error is the last future's."""
    try:
        for item in items:
            yield pool.submit(function, item)
    except Exception as error:
        failed = Future[Result]()
        failed.set_exception(error)
        yield failed


def read_ahead(items: Iterator[Item], ahead: int) -> Iterator[Item]:
    """Advances the iterator on another thread. None of its items may be None."""
    for item in map_in_threads(lambda _: next(items, None), itertools.count(), ahead, threads=1):
        if item is None:
            return
        yield item


def map_in_processes(function: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Each worker gets one pickled copy of `function`, which may keep what it loads. One worker is this process.

    Ctrl-C reaches only this process. The workers are killed on any error, and when the iterator is closed.
    """
    if (workers := min(workers, len(items))) <= 1:
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor

    context, share = multiprocessing.get_context("spawn"), max(cores() // workers, 1)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, context, _start_worker, (function, share)) as pool:
        try:
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # inherited, so it covers start-up too
            try:
                pending = deque(pool.submit(_call, item) for item in items[:workers])
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            pending.extend(pool.submit(_call, item) for item in items[workers:])
            while pending:
                yield pending.popleft().result()
        except BaseException as error:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            if isinstance(error, BrokenExecutor):
                raise WorkerDied("a worker process died; if memory ran out, use fewer cores with taskset") from error
            raise


def _start_worker(function: Callable[[Any], Any], share: int) -> None:
    global _worker_function, _worker_cores
    _worker_function, _worker_cores = function, share
    if sys.platform == "linux":
        die_with_parent()
    if (parent := multiprocessing.parent_process()) and not parent.is_alive():  # it died while this one started
        os._exit(1)


def _call(item: object) -> Any:
    return _worker_function(item)
