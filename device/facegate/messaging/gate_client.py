"""The gate's side of the broker: commands in, messages out. Nothing here makes the service wait for the network."""

import logging
import queue
import threading
import time
from collections import deque

from pydantic import BaseModel, ValidationError

from facegate.config import Config
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import Connection
from facegate.messaging.messages import (
    COMMAND,
    HEALTH,
    MAX_COMMAND_BYTES,
    MAX_COMMANDS_PER_S,
    RESULT_LIFETIME,
    STATUS,
    Cancel,
    Command,
    Health,
    Start,
    Status,
    Topic,
    encode,
)
from facegate.messaging.outbox import Entry, Outbox
from facegate.messaging.outbox_sender import OutboxSender
from facegate_models.errors import InputError, invalid

MAX_WAITING = 4  # bounds the memory that scans can take
MAX_CAUSE_LENGTH = 200

IDLE_POLL_S = 0.5
MAX_LIVE_MESSAGES = 256  # far more than can be made in a result's lifetime

log = logging.getLogger(__name__)


def parse_command(payload: bytes) -> Start | Cancel:
    if len(payload) > MAX_COMMAND_BYTES:
        raise InputError(f"oversize: {len(payload)} bytes, and the limit is {MAX_COMMAND_BYTES >> 20} MiB")
    try:
        return Command.model_validate_json(payload).root
    except ValidationError as error:
        raise invalid("malformed", error) from error


class CommandInbox:
    def __init__(self) -> None:
        self._waiting: queue.Queue[tuple[Start | Cancel, float]] = queue.Queue(MAX_WAITING)
        self._arrivals: deque[float] = deque(maxlen=MAX_COMMANDS_PER_S)
        self._lock = threading.Lock()
        self.refused = 0
        self.last_refusal = ""

    def offer(self, payload: bytes, *, retained: bool) -> None:
        """Never blocks or raises."""
        arrival = time.monotonic()
        if len(self._arrivals) == MAX_COMMANDS_PER_S and arrival - self._arrivals[0] < 1:
            self.refuse(f"too many: the limit is {MAX_COMMANDS_PER_S} a second")
            return
        self._arrivals.append(arrival)
        if retained:
            self.refuse("retained: send commands without the retain flag")
            return
        try:
            self._waiting.put_nowait((parse_command(payload), arrival))
        except InputError as error:
            self.refuse(str(error))
        except queue.Full:
            self.refuse(f"too many: {MAX_WAITING} are already waiting")

    def refuse(self, cause: str) -> None:
        with self._lock:  # the cause can quote the sender, and goes into the log
            self.last_refusal = cause[:MAX_CAUSE_LENGTH].encode("unicode_escape").decode()
            self.refused += 1

    def take(self, timeout_s: float = 0) -> tuple[Start | Cancel, float] | None:
        """The next command, and when it arrived by `time.monotonic`."""
        try:
            return self._waiting.get(timeout=timeout_s)
        except queue.Empty:
            return None


class GateClient(BrokerClient):
    def __init__(self, config: Config, outbox: Outbox) -> None:
        super().__init__()
        self._broker, self._device = config.broker, config.device_id
        self.inbox = CommandInbox()
        self.set_aside: queue.SimpleQueue[tuple[Entry, str]] = queue.SimpleQueue()
        """Messages just set aside, each with the cause, for the service to raise an alert."""
        self._sender = OutboxSender(outbox, self._device, lambda *event: self.set_aside.put(event))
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
            self._sender.connection_lost(error)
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
            self._sender.advance(connection)
            self.report(next(iter(self._sender.refusals.values()), None))
            self.poll(connection, IDLE_POLL_S)
