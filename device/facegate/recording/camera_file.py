"""A recording's lens figures, depth units and frame rate, and the JSON file that holds them in a folder."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from facegate.files import read_json
from facegate_models.errors import InputError, invalid
from facegate_models.frame import Intrinsics

DEFAULT_FPS = 30.0
MIN_FPS, MAX_FPS = 1.0, 1000.0

CAMERA_FILE = "intrinsic.json"
CAMERA_FILES = (CAMERA_FILE, "camera_intrinsic.json")  # Open3D's RealSense recorder writes the second


def mean_fps(times_s: Sequence[float]) -> float:
    """Of rising times."""
    if len(times_s) < 2:
        return DEFAULT_FPS
    return min(max(round((len(times_s) - 1) / (times_s[-1] - times_s[0]), 3), MIN_FPS), MAX_FPS)


def rises(times_s: Sequence[float]) -> bool:
    return all(before < after for before, after in itertools.pairwise(times_s))


class CameraFile(BaseModel):
    """Open3D's PinholeCameraIntrinsic, with optional keys of its RGB-D metadata and of our own."""

    model_config = ConfigDict(allow_inf_nan=False)

    facegate_format: Literal[1] = 1
    width: int
    height: int
    intrinsic_matrix: list[float] = Field(min_length=9, max_length=9)
    depth_scale: float = Field(default=1000, gt=0)
    fps: float = Field(default=DEFAULT_FPS, ge=MIN_FPS, le=MAX_FPS)
    rendered: bool | None = None
    """Whether the simulator drew the pictures. Release 0.1.0 and other tools leave it out."""
    times_s: list[float] | None = None
    """Of the frames numbered 0, 1 and so on, if they did not come evenly."""

    @field_validator("times_s")
    @classmethod
    def _rising(cls, times_s: list[float] | None) -> list[float] | None:
        if times_s and not rises(times_s):
            raise ValueError("each must be later than the one before")
        return times_s

    @property
    def intrinsics(self) -> Intrinsics:
        fx, _, zero_x, _, fy, zero_y, cx, cy, _ = self.intrinsic_matrix
        if zero_x or zero_y:
            raise InputError("intrinsic_matrix must be column-major: [fx, 0, 0, 0, fy, 0, cx, cy, 1]")
        return Intrinsics(self.width, self.height, fx, fy, cx, cy)

    def states(self, key: str) -> bool:
        return key in self.model_fields_set


def find_camera_file(folder: Path) -> Path | None:
    return next((folder / name for name in CAMERA_FILES if (folder / name).is_file()), None)


def read_camera_file(path: Path) -> tuple[CameraFile, Intrinsics]:
    try:
        camera = CameraFile.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error
    try:
        return camera, camera.intrinsics
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
