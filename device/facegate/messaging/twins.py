"""Notices a second gate with this one's device_id. The two share a client id, so each evicts the other in turn."""

import contextlib
import math
import time
import uuid
from collections import deque

from facegate.config import BrokerConfig
from facegate.messaging.connection import BrokerError, BrokerSilent, Connection, SessionTakenOver
from facegate.messaging.messages import HEALTH

MEMORY_S = 30.0  # twins evict each other at least every 10 s
OWN_HEALTHS = 16  # the last few may not have reached the broker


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
