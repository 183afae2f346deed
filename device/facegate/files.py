"""Reading files within a limit, writing them whole or not at all, and opening databases."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from facegate_models.errors import InputError

PRIVATE = 0o700  # the mode of a folder that may hold a real face
MAX_JSON_MB, MAX_TEXT_BYTES = 16, 1 << 20


def read_limited(path: Path, max_mb: int) -> bytes:
    limit = max_mb << 20
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe or a device, which may never end
            if size > limit or len(data := file.read(size or limit + 1)) > limit:
                raise InputError(f"{path}: over the limit of {max_mb} MB")
        return data
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_json(path: Path) -> object:
    try:
        return json.loads(read_limited(path, MAX_JSON_MB))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error


def read_text(path: Path) -> str:
    """A small file that a person wrote."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it again with the encoding UTF-8") from error
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"{path}: over the limit of {MAX_TEXT_BYTES >> 20} MiB")
    return text


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a name for a file or folder, which becomes `path` once it is whole, even if the power is cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        yield (draft := Path(scratch, path.name))
        for part in [*draft.rglob("*"), draft]:
            _sync(part)
        draft.replace(path)
    _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: Path, content: bytes, mode: int = 0o644) -> None:
    """By default anyone may read it, since root writes what the service reads."""
    with atomically(path) as draft:
        draft.write_bytes(content)
        draft.chmod(mode)


def give_to_owner_of(folder: Path, file: Path | int) -> None:
    """So that what a command makes under sudo does not lock the service out."""
    if os.geteuid() == 0:
        os.chown(file, folder.stat().st_uid, folder.stat().st_gid)


def stored_format(database: sqlite3.Connection, path: Path, supported: int) -> int:
    """0 for an empty file. Raises InputError for one that a newer facegate wrote."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > supported:
        raise InputError(f"{path}: has format {version}, and this facegate reads up to {supported}; upgrade facegate")
    return version


def open_database(path: Path, tables: str, version: int, lock_wait_s: float = 2) -> sqlite3.Connection:
    """Opens the file, and creates `tables` in a new one. Threads may share the connection under a lock of their own."""
    database = sqlite3.connect(path, timeout=lock_wait_s, check_same_thread=False)
    try:
        empty = not stored_format(database, path, version)
        database.execute("PRAGMA journal_mode = WAL")
        if empty:
            database.executescript(f"BEGIN; {tables}; PRAGMA user_version = {version}; COMMIT")
    except BaseException:
        database.close()
        raise
    return database
