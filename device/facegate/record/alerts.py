"""The alerts that stand in the record beside the decisions."""

import uuid
from datetime import UTC, datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from facegate.decision.verdict import Chained, Fault, Message, Timestamp

DECISIONS, ALERTS = "decision", "alert"
"""What the record files each kind of message under. They are also the names of their topics."""


def now() -> datetime:
    return datetime.now(UTC)


def encode(message: BaseModel) -> bytes:
    return message.model_dump_json().encode()


class Versioned(Message):
    model_config = ConfigDict(val_json_bytes="base64")

    schema_version: Literal[1] = Field(default=1, alias="schema")


class AlertKind(StrEnum):
    ATTACK = "attack"
    MORPH_SUSPECTED = "morph_suspected"
    REFERENCE_MISMATCH = "reference_mismatch"
    LIVE_MORPH = "live_morph"
    REPEATED_FAILURES = "repeated_failures"
    COMMAND_REFUSED = "command_refused"
    MESSAGE_SET_ASIDE = "message_set_aside"
    PASS_WITHDRAWN = "pass_withdrawn"
    PASS_COMMITTED = "pass_committed"
    RECORD_LOST = "record_lost"
    TRANSACTION_ERASED = "transaction_erased"
    CLOCK_JUMP = "clock_jump"
    PROFILE_IGNORED = "profile_ignored"
    CALIBRATION_DRIFT = "calibration_drift"


class Alert(Versioned):
    """Something that an operator should see. A fault is `raised` and later `cleared`; all else is an `event`."""

    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    device: str
    time: Timestamp = Field(default_factory=now)
    kind: AlertKind | Fault
    state: Literal["event", "raised", "cleared"] = "event"
    detail: str
    decision: str | None = Field(default=None, description="The id of the decision that it concerns.")
    chain: Chained = None
