"""Warps two canonical views together and blends them.

`keypoint_morph` is Algorithm 1 of Singh and Ramachandra, "3D Face Morphing Attacks". `flow_morph` pairs the faces'
points by a smooth warp and optical flow instead, and no detector is trained on it.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from facegate.scans.drawing import clay
from facegate_models.face.landmarks import SIXTY_EIGHT
from facegate_models.frame import Array
from facegate_models.geometry.projection import rasterize
from facegate_models.geometry.surfaces import filled
from facegate_models.morph.face import Face3D, grid_mm, to_cells

ALL_KEYPOINTS = range(468)
MAX_GAP_MM = 35.0  # surfaces further apart are one face's cheek and the other's neck

FIELD_STEP_MM = 4.0
REACH_MM, SLACK = 22.0, 0.01  # of the Gaussian kernels that carry the landmarks' displacements
FLOW_BLUR_MM = 2.5
MAX_FLOW_MM = 2.0  # more is not an error of the landmarks, but a beard that only one face has

Pairing = Callable[[Face3D, Face3D, float], Array]
"""For each pixel of the morph, its place in the first face less that in the second. It takes the first's share."""


def keypoint_morph(first: Face3D, second: Face3D, alpha: float, keypoints: Sequence[int] = ALL_KEYPOINTS) -> Face3D:
    return blend(first, second, alpha, keypoint_pairing(first, second, alpha, keypoints))


def flow_morph(first: Face3D, second: Face3D, alpha: float) -> Face3D:
    return blend(first, second, alpha, flow_pairing(first, second, alpha))


def keypoint_pairing(first: Face3D, second: Face3D, alpha: float, keypoints: Sequence[int] = ALL_KEYPOINTS) -> Array:
    shape, used = first.z_mm.shape, list(keypoints)
    corners = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)])
    frame = corners * (shape[1] + 3, shape[0] + 3) - 2
    own = [np.vstack([to_cells(face.landmarks_mm[used], face.step_mm), frame]) for face in (first, second)]
    blended = alpha * own[0] + (1 - alpha) * own[1]

    # One affine map a triangle, as an inverse warp. It is drawn at half size, which is much quicker and as smooth.
    half = np.column_stack([(blended + 0.5) / 2 - 0.5, np.zeros(len(blended))])
    raster = rasterize(half, delaunay(blended), ((shape[0] + 1) // 2, (shape[1] + 1) // 2))
    return cv2.resize(raster.interpolate(own[0] - own[1]), None, fx=2, fy=2)[: shape[0], : shape[1]]


def delaunay(points: Array) -> Array:
    """Triangles (m, 3) of indices into points (n, 2)."""
    points = points.astype(np.float32)
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    plane = cv2.Subdiv2D(tuple(int(value) for value in (*(low - 4 * size), *(9 * size + 2))))
    plane.insert(points.tolist())
    keys = points.view(np.int64).ravel()
    order = keys.argsort()
    corners = np.asarray(plane.getTriangleList(), np.float32).view(np.int64)
    triangles: Array = order[np.searchsorted(keys[order], corners).clip(max=len(keys) - 1)]
    return np.compress((keys[triangles] == corners).all(axis=1), triangles, axis=0)


def warped(image: Array, shift: Array, interpolation: int = cv2.INTER_CUBIC) -> Array:
    """Each pixel takes the value that lies `shift` (rows, columns, 2) away."""
    return cv2.remap(
        image,
        np.asarray(shift, np.float32),
        None,
        interpolation | cv2.WARP_RELATIVE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def blend(first: Face3D, second: Face3D, alpha: float, apart: Array) -> Face3D:
    """Equations 1 and 2. `alpha` is the share of the first face, and `apart` comes from a Pairing."""
    shifts = (1 - alpha) * apart, -alpha * apart
    one, other = map(warped, [first.z_mm, second.z_mm], shifts, [cv2.INTER_LINEAR] * 2)  # NaN masks the background
    z_mm = np.where(np.abs(one - other) < MAX_GAP_MM, alpha * one + (1 - alpha) * other, np.nan).astype(np.float32)
    color = None
    if first.color is not None or second.color is not None:
        one, other = map(warped, [_picture(first, second), _picture(second, first)], shifts)
        color = cv2.addWeighted(one, alpha, other, 1 - alpha, 0)
    return Face3D(color, z_mm, alpha * first.landmarks_mm + (1 - alpha) * second.landmarks_mm)


def _picture(face: Face3D, partner: Face3D) -> Array:
    """A face without colour lends its shading, in its partner's skin tone."""
    if face.color is not None:
        return face.color
    assert partner.color is not None
    (left, top), (right, bottom) = to_cells(np.array([[-45, 15], [45, 45]]), face.step_mm).astype(int)
    tone = np.median(partner.color[top:bottom, left:right], axis=(0, 1))
    return clay(filled(face.z_mm, face.known) / face.step_mm, 1 / face.step_mm, 1.1 * tone)


def flow_pairing(first: Face3D, second: Face3D, alpha: float) -> Array:
    step_mm, size = first.step_mm, first.z_mm.shape[::-1]
    one, other = first.landmarks_mm[SIXTY_EIGHT], second.landmarks_mm[SIXTY_EIGHT]
    centres = alpha * one + (1 - alpha) * other

    def kernels(points: Array) -> Array:
        weights: Array = np.exp(-((points[..., None, :] - centres) ** 2).sum(axis=-1) / (2 * REACH_MM**2))
        return weights

    weights = np.linalg.solve(kernels(centres) + SLACK * np.eye(len(centres)), one - other)
    apart = cv2.resize((kernels(grid_mm(FIELD_STEP_MM)) @ weights / step_mm).astype(np.float32), size)

    colored = first.color is not None and second.color is not None
    pictures = []
    for face, share in ((first, 1 - alpha), (second, -alpha)):
        picture = face.color if colored and face.color is not None else clay(face.z_mm / step_mm, 1 / step_mm)
        pictures.append(
            cv2.equalizeHist(cv2.cvtColor(warped(picture, share * apart, cv2.INTER_LINEAR), cv2.COLOR_RGB2GRAY))
        )
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(pictures[1], pictures[0], 0 * apart)
    most = MAX_FLOW_MM / step_mm
    paired: Array = apart + cv2.GaussianBlur(flow.clip(-most, most), (0, 0), FLOW_BLUR_MM / step_mm)
    return paired


PAIRINGS: dict[str, Pairing] = {"keypoints": keypoint_pairing, "flow": flow_pairing}
