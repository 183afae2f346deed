"""Whether the face in view is still the one that gave the evidence. That is shown frame by frame, and never assumed."""

import itertools
import math
from collections import deque
from collections.abc import Iterable
from enum import Enum, auto

from facegate_models.face.likeness import Gallery, Look, frontal_map, frontal_view
from facegate_models.face.tracker import Face
from facegate_models.frame import Array

SAME = 0.78  # likeness; simulated masks in their wearers' light reach 0.72, and real strangers in one studio 0.68
UNLIKE = 0.42  # a grimace stays above this, and a hand or a stranger mostly falls below
CUT = 0.72  # neighbouring frames that are only this alike, against the pair before, are a break
TURN_DEG, TURN_S = 6, 0.4  # unless the head is turning: a cut changes the pose once, and a turn twice in this time
PATIENCE_S = 1.5  # for a look to come back after a grimace or a glance
STRANGER_PATIENCE_S = 0.35  # likewise, after a break, for a face that has been unlike throughout
MIN_CLARITY = 0.5  # a noisier picture gets no further allowance
CLARITY_FRAMES = 15
MAX_LOOKS = 8  # that a track remembers


class Match(Enum):
    SAME = auto()
    UNSURE = auto()
    """Such as a grimace or a new pose. It cannot end in a pass, or be the face that a verdict is about."""
    UNLIKE = auto()


class Continuity:
    """Numbers the tracks, each of one person, and the looks within them. Evidence holds for one look."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._frontal: Array | None = None
        self._pose_deg, self._turned_s = (0.0, 0.0), deque([-math.inf] * 2, maxlen=2)
        self._steps: deque[float] = deque(maxlen=CLARITY_FRAMES)
        self.track: int | None = None
        self.look = 0
        self._begin_track(None)

    def end_track(self) -> None:
        self._begin_track(None)

    def _begin_track(self, number: int | None) -> None:
        self.track, self.looks = number, deque[Gallery](maxlen=MAX_LOOKS)
        self._seen: Look | None = None
        self._steps.clear()
        self._begin_look()

    def _begin_look(self) -> None:
        self.look = next(self._numbers)
        self._gallery: Gallery | None = None
        self._settle()

    def _settle(self) -> None:
        self._unsure_since_s, self._best, self._lost, self._cut = math.inf, -math.inf, False, False

    @property
    def _broken(self) -> bool:
        """Since the last frame that matched, there was a moment in which another person could have come."""
        return self._lost or self._cut

    @property
    def _clarity(self) -> float:
        """The upper quartile of the correlation between neighbouring frames, since motion only lowers it."""
        return max(sorted(self._steps)[len(self._steps) * 3 // 4], MIN_CLARITY) if self._steps else 1.0

    def resembles(self, looks: Iterable[Gallery]) -> bool:
        """Whether the last frame was usable, and shows the person who had those looks."""
        return self._seen is not None and any(one.likeness(self._seen, self._clarity) >= SAME for one in looks)

    def update(self, time_s: float, face: Face, *, usable: bool) -> Match:
        if self.track is None:
            self._begin_track(next(self._numbers))
        self._lost |= face.after_break and self._gallery is not None
        if face.fresh or self._frontal is None:
            self._frontal, pose_deg = frontal_map(face), (face.yaw_deg, face.pitch_deg)
            if not face.after_break and math.dist(pose_deg, self._pose_deg) > TURN_DEG:
                self._turned_s.append(time_s)
            self._pose_deg = pose_deg
        if not usable:
            self._seen = None
            return Match.UNSURE
        before, seen = self._seen, Look.of(frontal_view(face, self._frontal))
        if before is not None:
            step = float(before.pattern @ seen.pattern)
            self._cut |= step < CUT * (self._steps[-1] if self._steps else MIN_CLARITY)
            self._cut &= time_s - self._turned_s[0] > TURN_S
            self._steps.append(step)
        if self._gallery and (likeness := self._gallery.likeness(seen, self._clarity)) < SAME:
            self._seen, self._best = seen, max(self._best, likeness)
            self._unsure_since_s = min(self._unsure_since_s, time_s)
            patience_s = STRANGER_PATIENCE_S if self._broken and self._best < UNLIKE else PATIENCE_S
            if time_s - self._unsure_since_s < patience_s:
                return Match.UNLIKE if self._broken or likeness < UNLIKE else Match.UNSURE
            if self._broken and not self.resembles(self.looks):
                self._begin_track(next(self._numbers))
            self._begin_look()
        if self._gallery is None:
            self._gallery = Gallery()
            self.looks.append(self._gallery)
        self._seen = seen
        self._gallery.add(time_s, seen, face)
        self._settle()
        return Match.SAME
