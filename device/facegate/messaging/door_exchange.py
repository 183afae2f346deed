"""One transaction as its door conducts it over the broker, and the rules by which a result opens that door."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel

from facegate.config import BrokerConfig
from facegate.decision.verdict import EnrolledFace, Outcome
from facegate.messaging.connection import BrokerError, Connection
from facegate.messaging.messages import (
    COMMAND,
    ENROLMENT,
    MAX_COMMAND_BYTES,
    PORTRAIT,
    RESULT,
    RESULT_LIFETIME,
    STATUS,
    Cancel,
    Commit,
    Enrolment,
    LateReference,
    Portrait,
    ReferenceScan,
    Result,
    Start,
    Status,
    lifetime,
)
from facegate.record.alerts import now
from facegate_models.errors import InputError

MAX_CLOCK_LEAD = timedelta(seconds=0.5)  # a gate whose clock runs ahead would lengthen its passes by as much
SETTLE_S = 0.05
PROMPT_ANSWER_S = 0.3
COMMIT_WAIT_S = 4.0  # the gate answers on its next frame, or within 3 s if the traveller has looked away
LISTEN_EVERY_S = 0.1
ENROLMENT_WAIT_S = 5.0  # it is sent half a second after the pass, and is about 1 MB


@dataclass(frozen=True)
class EnrolmentAnswer:
    face: EnrolledFace | None
    cause: str
    """Why there is no face, for the log; empty if there is one."""
    result: Result | None = None


def doubt(result: Result) -> str:
    """Why a result does not vouch for a living person at the gate; empty if it does."""
    if result.withdrawn:
        return "the pass was withdrawn"
    if result.outcome != Outcome.BONA_FIDE:
        return f"{result.outcome}: {', '.join(result.reasons)}" + (f" ({result.detail})" if result.detail else "")
    return "" if result.source == "camera" else f"the source is {result.source}, not a camera"


def objection(result: Result, at: datetime) -> str:
    """Why a result of the door's own transaction does not open it at this time; empty if it does."""
    if cause := doubt(result):
        return cause
    if at >= result.expires:
        return "the pass has expired"
    if result.expires - at > lifetime(0 if result.committed else result.hold_s) + MAX_CLOCK_LEAD:
        return "the gate's clock is ahead of the door's"
    return ""


def _encoded(command: BaseModel) -> bytes:
    if len(payload := command.model_dump_json(exclude_defaults=True).encode()) > MAX_COMMAND_BYTES:
        raise InputError(f"the reference makes a command over the limit of {MAX_COMMAND_BYTES >> 20} MiB")
    return payload


class _Clock:
    """The wall clock, except that time goes on when it is set back. That would otherwise revive an expired pass."""

    def __init__(self) -> None:
        self._time, self._read_at = now(), time.monotonic()

    def now(self) -> datetime:
        wall, read_at = now(), time.monotonic()
        self._time, self._read_at = max(wall, self._time + timedelta(seconds=read_at - self._read_at)), read_at
        return self._time


