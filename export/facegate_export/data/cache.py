"""Runs a function over many inputs on all cores, and keeps each result on disk so that a stopped run resumes."""

import hashlib
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from facegate.files import atomically
from facegate_models.frame import Array

Job = TypeVar("Job")


def _run(work: Callable[[Job], bytes], job: Job, path: Path) -> None:
    with atomically(path) as partial:
        partial.write_bytes(work(job))


def cached_map(
    work: Callable[[Job], bytes], jobs: Sequence[Job], keys: Sequence[str], cache: Path, title: str
) -> list[Path]:
    """For each job, the file that holds its result. A key must change whenever the result would."""
    release = version("facegate")
    paths = [cache / hashlib.sha256((release + key).encode()).hexdigest()[:32] for key in keys]
    todo = {path: job for path, job in zip(paths, jobs, strict=True) if not path.exists()}
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with tqdm(desc=title, total=len(paths), initial=len(paths) - len(todo), disable=None) as progress:
        if min(cores, len(todo)) <= 1:
            for path, job in todo.items():
                _run(work, job, path)
                progress.update()
            return paths
        pool = ProcessPoolExecutor(min(cores, len(todo)), multiprocessing.get_context("spawn"))
        try:
            for _ in pool.map(_run, [work] * len(todo), todo.values(), todo):
                progress.update()
        finally:
            pool.shutdown(cancel_futures=True)
    return paths


def cached(path: Path, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Arrays that a stopped run need not make again."""
    if not path.exists():
        with atomically(path) as partial:
            np.savez(partial, allow_pickle=False, **make())
    with np.load(path) as saved:
        return dict(saved)
