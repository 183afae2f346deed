"""Compares a closed-mouth frame with an open-mouth one, for skin that stretches from the chin into the cheeks.

Optical flow only proposes a motion. The pixels then have to prefer it to two rigid explanations: that the skin moved
with the head (a mannequin, or a mask however it is pushed), and that it moved in two pieces (a hinged jaw).
"""

import math
from functools import cached_property

import cv2
import numpy as np

from facegate_models.arrays import Array
from facegate_models.cues.rigid import HEAD, JAW
from facegate_models.face import landmarks as marks
from facegate_models.face.tracker import Face
from facegate_models.face.views import View
from facegate_models.frame import Frame

VIEW = View(top_mm=-40, side_mm=180, size_px=128)
USED = np.s_[16:, 12:116]  # from the brows down
ORIGIN = np.array([USED[1].start, USED[0].start])
X_MM, Y_MM = VIEW.grid_mm[:, USED[0], USED[1]]
ROWS, COLUMNS = np.indices(X_MM.shape, np.float32)
PIXELS = cv2.merge([COLUMNS, ROWS])

OPENING_MARGIN_MM = 6  # a mask's holes are cut this much wider than the eyes and lips
OUTLINE_MARGIN_MM = 7  # the face's outline slides over the room
CHEEK_FROM_LIPS_MM, CHEEK_FROM_OUTLINE_MM = 8, 12  # the cheeks decide, so they keep further from both
MAX_RELIEF_MM = 80
WINDOW = (7, 7)
SKIN_SMOOTHNESS_PX = 4.5
MIN_CHIN_DROP_MM = 2.8  # a real mannequin under a moving camera shows up to 1.8 mm
DROP_A_DEGREE_MM = 0.35  # and more for a turn between the frames, since the head's fit then errs at the chin
MIN_CHIN_AGREEMENT = 0.18
FREEDOM_COST = 0.1  # a free motion fits noise too, so it has to be this much better (in log error) to win a pixel


class KeyFrame:
    """What is kept of a frame that has depth on the face."""

    def __init__(self, frame: Frame, face: Face, *, solid: bool) -> None:
        assert frame.depth_m is not None and face.distance_m is not None
        self.solid, self.tries = solid, 0
        self.grey = cv2.cvtColor(VIEW.cut_smoothly(frame.color, face.to_image)[USED], cv2.COLOR_RGB2GRAY)
        self._relief_m = VIEW.cut(frame.depth_m, face.to_image, cv2.INTER_NEAREST)[USED] - face.distance_m
        self.points = VIEW.place(face.landmarks[:, :2], face.to_image) - ORIGIN
        self.pose_deg = (face.yaw_deg, face.pitch_deg)
        self.gape_mm = float(self.points[[17, 18, 200], 1].sum() / 3 - self.points[2, 1]) * VIEW.pixel_mm

    def inside(self, outline: list[int], grow_mm: float) -> Array:
        mask, polygon = np.zeros_like(self.grey), [np.rint(self.points[outline]).astype(np.int32)]
        cv2.fillPoly(mask, polygon, 1)
        cv2.polylines(mask, polygon, True, int(grow_mm > 0), round(2 * abs(grow_mm) / VIEW.pixel_mm))
        return mask.view(bool)

    @cached_property
    def smooth(self) -> Array:
        return cv2.GaussianBlur(self.grey.astype(np.float32), (3, 3), 0.7)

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
        self._scale = 1 / np.maximum(cv2.blur(self._zone, WINDOW), 1e-3)

    def __call__(self, image: Array) -> Array:
        mean: Array = cv2.blur(image * self._zone, WINDOW) * self._scale
        return mean


