"""The mask paper's cue: reflectance, TOP histograms, one 1D CNN a plane, and a linear SVM."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import cv2
import numpy as np

from facegate_models.bundle import Bundle, MaskSpec, Plane
from facegate_models.cues import THRESHOLD, WINDOW_FRAMES, Cue, Reading, logit, sigmoid
from facegate_models.cues.reflectance.ciie import estimate_shading
from facegate_models.cues.reflectance.top import TopBuffer
from facegate_models.engine import Network
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.views import CROP
from facegate_models.frame import Array

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

CONVERSIONS = {"hsv": cv2.COLOR_RGB2HSV_FULL, "ycbcr": cv2.COLOR_RGB2YCrCb}
CHANNEL_NAMES = {"hsv": ["H", "S", "V"], "rgb": ["R", "G", "B"], "ycbcr": ["Y", "Cb", "Cr"]}
BALANCED_RGB = np.array([165, 120, 95], np.float32)  # a middling skin colour, with room above it for highlights
BINS_A_CALL = 32  # the networks take this many histogram columns at once, which keeps their work in the cache
RESTING_MARGIN = -3.0  # in logits under the threshold; within one look, later windows have risen by under 2


def reflectance(crop: Array, spec: MaskSpec) -> Array:
    """An RGB face crop to its RGB reflectance."""
    gain = 1 / estimate_shading(crop) if spec.intrinsic else np.ones((1, 1), np.float32)
    balance = BALANCED_RGB / np.maximum(cv2.mean(crop)[:3], 1) if spec.balance else np.ones(3)
    gains = cv2.resize(cv2.merge([gain * float(channel) for channel in balance]), crop.shape[1::-1])
    return cv2.multiply(crop, gains, dtype=cv2.CV_8U)


class TopMaps:
    """From face crops to the networks' input, for the gate and for training alike."""

    def __init__(self, spec: MaskSpec) -> None:
        self._spec, self.buffer = spec, TopBuffer(spec.planes)
        self.last_reflectance: Array | None = None

    def push(self, crop: Array) -> None:
        self.last_reflectance = picture = reflectance(crop, self._spec)
        if (space := self._spec.color_space) != "rgb":
            picture = cv2.cvtColor(picture, CONVERSIONS[space])
        self.buffer.push(picture[..., [0, 2, 1]] if space == "ycbcr" else picture)  # OpenCV puts Cr before Cb

    def maps(self) -> dict[Plane, Array]:
        """(75, 768) for each plane."""
        histograms = {plane: self.buffer.histograms(plane) for plane in self._spec.planes}
        return {plane: rows * (rows.mean(axis=0) >= self._spec.floor) for plane, rows in histograms.items()}


def mask_logit(maps: Mapping[Plane, Array], networks: Mapping[str, Network]) -> float:
    """The SVM's calibrated margin. Each bin adds its own term, and an empty one adds none, so those are skipped."""
    total = 0.0
    for plane, rows in maps.items():
        (used,) = np.nonzero(rows.any(axis=0))
        padding = -len(used) % BINS_A_CALL if len(used) else BINS_A_CALL
        columns, bins = np.pad(rows[:, used], [(0, 0), (0, padding)]), np.pad(used, (0, padding))
        for start in range(0, len(bins), BINS_A_CALL):
            part = slice(start, start + BINS_A_CALL)
            inputs = {"columns": np.ascontiguousarray(columns[:, part]), "bins": bins[part].astype(np.int64)}
            terms, offset = networks[f"mask_{plane}"](inputs)
            total += terms.item()
        total += offset.item()
    return total


class Reflectance(Cue):
    """It rests once a window lies far under the threshold, since the face is the same for as long as the cue lives."""

    name = "reflectance"
    alarms = ("artificial_reflectance",)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._top = TopMaps(bundle.manifest.mask)
        self._margin: float | None = None

    @property
    def _resting(self) -> bool:
        return self._margin is not None and -math.inf < self._margin < RESTING_MARGIN

    def add(self, tracked: TrackedFrame) -> None:
        if not self._resting:
            self._top.push(CROP.cut(tracked.frame.color, tracked.face.to_image))

    def read(self) -> Reading:
        if len(self._top.buffer) < WINDOW_FRAMES:
            return Reading()
        if self._margin is None or not self._resting:
            self._margin = mask_logit(self._top.maps(), self.bundle.networks) - logit(self.threshold)
        margin = self._margin
        return Reading(sigmoid(margin), self.alarms * (margin > 0)) if math.isfinite(margin) else Reading(math.nan)

    def plot(self, figure: "SubFigure") -> None:
        maps = self._top.maps()
        panels = figure.subplot_mosaic([["picture", plane] for plane in maps])
        panels["picture"].set_axis_off()
        if self._top.last_reflectance is not None:
            panels["picture"].imshow(self._top.last_reflectance)
        for plane, rows in maps.items():
            panels[plane].imshow(rows**0.4, cmap="magma", aspect="auto")
            panels[plane].set_xticks([128, 384, 640], CHANNEL_NAMES[self.bundle.manifest.mask.color_space])
            panels[plane].set(ylabel=f"TOP, {plane.upper()}", yticks=[])
