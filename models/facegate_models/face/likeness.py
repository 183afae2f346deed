"""Tells whether a track still shows the face that it showed a moment ago. It does not recognise anyone."""

from collections import deque

import cv2
import numpy as np

from facegate_models.face.landmarks import STEADY, mean_shape_mm
from facegate_models.face.views import THUMBNAIL, View, mean_depth_mm
from facegate_models.frame import Array

UPPER_FACE = View(top_mm=-42, side_mm=96, size_px=40)
MEMORY_S = 1.5  # longer than it takes to pull a mask over a face
SIMILAR_POSE_DEG = 12.0
ALLOWANCE_A_DEGREE = 0.02  # turning changes a face's look, most of all close to the camera
SAME_FACE = 0.8  # under this, another face may have come, so a sign of life has to be shown again
OTHER_FACE = 0.45  # under this it has, and the track ends; the mesh's own slips on a real head reach 0.5
OTHER_AFTER_JUMP = 0.72  # likewise, if the picture also jumped since the frame before


class Likeness:
    def __init__(self) -> None:
        x, y = UPPER_FACE.grid_mm
        self._model = np.dstack([x, y, np.nan_to_num(mean_depth_mm(UPPER_FACE)), np.ones_like(x)]).astype(np.float32)
        self._fit = np.linalg.pinv(np.column_stack([mean_shape_mm()[STEADY], np.ones(len(STEADY))]))
        self._unblinking = np.hypot((np.abs(x) - 31.5) / 18, (y + 1) / 10) > 1
        self._seen: deque[tuple[float, Array, Array]] = deque()

    def forget(self) -> None:
        self._seen.clear()

    def compare(self, time_s: float, grey: Array, landmarks: Array, to_image: Array, pose_deg: Array) -> float:
        """The lowest correlation with the recent views of like pose, 1 if there are none. Remembers this view."""
        camera = self._fit @ THUMBNAIL.place(landmarks[STEADY, :2], to_image)
        front = cv2.remap(grey, self._model @ camera.astype(np.float32), None, cv2.INTER_LINEAR)
        level = np.log(front.astype(np.float32) + 8)
        detail = (cv2.GaussianBlur(level, (0, 0), 0.7) - cv2.GaussianBlur(level, (0, 0), 3))[self._unblinking]
        detail -= detail.mean()
        detail /= np.linalg.norm(detail) + 1e-6
        while len(self._seen) > 1 and time_s - self._seen[0][0] > MEMORY_S:
            self._seen.popleft()
        turns = [(float(np.abs(pose - pose_deg).max()), view) for _, pose, view in self._seen]
        alike = [float(view @ detail) + ALLOWANCE_A_DEGREE * turn for turn, view in turns if turn < SIMILAR_POSE_DEG]
        self._seen.append((time_s, pose_deg, detail))
        return min(alike, default=1.0)
