"""The gate's side of the broker: commands in, messages out. Nothing here makes the service wait for the network."""

import logging
import queue
import time
from collections import deque

from pydantic import BaseModel

from facegate.config import Config
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import Connection
from facegate.messaging.inbox import CommandInbox
from facegate.messaging.messages import COMMAND, HEALTH, RESULT_LIFETIME, STATUS, Health, Status, Topic, encode
from facegate.messaging.outbox import Entry, Outbox
from facegate.messaging.outbox_sender import OutboxSender
from facegate.messaging.twins import TwinWatch

IDLE_POLL_S = 0.5
MAX_LIVE_MESSAGES = 4096  # more than can be made in a result's lifetime, with the answers to a flood of commands
NO_ACKNOWLEDGEMENTS = "the broker offers only QoS 0, which can lose a decision, so all stay in the outbox; allow QoS 1"

log = logging.getLogger(__name__)


class GateClient(BrokerClient):
    def __init__(self, config: Config, outbox: Outbox) -> None:
        super().__init__()
        self._broker, self._device = config.broker, config.device_id
        self.inbox = CommandInbox(takes_starts=config.gate.mode == "command")
        self.twins = TwinWatch(self._broker, self._device)
        self.set_aside: queue.SimpleQueue[tuple[Entry, str]] = queue.SimpleQueue()
        """Messages just set aside, each with the cause, for the service to raise an alert."""
        self._sender = OutboxSender(outbox, self._device, lambda *event: self.set_aside.put(event))
        self._live: deque[tuple[Topic, bytes, float]] = deque(maxlen=MAX_LIVE_MESSAGES)
        self._health: Health | None = None
        self._oversize: dict[str, str] = {}
        self.connected = False
        self.link = 0
        """Counts the connections that were lost. A command that was sent between two of them never arrives."""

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
        self.twins.look()
        will = STATUS.of(self._device), Status.OFFLINE.encode()
        return Connection(self._broker, f"facegate/{self._device}", will=will)

    def session(self, connection: Connection) -> None:
        self._live.clear()
        self._oversize.clear()
        try:
            connection.subscribe([COMMAND.of(self._device)], qos=COMMAND.qos)
            self.connected = True  # before anyone can hear that the gate is online
            connection.deliver(STATUS.of(self._device), Status.ONLINE.encode(), retain=STATUS.retain)
            log.info("connected to %s", self._broker.url)
            self.tried.set()
            self._exchange(connection)
        except BaseException as error:
            self.connected = False
            self.link += 1
            self.twins.connection_lost(error)
            self._sender.connection_lost(error)
            raise
        self.connected = False
        connection.deliver(STATUS.of(self._device), Status.STOPPED.encode(), retain=STATUS.retain)

    def _exchange(self, connection: Connection) -> None:
        sent_health = None
        while True:
            last_round = self.stopping.is_set()
            while self._live:
                topic, payload, expires_at = self._live.popleft()
                if time.monotonic() < expires_at:
                    self._publish(connection, topic, payload)
            if (health := self._health) and health is not sent_health:
                sent_health, payload = health, encode(health)
                self.twins.sent_health(payload)
                self._publish(connection, HEALTH, payload)
                if not connection.grants.retain:  # so that whoever subscribes later hears it all the same
                    self._publish(connection, STATUS, Status.ONLINE.encode())
            if last_round:
                return
            self._receive(connection)
            if connection.grants.qos:
                self._sender.advance(connection)
                self.report(next(iter([*self._sender.refusals.values(), *self._oversize.values()]), None))
            else:
                self.report(NO_ACKNOWLEDGEMENTS)
            self.poll(connection, IDLE_POLL_S)

    def _receive(self, connection: Connection) -> None:
        """Keeps no message, which can hold a face and 21 MiB."""
        for message in connection.take():
            if message.topic == COMMAND.of(self._device):  # amqtt sends a new client every retained message
                self.inbox.offer(bytes(message.payload), retained=message.retain, link=self.link)

    def _publish(self, connection: Connection, topic: Topic, payload: bytes) -> None:
        """One that is too large would cost the connection. It is a problem until one on that topic fits."""
        if connection.fits(name := topic.of(self._device), payload):
            self._oversize.pop(name, None)
            connection.publish(name, payload, qos=topic.qos, retain=topic.retain)
        else:
            limit = connection.grants.packet_bytes
            self._oversize[name] = f"{name} is over the broker's limit of {limit} bytes, and is not sent; raise it"
