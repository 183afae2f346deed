"""The square views of a face that the stages read, each fixed in face coordinates."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, compose, invert, sample, sample_smoothly
from facegate_models.geometry.projection import Raster, rasterize


@dataclass(frozen=True)
class View:
    """Centred on the face's midline."""

    top_mm: float
    side_mm: float
    size_px: int

    @property
    def pixel_mm(self) -> float:
        return self.side_mm / self.size_px

    @cached_property
    def to_mm(self) -> Array:
        step = self.pixel_mm
        return np.array([[step, 0, (step - self.side_mm) / 2], [0, step, self.top_mm + step / 2]])

    @cached_property
    def grid_mm(self) -> Array:
        """(2, size, size): each pixel's x and y."""
        pixels = np.indices((self.size_px, self.size_px))[::-1].transpose(1, 2, 0)
        return apply(self.to_mm, pixels).transpose(2, 0, 1).astype(np.float32)

    def to_image(self, face_to_image: Array) -> Array:
        return compose(face_to_image, self.to_mm)

    def place(self, pixels: Array, face_to_image: Array) -> Array:
        """Where the frame's pixels (n, 2) fall in this view."""
        return apply(invert(self.to_image(face_to_image)), pixels)

    def cut(self, image: Array, face_to_image: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
        return sample(image, self.to_image(face_to_image), (self.size_px, self.size_px), interpolation)

    def cut_smoothly(self, image: Array, face_to_image: Array) -> Array:
        return sample_smoothly(image, self.to_image(face_to_image), (self.size_px, self.size_px))


CROP = View(top_mm=-35, side_mm=120, size_px=150)
"""The mask paper's 150x150 face. It stays inside the face, so that the room has no say in the histograms."""
THUMBNAIL = View(top_mm=-66, side_mm=192, size_px=96)
"""The whole face and a little of the room."""
PORTRAIT = View(top_mm=-130, side_mm=300, size_px=480)
"""The whole head, upright."""


@cache
def mesh_triangles() -> Array:
    """(n, 3): a Delaunay triangulation of the mean shape as seen from the front."""
    points = mean_shape_mm()[:, :2].astype(np.float32)
    subdivision = cv2.Subdiv2D((-1000, -1000, 2000, 2000))
    subdivision.insert(points.tolist())
    corners = np.array(subdivision.getTriangleList()).reshape(-1, 3, 2)
    index = {point.tobytes(): number for number, point in enumerate(points)}
    return np.array([[index[corner.tobytes()] for corner in triangle] for triangle in corners])


@cache
def mean_raster(view: View) -> Raster:
    """Which landmarks each pixel of a view lies between, on the mean shape."""
    shape = mean_shape_mm()
    vertices = np.column_stack([apply(invert(view.to_mm), shape[:, :2]), shape[:, 2]])
    return rasterize(vertices, mesh_triangles(), (view.size_px, view.size_px))


def mean_depth_mm(view: View) -> Array:
    """The mean shape's z over a view, NaN beyond the face."""
    return mean_raster(view).interpolate(mean_shape_mm()[:, 2], np.nan)
