"""A flat picture's face in the canonical view, where scans and live faces are too."""

from dataclasses import dataclass

import cv2
import numpy as np

from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, compose, invert, sample_smoothly, similarity_2d
from facegate_models.morph.face import STEP_MM, Face3D, grid_shape, rigid_landmarks, to_mm


@dataclass(frozen=True, eq=False)
class Portrait:
    color: Array
    """RGB, uint8, of any size."""
    landmarks: Array
    """(468, 2 or 3), in its pixels."""

    @property
    def from_mm(self) -> Array:
        """The map from face coordinates into the picture."""
        return similarity_2d(mean_shape_mm()[rigid_landmarks(), :2], self.landmarks[rigid_landmarks(), :2])

    def from_cells(self, step_mm: float) -> Array:
        return compose(self.from_mm, np.column_stack([step_mm * np.eye(2), to_mm(np.zeros(2), step_mm)]))

    def face(self, step_mm: float = STEP_MM) -> Face3D:
        """Its depth is unknown everywhere."""
        shape = grid_shape(step_mm)
        color = sample_smoothly(self.color, self.from_cells(step_mm), shape[::-1], cv2.INTER_CUBIC)
        return Face3D(color, np.full(shape, np.nan, np.float32), apply(invert(self.from_mm), self.landmarks[:, :2]))
