"""The gate's side of the broker. Nothing here makes the service wait for the network."""

import logging
import queue
import time
from collections import deque

from pydantic import BaseModel

from facegate.config import Config
from facegate.messaging.connection import Connection
from facegate.messaging.courier import Courier
from facegate.messaging.inbox import Inbox
from facegate.messaging.link import Link
from facegate.messaging.messages import RESULT_LIFETIME, Health, Status, encode
from facegate.messaging.outbox import Entry, Outbox
from facegate.messaging.topics import COMMAND, HEALTH, STATUS, Topic

IDLE_POLL_S = 0.5
MAX_LIVE_MESSAGES = 256  # far more than can be made in a result's lifetime

log = logging.getLogger(__name__)


class Uplink(Link):
    def __init__(self, config: Config, outbox: Outbox) -> None:
        super().__init__()
        self._broker, self._device = config.broker, config.device_id
        self.inbox = Inbox()
        self.set_aside: queue.SimpleQueue[tuple[Entry, str]] = queue.SimpleQueue()
        """Messages just set aside, each with the cause, for the service to raise an alert."""
        self._courier = Courier(outbox, self._device, lambda *event: self.set_aside.put(event))
        self._live: deque[tuple[Topic, bytes, float]] = deque(maxlen=MAX_LIVE_MESSAGES)
        self._health: Health | None = None
        self.connected = False

    def send_live(self, topic: Topic, message: BaseModel) -> None:
        """Sends it now or never."""
        if self.connected:
            self._live.append((topic, encode(message), time.monotonic() + RESULT_LIFETIME.total_seconds()))
            self.wake()

    def send_health(self, health: Health) -> None:
        """Sends it now, and again with each new connection."""
        self._health = health
        self.wake()

    def connect(self) -> Connection:
        will = STATUS.of(self._device), Status.OFFLINE.encode()
        return Connection(self._broker, f"facegate/{self._device}", will=will)

    def session(self, connection: Connection) -> None:
        self._live.clear()
        connection.subscribe([COMMAND.of(self._device)], qos=COMMAND.qos)
        self.connected = True  # before anyone can hear that the gate is online
        try:
            connection.deliver(STATUS.of(self._device), Status.ONLINE.encode(), retain=STATUS.retain)
            log.info("connected to %s", self._broker.url)
            self.tried.set()
            self._exchange(connection)
        except BaseException as error:
            self._courier.connection_lost(error)
            raise
        finally:
            self.connected = False
        connection.deliver(STATUS.of(self._device), Status.STOPPED.encode(), retain=STATUS.retain)

    def _exchange(self, connection: Connection) -> None:
        sent_health, health_mid = None, 0
        while True:
            last_round = self.stopping.is_set()
            while self._live:
                topic, payload, expires_at = self._live.popleft()
                if time.monotonic() < expires_at and connection.fits(topic.of(self._device), payload):
                    connection.publish(topic.of(self._device), payload, qos=topic.qos)
            if (health := self._health) and health is not sent_health:
                connection.answer(health_mid)
                topic_name, payload, sent_health = HEALTH.of(self._device), encode(health), health
                if connection.fits(topic_name, payload):
                    health_mid = connection.publish(topic_name, payload, qos=HEALTH.qos, retain=HEALTH.retain)
            if last_round:
                return
            for message in connection.take():
                self.inbox.offer(bytes(message.payload), retained=message.retain)
            self._courier.advance(connection)
            self.report(next(iter(self._courier.refusals.values()), None))
            self.poll(connection, IDLE_POLL_S)
