"""Every message but the decision itself, and the table of topics. docs/api/ is generated from these."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, RootModel, model_validator

from facegate.config import LaneName, SourceKind
from facegate.decision.verdict import (
    Base64,
    BundleInfo,
    Decision,
    Direction,
    EnrolledFace,
    FacePlace,
    Fault,
    Guidance,
    Message,
    Provenance,
    Quality,
    Timestamp,
    Verdict,
)
from facegate.record.alerts import ALERTS, DECISIONS, Alert, Versioned, now

RESULT_LIFETIME = timedelta(seconds=2)  # too short for the next person to step up
MAX_HOLD_S = 30
MAX_COMMAND_LIFETIME = timedelta(seconds=60)
MAX_SCAN_BYTES = 15 << 20  # a face of 100,000 coloured points takes 2 to 6 MiB
MAX_COMMAND_BYTES = 21 << 20  # that scan in base64, and the rest
MAX_COMMANDS_PER_S = 10  # of starts; a lane sends one for each traveller

TransactionId = Annotated[str, Field(pattern=r"^[!-~]{1,128}$", description="The sender's own id, never used twice.")]
Count = Annotated[int, Field(ge=0, lt=2**53)]
ReferenceFormat = Literal["ply", "obj", "glb", "jpg", "jpeg", "jp2", "j2k", "png", "dg2", "portrait"]


def lifetime(hold_s: float) -> timedelta:
    """Of a pass that has not been committed."""
    return max(RESULT_LIFETIME, timedelta(seconds=hold_s))


class Status(StrEnum):
    """Sent as the bare word."""

    ONLINE = "online"
    STOPPED = "stopped"
    OFFLINE = "offline"


class Result(Verdict):
    """A decision as the door hears it. Its withdrawal and the answer to a commit follow under the same id."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    id: str
    device: str
    epoch: str | None = Field(description="Null, like sequence, if it is not in the record.")
    sequence: int | None
    time: Timestamp
    source: SourceKind
    transaction: str | None
    expires: Timestamp = Field(description="2 s after the decision or the commit, or the end of a longer hold.")
    withdrawn: bool = False
    committed: bool | None = Field(
        default=None, description="Null unless it answers a commit. After a hold, open only if it is true."
    )
    detail: str | None = Field(default=None, description="More on the first reason, for the log.")

    def withdrawal(self, reason: str) -> "Result":
        """No longer says `bona_fide`, so that even a door that ignores `withdrawn` cannot take it for a pass."""
        return self.without_pass(reason).model_copy(update={"withdrawn": True})


class Prompt(Versioned):
    """What the traveller's screen should show."""

    guidance: Guidance
    direction: Direction | None = Field(default=None, description="With `centre_face`: the traveller's way to move.")
    face: FacePlace | None = None
    progress: float | None = Field(default=None, ge=0, le=1, description="The share of the deadline that has gone.")


class Health(Versioned):
    """How a gate is doing. Counts run from the service's start."""

    device: str
    time: Timestamp = Field(default_factory=now)
    state: Literal["ready", "fault"]
    faults: dict[Fault, str] = Field(description="While any stands, nobody passes.")
    version: str
    bundle: BundleInfo
    source: SourceKind
    mode: Literal["free_running", "command"]
    uptime_s: float = Field(ge=0, allow_inf_nan=False)
    fps: float = Field(ge=0, allow_inf_nan=False)
    dropped_frames: Count
    queued: Count = Field(description="Messages in the outbox that the broker has not yet accepted.")
    set_aside: Count = Field(description="Messages in the outbox that the broker can never accept.")
    unrecorded: Count = Field(description="Travellers turned away during a storage fault.")
    refused_commands: Count
    broker_problem: str | None
    made_by: Provenance | None = Field(default=None, description="As in its decisions. Null from release 0.1.0.")
    required: tuple[str, ...] | None = Field(default=None, description="The cues that a pass needs outside any lane.")
    chain_head: str | None = Field(
        default=None, description="The newest link of the record as NUMBER:HASH, for `history --verify --head`."
    )


