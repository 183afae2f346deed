"""The door's side of a transaction: asks a gate about the person in front of it, and says whether to open."""

import contextlib
import hashlib
import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import ValidationError

from facegate.config import MAX_DEADLINE_S, BrokerConfig, check_device_id
from facegate.messaging.door_exchange import EnrolmentAnswer, Exchange
from facegate.messaging.messages import (
    MAX_HOLD_S,
    MAX_SCAN_BYTES,
    ReferenceFormat,
    ReferenceScan,
    Result,
    Start,
)
from facegate.record.alerts import now
from facegate_models.errors import InputError

START_LIFETIME = timedelta(seconds=5)

Document = ReferenceScan | Callable[[], ReferenceScan] | None
"""A function is called once the capture has begun, so that the traveller is judged while it reads their chip."""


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


class Admission:
    """The gate's answer, kept up to date for as long as a pass can open the door. It is true while it is `open`."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    @property
    def open(self) -> bool:
        """Read it just before opening. Once it is false, it stays so."""
        return not self.cause

    def __bool__(self) -> bool:
        return self.open

    @property
    def cause(self) -> str:
        """Why the door stays shut, for the log; empty if it opens."""
        return self._exchange.cause()

    @property
    def result(self) -> Result | None:
        """The latest that the gate has sent."""
        self._exchange.cause()
        return self._exchange.result

    @property
    def portrait(self) -> bytes | None:
        """A JPEG of the face that passed, if the gate publishes portraits. It has the hash that the result gives."""
        portrait, result = self._exchange.portrait, self._exchange.result
        if not (portrait and result and portrait.id == result.id):
            return None
        return portrait.jpeg if result.portrait_sha256 in (None, hashlib.sha256(portrait.jpeg).hexdigest()) else None

    def commit(self) -> Self:
        """Asks whether the same traveller is still there, and blocks until the gate says. Then `open` is the answer."""
        self._exchange.commit()
        return self

    def cancel(self) -> None:
        """Gives the pass back, as when your own matcher has said no."""
        self._exchange.abandon("the door cancelled it")


class Door:
    """Each request has a connection and a transaction id of its own, so nothing from one traveller reaches the next."""

    def __init__(self, broker: BrokerConfig, device: str) -> None:
        self._broker, self._device = broker, check_device_id(device)

    def admit(
        self, reference: Document = None, timeout_s: float | None = None, *, lane: str | None = None, hold_s: float = 0
    ) -> Admission:
        """Blocks until the gate has answered, or for `timeout_s`, which should exceed the gate's deadline.

        That is 12 s by default, or with a `lane` of the gate's config, 2 s over the longest deadline there can be.

        With `hold_s`, call `commit` on the answer just before opening. A broker fault, or a reference too large for
        this broker, is an Admission that stays shut. A reference over the gate's size limit or an unusable credential
        file raises InputError.
        """
        if not 0 <= hold_s <= MAX_HOLD_S:
            raise InputError(f"a hold lasts up to {MAX_HOLD_S} s, not {hold_s}")
        exchange = self._ask(reference, timeout_s, lane=lane, hold_s=hold_s)
        exchange.catch_up()
        return Admission(exchange)

    def enrol(
        self, reference: Document = None, timeout_s: float | None = None, *, lane: str | None = None
    ) -> EnrolmentAnswer:
        """Like `admit`, but asks for the portrait and the 3D face of a pass, and opens no door."""
        with contextlib.closing(self._ask(reference, timeout_s, lane=lane, enrol=True)) as exchange:
            return exchange.enrolment()

    def _ask(self, reference: Document, timeout_s: float | None, **terms: Any) -> Exchange:
        timeout_s = (MAX_DEADLINE_S + 2 if terms["lane"] else 12.0) if timeout_s is None else timeout_s
        deadline, name, expires = time.monotonic() + timeout_s, uuid.uuid4().hex, now() + START_LIFETIME
        terms |= {"await_reference": True} if callable(reference) else {"reference": reference}
        try:
            start = Start(action="start", transaction=name, expires=expires, **terms)
        except ValidationError as error:
            raise InputError("a lane's name has 1 to 64 letters, digits, - or _") from error
        exchange = Exchange(self._device, start)
        try:
            exchange.begin(self._broker)
            if callable(reference) and not exchange.trouble:
                exchange.supply(reference())
            exchange.await_result(deadline)
        except BaseException:
            exchange.abandon("the door gave up")
            raise
        return exchange
