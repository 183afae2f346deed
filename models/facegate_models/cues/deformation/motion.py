"""Step 4: accounts of how the skin moved between two frames: with the head, with a hinged jaw, or stretching."""

from collections.abc import Iterable
from functools import cache, cached_property

import cv2
import numpy as np

from facegate_models.cues.deformation.key_frame import COLUMNS, ROWS, X_MM, Y_MM, KeyFrame
from facegate_models.cues.deformation.zones import Within, Zones
from facegate_models.face import landmarks as marks
from facegate_models.frame import Array

PIXELS = cv2.merge([COLUMNS, ROWS])
ONE, X, Y, Z = np.eye(4)
NONE = np.zeros(4)
POSITION_CENTRE_MM, POSITION_UNIT_MM = 20, 50  # bring the rigid fits' terms near 0 and 1
FREE, LOOSE, FIRM, STIFF = 0.01, 0.05, 1, 3  # how a rigid mode keeps to its starting amount, in pixels' worth of data
FAINT_SLOPE = 0.7  # of the mean slope; a pixel that is this steep counts half
HEAD_SCALES_PX = (4, 1.5, 0.7)  # narrowing, so that the fit first finds the head and then drops the eyelids
JAW_SCALES, MIN_DROP_PX = np.array([0.25, 0.15, 0.15]), 2  # likewise, as shares of the chin's drop, if it has one
MIN_NOISE = 0.05  # grey levels squared: rounding to 8 bits, once smoothed
BELOW_EYES_MM = 15  # the mesh's points above this follow the eyelids
INNER_MOUTH_MM = (27, 9)  # half its width and height; the mesh's points there are on no skin
MESH_SPACING_PX = 3.5  # about 5 mm between its points on the cheeks
REACH_PERCENTILE, MIN_REACH_PX = 90, 1.5  # of those points' motions: the lips', without a stray one
MAX_SHARE_OF_REACH, MAX_SHARE_OFF_MESH = 1.2, 0.8  # skin neither outruns the mouth nor goes another way
SKIN_SMOOTHNESS_PX = 4.5  # skin stretches evenly over about 6 mm
MIN_TRUST = 0.1  # grey levels of contrast; blank skin still counts a little
MISS_PENALTY = 4  # flow that leaves half the contrast unexplained is trusted by half
SOBEL_GAIN = 8
OUTLIER_NOISES = 9  # three deviations, squared
DAMPING = 0.1  # of the local gradient energy; keeps the step short along an edge


class RigidBody:
    """The optical flow of a rigid body that moves a little is linear in each pixel's (1, x, y, z)."""

    def __init__(self, *modes: tuple[Array, Array, float]) -> None:
        """Each mode is its terms for the flow's x, for its y, and its stiffness."""
        self._modes = np.array([(x, y) for x, y, _ in modes]).transpose(0, 2, 1)
        self._stiffness = np.array([stiffness for _, _, stiffness in modes])

    def fit(
        self, flow: Array, zone: Array, gradient: Array, position: Array, shift: Array, scales: Iterable[float]
    ) -> Array:
        """The rigid flow nearest to the measured one in a zone, starting from a plain shift.

        Only motion along the picture's gradient counts. Each round gives less weight to pixels that are over its scale
        away from the last fit.
        """
        chosen = zone[::2, ::2]
        seen, slope = flow[::2, ::2][chosen], gradient[::2, ::2][chosen]
        steepness = np.hypot(slope[:, 0], slope[:, 1])
        slope = slope / (steepness + steepness.mean() * FAINT_SLOPE + 1e-3)[:, None]
        basis = position[::2, ::2][chosen] @ self._modes
        design, target = np.einsum("kpc,pc->kp", basis, slope), np.vecdot(seen, slope)
        amounts = start = np.pad(shift, (0, len(self._modes) - 2)).astype(float)
        for scale in scales:
            miss = seen - (amounts @ basis.reshape(len(basis), -1)).reshape(-1, 2)
            weighted = design / (1 + np.vecdot(miss, miss) / scale**2) ** 2
            normal = weighted @ design.T + np.diag(self._stiffness)
            amounts = np.linalg.solve(normal, weighted @ target + self._stiffness * start)
        return cv2.transform(position, np.tensordot(amounts, self._modes, 1).T)


# Two shifts, approach, roll, yaw and pitch.
HEAD = RigidBody(*((x, y, LOOSE) for x, y in [(ONE, NONE), (NONE, ONE), (X, Y), (-Y, X), (Z, NONE), (NONE, Z)]))
# A hinge swings down and foreshortens, but hardly widens or twists.
JAW = RigidBody(
    *[(ONE, NONE, FREE), (NONE, ONE, FREE), (X, NONE, STIFF), (-Y, X, FIRM)],
    *[(Z, NONE, STIFF), (NONE, Z, LOOSE), (NONE, Y, FIRM)],
)


def length(flow: Array) -> Array:
    return cv2.magnitude(*cv2.split(flow))


def _spread(width_px: float, weight: Array, *images: Array | int) -> list[Array]:
    kernel = (2 * int(3 * width_px) + 1,) * 2
    return [cv2.GaussianBlur(weight * image, kernel, width_px) for image in images]


@cache
def _lower_face() -> Array:
    x, y, _ = marks.mean_shape_mm().T
    on_skin = np.hypot(x / INNER_MOUTH_MM[0], (y - y[marks.INNER_UPPER_LIP]) / INNER_MOUTH_MM[1]) > 1
    return np.union1d(np.flatnonzero(on_skin & (y > BELOW_EYES_MM)), marks.LIPS)


