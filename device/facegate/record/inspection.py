"""Looks for damage in the parts of the outbox that nothing is reading just now."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path

from facegate.record.marker import has_record, read_marker
from facegate.record.tables import (
    FILE_NAME,
    Damage,
    Place,
    check_message,
    is_chained,
    read_place,
    snapshot,
)

MIN_PAUSE_S = 2.0
PAUSE_FACTOR = 200  # times an inspection's own length, so that inspections take half a percent of a core
MESSAGES_PER_INSPECTION = 500  # hashing them holds the interpreter for some 15 ms

log = logging.getLogger(__name__)


def check_not_behind(place: Place, reached: Place | None) -> None:
    if reached and place.epoch == reached.epoch and place.head.number < reached.head.number:
        raise Damage(f"ends at message {place.head.number}, though it had reached {reached.head.number}")


def _check_pages(database: sqlite3.Connection) -> None:
    (finding,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if finding != "ok":
        raise Damage(f"is damaged ({finding.splitlines()[-1]})")


def _check_count(database: sqlite3.Connection, place: Place) -> None:
    present, lost = database.execute(
        "SELECT (SELECT count(*) FROM messages WHERE number > :pruned AND number <= :head),"
        " (SELECT total(last - max(first - 1, :pruned)) FROM lost WHERE last > :pruned)",
        {"pruned": place.pruned, "head": place.head.number},
    ).fetchone()
    if (missing := place.head.number - place.pruned - present - int(lost)) > 0:
        raise Damage(f"lacks {missing} of its messages")


def inspect(state_dir: Path, after: int = 0, count: int = -1) -> int:
    """Checks every page, and the hashes of `count` messages above `after`, or of all. Raises Damage.

    Returns the `after` with which to go on.
    """
    if not has_record(state_dir):
        return 0
    reached = read_marker(state_dir).place  # first, since a running service moves both on
    with snapshot(state_dir / FILE_NAME) as database:
        _check_pages(database)
        place = read_place(database, chained := is_chained(database))
        check_not_behind(place, reached)
        if chained:
            _check_count(database, place)
        query = "SELECT number, payload FROM messages WHERE number > ? AND number <= ? ORDER BY number LIMIT ?"
        number = place.head.number
        for number, payload in database.execute(query, [after, place.head.number, count]):
            check_message(number, payload)
    return number if number < place.head.number else 0


class Inspector:
    """Inspects on a thread of its own, since a full outbox takes seconds."""

    def __init__(self, state_dir: Path, on_damage: Callable[[Damage], None]) -> None:
        self._state_dir, self._on_damage = state_dir, on_damage
        self._thread: threading.Thread | None = None
        self._due_at, self._after = 0.0, 0

    def run_if_due(self) -> None:
        if time.monotonic() >= self._due_at and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._run, name="Inspector", daemon=True)
            self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        began = time.thread_time()
        try:
            self._after = inspect(self._state_dir, self._after, MESSAGES_PER_INSPECTION)
        except Damage as damage:
            self._on_damage(damage)
        except Exception as error:
            log.warning("the outbox could not be inspected: %s", error)
        self._due_at = time.monotonic() + max(MIN_PAUSE_S, PAUSE_FACTOR * (time.thread_time() - began))
