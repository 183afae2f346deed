"""The gates as they are now."""

import sqlite3
import time
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import get_args

from facegate.config import SourceKind
from facegate.messaging.messages import Status
from facegate.web.dashboard import rates
from facegate.web.dashboard.heard import HeardHealth

SILENT_S = 35.0  # three health messages missed
SOURCES: tuple[str, ...] = get_args(SourceKind)
STATES = ("fault", "offline", "silent", "stopped", "unknown", "ready", "retired")  # the most urgent first
UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"})


@dataclass
class GateView:
    device: str
    state: str
    source: str | None = None
    health: HeardHealth | None = None
    heard_at: float | None = None
    tally: rates.Tally = field(default_factory=rates.Tally)
    gaps: list[tuple[int, int]] = field(default_factory=list)

    @property
    def missing(self) -> int:
        return sum(last - first + 1 for first, last in self.gaps)

    @property
    def urgency(self) -> tuple[int, int, float, str]:
        shares = [rate.share for rate in (self.tally.alarm_rate, self.tally.referral_rate) if rate.over_limit]
        return state_rank(self.state), -self.missing, -max(shares, default=0), self.device


def state_rank(state: str) -> int:
    """A state that is newer than this dashboard comes first."""
    return STATES.index(state) if state in STATES else -1


def _state(status: str | None, health: HeardHealth | None, heard_at: float | None) -> str:
    if status != Status.ONLINE:
        return status or "unknown"
    if heard_at is not None and time.time() - heard_at > SILENT_S:
        return "silent"
    return health.state if health else "unknown"


def sources(database: sqlite3.Connection, device: str = "") -> list[str]:
    """Those of the present gates, or of that one, then any others that have been heard. Cameras lead each group."""

    def of(table: str) -> list[str]:
        query = f"SELECT DISTINCT source FROM {table} WHERE source IS NOT NULL AND ? IN ('', device) ORDER BY source"
        found = [source for (source,) in database.execute(query, [device])]
        return sorted(found, key=lambda source: source not in SOURCES)

    return list(dict.fromkeys([*of("gates"), *of("totals")])) or [SOURCES[0]]


def present_gates(database: sqlite3.Connection, connected: bool) -> dict[str, GateView]:
    """Those not retired, of every source and without figures. With no broker, nothing is known of their state."""
    views = {}
    for device, status, payload, heard_at, source in database.execute(
        "SELECT device, status, health, heard_at, source FROM gates"
    ):
        health = HeardHealth.model_validate_json(payload) if payload else None
        state = _state(status, health, heard_at) if connected else "unknown"
        views[device] = GateView(device, state, source, health, heard_at)
    gaps = "SELECT device, lag(last) OVER (PARTITION BY device, epoch ORDER BY first) + 1, first - 1 FROM runs"
    for device, first, last in database.execute(gaps):
        if first and device in views:
            views[device].gaps.append((first, last))
    return views


def gates(
    database: sqlite3.Connection, source: str, connected: bool, figures_of: Sequence[str] | None = None
) -> list[GateView]:
    """One source's gates with their last 24 hours, the most urgent first.

    A gate that has gone, or has changed to another source, stays as `retired` for as long as it has figures here.
    `figures_of` spares the adding up of all other gates.
    """
    views = {name: gate for name, gate in present_gates(database, connected).items() if gate.source in (source, None)}
    for device, tally in rates.by_gate(database, source, rates.last_hours(rates.DAY_HOURS), figures_of).items():
        views.setdefault(device, GateView(device, "retired")).tally = tally
    return sorted(views.values(), key=lambda view: view.urgency)


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold().translate(UNDECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def matching(views: Iterable[GateView], search: str) -> list[GateView]:
    """Those whose name holds `search`, whatever the case and the accents."""
    wanted = _plain(search)
    return [view for view in views if not wanted or wanted in _plain(view.device)]


def last_health(database: sqlite3.Connection, device: str) -> bytes | None:
    row = database.execute("SELECT health FROM gates WHERE device = ?", [device]).fetchone()
    return row[0] if row else None


def last_heard_at(database: sqlite3.Connection) -> float | None:
    heard_at: float | None = database.execute("SELECT max(heard_at) FROM gates").fetchone()[0]
    return heard_at


def discarded(database: sqlite3.Connection) -> dict[str, int]:
    duplicates, unreadable = database.execute("SELECT duplicates, unreadable FROM dashboard").fetchone()
    return {"duplicate": duplicates, "unreadable": unreadable}
