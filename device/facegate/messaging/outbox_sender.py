"""Hands the outbox's messages to the broker.

One message is in flight at a time. With more, a refusal of one and the acceptance of the next would break the order.
"""

import contextlib
import time
from collections import Counter
from collections.abc import Callable

from facegate.messaging.connection import BrokerError, BrokerSilent, Connection
from facegate.messaging.messages import ALERT, DECISION
from facegate.messaging.outbox import Entry, Outbox, StorageError

TOPICS = {topic.name: topic for topic in (DECISION, ALERT)}
ACK_TIMEOUT_S = 20.0
REFUSAL_WAIT_S = 1.0
MAX_HANG_UPS = 5  # some brokers answer a message that they dislike only by closing the connection
# Topic name invalid, packet too large, payload format invalid. Any other refusal (an ACL, a quota) is about the
# broker and not the message, so the message keeps its place and is offered again.
FINAL_REFUSALS = {0x90, 0x95, 0x99}


class OutboxSender:
    def __init__(self, outbox: Outbox, device: str, on_set_aside: Callable[[Entry, str], None]) -> None:
        self._outbox, self._device, self._on_set_aside = outbox, device, on_set_aside
        self._in_flight: tuple[Entry, int, float] | None = None
        self._accepted = dict.fromkeys(TOPICS, 0)  # also in memory, so that the outbox drains while its disk is full
        self._marked = self._accepted.copy()
        self._resume_at = dict.fromkeys(TOPICS, 0.0)
        self._hang_ups: Counter[int] = Counter()
        self.refusals: dict[str, str] = {}
        """For each topic that the broker refuses at present, what it said."""

    def advance(self, connection: Connection) -> None:
        """Takes in the broker's answer, and sends the next message. Does not block."""
        with contextlib.suppress(StorageError):  # the service reports that; all of this is tried again
            if self._in_flight:
                self._take_answer(connection, *self._in_flight)
            while not self._in_flight and (entry := self._next()):
                self._send(connection, entry)
        with contextlib.suppress(StorageError):  # after sending, while the broker is at work
            for topic, number in self._accepted.items() - self._marked.items():
                self._outbox.mark_delivered(topic, number)
                self._marked[topic] = number

    def connection_lost(self, error: BaseException) -> None:
        if self._in_flight and isinstance(error, BrokerError) and not isinstance(error, BrokerSilent):
            self._hang_ups[self._in_flight[0].number] += 1
        self._in_flight = None

    def _next(self) -> Entry | None:
        due = [topic for topic in TOPICS if self._resume_at[topic] <= time.monotonic()]
        entries = filter(None, (self._outbox.first(topic, self._accepted[topic]) for topic in due))
        return min(entries, key=lambda entry: entry.number, default=None)

    def _send(self, connection: Connection, entry: Entry) -> None:
        topic = TOPICS[entry.topic]
        if not connection.fits(topic.of(self._device), entry.payload):
            self._set_aside(entry, f"its {len(entry.payload)} bytes are over the broker's limit")
        elif self._hang_ups[entry.number] >= MAX_HANG_UPS:
            self._set_aside(entry, f"the broker answered it {MAX_HANG_UPS} times by closing the connection")
        else:
            mid = connection.publish(topic.of(self._device), entry.payload, qos=topic.qos)
            self._in_flight = entry, mid, time.monotonic()

    def _take_answer(self, connection: Connection, entry: Entry, mid: int, sent_at: float) -> None:
        answer = connection.answer(mid)
        if answer is None:
            if time.monotonic() - sent_at > ACK_TIMEOUT_S:
                raise BrokerSilent(f"the broker left a message unanswered for {ACK_TIMEOUT_S:g} s")
            return
        self._in_flight = None
        self._hang_ups.pop(entry.number, None)
        if not answer.is_failure:
            self._accepted[entry.topic] = entry.number
            self.refusals.pop(entry.topic, None)
        elif answer.value in FINAL_REFUSALS:
            self._set_aside(entry, f"the broker answered: {answer}")
        else:
            self._resume_at[entry.topic] = time.monotonic() + REFUSAL_WAIT_S
            topic = TOPICS[entry.topic].of(self._device)
            self.refusals[entry.topic] = f"the broker refuses {topic} ({answer}); check its ACL"

    def _set_aside(self, entry: Entry, cause: str) -> None:
        self._outbox.set_aside(entry)
        self._hang_ups.pop(entry.number, None)
        self._on_set_aside(entry, cause)
