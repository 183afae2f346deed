"""The dashboard's database: its tables, and how long their rows are kept.

A page never adds up decisions. It reads hourly sums, and reaches single decisions through an index.
"""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from facegate.files import open_database, stored_format

FILE_NAME = "dashboard.sqlite"
FLEET = ""  # in place of a device, in the rows that sum over all of them
HOUR_S, DAY_S = 3600, 86_400
KEEP_S = 7 * DAY_S
KEEP_LONG_S = 90 * DAY_S  # officers' marks, and urgent alerts that nobody has acknowledged
PRUNE_BATCH = 500  # rows of a table in one transaction, so that messages and marks do not wait
WRITER_CACHE_KIB = 32 << 10  # holds the page at which each of 1,000 gates is adding to each table

FORMAT_1 = """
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

FORMAT_2 = """
ALTER TABLE gates ADD source TEXT;
ALTER TABLE gates ADD health_sent_at REAL;
ALTER TABLE gates ADD health_arrived_at REAL;
UPDATE gates SET source = coalesce(
    json_extract(CAST(health AS TEXT), '$.source'), (SELECT min(source) FROM totals WHERE device = gates.device)
);

ALTER TABLE tallies ADD genuine_alarms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD confirmed_alarms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD genuine_referrals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD confirmed_referrals INTEGER NOT NULL DEFAULT 0;
CREATE TABLE fleet_tallies (
    source TEXT, hour INTEGER, decisions INTEGER, alarms INTEGER, referrals INTEGER,
    genuine_alarms INTEGER DEFAULT 0, confirmed_alarms INTEGER DEFAULT 0,
    genuine_referrals INTEGER DEFAULT 0, confirmed_referrals INTEGER DEFAULT 0, PRIMARY KEY (source, hour)
) WITHOUT ROWID;
INSERT INTO fleet_tallies (source, hour, decisions, alarms, referrals)
    SELECT source, hour, sum(decisions), sum(alarms), sum(referrals) FROM tallies GROUP BY source, hour;
CREATE TABLE reason_tallies (
    source TEXT, hour INTEGER, device TEXT, reason TEXT, count INTEGER, PRIMARY KEY (source, hour, device, reason)
) WITHOUT ROWID;
CREATE TABLE counters (
    name TEXT, device TEXT, source TEXT, label TEXT, count REAL, PRIMARY KEY (name, device, source, label)
) WITHOUT ROWID;

ALTER TABLE alerts ADD source TEXT;
ALTER TABLE alerts ADD decision TEXT;
ALTER TABLE alerts ADD urgent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alerts ADD acknowledged_at REAL;
ALTER TABLE alerts ADD acknowledged_by TEXT;
ALTER TABLE alerts ADD note TEXT;
ALTER TABLE alerts ADD payload BLOB;
UPDATE alerts SET source = (SELECT source FROM gates WHERE device = alerts.device),
    urgent = kind IN ('attack', 'morph_suspected', 'reference_mismatch', 'live_morph');
CREATE INDEX alerts_of_decision ON alerts (device, decision);
CREATE INDEX alerts_by_urgency ON alerts (urgent, time, source, kind, device, state, acknowledged_at);
CREATE INDEX alerts_by_kind ON alerts (kind, source, device, state, acknowledged_at);

CREATE TABLE decisions (
    number INTEGER PRIMARY KEY, key INTEGER NOT NULL, transaction_key INTEGER, device TEXT, source TEXT, outcome TEXT,
    time_ms INTEGER, mark TEXT, packed BLOB
);
CREATE UNIQUE INDEX decisions_by_key ON decisions (key);
CREATE INDEX decisions_by_transaction ON decisions (transaction_key) WHERE transaction_key IS NOT NULL;
CREATE INDEX decisions_of_fleet ON decisions (source, outcome, time_ms, number, mark);
CREATE INDEX decisions_of_gate ON decisions (device, source, outcome, time_ms, number, mark);
CREATE TABLE decisions_by_reason (
    source TEXT, reason TEXT, time_ms INTEGER, number INTEGER, device TEXT, outcome TEXT, mark TEXT,
    PRIMARY KEY (source, reason, time_ms, number)
) WITHOUT ROWID;
CREATE TABLE samples (day INTEGER, device TEXT, payload BLOB, UNIQUE (day, device));
CREATE TABLE withdrawals (key INTEGER PRIMARY KEY, time REAL, reason TEXT);
CREATE INDEX withdrawal_age ON withdrawals (time);

