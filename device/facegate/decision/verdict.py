"""What the gate says about a presentation. The JSON form of these types is the public message format."""

import base64
import uuid
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer, WithJsonSchema

from facegate.config import SourceKind

Score = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False, description="0 is bona fide, 1 is an attack.")]
Timestamp = Annotated[
    AwareDatetime,
    PlainSerializer(
        lambda time: time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        return_type=str,
        when_used="json",
    ),
]
Base64 = Annotated[  # pydantic reads either alphabet, but would write the URL-safe one, which few decoders expect
    bytes,
    PlainSerializer(lambda data: base64.b64encode(data).decode(), when_used="json"),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class Outcome(StrEnum):
    BONA_FIDE = "bona_fide"
    ATTACK = "attack"
    UNDETERMINED = "undetermined"


class Reason(StrEnum):
    """The gate's own reasons. Each cue names its own, as does the capture's Flaw. docs/decisions.md explains all."""

    TOO_FEW_FRAMES = "too_few_frames"
    NO_FACE = "no_face"
    FACE_LOST = "face_lost"
    # The reference
    MORPH_SUSPECTED = "morph_suspected"
    REFERENCE_UNREADABLE = "reference_unreadable"
    REFERENCE_MISSING = "reference_missing"
    REFERENCE_MISMATCH = "reference_mismatch"
    # The gate itself
    NO_MATCHER = "no_matcher"
    UNKNOWN_LANE = "unknown_lane"
    ENROLMENT_NOT_ALLOWED = "enrolment_not_allowed"
    CANCELLED = "cancelled"
    PASS_EXPIRED = "pass_expired"
    COMMAND_REFUSED = "command_refused"
    CONNECTION_LOST = "connection_lost"
    SERVICE_STOPPED = "service_stopped"


class Fault(StrEnum):
    """While one stands, nobody passes. Each is a reason in a decision, a kind of alert, and a key in health."""

    SENSOR = "sensor_fault"
    CALIBRATION = "calibration_fault"
    STORAGE = "storage_fault"
    INTERNAL = "internal_fault"
    LOW_FRAME_RATE = "low_frame_rate"
    TIMESTAMP = "timestamp_fault"
    DUPLICATE_DEVICE = "duplicate_device"


class Guidance(StrEnum):
    """What the traveller's screen shows. It never depends on an attack score."""

    IDLE = "idle"
    LOOK_AT_CAMERA = "look_at_camera"
    MOVE_CLOSER = "move_closer"
    MOVE_BACK = "move_back"
    CENTRE_FACE = "centre_face"
    ONE_AT_A_TIME = "one_at_a_time"
    REMOVE_COVERING = "remove_covering"
    UNCOVER_BROW = "uncover_brow"
    HOLD_STILL = "hold_still"
    OPEN_MOUTH = "open_mouth"
    DONE = "done"


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)


Direction = Literal["left", "right", "up", "down"]


class FacePlace(Message):
    """Where the face is, as the traveller would see it in a mirror."""

    x: float = Field(ge=-1, le=1, description="0 is the middle of the camera's view, and 1 its edge on their right.")
    y: float = Field(ge=-1, le=1, description="0 is the middle, and 1 the bottom edge.")
    size: float = Field(ge=0, le=4, description="1 at the right distance, and more when nearer.")

    @property
    def way_to_the_middle(self) -> Direction:
        if abs(self.x) > abs(self.y):
            return "left" if self.x > 0 else "right"
        return "up" if self.y > 0 else "down"


class Cues(Message):
    model_config = ConfigDict(extra="allow")  # cues of an integrator's own, or of a newer gate
    __pydantic_extra__: dict[str, Score | None]

    reflectance: Score | None = None
    relief: Score | None = None
    deformation: Score | None = None
    pulse: Score | None = None
    appearance: Score | None = None


class Pad(Message):
    score: Score | None = None
    threshold: Score
    cues: Cues = Cues()
    required: tuple[str, ...] | None = Field(
        default=None, description="The cues that a pass had to satisfy. Null in decisions of release 0.1.0."
    )


class Morph(Message):
    live: Score | None = None
    reference: Score | None = None
    differential: Score | None = None
    threshold: Score
    evidence: str | None = Field(
        default=None, description="What the reference was compared by: `embedding`, or the much weaker `shape`."
    )

    @property
    def scores(self) -> dict[str, float | None]:
        return {"live": self.live, "reference": self.reference, "differential": self.differential}


class CaptureLength(Message):
    frames: int = Field(ge=0)
    seconds: float = Field(ge=0, allow_inf_nan=False)


class BundleInfo(Message):
    id: str
    trained_on: str


class Limits(Message):
    """Those that a config or a site can move. Each published score is shifted so that its own limit reads 0.5."""

    deadline_s: float = Field(gt=0, allow_inf_nan=False)
    reflectance: Score = Field(description="On the bundle's scale.")
    live_morph: Score = Field(description="On the bundle's scale.")


class Provenance(Message):
    """What made a decision, beside its bundle. Each hash is the first 16 digits of a SHA-256."""

    version: str = Field(description="Of facegate.")
    config: str = Field(
        description="A hash of the settings that bear on a decision. Gates that are set alike share it."
    )
    profile: str | None = Field(default=None, description="A hash of the calibration profile. Null without one.")
    calibrated: Timestamp | None = Field(default=None, description="When the profile's latest step was run.")
    matcher: str | None = Field(default=None, description="A hash of the face matcher's file. Null without one.")
    camera_model: str | None = None
    camera_serial: str | None = None


