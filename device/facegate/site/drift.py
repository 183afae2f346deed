"""Notices when the empty gate no longer looks as it did at commissioning."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from facegate.site.profile import SCENE_SHAPE, Profile, Scene
from facegate_models.frame import Array, Frame

DriftKind = Literal["mount_moved", "fill_rate", "blur", "light"]

SAMPLE_EVERY_S = 2.0
MEDIAN_SAMPLES = 30  # the median of a minute, so that a passer-by or a cloud raises nothing
JUDGE_EVERY_SAMPLES = 5
CLEARS_AT = 0.7  # of a limit, so that a value which hovers there raises one alert
MAX_TURN_DEG = 3.0
MAX_DEPTH_CHANGE, MAX_CHANGED_SHARE = 0.1, 0.6  # a queue or a trolley covers less of the view
MAX_FILL_LOSS = 0.25
MAX_SHARPNESS_LOSS = 0.4
MAX_BRIGHTNESS_STOPS, MAX_TINT_STOPS = 0.75, 0.3  # what is left after the camera's own exposure and white balance
SEARCH_CELLS = 8
MIN_MATCH, MIN_MATCH_GAIN = 0.7, 0.1


@dataclass(frozen=True)
class Drift:
    kind: DriftKind
    message: str


@dataclass(frozen=True, eq=False)
class SceneSample:
    """One frame, reduced to the fields of a Scene."""

    grey: Array
    depth_m: Array
    rgb: Array
    fill_rate: float
    sharpness: float

    @classmethod
    def at(cls, frame: Frame) -> "SceneSample":
        size = SCENE_SHAPE[::-1]
        grey = cv2.resize(cv2.cvtColor(frame.color, cv2.COLOR_RGB2GRAY), (320, 240), interpolation=cv2.INTER_AREA)
        depth_m = np.zeros(SCENE_SHAPE) if frame.depth_m is None else frame.depth_m
        depth_m = cv2.resize(depth_m, size, interpolation=cv2.INTER_NEAREST_EXACT)
        cells = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        return cls(cells, depth_m, np.array(cv2.mean(frame.color)[:3]), float(np.mean(depth_m > 0)), sharpness(grey))


def sharpness(grey: Array) -> float:
    """How much steeper the strongest edges are than they would be after a blur. Contrast and noise hardly move it."""
    steepest = []
    for sigma in (0.6, 2.0):
        smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), sigma)
        slope = cv2.magnitude(cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1))
        steepest.append(float(np.percentile(slope[::2, ::2], 99)))
    return max((steepest[0] + 1) / (steepest[1] + 1) - 1, 0)


def typical_scene(samples: Sequence[SceneSample]) -> Scene:
    def median(field: str, decimals: int) -> Array:
        return np.round(np.median([getattr(sample, field) for sample in samples], axis=0).astype(float), decimals)

    return Scene(
        grey=tuple(median("grey", 0).ravel().tolist()),
        depth_m=tuple(median("depth_m", 2).ravel().tolist()),
        rgb=median("rgb", 1).tolist(),
        fill_rate=float(median("fill_rate", 3)),
        sharpness=float(median("sharpness", 3)),
    )


def turn_deg(before: Scene, now: Scene, frame: Frame) -> float:
    """How far the view has slid. 0 where the scene is too plain, or too changed, to tell."""
    old, new = (np.array(scene.grey, np.float32).reshape(SCENE_SHAPE) for scene in (before, now))
    middle = old[SEARCH_CELLS:-SEARCH_CELLS, SEARCH_CELLS:-SEARCH_CELLS]
    match = cv2.matchTemplate(new, middle, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(match)
    if middle.std() < 2 or best < max(MIN_MATCH, match[SEARCH_CELLS, SEARCH_CELLS] + MIN_MATCH_GAIN):
        return 0.0
    camera = frame.intrinsics
    right = (x - SEARCH_CELLS) * camera.width / SCENE_SHAPE[1] / camera.fx
    down = (y - SEARCH_CELLS) * camera.height / SCENE_SHAPE[0] / camera.fy
    return math.degrees(math.atan(math.hypot(right, down)))


def changed_share(before: Scene, now: Scene) -> float:
    old, new = np.array(before.depth_m), np.array(now.depth_m)
    known = (old > 0) & (new > 0)
    return float(np.mean(np.abs(new[known] / old[known] - 1) > MAX_DEPTH_CHANGE)) if known.mean() > 0.1 else 0.0


def compare(before: Scene, now: Scene, frame: Frame) -> list[tuple[float, Drift]]:
    """Each kind of drift, with its size as a share of its limit."""
    stops = np.log2((np.array(now.rgb) + 1) / (np.array(before.rgb) + 1))
    again = "or run `facegate calibrate site` again"
    return [
        (
            max(turn_deg(before, now, frame) / MAX_TURN_DEG, changed_share(before, now) / MAX_CHANGED_SHARE),
            Drift("mount_moved", f"the camera's view has moved; aim it back and tighten the mount, {again}"),
        ),
        (
            (before.fill_rate - now.fill_rate) / max(before.fill_rate, 0.2) / MAX_FILL_LOSS,
            Drift(
                "fill_rate",
                f"depth covers {now.fill_rate:.0%} of the view, down from {before.fill_rate:.0%}; "
                "clean the camera's window, and keep sunlight off the gate",
            ),
        ),
        (
            (before.sharpness - now.sharpness) / max(before.sharpness, 0.2) / MAX_SHARPNESS_LOSS,
            Drift("blur", "the picture has lost its sharpness; clean the camera's window"),
        ),
        (
            max(abs(stops.mean()) / MAX_BRIGHTNESS_STOPS, np.ptp(stops) / MAX_TINT_STOPS),
            Drift("light", f"the light has changed in brightness or colour; restore the lamps, {again}"),
        ),
    ]


class DriftMonitor:
    """Does nothing without a profile that `calibrate site` has given a scene."""

    def __init__(self, profile: Profile | None) -> None:
        self._scene = profile.scene if profile else None
        self._samples: deque[SceneSample] = deque(maxlen=MEDIAN_SAMPLES)
        self._count, self._last_s = 0, -math.inf
        self.active: dict[DriftKind, Drift] = {}

    def update(self, frame: Frame, occupied: bool) -> list[Drift]:
        """Takes every frame, and gives the drifts that have just begun."""
        if self._scene is None or occupied or abs(frame.time_s - self._last_s) < SAMPLE_EVERY_S:
            return []
        self._samples.append(SceneSample.at(frame))
        self._count, self._last_s = self._count + 1, frame.time_s
        if self._count < MEDIAN_SAMPLES or self._count % JUDGE_EVERY_SAMPLES:
            return []
        begun = []
        for size, drift in compare(self._scene, typical_scene(self._samples), frame):
            if size > 1 and drift.kind not in self.active:
                self.active[drift.kind] = drift
                begun.append(drift)
            elif size < CLEARS_AT:
                self.active.pop(drift.kind, None)
        return begun
