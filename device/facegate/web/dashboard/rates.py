"""Shares of decisions, and the false-alarm rate that officers' marks give."""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from facegate.web.dashboard.store import FLEET, hour_of

RATE_LIMIT = 0.02  # BSI TR-03121-3
MIN_DECISIONS = 50  # below this, a single alarm would be over the limit
DAY_HOURS, WEEK_HOURS = 24, 7 * 24
IN_HOURS = "hour IN (SELECT value FROM json_each(:hours))"  # unlike a range, lets an index go on to the device


class Rate(NamedTuple):
    part: int = 0
    of: int = 0

    @property
    def share(self) -> float:
        return self.part / self.of if self.of else 0.0

    @property
    def over_limit(self) -> bool:
        return self.of >= MIN_DECISIONS and self.share > RATE_LIMIT


class Tally(NamedTuple):
    """An alarm is an `attack`, and a referral is any other decision that did not pass."""

    decisions: int = 0
    alarms: int = 0
    referrals: int = 0
    genuine_alarms: int = 0
    confirmed_alarms: int = 0
    genuine_referrals: int = 0
    confirmed_referrals: int = 0

    @property
    def alarm_rate(self) -> Rate:
        return Rate(self.alarms, self.decisions)

    @property
    def referral_rate(self) -> Rate:
        return Rate(self.referrals, self.decisions)

    @property
    def confirmed(self) -> int:
        return self.confirmed_alarms + self.confirmed_referrals

    @property
    def unmarked_alarms(self) -> int:
        return self.alarms - self.genuine_alarms - self.confirmed_alarms

    @property
    def false_alarm_rate(self) -> Rate:
        """Of bona fide presentations, which are all but the confirmed attacks."""
        return Rate(self.genuine_alarms, self.decisions - self.confirmed)

    @property
    def worst_false_alarm_rate(self) -> Rate:
        """If every alarm that has no mark was false."""
        return Rate(self.genuine_alarms + self.unmarked_alarms, self.decisions - self.confirmed)


def total(parts: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*parts, strict=True)))


def last_hours(count: int) -> range:
    """They end with the hour that is running."""
    end = hour_of(time.time()) + 1
    return range(end - count, end)


def add(database: sqlite3.Connection, source: str, hour: int, device: str, change: Tally) -> None:
    """To the gate's hour, and to the fleet's."""
    places = ", ".join("?" * len(change))
    sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in Tally._fields)
    upsert = f"{places}) ON CONFLICT DO UPDATE SET {sums}"
    database.execute(f"INSERT INTO tallies VALUES (?, ?, ?, {upsert}", [source, hour, device, *change])
    database.execute(f"INSERT INTO fleet_tallies VALUES (?, ?, {upsert}", [source, hour, *change])


def by_gate(
    database: sqlite3.Connection, source: str, hours: range, devices: Sequence[str] | None = None
) -> dict[str, Tally]:
    sums = ", ".join(f"sum({name})" for name in Tally._fields)
    chosen = "" if devices is None else "AND device IN (SELECT value FROM json_each(:devices))"
    query = f"SELECT device, {sums} FROM tallies WHERE source = :source AND {IN_HOURS} {chosen} GROUP BY device"
    rows = database.execute(query, {"source": source, "hours": json.dumps([*hours]), "devices": json.dumps(devices)})
    return {device: Tally(*counts) for device, *counts in rows}


def by_hour(database: sqlite3.Connection, source: str, hours: range, device: str = FLEET) -> list[Tally]:
    table = "tallies WHERE device = :device AND" if device else "fleet_tallies WHERE"
    query = f"SELECT hour, {', '.join(Tally._fields)} FROM {table} source = :source AND {IN_HOURS}"
    rows = database.execute(query, {"source": source, "hours": json.dumps([*hours]), "device": device})
    found = {hour: Tally(*counts) for hour, *counts in rows}
    return [found.get(hour, Tally()) for hour in hours]