class Link(Message):
    """A message's place in its gate's hash chain. docs/record.md gives the formula."""

    number: int = Field(ge=1, description="Counts decisions and alerts together.")
    previous: str = Field(description="The hash of the message before.")
    hash: str
    late: bool = Field(
        default=False,
        description="Written by release 0.1.0, and chained only after an upgrade.",
        exclude_if=lambda late: not late,
    )
    seal: str | None = Field(
        default=None, description="Stands for the transaction id in the hash.", exclude_if=lambda seal: seal is None
    )
    seals: dict[str, str] | None = Field(
        default=None, description="Likewise, for each field that it names.", exclude_if=lambda seals: seals is None
    )
    salt: str | None = Field(
        default=None, description="Opens the seals. It is erased with the id.", exclude_if=lambda salt: salt is None
    )


Chained = Annotated[
    Link | None,
    Field(description="The outbox adds it. Absent from release 0.1.0.", exclude_if=lambda link: link is None),
]


class QualityComponent(Message):
    native: float = Field(allow_inf_nan=False, description="The measurement itself.")
    value: int = Field(ge=0, le=100, description="100 is best.")


class Quality(Message):
    """Components of ISO/IEC 29794-5. T is the distance from between the eyes to the chin."""

    head_pose_yaw: QualityComponent = Field(description="In degrees.")
    head_pose_pitch: QualityComponent = Field(description="In degrees.")
    head_pose_roll: QualityComponent = Field(description="In degrees, before the portrait was set upright.")
    eyes_open: QualityComponent = Field(description="The opening of the narrower eye, over T.")
    mouth_closed: QualityComponent = Field(description="The gap between the lips, over T.")
    sharpness: QualityComponent = Field(description="Detail at 2 mm against contrast. Not the standard's measure.")
    under_exposure_prevention: QualityComponent = Field(description="The share of the face at a luminance up to 25.")
    over_exposure_prevention: QualityComponent = Field(description="The share at a luminance of 247 or more.")
    dynamic_range: QualityComponent = Field(description="The entropy of the face's luminance, in bits.")
    inter_eye_distance: QualityComponent = Field(description="In pixels.")
    head_size: QualityComponent = Field(description="T over the portrait's height.")


class JudgedPortrait(Message):
    model_config = ConfigDict(val_json_bytes="base64")

    jpeg: Base64 = Field(repr=False, description="The portrait, framed as in a passport.")
    quality: Quality


class EnrolledFace(JudgedPortrait):
    ply: Base64 = Field(repr=False, description="The coloured 3D face at its true size: millimetres, y up, facing +z.")


class Verdict(Message):
    """The core's judgement. The same frames always give the same verdict."""

    outcome: Outcome
    reasons: tuple[str, ...]
    pad: Pad
    morph: Morph
    capture: CaptureLength
    bundle: BundleInfo
    lane: str | None = Field(default=None, description="The lane whose policy applied. Null for the gate's own.")
    limits: Limits | None = Field(default=None, description="Null in decisions of release 0.1.0.")
    hold_s: float = Field(default=0, description="As the start command gave it. Over 0, a pass needs a commit.")
    portrait_sha256: str | None = Field(default=None, description="Of the JPEG that was made of a pass, if any.")
    reference_sha256: str | None = Field(default=None, description="Of the document's file, as the door sent it.")

    def without_pass(self, reason: str) -> Self:
        """With one more reason against it. An alarm stands."""
        outcome = Outcome.ATTACK if self.outcome == Outcome.ATTACK else Outcome.UNDETERMINED
        return self.model_copy(update={"outcome": outcome, "reasons": tuple(dict.fromkeys([*self.reasons, reason]))})

    def summary(self) -> str:
        """One line for a person to read."""
        morph = {f"morph {name}": score for name, score in self.morph.scores.items()}
        scores = {"PAD": self.pad.score, **dict(self.pad.cues), **morph}
        measured = ", ".join(f"{name} {score:.2f}" for name, score in scores.items() if score is not None)
        measured += " (by shape alone, which is weak evidence)" if self.morph.evidence == "shape" else ""
        reasons = f" ({', '.join(self.reasons)})" if self.reasons else ""
        return f"{self.outcome}{reasons} after {self.capture.seconds:.1f} s; {measured or 'nothing measured'}"


class Decision(Verdict):
    """A verdict with its place in a gate's record. A score is null when it was not measured."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    id: str
    device: str
    epoch: str
    sequence: int = Field(ge=1)
    time: Timestamp
    source: SourceKind
    transaction: str | None = None
    made_by: Provenance | None = Field(default=None, description="Null in decisions of release 0.1.0.")
    chain: Chained = None

    @classmethod
    def issue(
        cls,
        verdict: Verdict,
        *,
        device: str,
        epoch: str,
        sequence: int,
        source: SourceKind,
        transaction: str | None = None,
        made_by: Provenance | None = None,
    ) -> "Decision":
        """Stamps a verdict with a fresh id and the wall clock."""
        return cls(
            **dict(verdict),
            id=uuid.uuid4().hex,
            device=device,
            epoch=epoch,
            sequence=sequence,
            time=datetime.now(UTC),
            source=source,
            transaction=transaction,
            made_by=made_by,
        )