class Zones:
    """The skin of a closed-mouth frame, away from its openings, and what a rigid body could do to it."""

    def __init__(self, key: KeyFrame) -> None:
        face = key.inside(marks.OVAL, -OUTLINE_MARGIN_MM) & (key.grey < 250)
        lips = key.inside(marks.LIPS, OPENING_MARGIN_MM)
        eyes = key.inside(marks.LEFT_EYE, OPENING_MARGIN_MM) | key.inside(marks.RIGHT_EYE, OPENING_MARGIN_MM)
        (nose_x, nose_y), chin_x = key.points[2].tolist(), float(key.points[200, 0])
        self.upper = face & ~eyes & (nose_y > ROWS) & (Y_MM > -8)
        self.chin = key.inside(marks.OVAL, -3) & ~lips & (key.points[17, 1] < ROWS) & (np.abs(COLUMNS - chin_x) < 15)
        self.jaw = (face & ~lips & (key.points[13, 1] < ROWS)) | self.chin
        self.cheeks = (
            face & key.inside(marks.OVAL, -CHEEK_FROM_OUTLINE_MM) & ~key.inside(marks.LIPS, CHEEK_FROM_LIPS_MM)
        )
        self.cheeks &= (nose_y - 8 < ROWS) & (np.abs(COLUMNS - nose_x) > 14)
        self.left = nose_x > COLUMNS
        self.skin = (face & ~lips) | self.chin
        self.mean = LocalMean(self.skin)
        self.contrast = self.mean((key.smooth - self.mean(key.smooth)) ** 2)
        self.gradient = cv2.merge([cv2.Sobel(key.smooth, cv2.CV_32F, 1, 0), cv2.Sobel(key.smooth, cv2.CV_32F, 0, 1)])
        self.position = np.dstack([np.ones_like(X_MM), X_MM / 50, (Y_MM - 20) / 50, key.relief_mm() / 50])


