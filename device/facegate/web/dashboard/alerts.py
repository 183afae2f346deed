"""Finding alerts, and acknowledging them."""

import json
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

OPEN = "acknowledged_at IS NULL AND state != 'cleared'"  # that a fault has gone asks nothing of anyone
SHOWING = {"open": OPEN, "acknowledged": "acknowledged_at IS NOT NULL", "all": "1"}


class KeptAlert(NamedTuple):
    rowid: int
    device: str
    time: float
    kind: str
    state: str
    detail: str
    decision: str | None
    urgent: bool
    acknowledged_at: float | None
    acknowledged_by: str | None
    note: str | None
    payload: bytes | None

    @property
    def open(self) -> bool:
        return self.acknowledged_at is None and self.state != "cleared"


@dataclass(frozen=True)
class AlertFilter:
    source: str
    """An alert from a gate whose source has never been heard shows under every source."""
    device: str = ""
    kind: str = ""
    show: str = "open"

    @property
    def condition(self) -> str:
        named = [f"{column} = :{column}" for column in ("device", "kind") if getattr(self, column)]
        return " AND ".join(["coalesce(source, :source) = :source", SHOWING[self.show], *named])


def _select(database: sqlite3.Connection, rest: str, values: dict[str, object]) -> list[KeptAlert]:
    rows = database.execute(f"SELECT {', '.join(KeptAlert._fields)} FROM alerts {rest}", values)
    return [KeptAlert(*row) for row in rows]


def find(database: sqlite3.Connection, wanted: AlertFilter, limit: int, offset: int = 0) -> list[KeptAlert]:
    """The latest first, except that no number of other alerts can push an open urgent one down."""
    order = f"ORDER BY {'urgent DESC, ' * (wanted.show == 'open')}time DESC"
    page = f"SELECT rowid FROM alerts INDEXED BY alerts_by_urgency WHERE {wanted.condition} {order}"
    return _select(database, f"WHERE rowid IN ({page} LIMIT {limit} OFFSET {offset}) {order}", asdict(wanted))


def count_by_kind(database: sqlite3.Connection, wanted: AlertFilter) -> dict[str, int]:
    query = f"SELECT kind, count(*) FROM alerts INDEXED BY alerts_by_kind WHERE {wanted.condition} GROUP BY kind"
    return dict(database.execute(query, asdict(wanted)))


def get(database: sqlite3.Connection, number: int) -> KeptAlert | None:
    return next(iter(_select(database, "WHERE rowid = :number", {"number": number})), None)


def of_decision(database: sqlite3.Connection, device: str, decision_id: str) -> list[KeptAlert]:
    return _select(database, "WHERE device = :device AND decision = :id", {"device": device, "id": decision_id})


def newest_number(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(rowid), 0) FROM alerts").fetchone()[0])


def numbers_up_to(database: sqlite3.Connection, wanted: AlertFilter, newest: int) -> list[int]:
    """Leaves out what has come since a page was drawn, which nobody has seen."""
    query = f"SELECT rowid FROM alerts WHERE {wanted.condition} AND rowid <= {newest:d}"
    return [number for (number,) in database.execute(query, asdict(wanted))]


def acknowledge(database: sqlite3.Connection, numbers: Sequence[int], user: str, note: str) -> None:
    """The first acknowledgement stands."""
    query = f"UPDATE alerts SET acknowledged_at = ?, acknowledged_by = ?, note = ? WHERE {OPEN}"
    values = [time.time(), user, note, json.dumps(numbers)]
    database.execute(f"{query} AND rowid IN (SELECT value FROM json_each(?))", values)
