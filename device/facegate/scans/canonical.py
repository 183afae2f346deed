"""Finds the face in a scan of any unit and orientation, and draws it from the front."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate.scans.drawing import clay, draw
from facegate.scans.scan import Scan
from facegate_models.arrays import Array
from facegate_models.errors import InputError
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.face.networks import DETECTOR_PX, FaceNetworks, Square
from facegate_models.morph.face import (
    MIN_COVERAGE,
    STEP_MM,
    Face3D,
    Pose,
    coverage,
    fit_pose,
    grid_shape,
    lookup,
    rigid_landmarks,
    to_cells,
    to_mm,
)
from facegate_models.morph.sphere import enclosing_sphere

SEARCH_POINTS = 12_000
SETTLING_POINTS = 40_000
DRAWN_POINTS = 300_000  # on the face; several a pixel at the finest grid
SETTLING_STEP_MM = 1.6
SETTLING_ROUNDS = 5
SETTLED_MM = 1.5
REACH_MM = 135  # from the middle of the face to the corners of the canonical view
SHARES_IN_VIEW = (0.99, 0.75, 0.4)  # of the points: first the whole scan, then closer in, past a body or a room
ROLLS = np.radians([0, 180, 60, -60, 120, -120])
# How far the landmarks lie from the mean face's (median). People give 2 to 3 mm, a doll 5, a face from behind 10.
CONVINCING_MM, ACCEPTABLE_MM = 3.2, 6.0
ROUGH_MM = 9.0
CLAY_BLURS_MM = (1.5, 3.0)  # the second is for sparse or noisy clouds


@dataclass(frozen=True)
class _Sighting:
    pose: Pose
    error_mm: float


def canonical_face(scan: Scan, name: str, networks: FaceNetworks, step_mm: float = STEP_MM) -> Face3D:
    """Raises InputError, with the scan's name, if it shows no face or too little of one."""
    # The paper's centring and scaling. It also keeps a scan far from its origin within float32.
    centre, radius = _sphere_around(scan.points[:: len(scan.points) // SEARCH_POINTS + 1], SHARES_IN_VIEW[0])
    if not radius > 0:
        raise InputError(f"{name}: no face found: all its points lie in one place")
    scan = replace(scan, points=((scan.points - centre) / radius).clip(-1e6, 1e6).astype(np.float32))
    pose = _find(scan, networks)
    if pose is None and (scan.colors is not None or scan.texture is not None):
        # Colours that show no face (a height map, labels, a wrong texture) are not evidence either.
        scan = Scan(scan.points, triangles=scan.triangles)
        pose = _find(scan, networks)
    face = None if pose is None else frontal_view(_cropped(scan, pose, DRAWN_POINTS), pose, networks, step_mm)
    if face is None:
        raise InputError(f"{name}: no face found; a scan must show one whole face, from brows to chin")
    if (share := coverage(face.z_mm)) < MIN_COVERAGE:
        raise InputError(f"{name}: only {share:.0%} of the face was scanned, and {MIN_COVERAGE:.0%} is needed")
    return face


def frontal_view(scan: Scan, pose: Pose, networks: FaceNetworks, step_mm: float = STEP_MM) -> Face3D | None:
    """The canonical view of a scan whose pose is known, or None if it shows no face."""
    to_pixels = Pose.of(1 / step_mm, np.eye(3), np.append(to_cells(np.zeros(2), step_mm), 0))
    color, z = draw(scan, pose.then(to_pixels), grid_shape(step_mm))
    for picture in (clay(z, blur_mm / step_mm) for blur_mm in CLAY_BLURS_MM) if color is None else [color]:
        if (marks := landmarks_mm(picture, networks, step_mm)) is not None:
            return Face3D(color, z * np.float32(step_mm), marks)
    return None


def landmarks_mm(picture: Array, networks: FaceNetworks, step_mm: float = STEP_MM) -> Array | None:
    """The mesh (468, 2) in a canonical view."""
    marks = networks.mesh(picture, Square.around(to_cells(mean_shape_mm()[:, :2], step_mm)))
    return None if marks is None else to_mm(marks[:, :2], step_mm)


def _sphere_around(points: Array, share: float) -> tuple[Array, float]:
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return enclosing_sphere(points[distances <= np.quantile(distances, share)])


def _cropped(scan: Scan, pose: Pose, most_points: int) -> Scan:
    """The part around the face. A mesh so fine that its triangles are smaller than pixels becomes a cloud."""
    offsets = pose(scan.points) - np.array([0, 20, 20], np.float32)
    near = np.einsum("ij,ij->i", offsets, offsets) < REACH_MM**2
    if scan.triangles is not None and near.sum() <= most_points / 3:
        a, b, c = scan.triangles.T
        return replace(scan, triangles=scan.triangles[near[a] | near[b] | near[c]])
    colors, uv = (None if shades is None else shades[near] for shades in (scan.colors, scan.uv))
    return Scan(scan.points[near], colors, None, scan.texture, uv).thinned(most_points)


def _find(scan: Scan, networks: FaceNetworks) -> Pose | None:
    best = None
    for rough in _rough_poses(scan.thinned(SEARCH_POINTS), networks):
        sighting = _settled(_cropped(scan, rough, SETTLING_POINTS), rough, networks)
        if sighting and sighting.error_mm < ACCEPTABLE_MM:
            agreed = best is not None and _movement_mm(best.pose.inverse().then(sighting.pose)) < 4 * SETTLED_MM
            best = best if best and best.error_mm < sighting.error_mm else sighting
            if agreed or best.error_mm < CONVINCING_MM:
                break
    return best.pose if best else None


def _viewpoints(points: Array) -> Iterator[Array]:
    """Rotations into view: how scanners, cameras and Blender save a face, then 26 around the scan's own axes."""
    yield from np.array([np.diag([1, -1, -1]), np.eye(3), [[1, 0, 0], [0, 0, -1], [0, 1, 0]]], np.float64)
    axes = np.linalg.eigh(np.cov(points.T))[1].T  # the thinnest first
    mixes = sorted(itertools.product((0, 1, -1), repeat=3), key=lambda mix: (np.abs(mix).sum(), -abs(mix[0])))
    for mix in mixes[1:]:
        forward = np.array(mix) @ axes / np.linalg.norm(mix)
        right = np.cross(axes[2] if any(mix[:2]) else axes[1], forward)
        right /= np.linalg.norm(right)
        yield np.array([right, np.cross(forward, right), forward])


def _rough_poses(cloud: Scan, networks: FaceNetworks) -> Iterator[Pose]:
    middle = (DETECTOR_PX - 1) / 2
    for share in SHARES_IN_VIEW:
        centre, radius = _sphere_around(cloud.points, share)
        if not radius > 0:
            return
        for rotation in _viewpoints(cloud.points):
            scale = middle / radius
            to_pixels = Pose.of(scale, rotation, np.array([middle, middle, 0]) - scale * rotation @ centre)
            color, z = draw(cloud, to_pixels, (DETECTOR_PX, DETECTOR_PX))
            picture = clay(z, 0.7) if color is None else color
            for roll in ROLLS:
                for square in networks.detect(picture, Square(middle, middle, DETECTOR_PX, roll))[:1]:
                    marks = networks.mesh(picture, square)
                    fit = None if marks is None else _fit(marks[:, :2], z)
                    if fit and fit[1] < ROUGH_MM:
                        yield to_pixels.then(fit[0])


def _fit(marks: Array, z: Array) -> tuple[Pose, float] | None:
    marks = marks[rigid_landmarks()]
    return fit_pose(np.column_stack([marks, lookup(z, marks)]))


def _settled(scan: Scan, pose: Pose, networks: FaceNetworks) -> _Sighting | None:
    """Looks from the front, corrects the pose by what is seen, and looks again until that changes nothing."""
    for _ in range(SETTLING_ROUNDS):
        face = frontal_view(scan, pose, networks, SETTLING_STEP_MM)
        if face is None:
            return None
        marks = face.landmarks_mm[rigid_landmarks()]
        fit = fit_pose(np.column_stack([marks, lookup(face.z_mm, to_cells(marks, SETTLING_STEP_MM))]))
        if fit is None:
            return None
        pose = pose.then(fit[0])
        if _movement_mm(fit[0]) < SETTLED_MM:
            break
    return _Sighting(pose, fit[1]) if fit and _movement_mm(fit[0]) < 3 * SETTLED_MM else None


def _movement_mm(change: Pose) -> float:
    return float(cv2.norm(change(mean_shape_mm()) - mean_shape_mm()) / len(mean_shape_mm()) ** 0.5)