class Portrait(Versioned):
    """The face that passed, for the gate's matcher."""

    id: str = Field(description="The result's id.")
    transaction: str | None
    jpeg: Base64 = Field(repr=False)
    quality: Quality | None = Field(default=None, description="Null from release 0.2.0.")


class Enrolment(Versioned):
    """The face of a pass that has stood for half a second, if its start command asked for it."""

    id: str = Field(description="The result's id.")
    transaction: str | None
    face: EnrolledFace


class ReferenceScan(Message):
    """The face in a document: a 3D scan, or a portrait."""

    model_config = ConfigDict(extra="forbid", val_json_bytes="base64")

    format: ReferenceFormat = Field(description="A portrait is read by its content, whichever format is named.")
    data: Base64 = Field(repr=False)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


class Start(Versioned):
    """Opens a transaction, and cancels any that is open."""

    model_config = ConfigDict(extra="forbid")  # a misspelt `reference` must not pass unchecked

    action: Literal["start"]
    transaction: TransactionId
    expires: Timestamp = Field(description="Not obeyed after this time, which is at most 60 s ahead.")
    reference: ReferenceScan | None = None
    lane: LaneName | None = Field(default=None, description="Names a policy under [lanes] in the gate's config.")
    enrol: bool = Field(
        default=False, description="Asks for the portrait and the 3D face of a pass. The gate's config must allow it."
    )
    hold_s: float = Field(
        default=0, ge=0, le=MAX_HOLD_S, description="A pass stands this long while its face stays, for a commit."
    )
    await_reference: bool = Field(default=False, description="A `reference` command will follow, and a pass needs it.")

    @model_validator(mode="after")
    def _has_one_reference(self) -> Self:
        if self.await_reference and self.reference:
            raise ValueError("give a reference or await_reference, not both")
        return self


class LateReference(Versioned):
    """Brings the document of a transaction that began with `await_reference`."""

    action: Literal["reference"]
    transaction: TransactionId
    reference: ReferenceScan


class Commit(Versioned):
    """Sent just before the door opens. The answer is a result with `committed`, which is true at most once."""

    action: Literal["commit"]
    transaction: TransactionId


class Cancel(Versioned):
    """Ends the open transaction as `undetermined`, or withdraws its pass."""

    action: Literal["cancel"]
    transaction: TransactionId


class Command(RootModel[Annotated[Start | LateReference | Commit | Cancel, Field(discriminator="action")]]):
    """What the gate's controller sends."""


@dataclass(frozen=True)
class Topic:
    name: str
    message: type[BaseModel] | type[Status]
    summary: str
    qos: int
    retain: bool = False

    def of(self, device: str) -> str:
        return f"facegate/{device}/{self.name}"


RESULT = Topic("result", Result, "For the door: sent once, at once, and never queued.", qos=0)
DECISION = Topic(DECISIONS, Decision, "The record: at least once, in order, through the outbox.", qos=1)
ALERT = Topic(ALERTS, Alert, "For dashboards: at least once, in order, through the outbox.", qos=1)
GUIDANCE = Topic("guidance", Prompt, "For the traveller's screen: on each change, and 1 to 5 times a second.", qos=0)
PORTRAIT = Topic("portrait", Portrait, "For the matcher, just before a pass; off by default.", qos=0)
ENROLMENT = Topic("enrolment", Enrolment, "For the door that asked, after a pass; off by default.", qos=0)
STATUS = Topic("status", Status, "Whether the service is connected; `offline` is its last will.", qos=1, retain=True)
HEALTH = Topic("health", Health, "For dashboards: on each change of state, and every 10 s.", qos=1, retain=True)
COMMAND = Topic("command", Command, "From the gate's controller: the steps of a transaction.", qos=1)

TOPICS = (RESULT, DECISION, ALERT, GUIDANCE, PORTRAIT, ENROLMENT, STATUS, HEALTH, COMMAND)
