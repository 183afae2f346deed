"""The dashboard's subscription."""

import math
import time

from facegate.config import BrokerConfig
from facegate.dashboard.store import Store
from facegate.messaging.connection import Connection
from facegate.messaging.link import Link
from facegate.messaging.topics import ALERT, DECISION, HEALTH, STATUS

PRUNE_EVERY_S = 3600.0
GATHER_S = 0.05  # lets messages pile up, so that a busy fleet costs one disk write for many
FULL_BATCH = 100


class Collector(Link):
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
