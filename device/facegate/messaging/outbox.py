"""The gate's record: a queue on disk, whose delivered messages stay on as the local history."""

import contextlib
import shutil
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from facegate.decision.verdict import Decision
from facegate.files import open_database, stored_format
from facegate.messaging.messages import ALERT, DECISION, Alert, encode
from facegate_models.errors import InputError

FILE_NAME = "outbox.sqlite"
FORMAT = 1
MIN_FREE_BYTES = 16 << 20  # decisions stop here, which leaves room for the alert that says so
ALERT_RESERVE = 1000  # likewise, beyond the limit on messages
PRUNE_BATCH = 1000  # a few milliseconds, so that pruning never holds up a decision
MIN_TRANSACTION_MEMORY_S = 86_400

TABLES = """
CREATE TABLE gate (epoch TEXT NOT NULL, sequence INTEGER NOT NULL, queued INTEGER NOT NULL, set_aside INTEGER NOT NULL);
INSERT INTO gate VALUES (lower(hex(randomblob(16))), 0, 0, 0);
CREATE TABLE messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT NOT NULL, time REAL NOT NULL, payload BLOB NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'delivered', 'set_aside'))
);
CREATE INDEX queue ON messages (topic, number) WHERE state = 'queued';
CREATE INDEX history ON messages (time) WHERE state = 'delivered';
CREATE TRIGGER count_new AFTER INSERT ON messages BEGIN UPDATE gate SET queued = queued + 1; END;
CREATE TRIGGER count_moved AFTER UPDATE OF state ON messages BEGIN
    UPDATE gate SET queued = queued + (new.state = 'queued') - (old.state = 'queued'),
        set_aside = set_aside + (new.state = 'set_aside') - (old.state = 'set_aside');
END;
CREATE TABLE transactions (id TEXT PRIMARY KEY, time REAL NOT NULL, open INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX transaction_age ON transactions (open, time)
"""


class StorageError(Exception):
    """The outbox cannot be written or read just now."""


@dataclass(frozen=True)
class Backlog:
    queued: int = 0
    set_aside: int = 0


@dataclass(frozen=True)
class Entry:
    number: int
    topic: str
    payload: bytes