class Exchange:
    """Whoever asks it something listens to the broker. In between, a thread of its own keeps the connection alive."""

    def __init__(self, device: str, start: Start) -> None:
        self._device, self._start, self._id = device, start, start.transaction
        self._connection: Connection | None = None
        self._lock, self._clock = threading.RLock(), _Clock()
        self.result: Result | None = None
        self.portrait: Portrait | None = None
        self._enrolment: Enrolment | None = None
        self._reference_sha256 = start.reference.sha256 if start.reference else None
        self._absence = self._failure = self._cause = ""

    @property
    def trouble(self) -> str:
        """Why nothing more can be heard. A gate that has gone can withdraw nothing."""
        return self._failure or self._absence

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except BrokerError as error:
                self._failure = self._failure or str(error)
                self.close()

    def begin(self, broker: BrokerConfig) -> None:
        command, topics = _encoded(self._start), (RESULT, ENROLMENT if self._start.enrol else PORTRAIT, STATUS)
        with self._talking():
            self._connection = Connection(broker, f"door-{self._id}")
            self._connection.subscribe([topic.of(self._device) for topic in topics], qos=0)
            self._send(command)
            threading.Thread(target=self._keep_listening, name="door", daemon=True).start()

    def _send(self, command: bytes) -> None:
        if self._connection is None:
            return
        if len(command) > (room := self._connection.room(topic := COMMAND.of(self._device))):
            advice = "send a smaller reference, or raise the broker's packet size"
            self.abandon(f"the command has {len(command)} bytes, and the broker takes {room}; {advice}")
        elif (answer := self._connection.deliver(topic, command)).is_failure:
            raise BrokerError(f"the broker refused the command: {answer}")

    def supply(self, reference: ReferenceScan) -> None:
        command = _encoded(LateReference(action="reference", transaction=self._id, reference=reference))
        with self._talking():
            self._reference_sha256 = reference.sha256
            self._send(command)

    def await_result(self, deadline: float) -> None:
        self._listen_until(lambda: self.result is not None, deadline)
        if self.result is None:
            self.abandon(self.trouble or "no result in time; is the gate in command mode?")

    def cause(self) -> str:
        with self._talking():
            self._listen(0)
            if not self._cause:
                self._cause = (self._objection(self.result) if self.result else "") or self.trouble
        return self._cause or self.trouble

    def _objection(self, result: Result) -> str:
        if cause := objection(result, self._clock.now()):
            return cause
        return "" if result.reference_sha256 in (None, self._reference_sha256) else "the gate judged another document"

    def catch_up(self) -> None:
        """Waits until the broker answers promptly before and after a pause.

        One that wakes from a freeze delivers a pass and only then the withdrawal that was waiting behind it.
        """
        while not self.cause():
            began = time.monotonic()
            for pause_s in (0, SETTLE_S):
                time.sleep(pause_s)
                with self._talking():
                    if self._connection:
                        wait_s = RESULT_LIFETIME.total_seconds()
                        self._connection.subscribe([RESULT.of(self._device)], qos=0, timeout_s=wait_s)
            if time.monotonic() - began < PROMPT_ANSWER_S:
                return

    def commit(self) -> None:
        def answered() -> bool:
            return self.result is not None and (self.result.withdrawn or self.result.committed is not None)

        with self._talking():
            if not (self.cause() or answered()):
                self._send(_encoded(Commit(action="commit", transaction=self._id)))
                self._listen_until(answered, time.monotonic() + COMMIT_WAIT_S)
                if not answered():
                    self.abandon(self.trouble or "the commit had no answer in time")

    def enrolment(self) -> EnrolmentAnswer:
        def cause() -> str:
            return doubt(self.result) if self.result else self.trouble

        self._listen_until(lambda: bool(self._enrolment or cause()), time.monotonic() + ENROLMENT_WAIT_S)
        if not cause() and self._enrolment and self.result and self._enrolment.id == self.result.id:
            return EnrolmentAnswer(self._enrolment.face, "", self.result)
        lost = f"the pass brought no face; check that the broker's ACL allows {ENROLMENT.of(self._device)}"
        return EnrolmentAnswer(None, cause() or self.trouble or lost, self.result)

    def abandon(self, cause: str) -> None:
        with self._talking():
            self._failure = self._failure or cause
            if self._connection:
                cancel = _encoded(Cancel(action="cancel", transaction=self._id))
                self._connection.publish(COMMAND.of(self._device), cancel, qos=COMMAND.qos)
            self.close()

    def close(self) -> None:
        with self._lock:
            if connection := self._connection:
                self._connection = None
                connection.close()

    def _keep_listening(self) -> None:
        while self._connection:
            time.sleep(LISTEN_EVERY_S)
            with self._talking():
                self._listen(0)
                if self.result and not self._start.enrol and self.cause():
                    self.close()

    def _listen_until(self, done: Callable[[], bool], deadline: float) -> None:
        with self._talking():
            self._listen(0)
            while not (done() or self.trouble) and time.monotonic() < deadline:
                self._listen(min(deadline - time.monotonic(), 0.5))

    def _listen(self, timeout_s: float) -> None:
        if self._connection:
            self._connection.poll(timeout_s)
            for message in self._connection.take():
                with contextlib.suppress(ValueError):
                    self._hear(message.topic, bytes(message.payload), retained=message.retain)

    def _hear(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if topic == STATUS.of(self._device):
            status = Status(payload.decode())
            if status != Status.ONLINE:
                self._absence = f"the gate is {status}"
            elif self.result is None:  # after a result, its withdrawal may have been lost while the gate was away
                self._absence = ""
        elif topic == PORTRAIT.of(self._device):
            portrait = Portrait.model_validate_json(payload)
            self.portrait = portrait if portrait.transaction == self._id else self.portrait
        elif topic == ENROLMENT.of(self._device):
            enrolment = Enrolment.model_validate_json(payload)
            self._enrolment = enrolment if enrolment.transaction == self._id else self._enrolment
        else:
            result, before = Result.model_validate_json(payload), self.result
            ours = (result.device, result.transaction) == (self._device, self._id) and not retained
            unanswered = before is not None and before.committed is None and not doubt(before)
            if ours and (before is None or result.withdrawn or (unanswered and result.committed is not None)):
                self.result = result
