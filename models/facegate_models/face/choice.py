"""Which of the faces in a picture is the traveller, and which others stand at the gate."""

import math
from dataclasses import dataclass

import numpy as np

from facegate_models.face.networks import Square
from facegate_models.frame import Frame

MAX_DISTANCE_M = 1.5  # no supported camera has 36 pixels between the eyes, or usable relief, further away
MAX_SIDE_MM = 400  # over twice any face, and so a poster; one nearer to life size is judged, as an attack
BESIDE_M = 0.5  # anyone further behind the traveller stands in the queue
AT_THE_GATE = 0.65  # of the traveller's face width; anyone smaller does too
NEARER_M, LARGER = 0.25, 1.4  # a face takes the traveller's place if it is this much nearer or, without depth, larger
PROBES = np.mgrid[-0.25:0.26:0.125, -0.25:0.26:0.125].reshape(2, -1)  # shares of the face's side


@dataclass(frozen=True)
class Candidate:
    square: Square
    distance_m: float
    """Infinite without depth."""
    side_mm: float

    @classmethod
    def of(cls, frame: Frame, square: Square) -> "Candidate":
        distance_m = math.inf
        if frame.depth_m is not None:
            height, width = frame.depth_m.shape
            columns, rows = (PROBES * square.side + [[square.x], [square.y]]).astype(int)
            depths_m = frame.depth_m[rows.clip(0, height - 1), columns.clip(0, width - 1)]
            known = depths_m[(depths_m > 0) & (depths_m < math.inf)]
            distance_m = float(np.median(known)) if len(known) > len(depths_m) / 3 else math.inf
        return cls(square, distance_m, 1000 * distance_m * square.side / frame.intrinsics.fx)

    @property
    def is_scenery(self) -> bool:
        return self.distance_m < math.inf and (self.distance_m > MAX_DISTANCE_M or self.side_mm > MAX_SIDE_MM)

    @property
    def rank(self) -> tuple[float, float]:
        """Least for the likeliest traveller."""
        return self.distance_m, -self.square.side

    def displaces(self, other: "Candidate") -> bool:
        if math.isinf(self.distance_m):
            return math.isinf(other.distance_m) and self.square.side > LARGER * other.square.side
        return self.distance_m < other.distance_m - NEARER_M

    def crowds(self, traveller: "Candidate") -> bool:
        if self.distance_m > traveller.distance_m + BESIDE_M:  # or without depth, which may mean too near for it
            return math.isinf(self.distance_m) and self.square.side > LARGER * traveller.square.side
        return self.square.side > AT_THE_GATE * traveller.square.side
