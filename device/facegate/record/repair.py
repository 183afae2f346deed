"""Makes a sound outbox from all that can be read of a damaged one, and keeps the damaged one."""

import contextlib
import itertools
import os
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facegate.files import atomically, give_to_owner_of
from facegate.record.chain import BrokenLink, Head, checked, parse, time_s, topic_of
from facegate.record.pages import stored_messages
from facegate.record.tables import (
    Damage,
    Place,
    chain_late,
    connect,
    is_chained,
    read_place,
    snapshot,
    write_ahead_log,
)

KEPT_PREFIX = "outbox-damaged-"
MAX_NAMED_GAPS = 10

# Of two copies of a message, the one that was delivered is the later.
INSERT = """
INSERT INTO {} VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET state = 'delivered' WHERE excluded.state = 'delivered' AND excluded.payload = payload
"""


def kept_files(state_dir: Path) -> list[Path]:
    return sorted(state_dir.glob(f"{KEPT_PREFIX}*"))


def _free_name(state_dir: Path) -> Path:
    names = (state_dir / f"{KEPT_PREFIX}{count}.sqlite" for count in itertools.count(1))
    return next(name for name in names if not name.exists() and not write_ahead_log(name).exists())


def rescue(database: sqlite3.Connection, state_dir: Path) -> None:
    """Copies a file that was deleted while open, and so can be read only through this connection."""
    with (
        contextlib.suppress(sqlite3.Error, OSError),
        atomically(_rescued(state_dir)) as draft,
        contextlib.closing(sqlite3.connect(draft)) as copy,
    ):
        database.backup(copy)


def _rescued(state_dir: Path) -> Path:
    return state_dir / f"{KEPT_PREFIX}rescued.sqlite"


def _readable(path: Path, query: str) -> Iterator[Any]:
    """The rows before the first that is damaged."""
    with contextlib.suppress(Damage, sqlite3.Error), snapshot(path) as database:
        yield from database.execute(query)


def _stored_place(path: Path) -> Place | None:
    with contextlib.suppress(Damage, sqlite3.Error), snapshot(path) as database:
        return read_place(database, is_chained(database))
    return None


def _copy_messages(source: Path, database: sqlite3.Connection) -> Head:
    """Leaves out those that fail their hash, and holds back those that have none. Returns the newest."""
    newest = Head()
    for number, payload, state in stored_messages(source):
        with contextlib.suppress(BrokenLink):
            table, fields = "unchained", parse(payload)
            if "chain" in fields:
                table, number = "messages", (head := checked(fields)).number
                newest = head if number > newest.number else newest
            database.execute(INSERT.format(table), [number, topic_of(fields), time_s(fields), payload, state])
            if transaction := fields.get("transaction"):
                database.execute(
                    "INSERT OR REPLACE INTO transactions VALUES (?, ?, 0)", [str(transaction), time_s(fields)]
                )
    return newest


def _copy_the_rest(source: Path, database: sqlite3.Connection) -> None:
    for table in ("transactions", "ages"):
        rows = _readable(source, f"SELECT * FROM {table}")
        database.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)", rows)
    for row in _readable(source, "SELECT keep_s, running_s, untold_loss FROM chain WHERE running_s NOT NULL"):
        database.execute("UPDATE chain SET keep_s = ?, running_s = ?, untold_loss = ?", row)
    database.execute("UPDATE chain SET running_s = max(running_s, (SELECT ifnull(max(running_s), 0) FROM ages))")


def _gaps(database: sqlite3.Connection, table: str, after: int, through: int) -> Iterator[tuple[int, int]]:
    numbers = database.execute(f"SELECT number FROM {table} WHERE number > ? ORDER BY number", [after])
    for before, number in itertools.pairwise(itertools.chain([after], (row[0] for row in numbers), [through + 1])):
        if number > before + 1:
            yield before + 1, number - 1


def _describe(gaps: list[tuple[int, int]]) -> str:
    spans = ", ".join(f"{first} to {last}" if last > first else str(first) for first, last in gaps[:MAX_NAMED_GAPS])
    count = sum(last - first + 1 for first, last in gaps)
    return f"{count} messages are lost (numbers {spans}{' and more' if len(gaps) > MAX_NAMED_GAPS else ''})"


