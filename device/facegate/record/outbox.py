"""The gate's record: a queue on disk, whose delivered messages stay on as the local history."""

import shutil
import sqlite3
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from facegate.decision.verdict import Decision
from facegate.record import tables
from facegate.record.alerts import Alert, AlertKind, encode
from facegate.record.chain import Head
from facegate.record.erasure import erase_transaction, wipe_free_space
from facegate.record.marker import has_record
from facegate.record.outbox_file import OutboxFile
from facegate.record.outbox_file import StorageError as StorageError
from facegate.record.tables import FILE_NAME, Damage

PRUNE_BATCH = 1000  # a few milliseconds, so that pruning never holds up a decision
PRUNE_EVERY_S = 60.0
MIN_TRANSACTION_MEMORY_S = 86_400

# A withdrawal or a commit stays while a decision shortly before it is undelivered, so that the two go together.
OLD_MESSAGES = """
SELECT number FROM messages AS old NOT INDEXED WHERE state = 'delivered' AND number <= ? AND NOT (
    instr(payload, CAST('"kind":"pass_' AS BLOB)) AND EXISTS (
        SELECT 1 FROM messages WHERE number BETWEEN old.number - 100 AND old.number
        AND topic = 'decision' AND state != 'delivered'
    )
) ORDER BY number LIMIT ?
"""

MIN_FREE_BYTES = 16 << 20  # decisions stop here, which leaves room for the alert that says so
ALERT_RESERVE = 1000  # likewise, beyond the limit on messages


class Retention:
    """Forgets old history. Age is the time that the service has run since, so no setting of the clock can add to it.

    Each row of `ages` says how far the chain had come after so much running, and what the wall clock showed.
    """

    def __init__(self) -> None:
        self._counted_at = time.monotonic()
        self._behind = True

    def due(self, keep_s: float) -> bool:
        return self._behind or time.monotonic() - self._counted_at >= min(PRUNE_EVERY_S, keep_s)

    def prune(self, database: sqlite3.Connection, keep_s: float) -> None:
        """Forgets one batch of the delivered messages and closed transactions that are older than this."""
        elapsed_s = time.monotonic() - self._counted_at
        self._counted_at += elapsed_s
        database.execute("UPDATE chain SET running_s = running_s + ?, keep_s = ?", [elapsed_s, keep_s])
        database.execute("INSERT OR IGNORE INTO ages SELECT head, running_s, ? FROM chain", [time.time()])
        messages = _forget_messages(database, _head_before(database, keep_s))
        transactions = _forget_transactions(database, _head_before(database, max(keep_s, MIN_TRANSACTION_MEMORY_S)))
        self._behind = PRUNE_BATCH in (messages, transactions)


def _head_before(database: sqlite3.Connection, age_s: float) -> int:
    query = "SELECT ifnull(max(head), -1) FROM ages WHERE running_s <= (SELECT running_s FROM chain) - ?"
    return int(database.execute(query, [age_s]).fetchone()[0])


def _forget_messages(database: sqlite3.Connection, through: int) -> int:
    if numbers := database.execute(OLD_MESSAGES, [through, PRUNE_BATCH]).fetchall():
        database.executemany("DELETE FROM messages WHERE number = ?", numbers)
        database.execute("UPDATE chain SET pruned = max(pruned, ?)", numbers[-1])
    return len(numbers)


