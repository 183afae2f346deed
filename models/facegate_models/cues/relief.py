"""Relief: a face has a shape that no sheet can take, the size of a face, and that shape lies under its picture."""

import math
from dataclasses import astuple, dataclass
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

import cv2
import numpy as np

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, WINDOW_FRAMES, Cue, Reading, shortfall, sigmoid
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import BRIDGE
from facegate_models.face.tracker import Face
from facegate_models.face.views import View, mean_raster
from facegate_models.frame import Array, Frame
from facegate_models.geometry.projection import Raster
from facegate_models.geometry.surfaces import without_quadric

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure


VIEW = View(top_mm=-36, side_mm=120, size_px=36)
X_MM, Y_MM = VIEW.grid_mm
INNER_FACE = np.hypot(X_MM / 56, (Y_MM - 18) / 68) < 1
OPENINGS = (np.hypot((np.abs(X_MM) - 31) / 23, Y_MM / 14) < 1) | ((np.abs(X_MM) < 14 + Y_MM / 3.5) & (Y_MM > -6))
UPPER_SKIN = INNER_FACE & ~OPENINGS & (Y_MM < 36)
"""What a cut-out with holes for the eyes and nose must still cover."""
CHEEK_ROWS = np.flatnonzero((Y_MM[:, 0] > 26) & (Y_MM[:, 0] < 56))  # under any spectacles
CHEEK_COLUMNS = np.flatnonzero((np.abs(X_MM[0]) > 24) & (np.abs(X_MM[0]) < 44))
MAX_RELIEF_MM = 80
MAX_FRAMES_APART = 6  # between two that are measured, while the mesh rests
MIN_FRAMES = 3  # fewer leave too much of the sensor's noise to raise an alarm on
TAME_MM, TAME_UPPER_MM = 12, 5  # relief is clipped to this, so that spectacles and stray pixels do not decide

# docs/accuracy.md gives the measurements behind these.
FLAT_MM = 1.8
FLAT_UPPER_MM = 0.5
MIN_AGREEMENT = 0.1
EDGE_MM, EDGE_IN_NOISE = 1.4, 1.8
CLEAR_MM = 2.4
CLEAR_AGREEMENT = 0.3
CLEAR_GAIN, CLEAR_GAIN_A_MM = 0.25, 0.11  # a ripple lends a sheet some gain by chance, so more is asked as it grows
CLEAR_UPPER_GAIN, CLEAR_UPPER_AGREEMENT = 0.4, 0.45
CLEAR_STEP_MM, MAX_STEP_NOISE_MM = 1.2, 1.6  # with more of either, the edge of a thin mask could hide in the noise
ADULT_EYE_DISTANCE_MM = 55.0  # a small adult's; the limits above are for a face at least this large
EYE_DISTANCE_MM = (37.0, 85.0)  # from under an infant's to well past the widest adult


@cache
def _probes() -> Raster:
    """A grid over the inner face, as blends of three landmarks, so that it turns with the head."""
    raster = mean_raster(VIEW)
    kept = INNER_FACE[raster.covered]
    return Raster(INNER_FACE & raster.covered, raster.corners[kept], raster.weights[kept])


@dataclass(frozen=True)
class Fit:
    """The measured relief against the relief that the mesh sees in the colour picture."""

    agreement: float
    """Their correlation."""
    gain: float
    """0 for a sheet, and 0.3 to 1 for a face."""
    residual_mm: float

    @classmethod
    def of(cls, depth_mm: Array, mesh_mm: Array, tame_mm: float = TAME_MM) -> "Fit":
        tame = np.clip(depth_mm, -tame_mm, tame_mm)
        shared, mesh_size = float(tame @ mesh_mm), float(np.linalg.norm(mesh_mm)) + 1e-9
        gain = shared / mesh_size**2
        agreement = shared / (float(np.linalg.norm(tame)) * mesh_size + 1e-9)
        return cls(agreement, gain, float((tame - gain * mesh_mm).std()))


