"""The gate's side of the broker: commands in, messages out. Nothing here makes the service wait for the network."""

import contextlib
import logging
import math
import queue
import time
import uuid
from collections import deque

from pydantic import BaseModel

from facegate.config import BrokerConfig, Config
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import BrokerError, BrokerSilent, Connection, SessionTakenOver
from facegate.messaging.inbox import CommandInbox
from facegate.messaging.messages import COMMAND, HEALTH, RESULT_LIFETIME, STATUS, Health, Status, Topic
from facegate.messaging.outbox_sender import OutboxSender
from facegate.record.alerts import encode
from facegate.record.outbox import Entry, Outbox

MEMORY_S = 30.0  # twins evict each other at least every 10 s
OWN_HEALTHS = 16  # the last few may not have reached the broker

IDLE_POLL_S = 0.5
MAX_LIVE_MESSAGES = 4096  # more than can be made in a result's lifetime, with the answers to a flood of commands
NO_ACKNOWLEDGEMENTS = "the broker offers only QoS 0, which can lose a decision, so all stay in the outbox; allow QoS 1"

log = logging.getLogger(__name__)


class TwinWatch:
    """Some brokers say why they hung up. With others an eviction looks like a bad link, so this looks for the twin's
    own health among the retained messages. One sign is not enough: it may be left from an earlier run.
    """

    def __init__(self, broker: BrokerConfig, device: str) -> None:
        self._broker, self._device = broker, device
        self._own: deque[bytes] = deque(maxlen=OWN_HEALTHS)
        self._foreign: bytes | None = None
        self._lost_at = self._sign_at = self._seen_at = -math.inf
        self._suspicious = False

    @property
    def problem(self) -> str | None:
        if time.monotonic() - self._seen_at > MEMORY_S:
            return None
        return f"another gate connects as {self._device}, and each evicts the other; give each its own device_id"

    def sent_health(self, payload: bytes) -> None:
        self._own.append(payload)

    def connection_lost(self, error: BaseException) -> None:
        if isinstance(error, SessionTakenOver):
            self._note_sign()
        elif isinstance(error, BrokerError) and not isinstance(error, BrokerSilent):
            self._suspicious, self._lost_at = time.monotonic() - self._lost_at < MEMORY_S, time.monotonic()

    def look(self) -> None:
        """Before connecting again. It uses a connection of its own, since a forbidden subscription can end one."""
        if not self._suspicious:
            return
        self._suspicious = False
        with contextlib.suppress(BrokerError), Connection(self._broker, f"facegate-{uuid.uuid4().hex[:12]}") as probe:
            for _ in range(2):  # the second answer comes after the retained message
                probe.subscribe([HEALTH.of(self._device)], qos=0)
            for payload in [bytes(message.payload) for message in probe.take()][-1:]:
                if payload not in self._own and payload != self._foreign:
                    self._foreign = payload
                    self._note_sign()

    def _note_sign(self) -> None:
        if time.monotonic() - self._sign_at < MEMORY_S:
            self._seen_at = time.monotonic()
        self._sign_at = time.monotonic()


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
