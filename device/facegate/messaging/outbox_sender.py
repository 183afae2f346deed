"""Hands the outbox's messages to the broker.

One message is in flight at a time. With more, a refusal of one and the acceptance of the next would break the order.
"""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from facegate.messaging.connection import BrokerError, BrokerSilent, Connection
from facegate.messaging.messages import ALERT, DECISION
from facegate.record.outbox import Entry, Outbox, StorageError

TOPICS = {topic.name: topic for topic in (DECISION, ALERT)}
ACK_TIMEOUT_S = 20.0
REFUSAL_WAIT_S = 1.0
# Packet too large, payload format invalid. Any other refusal (an ACL, a quota, the topic's name) is about the broker
# and not the message, so the message keeps its place and is offered again.
FINAL_REFUSALS = {0x95, 0x99}
HANG_UPS_BEFORE_TRIALS = 3
HANG_UPS_BEFORE_OVERTAKING = 20
OVERTAKING_SHARE = 0.8  # of the length; a message much like the suspect would only meet the same end
TRIALS = 5


@dataclass
class Suspect:
    """A message that was in flight when the connection closed.

    Some brokers refuse a message only by hanging up, which looks just like a failing link. Trials tell them apart. In
    trial n the broker must accept another message of the same topic n times, and then hang up on this one. A link that
    fails at random, or after so many bytes or seconds, also fails under the other message, and the trials start again.
    """

    number: int
    hang_ups: int = 0
    failed_trials: int = 0
    controls_accepted: int = 0
    """On the present connection."""
    spared: bool = False
    """Whether its next try goes without a control."""

    @property
    def needs_control(self) -> bool:
        on_trial = self.hang_ups >= HANG_UPS_BEFORE_TRIALS and not self.spared
        return on_trial and self.controls_accepted <= self.failed_trials


@dataclass(frozen=True)
class Flight:
    entry: Entry
    mid: int
    sent_at: float
    control_for: Suspect | None


class OutboxSender:
    def __init__(self, outbox: Outbox, device: str, on_set_aside: Callable[[Entry, str], None]) -> None:
        self._outbox, self._device, self._on_set_aside = outbox, device, on_set_aside
        self._in_flight: Flight | None = None
        self._accepted = dict.fromkeys(TOPICS, 0)  # also in memory, so that the outbox drains while its disk is full
        self._marked = self._accepted.copy()
        self._resume_at = dict.fromkeys(TOPICS, 0.0)
        self._suspects: dict[str, Suspect] = {}
        self.refusals: dict[str, str] = {}
        """For each topic that the broker refuses at present, what it said."""

    def advance(self, connection: Connection) -> None:
        """Takes in the broker's answer, and sends the next message. Does not block."""
        with contextlib.suppress(StorageError):  # the outbox keeps it for the service; this is tried again
            if self._in_flight:
                self._take_answer(connection, self._in_flight)
            while not self._in_flight and (entry := self._next()):
                self._send(connection, entry)
        with contextlib.suppress(StorageError):  # after sending, while the broker is at work
            for topic, number in self._accepted.items() - self._marked.items():
                self._outbox.mark_delivered(topic, number)
                self._marked[topic] = number

    def connection_lost(self, error: BaseException) -> None:
        flight, self._in_flight, blamed = self._in_flight, None, None
        if flight and not flight.control_for and isinstance(error, BrokerError) and not isinstance(error, BrokerSilent):
            blamed = self._suspects.setdefault(flight.entry.topic, Suspect(flight.entry.number))
            blamed.hang_ups, blamed.spared = blamed.hang_ups + 1, False
        for suspect in self._suspects.values():
            if suspect is blamed and suspect.controls_accepted > suspect.failed_trials:
                suspect.failed_trials += 1
            elif suspect is blamed or not blamed:
                suspect.failed_trials = 0
            if flight and suspect is flight.control_for:  # the control itself may be what the broker dislikes now
                suspect.spared = True
            suspect.controls_accepted = 0

    def _next(self) -> Entry | None:
        due = [topic for topic in TOPICS if self._resume_at[topic] <= time.monotonic()]
        entries = filter(None, (self._outbox.first(topic, self._accepted[topic]) for topic in due))
        return min(entries, key=lambda entry: entry.number, default=None)

    def _send(self, connection: Connection, entry: Entry) -> None:
        topic, suspect = TOPICS[entry.topic], self._suspects.get(entry.topic)
        if suspect and suspect.number != entry.number:  # it was accepted, set aside or lost
            del self._suspects[entry.topic]
            suspect = None
        if not connection.fits(topic.of(self._device), entry.payload):
            self._set_aside(entry, f"its {len(entry.payload)} bytes are over the broker's limit")
        elif suspect and suspect.failed_trials >= TRIALS:
            self._set_aside(entry, f"the broker accepts others, and hung up on this one {suspect.hang_ups} times")
        else:
            control = self._control(entry, suspect) if suspect and suspect.needs_control else None
            mid = connection.publish(topic.of(self._device), (control or entry).payload, qos=topic.qos)
            self._in_flight = Flight(control or entry, mid, time.monotonic(), suspect if control else None)

    def _control(self, entry: Entry, suspect: Suspect) -> Entry | None:
        """A duplicate does no harm. A later message would arrive out of order, so it is the last resort."""
        if (earlier := self._outbox.delivered_before(entry)) or suspect.hang_ups < HANG_UPS_BEFORE_OVERTAKING:
            return earlier
        later = self._outbox.smallest_after(entry)
        return later if later and len(later.payload) < OVERTAKING_SHARE * len(entry.payload) else None

    def _take_answer(self, connection: Connection, flight: Flight) -> None:
        entry, answer = flight.entry, connection.answer(flight.mid)
        if answer is None:
            if time.monotonic() - flight.sent_at > ACK_TIMEOUT_S:
                raise BrokerSilent(f"the broker left a message unanswered for {ACK_TIMEOUT_S:g} s")
            return
        self._in_flight = None
        if flight.control_for and answer.is_failure:
            del self._suspects[entry.topic]  # this broker says what it refuses
        elif flight.control_for:
            flight.control_for.controls_accepted += 1
        elif not answer.is_failure:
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
        self._on_set_aside(entry, cause)