def _forget_transactions(database: sqlite3.Connection, through: int) -> int:
    """They bear only the wall clock's time. One is old if that is before all that the clock has shown since."""
    if through < 0:
        return 0
    database.execute("DELETE FROM ages WHERE head < ?", [through])
    old = "SELECT id FROM transactions WHERE open = 0 AND time < min((SELECT min(time) FROM ages), ?) LIMIT ?"
    return database.execute(f"DELETE FROM transactions WHERE id IN ({old})", [time.time(), PRUNE_BATCH]).rowcount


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

    After damage they all raise it, until `check_room` has had the file repaired.
    """

    def __init__(self, state_dir: Path, limit: int) -> None:
        self._folder, self._limit = state_dir, limit
        self._file = OutboxFile(state_dir, MIN_FREE_BYTES)
        self._read_failure: StorageError | None = None
        self._retention = Retention()

    @property
    def head(self) -> Head | None:
        """The newest link that is on disk."""
        return self._file.head

    def close(self) -> None:
        """Waits for a repair to end."""
        self._file.close()

    def postpone_answer(self, transaction: str) -> None:
        """Notes, even on a full disk, that a transaction has had a result which could not be added. Never raises."""
        self._file.postpone_answer(transaction)

    def postpone_withdrawal(self, alert: Alert) -> None:
        """Keeps an alert that could not be added, even on a full disk, and adds it when it can. Never raises."""
        self._file.postpone_withdrawal(alert)

    def repair_now(self) -> str | None:
        """Inspects the whole file, and repairs it if need be. Returns what was lost. Only with no service."""
        self._file.repair_now()
        return self.untold_loss()

    def _check_room(self, database: sqlite3.Connection, reserve: int = 0) -> None:
        backlog = _backlog(database)
        if (waiting := backlog.queued + backlog.set_aside) >= self._limit + reserve:
            raise StorageError(f"the outbox is full with {waiting} undelivered messages; restore the broker")
        if not reserve and shutil.disk_usage(self._folder).free < MIN_FREE_BYTES:
            raise StorageError(f"{self._folder}: under {MIN_FREE_BYTES >> 20} MiB free; make room on the disk")

    def check_room(self) -> None:
        """Raises StorageError if a decision could not be added or delivered. Also starts inspections and repairs."""
        self._file.check_sound()
        failure, self._read_failure = self._read_failure, None
        with self._file.change(durable=True) as database:
            self._file.inspect_if_due()
            self._check_room(database)
        if failure:
            raise failure

    def untold_loss(self) -> str | None:
        """What a `record_lost` alert should say, until one has been added."""
        with self._file.access() as database:
            loss: str | None = database.execute("SELECT max(untold_loss) FROM chain").fetchone()[0]
        return loss

    def next_place(self) -> tuple[str, int]:
        """The epoch and sequence number for the next decision."""
        with self._file.access() as database:
            place = tables.read_place(database)
        return place.epoch, place.sequence + 1

    def add(self, decision: Decision | None, alerts: Collection[Alert] = ()) -> None:
        """All of them or none, and on disk when it returns. A decision also closes its transaction."""
        with self._file.change(durable=True) as database:
            self._check_room(database, 0 if decision else ALERT_RESERVE)
            if decision:
                database.execute("UPDATE gate SET sequence = ?", [decision.sequence])
                database.execute("UPDATE transactions SET open = 0 WHERE id = ?", [decision.transaction])
            if any(alert.kind == AlertKind.RECORD_LOST for alert in alerts):
                database.execute("UPDATE chain SET untold_loss = NULL")
            tables.append(database, [encode(message) for message in (decision, *alerts) if message])

    def knows_transaction(self, transaction: str) -> bool:
        """Writes nothing, so a full disk allows it."""
        if transaction in self._file.answered:
            return True
        with self._file.access() as database:
            return database.execute("SELECT 1 FROM transactions WHERE id = ?", [transaction]).fetchone() is not None

    def open_transaction(self, transaction: str) -> bool:
        """False if this id has been used before."""
        if self.knows_transaction(transaction):
            return False
        with self._file.change(durable=True) as database:
            self._check_room(database)
            database.execute("INSERT OR IGNORE INTO transactions VALUES (?, ?, 1)", [transaction, time.time()])
        return True

    def open_transactions(self) -> list[str]:
        """Those that have had no result."""
        with self._file.access() as database:
            rows = database.execute("SELECT id FROM transactions WHERE open = 1 ORDER BY time")
            return [transaction for (transaction,) in rows if transaction not in self._file.answered]

    def _entry(self, choice: str, *values: object) -> Entry | None:
        try:
            with self._file.access() as database:
                row = database.execute(f"SELECT number, topic, payload FROM {choice} LIMIT 1", values).fetchone()
                if row:
                    tables.check_message(row[0], row[2])
        except StorageError as error:
            self._read_failure = None if self._file.damaged else error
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
        with self._file.change() as database:
            database.execute(change, [topic, through])

    def set_aside(self, entry: Entry) -> None:
        with self._file.change(durable=True) as database:
            database.execute("UPDATE messages SET state = 'set_aside' WHERE number = ?", [entry.number])

    def requeue_set_aside(self) -> int:
        """Queues them again in their old places, and counts them. Only while no client is running."""
        with self._file.change(durable=True) as database:
            return database.execute("UPDATE messages SET state = 'queued' WHERE state = 'set_aside'").rowcount

    def erase(self, device: str, transaction: str) -> int:
        """Takes a transaction's id out of the file, and counts the messages that had it. Only with no service."""
        with self._file.change(durable=True) as database:
            count = erase_transaction(database, device, transaction)
        with self._file.access() as database:
            wipe_free_space(database)
        return count

    def backlog(self) -> Backlog:
        with self._file.access() as database:
            return _backlog(database)

    def prune(self, keep_s: float) -> None:
        """Forgets one batch of the delivered messages and closed transactions that are older than this."""
        if self._retention.due(keep_s):
            with self._file.change() as database:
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