def _cheek_step(depth_mm: Array) -> tuple[float, float]:
    """The largest step down both cheeks, and the same measure taken sideways, which shows the sensor's noise."""
    step = np.array([[1, -2, 0, 2, -1]], np.float32)  # blind to slope and curvature
    down, across = (cv2.filter2D(depth_mm, -1, kernel)[CHEEK_ROWS][:, CHEEK_COLUMNS] for kernel in (step.T, step))
    sides = np.median(np.nan_to_num(down).reshape(len(CHEEK_ROWS), 2, -1), axis=2)  # a hole is no step
    noise_mm = 1.4826 * float(np.median(np.nan_to_num(np.abs(across), nan=TAME_MM)))
    return float(np.maximum(sides[1:], sides[:-1]).min(axis=1).max()), noise_mm


@dataclass(frozen=True)
class Shape:
    relief_mm: float
    upper_relief_mm: float
    eye_distance_mm: float
    step_mm: float
    step_noise_mm: float
    whole: Fit
    upper: Fit

    @property
    def edge(self) -> float:
        """Over 1 if the surface steps back across both cheeks, as it does where a half mask ends."""
        return self.step_mm / max(EDGE_MM, EDGE_IN_NOISE * self.step_noise_mm)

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
        return min(sigmoid(15 * (MIN_AGREEMENT - self.whole.agreement)), 1 - shortfall(self.relief_mm, FLAT_MM))

    @property
    def score(self) -> float:
        return max(self.flat, self.wrong_size, self.mismatch)

    @property
    def clear(self) -> bool:
        """Face-like beyond doubt, as a pass requires."""
        deep = self.relief_mm > CLEAR_MM and self.whole.gain > max(CLEAR_GAIN, CLEAR_GAIN_A_MM * self.upper.residual_mm)
        return self.score < THRESHOLD and deep and self.whole.agreement > CLEAR_AGREEMENT

    @property
    def bare(self) -> bool:
        """The noise is low enough to rule out a cut-out over the brow and cheeks, and a half mask."""
        shaped = self.upper.gain > CLEAR_UPPER_GAIN and self.upper.agreement > CLEAR_UPPER_AGREEMENT
        return shaped and self.step_mm < CLEAR_STEP_MM and self.step_noise_mm < MAX_STEP_NOISE_MM


class DepthProbes:
    """One frame's depth over the inner face."""

    def __init__(self, frame: Frame, face: Face) -> None:
        assert frame.depth_m is not None and face.distance_m is not None
        places = _probes().blend(face.landmarks)
        depth_m = cv2.remap(frame.depth_m, places[None, :, :2].astype(np.float32), None, cv2.INTER_NEAREST)[0]
        self._depth_mm, self._places_px = (depth_m - face.distance_m) * 1000, places - face.landmarks[BRIDGE]
        self.known = np.abs(self._depth_mm) < MAX_RELIEF_MM
        self.enough = np.count_nonzero(self.known) >= len(self.known) / 2
        self.mm_a_pixel = 1000 * face.distance_m / frame.intrinsics.fx

    def relief_mm(self) -> Array:
        """For each known probe: the measured relief, the mesh's relief, x and y."""
        places = self._places_px[self.known] * self.mm_a_pixel
        remainder = without_quadric(places[:, :2], np.column_stack([self._depth_mm[self.known], places[:, 2]]))
        return np.column_stack([remainder, places[:, :2]])

    @property
    def face_like(self) -> bool:
        return bool(self.enough and Fit.of(*self.relief_mm().T[:2]).agreement > CLEAR_AGREEMENT)


def has_relief(tracked: TrackedFrame) -> bool:
    """Whether this one frame has a face's depth, which a picture of the face lacks."""
    return tracked.has_depth and DepthProbes(tracked.frame, tracked.face).face_like


