"""Fuses the best frames of a presentation into one canonical face."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from facegate_models.face.landmarks import eye_distance, mean_shape_mm, rigid_landmarks
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array, Frame, Intrinsics
from facegate_models.geometry.fits import Pose
from facegate_models.geometry.surfaces import smoothed
from facegate_models.morph.face import MIN_COVERAGE, STEP_MM, Face3D, coverage, fit_pose, grid_mm, grid_shape, to_cells

LIVE_PICTURES = 6  # each costs one embedding
CELL_MM = 2.0
SAMPLES_AN_EYE_DISTANCE = 36  # a little over one depth sample a cell
MAX_POSE_ERROR_MM = 10.0  # beyond it, the depth under the landmarks is not that of a face
MAX_OFF_MEAN_MM = 30.0  # further from the mean face lie the neck and the room


@dataclass(frozen=True, eq=False)
class _FacePatch:
    """The part of a frame that shows the face."""

    color: Array
    depth_m: Array
    corner: Array
    landmarks: Array
    camera: Intrinsics

    @classmethod
    def of(cls, frame: Frame, marks: Array) -> "_FacePatch | None":
        """None if little of it has depth."""
        x, y = marks[:, 0], marks[:, 1]
        left, top = max(int(x.min()) - 2, 0), max(int(y.min()) - 2, 0)
        window = np.s_[top : max(int(y.max()) + 3, 0), left : max(int(x.max()) + 3, 0)]
        if frame.depth_m is None or np.count_nonzero(depth_m := frame.depth_m[window]) <= 0.3 * depth_m.size:
            return None
        return cls(frame.color[window].copy(), depth_m, np.array([left, top]), marks, frame.intrinsics)

    @cached_property
    def picture(self) -> Portrait:
        return Portrait(self.color, self.landmarks[:, :2] - self.corner)

    def rigid_points_m(self) -> Array:
        marks = self.landmarks[rigid_landmarks(), :2]
        column, row = np.rint(marks - self.corner).astype(np.intp).T
        depth_m = self.depth_m[row.clip(0, len(self.depth_m) - 1), column.clip(0, self.depth_m.shape[1] - 1)]
        return self.camera.unproject(marks, np.where(depth_m > 0, depth_m, np.nan))

    def points_m(self) -> Array:
        stride = max(1, int(eye_distance(self.landmarks) / SAMPLES_AN_EYE_DISTANCE + 0.3))
        height, width = self.depth_m.shape
        z, camera = self.depth_m[::stride, ::stride].copy(), self.camera
        x = ((np.arange(0, width, stride) + self.corner[0] - camera.cx) / camera.fx).astype(np.float32)
        y = ((np.arange(0, height, stride) + self.corner[1] - camera.cy) / camera.fy).astype(np.float32)
        return cv2.merge([z * x, z * y[:, None], z])


class FaceFusion:
    """Does its work in `result`."""

    def __init__(self, frames: Iterable[tuple[Frame, Array]] = ()) -> None:
        self._kept: dict[Frame, _FacePatch] = {}
        self.pictures: list[Portrait] = []
        """Of the first few frames. `result` leaves out any whose depth is unsound."""
        self.choose(frames)

    def choose(self, frames: Iterable[tuple[Frame, Array]]) -> None:
        """Each with its landmarks, the best first. One that was chosen before keeps its picture, and its place."""
        patches = {frame: self._kept.get(frame) or _FacePatch.of(frame, marks) for frame, marks in frames}
        self._kept = {frame: patch for frame, patch in patches.items() if patch}
        self.pictures = in_places_of(self.pictures, [kept.picture for kept in self._kept.values()][:LIVE_PICTURES])

    def result(self, pictures: int = 0, *, flat: bool = False) -> Face3D | None:
        """None if too little of the face had depth. It comes with up to that many of its best `pictures`.

        For a `flat` reference they are only given as the camera saw them, which spares painting each.
        """
        posed = self._posed()
        if not posed:
            return None
        z_mm = _mean_depth(np.concatenate([pose(patch.points_m()).reshape(-1, 3) for patch, pose in posed]))
        if coverage(z_mm) < MIN_COVERAGE:
            return None
        views = 0 if flat else pictures
        faces = [_painted(z_mm, *one) for one in posed[: max(views, 1)]]
        frames = tuple(in_places_of(self.pictures, [patch.picture for patch, _ in posed[:pictures]]))
        return replace(faces[0], frames=frames, views=tuple(face.pictures()[0] for face in faces[:views]))

    def true_size(self) -> float:
        """How much larger the real face is than the `result`, which has the mean face's size."""
        return float(np.median([1000 / np.linalg.norm(pose.matrix[0, :3]) for _, pose in self._posed()]))

    def _posed(self) -> list[tuple[_FacePatch, Pose]]:
        """The best frame is fitted to the mean face, and the others to the best."""
        posed: list[tuple[_FacePatch, Pose]] = []
        own_mm = None
        for patch in self._kept.values():
            points_m = patch.rigid_points_m()
            if (fit := fit_pose(points_m, own_mm)) and fit[1] < MAX_POSE_ERROR_MM:
                posed.append((patch, fit[0]))
                own_mm = fit[0](points_m) if own_mm is None else own_mm
        return posed


