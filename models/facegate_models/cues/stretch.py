"""Compares a closed-mouth frame with an open-mouth one, for skin that stretches from the chin into the cheeks.

Optical flow only proposes a motion. The pixels then have to prefer it to two rigid explanations: that the skin moved
with the head (a mannequin, or a mask however it is pushed), and that it moved in two pieces (a hinged jaw).
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from facegate_models.arrays import Array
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
MAX_RELIEF_MM = 80
WINDOW = (7, 7)
SKIN_SMOOTHNESS_PX = 4.5
MIN_CHIN_DROP_MM = 3.0  # a real mannequin under a moving camera shows up to 1.8 mm
MIN_CHIN_AGREEMENT = 0.25


class KeyFrame:
    """What is kept of a frame that has depth on the face."""

    def __init__(self, frame: Frame, face: Face, *, solid: bool) -> None:
        assert frame.depth_m is not None and face.distance_m is not None
        self.solid = solid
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
        self.cheeks = face & ~lips & (nose_y - 8 < ROWS) & (np.abs(COLUMNS - nose_x) > 14)
        self.left = nose_x > COLUMNS
        self.skin = (face & ~lips) | self.chin
        self.mean = LocalMean(self.skin)
        self.contrast = self.mean((key.smooth - self.mean(key.smooth)) ** 2)
        self.gradient = cv2.merge([cv2.Sobel(key.smooth, cv2.CV_32F, 1, 0), cv2.Sobel(key.smooth, cv2.CV_32F, 0, 1)])
        self.position = np.dstack([np.ones_like(X_MM), X_MM / 50, (Y_MM - 20) / 50, key.relief_mm() / 50])


def _modes(*flows: tuple[list[int], list[int]]) -> Array:
    return np.array(flows, np.float64).transpose(0, 2, 1)


# A small rigid motion moves a pixel linearly in (1, x, y, z). Each mode gives those terms for x, then for y.
ONE, X, Y, Z, MINUS_Y, NONE = [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, -1, 0], [0, 0, 0, 0]
HEAD_MODES = _modes((ONE, NONE), (NONE, ONE), (X, Y), (MINUS_Y, X), (Z, NONE), (NONE, Z))
HEAD_STIFFNESS = np.full(6, 0.05)
JAW_MODES = _modes((ONE, NONE), (NONE, ONE), (X, NONE), (MINUS_Y, X), (Z, NONE), (NONE, Z), (NONE, Y))
JAW_STIFFNESS = np.array([0.01, 0.01, 3, 1, 3, 0.05, 1])  # a hinge swings down, but hardly twists or grows


def rigid_flow(
    flow: Array,
    zone: Array,
    gradient: Array,
    position: Array,
    modes: Array,
    stiffness: Array,
    start: Array,
    scales: Array,
) -> Array:
    """The rigid motion nearest to the flow in a zone, by reweighted least squares along the picture's gradient."""
    chosen = zone[::2, ::2]
    seen, slope = flow[::2, ::2][chosen], gradient[::2, ::2][chosen]
    steepness = np.hypot(slope[:, 0], slope[:, 1])
    slope = slope / (steepness + steepness.mean() * 0.7 + 1e-3)[:, None]
    basis = position[::2, ::2][chosen] @ modes
    design, target = np.einsum("kpc,pc->kp", basis, slope), np.einsum("pc,pc->p", seen, slope)
    amounts = start
    for scale in scales:
        miss = seen - (amounts @ basis.reshape(len(modes), -1)).reshape(-1, 2)
        weighted = design / (1 + np.einsum("pc,pc->p", miss, miss) / scale**2) ** 2
        amounts = np.linalg.solve(weighted @ design.T + np.diag(stiffness), weighted @ target + stiffness * start)
    return cv2.transform(position, np.tensordot(amounts, modes, 1).T)


@dataclass(frozen=True)
class Stretch:
    chin_drop_mm: float = 0.0
    supple_mm2: float = 0.0
    """The area of cheek that only stretching explains, less the area that rigid pieces explain better."""


