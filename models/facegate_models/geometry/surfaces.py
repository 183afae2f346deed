"""Depth pictures as surfaces: sampling, smoothing, filling and normals. NaN marks what is unknown."""

import cv2
import numpy as np

from facegate_models.frame import Array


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


def without_quadric(xy: Array, values: Array) -> Array:
    """What is left of values (n, k) once the best quadric in xy (n, 2) is taken away. A bent sheet leaves nothing."""
    x, y = (xy - xy[len(xy) // 2]).T / (np.ptp(xy) + 1e-9)
    terms = np.stack([np.ones_like(x), x, y, x * x, x * y, y * y])
    remainder: Array = values - terms.T @ np.linalg.solve(terms @ terms.T + 1e-9 * np.eye(6), terms @ values)
    return remainder
