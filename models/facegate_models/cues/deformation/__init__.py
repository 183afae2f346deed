"""The sign of life: chooses which frames of a track to compare for stretching skin, and keeps the best evidence."""

import math
from collections import deque
from typing import TYPE_CHECKING

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading, shortfall
from facegate_models.cues.deformation.key_frame import KeyFrame
from facegate_models.cues.deformation.stretch import Stretch, measure_stretch
from facegate_models.face.stream import TrackedFrame

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

MIN_SUPPLE_MM2 = 150.0  # docs/accuracy.md gives the margins on either side
KEPT_FRAMES = 80  # ten seconds of mesh frames, at their most frequent
MAX_TURN_DEG = 8.0
TURN_COST_MM = 0.7  # a degree of turn between two frames costs as much as this much gape gains
ENOUGH_GAPE_MM = 12.0  # much further, and the flow loses the chin and the cheeks change their shading
TRY_COST_MM = 2.0  # a frame that has failed once may be blurred or puckered, so others get their turn
MIN_PROMISE_MM = 3.5
RETRY_S = 0.25
DOUBT = 0.8


class Deformation(Cue):
    name = "deformation"
    lacks = ("no_sign_of_life",)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._best: Stretch | None = None
        self._alive = False  # skin stretched in frames that also had a face's relief, which a replayed video lacks
        self._keys: deque[KeyFrame] = deque(maxlen=KEPT_FRAMES)
        self._waiting: tuple[float, KeyFrame, KeyFrame] | None = None
        self._tried_mm, self._tried_s = 0.0, -math.inf

    @property
    def ready(self) -> bool:
        return self._alive

    @property
    def wants_open_mouth(self) -> bool:
        return self._best is None or self._best.supple_mm2 <= MIN_SUPPLE_MM2

    @property
    def watches_mouth(self) -> bool:
        return not self._alive

    def add(self, tracked: TrackedFrame) -> None:
        """A pair of mesh frames is measured once the mouth has stopped opening further."""
        if self._alive or not (tracked.face.fresh and tracked.has_depth):
            return
        key, time_s = KeyFrame(tracked), tracked.frame.time_s
        self._best = self._best or Stretch()
        pair = max(((_promise(old, key), old, key) for old in self._keys), key=lambda pair: pair[0], default=None)
        self._keys.append(key)
        if pair and pair[0] > (self._waiting[0] if self._waiting else MIN_PROMISE_MM):
            self._waiting = pair
        elif self._waiting and (self._waiting[0] > self._tried_mm or time_s - self._tried_s > RETRY_S):
            self._tried_mm, self._tried_s = self._waiting[0], time_s
            self._measure_waiting_pair()

    def _measure_waiting_pair(self) -> None:
        if self._waiting and self._best:
            closed, opened = sorted(self._waiting[1:], key=lambda key: key.gape_mm)
            stretch = measure_stretch(closed, opened)
            closed.tries, opened.tries = closed.tries + 1, opened.tries + 1
            self._best = max(self._best, stretch, key=lambda one: one.supple_mm2)
            self._alive = stretch.supple_mm2 > MIN_SUPPLE_MM2 and closed.depth.face_like and opened.depth.face_like
            self._waiting = None

    def read(self) -> Reading:
        self._measure_waiting_pair()
        if self._best is None:
            return Reading(lacks=self.lacks, doubt=DOUBT)
        score = shortfall(self._best.supple_mm2, MIN_SUPPLE_MM2, sharpness=2)
        return Reading(score, lacks=() if self.ready else self.lacks, doubt=DOUBT * score)

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.set(xlabel="red: skin that stretched", xticks=[], yticks=[])
        if self._best and self._best.grey is not None and self._best.votes is not None:
            axes.imshow(self._best.grey, cmap="gray")
            axes.imshow(self._best.votes, cmap="bwr", vmin=-1, vmax=1, alpha=abs(self._best.votes).clip(0, 1))


def _promise(first: KeyFrame, second: KeyFrame) -> float:
    if not (first.confirmed or second.confirmed):  # or a face that was bared for a moment could show the life
        return 0.0
    turn = max(abs(a - b) for a, b in zip(first.pose_deg, second.pose_deg, strict=True))
    gape = abs(first.gape_mm - second.gape_mm)
    cost = TURN_COST_MM * turn + TRY_COST_MM * min(first.tries + second.tries, 2)
    return min(gape, ENOUGH_GAPE_MM + (ENOUGH_GAPE_MM - gape) / 6) - cost if turn < MAX_TURN_DEG else 0.0
