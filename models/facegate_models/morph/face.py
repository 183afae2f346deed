"""The canonical view: a face from the front, orthographic, at the size of the mean face."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose, similarity_3d
from facegate_models.geometry.surfaces import filled

if TYPE_CHECKING:
    from facegate_models.morph.portrait import Portrait

LEFT_MM, TOP_MM, WIDTH_MM, HEIGHT_MM = -84.0, -80.0, 168.0, 200.0
STEP_MM = 0.8  # fine enough to show a doubled iris; a cloud of 35,000 points is no finer
MIN_COVERAGE = 0.7  # of the inner face; glasses and brows cost a stereo camera up to a fifth


def grid_shape(step_mm: float = STEP_MM) -> tuple[int, int]:
    return round(HEIGHT_MM / step_mm), round(WIDTH_MM / step_mm)


@cache
def grid_mm(step_mm: float = STEP_MM) -> Array:
    """The x and y (rows, columns, 2) of each cell's centre."""
    cells = np.indices(grid_shape(step_mm), np.float32)[::-1].transpose(1, 2, 0)
    return to_mm(cells, step_mm).astype(np.float32, order="C")


def to_cells(xy_mm: Array, step_mm: float = STEP_MM) -> Array:
    cells: Array = (xy_mm - np.array([LEFT_MM, TOP_MM], np.float32)) / step_mm - 0.5
    return cells


def to_mm(cells: Array, step_mm: float = STEP_MM) -> Array:
    xy_mm: Array = (cells + 0.5) * step_mm + np.array([LEFT_MM, TOP_MM], np.float32)
    return xy_mm


@dataclass(frozen=True, eq=False)
class Face3D:
    """In face coordinates: millimetres from between the eyes, x right, y down, z into the head."""

    color: Array | None
    """RGB, uint8, over `grid_mm(step_mm)`."""
    z_mm: Array
    """float32 over the same grid, NaN where unknown."""
    landmarks_mm: Array
    """(468, 2)."""
    frames: tuple["Portrait", ...] = ()
    """Pictures that a live face was fused from, as the camera saw them. They are compared with a portrait."""
    views: tuple["Portrait", ...] = ()
    """The same in the canonical view, which has no perspective. They are compared with a scan."""

    @property
    def step_mm(self) -> float:
        return WIDTH_MM / int(self.z_mm.shape[1])

    @property
    def known(self) -> Array:
        known: Array = np.isfinite(self.z_mm)
        return known

    @property
    def flat(self) -> bool:
        """Made from a portrait, and so without depth."""
        return not self.known.any()

    def whole_color(self, cells: tuple[slice, slice] = np.s_[:, :]) -> Array:
        """Where a scan has holes, the colour is that of their surroundings."""
        assert self.color is not None
        color = self.color[cells]
        seen = cv2.cvtColor(color, cv2.COLOR_RGB2GRAY) > 0
        return color if seen.all() else cv2.convertScaleAbs(filled(color, seen))

    def points_mm(self) -> Array:
        """The back-projection (rows, columns, 3)."""
        return np.dstack([grid_mm(self.step_mm), self.z_mm])


def coverage(z_mm: Array) -> float:
    """The share of the face between brows and upper lip that has depth."""
    (left, top), (right, bottom) = to_cells(np.array([[-45, -25], [45, 55]]), WIDTH_MM / z_mm.shape[1]).astype(int)
    return float(np.isfinite(z_mm[top:bottom, left:right]).mean())


@cache
def rigid_landmarks() -> Array:
    """The mesh points that the jaw leaves in place, away from the outline where depth falls off."""
    x, y, _ = mean_shape_mm().T
    return np.flatnonzero((np.abs(x) < 52) & (y > -45) & (y < 50))


def fit_pose(points: Array, target_mm: Array | None = None) -> tuple[Pose, float] | None:
    """The pose that takes the rigid landmarks (n, 3; NaN where unknown) to the mean face's, and its median error."""
    target_mm = mean_shape_mm()[rigid_landmarks()] if target_mm is None else target_mm
    used = np.isfinite(points[:, 2] + target_mm[:, 2])
    if used.mean() < 0.5:
        return None
    points, target_mm = points[used], target_mm[used]
    errors = np.linalg.norm(Pose.of(*similarity_3d(points, target_mm))(points) - target_mm, axis=1)
    error = float(np.partition(errors, len(errors) // 2)[len(errors) // 2])
    sound = errors <= 3 * error  # drops points whose depth is that of the background or of spectacles
    return Pose.of(*similarity_3d(points[sound], target_mm[sound])), error
