"""The door's side of a transaction: asks a gate about the person in front of it, and says whether to open."""

import contextlib
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from facegate.config import MAX_DEADLINE_S, BrokerConfig, check_device_id
from facegate.decision.verdict import EnrolledFace, Outcome
from facegate.messaging.connection import BrokerError, Connection
from facegate.messaging.messages import (
    COMMAND,
    ENROLMENT,
    MAX_COMMAND_BYTES,
    MAX_SCAN_BYTES,
    PORTRAIT,
    RESULT,
    RESULT_LIFETIME,
    STATUS,
    Cancel,
    Enrolment,
    Portrait,
    ReferenceFormat,
    ReferenceScan,
    Result,
    Start,
    Status,
    Topic,
)
from facegate.record.alerts import encode, now
from facegate_models.errors import InputError

START_LIFETIME = timedelta(seconds=5)
MAX_CLOCK_LEAD = timedelta(seconds=0.5)  # a gate whose clock runs ahead would lengthen its passes by as much
SETTLE_S = 0.05
PROMPT_ANSWER_S = 0.3
ENROLMENT_WAIT_S = 5.0  # it is sent half a second after the pass, and is about 1 MB


@dataclass(frozen=True)
class Admission:
    open: bool
    cause: str
    """Why the door stays shut, for the log; empty if it opens."""
    result: Result | None = None
    portrait: bytes | None = None
    """A JPEG of the judged face, if the gate publishes portraits."""


@dataclass(frozen=True)
class EnrolmentAnswer:
    face: EnrolledFace | None
    cause: str
    """Why there is no face, for the log; empty if there is one."""
    result: Result | None = None


def read_scan(path: Path) -> ReferenceScan:
    """A scan or a portrait. Raises InputError if it cannot be sent; whether it holds a face is for the gate to say."""
    with path.open("rb") as file:
        data = file.read(MAX_SCAN_BYTES + 1)
    if len(data) > MAX_SCAN_BYTES:
        raise InputError(
            f"{path}: over the limit of {MAX_SCAN_BYTES >> 20} MiB; crop it to the face, or save a scan as binary"
        )
    if (kind := path.suffix.lower().removeprefix(".")) not in get_args(ReferenceFormat):
        from facegate.scans.portraits import is_portrait  # it brings numpy, which a door otherwise does without

        if not is_portrait(data):
            raise InputError(f"{path}: a reference must be a .ply, .obj or .glb file, or JPEG, JPEG 2000, PNG or DG2")
        kind = "portrait"
    return ReferenceScan.model_validate({"format": kind, "data": data})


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
    if result.expires - at > RESULT_LIFETIME + MAX_CLOCK_LEAD:
        return "the gate's clock is ahead of the door's"
    return ""


class Door:
    """Each request has a connection and a transaction id of its own, so nothing from one traveller reaches the next."""

    def __init__(self, broker: BrokerConfig, device: str) -> None:
        self._broker, self._device = broker, check_device_id(device)

    def admit(
        self, reference: ReferenceScan | None = None, timeout_s: float | None = None, *, lane: str | None = None
    ) -> Admission:
        """Blocks until the gate has answered, or for `timeout_s`, which should exceed the gate's deadline.

        That is 12 s by default, or with a `lane` of the gate's config, 2 s over the longest deadline there can be.

        Open the door at once or not at all. A broker fault, or a reference too large for this broker, is an Admission
        that stays shut; a reference over the gate's size limit or an unusable credential file raises InputError.
        """
        try:
            with self._transaction(reference, timeout_s, lane, enrol=False) as transaction:
                return transaction.admission()
        except (BrokerError, _Unanswered) as error:
            return Admission(False, str(error))

    def enrol(
        self, reference: ReferenceScan | None = None, timeout_s: float | None = None, *, lane: str | None = None
    ) -> EnrolmentAnswer:
        """Like `admit`, but asks for the portrait and the 3D face of a pass, and opens no door."""
        try:
            with self._transaction(reference, timeout_s, lane, enrol=True) as transaction:
                return transaction.enrolment()
        except (BrokerError, _Unanswered) as error:
            return EnrolmentAnswer(None, str(error))

    @contextlib.contextmanager
    def _transaction(
        self, reference: ReferenceScan | None, timeout_s: float | None, lane: str | None, *, enrol: bool
    ) -> Iterator["_Transaction"]:
        timeout_s = (MAX_DEADLINE_S + 2 if lane else 12.0) if timeout_s is None else timeout_s
        deadline, name, expires = time.monotonic() + timeout_s, uuid.uuid4().hex, now() + START_LIFETIME
        try:
            start = Start(
                action="start", transaction=name, expires=expires, reference=reference, lane=lane, enrol=enrol
            )
        except ValidationError as error:
            raise InputError("a lane's name has 1 to 64 letters, digits, - or _") from error
        if len(command := start.model_dump_json(exclude_defaults=True).encode()) > MAX_COMMAND_BYTES:
            raise InputError(f"the reference makes a command over the limit of {MAX_COMMAND_BYTES >> 20} MiB")
        with contextlib.closing(Connection(self._broker, f"door-{name}")) as connection:
            transaction = _Transaction(connection, self._device, name)
            transaction.start(command, ENROLMENT if enrol else PORTRAIT, deadline)
            yield transaction


