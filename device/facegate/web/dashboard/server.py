"""The running dashboard: its subscription, and the page and metrics that it serves."""

import contextlib
import math
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import flask
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from facegate.config import BrokerConfig
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import Connection, check_credentials
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS
from facegate.service.host import own_folder
from facegate.web import make_app, serving
from facegate.web.dashboard import fleet
from facegate.web.dashboard.metrics import FleetMetrics
from facegate.web.dashboard.store import FILE_NAME, Store
from facegate_models.errors import InputError

PRUNE_EVERY_S = 3600.0
GATHER_S = 0.05  # lets messages pile up, so that a busy fleet costs one disk write for many
FULL_BATCH = 100

GATES_SHOWN = 100


class Collector(BrokerClient):
    """Acknowledges a message only once it is on disk. Until then, and while we are away, the broker keeps it."""

    def __init__(self, broker: BrokerConfig, store: Store) -> None:
        super().__init__()
        self._broker, self._store = broker, store
        self._pruned_at = -math.inf

    def connect(self) -> Connection:
        return Connection(self._broker, f"facegate-dashboard-{self._store.id}", persistent=True)

    def session(self, connection: Connection) -> None:
        connection.subscribe([topic.of("+") for topic in (DECISION, ALERT, STATUS, HEALTH)], qos=1)
        while not self.stopping.is_set():
            self.poll(connection, 0.5)
            messages = connection.take()
            with self._store.database:
                for message in messages:
                    self._store.take_in(message.topic, bytes(message.payload))
                if time.monotonic() - self._pruned_at > PRUNE_EVERY_S:
                    self._store.prune()
                    self._pruned_at = time.monotonic()
            for message in messages:
                connection.acknowledge(message)
            self.report(None)
            self.tried.set()
            if len(messages) < FULL_BATCH:
                self.stopping.wait(GATHER_S)


def render_page(database: sqlite3.Connection, query: Mapping[str, str], problem: str | None) -> str:
    sources, device, search = fleet.sources(database), query.get("gate", ""), query.get("q", "").strip()
    source = query["source"] if query.get("source") in fleet.SOURCES else sources[0]
    gates = [gate for gate in fleet.gates(database, source) if not device or gate.device == device]
    matches = [gate for gate in gates if search.casefold() in gate.device.casefold()]
    decisions, states = sum(gate.alarms.of for gate in gates), Counter(gate.state for gate in gates)
    return flask.render_template(
        "page.html",
        fleet=fleet,
        problem=problem,
        device=device,
        search=search,
        source=source,
        sources=sources,
        states={state: states[state] for state in fleet.STATES if states[state]},
        gate_count=len(gates),
        gates=matches[:GATES_SHOWN],
        not_shown=len(matches[GATES_SHOWN:]),
        decisions=decisions,
        alarms=fleet.Rate(sum(gate.alarms.count for gate in gates), decisions),
        referrals=fleet.Rate(sum(gate.referrals.count for gate in gates), decisions),
        missing=sum(gate.missing for gate in gates),
        histograms=fleet.histograms(database, source, device),
        alerts=fleet.alerts(database, device),
        discarded=fleet.discarded(database),
    )


def dashboard_app(host: str, state_dir: Path, collector: Collector) -> flask.Flask:
    app = make_app(__name__, host)

    @contextlib.contextmanager
    def snapshot() -> Iterator[sqlite3.Connection]:
        with contextlib.closing(Store(state_dir)) as store:
            store.database.execute("BEGIN")
            yield store.database

    @app.get("/")
    def page() -> str:
        with snapshot() as database:
            return render_page(database, flask.request.args, collector.problem)

    @app.get("/metrics")
    def metrics() -> flask.Response:
        with snapshot() as database:
            text = FleetMetrics(database, not collector.problem).text()
        return flask.Response(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app


@contextlib.contextmanager
def running_dashboard(broker: BrokerConfig, state_dir: Path, host: str, port: int) -> Iterator[str]:
    """Collects and serves on threads of its own, and gives the page's address. Port 0 picks a free one."""
    check_credentials(broker)
    with contextlib.ExitStack() as stack:
        stack.enter_context(own_folder(state_dir))
        try:
            store = stack.enter_context(contextlib.closing(Store(state_dir)))
        except sqlite3.Error as error:
            raise InputError(f"{state_dir / FILE_NAME}: {error}") from error
        collector = Collector(broker, store)
        url = stack.enter_context(serving(dashboard_app(host, state_dir, collector), host, port))
        stack.enter_context(collector)
        collector.tried.wait()
        yield url
