"""What calibration found wrong with a camera's own figures, and how its frames are put right."""

import math
from dataclasses import dataclass, replace

import numpy as np

from facegate.sensors.camera import RawFrame
from facegate_models.arrays import Array
from facegate_models.frame import Frame, Intrinsics
from facegate_models.projection import z_buffer

# A camera that is further out than this is broken, or was measured wrongly.
MAX_SCALE_ERROR = 0.2
MAX_SHIFT = 0.1
OVERSAMPLING = 1.05  # depth that is no finer than the colour would land with gaps between its points


@dataclass(frozen=True)
class Corrections:
    """Shifts are (right, down) in focal lengths, so that they hold in each of the camera's modes."""

    focal_scale: tuple[float, float] = (1.0, 1.0)
    centre_shift: tuple[float, float] = (0.0, 0.0)
    depth_scale: float = 1.0
    depth_shift: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not all(abs(scale - 1) <= MAX_SCALE_ERROR for scale in (*self.focal_scale, self.depth_scale)):
            raise ValueError(f"a scale that is over {MAX_SCALE_ERROR:.0%} out cannot be corrected")
        if not all(abs(shift) <= MAX_SHIFT for shift in (*self.centre_shift, *self.depth_shift)):
            raise ValueError(f"a shift of over {MAX_SHIFT:.0%} of the focal length cannot be corrected")

    def then(self, more: "Corrections") -> "Corrections":
        """Adds corrections that were measured on frames which already had these."""
        return Corrections(
            (self.focal_scale[0] * more.focal_scale[0], self.focal_scale[1] * more.focal_scale[1]),
            (self.centre_shift[0] + more.centre_shift[0], self.centre_shift[1] + more.centre_shift[1]),
            self.depth_scale * more.depth_scale,
            (self.depth_shift[0] + more.depth_shift[0], self.depth_shift[1] + more.depth_shift[1]),
        )

    def apply(self, frame: Frame | RawFrame) -> Frame:
        own = frame.intrinsics
        fx, fy = own.fx * self.focal_scale[0], own.fy * self.focal_scale[1]
        camera = replace(
            own, fx=fx, fy=fy, cx=own.cx + self.centre_shift[0] * fx, cy=own.cy + self.centre_shift[1] * fy
        )
        depth_m = frame.depth_m
        if depth_m is not None:
            if self.depth_scale != 1:
                depth_m = depth_m * np.float32(self.depth_scale)
            if isinstance(frame, RawFrame):
                depth_m = _register(depth_m, frame, camera)
            depth_m = shifted(depth_m, round(self.depth_shift[0] * fx), round(self.depth_shift[1] * fy))
        return Frame(frame.color, depth_m, camera, frame.time_s)


def camera_matrix(camera: Intrinsics) -> Array:
    return np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])


def shifted(depth_m: Array, right_px: int, down_px: int) -> Array:
    """Whole pixels only, so that no depth is mixed with a hole."""
    if not (right_px or down_px):
        return depth_m
    height, width = depth_m.shape
    padded = np.pad(depth_m, ((max(down_px, 0), max(-down_px, 0)), (max(right_px, 0), max(-right_px, 0))))
    top, left = max(-down_px, 0), max(-right_px, 0)
    return np.ascontiguousarray(padded[top : top + height, left : left + width])


def _register(depth_m: Array, frame: RawFrame, camera: Intrinsics) -> Array:
    """Not cv2.registerDepth, which overruns its buffer when the depth picture is the larger (OpenCV 5.1)."""
    own = frame.depth_intrinsics
    zoom = math.ceil(OVERSAMPLING * camera.fx / own.fx)
    if zoom > 1:
        depth_m = depth_m.repeat(zoom, axis=0).repeat(zoom, axis=1)
    rows, columns = ((np.arange(size, dtype=np.float32) + 0.5) / zoom - 0.5 for size in depth_m.shape)
    right, down = (columns - float(own.cx)) / float(own.fx), ((rows - float(own.cy)) / float(own.fy))[:, None]
    known_m = np.where(depth_m > 0, depth_m, np.float32("nan"))
    projection = (camera_matrix(camera) @ frame.depth_to_color[:3]).tolist()
    x, y, z = (((a * right + (b * down + c)) * known_m + d).ravel() for a, b, c, d in projection)
    z[z <= 0] = np.nan
    nearest = z_buffer(x / z, y / z, z, (camera.height, camera.width))
    return np.where(nearest >= 0, z[nearest], np.float32(0))