CREATE TABLE marks (
    key INTEGER, source TEXT, time REAL, device TEXT, decision TEXT, transaction_id TEXT, outcome TEXT, reasons TEXT,
    mark TEXT, marked_by TEXT, marked_at REAL, note TEXT, replaced INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX marks_of_decision ON marks (key);
CREATE INDEX mark_age ON marks (time)
"""

FORMAT_3 = """
CREATE TABLE commits (key INTEGER PRIMARY KEY, time REAL);
CREATE INDEX commit_age ON commits (time)
"""

FORMATS = (FORMAT_1, FORMAT_2, FORMAT_3)  # each adds to the one before
FORMAT = len(FORMATS)

_SOURCES = "source IN (SELECT source FROM totals)"
_OUTCOMES = f"{_SOURCES} AND outcome IN (SELECT outcome FROM totals)"
_REASONS = f"{_SOURCES} AND reason IN (SELECT label FROM counters WHERE name = 'reasons')"
_OWNERS = f"{_SOURCES} AND device IN (SELECT device FROM totals UNION SELECT '{FLEET}')"
_DONE_WITH = "time < :long_ago OR NOT urgent OR acknowledged_at < :oldest"
EXPIRED = {  # each table's key, and a condition that names the leading columns of an index so that nothing is scanned
    "decisions_by_reason": ("source, reason, time_ms, number", f"{_REASONS} AND time_ms < 1000 * :oldest"),
    "decisions": ("number", f"{_OUTCOMES} AND time_ms < 1000 * :oldest"),
    "withdrawals": ("key", "time < :oldest"),
    "commits": ("key", "time < :oldest"),
    "seen": ("device, id", "time < :oldest"),
    "alerts": ("rowid", f"urgent IN (0, 1) AND time < :oldest AND ({_DONE_WITH})"),
    "marks": ("rowid", "time < :long_ago"),
    "tallies": ("source, hour, device", f"{_SOURCES} AND hour < :hour"),
    "fleet_tallies": ("source, hour", f"{_SOURCES} AND hour < :hour"),
    "reason_tallies": ("source, hour, device, reason", f"{_SOURCES} AND hour < :hour"),
    "scores": ("device, source, hour, name, bin", f"{_OWNERS} AND hour < :hour"),
}


def hour_of(time_s: float) -> int:
    return int(time_s // HOUR_S)


class Store:
    """Any thread may use it. Writers take turns; readers wait for nobody."""

    def __init__(self, state_dir: Path) -> None:
        self._path, self._lock = state_dir / FILE_NAME, threading.Lock()
        self.database = open_database(self._path, "; ".join(FORMATS), FORMAT)
        if upgrades := "; ".join(FORMATS[stored_format(self.database, self._path, FORMAT) :]):
            self.database.executescript(f"BEGIN; {upgrades}; PRAGMA user_version = {FORMAT}; COMMIT")
        self.database.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KIB}")
        self.database.execute("PRAGMA secure_delete = ON")  # an erased or expired transaction id leaves no trace
        self.id: str = self.database.execute("SELECT id FROM dashboard").fetchone()[0]

    def close(self) -> None:
        with self._lock:
            self.database.close()

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on disk when the block ends."""
        with self._lock, self.database:
            yield self.database

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A snapshot, so that the figures on a page agree with each other."""
        with contextlib.closing(sqlite3.connect(self._path)) as database:
            database.execute("BEGIN")
            yield database

    def prune(self) -> bool:
        """Deletes a batch of expired rows. True if more may remain."""
        now_s = time.time()
        limits = {"oldest": now_s - KEEP_S, "long_ago": now_s - KEEP_LONG_S, "hour": hour_of(now_s - KEEP_S)}
        more = False
        with self.writing() as database:
            for table, (key, expired) in EXPIRED.items():
                batch = database.execute(f"SELECT {key} FROM {table} WHERE {expired} LIMIT {PRUNE_BATCH}", limits)
                places = ", ".join("?" * len(batch.description))
                deleted = database.executemany(f"DELETE FROM {table} WHERE ({key}) = ({places})", batch.fetchall())
                more |= deleted.rowcount == PRUNE_BATCH
            if not more:  # a decision cannot be unpacked without its day's sample
                database.execute("DELETE FROM samples WHERE day < ?", [limits["oldest"] // DAY_S])
        return more
