"""The one type for clouds and meshes, and how large one may be."""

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
