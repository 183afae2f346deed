"""Step 3: the zones of skin that a pair of frames shows, and filters that keep to one zone."""

import cv2
import numpy as np

from facegate_models.cues.deformation.key_frame import COLUMNS, ROWS, Y_MM, KeyFrame
from facegate_models.face import landmarks as marks
from facegate_models.frame import Array

OPENING_MARGIN_MM = 6  # a mask's holes are cut this much wider than the eyes and lips
OUTLINE_MARGIN_MM = 7  # the face's outline slides over the room
CHIN_OUTLINE_MARGIN_MM = 3  # the chin has little skin to spare
CHEEK_FROM_LIPS_MM, CHEEK_FROM_OUTLINE_MM = 10, 11  # the cheeks decide, so they keep further from both
BROWS_MM = -8  # the skin above moves with them, and not with the skull
CHIN_HALF_WIDTH_PX, NOSE_HALF_WIDTH_PX = 15, 14
CHEEK_ABOVE_NOSE_PX = 8  # the mouth pulls little on skin higher up
CLIPPED_GREY = 250  # a highlight this bright shows no texture
WINDOW_PX = (11, 11)  # 15 mm: light changes over more, and the folds of a cheek are narrower
NOISE_BLUR_PX, NOISE_KERNEL_PX = 1.0, (5, 5)  # smooth or bearded skin has nothing finer that outlasts a webcam's noise


class Within:
    """Filters that count only the pixels of one zone, so that nothing leaks in from the lips or the room."""

    def __init__(self, zone: Array) -> None:
        self._zone = zone.astype(np.float32)
        self._mean_scale = 1 / np.maximum(cv2.blur(self._zone, WINDOW_PX), 1e-3)
        self._blur_scale = 1 / (cv2.GaussianBlur(self._zone, NOISE_KERNEL_PX, NOISE_BLUR_PX) + 1e-3)

    def mean(self, image: Array) -> Array:
        mean: Array = cv2.blur(image * self._zone, WINDOW_PX) * self._mean_scale
        return mean

    def detail(self, image: Array) -> Array:
        """What is wider than noise and narrower than light."""
        smooth = cv2.GaussianBlur(image * self._zone, NOISE_KERNEL_PX, NOISE_BLUR_PX) * self._blur_scale
        detail: Array = smooth - self.mean(smooth)
        return detail

    def power(self, image: Array) -> Array:
        """The local mean square of the detail."""
        return np.abs(self.mean(self.detail(image) ** 2))


class Zones:
    """Masks over the frame with the smaller mouth."""

    def __init__(self, closed: KeyFrame, opened: KeyFrame) -> None:
        face = closed.inside(marks.OVAL, -OUTLINE_MARGIN_MM) & (closed.grey < CLIPPED_GREY)
        lips, left_eye, right_eye = (
            closed.inside(outline, OPENING_MARGIN_MM) for outline in (marks.LIPS, marks.LEFT_EYE, marks.RIGHT_EYE)
        )
        points = closed.points.astype(np.float32)
        nose_x, nose_y = points[marks.NOSE_BASE]
        self.upper = face & ~left_eye & ~right_eye & (nose_y > ROWS) & (Y_MM > BROWS_MM)
        self.chin = closed.inside(marks.OVAL, -CHIN_OUTLINE_MARGIN_MM) & ~lips & (points[marks.LOWER_LIP, 1] < ROWS)
        self.chin &= np.abs(COLUMNS - points[marks.MID_CHIN, 0]) < CHIN_HALF_WIDTH_PX
        self.jaw = (face & ~lips & (points[marks.INNER_UPPER_LIP, 1] < ROWS)) | self.chin
        self.skin = (face & ~lips & ~opened.inside(marks.LIPS, OPENING_MARGIN_MM)) | self.chin
        self.cheeks = face & closed.inside(marks.OVAL, -CHEEK_FROM_OUTLINE_MM) & (nose_y - CHEEK_ABOVE_NOSE_PX < ROWS)
        self.cheeks &= np.abs(COLUMNS - nose_x) > NOSE_HALF_WIDTH_PX
        for key in (closed, opened):
            self.cheeks &= ~key.inside(marks.LIPS, CHEEK_FROM_LIPS_MM)
        self.below_nose = nose_y < ROWS
        self.sides = self.cheeks & (nose_x > COLUMNS), self.cheeks & (nose_x < COLUMNS)
