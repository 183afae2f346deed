"""The gate's record: a queue on disk, whose delivered messages stay on as the local history."""

import contextlib
import logging
import shutil
import sqlite3
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from facegate.decision.verdict import Decision
from facegate.files import atomically
from facegate.messaging.messages import MAX_COMMAND_LIFETIME, MAX_COMMANDS_PER_S, Alert, AlertKind, encode
from facegate.messaging.record import tables
from facegate.messaging.record.chain import Head
from facegate.messaging.record.erasure import erase_transaction, wipe_free_space
from facegate.messaging.record.inspection import Inspector, check_not_behind, inspect
from facegate.messaging.record.marker import Marker, has_record, read_marker, write_marker
from facegate.messaging.record.repair import note_loss, repair, rescue
from facegate.messaging.record.retention import Retention
from facegate.messaging.record.tables import FILE_NAME, Damage

MIN_FREE_BYTES = 16 << 20  # decisions stop here, which leaves room for the alert that says so
ALERT_RESERVE = 1000  # likewise, beyond the limit on messages
LOCK_WAIT_MS = 50  # well inside the margin by which a result precedes its deadline
REPAIR_RETRY_S = 5.0
MAX_ANSWERED = MAX_COMMANDS_PER_S * MAX_COMMAND_LIFETIME.seconds  # an older start has expired, and cannot come again

