"""A second way to pair two faces' points, which no detector is trained on: a smooth warp, refined by optical flow."""

import cv2
import numpy as np

from facegate.scans.drawing import clay
from facegate_export.morph.blending import blend
from facegate_models.arrays import Array
from facegate_models.face.landmarks import SIXTY_EIGHT
from facegate_models.morph.face import Face3D, grid_mm

FIELD_STEP_MM = 4.0
REACH_MM, SLACK = 22.0, 0.01  # of the Gaussian kernels that carry the landmarks' displacements
FLOW_BLUR_MM = 2.5
MAX_FLOW_MM = 2.0  # more is not an error of the landmarks, but a beard that only one face has


def flow_morph(first: Face3D, second: Face3D, alpha: float) -> Face3D:
    """`alpha` is the share of the first face."""
    step_mm, size = first.step_mm, first.z_mm.shape[::-1]
    one, other = first.landmarks_mm[SIXTY_EIGHT], second.landmarks_mm[SIXTY_EIGHT]
    centres = alpha * one + (1 - alpha) * other

    def kernels(points: Array) -> Array:
        weights: Array = np.exp(-((points[..., None, :] - centres) ** 2).sum(axis=-1) / (2 * REACH_MM**2))
        return weights

    weights = np.linalg.solve(kernels(centres) + SLACK * np.eye(len(centres)), one - other)
    apart = cv2.resize((kernels(grid_mm(FIELD_STEP_MM)) @ weights / step_mm).astype(np.float32), size)

    colored = first.color is not None and second.color is not None
    here = np.indices(size[::-1], np.float32)[::-1].transpose(1, 2, 0)
    pictures = []
    for face, share in ((first, 1 - alpha), (second, -alpha)):
        picture = face.color if colored and face.color is not None else clay(face.z_mm / step_mm, 1 / step_mm)
        x, y = cv2.split(np.ascontiguousarray(here + share * apart, np.float32))
        pictures.append(cv2.equalizeHist(cv2.cvtColor(cv2.remap(picture, x, y, cv2.INTER_LINEAR), cv2.COLOR_RGB2GRAY)))
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(pictures[1], pictures[0], 0 * apart)
    most = MAX_FLOW_MM / step_mm
    return blend(first, second, alpha, apart + cv2.GaussianBlur(flow.clip(-most, most), (0, 0), FLOW_BLUR_MM / step_mm))
