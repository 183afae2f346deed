"""Drawn scarves, turbans, caps and fringes on real faces. They move with the head."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from facegate.simulator.clips import with_landmarks
from facegate_models.face import landmarks as marks
from facegate_models.face.views import View
from facegate_models.geometry.fits import similarity_2d

KINDS = {"scarf": 4, "turban": 15, "cap": 60, "fringe": 8}
"""How far each stands off the face, in millimetres. For a cap, that is its peak."""
COLORS = {
    "black": (24, 24, 28),
    "white": (235, 235, 230),
    "blue": (35, 70, 170),
    "red": (175, 30, 40),
    "green": (30, 125, 70),
    "saffron": (240, 150, 30),
    "brown": (85, 55, 35),
    "blond": (205, 175, 115),
}
EYEBROWS_MM = 20  # above the eyes: a hem here leaves no brow bare
HEAD = View(top_mm=-150, side_mm=360, size_px=360)


@dataclass(frozen=True)
class Headwear:
    kind: str
    hem_mm: float
    """Above the eyes, in the middle of the brow."""
    rgb: tuple[int, int, int]

    @cached_property
    def _layer(self):
        """Over HEAD: where it covers, its own shading, and its shadow on the skin."""
        x, y = HEAD.grid_mm
        below_hem_mm, shadow, shadow_mm = y + self.hem_mm, 0.2, 3
        shade = 0.92 + 0.08 * np.sin((y + 0.6 * np.abs(x)) / 2.5)
        outline = np.hypot(x / 92, (y + 25) / 112) < 1
        if self.kind == "scarf":  # it lies close, and frames the cheeks and chin too
            shadow = 0
            outline |= (y > -25) & (np.abs(x) < 92 + np.maximum(y - 90, 0))
            below_hem_mm = np.minimum(below_hem_mm, 25 * (1 - np.abs(x / 61) ** 2.6 - np.abs((y - 22) / 96) ** 2.6))
        elif self.kind == "turban":  # its two sides cross on the brow, and fall to the ears
            below_hem_mm -= np.minimum(0.5 * np.abs(x), self.hem_mm - EYEBROWS_MM) + np.maximum(np.abs(x) - 52, 0) * 2
        elif self.kind == "cap":  # its peak shades the eyes
            below_hem_mm, shadow, shadow_mm = below_hem_mm - x**2 / 700, 0.45, 30
        else:
            strands = np.interp(x, np.arange(-180, 180, 2), np.random.default_rng(0).uniform(-1, 1, 180))
            below_hem_mm = below_hem_mm - 3 * strands - np.maximum(np.abs(x) - 55, 0) * 6
            shade = 0.85 + 0.15 * strands
        cover = cv2.GaussianBlur(np.float32(outline & (below_hem_mm < 0)), (0, 0), 0.7)
        return np.float32(np.dstack([cover, shade, shadow * np.exp(-((below_hem_mm / shadow_mm) ** 2)) * outline]))

    def put_on(self, frame, landmarks):
        to_image = HEAD.to_image(similarity_2d(marks.mean_shape_mm()[marks.STEADY], landmarks[marks.STEADY]))
        cover, shade, shadow = cv2.split(cv2.warpAffine(self._layer, to_image, frame.color.shape[1::-1]))
        color = cv2.merge([cover * shade * level for level in self.rgb])
        color += frame.color * ((1 - cover) * (1 - shadow))[..., None]
        if frame.depth_m is not None:
            frame = replace(frame, depth_m=np.maximum(frame.depth_m - cover * (KINDS[self.kind] / 1000), 0))
        return replace(frame, color=cv2.convertScaleAbs(color))


def wearing(frames, headwear):
    """Give a clip its depth first, since that takes a clear view of the face."""
    for frame, landmarks in with_landmarks(frames):
        yield frame if landmarks is None else headwear.put_on(frame, landmarks)
