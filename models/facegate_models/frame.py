"""The one frame type that every source produces and every stage reads."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facegate_models.errors import InputError

Array = NDArray[Any]

MAX_SIDE_PX = 4096  # above the 4096x3072 colour mode of the largest RGB-D cameras


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera: x right, y down, z forward, with pixel centres at whole numbers."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    def __post_init__(self) -> None:
        for name in ("width", "height", "fx", "fy", "cx", "cy"):  # NumPy's numbers would spread to every result
            object.__setattr__(self, name, (int if name in ("width", "height") else float)(getattr(self, name)))
        if not (0 < self.width <= MAX_SIDE_PX and 0 < self.height <= MAX_SIDE_PX):
            raise InputError(f"frames of {self.width}x{self.height} are outside the limit of {MAX_SIDE_PX} a side")
        if not (0 < self.fx < math.inf and 0 < self.fy < math.inf):
            raise InputError(f"focal lengths must be positive, not {self.fx:g} and {self.fy:g}")
        if not (0 < self.cx < self.width and 0 < self.cy < self.height):
            raise InputError(f"the principal point ({self.cx:g}, {self.cy:g}) is outside the frame")

    @classmethod
    def nominal(cls, width: int, height: int) -> "Intrinsics":
        """A typical webcam (56 degrees across the longer side), for pictures that come without calibration."""
        focal = 0.94 * max(width, height)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def unproject(self, pixels: Array, depth_m: Array) -> Array:
        """Pixels (..., 2) and their depths (...) to camera points (..., 3) in metres."""
        x = (pixels[..., 0] - self.cx) / self.fx * depth_m
        y = (pixels[..., 1] - self.cy) / self.fy * depth_m
        return np.stack([x, y, depth_m], axis=-1)

    def project(self, points_m: Array) -> Array:
        """Camera points (..., 3) to pixels (..., 2)."""
        z = points_m[..., 2]
        return np.stack([points_m[..., 0] / z * self.fx + self.cx, points_m[..., 1] / z * self.fy + self.cy], axis=-1)


@dataclass(frozen=True, eq=False)
class Frame:
    """One instant from one camera. Takes over its arrays and makes them read-only."""

    color: Array
    """RGB, uint8, (height, width, 3)."""
    depth_m: Array | None
    """float32, (height, width), aligned to the colour, 0 where unknown. None from a source without depth."""
    intrinsics: Intrinsics
    time_s: float
    """Rises from frame to frame; its origin is the source's own."""
    rendered: bool = False
    """Drawn by the simulator, so the appearance cue leaves it alone. Never true of a camera's frame."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "time_s", float(self.time_s))
        size = (self.intrinsics.height, self.intrinsics.width)
        expected = [("colour", self.color, (*size, 3), "uint8"), ("depth", self.depth_m, size, "float32")]
        for name, image, shape, dtype in expected:
            if image is None:
                continue
            if image.shape != shape or image.dtype != dtype:
                raise InputError(f"{name} must be {dtype} {shape}, not {image.dtype} {image.shape}")
            image.flags.writeable = False
        if not math.isfinite(self.time_s):
            raise InputError(f"a frame's time must be finite, not {self.time_s}")
