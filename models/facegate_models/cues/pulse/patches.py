"""Samples the colour of small cells of the head and of the room, and the head's pose, at even times."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facegate_models.face.landmarks import EYE_DISTANCE_MM, LOWER_LIP, UPPER_LIP
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame
from facegate_models.geometry.fits import compose, invert, sample, scale_of

SAMPLE_HZ = 10  # under the slowest camera's 12 frames a second, and a null for mains flicker seen at 30 or 60
WINDOW_S = 12  # over a longer time the rate wanders too far to add up
MIN_FRAME_SHARE = 0.25  # a sample with less of a frame than this lies in a gap
CELL_MM, CELL_PX = 8, (4, 10)  # at a gate's distance this reads nearly every pixel of the head
ROOM_GRID, ROOM_PIXELS = (12, 10), (192, 160)  # cells, and the pixels that are read for all of them
LEVER_MM = 60  # a turn is measured by how far it moves a point this far from its axis
DEPTH_SIZE, DEPTH_TO_MM = (32, 32), np.array([[3.0, 0, -46.5], [0, 3, -52]])  # brow to nose, which the jaw leaves alone
MAX_DEPTH_STEP_MM = 15.0  # a pixel that changes more between frames has slipped over an edge
POSE = 7  # across, down, roll and growth in the picture; then distance, turn and nod by the depth
BROW, LEFT_CHEEK, RIGHT_CHEEK = REGIONS = range(3)

_COLUMNS_MM, _ROWS_MM = np.arange(-88, 89, CELL_MM), np.arange(-126, 75, CELL_MM)
HEAD_GRID = len(_COLUMNS_MM), len(_ROWS_MM)
X_MM, Y_MM = (axis.ravel() for axis in np.meshgrid(_COLUMNS_MM, _ROWS_MM))
"""The centre of each cell of the head, in face coordinates."""
_PLANE = np.column_stack(
    [np.ones(math.prod(DEPTH_SIZE)), (np.indices(DEPTH_SIZE)[::-1].reshape(2, -1).T - 15.5) * 3 / LEVER_MM]
).astype(np.float32)


def _regions() -> Array:
    """-1 for the eyes, nostrils and lips, and for the 10 mm around them that a mask's holes may leave bare."""
    aside, y = np.abs(X_MM), Y_MM
    brow = (y < -24) | ((y < -12) & (aside < 12))  # a fringe often leaves only the skin between the eyebrows
    cheek = (y > np.where(aside < 20, 14, 22)) & (y < np.select([aside < 28, aside < 36], [38, 54], 70))
    off_face = (aside > 50) | (y < -64)
    return np.select([off_face, brow, cheek & (X_MM < 0), cheek & (X_MM > 0)], [-1, *REGIONS], -1)


PATCHES = np.flatnonzero(_regions() >= 0)
"""The cells in which the pulse is read."""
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
    """(samples, 2, 3): from the column and row of a cell of the room to face coordinates."""
    pose_mm: Array
    """(samples, POSE): how far the head has moved."""
    change: Array
    """(samples, cells, 3): how far the head's colours have changed, without the jumps of the mesh."""
    head: Array
    """(samples, cells, 3): those colours as they were."""
    room: Array
    """(samples, cells, 3): the whole picture, row by row."""

    @cached_property
    def whole(self) -> Array:
        """(samples - 1,): false for a step into, within or out of a gap."""
        whole: Array = self.seen[1:] & self.seen[:-1]
        return whole

    @cached_property
    def mean_head(self) -> Array:
        mean: Array = self.head.mean(axis=0)
        return mean


def _cell_colors(picture: Array, grid: tuple[int, int]) -> Array:
    rows = picture.reshape(grid[1], -1, *picture.shape[1:])  # adding whole rows first is twice as quick
    cells = cv2.resize(
        rows.sum(axis=1, dtype=np.uint16) / np.float32(rows.shape[1]), grid, interpolation=cv2.INTER_AREA
    )
    colors: Array = np.log(np.maximum(cells, 1)).reshape(-1, 3)
    return colors


