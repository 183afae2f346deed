"""A room, and an RGB-D camera with a real one's faults."""

import cv2
import numpy as np

from facegate.simulator.behaviour import Wander
from facegate_models.frame import Array, Frame, Intrinsics

# A RealSense D435, as measured on a real recording. Its noise is the depth squared, times the subpixel error, over the
# focal length and the baseline: 2.5 mm at 0.6 m.
DEPTH_FOCAL_PX, BASELINE_M = 425, 0.05
SUBPIXEL_RMS = (0.12, 0.18)
BLOTCH_PX = (11, 17)  # of the depth camera's pixels; the noise is correlated over this far
RIPPLE_SHARE = (0.15, 0.5)  # of its variance is a fixed pattern; the recording shows one, but this range is a guess
KINECT_STEP = 0.00285  # times depth squared: one unit of a Kinect's disparity
DROPOUT_PX = (3, 6)
NOISE_MARGIN_PX, GRAIN_MARGIN_PX = 256, 64  # each frame takes its noise from another place in a larger field
HUNTING_SHARE = 1 / 3  # of cameras
HUNTING_RMS, HUNTING_STEP = (0.002, 0.012), 0.004  # of the red and blue gains, which move in steps
NEUTRAL = np.ones(3)


class DepthSensor:
    """Blur, blotches and a fixed ripple that grow with distance, quantisation, shadows beside edges, and dropouts."""

    def __init__(self, rng: np.random.Generator, camera: Intrinsics) -> None:
        self._rng, size = rng, np.array([camera.height, camera.width])
        self._stepped, self._blur_px = rng.random() < 0.3, rng.uniform(0.8, 1.8)
        self._dropout = rng.uniform(2.0, 3.5)
        noise, fixed = rng.uniform(*SUBPIXEL_RMS) / (DEPTH_FOCAL_PX * BASELINE_M), rng.uniform(*RIPPLE_SHARE)
        blotch_px = rng.uniform(*BLOTCH_PX) * camera.fx / DEPTH_FOCAL_PX
        self._ripple = self._field(size, blotch_px) * (noise * fixed**0.5)
        self._blotches = self._field(size + NOISE_MARGIN_PX, blotch_px) * (noise * (1 - fixed) ** 0.5)
        self._holes = self._field(size + NOISE_MARGIN_PX, rng.uniform(*DROPOUT_PX)) > self._dropout

    def _field(self, size: Array, blotch_px: float) -> Array:
        coarse = self._rng.standard_normal(np.maximum(size / blotch_px, 2).astype(int), np.float32)
        field: Array = cv2.resize(coarse, size[::-1].tolist(), interpolation=cv2.INTER_CUBIC)
        field /= field.std()
        return field

    def _any_part(self, field: Array, shape: tuple[int, ...]) -> Array:
        top, left = (self._rng.integers(room) for room in np.subtract(field.shape, shape))
        return field[top : top + shape[0], left : left + shape[1]]

    def measure(self, depth_m: Array, window: tuple[slice, slice] = np.s_[:, :]) -> Array:
        """That window of the true depth, 0 where nothing returns, as the sensor reports it."""
        smooth = cv2.GaussianBlur(depth_m, (0, 0), self._blur_px)
        seen = np.where(np.abs(smooth - depth_m) < 0.008, smooth, depth_m)
        seen += seen * seen * (self._any_part(self._blotches, seen.shape) + self._ripple[window])
        if self._stepped:
            seen = 1 / (np.rint(1 / (KINECT_STEP * np.maximum(seen, 0.1))) * KINECT_STEP)
        lost = (depth_m == 0) | self._any_part(self._holes, seen.shape)
        lost[:, :-4] |= depth_m[:, :-4] - depth_m[:, 4:] > 0.05
        measured: Array = np.rint(seen * 1000) * np.float32(0.001)
        measured[lost] = 0
        return measured


class WhiteBalance:
    """In some cameras it never settles."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rms, self._wander = (rng.random() < HUNTING_SHARE) * rng.uniform(*HUNTING_RMS), Wander(rng, 2, 0.15, 1.6)

    def __call__(self, time_s: float) -> Array:
        red, blue = HUNTING_STEP * np.rint(self._rms * self._wander(time_s) / HUNTING_STEP)
        return np.array([1 + red, 1, 1 + blue])


class Camera:
    """Looks at a cluttered wall, with a body in front of it whose head the renderer supplies."""

    def __init__(self, rng: np.random.Generator, size: tuple[int, int]) -> None:
        width, height = size
        focal = height * rng.uniform(1.1, 1.35)
        self.intrinsics = Intrinsics(width, height, focal, focal, *(np.array(size) / 2 + rng.normal(0, 3, 2)))
        self.blur_px = rng.uniform(0.45, 0.9)
        self._rng, self._sensor = rng, DepthSensor(rng, self.intrinsics)
        grain = rng.standard_normal((height + GRAIN_MARGIN_PX, width + GRAIN_MARGIN_PX, 4), np.float32)
        self._grain = (grain[..., :1] + 0.5 * grain[..., 1:]) * np.float32(rng.uniform(0.6, 2.5))
        wall = rng.uniform(70, 200) + rng.normal(0, 12, 3) + rng.normal(0, 18, (5, 7, 1))
        self._color = cv2.resize(wall.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC)
        self._depth_m = np.full((height, width), rng.uniform(1.5, 3), np.float32)
        for corner, color in zip(rng.integers(0, size, (5, 2)), rng.integers(30, 220, (5, 3)), strict=True):
            cv2.rectangle(
                self._color, corner.tolist(), (corner + rng.integers(20, 140, 2)).tolist(), color.tolist(), -1
            )
        self._room_m = self._sensor.measure(self._depth_m)

    def add_body(self, head_mm: Array, scale: float = 1.0) -> None:
        """`scale` shrinks the body and its distance alike, as `Stature` does the head."""
        behind_m = (head_mm + np.array([0, 330, 110])) / 1000
        centre = self.intrinsics.project(behind_m).astype(int).tolist()
        axes = (np.array([0.23, 0.2]) * self.intrinsics.fx / behind_m[2]).astype(int).tolist()
        cv2.ellipse(self._color, centre, axes, 0, 0, 360, self._rng.integers(20, 160, 3).tolist(), -1)
        cv2.ellipse(self._depth_m, centre, axes, 0, 0, 360, [scale * float(behind_m[2])], -1)
        self._room_m = self._sensor.measure(self._depth_m)

    def shoot(
        self, time_s: float, head: tuple[tuple[slice, slice], Array, Array, Array] | None = None, gains: Array = NEUTRAL
    ) -> Frame:
        """`head` is a window of the frame with its colour, true depth, and which of its pixels the head covers."""
        color, depth_m = self._color.copy(), self._room_m.copy()
        if head is not None:
            window, head_color, head_m, covered = head
            cv2.copyTo(head_color, covered, color[window])
            color[window] = cv2.GaussianBlur(color[window], (3, 3), self.blur_px)
            depth_m[window] = self._sensor.measure(np.where(covered, head_m, self._depth_m[window]), window)
        top, left = self._rng.integers(GRAIN_MARGIN_PX, size=2)
        grain = self._grain[top : top + color.shape[0], left : left + color.shape[1]]
        balanced = cv2.transform(color.astype(np.float32), np.diag(gains))  # in floats, since a step is under a level
        return Frame(cv2.add(balanced, grain, dtype=cv2.CV_8U), depth_m, self.intrinsics, time_s, rendered=True)
