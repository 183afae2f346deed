"""A face as each kind of shape network takes it."""

import cv2
import numpy as np

from facegate_models.frame import Array
from facegate_models.geometry.surfaces import filled, normals
from facegate_models.morph import inputs
from facegate_models.morph.face import Face3D

RELIEF, RELIEF_PX, RELIEF_CELLS = "relief", 128, np.s_[40:210, 20:190]


def shape_example(face: Face3D, takes: str) -> Array:
    """What a shape network takes: "points", "views", or Led3D's depth and normals."""
    if takes != RELIEF:
        return inputs.shape_input(inputs.cloud(face), "points" if takes == "points" else "views")
    z_mm = cv2.resize(face.z_mm[RELIEF_CELLS], (RELIEF_PX, RELIEF_PX))
    z_mm = filled(z_mm, np.isfinite(z_mm))
    return np.dstack([(z_mm - np.median(z_mm)).clip(-60, 60) / 20, normals(z_mm, 1.06)]).transpose(2, 0, 1)
