"""One connection to a broker, driven by one thread.

paho's own thread and reconnection are not used. They keep unsent messages in memory and send them late, and an
exception in a callback ends the thread unseen. Here a lost connection raises BrokerError and takes its queue with it.
"""

import contextlib
import logging
import select
import socket
import ssl
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from paho.mqtt import client as mqtt
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from facegate.config import BrokerConfig
from facegate.files import read_text
from facegate_models.errors import InputError

ANSWER_TIMEOUT_S = 5.0
MAX_PACKET_BYTES = 32 << 20  # the broker discards anything larger instead of sending it to us
HEADER_BYTES = 10  # of a PUBLISH packet, at most, beside its topic and payload
SESSION_EXPIRY_S = 35 * 86_400  # outlasts a month's absence, yet lets the broker forget a retired subscriber
RECEIVE_WINDOW = 1000  # unacknowledged messages; mosquitto's own 20 would make for tiny writes
READS_PER_POLL = 500
OLD_BROKER_ADVICE = '; for a broker without MQTT 5, set protocol = "3.1.1"'

log = logging.getLogger(__name__)


class BrokerError(Exception):
    """The broker cannot be reached, refused us or went away. The message is one line with the cause."""


class BrokerSilent(BrokerError):
    """The connection is open, but no answer came in time."""


class SessionTakenOver(BrokerError):
    """The broker says that another client has connected with our id."""


@dataclass(frozen=True)
class Grants:
    """What the broker allows this connection. The defaults are what MQTT implies where a broker says nothing."""

    keepalive_s: int
    session_expiry_s: int
    packet_bytes: int = 1 << 28
    qos: int = 2
    retain: bool = True


def tls_context(broker: BrokerConfig) -> ssl.SSLContext:
    for path in filter(None, [broker.ca_file, broker.cert_file, broker.key_file]):
        read_text(path)  # OpenSSL's errors name no file
    try:
        context = ssl.create_default_context(cafile=broker.ca_file)
    except OSError as error:
        raise InputError(f"{broker.ca_file}: holds no certificate in PEM format") from error
    try:
        if broker.cert_file:
            context.load_cert_chain(broker.cert_file, broker.key_file, password="")
    except OSError as error:
        files = " and ".join(str(path) for path in (broker.cert_file, broker.key_file) if path)
        raise InputError(f"{files}: not a PEM certificate with its own unencrypted key") from error
    return context


def _password(broker: BrokerConfig) -> str | None:
    return read_text(broker.password_file).rstrip("\n") if broker.password_file else None


def check_credentials(broker: BrokerConfig) -> None:
    """Raises InputError if a certificate, key or password file is unusable. Contacts nobody."""
    if broker.tls:
        tls_context(broker)
    _password(broker)


