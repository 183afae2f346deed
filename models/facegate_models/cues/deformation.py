"""The sign of life: chooses which frames of a track to compare for stretching skin, and keeps the best evidence."""

from collections import deque

from facegate_models.cues.stretch import KeyFrame, StretchMeter
from facegate_models.face.tracker import Face
from facegate_models.frame import Frame
from facegate_models.scores import shortfall

MIN_SUPPLE_MM2 = 150.0  # docs/accuracy.md gives the margins on either side
KEPT_FRAMES = 80  # ten seconds of mesh frames, at their most frequent
MAX_TURN_DEG = 8.0
TURN_COST_MM = 0.7  # a degree of turn between two frames costs as much as this much gape gains
ENOUGH_GAPE_MM = 12.0  # much further, and the flow loses the chin and the cheeks change their shading
TRY_COST_MM = 2.0  # a frame that has failed once may be blurred or puckered, so others get their turn
MIN_PROMISE_MM = 3.5
RETRY_S = 0.25


class Deformation:
    def __init__(self) -> None:
        self.supple_mm2: float | None = None
        self.alive = False
        """Skin stretched in frames that also had a face's relief."""
        self._frames: deque[KeyFrame] = deque(maxlen=KEPT_FRAMES)
        self._meter = StretchMeter()
        self._waiting: tuple[float, KeyFrame, KeyFrame] | None = None
        self._tried_mm, self._tried_s = 0.0, -float("inf")

    @property
    def stretched(self) -> bool:
        """The picture has shown stretching skin, as a replayed video also would."""
        return self.supple_mm2 is not None and self.supple_mm2 > MIN_SUPPLE_MM2

    def add(self, frame: Frame, face: Face, *, solid: bool) -> None:
        """Takes a mesh frame with depth. A pair is measured once the mouth has stopped opening further."""
        if self.alive:
            return
        key = KeyFrame(frame, face, solid=solid)
        self.supple_mm2 = self.supple_mm2 or 0.0
        pair = max(((_promise(old, key), old, key) for old in self._frames), key=lambda pair: pair[0], default=None)
        self._frames.append(key)
        if pair and pair[0] > (self._waiting[0] if self._waiting else MIN_PROMISE_MM):
            self._waiting = pair
        elif self._waiting and (self._waiting[0] > self._tried_mm or frame.time_s - self._tried_s > RETRY_S):
            self._tried_mm, self._tried_s = self._waiting[0], frame.time_s
            self.flush()

    def flush(self) -> None:
        """Measures the pair that is waiting, if any."""
        if self._waiting:
            closed, opened = sorted(self._waiting[1:], key=lambda key: key.gape_mm)
            supple_mm2 = self._meter.supple_mm2(closed, opened)
            closed.tries, opened.tries = closed.tries + 1, opened.tries + 1
            self.supple_mm2 = max(self.supple_mm2 or 0.0, supple_mm2)
            self.alive = supple_mm2 > MIN_SUPPLE_MM2 and closed.solid and opened.solid
            self._waiting = None

    def score(self) -> float | None:
        return None if self.supple_mm2 is None else shortfall(self.supple_mm2, MIN_SUPPLE_MM2, sharpness=2)


def _promise(first: KeyFrame, second: KeyFrame) -> float:
    turn = max(abs(a - b) for a, b in zip(first.pose_deg, second.pose_deg, strict=True))
    gape = abs(first.gape_mm - second.gape_mm)
    cost = TURN_COST_MM * turn + TRY_COST_MM * min(first.tries + second.tries, 2)
    return min(gape, ENOUGH_GAPE_MM + (ENOUGH_GAPE_MM - gape) / 6) - cost if turn < MAX_TURN_DEG else 0.0
