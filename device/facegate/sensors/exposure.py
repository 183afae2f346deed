"""Keeps exposure and white balance steady while a face is judged, which a pulse needs."""

import math

import cv2
import numpy as np

from facegate.sensors.camera import Camera, Exposure
from facegate.sensors.handover import CameraRequest
from facegate_models.frame import Array

GAMMA = 2.2
WANTED_GREY, MAX_HIGHLIGHT = 125, 235  # of the face; a clipped channel shows no pulse
HIGHLIGHT_PERCENTILE = 90
TOLERANCE_STOPS = 0.4
LOST_STOPS = 2.0  # a face this far off is metered again even while it is being judged
MAX_STEP_STOPS = 2.5
SETTLE_FRAMES = 6.5  # a RealSense takes up to six to apply a setting
METERING_ROUNDS = 5  # after this many, a steady exposure is worth more than a better one
GAIN_STOPS = 4.0  # assumed for the whole range of gain; the next reading corrects the guess
SHORTEST_S, LONGEST_S = 1e-4, 0.031  # any longer blurs a moving face
KELVIN_RANGE, KELVIN_STEP, MAX_CAST = (2800, 6500), 0.5, 0.08  # the last two in log units of blue over red

HOLD_SETTLES_FRAMES = 5
MAX_HOLD_JUMP = 0.25
MAX_HOLD_JUMPS = 3


class Meter:
    """Sets the exposure itself: on the middle of the picture while nobody is there, then on the face, then not at all.

    Each exposure lasts a whole number of the lamps' flickers, so that every frame and every row gets the same light.
    """

    def __init__(self, camera: Camera, mains_hz: int) -> None:
        self._camera, self._flicker_s = camera, 1 / (2 * mains_hz)
        self._flickers = max(math.floor(min(1 / camera.info.fps, LONGEST_S) / self._flicker_s), 1)
        self._settle_s = SETTLE_FRAMES / camera.info.fps
        self._stops, self._kelvin = 1.0, math.sqrt(math.prod(KELVIN_RANGE))
        self._set_s, self._metering_until_s = -math.inf, math.inf
        camera.expose(self.exposure)

    @property
    def exposure(self) -> Exposure:
        """Time comes before gain, which adds noise. Only daylight needs less than one flicker, and it has none."""
        wanted = 2**self._stops
        flickers = min(math.floor(wanted), self._flickers) or wanted
        gain = math.log2(wanted / flickers) / GAIN_STOPS
        return Exposure(flickers * self._flicker_s, gain, self._kelvin)

    def update(self, request: CameraRequest, color: Array, time_s: float) -> None:
        if not request.hold:
            self._metering_until_s = math.inf
        elif self._metering_until_s == math.inf:
            self._metering_until_s = time_s + METERING_ROUNDS * self._settle_s
        if time_s - self._set_s < self._settle_s or (request.hold and request.face is None):
            return
        height, width = color.shape[:2]
        left, top, right, bottom = request.face or (0, 0, width, height)
        inset_x, inset_y = (right - left) // 5, (bottom - top) // 5
        part = color[max(top + inset_y, 0) : max(bottom - inset_y, 0) : 4, max(left + inset_x, 0) : right - inset_x : 4]
        if not part.size:
            return
        before, error = self.exposure, _missing_stops(part)
        if abs(error) > (TOLERANCE_STOPS if time_s < self._metering_until_s else LOST_STOPS):
            least, most = math.log2(SHORTEST_S / self._flicker_s), math.log2(self._flickers) + GAIN_STOPS
            self._stops = float(np.clip(self._stops + np.clip(error, -MAX_STEP_STOPS, MAX_STEP_STOPS), least, most))
            if request.hold and time_s >= self._metering_until_s:
                self._metering_until_s = time_s + METERING_ROUNDS * self._settle_s
        elif request.hold:
            self._metering_until_s = min(self._metering_until_s, time_s)
        elif request.face is None:  # skin is not grey, and a room roughly is
            red, _, blue = _mean_color(color)
            if abs(cast := math.log(blue / red)) > MAX_CAST:
                self._kelvin = float(np.clip(self._kelvin * math.exp(KELVIN_STEP * cast), *KELVIN_RANGE))
        if self.exposure != before:
            self._set_s = time_s
            self._camera.expose(self.exposure)


def _mean_color(color: Array) -> Array:
    mean: Array = color[::12, ::12].mean(axis=(0, 1)) + 1
    return mean


def _missing_stops(color: Array) -> float:
    grey, highlight = cv2.cvtColor(color, cv2.COLOR_RGB2GRAY).mean(), np.percentile(color.max(2), HIGHLIGHT_PERCENTILE)
    if highlight >= 254:  # clipped, by an amount that the picture cannot show
        return min(GAMMA * math.log2(WANTED_GREY / (grey + 1)), -1.0)
    return GAMMA * math.log2(min(WANTED_GREY / (grey + 1), MAX_HIGHLIGHT / (highlight + 1)))


class Hold:
    """For a camera that can only freeze its settings. If the picture then jumps, automatic is the lesser harm."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._wanted, self._frames, self._jumps = False, 0, 0
        self._before = np.zeros(3)

    def update(self, request: CameraRequest, color: Array, time_s: float) -> None:
        if self._jumps >= MAX_HOLD_JUMPS:
            return
        self._frames += 1
        if request.hold != self._wanted:
            self._wanted, self._frames, self._before = request.hold, 0, _mean_color(color)
            self._camera.hold(request.hold)
        elif request.hold and self._frames == HOLD_SETTLES_FRAMES:
            jumped = np.abs(np.log(_mean_color(color) / self._before)).max() > MAX_HOLD_JUMP
            self._jumps = self._jumps + 1 if jumped else 0
            if jumped:
                self._camera.hold(False)