def _fill(database: sqlite3.Connection, sources: list[Path], reached: Place | None) -> list[str]:
    """Returns what an operator must be told."""
    database.execute("CREATE TABLE unchained (number INTEGER PRIMARY KEY, topic, time, payload, state)")
    newest = [_copy_messages(source, database) for source in sources]
    for source in sources:
        _copy_the_rest(source, database)
    stored = max(filter(None, map(_stored_place, sources)), key=lambda place: place.head.number, default=None)
    places = [place for place in (stored, reached) if place]
    head = max([*(place.head for place in places), *newest], key=lambda head: head.number)
    (oldest,) = database.execute("SELECT ifnull(min(number), 1) FROM messages").fetchone()
    pruned = max((place.pruned for place in places), default=oldest - 1)
    database.execute("DELETE FROM messages WHERE state = 'delivered' AND number <= ?", [pruned])
    database.execute("UPDATE chain SET head = ?, hash = ?, pruned = ?", [head.number, head.hash, pruned])

    gaps = list(_gaps(database, "messages", pruned, head.number))
    database.executemany("INSERT INTO lost VALUES (?, ?)", gaps)
    told = [span for source in sources for span in _readable(source, "SELECT first, last FROM lost")]
    gaps = [gap for gap in gaps if not any(first <= gap[0] and gap[1] <= last for first, last in told)]
    news = [_describe(gaps)] if gaps else []

    # A row without a link is from release 0.1.0 if it comes after the head. Below it, its link was stripped.
    after = stored.head.number if stored else head.number
    late = database.execute(
        "INSERT INTO messages SELECT number + ?, topic, time, payload, state FROM unchained WHERE number > ?",
        [head.number - after, after],
    ).rowcount
    database.execute("DROP TABLE unchained")
    if late or not head.number:
        news.append(f"{late} messages without a link were saved, and any others are lost")
    if stored and stored.head == head:
        database.execute("UPDATE gate SET epoch = ?, sequence = ?", [stored.epoch, stored.sequence])
    else:  # the last sequence number is in doubt, and none may be used twice
        old = f" follows {places[-1].epoch}, which had reached sequence {places[-1].sequence}" if places else " begins"
        news.append(f"epoch {read_place(database).epoch}{old}")
    database.execute(
        "UPDATE gate SET (queued, set_aside) ="
        " (SELECT total(state = 'queued'), total(state = 'set_aside') FROM messages)"
    )
    return news if gaps or late or not head.number else ["no message is lost", *news]


def note_loss(database: sqlite3.Connection, text: str) -> None:
    """It stays in the file until its alert does, so that no crash can silence it."""
    database.execute("UPDATE chain SET untold_loss = ifnull(untold_loss || '. ', '') || ?", [text])


def repair(path: Path, damage: Damage, reached: Place | None, spare_bytes: int) -> None:
    """`reached` is how far the record is known to have come. No connection may have the file open."""
    folder, log = path.parent, write_ahead_log(path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for abandoned in folder.glob(f".writing-*/{path.name}"):
        shutil.rmtree(abandoned.parent)
    sources, kept = [_rescued(folder), path], _free_name(folder)
    needed = spare_bytes + max((file.stat().st_size for file in sources if file.exists()), default=0)
    if shutil.disk_usage(folder).free < needed:
        raise OSError(f"a repair needs {needed >> 20} MiB free; make room on the disk")
    with atomically(path) as draft:
        with contextlib.closing(connect(draft)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            with database:
                news = _fill(database, sources, reached)
                keeping = {old: new for old, new in [(path, kept), (log, write_ahead_log(kept))] if _holds_data(old)}
                where = [f"what was left of it is kept as {kept.name}"] if keeping else []
                note_loss(database, "; ".join([f"the outbox {damage}", *news, *where]))
            chain_late(database)
        give_to_owner_of(folder, draft)
        for old, new in keeping.items():
            os.link(old, new)
        for file in (log, path.with_name(f"{path.name}-shm")):
            file.unlink(missing_ok=True)
    for file in folder.glob(f"{_rescued(folder).name}*"):
        file.unlink()


def _holds_data(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
