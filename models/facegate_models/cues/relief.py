"""Relief: a face has a shape that no sheet can take, the size of a face, and that shape lies under its picture."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from facegate_models.arrays import Array
from facegate_models.face.tracker import Face
from facegate_models.face.views import View, mean_raster
from facegate_models.frame import Frame
from facegate_models.scores import shortfall, sigmoid

VIEW = View(top_mm=-36, side_mm=120, size_px=36)
X_MM, Y_MM = VIEW.grid_mm
INNER_FACE = np.hypot(X_MM / 56, (Y_MM - 18) / 68) < 1
OPENINGS = (np.hypot((np.abs(X_MM) - 31) / 23, Y_MM / 14) < 1) | ((np.abs(X_MM) < 14 + Y_MM / 3.5) & (Y_MM > -6))
UPPER_SKIN = INNER_FACE & ~OPENINGS & (Y_MM < 36)
"""What a cut-out with holes for the eyes and nose must still cover."""
CHEEK_ROWS = np.flatnonzero((Y_MM[:, 0] > 26) & (Y_MM[:, 0] < 56))  # under any spectacles
CHEEK_COLUMNS = np.flatnonzero((np.abs(X_MM[0]) > 24) & (np.abs(X_MM[0]) < 44))
MAX_RELIEF_MM = 80
TAME_MM = 12  # relief is clipped to this, so that spectacles and stray pixels do not decide

# docs/accuracy.md gives the measurements behind these.
FLAT_MM = 1.8
FLAT_UPPER_MM = 0.5
MIN_AGREEMENT = 0.1
EDGE_MM, EDGE_IN_NOISE = 1.4, 1.8
CLEAR_MM = 2.4
CLEAR_AGREEMENT = 0.25
EYE_DISTANCE_MM = (42.0, 85.0)  # from a small child to well past the widest adult


@cache
def _probes() -> tuple[Array, Array, Array]:
    """A grid over the inner face, as blends of three landmarks, so that it turns with the head."""
    raster = mean_raster(VIEW)
    kept = INNER_FACE[raster.covered]
    return INNER_FACE & raster.covered, raster.corners[kept], raster.weights[kept]


def without_quadric(xy: Array, values: Array) -> Array:
    """What is left of values (n, k) once the best quadric in xy (n, 2) is taken away. A bent sheet leaves nothing."""
    x, y = (xy - xy[len(xy) // 2]).T / (np.ptp(xy) + 1e-9)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    remainder: Array = values - terms.T @ np.linalg.solve(terms @ terms.T + 1e-9 * np.eye(6), terms @ values)
    return remainder


def _agreement(depth_mm: Array, mesh_mm: Array) -> float:
    tame = np.clip(depth_mm, -TAME_MM, TAME_MM)
    return float(tame @ mesh_mm / (np.linalg.norm(tame) * np.linalg.norm(mesh_mm) + 1e-9))


def _edge(depth_mm: Array) -> float:
    """Steps down the cheeks, against the same measure taken sideways, which shows the sensor's noise."""
    step = np.array([[1, -2, 0, 2, -1]], np.float32)  # blind to slope and curvature
    down, across = (cv2.filter2D(depth_mm, -1, kernel)[CHEEK_ROWS][:, CHEEK_COLUMNS] for kernel in (step.T, step))
    sides = np.median(down.reshape(len(CHEEK_ROWS), 2, -1), axis=2)
    step_mm = np.maximum(sides[1:], sides[:-1]).min(axis=1).max()
    return float(step_mm / max(EDGE_MM, EDGE_IN_NOISE * 1.4826 * np.median(np.abs(across))))


