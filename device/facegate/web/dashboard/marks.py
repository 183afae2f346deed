"""What officers found when they checked a referred traveller."""

import itertools
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from facegate.decision.verdict import Outcome
from facegate.record.chain import Fields
from facegate.record.history import csv_lines
from facegate.web.dashboard import decisions, rates
from facegate.web.dashboard.store import hour_of

CSV_COLUMNS = (
    *("time", "id", "device", "transaction", "source", "outcome", "reasons"),
    *("mark.finding", "mark.by", "mark.time", "mark.note"),
)
LINES_AT_ONCE = 500

Finding = Literal["genuine", "confirmed"]


class Mark(NamedTuple):
    """Holds enough of its decision to outlive it."""

    time: float
    device: str
    source: str
    decision: str
    transaction_id: str | None
    outcome: str
    reasons: str
    mark: str
    marked_by: str
    marked_at: float
    note: str


COLUMNS = ", ".join(Mark._fields)


def set_mark(
    database: sqlite3.Connection, kept: decisions.KeptDecision, finding: Finding, user: str, note: str
) -> None:
    """A later mark replaces an earlier one in the figures. Both stay on record."""
    decision = kept.message
    group = "alarms" if decision.outcome == Outcome.ATTACK else "referrals"
    for mark, change in ((kept.mark, -1), (finding, 1)):
        if mark:
            counted = rates.Tally(**{f"{mark}_{group}": change})
            rates.add(database, decision.source, hour_of(kept.time_s), kept.device, counted)
    decisions.set_mark(database, kept, finding)
    database.execute("UPDATE marks SET replaced = 1 WHERE key = ?", [kept.key])
    about = decision.source, decision.id, decision.transaction, decision.outcome, " ".join(decision.reasons)
    row = Mark(kept.time_s, kept.device, *about, finding, user, time.time(), note)
    database.execute(f"INSERT INTO marks (key, {COLUMNS}) VALUES (?{', ?' * len(row)})", [kept.key, *row])


def history(database: sqlite3.Connection, key: int) -> list[Mark]:
    """The mark that counts comes first."""
    rows = database.execute(f"SELECT {COLUMNS} FROM marks WHERE key = ? ORDER BY rowid DESC", [key])
    return [Mark(*row) for row in rows]


def standing(database: sqlite3.Connection, source: str, devices: Sequence[str] | None) -> Iterator[Mark]:
    """Each marked decision once, the oldest first."""
    chosen = "(?2 = 'null' OR device IN (SELECT value FROM json_each(?2)))"
    query = f"SELECT {COLUMNS} FROM marks WHERE source = ?1 AND {chosen} AND NOT replaced ORDER BY time"
    return (Mark(*row) for row in database.execute(query, [source, json.dumps(devices)]))


def as_csv(marks: Iterable[Mark]) -> Iterator[str]:
    """A decision's columns are named as in `facegate history`. It comes in pieces, since there can be millions."""

    def fields(mark: Mark) -> Fields:
        given = {"finding": mark.mark, "by": mark.marked_by, "time": _iso(mark.marked_at), "note": mark.note}
        about = {"time": _iso(mark.time), "id": mark.decision, "transaction": mark.transaction_id}
        return mark._asdict() | about | {"mark": given}

    lines = csv_lines(map(fields, marks), CSV_COLUMNS)
    yield "\N{BYTE ORDER MARK}"  # without it, a spreadsheet misreads accents
    while piece := "".join(itertools.islice(lines, LINES_AT_ONCE)):
        yield piece


def _iso(time_s: float) -> str:
    return datetime.fromtimestamp(time_s, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
