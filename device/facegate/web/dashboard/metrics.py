"""The fleet in Prometheus's text format."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from facegate.web.dashboard import fleet

HEALTH_GAUGES = {
    "fps": "Frames judged each second.",
    "queued": "Messages waiting in the gate's outbox.",
    "set_aside": "Messages that the broker can never accept.",
    "dropped_frames": "Frames dropped since the service started.",
    "unrecorded": "Results that a storage fault kept from the record, since the service started.",
}


@dataclass
class FleetMetrics(Collector):
    database: sqlite3.Connection
    connected: bool

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("facegate_dashboard_connected", "1 while the broker is reached.", int(self.connected))
        discarded = CounterMetricFamily("facegate_discarded_messages", "Messages not counted.", labels=["cause"])
        for cause, count in fleet.discarded(self.database).items():
            discarded.add_metric([cause], count)
        yield discarded
        labels = ["device", "source", "outcome"]
        decisions = CounterMetricFamily("facegate_decisions", "Decisions, without duplicates.", labels=labels)
        for *values, count in self.database.execute("SELECT device, source, outcome, count FROM totals"):
            decisions.add_metric(values, count)
        yield decisions
        gates = fleet.gates(self.database, "camera")
        yield _gauge(
            "ready", "1 while the gate is online with no fault.", {g.device: g.state == "ready" for g in gates}
        )
        yield _gauge("missing_decisions", "Decisions in gaps of the sequence.", {g.device: g.missing for g in gates})
        for name, meaning in HEALTH_GAUGES.items():
            yield _gauge(name, meaning, {gate.device: getattr(gate.health, name) for gate in gates if gate.health})

    def text(self) -> bytes:
        return generate_latest(self)


def _gauge(name: str, meaning: str, values: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"facegate_gate_{name}", meaning, labels=["device"])
    for device, value in values.items():
        gauge.add_metric([device], value)
    return gauge
