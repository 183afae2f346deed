"""Messages as the dashboard reads them. A gate may be newer than its dashboard, so any code is accepted as it is."""

import json
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from facegate.decision.verdict import BundleInfo, CaptureLength, Limits, Message, Morph, Outcome, Pad, Provenance
from facegate.messaging.messages import Count

MAX_NAME_LENGTH = 256
MAX_CODES = 64  # in one message; each adds rows and metrics
MAX_SEQUENCE = 1 << 62

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]


class Heard(Message):
    schema_version: Literal[1] = Field(default=1, alias="schema")
    time: AwareDatetime

    def time_s(self, now_s: float) -> float:
        """When it was sent, as far as a gate's clock can be believed."""
        return round(min(max(self.time.timestamp(), 0), now_s), 3)


class HeardDecision(Heard):
    id: Name
    epoch: Name
    sequence: int = Field(ge=1, le=MAX_SEQUENCE)
    source: Name
    transaction: str | None = None
    outcome: Name
    reasons: tuple[Name, ...] = Field(max_length=MAX_CODES)
    pad: Pad
    morph: Morph
    capture: CaptureLength
    bundle: BundleInfo
    lane: str | None = None
    hold_s: float = 0
    limits: Limits | None = None
    made_by: Provenance | None = None

    @property
    def referred(self) -> bool:
        return self.outcome != Outcome.BONA_FIDE


class HeardAlert(Heard):
    id: Name
    kind: Name
    state: Name = "event"
    detail: str
    decision: str | None = None


class HeardHealth(Heard):
    state: Name
    faults: dict[Name, str] = Field(max_length=MAX_CODES)
    version: str
    bundle: BundleInfo
    source: Name
    mode: Name
    fps: float = Field(ge=0, allow_inf_nan=False)
    dropped_frames: Count
    queued: Count
    set_aside: Count
    unrecorded: Count
    broker_problem: str | None
    made_by: Provenance | None = None
    required: tuple[str, ...] | None = None


def as_sent(payload: bytes) -> str:
    """Every field, known or not, laid out for a person."""
    return json.dumps(json.loads(payload), indent=2, ensure_ascii=False)
