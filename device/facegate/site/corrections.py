"""What calibration found wrong with a camera's own figures, and how its frames are put right."""

from dataclasses import dataclass, replace

import numpy as np

from facegate_models.frame import Array, Frame, Intrinsics

# A camera that is further out than this is broken, or was measured wrongly.
MAX_SCALE_ERROR = 0.2
MAX_SHIFT = 0.1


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

    def lens(self, own: Intrinsics) -> Intrinsics:
        fx, fy = own.fx * self.focal_scale[0], own.fy * self.focal_scale[1]
        return replace(own, fx=fx, fy=fy, cx=own.cx + self.centre_shift[0] * fx, cy=own.cy + self.centre_shift[1] * fy)

    def apply(self, frame: Frame) -> Frame:
        lens, depth_m = self.lens(frame.intrinsics), frame.depth_m
        if depth_m is not None:
            if self.depth_scale != 1:
                depth_m = depth_m * np.float32(self.depth_scale)
            depth_m = shifted(depth_m, round(self.depth_shift[0] * lens.fx), round(self.depth_shift[1] * lens.fy))
        return replace(frame, depth_m=depth_m, intrinsics=lens)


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
