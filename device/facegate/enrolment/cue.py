"""Keeps the frames that an enrolment is made from. As a cue, it sees one look only, and a pass waits for it."""

import statistics
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from facegate.decision.policy import Policy
from facegate.decision.verdict import Guidance, Reason
from facegate.gate import Step
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, Cue, Reading
from facegate_models.face.passport import HEIGHTS_MM, Unfit, passport_window, shortfall, unfitness
from facegate_models.face.portrait_quality import eyes_open
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame
from facegate_models.geometry.fits import scale_of
from facegate_models.morph.fusion import FRAMES_KEPT, FaceFusion

if TYPE_CHECKING:
    from matplotlib.figure import SubFigure

MIN_FRAMES = 3  # fewer would leave a camera's depth noise in the 3D face
BLINK_SHARE = 0.85  # of one's own usual opening; the mesh reads some closed eyes as wide as another's open ones


class EnrolmentCue(Cue):
    name = "enrolment"
    lacks = (*Unfit, Reason.TOO_FEW_FRAMES, Flaw.NO_DEPTH)

    def __init__(self, bundle: Bundle, threshold: float = THRESHOLD) -> None:
        super().__init__(bundle, threshold)
        self._kept: list[TrackedFrame] = []
        self._openings: list[float] = []
        self._unfit: Counter[Unfit] = Counter()
        self.frames: list[TrackedFrame] = []
        """Those fit for a portrait, the best first."""

    def add(self, tracked: TrackedFrame) -> None:
        if not (tracked.face.fresh and tracked.confirmed and tracked.has_depth):
            return
        self._openings.append(eyes_open(tracked.face))
        self._unfit.update(unfit := unfitness(tracked))
        if not unfit:
            self._kept = sorted([*self._kept, tracked], key=shortfall)[:FRAMES_KEPT]
        least = BLINK_SHARE * statistics.median(self._openings)
        self.frames = [kept for kept in self._kept if eyes_open(kept.face) >= least]

    @property
    def ready(self) -> bool:
        return len(self.frames) >= MIN_FRAMES

    @property
    def watches_mouth(self) -> bool:
        """Only a frame on which the mesh ran can be chosen, and the lips of someone who talks meet briefly."""
        return not self.ready

    def fusion(self) -> FaceFusion:
        fusion = FaceFusion()
        for tracked in self.frames:
            fusion.add(tracked.frame, tracked.face.landmarks)
        return fusion

    def read(self) -> Reading:
        if not self.ready:
            return Reading(lacks=tuple(unfit for unfit, _ in self._unfit.most_common(1)) or (Reason.TOO_FEW_FRAMES,))
        return Reading(lacks=() if self.fusion().result() else (Flaw.NO_DEPTH,))

    def plot(self, figure: "SubFigure") -> None:
        axes = figure.subplots()
        axes.set_axis_off()
        if self.frames and (window := passport_window(self.frames[0])):
            axes.imshow(window.cut(self.frames[0].frame.color))


def enrolling(policy: Policy) -> Policy:
    return replace(policy, cues=(*policy.cues, EnrolmentCue))


def with_portrait_advice(step: Step) -> Step:
    """A portrait needs more room around the head, and a straighter head, than a pass does."""
    if step.tracked is None or step.guidance != Guidance.HOLD_STILL:
        return step
    unfit = unfitness(step.tracked)
    if Unfit.CUT_OFF in unfit:
        too_near = HEIGHTS_MM[0] * scale_of(step.tracked.face.to_image) > step.tracked.frame.intrinsics.height
        return replace(step, guidance=Guidance.MOVE_BACK if too_near else Guidance.CENTRE_FACE)
    return replace(step, guidance=Guidance.LOOK_AT_CAMERA) if Unfit.TURNED in unfit else step
