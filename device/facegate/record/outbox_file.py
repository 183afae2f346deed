"""The outbox's open file: it takes turns between threads, keeps the marker, and has any damage repaired."""

import contextlib
import logging
import sqlite3
import threading
import time
from collections.abc import Container, Iterator
from pathlib import Path

from facegate.files import atomically
from facegate.record import tables
from facegate.record.alerts import Alert, encode
from facegate.record.chain import Head
from facegate.record.inspection import Inspector, check_not_behind, inspect
from facegate.record.marker import Marker, has_record, read_marker, write_marker
from facegate.record.repair import note_loss, repair, rescue
from facegate.record.tables import FILE_NAME, Damage

LOCK_WAIT_MS = 50  # well inside the margin by which a result precedes its deadline
REPAIR_RETRY_S = 5.0
FIRST_ANSWERED, LAST_ANSWERED = 10, 600  # the starts of a second and of a minute; an older one cannot come again

log = logging.getLogger(__name__)


class StorageError(Exception):
    """The outbox cannot be written or read just now."""


class OutboxFile:
    """Opens at its first use. Once a thread has met damage, every use fails until `check_sound` has had it repaired.

    A repair leaves `spare_bytes` free on the disk.
    """

    def __init__(self, state_dir: Path, spare_bytes: int) -> None:
        self._folder, self._path, self._spare_bytes = state_dir, state_dir / FILE_NAME, spare_bytes
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._opened: tuple[int, ...] = ()
        self._marker = Marker()
        with contextlib.suppress(OSError):  # the first use of the outbox then reports it
            self._marker = read_marker(state_dir)
        self._lock_wait_ms = LOCK_WAIT_MS
        self._damage: Damage | None = None
        self._repairer: threading.Thread | None = None
        self._repaired = False
        self._repair_at: float | None = None
        self._repair_news = "it is being repaired"
        self._inspector = Inspector(state_dir, self._note_damage)

    @property
    def head(self) -> Head | None:
        return self._marker.place.head if self._marker.place else None

    @property
    def damaged(self) -> bool:
        return self._damage is not None

    @property
    def answered(self) -> Container[str]:
        """The transactions whose results are not in the file."""
        return self._marker.answered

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
    def access(self) -> Iterator[sqlite3.Connection]:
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
    def change(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. What is not `durable` can be undone by a power cut, which at worst repeats a message.

        Another program's lock is waited for once, and then not again until it has gone, so that waits do not add up.
        """
        with self.access() as database:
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
        with self._lock:
            answered = self._marker.answered
            answered.append(transaction)
            del answered[FIRST_ANSWERED:-LAST_ANSWERED]  # the first may be open in the file
            self._save_marker(durable=True)

    def postpone_withdrawal(self, alert: Alert) -> None:
        with self._lock:
            self._marker.withdrawals.append(alert)
            self._save_marker(durable=True)

    def close(self) -> None:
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
            repair(self._path, damage, self._marker.place, self._spare_bytes)
        except Exception as error:
            self._repair_news, self._repair_at = f"its repair failed: {error}", time.monotonic() + REPAIR_RETRY_S
        else:
            self._repaired = True
            self._repair_news, self._repair_at, self._damage = "it is being repaired", None, None

    def repair_now(self) -> None:
        with contextlib.suppress(StorageError), self.access():
            inspect(self._folder)
        if self._damage:
            self._repair(self._damage)

    def check_sound(self) -> None:
        """Raises StorageError for as long as there is damage, and starts its repair."""
        with self._lock:
            if damage := self._damage:
                error = self._damage_error()
                self._repair_if_due(damage)
                raise error

    def inspect_if_due(self) -> None:
        self._inspector.run_if_due()

    def _repair_if_due(self, damage: Damage) -> None:
        if self._repair_at is None:  # not before the next call, so that health shows even the shortest fault
            self._repair_at = time.monotonic()
        elif time.monotonic() >= self._repair_at and not (self._repairer and self._repairer.is_alive()):
            self._repairer = threading.Thread(target=self._repair, args=[damage], name="Repair", daemon=True)
            self._repairer.start()