log = logging.getLogger(__name__)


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
    """For any thread. Each method raises StorageError on a full or failing disk, and works again once that is cured.

    Damage, whoever meets it, closes the outbox to all until `check_room` has had it repaired.
    """

    def __init__(self, state_dir: Path, limit: int) -> None:
        self._folder, self._path, self._limit = state_dir, state_dir / FILE_NAME, limit
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._opened: tuple[int, ...] = ()
        self._marker = Marker()
        with contextlib.suppress(OSError):  # the first use of the outbox then reports it
            self._marker = read_marker(state_dir)
        self._lock_wait_ms = LOCK_WAIT_MS
        self._damage: Damage | None = None
        self._read_failure: StorageError | None = None
        self._repairer: threading.Thread | None = None
        self._repaired = False
        self._repair_at: float | None = None
        self._repair_news = "it is being repaired"
        self._inspector = Inspector(state_dir, self._note_damage)
        self._retention = Retention()

    @property
    def head(self) -> Head | None:
        """The newest link that is on disk."""
        return self._marker.place.head if self._marker.place else None

    def _note_damage(self, damage: Damage) -> None:
        self._damage = self._damage or damage

    def _damage_error(self) -> StorageError:
        return StorageError(f"{self._path} {self._damage}; {self._repair_news}")

    def _files(self) -> tuple[int, ...]:
        """SQLite would go on writing to a file that has been deleted or replaced."""
        files = (self._path, tables.write_ahead_log(self._path))
        return tuple(file.stat().st_ino if file.exists() else 0 for file in files)

    def _open(self) -> sqlite3.Connection:
        if not self._marker.place and not has_record(self._folder):
            with atomically(self._path) as draft:  # so that an empty file is always one that was emptied
                tables.connect(draft).close()
        with tables.snapshot(self._path, self._lock_wait_ms / 1000) as stored:
            check_not_behind(tables.read_place(stored, tables.is_chained(stored)), reached := self._marker.place)
        database = tables.connect(self._path, self._lock_wait_ms / 1000)
        try:
            tables.chain_late(database)
            place = tables.read_place(database)
            if reached and reached.epoch != place.epoch and not self._repaired:
                with database:
                    note_loss(database, f"the outbox was replaced; epoch {place.epoch} follows {reached.epoch}")
            self._marker.place = place
            write_marker(self._folder, self._marker, durable=True)
        except BaseException:
            database.close()
            raise
        self._opened = self._files()
        return database

    @contextlib.contextmanager
    def _access(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            if self._damage:
                raise self._damage_error()
            try:
                with tables.finding_damage():
                    self._database = self._database or self._open()
                    tables.check_present(self._path)
                    if self._files() != self._opened:
                        raise Damage("was replaced, or its write-ahead log was deleted")
                    yield self._database
            except Damage as damage:
                self._note_damage(damage)
                raise self._damage_error() from damage
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                    self._lock_wait_ms = 0
                raise StorageError(f"{self._path}: {error}") from error

    @contextlib.contextmanager
    def _change(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. What is not `durable` can be undone by a power cut, which at worst repeats a message.

        Another program's lock is waited for once, and then not again until it has gone, so that waits do not add up.
        """
        with self._access() as database:
            database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            database.execute(f"PRAGMA busy_timeout = {self._lock_wait_ms}")
            with database:
                database.execute("BEGIN IMMEDIATE")
                self._lock_wait_ms = LOCK_WAIT_MS
                if durable:
                    self._take_postponed(database)
                yield database
                place = tables.read_place(database)
            marker = Marker(place=place) if durable else self._marker.model_copy(update={"place": place})
            if marker != self._marker:
                self._marker = marker
                self._save_marker(durable=False)

    def _save_marker(self, *, durable: bool) -> None:
        try:
            write_marker(self._folder, self._marker, durable=durable)
        except OSError as error:  # what was committed stands, so the caller must not hear of a failure
            log.error("the outbox's marker could not be written: %s", error)

    def _take_postponed(self, database: sqlite3.Connection) -> None:
        closed = [(transaction, time.time()) for transaction in self._marker.answered]
        database.executemany("INSERT OR REPLACE INTO transactions VALUES (?, ?, 0)", closed)
        if self._marker.withdrawals:
            tables.append(database, map(encode, self._marker.withdrawals))

    def postpone_answer(self, transaction: str) -> None:
        """Notes, even on a full disk, that a transaction has had a result which could not be added. Never raises."""
        with self._lock:
            answered = self._marker.answered
            answered.append(transaction)
            del answered[MAX_COMMANDS_PER_S:-MAX_ANSWERED]  # the first may be open in the file
            self._save_marker(durable=True)

    def postpone_withdrawal(self, alert: Alert) -> None:
        """Likewise. It is added as soon as anything can be."""
        with self._lock:
            self._marker.withdrawals.append(alert)
            self._save_marker(durable=True)

    def close(self) -> None:
        """Waits for a repair to end."""
        if self._repairer:
            self._repairer.join()
        self._inspector.wait()
        with self._lock:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _repair(self, damage: Damage) -> None:
        self._inspector.wait()
        try:
            with self._lock:  # whoever was using the connection has now finished, and nobody else will start
                moved = self._files() != self._opened
            if self._database and moved:
                rescue(self._database, self._folder)
            self._disconnect()
            repair(self._path, damage, self._marker.place, MIN_FREE_BYTES)
        except Exception as error:
            self._repair_news, self._repair_at = f"its repair failed: {error}", time.monotonic() + REPAIR_RETRY_S
        else:
            self._repaired = True
            self._repair_news, self._repair_at, self._damage = "it is being repaired", None, None

    def repair_now(self) -> str | None:
        """Inspects the whole file, and repairs it if need be. Returns what was lost. Only with no service."""
        with contextlib.suppress(StorageError), self._access():
            inspect(self._folder)
        if self._damage:
            self._repair(self._damage)
        return self.untold_loss()

    def _repair_if_due(self, damage: Damage) -> None:
        if self._repair_at is None:  # not before the next call, so that health shows even the shortest fault
            self._repair_at = time.monotonic()
        elif time.monotonic() >= self._repair_at and not (self._repairer and self._repairer.is_alive()):
            self._repairer = threading.Thread(target=self._repair, args=[damage], name="Repair", daemon=True)
            self._repairer.start()

    def _check_room(self, database: sqlite3.Connection, reserve: int = 0) -> None:
        backlog = _backlog(database)
        if (waiting := backlog.queued + backlog.set_aside) >= self._limit + reserve:
            raise StorageError(f"the outbox is full with {waiting} undelivered messages; restore the broker")
        if not reserve and shutil.disk_usage(self._folder).free < MIN_FREE_BYTES:
            raise StorageError(f"{self._folder}: under {MIN_FREE_BYTES >> 20} MiB free; make room on the disk")

    def check_room(self) -> None:
        """Raises StorageError if a decision could not be added or delivered. Also starts inspections and repairs."""
        with self._lock:
            if damage := self._damage:
                error = self._damage_error()
                self._repair_if_due(damage)
                raise error
        failure, self._read_failure = self._read_failure, None
        with self._change(durable=True) as database:
            self._inspector.run_if_due()
            self._check_room(database)
        if failure:
            raise failure

    def untold_loss(self) -> str | None:
        """What a `record_lost` alert should say, until one has been added."""
        with self._access() as database:
            loss: str | None = database.execute("SELECT max(untold_loss) FROM chain").fetchone()[0]
        return loss

    def next_place(self) -> tuple[str, int]:
        """The epoch and sequence number for the next decision."""
        with self._access() as database:
            place = tables.read_place(database)
        return place.epoch, place.sequence + 1

    def add(self, decision: Decision | None, alerts: Collection[Alert] = ()) -> None:
        """All of them or none, and on disk when it returns. A decision also closes its transaction."""
        with self._change(durable=True) as database:
            self._check_room(database, 0 if decision else ALERT_RESERVE)
            if decision:
                database.execute("UPDATE gate SET sequence = ?", [decision.sequence])
                database.execute("UPDATE transactions SET open = 0 WHERE id = ?", [decision.transaction])
            if any(alert.kind == AlertKind.RECORD_LOST for alert in alerts):
                database.execute("UPDATE chain SET untold_loss = NULL")
            tables.append(database, [encode(message) for message in (decision, *alerts) if message])

    def knows_transaction(self, transaction: str) -> bool:
        """Writes nothing, so a full disk allows it."""
        if transaction in self._marker.answered:
            return True
        with self._access() as database:
            return database.execute("SELECT 1 FROM transactions WHERE id = ?", [transaction]).fetchone() is not None

    def open_transaction(self, transaction: str) -> bool:
        """False if this id has been used before."""
        if self.knows_transaction(transaction):
            return False
        with self._change(durable=True) as database:
            self._check_room(database)
            database.execute("INSERT OR IGNORE INTO transactions VALUES (?, ?, 1)", [transaction, time.time()])
        return True

    def open_transactions(self) -> list[str]:
        """Those that have had no result."""
        with self._access() as database:
            rows = database.execute("SELECT id FROM transactions WHERE open = 1 ORDER BY time")
            return [transaction for (transaction,) in rows if transaction not in self._marker.answered]

    def _entry(self, choice: str, *values: object) -> Entry | None:
        try:
            with self._access() as database:
                row = database.execute(f"SELECT number, topic, payload FROM {choice} LIMIT 1", values).fetchone()
                if row:
                    tables.check_message(row[0], row[2])
        except StorageError as error:
            self._read_failure = None if self._damage else error
            raise
        return Entry(*row) if row else None

    def first(self, topic: str, after: int = 0) -> Entry | None:
        """The oldest queued message of a topic whose number is above `after`."""
        return self._entry("messages WHERE state = 'queued' AND topic = ? AND number > ? ORDER BY number", topic, after)

    def delivered_before(self, entry: Entry) -> Entry | None:
        """The last message of the same topic that the broker accepted."""
        choice = "messages NOT INDEXED WHERE state = 'delivered' AND topic = ? AND number < ? ORDER BY number DESC"
        return self._entry(choice, entry.topic, entry.number)

    def smallest_after(self, entry: Entry) -> Entry | None:
        """Of the next hundred that are queued on the same topic."""
        queued = "SELECT * FROM messages WHERE state = 'queued' AND topic = ? AND number > ? ORDER BY number LIMIT 100"
        return self._entry(f"({queued}) ORDER BY length(payload), number", entry.topic, entry.number)

    def mark_delivered(self, topic: str, through: int) -> None:
        change = "UPDATE messages SET state = 'delivered' WHERE state = 'queued' AND topic = ? AND number <= ?"
        with self._change() as database:
            database.execute(change, [topic, through])

    def set_aside(self, entry: Entry) -> None:
        with self._change(durable=True) as database:
            database.execute("UPDATE messages SET state = 'set_aside' WHERE number = ?", [entry.number])

    def requeue_set_aside(self) -> int:
        """Queues them again in their old places, and counts them. Only while no client is running."""
        with self._change(durable=True) as database:
            return database.execute("UPDATE messages SET state = 'queued' WHERE state = 'set_aside'").rowcount

    def erase(self, device: str, transaction: str) -> int:
        """Takes a transaction's id out of the file, and counts the messages that had it. Only with no service."""
        with self._change(durable=True) as database:
            count = erase_transaction(database, device, transaction)
        with self._access() as database:
            wipe_free_space(database)
        return count

    def backlog(self) -> Backlog:
        with self._access() as database:
            return _backlog(database)

    def prune(self, keep_s: float) -> None:
        """Forgets one batch of the delivered messages and closed transactions that are older than this."""
        if self._retention.due(keep_s):
            with self._change() as database:
                self._retention.prune(database, keep_s)


def _backlog(database: sqlite3.Connection) -> Backlog:
    match database.execute("SELECT queued, set_aside FROM gate").fetchone():
        case int(queued), int(set_aside) if min(queued, set_aside) >= 0:
            return Backlog(queued, set_aside)
    raise Damage("has lost the count of its messages")


def read_backlog(state_dir: Path) -> Backlog:
    """Changes nothing, and is safe beside a running service. Raises InputError for a damaged or deleted outbox."""
    if not has_record(state_dir):
        return Backlog()
    with tables.explaining(path := state_dir / FILE_NAME), tables.snapshot(path) as database:
        return _backlog(database)
