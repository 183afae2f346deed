"""The outbox's tables, and the few ways in which messages enter them."""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from facegate.files import open_database, stored_format
from facegate.record.chain import DIGESTS, BrokenLink, Head, checked, linked, parse, time_s, topic_of
from facegate_models.errors import InputError

FILE_NAME = "outbox.sqlite"
FORMAT = 2  # a file of format 1 becomes one with its first `seals`, which release 0.2.0 would take for damage
REPAIR_ADVICE = "the service repairs it when it runs, and so does `facegate outbox --repair`"
LATE_BATCH = 5000  # for each commit, so that an interrupted upgrade goes on where it stopped

QUEUE_TABLES = """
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

CHAIN_TABLES = f"""
CREATE TABLE chain (
    head INTEGER NOT NULL, hash TEXT NOT NULL, pruned INTEGER NOT NULL, keep_s REAL, running_s REAL NOT NULL,
    untold_loss TEXT
);
INSERT INTO chain VALUES (0, '{Head().hash}', 0, NULL, 0, NULL);
CREATE TABLE ages (head INTEGER PRIMARY KEY, running_s REAL NOT NULL, time REAL NOT NULL);
CREATE TABLE lost (first INTEGER PRIMARY KEY, last INTEGER NOT NULL)
"""

DAMAGE_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR}


class Damage(Exception):
    """The file is not as the gate left it. The text completes the sentence "The outbox ..."."""


@contextlib.contextmanager
def finding_damage() -> Iterator[None]:
    """Turns the errors that only a repair can cure into Damage. A full disk or a lock is not among them."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)  # none for text that is not UTF-8
        if code & 0xFF in DAMAGE_CODES or code in (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS):
            raise Damage(f"is damaged ({error})") from error
        raise
    except UnicodeDecodeError as error:  # SQLite's own message quotes the damaged bytes
        raise Damage("is damaged (its list of tables is unreadable)") from error
    except BrokenLink as error:
        raise Damage(f"is damaged (a message {error})") from error


@dataclass(frozen=True)
class Place:
    """How far the record has come."""

    epoch: str
    sequence: int
    head: Head
    pruned: int
    """Above this number, no message has been pruned."""


def is_chained(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master WHERE name = 'chain'").fetchone() is not None


def read_place(database: sqlite3.Connection, chained: bool = True) -> Place:
    chain = "chain" if chained else f"(SELECT 0 AS head, '{Head().hash}' AS hash, 0 AS pruned)"
    match database.execute(f"SELECT epoch, sequence, head, hash, pruned FROM gate, {chain}").fetchall():
        case [(str(epoch), int(sequence), int(number), str(digest), int(pruned))]:
            return Place(epoch, sequence, Head(number, digest), pruned)
    raise Damage("was emptied")


def connect(path: Path, lock_wait_s: float = 0) -> sqlite3.Connection:
    """For writing. Makes the tables that the file lacks."""
    database = open_database(path, QUEUE_TABLES, FORMAT, lock_wait_s)
    try:
        database.execute("PRAGMA secure_delete = ON")
        if not is_chained(database):
            database.executescript(f"BEGIN IMMEDIATE; {CHAIN_TABLES}; COMMIT")
    except BaseException:
        database.close()
        raise
    return database


@contextlib.contextmanager
def snapshot(path: Path, lock_wait_s: float = 5) -> Iterator[sqlite3.Connection]:
    """The file as it is at one moment. Changes nothing, and is safe beside a running service. Raises Damage."""
    check_present(path)
    with (
        finding_damage(),
        contextlib.closing(
            sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", timeout=lock_wait_s, uri=True)
        ) as database,
    ):
        database.execute("BEGIN")
        if not stored_format(database, path, FORMAT):
            raise Damage("was emptied")
        yield database


@contextlib.contextmanager
def explaining(path: Path) -> Iterator[None]:
    """For commands: turns what is wrong with the file into InputError."""
    try:
        yield
    except Damage as damage:
        raise InputError(f"{path} {damage}; {REPAIR_ADVICE}") from damage
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}") from error


def check_present(path: Path) -> None:
    """Before SQLite sees the file, since it would take an empty one for new and delete its write-ahead log."""
    if not path.exists():
        raise Damage("was deleted")
    if not path.stat().st_size:
        raise Damage("was emptied")


def write_ahead_log(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _move_head(database: sqlite3.Connection, head: Head) -> None:
    database.execute("UPDATE chain SET head = ?, hash = ?", [head.number, head.hash])


def append(database: sqlite3.Connection, payloads: Iterable[bytes]) -> None:
    """Queues messages at the chain's end, within the caller's transaction."""
    head = read_place(database).head
    for fields in map(parse, payloads):
        payload, head = linked(fields, head)
        if any(map(fields.get, DIGESTS)):
            database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute(
            "INSERT INTO messages (number, topic, time, payload) VALUES (?, ?, ?, ?)",
            [head.number, topic_of(fields), time_s(fields), payload],
        )
    _move_head(database, head)


def chain_late(database: sqlite3.Connection) -> None:
    """Chains the messages that release 0.1.0 added, and closes the gaps that its pruning left in their numbers."""
    query = "SELECT number, payload FROM messages WHERE number > (SELECT head FROM chain) ORDER BY number LIMIT ?"
    while rows := database.execute(query, [LATE_BATCH]).fetchall():
        with database:
            head = read_place(database).head
            for number, payload in rows:
                if "chain" in (fields := parse(payload)):
                    raise Damage(f"is damaged (message {number} lies beyond the chain's head)")
                payload, head = linked(fields, head, late=True)
                database.execute(
                    "UPDATE messages SET number = ?, payload = ? WHERE number = ?", [head.number, payload, number]
                )
            _move_head(database, head)


def check_message(number: int, payload: bytes) -> None:
    if checked(parse(payload)).number != number:
        raise BrokenLink("was moved")