class Outbox:
    """For any thread. Each method raises StorageError on a full or failing disk, and works again once that is cured."""

    def __init__(self, state_dir: Path, limit: int) -> None:
        self._path, self._limit = state_dir / FILE_NAME, limit
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    @contextlib.contextmanager
    def _access(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. What is not `durable` can be undone by a power cut, which at worst repeats a message."""
        with self._lock:
            try:
                self._database = self._database or open_database(self._path, TABLES, FORMAT)
                self._database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                with self._database:
                    yield self._database
            except (sqlite3.Error, OSError) as error:
                raise StorageError(f"{self._path}: {error}") from error

    def close(self) -> None:
        with self._lock:
            if self._database:
                self._database.close()
                self._database = None

    def _check_room(self, database: sqlite3.Connection, reserve: int = 0) -> None:
        (waiting,) = database.execute("SELECT queued + set_aside FROM gate").fetchone()
        if waiting >= self._limit + reserve:
            raise StorageError(f"the outbox is full with {waiting} undelivered messages; restore the broker")
        if not reserve and shutil.disk_usage(self._path.parent).free < MIN_FREE_BYTES:
            raise StorageError(f"{self._path.parent}: under {MIN_FREE_BYTES >> 20} MiB free; make room on the disk")

    def check_room(self) -> None:
        """Raises StorageError if a decision would not fit."""
        with self._access() as database:
            self._check_room(database)

    def next_place(self) -> tuple[str, int]:
        """The epoch and sequence number for the next decision."""
        with self._access() as database:
            epoch, sequence = database.execute("SELECT epoch, sequence + 1 FROM gate").fetchone()
        return epoch, sequence

    def add(self, decision: Decision | None, alerts: Collection[Alert] = ()) -> None:
        """All of them or none, and on disk when it returns. A decision also closes its transaction."""
        rows = [(ALERT.name, alert.time.timestamp(), encode(alert)) for alert in alerts]
        with self._access(durable=True) as database:
            self._check_room(database, 0 if decision else ALERT_RESERVE)
            if decision:
                rows.insert(0, (DECISION.name, decision.time.timestamp(), encode(decision)))
                database.execute("UPDATE gate SET sequence = ?", [decision.sequence])
                database.execute("UPDATE transactions SET open = 0 WHERE id = ?", [decision.transaction])
            database.executemany("INSERT INTO messages (topic, time, payload) VALUES (?, ?, ?)", rows)

    def open_transaction(self, transaction: str) -> bool:
        """False if this id has been used before."""
        with self._access(durable=True) as database:
            self._check_room(database)
            added = database.execute("INSERT OR IGNORE INTO transactions VALUES (?, ?, 1)", [transaction, time.time()])
        return added.rowcount == 1

    def knows_transaction(self, transaction: str) -> bool:
        with self._access() as database:
            return bool(database.execute("SELECT 1 FROM transactions WHERE id = ?", [transaction]).fetchone())

    def open_transactions(self) -> list[str]:
        with self._access() as database:
            return [row[0] for row in database.execute("SELECT id FROM transactions WHERE open = 1 ORDER BY time")]

    def first(self, topic: str, after: int = 0) -> Entry | None:
        """The oldest queued message of a topic whose number is above `after`."""
        query = "SELECT number, topic, payload FROM messages WHERE state = 'queued' AND topic = ? AND number > ?"
        with self._access() as database:
            row = database.execute(f"{query} ORDER BY number LIMIT 1", [topic, after]).fetchone()
        return Entry(*row) if row else None

    def mark_delivered(self, topic: str, through: int) -> None:
        change = "UPDATE messages SET state = 'delivered' WHERE state = 'queued' AND topic = ? AND number <= ?"
        with self._access() as database:
            database.execute(change, [topic, through])

    def set_aside(self, entry: Entry) -> None:
        with self._access(durable=True) as database:
            database.execute("UPDATE messages SET state = 'set_aside' WHERE number = ?", [entry.number])

    def requeue_set_aside(self) -> int:
        """Queues them again in their old places, and counts them. Only while no client is running."""
        with self._access(durable=True) as database:
            return database.execute("UPDATE messages SET state = 'queued' WHERE state = 'set_aside'").rowcount

    def backlog(self) -> Backlog:
        with self._access() as database:
            return Backlog(*database.execute("SELECT queued, set_aside FROM gate").fetchone())

    def prune(self, keep_s: float) -> None:
        """Forgets one batch of the delivered messages and closed transactions that are older than this."""
        old_messages = "SELECT number FROM messages WHERE state = 'delivered' AND time < ? LIMIT ?"
        old_transactions = "SELECT id FROM transactions WHERE open = 0 AND time < ? LIMIT ?"
        with self._access() as database:
            database.execute(
                f"DELETE FROM messages WHERE number IN ({old_messages})", [time.time() - keep_s, PRUNE_BATCH]
            )
            database.execute(
                f"DELETE FROM transactions WHERE id IN ({old_transactions})",
                [time.time() - max(keep_s, MIN_TRANSACTION_MEMORY_S), PRUNE_BATCH],
            )


@contextlib.contextmanager
def _reader(state_dir: Path) -> Iterator[sqlite3.Connection | None]:
    """Changes nothing, and is safe beside a running service. None if nothing has been recorded."""
    path = (state_dir / FILE_NAME).absolute()
    if not path.exists():
        yield None
        return
    try:
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            yield database if stored_format(database, path, FORMAT) else None
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from error


def read_backlog(state_dir: Path) -> Backlog:
    with _reader(state_dir) as database:
        return Backlog(*database.execute("SELECT queued, set_aside FROM gate").fetchone()) if database else Backlog()


def read_history(state_dir: Path, topic: str, since_s: float, until_s: float) -> Iterator[bytes]:
    """A topic's messages, delivered or not, in order and exactly as they are published."""
    query = "SELECT payload FROM messages WHERE topic = ? AND time >= ? AND time < ? ORDER BY number"
    with _reader(state_dir) as database:
        if database is None:
            raise InputError(f"{state_dir}: holds no history; name the service's folder with --state-dir or --config")
        for (payload,) in database.execute(query, [topic, since_s, until_s]):
            yield payload
