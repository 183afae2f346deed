"""What the single-face detectors see of a canonical face."""

from functools import cache

import cv2
import numpy as np

from facegate_models.bundle import ShapeInput
from facegate_models.frame import Array
from facegate_models.geometry.fits import enclosing_sphere
from facegate_models.geometry.projection import z_buffer
from facegate_models.geometry.surfaces import filled, lookup
from facegate_models.morph.face import Face3D, to_cells

TEXTURE_PX = 144
TEXTURE_CELLS = np.s_[57 : 57 + TEXTURE_PX, 33 : 33 + TEXTURE_PX]  # from above the brows to under the lips
POINTS = 1024
CLOUD_CENTRE_MM, CLOUD_RADII_MM = (0, 25), (58, 72)
PLASTIC_NUMBER = 1.324717957244746
VIEW_PX, VIEW_DISTANCE = 128, 1.4


def texture_window(face: Face3D) -> Array:
    """The colour that the texture network looks at."""
    return face.whole_color(TEXTURE_CELLS)


def texture(color: Array) -> Array:
    """(3, height, width): log colour less its local mean, at one contrast. That removes exposure, tint and gamma."""
    floor = 0.3 * sum(cv2.mean(color)) / 3 + 1  # keeps the noise of dark pixels from being magnified
    log = cv2.LUT(color, np.log(np.arange(256, dtype=np.float32) + np.float32(floor)))
    size = log.shape[1::-1]
    coarse = cv2.resize(log, (size[0] // 8, size[1] // 8), interpolation=cv2.INTER_AREA)
    detail: Array = log - cv2.resize(cv2.GaussianBlur(coarse, (0, 0), 2.5), size)
    detail *= 0.7 / (cv2.norm(detail) / detail.size**0.5 + 0.01)
    return detail.transpose(2, 0, 1)


@cache
def _cloud_pattern_mm() -> Array:
    """Roberts' R2 sequence within an ellipse. Its first points are evenly spread too, so PointNet++ need not search."""
    square = np.arange(2 * POINTS)[:, None] / PLASTIC_NUMBER ** np.array([1, 2]) % 1 * 2 - 1
    pattern: Array = square[np.hypot(*square.T) < 1][:POINTS] * CLOUD_RADII_MM + CLOUD_CENTRE_MM
    return pattern


def cloud(face: Face3D) -> Array:
    """(POINTS, 3) in the unit sphere. Every face is sampled at the same places, whatever its scan's density."""
    xy = _cloud_pattern_mm()
    points = np.column_stack([xy, lookup(filled(face.z_mm, face.known), to_cells(xy, face.step_mm))])
    centre, radius = enclosing_sphere(points)
    unit: Array = ((points - centre) / radius).astype(np.float32)
    return unit


def six_views(points: Array) -> Array:
    """SimpleView's input (6, VIEW_PX, VIEW_PX): perspective depth along each axis, 0 where no point falls."""
    views = []
    for axis in range(3):
        for sign in (1, -1):
            x, y, z = np.roll(points, axis, axis=1).T * np.array([[sign], [1], [sign]], np.float32)
            depth = z + VIEW_DISTANCE
            index = z_buffer((x / depth + 1) * VIEW_PX / 2, (y / depth + 1) * VIEW_PX / 2, depth, (VIEW_PX, VIEW_PX))
            views.append(np.where(index >= 0, depth[index], 0))
    return np.array(views, np.float32)


def shape_input(points: Array, kind: ShapeInput) -> Array:
    return points if kind == "points" else six_views(points)
