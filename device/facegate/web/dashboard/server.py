"""The running dashboard: its subscription, its web server, and the thread that deletes what has expired."""

import contextlib
import logging
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from facegate.config import BrokerConfig, DashboardConfig
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import Connection, check_credentials
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS
from facegate.service.host import own_folder
from facegate.web import serving
from facegate.web.dashboard.access import check_access
from facegate.web.dashboard.app import dashboard_app
from facegate.web.dashboard.intake import take_in
from facegate.web.dashboard.store import FILE_NAME, Store
from facegate_models.errors import InputError

PRUNE_EVERY_S = 60.0
GATHER_S = 0.05  # lets messages pile up, so that a busy fleet costs one disk write for many
FULL_BATCH = 100

log = logging.getLogger(__name__)


class Collector(BrokerClient):
    """Acknowledges a message only once it is on disk. Until then, and while we are away, the broker keeps it."""

    def __init__(self, broker: BrokerConfig, store: Store) -> None:
        super().__init__()
        self._broker, self._store = broker, store

    def connect(self) -> Connection:
        return Connection(self._broker, f"facegate-dashboard-{self._store.id}", persistent=True)

    def session(self, connection: Connection) -> None:
        connection.subscribe([topic.of("+") for topic in (DECISION, ALERT, STATUS, HEALTH)], qos=1)
        while not self.stopping.is_set():
            self.poll(connection, 0.5)
            messages = connection.take()
            with self._store.writing() as database:
                for message in messages:
                    take_in(database, message.topic, bytes(message.payload))
            for message in messages:
                connection.acknowledge(message)
            self.report(None)
            self.tried.set()
            if len(messages) < FULL_BATCH:
                self.stopping.wait(GATHER_S)

    def trouble(self) -> str | None:
        return self.problem if self.tried.is_set() else "The dashboard is starting."


@contextlib.contextmanager
def _pruning(store: Store) -> Iterator[None]:
    """On a thread of its own, so that data expires on time while the broker is away too."""
    stop = threading.Event()

    def prune() -> None:
        more = False
        while not stop.wait(GATHER_S if more else PRUNE_EVERY_S):
            try:
                more = store.prune()
            except sqlite3.Error as error:
                more = False
                log.error("cannot delete expired rows: %s", error)

    thread = threading.Thread(target=prune, name="pruning", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@contextlib.contextmanager
def running_dashboard(
    broker: BrokerConfig, state_dir: Path, host: str, port: int, settings: DashboardConfig | None = None
) -> Iterator[str]:
    """Collects and serves on threads of its own, and gives the page's address. Port 0 picks a free one."""
    settings = settings or DashboardConfig()
    check_access(host, settings)
    check_credentials(broker)
    tls = (settings.cert_file, settings.key_file) if settings.cert_file and settings.key_file else None
    with contextlib.ExitStack() as stack:
        stack.enter_context(own_folder(state_dir))
        try:
            store = stack.enter_context(contextlib.closing(Store(state_dir)))
        except sqlite3.Error as error:
            raise InputError(f"{state_dir / FILE_NAME}: {error}") from error
        collector = Collector(broker, store)
        app = dashboard_app(host, settings, state_dir, store, collector.trouble)
        url = stack.enter_context(serving(app, host, port, tls))
        stack.enter_context(collector)
        stack.enter_context(_pruning(store))
        collector.tried.wait()
        yield url