@dataclass(frozen=True)
class Shape:
    relief_mm: float
    upper_relief_mm: float
    agreement: float
    """Correlation of the measured relief with the relief that the mesh sees in the colour picture."""
    eye_distance_mm: float
    edge: float = 0.0
    """Over 1 if the surface steps back across both cheeks, as it does where a half mask ends."""

    @property
    def flat(self) -> float:
        return max(shortfall(self.relief_mm, FLAT_MM), shortfall(self.upper_relief_mm, FLAT_UPPER_MM))

    @property
    def wrong_size(self) -> float:
        low, high = EYE_DISTANCE_MM
        return sigmoid(max(low - self.eye_distance_mm, self.eye_distance_mm - high) / 2)

    @property
    def mismatch(self) -> float:
        """Only real relief can disagree; on a flat sheet the correlation is noise."""
        return min(sigmoid(15 * (MIN_AGREEMENT - self.agreement)), 1 - shortfall(self.relief_mm, FLAT_MM))

    @property
    def score(self) -> float:
        return max(self.flat, self.wrong_size, self.mismatch)

    @property
    def clear(self) -> bool:
        """Face-like beyond doubt, as a pass requires."""
        return self.score < 0.5 and self.relief_mm > CLEAR_MM and self.agreement > CLEAR_AGREEMENT


class Relief:
    """Averages over frames, which takes out the sensor's noise."""

    def __init__(self) -> None:
        self._sums = np.zeros((len(_probes()[1]), 5))  # count, depth, mesh depth, x, y
        self._eye_distances_mm: list[float] = []

    @property
    def frames(self) -> int:
        return len(self._eye_distances_mm)

    def add(self, frame: Frame, face: Face) -> bool:
        """Tells whether this frame on its own has a face's shape."""
        assert frame.depth_m is not None and face.distance_m is not None
        _, corners, weights = _probes()
        probes = (weights[:, None] @ face.landmarks[corners])[:, 0]
        depth_m = cv2.remap(frame.depth_m, probes[None, :, :2].astype(np.float32), None, cv2.INTER_NEAREST)[0]
        depth_mm = (depth_m - face.distance_m) * 1000
        known = np.abs(depth_mm) < MAX_RELIEF_MM
        if np.count_nonzero(known) < len(known) / 2:
            return False
        mm_a_pixel = 1000 * face.distance_m / frame.intrinsics.fx
        probes = (probes[known] - face.landmarks[168]) * mm_a_pixel
        remainder = without_quadric(probes[:, :2], np.column_stack([depth_mm[known], probes[:, 2]]))
        self._sums[known] += np.column_stack([np.ones(len(probes)), remainder, probes[:, :2]])
        self._eye_distances_mm.append(face.eye_px * mm_a_pixel)
        return _agreement(*remainder.T) > CLEAR_AGREEMENT

    def shape(self) -> Shape | None:
        if not self.frames:
            return None
        grid = np.zeros((VIEW.size_px, VIEW.size_px, 5))
        grid[_probes()[0]] = self._sums
        known = grid[..., 0] >= self.frames / 3

        def remainder(zone: Array) -> Array:
            smooth = cv2.GaussianBlur(grid * zone[..., None], (3, 3), 0.8)[zone]
            return without_quadric(smooth[:, 3:] / smooth[:, :1], smooth[:, 1:3] / smooth[:, :1])

        if np.count_nonzero(known & UPPER_SKIN) < np.count_nonzero(UPPER_SKIN) / 3:
            return None
        count, total = cv2.split(cv2.blur(grid[..., :2], (5, 5)))
        nearby = total / np.maximum(count, 1e-6)
        depth, mesh = remainder(known).T
        upper = remainder(known & UPPER_SKIN)[:, 0]
        return Shape(
            relief_mm=float(np.clip(depth, -TAME_MM, TAME_MM).std()),
            upper_relief_mm=float(np.median(np.abs(upper - np.median(upper)))) * 1.4826,
            agreement=_agreement(depth, mesh),
            eye_distance_mm=float(np.median(self._eye_distances_mm)),
            edge=_edge(np.where(grid[..., 0] > 0, grid[..., 1] / np.maximum(grid[..., 0], 1), nearby)),
        )
