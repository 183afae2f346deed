"""Morphs of two portraits."""

from dataclasses import replace

import cv2
import numpy as np

from facegate_export.morph.generate.blending import PAIRINGS, warped
from facegate_models.face.landmarks import OVAL
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, invert, sample, scale_of
from facegate_models.morph.face import Face3D, cells_to_picture, grid_mm, to_cells

STEPS_MM = (0.2, 0.25, 0.32, 0.4, 0.5, 0.8)  # each divides the canonical view evenly
SEAM_MM = 4.0


def portrait_morph(first: Portrait, second: Portrait, alpha: float = 0.5, method: str = "keypoints") -> Portrait:
    """The blended face in the first picture, as forgers do it: blended hair and ears would give a morph away."""
    pixel_mm = 1 / scale_of(first.from_mm)
    step_mm = max((step for step in STEPS_MM if step <= pixel_mm), default=STEPS_MM[0])
    one, other = Face3D.of(first, step_mm), Face3D.of(second, step_mm)
    apart = PAIRINGS[method](one, other, alpha) * _off_the_edge(step_mm)
    assert one.color is not None and other.color is not None
    own, lent = warped(one.color, (1 - alpha) * apart), warped(other.color, -alpha * apart)
    marks_mm = alpha * one.landmarks_mm + (1 - alpha) * other.landmarks_mm
    inside = _inside(replace(one, landmarks_mm=marks_mm))
    tones = [np.array(cv2.mean(face, (inside > 0.9).astype(np.uint8))) + 1 for face in (own, lent)]
    share = (1 - alpha) * inside
    face = cv2.blendLinear(own, cv2.multiply(lent, tuple(tones[0] / tones[1])), 1 - share, share)

    to_cells_, size = invert(cells_to_picture(first, step_mm)), first.color.shape[1::-1]
    cover = sample(_off_the_edge(step_mm)[..., 0] ** 0.25, to_cells_, size)
    color = cv2.blendLinear(first.color, sample(face, to_cells_, size, cv2.INTER_CUBIC), 1 - cover, cover)
    return Portrait(color, apply(first.from_mm, marks_mm))


def _inside(face: Face3D) -> Array:
    """1 on the face, falling to 0 at its outline."""
    outline = np.rint(to_cells(face.landmarks_mm[OVAL], face.step_mm)).astype(np.int32)
    depth = cv2.distanceTransform(cv2.fillPoly(np.zeros(face.z_mm.shape, np.uint8), [outline], 1), cv2.DIST_L2, 3)
    inside: Array = np.minimum(depth * (face.step_mm / (2 * SEAM_MM)), 1)
    return inside


def _off_the_edge(step_mm: float) -> Array:
    """(rows, columns, 1): 0 at the edge of the canonical view, and 1 from a little within."""
    grid = grid_mm(step_mm)
    margin_mm = np.minimum(grid - grid[1, 1], grid[-2, -2] - grid).min(axis=2, keepdims=True)
    weight: Array = (margin_mm / SEAM_MM).clip(0, 1)
    return weight
