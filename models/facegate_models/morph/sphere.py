"""The smallest sphere around a cloud, by Gärtner's pivoting (1999)."""

from itertools import combinations

import numpy as np

from facegate_models.arrays import Array

MAX_PIVOTS = 50  # real clouds take under ten
TOLERANCE = 1e-6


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