class _Unanswered(Exception):
    pass


class _Clock:
    """The wall clock, except that time goes on when it is set back. That would otherwise revive an expired pass."""

    def __init__(self) -> None:
        self._time, self._read_at = now(), time.monotonic()

    def now(self) -> datetime:
        wall, read_at = now(), time.monotonic()
        self._time, self._read_at = max(wall, self._time + timedelta(seconds=read_at - self._read_at)), read_at
        return self._time


class _Transaction:
    def __init__(self, connection: Connection, device: str, transaction: str) -> None:
        self._connection, self._device, self._id = connection, device, transaction
        self._result: Result | None = None
        self._portrait: Portrait | None = None
        self._enrolment: Enrolment | None = None
        self._absence, self._clock = "", _Clock()

    def start(self, command: bytes, face_topic: Topic, deadline: float) -> None:
        """Returns once there is a result, or raises _Unanswered."""
        if len(command) > (room := self._connection.room(COMMAND.of(self._device))):
            raise _Unanswered(
                f"the command has {len(command)} bytes, and the broker takes {room}; "
                "send a smaller reference, or raise the broker's packet size"
            )
        self._connection.subscribe([topic.of(self._device) for topic in (RESULT, face_topic, STATUS)], qos=0)
        answer = self._connection.deliver(COMMAND.of(self._device), command)
        if answer.is_failure:
            raise _Unanswered(f"the broker refused the command: {answer}")
        self._listen_until(lambda: self._result is not None, deadline)
        if self._result is None:
            cancel = Cancel(action="cancel", transaction=self._id)
            self._connection.publish(COMMAND.of(self._device), encode(cancel), qos=COMMAND.qos)
            raise _Unanswered(self._absence or "no result in time; is the gate in command mode?")

    @property
    def _answer(self) -> Result:
        assert self._result is not None
        return self._result

    def admission(self) -> Admission:
        while not objection(self._answer, self._clock.now()) and not self._caught_up():
            pass
        # A gate that has gone can withdraw nothing.
        cause = objection(self._answer, self._clock.now()) or self._absence
        jpeg = self._portrait.jpeg if self._portrait and self._portrait.id == self._answer.id else None
        return Admission(not cause, cause, self._answer, jpeg)

    def enrolment(self) -> EnrolmentAnswer:
        self._listen_until(lambda: bool(self._enrolment or doubt(self._answer)), time.monotonic() + ENROLMENT_WAIT_S)
        if cause := doubt(self._answer):
            return EnrolmentAnswer(None, cause, self._answer)
        if self._enrolment and self._enrolment.id == self._answer.id:
            return EnrolmentAnswer(self._enrolment.face, "", self._answer)
        lost = f"the pass brought no face; check that the broker's ACL allows {ENROLMENT.of(self._device)}"
        return EnrolmentAnswer(None, self._absence or lost, self._answer)

    def _listen_until(self, done: Callable[[], bool], deadline: float) -> None:
        self._listen(0)
        while not (done() or self._absence) and time.monotonic() < deadline:
            self._listen(min(deadline - time.monotonic(), 0.5))

    def _caught_up(self) -> bool:
        """Whether the broker answers promptly before and after a pause.

        One that wakes from a freeze delivers a pass and only then the withdrawal that was waiting behind it.
        """
        began = time.monotonic()
        for pause_s in (0, SETTLE_S):
            time.sleep(pause_s)
            self._connection.subscribe([RESULT.of(self._device)], qos=0, timeout_s=RESULT_LIFETIME.total_seconds())
        self._listen(0)
        return time.monotonic() - began < PROMPT_ANSWER_S

    def _listen(self, timeout_s: float) -> None:
        self._connection.poll(timeout_s)
        for message in self._connection.take():
            with contextlib.suppress(ValueError):
                self._hear(message.topic, bytes(message.payload), retained=message.retain)

    def _hear(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if topic == STATUS.of(self._device):
            status = Status(payload.decode())
            if status != Status.ONLINE:
                self._absence = f"the gate is {status}"
            elif self._result is None:  # after a result, its withdrawal may have been lost while the gate was away
                self._absence = ""
        elif topic == PORTRAIT.of(self._device):
            portrait = Portrait.model_validate_json(payload)
            self._portrait = portrait if portrait.transaction == self._id else self._portrait
        elif topic == ENROLMENT.of(self._device):
            enrolment = Enrolment.model_validate_json(payload)
            self._enrolment = enrolment if enrolment.transaction == self._id else self._enrolment
        else:
            result = Result.model_validate_json(payload)
            ours = (result.device, result.transaction) == (self._device, self._id) and not retained
            if ours and (self._result is None or result.withdrawn):  # the first answer stands, unless withdrawn
                self._result = result
