"""The canonical view: a face from the front, orthographic, at the size of the mean face."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facegate_models.face.landmarks import mean_shape_mm, rigid_landmarks
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose, apply, compose, invert, sample_smoothly, similarity_3d
from facegate_models.geometry.surfaces import filled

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


def cells_to_picture(portrait: Portrait, step_mm: float) -> Array:
    return compose(portrait.from_mm, np.column_stack([step_mm * np.eye(2), to_mm(np.zeros(2), step_mm)]))


@dataclass(frozen=True, eq=False)
class Face3D:
    """In face coordinates: millimetres from between the eyes, x right, y down, z into the head."""

    color: Array | None
    """RGB, uint8, over `grid_mm(step_mm)`."""
    z_mm: Array
    """float32 over the same grid, NaN where unknown."""
    landmarks_mm: Array
    """(468, 2)."""
    frames: tuple[Portrait, ...] = ()
    """Pictures that a live face was fused from, as the camera saw them. They are compared with a portrait."""
    views: tuple[Portrait, ...] = ()
    """The same in the canonical view, which has no perspective. They are compared with a scan."""

    @classmethod
    def of(cls, portrait: Portrait, step_mm: float = STEP_MM) -> "Face3D":
        """Its depth is unknown everywhere."""
        shape, landmarks_mm = grid_shape(step_mm), apply(invert(portrait.from_mm), portrait.landmarks[:, :2])
        color = sample_smoothly(portrait.color, cells_to_picture(portrait, step_mm), shape[::-1], cv2.INTER_CUBIC)
        return cls(color, np.full(shape, np.nan, np.float32), landmarks_mm)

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

    def pictures(self, *, flat: bool = False) -> tuple[Portrait, ...]:
        """Those to compare with a `flat` face, or with a scan. Empty without colour."""
        if self.color is None:
            return ()
        own = self.frames if flat else self.views
        return own or (Portrait(self.whole_color(), to_cells(self.landmarks_mm, self.step_mm)),)

    def points_mm(self) -> Array:
        """The back-projection (rows, columns, 3)."""
        return np.dstack([grid_mm(self.step_mm), self.z_mm])


def coverage(z_mm: Array) -> float:
    """The share of the face between brows and upper lip that has depth."""
    (left, top), (right, bottom) = to_cells(np.array([[-45, -25], [45, 55]]), WIDTH_MM / z_mm.shape[1]).astype(int)
    return float(np.isfinite(z_mm[top:bottom, left:right]).mean())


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