class MeanSurface:
    """Averages over frames, which takes out the sensor's noise."""

    def __init__(self) -> None:
        self._sums = np.zeros((len(_probes().corners), 5))  # count, depth, mesh depth, x, y
        self._eye_distances_mm: list[float] = []

    @property
    def frames(self) -> int:
        return len(self._eye_distances_mm)

    def add(self, frame: Frame, face: Face) -> None:
        if (probes := DepthProbes(frame, face)).enough:
            self._sums[probes.known, 0] += 1
            self._sums[probes.known, 1:] += probes.relief_mm()
            self._eye_distances_mm.append(face.eye_px * probes.mm_a_pixel)

    def grid(self) -> Array:
        grid = np.zeros((VIEW.size_px, VIEW.size_px, 5))
        grid[_probes().covered] = self._sums
        return grid

    def shape(self) -> Shape | None:
        if not self.frames:
            return None
        grid = self.grid()
        known = grid[..., 0] >= self.frames / 3

        eye_distance_mm = float(np.median(self._eye_distances_mm))
        grid[..., 1:] /= min(max(eye_distance_mm, EYE_DISTANCE_MM[0]) / ADULT_EYE_DISTANCE_MM, 1)  # a child's, enlarged

        def remainder(zone: Array) -> Array:
            smooth = cv2.GaussianBlur(grid * zone[..., None], (3, 3), 0.8)[zone]
            return without_quadric(smooth[:, 3:] / smooth[:, :1], smooth[:, 1:3] / smooth[:, :1])

        if np.count_nonzero(known & UPPER_SKIN) < np.count_nonzero(UPPER_SKIN) / 3:
            return None
        count, total = cv2.split(cv2.blur(grid[..., :2], (5, 5)))
        nearby = total / np.where(count > 0, count, np.nan)
        depth, mesh = remainder(known).T
        upper, upper_mesh = remainder(known & UPPER_SKIN).T
        step = _cheek_step(np.where(grid[..., 0] > 0, grid[..., 1] / np.maximum(grid[..., 0], 1), nearby))
        return Shape(
            relief_mm=float(np.clip(depth, -TAME_MM, TAME_MM).std()),
            upper_relief_mm=float(np.median(np.abs(upper - np.median(upper)))) * 1.4826,
            eye_distance_mm=eye_distance_mm,
            step_mm=step[0],
            step_noise_mm=step[1],
            whole=Fit.of(depth, mesh),
            upper=Fit.of(upper, upper_mesh, TAME_UPPER_MM),
        )


class Relief(Cue):
    name = "relief"
    alarms = ("flat_face", "implausible_size", "depth_mismatch")
    sturdy = ("flat_face",)
    lacks = ("unclear_relief", "mask_edge", "noisy_depth")

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._surface, self._depth_frames = MeanSurface(), 0

    def add(self, tracked: TrackedFrame) -> None:
        self._depth_frames += tracked.has_depth
        if tracked.has_depth and (tracked.face.fresh or self._surface.frames * MAX_FRAMES_APART < self._depth_frames):
            self._surface.add(tracked.frame, tracked.face)

    def read(self) -> Reading:
        shape = self._surface.shape() if self._surface.frames >= MIN_FRAMES else None
        if shape is None:
            return Reading(lacks=("unclear_relief",) * (self._depth_frames >= WINDOW_FRAMES))
        if not np.isfinite(np.hstack(astuple(shape))).all():
            return Reading(math.nan)
        signs = [score > THRESHOLD for score in (shape.flat, shape.wrong_size, shape.mismatch)]
        lacks = tuple(compress(self.lacks, [not shape.clear, shape.edge > 1]))
        noisy = ("noisy_depth",) * (not lacks and not shape.bare)
        return Reading(shape.score, tuple(compress(self.alarms, signs)), lacks, excusable=noisy)

    def plot(self, figure: "SubFigure") -> None:
        count, total = np.moveaxis(self._surface.grid()[..., :2], 2, 0)
        axes = figure.subplots()
        axes.imshow(total / np.where(count > 0, count, np.nan), cmap="RdBu", vmin=-TAME_MM, vmax=TAME_MM)
        axes.set(xlabel="depth beyond a bent sheet", xticks=[], yticks=[])
