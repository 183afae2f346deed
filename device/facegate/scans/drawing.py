"""Orthographic colour and depth pictures of a scan."""

import cv2
import numpy as np

from facegate.scans.scan import Scan
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose
from facegate_models.geometry.projection import rasterize, z_buffer
from facegate_models.geometry.surfaces import filled, normals
from facegate_models.morph.face import grid_shape, to_cells

POINTS_A_CELL = 6  # enough that most cells hold a point of the near side
MAX_LAYERS = 100  # of triangles' bounding boxes over a picture; a whole head gives under 10
CLAY_RGB = (225, 180, 155)
CLAY_LAMP = np.array([[0, -0.75, -0.66]], np.float32)


def draw(scan: Scan, to_pixels: Pose, shape: tuple[int, int]) -> tuple[Array | None, Array]:
    """The colour, if the scan has any, and the depth in pixels, NaN where nothing is seen."""
    points = to_pixels(scan.points)
    if scan.triangles is None:
        return _draw_cloud(points, scan.colors, shape)
    raster = rasterize(points, scan.triangles, shape, MAX_LAYERS)
    z = raster.interpolate(points[:, 2], fill=np.nan)
    if scan.texture is not None and scan.uv is not None:
        return _textured(scan.texture, raster.interpolate(scan.uv), raster.covered), z
    return None if scan.colors is None else cv2.convertScaleAbs(raster.interpolate(scan.colors)), z


def frontal_view(scan: Scan, pose: Pose, step_mm: float) -> tuple[Array | None, Array]:
    """Colour and depth in millimetres over the canonical grid, given the pose that leads to face coordinates."""
    to_pixels = Pose.of(1 / step_mm, np.eye(3), np.append(to_cells(np.zeros(2), step_mm), 0))
    color, z = draw(scan, pose.then(to_pixels), grid_shape(step_mm))
    return color, z * np.float32(step_mm)


def clay(z: Array, blur_px: float, tone: Array | tuple[int, int, int] = CLAY_RGB) -> Array:
    """A picture of bare shape in which the face networks find a face: lit from above, with dark hollows."""
    known = np.isfinite(z)
    surface = cv2.GaussianBlur(filled(z, known), (0, 0), blur_px)
    reach_px = len(z) / 40
    hollow = (surface - cv2.GaussianBlur(surface, (0, 0), reach_px)) / reach_px
    light = (0.4 + 0.7 * cv2.transform(normals(surface, 1), CLAY_LAMP).clip(0)) * (1 - (1.8 * hollow).clip(0, 0.6))
    picture: Array = cv2.convertScaleAbs((light * known)[..., None] * np.array(tone, np.float32))
    return picture


def _textured(texture: Array, uv: Array, covered: Array) -> Array:
    steps = np.linalg.norm(np.diff(uv, axis=1) * texture.shape[1::-1], axis=2)[covered[:, 1:] & covered[:, :-1]]
    texels_a_pixel = float(np.median(steps)) if steps.size else 1.0
    while texels_a_pixel > 2 and min(texture.shape[:2]) > 1:  # a finer texture would alias into noise
        half = (texture.shape[1] // 2, texture.shape[0] // 2)
        texture, texels_a_pixel = cv2.resize(texture, half, interpolation=cv2.INTER_AREA), texels_a_pixel / 2
    x, y = cv2.split(uv * np.array(texture.shape[1::-1], np.float32) - 0.5)
    color: Array = cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) * covered[..., None]
    return color


def _draw_cloud(points: Array, colors: Array | None, shape: tuple[int, int]) -> tuple[Array | None, Array]:
    x, y, z = np.ascontiguousarray(points.T)
    (seen,) = np.nonzero((x >= 0) & (x < shape[1] - 1) & (y >= 0) & (y < shape[0] - 1))
    if len(seen):
        spacing_px = _spacing_px(x[seen], y[seen], shape)
        seen = seen[_on_near_side(x[seen], y[seen], z[seen], spacing_px, shape)]
    if not len(seen):
        return None if colors is None else np.zeros((*shape, 3), np.uint8), np.full(shape, np.nan, np.float32)

    values = [np.float32(1), z[seen], *([] if colors is None else colors[seen].T)]
    stack = _splat(x[seen], y[seen], values, shape)
    wide = cv2.GaussianBlur(stack, (0, 0), max(1.0, 1.1 * spacing_px))
    if spacing_px > 1:
        stack = cv2.GaussianBlur(stack, (0, 0), 0.55 * spacing_px)
    stack += 0.02 * wide
    known = wide[..., 0] > 0.12 / max(spacing_px, 0.7) ** 2
    means = stack[..., 1:] / np.maximum(stack[..., :1], 1e-9)
    color = None if colors is None else cv2.convertScaleAbs(means[..., 1:] * known[..., None])
    return color, np.where(known, means[..., 0], np.float32(np.nan))


def _spacing_px(x: Array, y: Array, shape: tuple[int, int]) -> float:
    """The usual distance between neighbouring points, from the smallest cells that hold several."""
    pairs = np.sort(np.column_stack([x, y]).view(np.int64), axis=0)  # a mesh's unshared vertices come six times over
    x, y = pairs[np.diff(pairs[:, 0], prepend=-1) != 0].view(np.float32).T
    cell_px = 4
    while True:
        counts = np.bincount((y / cell_px).astype(np.intp) * shape[1] + (x / cell_px).astype(np.intp))
        usual = float(np.median(counts[counts > 0]))
        if usual >= POINTS_A_CELL or cell_px >= 16:
            return float(cell_px / usual**0.5)
        cell_px *= 2


def _on_near_side(x: Array, y: Array, z: Array, spacing_px: float, shape: tuple[int, int]) -> Array:
    """Drops the back of the head, which shows between the points, and stray points in front of the face."""
    cell_px = max(2.0, spacing_px * POINTS_A_CELL**0.5)
    column, row = (x / cell_px).astype(np.intp), (y / cell_px).astype(np.intp)
    index = z_buffer(column, row, z, (int(shape[0] / cell_px) + 1, int(shape[1] / cell_px) + 1))
    nearest = cv2.medianBlur(np.where(index >= 0, z[index], np.float32(1e9)), 3)
    near: Array = np.abs(z - nearest[row, column]) < max(shape[0] / 16, 4 * cell_px)
    return near


def _splat(x: Array, y: Array, values: list[Array | np.float32], shape: tuple[int, int]) -> Array:
    """Shares each point's values among its four nearest pixels, and sums them (height, width, len(values))."""
    column, row = np.floor(x), np.floor(y)
    right, down = x - column, y - row
    pixels = (row.astype(np.intp) * shape[1] + column.astype(np.intp) + [[0], [1], [shape[1]], [shape[1] + 1]]).ravel()
    shares = np.array([(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down])
    sums = [np.bincount(pixels, (shares * value).ravel(), shape[0] * shape[1]) for value in values]
    return np.stack(sums, axis=-1, dtype=np.float32).reshape(*shape, -1)
