"""Step 2: three accounts of how the skin moved between two frames: with the head, with a hinged jaw, or stretching."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from facegate_models.cues.deformation.key_frame import COLUMNS, ROWS, KeyFrame
from facegate_models.frame import Array

PIXELS = cv2.merge([COLUMNS, ROWS])
ONE, X, Y, Z = np.eye(4)
NONE = np.zeros(4)
FREE, LOOSE, FIRM, STIFF = 0.01, 0.05, 1, 3  # how a rigid mode keeps to its starting amount, in pixels' worth of data
FAINT_SLOPE = 0.7  # of the mean slope; a pixel that is this steep counts half
HEAD_SCALES_PX = (4, 1.5, 0.7)  # narrowing, so that the fit first finds the head and then drops the eyelids
JAW_SCALES = np.array([0.25, 0.15, 0.15])  # likewise, as shares of the chin's drop
MIN_NOISE = 0.05  # grey levels squared: rounding to 8 bits, once smoothed
SKIN_SMOOTHNESS_PX, SKIN_KERNEL_PX = 4.5, (27, 27)  # skin stretches evenly over about 6 mm
MIN_TRUST = 0.1  # grey levels of contrast; blank skin still counts a little
MISS_PENALTY = 4  # flow that leaves half the contrast unexplained is trusted by half
MAX_RISE_PX, MAX_SHARE_OF_DROP = 1, 1.2  # as the mouth opens, skin neither rises nor outruns the chin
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


class Motion:
    """From a closed-mouth frame to an open-mouth one. Every flow but the head's is on top of the head's, in pixels."""

    def __init__(self, closed: KeyFrame, opened: KeyFrame) -> None:
        self._closed, self._opened = closed, opened
        self._zones = zones = closed.zones
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        finder.setFinestScale(0)
        finder.setVariationalRefinementIterations(0)
        flow = finder.calc(closed.grey, opened.grey, None)  # type: ignore[call-overload]
        self._head = HEAD.fit(flow, zones.upper, zones.gradient, zones.position, np.zeros(2), HEAD_SCALES_PX)
        self.flow = flow - self._head
        self.drop = np.median(self.flow[zones.chin], axis=0)

    @cached_property
    def _later(self) -> Array:
        """The open frame, at the closed one's exposure."""
        upper = self._zones.upper.view(np.uint8)
        first, second = (cv2.mean(key.smooth, upper)[0] for key in (self._closed, self._opened))
        return self._opened.smooth * (first / max(second, 1))

    def residual(self, motion: Array | float) -> Array:
        """What a motion leaves unexplained, apart from light that is wider than a window."""
        difference = self._closed.smooth - cv2.remap(self._later, PIXELS + self._head + motion, None, cv2.INTER_LINEAR)
        residual: Array = difference - self._zones.mean(difference)
        return residual

    @cached_property
    def head_error(self) -> Array:
        return self.residual(0) ** 2

    @cached_property
    def flow_miss(self) -> Array:
        return self._zones.mean(self.residual(self.flow) ** 2)

    @cached_property
    def noise(self) -> float:
        return float(np.median(self._zones.mean(self.head_error)[self._zones.upper])) + MIN_NOISE

    def as_jaw(self) -> Array:
        zones = self._zones
        chin = np.array([0, *cv2.mean(zones.position, zones.chin.view(np.uint8))[1:]], np.float32)
        scales = self.drop[1] * JAW_SCALES
        return JAW.fit(self.flow, zones.jaw, zones.gradient, zones.position - chin, self.drop, scales)

    def as_skin(self) -> Array:
        """The flow smoothed over the places where it can be trusted, then one wide Lucas-Kanade step."""
        zones, flow = self._zones, self.flow

        def spread(weight: Array, *images: Array | int) -> list[Array]:
            return [cv2.GaussianBlur(weight * image, SKIN_KERNEL_PX, SKIN_SMOOTHNESS_PX) for image in images]

        trust = np.sqrt(np.abs(zones.contrast)) + MIN_TRUST
        trust /= 1 + MISS_PENALTY * (self.flow_miss / (zones.contrast + self.noise)) ** 2
        trust *= zones.skin & (flow[..., 1] > -MAX_RISE_PX) & (length(flow) < MAX_SHARE_OF_DROP * np.hypot(*self.drop))
        dx, dy, total = spread(trust, *cv2.split(flow), 1)
        skin: Array = cv2.merge([dx / (total + 1e-4), dy / (total + 1e-4)])

        gx, gy = (slope - zones.mean(slope) for slope in cv2.split(zones.gradient / SOBEL_GAIN))
        left = self.residual(skin)
        weight = zones.skin / (1 + left * left / (OUTLIER_NOISES * self.noise + zones.contrast))
        xx, xy, yy, xr, yr = spread(weight, gx * gx, gx * gy, gy * gy, gx * left, gy * left)
        damping = DAMPING * (xx + yy + self.noise)
        xx, yy = xx + damping, yy + damping
        determinant = xx * yy - xy * xy
        skin += cv2.merge([(yy * xr - xy * yr) / determinant, (xx * yr - xy * xr) / determinant])
        return skin
