"""The fleet in Prometheus's text format."""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from facegate.web.dashboard import alerts, fleet, rates, versions
from facegate.web.dashboard.trends import DURATION_EDGES_S

HEALTH_GAUGES = {
    "fps": "Frames judged each second.",
    "queued": "Messages waiting in the gate's outbox.",
    "set_aside": "Messages that the broker can never accept.",
    "dropped_frames": "Frames dropped since the service started.",
    "unrecorded": "Results that a storage fault kept from the record, since the service started.",
}
COUNTERS = "SELECT device, source, label, count FROM counters WHERE name = ?"

Rows = Iterable[Sequence[Any]]
"""Each holds the labels' values, and then the sample's."""


@dataclass
class FleetMetrics(Collector):
    database: sqlite3.Connection
    connected: bool

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        yield _gauge("dashboard_connected", "1 while the broker is reached.", "", [[self.connected]])
        yield _counter("discarded_messages", "Messages not counted.", "cause", fleet.discarded(self.database).items())
        yield from self._traffic()
        yield from self._gates()

    def _traffic(self) -> Iterator[Metric]:
        rows = self.database.execute
        totals = rows("SELECT device, source, outcome, count FROM totals")
        yield _counter("decisions", "Decisions, without duplicates.", "device source outcome", totals)
        yield _counter("reasons", "Decisions that gave a reason.", "device source reason", rows(COUNTERS, ["reasons"]))
        yield _counter(
            "alerts", "Alerts, but not a fault's clearing.", "device source kind", rows(COUNTERS, ["alerts"])
        )
        waiting = rows(
            f"SELECT coalesce(source, ''), kind, count(*) FROM alerts WHERE {alerts.OPEN} GROUP BY kind, source"
        )
        yield _gauge("open_alerts", "Alerts that nobody has acknowledged.", "source kind", waiting)
        yield self._durations()
        day = rates.last_hours(rates.DAY_HOURS)
        sums = {name: rates.total(rates.by_hour(self.database, name, day)) for name in fleet.sources(self.database)}
        shares = [(source, tally.false_alarm_rate.share) for source, tally in sums.items()]
        yield _gauge("false_alarm_ratio", "Alarms marked genuine, of bona fide travellers in 24 h.", "source", shares)
        unmarked = [(source, tally.unmarked_alarms) for source, tally in sums.items()]
        yield _gauge("unmarked_alarms", "Alarms of the last 24 hours that no officer has marked.", "source", unmarked)

    def _durations(self) -> Metric:
        family = HistogramMetricFamily("facegate_decision_duration_seconds", "Time to a decision.", labels=["source"])
        rows = self.database.execute(COUNTERS, ["durations"])
        counts = {(source, int(index)): count for _, source, index, count in rows}
        edges = [*map(str, DURATION_EDGES_S), "+Inf"]
        for _, source, _, seconds in self.database.execute(COUNTERS, ["seconds"]):
            reached = itertools.accumulate(counts.get((source, index), 0) for index in range(len(edges)))
            family.add_metric([source], list(zip(edges, reached, strict=True)), seconds)
        return family

    def _gates(self) -> Iterator[Metric]:
        gates = fleet.present_gates(self.database, self.connected).values()
        ready = [(gate.device, gate.state == "ready") for gate in gates]
        yield _gauge("gate_ready", "1 while the gate is online with no fault.", "device", ready)
        missing = [(gate.device, gate.missing) for gate in gates]
        yield _gauge("gate_missing_decisions", "Decisions in gaps of the sequence.", "device", missing)
        healths = {gate.device: gate.health for gate in gates if gate.health}
        for name, meaning in HEALTH_GAUGES.items():
            values = [(device, getattr(health, name)) for device, health in healths.items()]
            yield _gauge(f"gate_{name}", meaning, "device", values)
        faults = [(device, kind, 1) for device, health in healths.items() for kind in health.faults]
        yield _gauge("gate_fault", "1 for each fault that stands.", "device kind", faults)
        parts = [
            (device, health.source, *(value or "" for value in versions.parts_of(health).values()), 1)
            for device, health in healths.items()
        ]
        yield _gauge("gate_info", "What the gate runs.", f"device source {' '.join(versions.PARTS)}", parts)
        times = [(device, at) for device, health in healths.items() if (at := versions.calibrated_at(health))]
        yield _gauge("gate_calibrated_timestamp_seconds", "When the gate was last calibrated.", "device", times)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, rows: Rows) -> Metric:
    for *labels, value in rows:
        family.add_metric(labels, value)
    return family


def _counter(name: str, meaning: str, labels: str, rows: Rows) -> Metric:
    return _filled(CounterMetricFamily(f"facegate_{name}", meaning, labels=labels.split()), rows)


def _gauge(name: str, meaning: str, labels: str, rows: Rows) -> Metric:
    return _filled(GaugeMetricFamily(f"facegate_{name}", meaning, labels=labels.split()), rows)
