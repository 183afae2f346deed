"""Why people are referred: reasons, rates and durations over time, and the gates that stand out."""

import itertools
import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from facegate.web.dashboard import rates
from facegate.web.dashboard.rates import IN_HOURS, Rate
from facegate.web.dashboard.store import FLEET

BINS = 20
CUE, DURATION = "cue ", "seconds"  # names in the table of scores
DURATION_EDGES_S = (*(half / 2 for half in range(1, 22)), 15.0, 20.0, 30.0, 60.0)  # each bin's upper end
DURATION_LABELS = (*(f"up to {edge:g} s" for edge in DURATION_EDGES_S), "longer")
SCORE_LABELS = tuple(f"{index / BINS:.2f} to {(index + 1) / BINS:.2f}" for index in range(BINS))

RECENT_HOURS = 3
MIN_CASES, MIN_FACTOR = 5, 3.0
MIN_SURPRISE = math.log(1e6)  # 1,000 gates with 20 reasons each then seldom give one by chance


@dataclass(frozen=True)
class Trend:
    """The shares of decisions that had something, hour by hour."""

    hourly: list[Rate]

    @property
    def overall(self) -> Rate:
        return Rate(sum(rate.part for rate in self.hourly), sum(rate.of for rate in self.hourly))

    def in_steps(self, hours: int) -> list[Rate]:
        return [Trend(self.hourly[start : start + hours]).overall for start in range(0, len(self.hourly), hours)]


def peak(some: Iterable[Trend], step_hours: int) -> Rate:
    return max((rate for trend in some for rate in trend.in_steps(step_hours)), key=lambda rate: rate.share)


@dataclass(frozen=True)
class Outlier:
    device: str
    reason: str
    recent: Rate
    usual: Rate

    @property
    def surprise(self) -> float:
        """Minus the logarithm of Chernoff's bound on so many cases, were they Poisson at the usual rate."""
        cases, expected = self.recent.part, self.recent.of * (self.usual.part + 1) / (self.usual.of + 1)
        return cases * math.log(cases / expected) - cases + expected if cases >= MIN_FACTOR * expected else 0.0


def _reason_counts(database: sqlite3.Connection, source: str, hours: range, device: str) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(hours))
    query = f"SELECT reason, hour, count FROM reason_tallies WHERE source = :source AND {IN_HOURS} AND device = :device"
    values = {"source": source, "hours": json.dumps([*hours]), "device": device}
    for reason, hour, count in database.execute(query, values):
        counts[reason][hour - hours.start] = count
    return counts


def reasons(
    database: sqlite3.Connection, source: str, hours: range, device: str, tallies: Sequence[rates.Tally]
) -> dict[str, Trend]:
    """The commonest first. A decision counts for each reason that it gives. `tallies` are of the same hours."""
    counts = _reason_counts(database, source, hours, device)
    return {
        reason: Trend([Rate(count, tally.decisions) for count, tally in zip(counts[reason], tallies, strict=True)])
        for reason in sorted(counts, key=lambda reason: (-sum(counts[reason]), reason))
    }


def outliers(database: sqlite3.Connection, source: str, device: str = FLEET) -> list[Outlier]:
    """Gates that now give a reason far more often than the fleet has in the rest of the week. The clearest first."""
    week, recent = rates.last_hours(rates.WEEK_HOURS), rates.last_hours(RECENT_HOURS)
    query = f"""
        SELECT device, reason, sum(count) FROM reason_tallies WHERE source = ? AND hour BETWEEN ? AND ?
        AND device != '{FLEET}' GROUP BY device, reason HAVING sum(count) >= {MIN_CASES}"""
    rows = database.execute(query, [source, recent[0], recent[-1]])
    if not (candidates := [row for row in rows if device in (FLEET, row[0])]):
        return []
    decisions = rates.total(rates.by_hour(database, source, week)).decisions
    cases = {reason: sum(counts) for reason, counts in _reason_counts(database, source, week, FLEET).items()}
    tallies, found = rates.by_gate(database, source, recent, [row[0] for row in candidates]), []
    for name, reason, count in candidates:
        own = Rate(count, tallies[name].decisions)
        found.append(Outlier(name, reason, own, Rate(cases[reason] - own.part, decisions - own.of)))
    return sorted((each for each in found if each.surprise >= MIN_SURPRISE), key=lambda each: -each.surprise)


def histograms(database: sqlite3.Connection, source: str, hours: range, device: str) -> dict[str, list[int]]:
    """Of each score, and of the time to a decision."""
    counts: dict[str, list[int]] = {}
    query = "SELECT name, bin, sum(count) FROM scores WHERE device = ? AND source = ? AND hour >= ? GROUP BY name, bin"
    for name, index, count in database.execute(query, [device, source, hours.start]):
        counts.setdefault(name, [0] * (len(DURATION_EDGES_S) + 1 if name == DURATION else BINS))[index] = count
    return counts


def decided_within_s(durations: Sequence[int], share: float) -> float | None:
    """The first edge by which that share had been decided. None if it lies beyond the last."""
    needed, reached = share * sum(durations), itertools.accumulate(durations)
    return next((edge for edge, count in zip(DURATION_EDGES_S, reached, strict=False) if count >= needed), None)
