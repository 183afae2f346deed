"""Fits between sets of points, and 2x3 affine maps."""

import cv2
import numpy as np

from facegate_models.arrays import Array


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