class Connection:
    """Connects, and blocks until the broker has accepted. Raises BrokerError, or InputError for a credential file.

    Two connections with one `client_id` evict each other. With `persistent`, the broker keeps the subscriptions and
    queues their messages between connections, and each message must be acknowledged.
    """

    def __init__(
        self, broker: BrokerConfig, client_id: str, *, will: tuple[str, bytes] | None = None, persistent: bool = False
    ) -> None:
        self._url, self._v5 = broker.url, broker.protocol == "5"
        self._received: list[mqtt.MQTTMessage] = []
        self._answers: dict[int, ReasonCode] = {}
        self.grants = Grants(broker.keepalive_s, SESSION_EXPIRY_S if persistent else 0)
        while True:
            asked = self.grants
            try:
                self._attempt(broker, client_id, will, persistent)
                return
            except BrokerError:
                if self.grants == asked:  # otherwise it refused the will's QoS or retain flag, so ask for less
                    raise

    def _attempt(self, broker: BrokerConfig, client_id: str, will: tuple[str, bytes] | None, persistent: bool) -> None:
        self._error = BrokerError
        advice = "check cert_file and key_file" if broker.tls else "if this port speaks TLS, write mqtts://"
        self._cause = f"closed the connection before accepting it; {advice}"
        self._client = client = mqtt.Client(
            CallbackAPIVersion.VERSION2,
            client_id,
            clean_session=None if self._v5 else not persistent,
            protocol=MQTTProtocolVersion.MQTTv5 if self._v5 else MQTTProtocolVersion.MQTTv311,
            reconnect_on_failure=False,
            manual_ack=persistent,
        )
        client.on_connect, client.on_disconnect, client.on_log = self._on_connect, self._on_disconnect, self._on_log
        client.on_message = lambda _client, _data, message: self._received.append(message)
        client.on_publish = lambda _client, _data, mid, reason, _properties: self._answers.update({mid: reason})
        client.on_subscribe = lambda _client, _data, mid, reasons, _properties: self._answers.update(
            {mid: max(reasons)}
        )
        if broker.tls:
            client.tls_set_context(tls_context(broker))
        if broker.username:
            client.username_pw_set(broker.username, _password(broker))
        if will:
            client.will_set(*will, qos=min(1, self.grants.qos), retain=self.grants.retain)
        try:
            self._open(broker, persistent)
        except BaseException:
            self.abandon()
            raise
        if persistent and self.grants.session_expiry_s < SESSION_EXPIRY_S:
            log.warning("%s keeps a session for only %d s", self._url, self.grants.session_expiry_s)
        client.on_log = None  # paho would format a line for every packet

    def _open(self, broker: BrokerConfig, persistent: bool) -> None:
        options: dict[str, Any] = {}
        if self._v5:
            properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
            properties.MaximumPacketSize = MAX_PACKET_BYTES
            properties.SessionExpiryInterval = self.grants.session_expiry_s
            properties.ReceiveMaximum = RECEIVE_WINDOW
            options = {"clean_start": not persistent, "properties": properties}
        try:
            self._client.connect(broker.host, broker.port, broker.keepalive_s, **options)
            self._socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except ssl.SSLCertVerificationError as error:
            advice = "check ca_file, the host name in url, and this machine's clock"
            raise BrokerError(
                f"{self._url}: its certificate is not trusted ({error.verify_message}); {advice}"
            ) from error
        except OSError as error:
            raise BrokerError(f"{self._url}: {error.strerror or error}") from error
        try:
            self._wait(self._client.is_connected)
        except BrokerSilent as error:
            raise BrokerSilent(f"{error}{OLD_BROKER_ADVICE if self._v5 else ''}") from error
        self._cause = "closed the connection"

    def _on_connect(self, _client: Any, _data: Any, _flags: Any, reason: ReasonCode, properties: Any) -> None:
        if reason.is_failure:
            self._cause = f"refused the connection: {reason}"
        else:
            self.grants = Grants(
                keepalive_s=getattr(properties, "ServerKeepAlive", self.grants.keepalive_s),  # paho obeys it
                session_expiry_s=getattr(properties, "SessionExpiryInterval", self.grants.session_expiry_s),
                packet_bytes=getattr(properties, "MaximumPacketSize", self.grants.packet_bytes),
                qos=getattr(properties, "MaximumQoS", self.grants.qos),
                retain=bool(getattr(properties, "RetainAvailable", self.grants.retain)),
            )
        if reason == "Retain not supported":
            self.grants = replace(self.grants, retain=False)
        if reason == "QoS not supported":
            self.grants = replace(self.grants, qos=0)
        if reason == "Unsupported protocol version":
            self._cause += OLD_BROKER_ADVICE

    def _on_disconnect(self, _client: Any, _data: Any, flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if flags.is_disconnect_packet_from_server:
            self._cause = f"closed the connection: {reason}"
            self._error = SessionTakenOver if reason == "Session taken over" else BrokerError
        elif reason == "Keep alive timeout":  # loop_misc() returns an error for only one of paho's two timers
            self._cause, self._error = "stopped answering", BrokerSilent

    def _on_log(self, _client: Any, _data: Any, level: int, line: str) -> None:
        if level == mqtt.MQTT_LOG_ERR and "SSL" in line:  # the only place where paho shows a rejected certificate
            self._cause += f" ({line})"

    def _socket(self) -> socket.socket:
        sock = self._client.socket()
        if not isinstance(sock, socket.socket):
            raise self._error(f"{self._url}: {self._cause}")
        return sock

    def poll(self, timeout_s: float, wake: socket.socket | None = None) -> None:
        """Waits for traffic, or for `wake` to be readable, and handles it. Call it at least once a keep-alive."""
        for _ in range(READS_PER_POLL):
            sock = self._socket()
            if not (isinstance(sock, ssl.SSLSocket) and sock.pending()):
                events = self._events(sock, wake, timeout_s)
                if events & select.POLLOUT:
                    self._client.loop_write()
                if not events & ~select.POLLOUT:
                    break
            try:
                self._client.loop_read()
            except (ValueError, KeyError) as error:  # how paho meets a reason code that it does not know
                raise BrokerError(f"{self._url}: sent an answer that MQTT does not allow: {error}") from error
            timeout_s = 0
            if self._client.socket() is None and self._received:
                return  # the caller gets what did arrive; the next call raises
        self._client.loop_misc()
        if self._error is BrokerSilent:
            raise BrokerSilent(f"{self._url}: {self._cause}")

    def _events(self, sock: socket.socket, wake: socket.socket | None, timeout_s: float) -> int:
        poller = select.poll()  # select() fails in a program that has over 1,024 files open
        poller.register(sock, select.POLLIN | (select.POLLOUT if self._client.want_write() else 0))
        if wake:
            poller.register(wake, select.POLLIN)
        return dict(poller.poll(max(timeout_s, 0) * 1000)).get(sock.fileno(), 0)

    def _wait(self, done: Callable[[], bool], timeout_s: float = ANSWER_TIMEOUT_S) -> None:
        deadline = time.monotonic() + timeout_s
        while not done():
            if (left_s := deadline - time.monotonic()) < 0:
                raise BrokerSilent(f"{self._url}: no answer in {timeout_s:.2g} s")
            self.poll(min(left_s, 0.5))

    def take(self) -> list[mqtt.MQTTMessage]:
        """The messages that have arrived since the last call."""
        received, self._received = self._received, []
        return received

    def acknowledge(self, message: mqtt.MQTTMessage) -> None:
        self._client.ack(message.mid, message.qos)

    def room(self, topic: str) -> int:
        """The bytes of payload that are within the size limit that the broker announced."""
        return self.grants.packet_bytes - HEADER_BYTES - len(topic.encode())

    def fits(self, topic: str, payload: bytes) -> bool:
        return len(payload) <= self.room(topic)

    def publish(self, topic: str, payload: bytes, *, qos: int, retain: bool = False) -> int:
        """Does not block. Returns the number under which `answer` will have the broker's reply to QoS 1.

        It uses no higher QoS than the broker grants, and the retain flag only if the broker has it.
        """
        mid = self._client.publish(topic, payload, min(qos, self.grants.qos), retain and self.grants.retain).mid
        self._answers.pop(mid, None)  # paho reports a QoS 0 message as soon as it is written
        return mid

    def answer(self, mid: int) -> ReasonCode | None:
        return self._answers.pop(mid, None)

    def deliver(self, topic: str, payload: bytes, *, retain: bool = False) -> ReasonCode:
        """Publishes and waits for the broker's answer. Only MQTT 5 reports a refusal, as `is_failure`."""
        mid = self.publish(topic, payload, qos=1, retain=retain)
        if not self.grants.qos:  # no answer will come
            self._wait(lambda: not self._client.want_write())
            return ReasonCode(PacketTypes.PUBACK)
        self._wait(lambda: mid in self._answers)
        return self._answers.pop(mid)

    def subscribe(self, topics: Iterable[str], *, qos: int, timeout_s: float = ANSWER_TIMEOUT_S) -> None:
        """Waits for the broker's answer. With MQTT 5, a message keeps the retain flag that its sender gave it."""
        options = SubscribeOptions(qos, retainAsPublished=True) if self._v5 else qos
        wanted: list[Any] = [(topic, options) for topic in topics]
        _, mid = self._client.subscribe(wanted)
        self._answers.pop(mid or 0, None)
        self._wait(lambda: mid in self._answers, timeout_s)
        if (reason := self._answers.pop(mid or 0)).is_failure:
            raise BrokerError(f"{self._url}: refused the subscription: {reason}")

    def close(self) -> None:
        """Says goodbye, so that the broker does not publish the last will."""
        with contextlib.suppress(BrokerError):
            self._client.disconnect()
            self._wait(lambda: self._client.socket() is None, 1.0)
        self.abandon()

    def abandon(self) -> None:
        if (sock := self._client.socket()) is not None:
            sock.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.close()
        else:
            self.abandon()
