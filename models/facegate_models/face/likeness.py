"""A face's look: the pattern and tone of its brow, nose and cheeks. It follows a face, and recognises nobody."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facegate_models.face.tracker import Face
from facegate_models.face.views import THUMBNAIL, View, mean_raster
from facegate_models.frame import Array

UPPER_FACE = View(top_mm=-54, side_mm=112, size_px=56)
MEAN_LOOK_FILE = Path(__file__).with_name("mean_look.npy")
LIPS_MM = 54  # from here down, speech changes the look
GRAIN_PX, SHADING_PX = 0.75, 2.2  # the pattern lies between these two blurs
CONTRAST_PX, CONTRAST_FLOOR = 2.5, 0.3  # evening out the contrast keeps the brows from outvoting the skin
LOG_GREY = np.log(np.arange(256, dtype=np.float32) + 8)
TONE_WEIGHT = 0.25  # an unchanged tone adds this much, which makes up for what a grimace takes from the pattern
TONE_RANGE = 0.05  # in log units, at which it adds nothing; a real face mostly stays within half of this
BRIGHTNESS_SHARE = 0.35  # brightness counts for less than hue, since it changes with the pose
SAME_POSE_DEG = 7.0
LEARNING_S = 1.0  # a view then stays as it is, so that a slow change cannot carry it along


@cache
def _compared_mask() -> Array:
    x, y = UPPER_FACE.grid_mm
    unblinking = np.hypot((np.abs(x) - 31.5) / 18, (y + 1) / 10) > 1
    mask: Array = (mean_raster(UPPER_FACE).covered & unblinking & (y < LIPS_MM)).astype(np.uint8)
    return mask


@cache
def _compared() -> Array:
    return np.flatnonzero(_compared_mask())


@cache
def _mean_look() -> Array:
    mean: Array = np.load(MEAN_LOOK_FILE)
    return mean


@cache
def _unwarped_places() -> Array:
    return THUMBNAIL.place(np.moveaxis(UPPER_FACE.grid_mm, 0, 2), np.eye(2, 3)).astype(np.float32)


def frontal_map(face: Face) -> Array:
    """For each pixel of the frontal view, its place in the face's thumbnail. It holds until the mesh runs again."""
    raster, points = mean_raster(UPPER_FACE), THUMBNAIL.place(face.landmarks[:, :2], face.to_image)
    places = _unwarped_places().copy()
    places[raster.covered] = raster.blend(points)
    return places


def frontal_view(thumbnail: Array, places: Array) -> Array:
    return cv2.remap(thumbnail, places, None, cv2.INTER_LINEAR)


def pattern(front: Array) -> Array:
    level = cv2.LUT(cv2.cvtColor(front, cv2.COLOR_RGB2GRAY), LOG_GREY)
    detail = cv2.GaussianBlur(level, (5, 5), GRAIN_PX) - cv2.GaussianBlur(level, (11, 11), SHADING_PX)
    power = cv2.GaussianBlur(detail * detail, (11, 11), CONTRAST_PX).take(_compared())
    return _unit(detail.take(_compared()) / np.sqrt(power + CONTRAST_FLOOR * power.mean() + 1e-9))


@dataclass(frozen=True)
class Look:
    pattern: Array
    """A unit vector, without the part that all faces share."""
    tone: Array

    @classmethod
    def of(cls, front: Array) -> "Look":
        own, mean = pattern(front), _mean_look()
        tone = np.log(np.add(cv2.mean(front, _compared_mask())[:3], 8))
        return cls(_unit(own - (own @ mean) * mean), tone - (1 - BRIGHTNESS_SHARE / 3**0.5) * tone.mean())


def _unit(vector: Array) -> Array:
    unit: Array = vector / np.float32((vector @ vector) ** 0.5 + 1e-9)
    return unit


class _View:
    """The mean of the first looks at one pose."""

    def __init__(self, time_s: float, seen: Look, face: Face) -> None:
        self.since_s, self.pose_deg = time_s, (face.yaw_deg, face.pitch_deg)
        self._total, self._mean, self._frames = seen.pattern, seen, 1

    def learn(self, seen: Look) -> None:
        self._total, self._frames = self._total + seen.pattern, self._frames + 1
        self._mean = Look(_unit(self._total), self._mean.tone + (seen.tone - self._mean.tone) / self._frames)

    def likeness(self, seen: Look, clarity: float) -> float:
        own_clarity = clarity / (clarity + (1 - clarity) / self._frames)
        correlation = float(self._mean.pattern @ seen.pattern) / math.sqrt(clarity * own_clarity)
        return correlation + TONE_WEIGHT * max(1 - math.dist(self._mean.tone, seen.tone) / TONE_RANGE, 0)


class Gallery:
    """One face's look at each pose in which it has been seen."""

    def __init__(self) -> None:
        self._views: list[_View] = []

    def likeness(self, seen: Look, clarity: float) -> float:
        """To the most alike view: the patterns' correlation without the camera's noise, plus a share for the tone.

        `clarity` is the correlation that two pictures of the same instant would have.
        """
        return max(view.likeness(seen, clarity) for view in self._views)

    def view_at(self, face: Face) -> _View | None:
        """None if it has not been seen at this pose."""
        pose_deg = face.yaw_deg, face.pitch_deg
        return next((view for view in self._views if math.dist(view.pose_deg, pose_deg) < SAME_POSE_DEG), None)

    def add(self, time_s: float, seen: Look, face: Face) -> None:
        if (view := self.view_at(face)) is None:
            self._views.append(_View(time_s, seen, face))
        elif time_s - view.since_s < LEARNING_S:
            view.learn(seen)
