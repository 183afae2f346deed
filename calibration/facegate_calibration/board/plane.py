"""What the depth camera makes of a flat target."""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate_models.frame import Array, Frame

SAMPLES = 4000
MIN_SAMPLES = 50
TRIALS = 40
OUTLIER_SIGMAS = 4.0
MAD_TO_SIGMA = 1.4826


@dataclass(frozen=True, eq=False)
class Plane:
    slope: Array
    """(a, b, c), where 1 / z = a x / z + b y / z + c. Unlike z, its inverse is linear across the picture."""
    pixels: Array
    """(n, 2): the samples that lie on the plane."""
    residual_m: Array
    """Their distances from it."""
    distance_m: float

    @property
    def rms_m(self) -> float:
        return float(np.sqrt(np.mean(self.residual_m**2)))


@dataclass(frozen=True, eq=False)
class Patch:
    fill_rate: float
    plane: Plane | None


def pixels_within(outline: Array, frame: Frame) -> Array:
    """An even grid of about SAMPLES pixels inside the outline's convex hull."""
    hull = cv2.convexHull(np.rint(outline).astype(np.int32))
    mask = cv2.fillConvexPoly(np.zeros(frame.color.shape[:2], np.uint8), hull, 1)
    step = max(1, int(np.sqrt(cv2.contourArea(hull) / SAMPLES)))
    return np.argwhere(mask[::step, ::step])[:, ::-1] * step


def depth_at(frame: Frame, pixels: Array) -> Array:
    return np.zeros(len(pixels)) if frame.depth_m is None else frame.depth_m[pixels[:, 1], pixels[:, 0]].astype(float)


def measure_patch(frame: Frame, outline: Array) -> Patch:
    """Fits by least median of squares and then refits, so that a hand or a ruler over the target does not count."""
    pixels = pixels_within(outline, frame)
    depth_m = depth_at(frame, pixels)
    known = depth_m > 0
    if known.sum() < MIN_SAMPLES:
        return Patch(float(known.sum() / max(len(known), 1)), None)
    pixels, depth_m = pixels[known], depth_m[known]
    rays = frame.intrinsics.unproject(pixels, np.ones(len(pixels)))
    trials = np.random.default_rng(0).integers(len(pixels), size=(TRIALS, 3))
    guesses = (np.linalg.pinv(rays[trials]) @ (1 / depth_m[trials, None]))[..., 0]
    slope = guesses[np.argmin(np.median(np.abs(guesses @ rays[::8].T - 1 / depth_m[::8]), axis=1))]
    for _ in range(3):
        error = np.abs(rays @ slope - 1 / depth_m)
        # Depth in whole millimetres can put most samples exactly on the plane.
        limit = OUTLIER_SIGMAS * MAD_TO_SIGMA * np.median(error) + 0.002 / depth_m**2
        on_plane = error <= limit
        slope = np.linalg.lstsq(rays[on_plane], 1 / depth_m[on_plane])[0]
    residual_m = (depth_m * (rays @ slope) - 1)[on_plane] / np.linalg.norm(slope)
    return Patch(float(known.mean()), Plane(slope, pixels[on_plane], residual_m, float(np.median(depth_m[on_plane]))))