class Comparison:
    """The tests that one pair of frames must pass, given the optical flow between them."""

    def __init__(self, closed: KeyFrame, opened: KeyFrame, flow: Array) -> None:
        self._closed, self._opened = closed, opened
        self._zones = zones = closed.zones
        self._head = HEAD.fit(flow, zones.upper, zones.gradient, zones.position, (0, 0), (4, 1.5, 0.7))
        self._own = flow - self._head
        self._drop = np.median(self._own[zones.chin], axis=0)
        self.drop_mm = float(self._drop[1]) * VIEW.pixel_mm

    @cached_property
    def _later(self) -> Array:
        """The open frame, at the closed one's exposure."""
        first, second = (
            cv2.mean(key.smooth, self._zones.upper.view(np.uint8))[0] for key in (self._closed, self._opened)
        )
        return self._opened.smooth * (first / max(second, 1))

    def _residual(self, motion: Array | float) -> Array:
        """What a motion on top of the head's leaves unexplained, apart from light that is wider than a window."""
        difference = self._closed.smooth - cv2.remap(self._later, PIXELS + self._head + motion, None, cv2.INTER_LINEAR)
        residual: Array = difference - self._zones.mean(difference)
        return residual

    @cached_property
    def _still_error(self) -> Array:
        return self._residual(0) ** 2

    @cached_property
    def _flow_miss(self) -> Array:
        return self._zones.mean(self._residual(self._own) ** 2)

    @cached_property
    def _noise(self) -> float:
        return float(np.median(self._zones.mean(self._still_error)[self._zones.upper])) + 0.05

    def chin_moved(self) -> bool:
        """The chin's own pixels say so, and not only the flow that spills over from the lips."""
        zones = self._zones
        refuted = zones.mean(self._still_error) > 2 * (self._flow_miss + self._noise)
        followed = (self._flow_miss < zones.contrast) & (self._own[..., 1] > self._drop[1] / 2)
        return bool((refuted & followed)[zones.chin].mean() >= MIN_CHIN_AGREEMENT)

    def _as_jaw(self) -> Array:
        zones = self._zones
        chin = np.array([0, *cv2.mean(zones.position, zones.chin.view(np.uint8))[1:]], np.float32)
        scales = self._drop[1] * np.array([0.25, 0.15, 0.15])
        return JAW.fit(self._own, zones.jaw, zones.gradient, zones.position - chin, self._drop, scales)

    def _as_skin(self) -> Array:
        """The flow smoothed over the places where it can be trusted, then one wide Lucas-Kanade step."""
        zones, own = self._zones, self._own

        def spread(weight: Array, *images: Array | int) -> list[Array]:
            return [cv2.GaussianBlur(weight * image, (27, 27), SKIN_SMOOTHNESS_PX) for image in images]

        trust = (np.sqrt(np.abs(zones.contrast)) + 0.1) / (
            1 + 4 * (self._flow_miss / (zones.contrast + self._noise)) ** 2
        )
        trust *= zones.skin & (own[..., 1] > -1) & (_length(own) < 1.2 * np.hypot(*self._drop))
        dx, dy, total = spread(trust, *cv2.split(own), 1)
        skin: Array = cv2.merge([dx / (total + 1e-4), dy / (total + 1e-4)])

        gx, gy = (slope - zones.mean(slope) for slope in cv2.split(zones.gradient / 8))
        left = self._residual(skin)
        weight = zones.skin / (1 + left * left / (9 * self._noise + zones.contrast))
        xx, xy, yy, xr, yr = spread(weight, gx * gx, gx * gy, gy * gy, gx * left, gy * left)
        damping = 0.1 * (xx + yy + self._noise)
        xx, yy = xx + damping, yy + damping
        determinant = xx * yy - xy * xy
        skin += cv2.merge([(yy * xr - xy * yr) / determinant, (xx * yr - xy * xr) / determinant])
        return skin

    def supple_mm2(self) -> float:
        """The area of cheek that only stretching explains, less the area that two rigid pieces explain better."""
        zones, drop = self._zones, float(self._drop[1])
        jaw, skin = self._as_jaw(), self._as_skin()
        cheeks = zones.cheeks & ~self._opened.inside(marks.LIPS, CHEEK_FROM_LIPS_MM)
        in_cheeks, jaw_error = LocalMean(cheeks), self._residual(jaw) ** 2
        on_head = zones.mean(self._still_error) < zones.mean(jaw_error)
        pieces_miss = in_cheeks(np.where(on_head, self._still_error, jaw_error))
        skin_miss = in_cheeks(self._residual(skin) ** 2)

        floor = 0.1 * self._noise
        vote = np.clip(np.log((pieces_miss + floor) / (skin_miss + floor)) - FREEDOM_COST, -1, 0.7) / 0.7
        explained = (skin_miss < 0.7 * zones.contrast) | ((vote < 0) & (pieces_miss < 0.7 * zones.contrast))
        between = (np.minimum(_length(skin), _length(skin - jaw)) > max(0.5, 0.1 * drop)) & (skin[..., 1] > 0.12 * drop)
        votes = vote * (cheeks & between & explained) * VIEW.pixel_mm**2
        left, right = float(votes[zones.left].sum()), float(votes[~zones.left].sum())
        weaker = min(left, right)  # a highlight or a hand is on one side only
        return min((left + right) / 2 + weaker, 4 * weaker)


class StretchMeter:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(0)
        self._flow.setVariationalRefinementIterations(0)

    def supple_mm2(self, closed: KeyFrame, opened: KeyFrame) -> float:
        """0 unless the chin dropped."""
        zones = closed.zones
        if min(np.count_nonzero(zone) for zone in (zones.chin, zones.upper, zones.cheeks)) < 30:
            return 0.0
        needed_mm = MIN_CHIN_DROP_MM + DROP_A_DEGREE_MM * math.dist(closed.pose_deg, opened.pose_deg)
        pair = Comparison(closed, opened, self._flow.calc(closed.grey, opened.grey, None))  # type: ignore[call-overload]
        return pair.supple_mm2() if pair.drop_mm >= needed_mm and pair.chin_moved() else 0.0


def _length(flow: Array) -> Array:
    return cv2.magnitude(*cv2.split(flow))
