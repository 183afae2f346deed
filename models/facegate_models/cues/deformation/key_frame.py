"""Steps 1 and 2: frames cut down to the face, and which two of them to compare."""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facegate_models.cues.relief import MAX_RELIEF_MM, DepthProbes
from facegate_models.face import landmarks as marks
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.views import View
from facegate_models.frame import Array
from facegate_models.geometry.fits import similarity_3d

VIEW = View(top_mm=-40, side_mm=180, size_px=128)
USED = np.s_[16:, 12:116]  # from the brows down
ORIGIN = np.array([USED[1].start, USED[0].start])
X_MM, Y_MM = VIEW.grid_mm[:, USED[0], USED[1]]
ROWS, COLUMNS = np.indices(X_MM.shape, np.float32)

MOUTH_CORNERS = [61, 291]
WIDENING_WORTH, LIFT_WORTH = 1.4, 2.2  # a millimetre of each pulls the cheeks as much as this much of the jaw's drop
GRAIN_BLUR_PX = 0.7  # against noise, and so that sampling between two pixels smooths no further

KEPT_FRAMES = 80  # ten seconds of mesh frames, at their most frequent
MAX_TURN_DEG = 10.0  # beyond this, light moves over a rigid face as much as skin does over a live one
TURN_COST_MM = 0.5  # a degree of turn between two frames costs as much as this much change of the mouth gains
ENOUGH_CHANGE_MM = 12.0  # much further, and the flow loses the chin, and the cheeks fold instead of moving
EXCESS_COST = 1 / 6  # of each millimetre beyond that; a pair that changed too much is better than none
TRY_COST_MM, COSTLY_TRIES = 2.0, 2  # a frame that was used has told what it knows, so others get their turn
MIN_PROMISE_MM = 3.5  # the mesh of a resting mouth wavers by less
RETRY_S = 0.25  # between pairs that promise no more than the last, which bounds the cost of an artefact


@dataclass(frozen=True)
class Mouth:
    """As the mesh sees it, turned to the front. It chooses frames and proves nothing, since lips move in a mask too."""

    gape_mm: float
    width_mm: float
    lift_mm: float
    """Of the corners, beyond following the jaw half way."""
    area_mm2: float

    @classmethod
    def of(cls, landmarks: Array) -> "Mouth":
        scale, rotation, _ = similarity_3d(landmarks[marks.STEADY], marks.mean_shape_mm()[marks.STEADY])
        points = (landmarks - landmarks[marks.NOSE_BASE]) @ (scale * rotation[:2].T)
        gape_mm, corners = float(points[marks.BELOW_MOUTH, 1].mean()), points[MOUTH_CORNERS]
        lift_mm, area_mm2 = gape_mm / 2 - corners[:, 1].mean(), cv2.contourArea(points[marks.LIPS].astype(np.float32))
        return cls(gape_mm, float(corners[1, 0] - corners[0, 0]), float(lift_mm), area_mm2)

    def change_mm(self, other: "Mouth") -> float:
        """An opening, a smile and a pout all count."""
        widening, lift = self.width_mm - other.width_mm, self.lift_mm - other.lift_mm
        return math.hypot(self.gape_mm - other.gape_mm, WIDENING_WORTH * widening, LIFT_WORTH * lift)


class KeyFrame:
    """What is kept of a frame that has depth on the face."""

    def __init__(self, tracked: TrackedFrame) -> None:
        frame, face, self.confirmed = tracked.frame, tracked.face, tracked.confirmed
        assert frame.depth_m is not None and face.distance_m is not None
        self._depth, self.time_s, self.tries = DepthProbes(frame, face), frame.time_s, 0
        self.grey = cv2.cvtColor(VIEW.cut_smoothly(frame.color, face.to_image)[USED], cv2.COLOR_RGB2GRAY)
        self._relief_m = VIEW.cut(frame.depth_m, face.to_image, cv2.INTER_NEAREST)[USED] - face.distance_m
        self.points = VIEW.place(face.landmarks[:, :2], face.to_image) - ORIGIN
        self.pose_deg, self.mouth = (face.yaw_deg, face.pitch_deg), Mouth.of(face.landmarks)

    def inside(self, outline: list[int], grow_mm: float) -> Array:
        mask, polygon = np.zeros_like(self.grey), [np.rint(self.points[outline]).astype(np.int32)]
        cv2.fillPoly(mask, polygon, 1)
        cv2.polylines(mask, polygon, True, int(grow_mm > 0), round(2 * abs(grow_mm) / VIEW.pixel_mm))
        return mask.view(bool)

    @cached_property
    def smooth(self) -> Array:
        return cv2.GaussianBlur(self.grey.astype(np.float32), (3, 3), GRAIN_BLUR_PX)

    @cached_property
    def face_like(self) -> bool:
        """It has a face's relief, which a replayed video lacks."""
        return self._depth.face_like

    def relief_mm(self) -> tuple[Array, Array]:
        """The relief, and where it is known."""
        known = np.abs(self._relief_m) < MAX_RELIEF_MM / 1000
        return np.where(known, self._relief_m * 1000, np.float32(0)), known


Pair = tuple[KeyFrame, KeyFrame]
"""The frame with the smaller mouth, then the other."""


class PairChooser:
    def __init__(self) -> None:
        self._keys: deque[KeyFrame] = deque(maxlen=KEPT_FRAMES)
        self._waiting: Pair | None = None
        self._waiting_mm, self._tried_mm, self._tried_s = MIN_PROMISE_MM, 0.0, -math.inf

    def add(self, key: KeyFrame) -> Pair | None:
        """A pair is due once the mouth has stopped moving further."""
        promises = [_promise_mm(old, key) for old in self._keys]
        best_mm, due = max(promises, default=0.0), None
        if best_mm > self._waiting_mm:
            old, self._waiting_mm = self._keys[promises.index(best_mm)], best_mm
            self._waiting = (old, key) if old.mouth.area_mm2 <= key.mouth.area_mm2 else (key, old)
        elif self._waiting and (self._waiting_mm > self._tried_mm or key.time_s - self._tried_s > RETRY_S):
            self._tried_mm, self._tried_s = self._waiting_mm, key.time_s
            due = self.take()
        self._keys.append(key)
        return due

    def take(self) -> Pair | None:
        """The best pair since the last one, whether or not it is due."""
        pair, self._waiting, self._waiting_mm = self._waiting, None, MIN_PROMISE_MM
        for key in pair or ():
            key.tries += 1
        return pair


def _promise_mm(first: KeyFrame, second: KeyFrame) -> float:
    if not (first.confirmed or second.confirmed):  # or a face that was bared for a moment could show the life
        return 0.0
    turn_deg = max(abs(first.pose_deg[0] - second.pose_deg[0]), abs(first.pose_deg[1] - second.pose_deg[1]))
    if turn_deg >= MAX_TURN_DEG:
        return 0.0
    change_mm = first.mouth.change_mm(second.mouth)
    worth_mm = min(change_mm, ENOUGH_CHANGE_MM - EXCESS_COST * (change_mm - ENOUGH_CHANGE_MM))
    return worth_mm - TURN_COST_MM * turn_deg - TRY_COST_MM * min(first.tries + second.tries, COSTLY_TRIES)