@dataclass(frozen=True)
class _View:
    """The head in one frame, where one map puts it."""

    to_image: Array
    colors: Array
    depth_m: Array | None

    @classmethod
    def of(cls, frame: Frame, to_image: Array, cell_px: int) -> "_View":
        pixel_mm = CELL_MM / cell_px
        left, top = X_MM[0] + (pixel_mm - CELL_MM) / 2, Y_MM[0] + (pixel_mm - CELL_MM) / 2
        to_mm, size = np.array([[pixel_mm, 0, left], [0, pixel_mm, top]]), np.multiply(HEAD_GRID, cell_px).tolist()
        colors = _cell_colors(sample(frame.color, compose(to_image, to_mm), size), HEAD_GRID)
        if frame.depth_m is None:
            return cls(to_image, colors, None)
        depth_m = sample(frame.depth_m, compose(to_image, DEPTH_TO_MM), DEPTH_SIZE, cv2.INTER_NEAREST)
        return cls(to_image, colors, np.where((depth_m > 0) & (depth_m < np.inf), depth_m, np.nan).ravel())

    def motion_mm(self, before: "_View") -> list[float]:
        (growth, _, across), (roll, _, down) = compose(invert(before.to_image), self.to_image).tolist()
        in_depth = [0.0] * 3
        if self.depth_m is not None and before.depth_m is not None:
            step_mm = 1000 * (self.depth_m - before.depth_m)
            plane = _PLANE[known := np.abs(step_mm) < MAX_DEPTH_STEP_MM]
            in_depth = np.linalg.solve(plane.T @ plane + np.eye(3), step_mm[known] @ plane).tolist()
        return [across, down, LEVER_MM * roll, LEVER_MM * (growth - 1), *in_depth]


class Sampler:
    """Adds up the changes from frame to frame, each measured on the same piece of skin."""

    def __init__(self) -> None:
        self._last: _View | None = None
        self._cell_px = CELL_PX[0]
        self._pose_mm, self._change = np.zeros(POSE), np.zeros((len(X_MM), 3), np.float32)

    @property
    def head(self) -> Array:
        """(cells, 3): the colours in the latest frame."""
        assert self._last is not None
        return self._last.colors

    def row(self, frame: Frame, face: Face) -> Array:
        """One frame as one row: 1, then the fields of `Traces` after `seen`."""
        if self._last is None:
            self._cell_px = int(np.clip(round(CELL_MM * scale_of(face.to_image)), *CELL_PX))
        view = _View.of(frame, face.to_image, self._cell_px)
        if self._last is not None:
            followed = view if face.followed is None else _View.of(frame, face.followed, self._cell_px)
            self._pose_mm += followed.motion_mm(self._last)
            self._change += followed.colors - self._last.colors
        self._last = view
        room = _cell_colors(cv2.resize(frame.color, ROOM_PIXELS, interpolation=cv2.INTER_NEAREST), ROOM_GRID)
        lips_mm = math.dist(face.landmarks[LOWER_LIP], face.landmarks[UPPER_LIP]) * EYE_DISTANCE_MM / face.eye_px
        height, width = frame.color.shape[:2]
        to_face = invert(face.to_image) * (width / ROOM_GRID[0], height / ROOM_GRID[1], 1)
        fields = (1, lips_mm), to_face, self._pose_mm, self._change, view.colors, room
        return np.concatenate(fields, axis=None, dtype=np.float32)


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
        colors = np.split(rows[:, 8 + POSE :].reshape(len(rows), -1, 3), [len(X_MM), 2 * len(X_MM)], axis=1)
        return Traces(seen, rows[:, 1], rows[:, 2:8].reshape(-1, 2, 3), rows[:, 8 : 8 + POSE], *colors)
