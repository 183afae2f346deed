"""The sign of life: adds up the evidence of stretching skin over pairs of frames. See docs/sign-of-life.md."""

from typing import TYPE_CHECKING

import numpy as np

from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading, shortfall
from facegate_models.cues.deformation.key_frame import KeyFrame, Pair, PairChooser
from facegate_models.cues.deformation.stretch import Stretch, measure_stretch
from facegate_models.face.identity import TrackedFrame

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

MIN_SUPPLE_MM2 = 300.0  # docs/sign-of-life.md gives the margins on either side
KEPT_SHARE = 0.9  # of the total at each new pair, so that a small bias cannot add up to life however long it goes on
MAX_DEBT_MM2 = 50.0  # a cheek that stayed rigid counts against the next pairs, but a stiff moment is soon made good
RIGID_COST, MAX_RIGID_MM2 = 0.8, 1000.0  # pairs that were rigid as a whole raise the bar, and fade like the totals
MAX_TIMES_WEAKER_SIDE = 5  # a highlight or a hand is on one side only
DOUBT = 0.8


class Tally:
    """The running total of each cheek's stretch."""

    def __init__(self) -> None:
        self._cheeks_mm2, self._rigid_mm2 = np.zeros(2), 0.0
        self.supple_mm2 = 0.0
        """The most that both cheeks together have reached."""

    def add(self, stretch: Stretch) -> None:
        self._cheeks_mm2 = np.maximum(KEPT_SHARE * self._cheeks_mm2 + stretch.cheeks_mm2, -MAX_DEBT_MM2)
        rigid_mm2 = KEPT_SHARE * self._rigid_mm2 + max(-float(stretch.cheeks_mm2.sum()), 0)
        self._rigid_mm2 = min(rigid_mm2, MAX_RIGID_MM2)
        weaker, mean = float(self._cheeks_mm2.min()), float(self._cheeks_mm2.mean())
        both_mm2 = min(mean + weaker, MAX_TIMES_WEAKER_SIDE * weaker)
        self.supple_mm2 = max(self.supple_mm2, both_mm2 - RIGID_COST * self._rigid_mm2)


class Deformation(Cue):
    name = "deformation"
    lacks = ("no_sign_of_life",)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._pairs, self._has_frames = PairChooser(), False
        self._seen = Tally()  # all pairs; it ends the prompt, which must not tell a replayed video from a face
        self._proved = Tally()  # pairs that also had a face's relief
        self._best: Stretch | None = None

    @property
    def supple_mm2(self) -> float:
        return self._seen.supple_mm2

    @property
    def ready(self) -> bool:
        return self._proved.supple_mm2 > MIN_SUPPLE_MM2

    @property
    def wants_open_mouth(self) -> bool:
        return self.supple_mm2 <= MIN_SUPPLE_MM2 and not self.ready

    @property
    def watches_mouth(self) -> bool:
        return not self.ready

    def add(self, tracked: TrackedFrame) -> None:
        if not self.ready and tracked.face.fresh and tracked.has_depth:
            self._has_frames = True
            self._measure(self._pairs.add(KeyFrame(tracked)))

    def _measure(self, pair: Pair | None) -> None:
        if pair is None or (stretch := measure_stretch(*pair)) is None:
            return
        self._best = max(stretch, self._best or stretch, key=lambda one: one.cheeks_mm2.min())
        self._seen.add(stretch)
        if all(key.face_like for key in pair):
            self._proved.add(stretch)

    def read(self) -> Reading:
        if not self._has_frames:
            return Reading(lacks=self.lacks, doubt=DOUBT)
        self._measure(self._pairs.take())
        score = shortfall(max(self.supple_mm2, self._proved.supple_mm2), MIN_SUPPLE_MM2, sharpness=2)
        return Reading(score, lacks=() if self.ready else self.lacks, doubt=DOUBT * score)

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.set(xlabel="red: skin that stretched; blue: rigid", xticks=[], yticks=[])
        if self._best:
            axes.imshow(self._best.grey, cmap="gray")
            axes.imshow(self._best.votes, cmap="bwr", vmin=-1, vmax=1, alpha=abs(self._best.votes).clip(0, 1))
