"""Looks at a scan from all sides for something that both looks like a face and has the relief of one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from facegate.scans.drawing import clay, draw
from facegate.scans.scan import Scan
from facegate_models.face.landmarks import mean_shape_mm, rigid_landmarks
from facegate_models.face.networks import DETECTOR_PX, FaceNetworks, Square
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose, enclosing_sphere
from facegate_models.geometry.surfaces import lookup
from facegate_models.morph.face import fit_pose

SEARCH_POINTS = 12_000
SHARES_IN_VIEW = (0.99, 0.75, 0.4)  # of the points: first the whole scan, then closer in, past a body or a room
ROLLS = np.radians([0, 180, 60, -60, 120, -120])
RELIEF_GAINS = (1, 2)  # a flat face shows better with its relief doubled
MAX_ERROR_MM = 10.0  # median, from the mean face's landmarks: people give 2 to 7
MIN_LIKENESS = 0.45
MIN_RELIEF_MM = 2.0  # real faces keep 3.5 or more
LIKELY_VIEWPOINTS = 9


@dataclass(frozen=True)
class Sighting:
    pose: Pose
    """To face coordinates."""
    likeness: float
    """How its relief correlates with the mean face's: over 0.6 for faces, and negative for one seen from behind."""


class Allowance:
    """The runs of the face networks that a search has left. Counting runs, not seconds, makes it repeatable."""

    def __init__(self, runs: int) -> None:
        self.runs = runs


def sphere_around(points: Array, share: float) -> tuple[Array, float]:
    """The smallest sphere around that share of the points, those nearest the middle."""
    distances = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    return enclosing_sphere(points[distances <= np.quantile(distances, share)])


def sight(marks: Array, z: Array) -> Sighting | None:
    """From landmarks in a depth picture, all in pixels."""
    marks = marks[rigid_landmarks(), :2]
    points = np.column_stack([marks, lookup(z, marks)])
    fit = fit_pose(points)
    if fit is None or not fit[1] < MAX_ERROR_MM:
        return None
    # Any round thing has a face's quadric, so only what is left beside it counts.
    known = np.isfinite(points[:, 2])
    x, y, usual = mean_shape_mm()[rigid_landmarks()][known].T
    quadric = np.column_stack([x**0, x, y, x * x, x * y, y * y])
    depths = np.column_stack([usual, fit[0](points[known])[:, 2].clip(usual - 15, usual + 15)])
    first, second = (depths - quadric @ np.linalg.lstsq(quadric, depths)[0]).T
    if second.std() < MIN_RELIEF_MM:
        return None
    return Sighting(fit[0], float(np.corrcoef(first, second)[0, 1]))


def sightings(cloud: Scan, networks: FaceNetworks, share: float, allowance: Allowance) -> Iterator[Sighting]:
    """Rough poses, the likeliest first, with that share of the points in view."""
    centre, radius = sphere_around(cloud.points, share)
    middle = (DETECTOR_PX - 1) / 2
    for number, rotation in enumerate(_viewpoints(cloud.points) if radius > 0 else ()):
        likely = number < LIKELY_VIEWPOINTS
        if allowance.runs <= 0 or (not likely and share != SHARES_IN_VIEW[0]):
            return
        scale = middle / radius
        to_pixels = Pose.of(scale, rotation, np.array([middle, middle, 0]) - scale * rotation @ centre)
        color, z = draw(cloud, to_pixels, (DETECTOR_PX, DETECTOR_PX))
        for picture in (clay(z * gain, 0.9) for gain in RELIEF_GAINS[: 1 + likely]) if color is None else [color]:
            for marks in _meshes(picture, networks, allowance):
                if (seen := sight(marks, z)) and seen.likeness > MIN_LIKENESS:
                    yield replace(seen, pose=to_pixels.then(seen.pose))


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


def _meshes(picture: Array, networks: FaceNetworks, allowance: Allowance) -> Iterator[Array]:
    middle = (DETECTOR_PX - 1) / 2
    for roll in ROLLS:
        allowance.runs -= 1
        for square in networks.detect(picture, Square(middle, middle, DETECTOR_PX, roll))[:1]:
            # On bare shape the detector's square tends to sit high and askew.
            x, y = (square.x, square.y) + 0.12 * square.side * np.array([-np.sin(roll), np.cos(roll)])
            for guess in (square, Square(x, y, 0.9 * square.side, roll)):
                allowance.runs -= 1
                if (rough := networks.mesh(picture, guess)) is not None:
                    allowance.runs -= 1
                    fine = networks.mesh(picture, Square.around(rough))
                    yield rough if fine is None else fine
                    break