class Motion:
    """From the frame with the smaller mouth to the other. Every flow is on top of the head's, in pixels."""

    def __init__(self, closed: KeyFrame, opened: KeyFrame, zones: Zones) -> None:
        self._closed, self._opened, self._zones, self._on_skin = closed, opened, zones, Within(zones.skin)
        self._gradient = cv2.merge([cv2.Sobel(closed.smooth, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])
        relief_mm, known = closed.relief_mm()
        position_mm = (X_MM, Y_MM - POSITION_CENTRE_MM, Within(known).mean(relief_mm))
        self._position = cv2.merge([np.ones_like(X_MM), *(axis / POSITION_UNIT_MM for axis in position_mm)])

        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        finder.setFinestScale(0)
        finder.setVariationalRefinementIterations(0)
        flow = finder.calc(closed.grey, opened.grey, None)  # type: ignore[call-overload]
        self._head = HEAD.fit(flow, zones.upper, self._gradient, self._position, np.zeros(2), HEAD_SCALES_PX)
        self._flow = flow - self._head
        self._drop = np.median(self._flow[zones.chin], axis=0)

        first, second = (cv2.mean(key.smooth, zones.upper.view(np.uint8))[0] for key in (closed, opened))
        self._later = opened.smooth * (first / max(second, 1))  # at the same exposure
        self.head_difference = self.difference(0)
        self._contrast, self._head_miss = self._on_skin.power(closed.smooth), self._on_skin.power(self.head_difference)
        self.noise = float(np.median(self._head_miss[zones.upper])) + MIN_NOISE

    def difference(self, motion: Array | float) -> Array:
        """What a motion leaves unexplained."""
        moved = cv2.remap(self._later, PIXELS + self._head + motion, None, cv2.INTER_LINEAR)
        difference: Array = self._closed.smooth - moved
        return difference

    def upper_mismatch(self) -> float:
        """The share of the contrast around the nose that the head's motion leaves unexplained: near 0 for one face."""
        first, second, miss = (
            power[self._zones.upper]
            for power in (
                self._contrast,
                self._on_skin.power(self._closed.smooth - self.head_difference),
                self._head_miss,
            )
        )
        marked = first + second >= np.median(first + second)
        return float(np.median((miss / (np.minimum(first, second) + MIN_NOISE))[marked]))

    @cached_property
    def _landmark_moves(self) -> tuple[tuple[Array, Array], Array]:
        """The rows and columns of the lower face's landmarks, and how each moved."""
        start, end = (key.points[_lower_face()] for key in (self._closed, self._opened))
        columns, rows = np.clip(np.rint(start), 0, PIXELS[-1, -1]).astype(int).T
        return (rows, columns), end - start - self._head[rows, columns]

    @cached_property
    def reach_px(self) -> float:
        """How far the lips or the chin moved."""
        lips_px = float(np.percentile(np.hypot(*self._landmark_moves[1].T), REACH_PERCENTILE))
        return max(float(np.hypot(*self._drop)), lips_px, MIN_REACH_PX)

    @cached_property
    def as_mesh(self) -> Array:
        """How skin would have moved with this mouth. The mesh says the same of a mask whose wearer's lips move."""
        places, moves = self._landmark_moves
        sums = np.zeros((*ROWS.shape, 3), np.float32)
        np.add.at(sums, places, np.column_stack([moves, np.ones(len(moves))]).astype(np.float32))
        dx, dy, total = cv2.split(_spread(MESH_SPACING_PX, sums, 1)[0])
        return cv2.merge([dx / (total + 1e-4), dy / (total + 1e-4)])

    def as_jaw(self) -> Array:
        chin = np.array([0, *cv2.mean(self._position, self._zones.chin.view(np.uint8))[1:]], np.float32)
        scales = max(float(np.hypot(*self._drop)), MIN_DROP_PX) * JAW_SCALES
        return JAW.fit(self._flow, self._zones.jaw, self._gradient, self._position - chin, self._drop, scales)

    def as_skin(self) -> Array:
        """The flow smoothed over the places where it can be trusted, then one wide Lucas-Kanade step."""
        flow, on_skin, contrast = self._flow, self._on_skin, self._contrast
        trust = np.sqrt(contrast) + MIN_TRUST
        trust /= 1 + MISS_PENALTY * (on_skin.power(self.difference(flow)) / (contrast + self.noise)) ** 2
        trust *= self._zones.skin & (length(flow) < MAX_SHARE_OF_REACH * self.reach_px)
        trust *= length(flow - self.as_mesh) < MAX_SHARE_OFF_MESH * self.reach_px
        dx, dy, total = _spread(SKIN_SMOOTHNESS_PX, trust, *cv2.split(flow), 1)
        skin: Array = cv2.merge([dx / (total + 1e-4), dy / (total + 1e-4)])

        gx, gy = (on_skin.detail(slope) for slope in cv2.split(self._gradient / SOBEL_GAIN))
        left = on_skin.detail(self.difference(skin))
        weight = self._zones.skin / (1 + left * left / (OUTLIER_NOISES * self.noise + contrast))
        xx, xy, yy, xr, yr = _spread(SKIN_SMOOTHNESS_PX, weight, gx * gx, gx * gy, gy * gy, gx * left, gy * left)
        damping = DAMPING * (xx + yy + self.noise)
        xx, yy = xx + damping, yy + damping
        determinant = xx * yy - xy * xy
        skin += cv2.merge([(yy * xr - xy * yr) / determinant, (xx * yr - xy * xr) / determinant])
        return skin
