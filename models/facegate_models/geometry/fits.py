"""Fits to sets of points, and 2x3 affine maps."""

from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from facegate_models.frame import Array

MAX_PIVOTS = 50  # real clouds take under ten
TOLERANCE = 1e-6
MAX_SUPERSAMPLING = 3  # finer pictures have little detail left at the scale of their pixels


def similarity_2d(source: Array, target: Array) -> Array:
    """The 2x3 turn, scale and shift that best takes points (n, 2) to their targets."""
    a, b = source[:, 0] + 1j * source[:, 1], target[:, 0] + 1j * target[:, 1]
    a_mean, b_mean = a.sum() / len(a), b.sum() / len(b)
    a = a - a_mean
    turn = np.vdot(a, b - b_mean) / np.vdot(a, a).real
    shift = b_mean - turn * a_mean
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]], np.float64)


def similarity_3d(source: Array, target: Array) -> tuple[float, Array, Array]:
    """Scale, rotation and shift with target = scale * source @ rotation.T + shift at best (Umeyama, 1991)."""
    source_mean, target_mean = source.mean(axis=0), target.mean(axis=0)
    centred = source - source_mean
    u, singular, vt = np.linalg.svd((target - target_mean).T @ centred)
    signs = np.array([1, 1, np.sign(np.linalg.det(u @ vt))])
    rotation = u * signs @ vt
    scale = float(singular @ signs / (centred**2).sum())
    return scale, rotation, target_mean - scale * rotation @ source_mean


def apply(affine: Array, points: Array) -> Array:
    mapped: Array = points @ affine[:, :2].T + affine[:, 2]
    return mapped


def compose(second: Array, first: Array) -> Array:
    (a, b, c), (d, e, f) = first.tolist()  # on six numbers, plain floats are quicker than numpy
    return np.array([[x * a + y * d, x * b + y * e, x * c + y * f + shift] for x, y, shift in second.tolist()])


def invert(affine: Array) -> Array:
    return cv2.invertAffineTransform(affine)


def scale_of(similarity: Array) -> float:
    return float(np.hypot(similarity[0, 0], similarity[1, 0]))


def sample(image: Array, to_image: Array, size: tuple[int, int], interpolation: int = cv2.INTER_LINEAR) -> Array:
    """A (width, height) picture whose pixel p shows the image at to_image(p), and 0 beyond its edge."""
    return cv2.warpAffine(image, to_image, size, flags=interpolation | cv2.WARP_INVERSE_MAP)


def sample_smoothly(
    image: Array, to_image: Array, size: tuple[int, int], interpolation: int = cv2.INTER_LINEAR
) -> Array:
    """As `sample`, but averages a much finer image down, where skipping pixels would add noise."""
    factor = min(round(scale_of(to_image)), MAX_SUPERSAMPLING)
    if factor < 2:
        return sample(image, to_image, size, interpolation)
    from_fine = np.column_stack([np.eye(2) / factor, np.full(2, (1 / factor - 1) / 2)])
    fine = sample(image, compose(to_image, from_fine), (size[0] * factor, size[1] * factor))
    return cv2.resize(fine, size, interpolation=cv2.INTER_AREA)


def enclosing_sphere(points: Array) -> tuple[Array, float]:
    """The centre and radius for points (n, 3)."""
    points = points.astype(np.float64)
    support, centre, radius = points[:1], points[0], 0.0
    for _ in range(MAX_PIVOTS):
        offsets = points - centre
        squared = np.einsum("ij,ij->i", offsets, offsets)
        if squared.max() <= (radius * (1 + TOLERANCE)) ** 2:
            break
        support, centre, radius = _smallest_through(points[squared.argmax()], support)
    return centre, radius


def _smallest_through(pivot: Array, support: Array) -> tuple[Array, Array, float]:
    """Of the spheres through the pivot and up to three of the support, the smallest that holds them all."""
    best = (support, pivot, np.inf)
    for count in range(1, min(len(support), 3) + 1):
        for chosen in combinations(support, count):
            edges = np.array(chosen) - pivot
            centre = pivot + np.linalg.lstsq(edges, (edges**2).sum(axis=1) / 2)[0]
            radius = float(np.linalg.norm(np.vstack([pivot, support]) - centre, axis=1).max())
            if radius < best[2] * (1 - TOLERANCE / 10):
                best = (np.vstack([pivot, *chosen]), centre, radius)
    return best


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
