"""Runs a function over many inputs on all cores, and keeps each result on disk so that a stopped run resumes."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache as once
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

import facegate
import facegate_export
import facegate_models
from facegate.files import PRIVATE, atomically
from facegate.parallel import cores, map_in_processes
from facegate_models.frame import Array
from facegate_models.weights import sha256

Job = TypeVar("Job")


def _files_in(folder: Path) -> Iterator[Path]:
    """In a fixed order, through links, and without what a desktop or Python leaves there."""
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(".") and path.name != "__pycache__":
            yield from _files_in(path) if path.is_dir() else [path] * path.is_file()


def fingerprint(path: Path | None) -> str:
    """Of a file or a whole folder: its place, and each file's name and content. Sizes and dates can stay the same."""
    if path is None:
        return ""
    digest = hashlib.sha256(os.fsencode(path.resolve()))
    for file in _files_in(path) if path.is_dir() else [path]:
        digest.update(os.fsencode(f"\0{file.relative_to(path)}\0{sha256(file)}"))
    return digest.hexdigest()


@once
def _program() -> str:
    """facegate's own code and networks, which can change under one version number."""
    return "".join(fingerprint(Path(package.__path__[0])) for package in (facegate_models, facegate, facegate_export))


def _digest(key: str) -> str:
    return hashlib.sha256(os.fsencode(_program() + key)).hexdigest()[:32]


def keyed(cache: Path, title: str, *depends_on: object) -> Path:
    """A place in the cache for what is made from these values, each of which must show its content in its repr."""
    cache.mkdir(PRIVATE, parents=True, exist_ok=True)
    return cache / f"{title}-{_digest(repr(depends_on))[:16]}"


def _run(work: Callable[[Job], bytes], task: tuple[Path, Job]) -> None:
    path, job = task
    result = work(job)  # first, so that a worker that is killed leaves no draft behind
    with atomically(path) as draft:
        draft.write_bytes(result)


def cached_map(
    work: Callable[[Job], bytes], jobs: Sequence[Job], keys: Sequence[str], cache: Path, title: str
) -> list[Path]:
    """For each job, the file that holds its result. A key must change whenever the result would."""
    cache.mkdir(PRIVATE, parents=True, exist_ok=True)
    paths = [cache / _digest(key) for key in keys]
    todo = {path: job for path, job in zip(paths, jobs, strict=True) if not path.exists()}
    with tqdm(desc=title, total=len(paths), initial=len(paths) - len(todo), disable=None) as progress:
        for _ in map_in_processes(partial(_run, work), list(todo.items()), cores()):
            progress.update()
    return paths


def cached(path: Path, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Arrays that a stopped run need not make again."""
    if not path.exists():
        with atomically(path) as draft:
            np.savez(draft, allow_pickle=False, **make())
    with np.load(path) as saved:
        return dict(saved)