def in_places_of(old: list[Portrait], new: list[Portrait]) -> list[Portrait]:
    """The new pictures, with those among the old left in their places, since the place decides a matcher's view."""
    newcomers = (one for one in new if one not in old)
    return [*filter(None, [one if one in new else next(newcomers, None) for one in old]), *newcomers]


@cache
def _mean_face_mm() -> Array:
    """A rough depth for each cell: a quadric through the mean shape."""
    x, y, z = mean_shape_mm().T
    weights = np.linalg.lstsq(np.column_stack([x**0, y, x * x, y * y]), z)[0]
    x, y = grid_mm(CELL_MM).reshape(-1, 2).T
    return np.asarray(np.column_stack([x**0, y, x * x, y * y]) @ weights, np.float32)


def _mean_depth(points_mm: Array) -> Array:
    rows, columns = grid_shape(CELL_MM)
    x, y, z = np.ascontiguousarray(points_mm.T)
    origin = to_cells(np.zeros(2, np.float32), CELL_MM) + 0.5
    x, y = x / CELL_MM + origin[0], y / CELL_MM + origin[1]
    inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    cell, z = y[inside].astype(np.int32) * columns + x[inside].astype(np.int32), z[inside]
    near = np.abs(z - _mean_face_mm()[cell]) < MAX_OFF_MEAN_MM
    total, count = (
        cv2.GaussianBlur(np.bincount(cell, values, rows * columns).astype("f4").reshape(rows, columns), (5, 5), 0.6)
        for values in (z * near, near)
    )
    return np.where(count > 0.1, total / np.maximum(count, 0.1), np.float32(np.nan))


def _painted(z_mm: Array, patch: _FacePatch, pose: Pose) -> Face3D:
    """Colour comes from one frame, since a mean of several would look blended, as a morph does."""
    size, to_camera = grid_shape()[::-1], pose.inverse()
    smooth = smoothed(z_mm, 1.2, min_support=0.01)
    smooth = np.where(np.isfinite(smooth), smooth, _mean_face_mm().reshape(smooth.shape))
    pixels = patch.camera.project(to_camera(np.dstack([grid_mm(CELL_MM), smooth]))) - patch.corner
    color, shrink = patch.color, eye_distance(patch.landmarks) * STEP_MM / eye_distance(mean_shape_mm())
    if shrink > 1.3:
        color = cv2.GaussianBlur(color, (0, 0), 0.4 * shrink)
    where = cv2.split(cv2.resize(pixels.astype(np.float32), size))
    color = cv2.remap(color, where[0], where[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    marks_m = patch.camera.unproject(patch.landmarks[:, :2], to_camera(mean_shape_mm())[:, 2])
    return Face3D(color, cv2.resize(z_mm, size), pose(marks_m)[:, :2])
