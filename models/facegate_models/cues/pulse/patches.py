"""Samples the colour of small patches of skin, and of the rest of the picture, at even times."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facegate_models.face.landmarks import EYE_DISTANCE_MM, LOWER_LIP, UPPER_LIP, mean_shape_mm
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame
from facegate_models.geometry.fits import invert

SAMPLE_HZ = 10  # under the slowest camera's 12 frames a second, and a null for mains flicker seen at 30 or 60
WINDOW_S = 12  # over a longer time the rate wanders too far to add up
MIN_FRAME_SHARE = 0.25  # a sample with less of a frame than this lies in a gap
PATCH_MM, PATCH_PX = 8, 6  # at a gate's distance this reads nearly every pixel of the skin
FOLLOW_MM = 8.0  # a patch follows the landmarks within about this distance, which averages out their jitter
ROOM_GRID, ROOM_PIXELS = (12, 10), (144, 120)  # cells, and the pixels that are read for all of them
BROW, LEFT_CHEEK, RIGHT_CHEEK = REGIONS = range(3)

# The patches' centres in face coordinates. The outermost ring only guides the pixels of the ring inside it.
X_MM, Y_MM = np.meshgrid(np.arange(-56, 57, PATCH_MM), np.arange(-70, 75, PATCH_MM))
SKIN_GRID = (X_MM.shape[1] - 2, X_MM.shape[0] - 2)


def _regions() -> Array:
    """-1 for the eyes, nostrils and lips, and for the 10 mm around them that a mask's holes may leave bare."""
    x, y = X_MM[1:-1, 1:-1].ravel(), Y_MM[1:-1, 1:-1].ravel()
    aside = np.abs(x)
    brow = (y < -24) | ((y < -12) & (aside < 12))  # a fringe often leaves only the skin between the eyebrows
    cheek = (y > np.where(aside < 20, 14, 22)) & (y < np.select([aside < 28, aside < 36], [38, 54], 70))
    return np.select([brow, cheek & (x < 0), cheek & (x > 0)], list(REGIONS), -1)


PATCHES = np.flatnonzero(_regions() >= 0)
REGION = _regions()[PATCHES]
"""Of each patch."""


@dataclass(frozen=True)
class Traces:
    """SAMPLE_HZ samples a second. Colours are natural logarithms of 8-bit RGB levels."""

    seen: Array
    """(samples,): false in a gap, where the other fields repeat a sample that was seen."""
    lips_mm: Array
    """(samples,): the height of the lips, which grows as the mouth opens."""
    to_face: Array
    """(samples, 2, 3): from the column and row of a cell of the picture to face coordinates."""
    skin: Array
    """(samples, patches, 3)"""
    room: Array
    """(samples, cells, 3): the whole picture, row by row."""


@cache
def _from_landmarks() -> Array:
    """(patch centres, 468): the whole face's affine pose, plus the mean of what it misses in the nearby landmarks."""
    shape = np.column_stack([mean_shape_mm()[:, :2], np.ones(len(mean_shape_mm()))])
    centres = np.column_stack([X_MM.ravel(), Y_MM.ravel(), np.ones(X_MM.size)])
    near = np.exp(-((centres[:, None] - shape) ** 2).sum(axis=2) / (2 * FOLLOW_MM**2))
    near /= near.sum(axis=1, keepdims=True)
    mixture: Array = near + (centres - near @ shape) @ np.linalg.pinv(shape)
    return mixture.astype(np.float32)


def _cell_colors(picture: Array, grid: tuple[int, int]) -> Array:
    return cv2.resize(picture.astype(np.float32), grid, interpolation=cv2.INTER_AREA).reshape(-1, 3)


def read_patches(frame: Frame, face: Face) -> Array:
    """One frame as one row: 1, then the fields of `Traces` after `seen`."""
    centres_px = (_from_landmarks() @ face.landmarks[:, :2].astype(np.float32)).reshape(*X_MM.shape, 2)
    pixels = cv2.resize(centres_px, None, fx=PATCH_PX, fy=PATCH_PX)[PATCH_PX:-PATCH_PX, PATCH_PX:-PATCH_PX]
    whole, fraction = cv2.convertMaps(pixels, np.empty(0), cv2.CV_16SC2)  # halves the time of the next line
    skin = _cell_colors(cv2.remap(frame.color, whole, fraction, cv2.INTER_LINEAR), SKIN_GRID)[PATCHES]
    room = _cell_colors(cv2.resize(frame.color, ROOM_PIXELS, interpolation=cv2.INTER_NEAREST), ROOM_GRID)
    lips_mm = math.dist(face.landmarks[LOWER_LIP], face.landmarks[UPPER_LIP]) * EYE_DISTANCE_MM / face.eye_px
    height, width = frame.color.shape[:2]
    to_face = invert(face.to_image) * (width / ROOM_GRID[0], height / ROOM_GRID[1], 1)
    colors = np.log(np.maximum(np.concatenate([skin, room]), 1))
    return np.concatenate([(1, lips_mm), to_face.ravel(), colors.ravel()], dtype=np.float32)


class PatchHistory:
    """Shares each frame between the two nearest sample times, so that any frame rate gives even samples."""

    def __init__(self) -> None:
        self._sums: deque[Array] = deque(maxlen=WINDOW_S * SAMPLE_HZ + 1)
        self._last_time_s = self._next_sample_s = -math.inf
        self.age_s = 0.0
        """All the time that was ever sampled, also what has left the window."""

    def add(self, time_s: float, row: Array) -> None:
        if not 0 <= time_s - self._last_time_s < WINDOW_S:
            self._sums.clear()
            self._sums.append(np.zeros_like(row))
            self._next_sample_s = time_s
        self._last_time_s = time_s
        while self._next_sample_s <= time_s:
            self._sums.append(np.zeros_like(row))
            self._next_sample_s += 1 / SAMPLE_HZ
            self.age_s += 1 / SAMPLE_HZ
        early = float(self._next_sample_s - time_s) * SAMPLE_HZ
        self._sums[-2] += early * row
        self._sums[-1] += (1 - early) * row

    @property
    def span_s(self) -> float:
        return max(len(self._sums) - 2, 0) / SAMPLE_HZ

    def traces(self) -> Traces | None:
        """None if no sample has been seen."""
        sums = np.array(self._sums)[:-1]
        if len(sums) == 0 or not (seen := sums[:, 0] > MIN_FRAME_SHARE).any():
            return None
        latest_seen = np.maximum.accumulate(np.where(seen, np.arange(len(seen)), seen.argmax()))
        rows = sums[latest_seen] / sums[latest_seen, :1]
        skin, room = np.split(rows[:, 8:].reshape(len(rows), -1, 3), [len(PATCHES)], axis=1)
        return Traces(seen, rows[:, 1], rows[:, 2:8].reshape(-1, 2, 3), skin, room)
