"""The fleet as it is now, read from the store for the page and the metrics."""

import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime

from facegate.messaging.messages import Health, Status
from facegate.web.dashboard.store import BINS, FLEET, hour_of

RATE_LIMIT = 0.02  # BSI TR-03121-3
MIN_DECISIONS = 50  # below this, a single alarm would be over the limit
WINDOW_HOURS = 24
SILENT_S = 35.0  # three health messages missed
ALERTS_SHOWN = 25
SOURCES = ("camera", "recording", "simulated")
STATES = ("fault", "offline", "silent", "stopped", "unknown", "ready")  # the most urgent first


@dataclass(frozen=True)
class Rate:
    count: int = 0
    of: int = 0

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def over_limit(self) -> bool:
        return self.of >= MIN_DECISIONS and self.share > RATE_LIMIT


@dataclass
class GateView:
    device: str
    state: str
    health: Health | None
    alarms: Rate = Rate()
    referrals: Rate = Rate()
    gaps: list[tuple[int, int]] = field(default_factory=list)

    @property
    def missing(self) -> int:
        return sum(last - first + 1 for first, last in self.gaps)

    @property
    def urgency(self) -> tuple[int, int, float, str]:
        worst_share = max((rate.share for rate in (self.alarms, self.referrals) if rate.over_limit), default=0)
        return STATES.index(self.state), -self.missing, -worst_share, self.device


@dataclass(frozen=True)
class AlertView:
    device: str
    time: datetime
    kind: str
    state: str
    detail: str


def _first_hour() -> int:
    return hour_of(time.time()) - WINDOW_HOURS + 1


def _state(status: str | None, health: Health | None, heard_at: float | None) -> str:
    if status != Status.ONLINE:
        return status or "unknown"
    if time.time() - (heard_at or 0) > SILENT_S:
        return "silent"
    return health.state if health else "unknown"


def sources(database: sqlite3.Connection) -> list[str]:
    """The kinds of source with decisions in the window, cameras first. Their figures are never mixed."""
    query = "SELECT 1 FROM tallies WHERE source = ? AND hour >= ? LIMIT 1"
    return [source for source in SOURCES if database.execute(query, [source, _first_hour()]).fetchone()] or [SOURCES[0]]


def gates(database: sqlite3.Connection, source: str) -> list[GateView]:
    """Every gate, the most urgent first."""
    views = {}
    for device, status, payload, heard_at in database.execute("SELECT * FROM gates"):
        health = Health.model_validate_json(payload) if payload else None
        views[device] = GateView(device, _state(status, health, heard_at), health)
    tallies = "SELECT device, sum(decisions), sum(alarms), sum(referrals) FROM tallies WHERE source = ? AND hour >= ?"
    for device, decisions, alarms, referrals in database.execute(f"{tallies} GROUP BY device", [source, _first_hour()]):
        if device in views:
            views[device].alarms, views[device].referrals = Rate(alarms, decisions), Rate(referrals, decisions)
    gaps = "SELECT device, lag(last) OVER (PARTITION BY device, epoch ORDER BY first) + 1, first - 1 FROM runs"
    for device, first, last in database.execute(gaps):
        if first and device in views:
            views[device].gaps.append((first, last))
    return sorted(views.values(), key=lambda view: view.urgency)


def histograms(database: sqlite3.Connection, source: str, device: str = FLEET) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * BINS)
    query = "SELECT name, bin, count FROM scores WHERE device = ? AND source = ? AND hour >= ?"
    for name, index, count in database.execute(query, [device, source, _first_hour()]):
        counts[name][index] += count
    return dict(counts)


def alerts(database: sqlite3.Connection, device: str = FLEET) -> list[AlertView]:
    """The latest first."""
    condition, values = ("WHERE device = ?", [device]) if device else ("", [])
    query = f"SELECT device, time, kind, state, detail FROM alerts {condition} ORDER BY time DESC LIMIT {ALERTS_SHOWN}"
    rows = database.execute(query, values)
    return [AlertView(name, datetime.fromtimestamp(max(at, 0), UTC), *rest) for name, at, *rest in rows]


def discarded(database: sqlite3.Connection) -> dict[str, int]:
    duplicates, unreadable = database.execute("SELECT duplicates, unreadable FROM dashboard").fetchone()
    return {"duplicate": duplicates, "unreadable": unreadable}
