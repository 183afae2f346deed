"""The calibration profile: what commissioning found for one camera at one gate."""

from collections.abc import Mapping
from math import prod
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from facegate.files import read_json, write_atomically
from facegate.site.corrections import Corrections
from facegate_models.errors import InputError, invalid

PROFILE_NAME = "profile.json"
FORMAT = 1
SCENE_SHAPE = (36, 48)  # too coarse to show who walked by
StepName = Literal["intrinsics", "depth", "align", "site"]
STEPS: tuple[StepName, ...] = get_args(StepName)
ThresholdName = Literal["reflectance", "morph"]
Score = Annotated[float, Field(ge=0, le=1)]
SceneCells = Annotated[tuple[float, ...], Field(min_length=prod(SCENE_SHAPE), max_length=prod(SCENE_SHAPE))]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Check(Record):
    name: str
    passed: bool | None
    """None if it could not be measured."""
    finding: str
    remedy: str = ""


class StepResult(Record):
    time: AwareDatetime
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        """Every check was measured, and passed."""
        return bool(self.checks) and all(check.passed for check in self.checks)

    @property
    def failed(self) -> bool:
        return any(check.passed is False for check in self.checks)


class Scene(Record):
    """The empty gate as it was commissioned, against which drift is judged."""

    grey: SceneCells
    depth_m: SceneCells
    rgb: tuple[float, float, float]
    fill_rate: float
    sharpness: float


class SiteThresholds(Record):
    bundle_id: str
    reflectance: Score
    morph: Score
    """Of `morph.live` alone."""
    false_alarm_rate: Score
    visitors: int


class Profile(Record):
    facegate_profile: Literal[1] = 1
    serial: str = Field(min_length=1)
    corrections: Corrections = Corrections()
    steps: dict[StepName, StepResult] = {}
    scene: Scene | None = None
    thresholds: SiteThresholds | None = None

    def refusal(self, serial: str) -> str | None:
        """Why this profile may not be used with that camera, or None if it may."""
        if serial == self.serial:
            return None
        return f"the profile is for camera {self.serial}, but {serial} is attached; run `facegate commission` for it"

    def site_thresholds(
        self, bundle_id: str, limits: Mapping[ThresholdName, tuple[float, float]]
    ) -> tuple[dict[str, float], str | None]:
        """The fields of Policy that the site has set, and the text of an alert if they are ignored."""
        site = self.thresholds
        if site is None:
            return {}, None
        remedy = "so they are ignored; run `facegate calibrate site` again"
        if site.bundle_id != bundle_id:
            return {}, f"the site's thresholds were set for bundle {site.bundle_id}, not {bundle_id}, {remedy}"
        values: dict[ThresholdName, float] = {"reflectance": site.reflectance, "morph": site.morph}
        if not all(limits[name][0] <= value <= limits[name][1] for name, value in values.items()):
            return {}, f"the site's thresholds are outside the bundle's limits, {remedy}"
        return {"reflectance_threshold": site.reflectance, "live_morph_threshold": site.morph}, None


def load_profile(state_dir: Path) -> Profile | None:
    """None if the gate has not been calibrated. Raises InputError for a damaged profile or a newer format."""
    path = state_dir / PROFILE_NAME
    try:
        content = read_json(path)
    except InputError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            return None
        if isinstance(error.__cause__, OSError):  # the file may be sound, and only closed to this user
            raise
        raise InputError(f"{error}; remove the file and calibrate again") from error
    version = content.get("facegate_profile") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path}: has format {version}, and this facegate reads {FORMAT}; upgrade facegate")
    try:
        return Profile.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{invalid(path, error)}; remove the file and calibrate again") from error


def save_profile(state_dir: Path, profile: Profile) -> None:
    write_atomically(state_dir / PROFILE_NAME, profile.model_dump_json().encode())
