"""Opening the SQLite files of the outbox and the dashboard."""

import sqlite3
from pathlib import Path

from facegate_models.errors import InputError


def stored_format(database: sqlite3.Connection, path: Path, supported: int) -> int:
    """0 for an empty file. Raises InputError for one that a newer facegate wrote."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > supported:
        raise InputError(f"{path}: has format {version}, and this facegate reads up to {supported}; upgrade facegate")
    return version


def open_database(path: Path, tables: str, version: int) -> sqlite3.Connection:
    """Opens the file, and creates `tables` in a new one. Threads may share the connection under a lock of their own."""
    database = sqlite3.connect(path, timeout=2, check_same_thread=False)
    try:
        empty = not stored_format(database, path, version)
        database.execute("PRAGMA journal_mode = WAL")
        if empty:
            database.executescript(f"BEGIN; {tables}; PRAGMA user_version = {version}; COMMIT")
    except BaseException:
        database.close()
        raise
    return database
