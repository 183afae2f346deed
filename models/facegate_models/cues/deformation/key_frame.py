"""Step 1: a frame cut down to the face, and the zones of its skin."""

from functools import cached_property

import cv2
import numpy as np

from facegate_models.cues.relief import MAX_RELIEF_MM, DepthProbes
from facegate_models.face import landmarks as marks
from facegate_models.face.stream import TrackedFrame
from facegate_models.face.views import View
from facegate_models.frame import Array

VIEW = View(top_mm=-40, side_mm=180, size_px=128)
USED = np.s_[16:, 12:116]  # from the brows down
ORIGIN = np.array([USED[1].start, USED[0].start])
X_MM, Y_MM = VIEW.grid_mm[:, USED[0], USED[1]]
ROWS, COLUMNS = np.indices(X_MM.shape, np.float32)

OPENING_MARGIN_MM = 6  # a mask's holes are cut this much wider than the eyes and lips
OUTLINE_MARGIN_MM = 7  # the face's outline slides over the room
CHIN_OUTLINE_MARGIN_MM = 3  # the chin has little skin to spare
CHEEK_FROM_LIPS_MM, CHEEK_FROM_OUTLINE_MM = 8, 12  # the cheeks decide, so they keep further from both
BROWS_MM = -8  # the skin above moves with them, and not with the skull
CHIN_HALF_WIDTH_PX, NOSE_HALF_WIDTH_PX = 15, 14
CHEEK_ABOVE_NOSE_PX = 8  # the jaw pulls on no skin higher up
CLIPPED_GREY = 250  # a highlight this bright shows no texture
GRAIN_BLUR_PX = 0.7  # takes out the sensor's noise, and leaves the pores
LOCAL_MEAN_PX = (7, 7)  # about 1 cm: light changes over more, and texture over less
POSITION_CENTRE_MM, POSITION_UNIT_MM = 20, 50  # bring the rigid fits' terms near 0 and 1


class KeyFrame:
    """What is kept of a frame that has depth on the face."""

    def __init__(self, tracked: TrackedFrame) -> None:
        frame, face, self.confirmed = tracked.frame, tracked.face, tracked.confirmed
        assert frame.depth_m is not None and face.distance_m is not None
        self.depth, self.tries = DepthProbes(frame, face), 0
        self.grey = cv2.cvtColor(VIEW.cut_smoothly(frame.color, face.to_image)[USED], cv2.COLOR_RGB2GRAY)
        self._relief_m = VIEW.cut(frame.depth_m, face.to_image, cv2.INTER_NEAREST)[USED] - face.distance_m
        self.points = VIEW.place(face.landmarks[:, :2], face.to_image) - ORIGIN
        self.pose_deg = (face.yaw_deg, face.pitch_deg)
        heights = self.points[:, 1]
        self.gape_mm = float(heights[marks.BELOW_MOUTH].mean() - heights[marks.NOSE_BASE]) * VIEW.pixel_mm

    def inside(self, outline: list[int], grow_mm: float) -> Array:
        mask, polygon = np.zeros_like(self.grey), [np.rint(self.points[outline]).astype(np.int32)]
        cv2.fillPoly(mask, polygon, 1)
        cv2.polylines(mask, polygon, True, int(grow_mm > 0), round(2 * abs(grow_mm) / VIEW.pixel_mm))
        return mask.view(bool)

    @cached_property
    def smooth(self) -> Array:
        return cv2.GaussianBlur(self.grey.astype(np.float32), (3, 3), GRAIN_BLUR_PX)

    @cached_property
    def zones(self) -> "Zones":
        return Zones(self)

    def relief_mm(self) -> Array:
        known = np.abs(self._relief_m) < MAX_RELIEF_MM / 1000
        return LocalMean(known)(np.where(known, self._relief_m * 1000, np.float32(0)))


class LocalMean:
    """Means over a small window that count only the pixels of one zone."""

    def __init__(self, zone: Array) -> None:
        self._zone = zone.astype(np.float32)
        self._scale = 1 / np.maximum(cv2.blur(self._zone, LOCAL_MEAN_PX), 1e-3)

    def __call__(self, image: Array) -> Array:
        mean: Array = cv2.blur(image * self._zone, LOCAL_MEAN_PX) * self._scale
        return mean


class Zones:
    """The skin of a closed-mouth frame, away from its openings, and what a rigid body could do to it."""

    def __init__(self, key: KeyFrame) -> None:
        face = key.inside(marks.OVAL, -OUTLINE_MARGIN_MM) & (key.grey < CLIPPED_GREY)
        lips = key.inside(marks.LIPS, OPENING_MARGIN_MM)
        eyes = key.inside(marks.LEFT_EYE, OPENING_MARGIN_MM) | key.inside(marks.RIGHT_EYE, OPENING_MARGIN_MM)
        (nose_x, nose_y), chin_x = key.points[marks.NOSE_BASE].tolist(), float(key.points[marks.MID_CHIN, 0])
        self.upper = face & ~eyes & (nose_y > ROWS) & (Y_MM > BROWS_MM)
        self.chin = key.inside(marks.OVAL, -CHIN_OUTLINE_MARGIN_MM) & ~lips & (key.points[marks.LOWER_LIP, 1] < ROWS)
        self.chin &= np.abs(COLUMNS - chin_x) < CHIN_HALF_WIDTH_PX
        self.jaw = (face & ~lips & (key.points[marks.INNER_UPPER_LIP, 1] < ROWS)) | self.chin
        self.cheeks = face & key.inside(marks.OVAL, -CHEEK_FROM_OUTLINE_MM) & (nose_y - CHEEK_ABOVE_NOSE_PX < ROWS)
        self.cheeks &= ~key.inside(marks.LIPS, CHEEK_FROM_LIPS_MM) & (np.abs(COLUMNS - nose_x) > NOSE_HALF_WIDTH_PX)
        self.left = nose_x > COLUMNS
        self.skin = (face & ~lips) | self.chin
        self.mean = LocalMean(self.skin)
        self.contrast = self.mean((key.smooth - self.mean(key.smooth)) ** 2)
        self.gradient = cv2.merge([cv2.Sobel(key.smooth, cv2.CV_32F, 1, 0), cv2.Sobel(key.smooth, cv2.CV_32F, 0, 1)])
        position_mm = (X_MM, Y_MM - POSITION_CENTRE_MM, key.relief_mm())
        self.position = np.dstack([np.ones_like(X_MM), *(axis / POSITION_UNIT_MM for axis in position_mm)])
