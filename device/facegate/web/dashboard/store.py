"""What the dashboard remembers: hourly tallies and not the decisions, so that a page costs the same at any traffic."""

import itertools
import sqlite3
import time
from pathlib import Path

from pydantic import ValidationError

from facegate.decision.verdict import Decision
from facegate.files import open_database
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS, Alert, Health, Status

FILE_NAME = "dashboard.sqlite"
FORMAT = 1
FLEET = ""  # in place of a device, in the rows that sum over all of them
BINS = 20
KEEP_S = 7 * 86_400
MAX_MESSAGE_BYTES = 64 << 10  # a decision has about 600
MAX_NAME_LENGTH = 256
MAX_CUES = 16  # a gate names its own, and each adds rows
MAX_SEQUENCE = 1 << 62

TABLES = """
CREATE TABLE dashboard (id TEXT NOT NULL, duplicates INTEGER NOT NULL, unreadable INTEGER NOT NULL);
INSERT INTO dashboard VALUES (lower(hex(randomblob(8))), 0, 0);
CREATE TABLE gates (device TEXT PRIMARY KEY, status TEXT, health BLOB, heard_at REAL) WITHOUT ROWID;
CREATE TABLE seen (device TEXT, id TEXT, time REAL, PRIMARY KEY (device, id)) WITHOUT ROWID;
CREATE INDEX seen_age ON seen (time);
CREATE TABLE runs (device TEXT, epoch TEXT, first INTEGER, last INTEGER, PRIMARY KEY (device, epoch, first))
    WITHOUT ROWID;
CREATE TABLE totals (device TEXT, source TEXT, outcome TEXT, count INTEGER, PRIMARY KEY (device, source, outcome))
    WITHOUT ROWID;
CREATE TABLE tallies (
    source TEXT, hour INTEGER, device TEXT, decisions INTEGER, alarms INTEGER, referrals INTEGER,
    PRIMARY KEY (source, hour, device)
) WITHOUT ROWID;
CREATE TABLE scores (
    device TEXT, source TEXT, hour INTEGER, name TEXT, bin INTEGER, count INTEGER,
    PRIMARY KEY (device, source, hour, name, bin)
) WITHOUT ROWID;
CREATE TABLE alerts (device TEXT, id TEXT, time REAL, kind TEXT, state TEXT, detail TEXT, UNIQUE (device, id));
CREATE INDEX alert_age ON alerts (time);
CREATE INDEX alerts_of_gate ON alerts (device, time)
"""


def hour_of(time_s: float) -> int:
    return int(time_s // 3600)


class Store:
    """One for each thread. Changes are on disk after `with store.database:` ends."""

    def __init__(self, state_dir: Path) -> None:
        self.database: sqlite3.Connection = open_database(state_dir / FILE_NAME, TABLES, FORMAT)

    def close(self) -> None:
        self.database.close()

    @property
    def id(self) -> str:
        return str(self.database.execute("SELECT id FROM dashboard").fetchone()[0])

    def take_in(self, topic: str, payload: bytes) -> None:
        """Counts a duplicate or an unreadable message, and otherwise ignores it."""
        _, device, name = topic.split("/")
        try:
            if not (0 < len(device) <= MAX_NAME_LENGTH and len(payload) <= MAX_MESSAGE_BYTES):
                raise ValueError
            fresh = self._dispatch(device, name, payload)
        except (ValidationError, ValueError):
            self.database.execute("UPDATE dashboard SET unreadable = unreadable + 1")
        else:
            if not fresh:
                self.database.execute("UPDATE dashboard SET duplicates = duplicates + 1")

    def _dispatch(self, device: str, name: str, payload: bytes) -> bool:
        if name == DECISION.name:
            return self._decision(device, Decision.model_validate_json(payload))
        if name == ALERT.name:
            return self._alert(device, Alert.model_validate_json(payload))
        if not payload:  # an operator cleared the retained message of a retired gate
            self.database.execute("DELETE FROM gates WHERE device = ?", [device])
        elif name == STATUS.name:
            self._update_gate(device, "status", Status(payload.decode()))
        elif name == HEALTH.name:
            Health.model_validate_json(payload)
            self._update_gate(device, "health", payload)
        return True

    def _update_gate(self, device: str, column: str, value: object) -> None:
        change = f"INSERT INTO gates (device, {column}, heard_at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
        self.database.execute(
            f"{change} SET {column} = excluded.{column}, heard_at = excluded.heard_at", [device, value, time.time()]
        )

    def _alert(self, device: str, alert: Alert) -> bool:
        row = [device, alert.id, min(alert.time.timestamp(), time.time()), alert.kind, alert.state, alert.detail]
        return self.database.execute("INSERT OR IGNORE INTO alerts VALUES (?, ?, ?, ?, ?, ?)", row).rowcount == 1

    def _decision(self, device: str, decision: Decision) -> bool:
        if decision.sequence > MAX_SEQUENCE:
            raise ValueError
        execute, time_s = self.database.execute, min(decision.time.timestamp(), time.time())
        new_id = execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", [device, decision.id, time_s]).rowcount == 1
        if not new_id:
            return False
        if not self._extend_run(device, decision.epoch, decision.sequence) and time_s < time.time() - KEEP_S:
            return False  # too old for its id to have been kept
        hour, source, outcome = hour_of(time_s), decision.source, decision.outcome
        alarm, referral = outcome == "attack", outcome == "undetermined"
        count = "ON CONFLICT DO UPDATE SET count = count + 1"
        execute("INSERT OR IGNORE INTO gates (device) VALUES (?)", [device])
        execute(f"INSERT INTO totals VALUES (?, ?, ?, 1) {count}", [device, source, outcome])
        execute(
            "INSERT INTO tallies VALUES (?, ?, ?, 1, ?, ?) ON CONFLICT DO UPDATE SET decisions = decisions + 1,"
            " alarms = alarms + excluded.alarms, referrals = referrals + excluded.referrals",
            [source, hour, device, alarm, referral],
        )
        scores = {"pad": decision.pad.score} | decision.morph.scores
        scores |= {f"cue {name}": score for name, score in itertools.islice(decision.pad.cues, MAX_CUES)}
        rows = [
            (owner, source, hour, name, min(int(score * BINS), BINS - 1))
            for name, score in scores.items()
            if score is not None
            for owner in (device, FLEET)
        ]
        self.database.executemany(f"INSERT INTO scores VALUES (?, ?, ?, ?, ?, 1) {count}", rows)
        return True

    def _extend_run(self, device: str, epoch: str, sequence: int) -> bool:
        """Keeps sequence numbers as unbroken runs, with the gaps between them. False if a run holds this one."""
        execute, stream = self.database.execute, "device = ? AND epoch = ?"
        query = f"SELECT first, last FROM runs WHERE {stream} AND first <= ? ORDER BY first DESC LIMIT 1"
        before = execute(query, [device, epoch, sequence]).fetchone()
        if before and sequence <= before[1]:
            return False
        first = before[0] if before and before[1] == sequence - 1 else sequence
        after = execute(f"DELETE FROM runs WHERE {stream} AND first = ? RETURNING last", [device, epoch, sequence + 1])
        last = max([sequence, *(row[0] for row in after)])
        execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", [device, epoch, first, last])
        return True

    def prune(self) -> None:
        oldest_s = time.time() - KEEP_S
        for table in ("seen", "alerts"):
            self.database.execute(f"DELETE FROM {table} WHERE time < ?", [oldest_s])
        for table in ("tallies", "scores"):
            self.database.execute(f"DELETE FROM {table} WHERE hour < ?", [hour_of(oldest_s)])
