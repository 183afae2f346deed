"""The one type for clouds and meshes, how large one may be, and what all readers do with its rows of numbers."""

from dataclasses import dataclass

import numpy as np

from facegate_models.frame import Array
from facegate_models.morph.face import Face3D

MAX_BYTES = 512 * 2**20
MAX_POINTS = 5_000_000
MAX_TRIANGLES = 2 * MAX_POINTS
MAX_TEXTURE_PX = 8192
MIN_POINTS = 500
FINE_TRIANGLES = 400_000


@dataclass(frozen=True, eq=False)
class Scan:
    """In any unit and orientation. Colour comes from the points, from a texture, or is absent."""

    points: Array
    """(n, 3), finite."""
    colors: Array | None = None
    """(n, 3) RGB, uint8."""
    triangles: Array | None = None
    texture: Array | None = None
    """RGB, uint8."""
    uv: Array | None = None
    """(n, 2) from the texture's top left corner, 0 to 1."""

    @classmethod
    def of(cls, face: Face3D) -> "Scan":
        """One point for each known pixel, in millimetres, y up and facing +z, as viewers expect."""
        known = face.known
        points = face.points_mm()[known] * np.array([1, -1, -1], np.float32)
        return cls(points, None if face.color is None else face.color[known])

    def thinned(self, count: int) -> "Scan":
        """A cloud of at most `count` points. Those of a mesh are spread over its surface."""
        rng = np.random.default_rng(0)
        shades = self.colors if self.uv is None else self.uv
        if self.triangles is None or not len(self.triangles):
            chosen = np.sort(rng.choice(len(self.points), min(count, len(self.points)), replace=False, shuffle=False))
            points, shades = self.points[chosen], None if shades is None else shades[chosen]
        else:
            corners = self.triangles[_spread(self.points, self.triangles, count, rng)]
            weights = rng.dirichlet(np.ones(3), count).astype(np.float32)
            points = np.einsum("pc,pcd->pd", weights, self.points[corners])
            shades = None if shades is None else np.einsum("pc,pcd->pd", weights, shades[corners])
        if shades is not None and self.texture is not None:
            column, row = (shades * (self.texture.shape[1] - 1, self.texture.shape[0] - 1)).astype(np.intp).T
            shades = self.texture[row, column]
        return Scan(points, None if shades is None else shades.astype(np.uint8))


def _spread(points: Array, triangles: Array, count: int, rng: np.random.Generator) -> Array:
    """That many triangles, by their area. In a fine mesh all count alike, which is quicker and favours detail."""
    if len(triangles) > min(8 * count, max(count, FINE_TRIANGLES)):
        return np.sort(rng.choice(len(triangles), count, replace=False, shuffle=False))
    a, b, c = (points[corner] for corner in triangles.T)
    reach = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1), dtype=np.float64)
    return np.searchsorted(reach, np.linspace(0, reach[-1], count, endpoint=False))


def check_size(points: int, triangles: int = 0) -> None:
    for count, limit, name in ((points, MAX_POINTS, "points"), (triangles, MAX_TRIANGLES, "faces")):
        if count > limit:
            raise ValueError(f"{count:,} {name} are over the limit of {limit:,}; thin the scan")


def check_corners(corners: Array, points: int) -> None:
    if corners.size and not 0 <= corners.min() <= corners.max() < points:
        raise ValueError("one of its faces names a vertex that it does not have")


def fans(sides: Array) -> Array:
    """Cuts polygons, whose corners are listed one after another, into triangles (m, 3) of places in that list."""
    counts = np.maximum(sides - 2, 0)
    firsts = np.cumsum(sides) - sides
    triangles = np.empty((counts.sum(), 3), np.int32)
    triangles[:, 0] = np.repeat(firsts.astype(np.int32), counts)
    triangles[:, 1] = np.repeat((firsts + 1 - (np.cumsum(counts) - counts)).astype(np.int32), counts)
    triangles[:, 1] += np.arange(len(triangles), dtype=np.int32)
    triangles[:, 2] = triangles[:, 1] + 1
    return triangles


def parse_numbers(text: bytes, kind: type[np.generic] = np.float64) -> Array:
    try:
        return np.fromstring(text, kind, sep=" ")
    except ValueError as error:
        raise ValueError("its rows hold something other than numbers, such as decimal commas") from error


def color_bytes(values: Array, may_be_shares: bool) -> Array:
    """Files give colours from 0 to 1, 255 or 65535, and do not say which."""
    values = np.nan_to_num(values)
    highest = values.max()
    full = 1 if may_be_shares and highest < 2 else 65535 if highest > 255 else 255
    colors: Array = (values if full == 255 else np.rint(values * (255 / full))).clip(0, 255).astype(np.uint8)
    return colors