class StretchMeter:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(0)
        self._flow.setVariationalRefinementIterations(0)
        self._flow.setGradientDescentIterations(16)

    def measure(self, closed: KeyFrame, opened: KeyFrame) -> Stretch:
        zones = closed.zones
        if min(np.count_nonzero(zone) for zone in (zones.chin, zones.upper, zones.cheeks)) < 30:
            return Stretch()
        flow = self._flow.calc(closed.grey, opened.grey, None)  # type: ignore[call-overload]
        head = rigid_flow(
            flow,
            zones.upper,
            zones.gradient,
            zones.position,
            HEAD_MODES,
            HEAD_STIFFNESS,
            np.zeros(6),
            np.array([4, 1.5, 0.7]),
        )
        own = flow - head
        drop = np.median(own[zones.chin], axis=0)
        if (drop_mm := float(drop[1]) * VIEW.pixel_mm) < MIN_CHIN_DROP_MM:
            return Stretch(drop_mm)

        upper = zones.upper.view(np.uint8)
        later = opened.smooth * (cv2.mean(closed.smooth, upper)[0] / max(cv2.mean(opened.smooth, upper)[0], 1))

        def error(motion: Array) -> Array:
            """Left unexplained by a motion, apart from changes of light that are wider than a window."""
            difference = closed.smooth - cv2.remap(later, PIXELS + motion, None, cv2.INTER_LINEAR)
            squared: Array = (difference - zones.mean(difference)) ** 2
            return squared

        head_error = error(head)
        head_miss, flow_miss = zones.mean(head_error), zones.mean(error(flow))
        noise = float(np.median(head_miss[zones.upper])) + 0.05
        moved = (head_miss > 2 * (flow_miss + noise)) & (flow_miss < zones.contrast) & (own[..., 1] > drop[1] / 2)
        if moved[zones.chin].mean() < MIN_CHIN_AGREEMENT:
            return Stretch()

        from_chin = cv2.subtract(zones.position, (0, *cv2.mean(zones.position, zones.chin.view(np.uint8))[1:]))  # type: ignore[call-overload]
        start, scales = np.r_[drop, np.zeros(5)], drop[1] * np.array([0.25, 0.15, 0.15])
        jaw = rigid_flow(own, zones.jaw, zones.gradient, from_chin, JAW_MODES, JAW_STIFFNESS, start, scales)
        jaw_error = error(head + jaw)

        trust = (np.sqrt(np.abs(zones.contrast)) + 0.1) / (1 + 4 * (flow_miss / (zones.contrast + noise)) ** 2)
        trust *= zones.skin & (_length(own) < 1.2 * np.hypot(*drop))
        dx, dy, total = (cv2.GaussianBlur(trust * v, (27, 27), SKIN_SMOOTHNESS_PX) for v in (*cv2.split(own), 1))
        skin = cv2.merge([dx / (total + 1e-4), dy / (total + 1e-4)])

        cheeks = zones.cheeks & ~opened.inside(marks.LIPS, OPENING_MARGIN_MM)
        in_cheeks = LocalMean(cheeks)
        pieces_miss = in_cheeks(np.where(head_miss < zones.mean(jaw_error), head_error, jaw_error))
        skin_miss = in_cheeks(error(head + skin))
        vote = np.clip(np.log((pieces_miss + 0.1 * noise) / (skin_miss + 0.1 * noise)), -1, 0.7) / 0.7
        between = np.minimum(_length(skin), _length(skin - jaw)) > max(0.5, 0.1 * drop[1])
        explained = (skin_miss < 0.7 * zones.contrast) | (vote < 0)
        votes = vote * (cheeks & between & explained & (skin[..., 1] > 0.12 * drop[1])) * VIEW.pixel_mm**2
        left, right = float(votes[zones.left].sum()), float(votes[~zones.left].sum())
        return Stretch(drop_mm, (left + right) / 2 + min(left, right))  # a highlight or a hand is on one side only


def _length(flow: Array) -> Array:
    return cv2.magnitude(*cv2.split(flow))
