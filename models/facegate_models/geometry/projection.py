"""The one z-buffer, for points and for triangles. Pixel centres are at whole numbers, and smaller depth is nearer."""

from dataclasses import dataclass

import numpy as np

from facegate_models.frame import Array

CANDIDATES_A_BATCH = 1_000_000  # bounds the rasteriser's memory, whatever the triangles' sizes


def z_buffer(x: Array, y: Array, depth: Array, shape: tuple[int, int]) -> Array:
    """For each pixel of a (height, width) image, the index of the nearest point that falls on it, or -1."""
    height, width = shape
    column, row = np.rint(x), np.rint(y)
    (inside,) = np.nonzero((column >= 0) & (column < width) & (row >= 0) & (row < height) & np.isfinite(depth))
    pixel = row[inside].astype(np.intp) * width + column[inside].astype(np.intp)
    depth = depth[inside]
    nearest = np.full(height * width, np.inf, depth.dtype)
    np.minimum.at(nearest, pixel, depth)
    wins = depth == nearest[pixel]
    index = np.full(height * width, -1, np.intp)
    index[pixel[wins]] = inside[wins]
    return index.reshape(shape)


@dataclass(frozen=True)
class Raster:
    """Which point of a mesh each pixel shows."""

    covered: Array
    """bool (height, width)."""
    corners: Array
    """(covered pixels, 3) vertex indices."""
    weights: Array
    """(covered pixels, 3) barycentric weights."""

    def blend(self, values: Array) -> Array:
        """Values at the vertices (n, k) to those at the covered pixels, in the values' own precision."""
        channels = np.ascontiguousarray(values.T).take(self.corners.T, axis=1) * self.weights.T
        blended: Array = (channels[:, 0] + channels[:, 1] + channels[:, 2]).T
        return blended

    def interpolate(self, values: Array, fill: float = 0.0) -> Array:
        """Values at the vertices (n, ...) to a float32 image (height, width, ...)."""
        image = np.full((*self.covered.shape, *values.shape[1:]), fill, np.float32)
        image[self.covered] = np.einsum("pc,pc...->p...", self.weights, values.astype(np.float32)[self.corners])
        return image


class OverdrawError(ValueError):
    """The triangles are so long, or lie so thick, that drawing them would take too long."""


def rasterize(vertices: Array, triangles: Array, shape: tuple[int, int], most_layers: float = np.inf) -> Raster:
    """Draws triangles (m, 3) of vertices (n, 3), which are given as pixel x, pixel y and depth.

    Raises OverdrawError, before any drawing, if their bounding boxes cover the image more than `most_layers` times.
    """
    vertices = vertices.astype(np.float32)
    xy = vertices[:, :2][triangles]
    low = np.maximum(np.ceil(xy.min(axis=1)), 0)
    size = np.maximum(np.minimum(np.floor(xy.max(axis=1)), (shape[1] - 1, shape[0] - 1)) - low + 1, 0).astype(np.intp)
    if (layers := size[:, 0] @ size[:, 1] / (shape[0] * shape[1])) > most_layers:
        raise OverdrawError(f"its triangles lie {layers:,.0f} deep, which is over the limit of {most_layers:g}")
    (drawn,) = np.nonzero(size[:, 0] * size[:, 1])
    batch_of = np.cumsum(size[drawn, 0] * size[drawn, 1]) // CANDIDATES_A_BATCH

    nearest = np.full(shape, np.inf, np.float32)
    corners, weights = np.zeros((*shape, 3), np.intp), np.zeros((*shape, 3), np.float32)
    for batch in np.split(drawn, np.flatnonzero(np.diff(batch_of)) + 1):
        owner, x, y, weight = _pixels_inside(xy[batch], low[batch], size[batch])
        corner = triangles[batch][owner]
        depth = np.einsum("pc,pc->p", weight, vertices[:, 2][corner])
        index = z_buffer(x, y, depth, shape)
        wins = index >= 0
        wins[wins] = depth[index[wins]] < nearest[wins]
        nearest[wins], corners[wins], weights[wins] = depth[index[wins]], corner[index[wins]], weight[index[wins]]
    covered = np.isfinite(nearest)
    return Raster(covered, corners[covered], weights[covered])


def _pixels_inside(xy: Array, low: Array, size: Array) -> tuple[Array, Array, Array, Array]:
    """Tries each pixel of each triangle's bounding box; gives triangle, x, y and weights of those inside."""
    counts = size[:, 0] * size[:, 1]
    owner = np.repeat(np.arange(len(xy)), counts)
    row, column = np.divmod(np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner], size[:, 0][owner])
    x, y = low[:, 0][owner] + column.astype(np.float32), low[:, 1][owner] + row.astype(np.float32)
    (ax, ay), (bx, by), (cx, cy) = xy[:, 0].T, (xy[:, 1] - xy[:, 0]).T, (xy[:, 2] - xy[:, 0]).T
    dx, dy = x - ax[owner], y - ay[owner]
    with np.errstate(divide="ignore", invalid="ignore"):  # triangles with no area then fail the test below
        area = (bx * cy - by * cx)[owner]
        second, third = (dx * cy[owner] - dy * cx[owner]) / area, (dy * bx[owner] - dx * by[owner]) / area
        inside = (second >= -1e-4) & (third >= -1e-4) & (second + third <= 1 + 1e-4)
    second, third = second[inside], third[inside]
    return owner[inside], x[inside], y[inside], np.stack([1 - second - third, second, third], axis=1)
