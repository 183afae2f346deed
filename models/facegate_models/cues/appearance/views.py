"""Which frames of a track SigLIP sees, and how they are cut. The choice depends on the frames alone."""

import math

import cv2
import numpy as np

from facegate_models.face.landmarks import EYE_DISTANCE_MM, INNER_UPPER_LIP
from facegate_models.face.networks import Square
from facegate_models.face.quality import sharpness
from facegate_models.face.stream import TrackedFrame
from facegate_models.face.tracker import Face
from facegate_models.frame import Array

SIDE_PX = 224
MARGIN = 1.35 * 1.1  # 1.35 times a detector's box, which is 1.1 times as tall as the mesh,
RISE = 0.06  # and higher by this share of it

# What a view needs to support an alarm. Blur and grimaces make real people look more artificial.
MAX_TURN_DEG = 25
MAX_LIP_GAP_MM = 10
MIN_EYE_PX = 40
MIN_SHARPNESS = 0.13
MIN_GREY, MAX_GREY = 35, 220  # the darkest well-lit face that was measured has 59
INNER_LOWER_LIP = 14

GOOD_VIEWS = 2
SPACING_FRAMES = 8  # before the first view and between views; a shorter track costs nothing
PATIENCE_FRAMES = 45  # then a poor view will do, which leaves it a second to be embedded before a pass is possible


def cut(tracked: TrackedFrame) -> Array:
    """The upright head, RGB uint8 (224, 224, 3)."""
    face = Square.around(tracked.face.landmarks)
    x, y = face.x + RISE * face.side * math.sin(face.angle), face.y - RISE * face.side * math.cos(face.angle)
    head = Square(x, y, MARGIN * face.side, face.angle)
    size, flags = max(round(head.side), SIDE_PX), cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    whole = cv2.warpAffine(tracked.frame.color, head.to_image(size), (size, size), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(whole, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)


def is_good(face: Face) -> bool:
    """Calm, frontal, sharp, large enough and well exposed."""
    gap_px = float(np.linalg.norm(face.landmarks[INNER_LOWER_LIP] - face.landmarks[INNER_UPPER_LIP]))
    sharp, grey = sharpness(face)
    return (
        max(abs(face.yaw_deg), abs(face.pitch_deg)) <= MAX_TURN_DEG
        and gap_px * EYE_DISTANCE_MM / face.eye_px <= MAX_LIP_GAP_MM
        and face.eye_px >= MIN_EYE_PX
        and sharp >= MIN_SHARPNESS
        and MIN_GREY <= grey <= MAX_GREY
    )


class ViewChooser:
    """Takes the first two good views. If none comes in time, it first takes the least awkward of the poor ones."""

    def __init__(self) -> None:
        self._frames = self._chosen_at = self._good_views = 0
        self._best_poor: TrackedFrame | None = None

    def offer(self, tracked: TrackedFrame) -> TrackedFrame | None:
        """Takes each usable frame in turn, and returns a view when one is due."""
        self._frames += 1
        if self._good_views == GOOD_VIEWS or self._frames - self._chosen_at < SPACING_FRAMES:
            return None
        face = tracked.face
        if face.fresh and tracked.confirmed and is_good(face):
            self._good_views += 1
            return self._choose(tracked)
        if self._chosen_at:
            return None
        if face.fresh and (self._best_poor is None or face.awkwardness < self._best_poor.face.awkwardness):
            self._best_poor = tracked
        return self._choose(self._best_poor or tracked) if self._frames >= PATIENCE_FRAMES else None

    def _choose(self, view: TrackedFrame) -> TrackedFrame:
        self._chosen_at, self._best_poor = self._frames, None
        return view
