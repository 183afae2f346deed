"""Step 2: which two frames of a track to compare, and when."""

import math
from collections import deque

from facegate_models.cues.deformation.key_frame import KeyFrame

KEPT_FRAMES = 80  # ten seconds of mesh frames, at their most frequent
MAX_TURN_DEG = 10.0  # beyond this, light moves over a rigid face as much as skin does over a live one
TURN_COST_MM = 0.5  # a degree of turn between two frames costs as much as this much change of the mouth gains
ENOUGH_CHANGE_MM = 12.0  # much further, and the flow loses the chin, and the cheeks fold instead of moving
EXCESS_COST = 1 / 6  # of each millimetre beyond that; a pair that changed too much is better than none
TRY_COST_MM, COSTLY_TRIES = 2.0, 2  # a frame that was used has told what it knows, so others get their turn
MIN_PROMISE_MM = 3.5  # the mesh of a resting mouth wavers by less
RETRY_S = 0.25  # between pairs that promise no more than the last, which bounds the cost of an artefact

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
