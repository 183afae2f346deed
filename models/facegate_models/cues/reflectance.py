"""The mask paper's cue: reflectance, TOP histograms, one 1D CNN a plane, and a linear SVM."""

from collections.abc import Mapping
from typing import Literal

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from facegate_models.arrays import Array
from facegate_models.engine import Network
from facegate_models.intrinsic import estimate_shading
from facegate_models.top import WINDOW, Plane, TopBuffer

ColorSpace = Literal["hsv", "rgb", "ycbcr"]
CONVERSIONS = {"hsv": cv2.COLOR_RGB2HSV_FULL, "ycbcr": cv2.COLOR_RGB2YCrCb}
BALANCED_RGB = np.array([165, 120, 95], np.float32)  # a middling skin colour, with room above it for highlights
BINS_A_CALL = 32  # the networks take this many histogram columns at once, which keeps their work in the cache


class MaskSpec(BaseModel):
    """The preprocessing that a bundle's 1D CNNs were trained with."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    planes: tuple[Plane, ...] = Field(default=("xt", "yt"), min_length=1)
    color_space: ColorSpace = "hsv"
    intrinsic: bool = True
    """Divide out the shading."""
    balance: bool = True
    """Bring each face to one mean colour, so that cast, exposure and skin tone have no say."""
    floor: float = Field(default=4e-4, ge=0, lt=1)
    """A bin that holds less than this share of its channel counts as empty."""

    @property
    def networks(self) -> list[str]:
        return [f"mask_{plane}" for plane in self.planes]

    def reflectance(self, crop: Array) -> Array:
        """An RGB face crop to its RGB reflectance."""
        gain = 1 / estimate_shading(crop) if self.intrinsic else np.ones((1, 1), np.float32)
        balance = BALANCED_RGB / np.maximum(cv2.mean(crop)[:3], 1) if self.balance else np.ones(3)
        gains = cv2.resize(cv2.merge([gain * float(channel) for channel in balance]), crop.shape[1::-1])
        return cv2.multiply(crop, gains, dtype=cv2.CV_8U)

    def channels(self, reflectance: Array) -> Array:
        if self.color_space == "rgb":
            return reflectance
        converted = cv2.cvtColor(reflectance, CONVERSIONS[self.color_space])
        return converted if self.color_space == "hsv" else converted[..., [0, 2, 1]]  # OpenCV puts Cr before Cb

    def maps(self, buffer: TopBuffer) -> dict[Plane, Array]:
        """The networks' input for each plane: (75, 768)."""
        histograms = {plane: buffer.histograms(plane) for plane in self.planes}
        return {plane: rows * (rows.mean(axis=0) >= self.floor) for plane, rows in histograms.items()}


PAPER = MaskSpec(balance=False, floor=0)
"""The paper's own preprocessing."""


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


class Reflectance:
    def __init__(self, spec: MaskSpec, networks: Mapping[str, Network]) -> None:
        self._spec, self._networks, self._buffer = spec, networks, TopBuffer(spec.planes)

    def add(self, crop: Array) -> None:
        self._buffer.push(self._spec.channels(self._spec.reflectance(crop)))

    def maps(self) -> dict[Plane, Array]:
        return self._spec.maps(self._buffer)

    def logit(self) -> float | None:
        """None until the window is full."""
        return mask_logit(self.maps(), self._networks) if len(self._buffer) == WINDOW else None
