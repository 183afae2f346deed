"""The canonical view: a face from the front, orthographic, at the size of the mean face."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facegate_models.arrays import Array
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.geometry import similarity_3d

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

    @property
    def step_mm(self) -> float:
        return WIDTH_MM / int(self.z_mm.shape[1])

    @property
    def known(self) -> Array:
        known: Array = np.isfinite(self.z_mm)
        return known

    def points_mm(self) -> Array:
        """The back-projection (rows, columns, 3)."""
        return np.dstack([grid_mm(self.step_mm), self.z_mm])


def coverage(z_mm: Array) -> float:
    """The share of the face between brows and upper lip that has depth."""
    (left, top), (right, bottom) = to_cells(np.array([[-45, -25], [45, 55]]), WIDTH_MM / z_mm.shape[1]).astype(int)
    return float(np.isfinite(z_mm[top:bottom, left:right]).mean())


@dataclass(frozen=True)
class Pose:
    """A turn, a scale and a shift of space, as one 3x4 matrix."""

    matrix: Array

    @classmethod
    def of(cls, scale: float, rotation: Array, shift: Array) -> "Pose":
        return cls(np.column_stack([scale * rotation, shift]))

    def __call__(self, points: Array) -> Array:
        """Moves points (..., 3), and gives them as float32."""
        return cv2.transform(np.asarray(points, np.float32).reshape(1, -1, 3), self.matrix).reshape(points.shape)

    def then(self, second: "Pose") -> "Pose":
        return Pose(second.matrix @ np.vstack([self.matrix, [0, 0, 0, 1]]))

    def inverse(self) -> "Pose":
        return Pose(np.linalg.inv(np.vstack([self.matrix, [0, 0, 0, 1]]))[:3])


UNMOVED = Pose(np.eye(3, 4))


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


def lookup(image: Array, cells: Array) -> Array:
    """A float image's values at (..., 2) positions, interpolated; NaN beyond its edge."""
    at = np.asarray(cells, np.float32).reshape(-1, cells.shape[-2], 2)
    values = cv2.remap(image, at, None, cv2.INTER_LINEAR, borderValue=(np.nan,) * 4)
    return np.reshape(values, (*cells.shape[:-1], *image.shape[2:]))


def smoothed(z_mm: Array, sigma_cells: float, min_support: float = 0.4) -> Array:
    """A blur that unknown cells take no part in. It also closes holes of about its own size."""
    known = np.isfinite(z_mm)
    total, weight = (cv2.GaussianBlur(x, (0, 0), sigma_cells) for x in (np.where(known, z_mm, 0), known.astype("f4")))
    return np.where(weight > min_support, total / np.maximum(weight, 1e-6), np.float32(np.nan))


def filled(image: Array, known: Array) -> Array:
    """A float32 copy in which unknown pixels take the mean of ever wider surroundings."""
    weight = known.astype(np.float32)
    channels = image.reshape(*known.shape, -1)
    stack = np.dstack([np.where(known[..., None], channels, 0).astype(np.float32, copy=False), weight])
    return _pushed_and_pulled(stack)[..., :-1].reshape(image.shape)


def _pushed_and_pulled(stack: Array) -> Array:
    """Gortler et al., 1996. The last channel is the weight, by which the others are already multiplied."""
    weight = stack[..., -1:]
    if weight.min() < 0.5 and max(stack.shape[:2]) > 1:
        wider = cv2.resize(_pushed_and_pulled(cv2.pyrDown(stack)), stack.shape[1::-1])
        stack = stack + wider * np.maximum(0.5 - weight, 0)
    normalised: Array = stack / np.maximum(stack[..., -1:], 1e-9)
    return normalised


def normals(z: Array, step: float) -> Array:
    """Unit normals (rows, columns, 3) of a depth picture, pointing at the viewer."""
    dx, dy = (cv2.Sobel(z, cv2.CV_32F, *order, scale=1 / (8 * step)) for order in ((1, 0), (0, 1)))
    inverse = 1 / np.sqrt(dx * dx + dy * dy + 1)
    unit: Array = cv2.merge([dx * inverse, dy * inverse, -inverse])
    return unit
