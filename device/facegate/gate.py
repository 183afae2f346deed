"""The core that every command drives: frames in, guidance and verdicts out. It does no I/O and reads no clock."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from facegate.decision.evidence import Explanation
from facegate.decision.policy import Policy
from facegate.decision.presentation import Presentation
from facegate.decision.verdict import Guidance, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.face.landmarks import EYE_DISTANCE_MM
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import FaceStream, TrackedFrame
from facegate_models.face.tracker import CROWD_EVERY_S
from facegate_models.frame import Array, Frame

__all__ = ["Gate", "Policy", "Step"]

PROMPT_AFTER_S = 1.5  # whoever talks needs no prompt; whoever does not can still react by the 75th frame
GUARD_S, GUARD_EVERY_S = 2.0, 0.3  # while a pass can open a door, a second face must be noticed quickly
TOO_NEAR_M = 0.4  # most depth cameras are blind inside this
ADVICE = {
    Flaw.SECOND_FACE: Guidance.ONE_AT_A_TIME,
    Flaw.FACE_TOO_SMALL: Guidance.MOVE_CLOSER,
    Flaw.FACE_CUT_OFF: Guidance.CENTRE_FACE,
    Flaw.BAD_POSE: Guidance.LOOK_AT_CAMERA,
    Flaw.BLURRED: Guidance.HOLD_STILL,
}


@dataclass(frozen=True)
class Step:
    guidance: Guidance
    verdict: Verdict | None
    tracked: TrackedFrame | None

    @property
    def track(self) -> int | None:
        return self.tracked.face.track if self.tracked else None


class Gate:
    """Free-running, each face gets one verdict. Otherwise each `begin` does, whichever faces come."""

    def __init__(self, bundle: Bundle, policy: Policy | None = None, *, free_running: bool = True) -> None:
        self._bundle, self._policy, self._free_running = bundle, policy or Policy(), free_running
        self._stream = FaceStream(bundle.engine)
        self._tracker = self._stream.tracker
        self._open: Presentation | None = None
        self._last: tuple[Presentation, Verdict] | None = None
        self._reference: Reference | None = None
        self._in_transaction = False
        self._judged_track: int | None = None
        self._watched: tuple[int, float] | None = None
        self._passed_s = -math.inf

    def begin(self, reference: Reference | None = None) -> None:
        """Opens a transaction, whose deadline counts from the next frame."""
        if self._open is not None:
            raise RuntimeError("close the open presentation first, or it would get no verdict")
        self._open, self._in_transaction = Presentation(self._bundle, self._policy, reference), True
        self._watched = None

    def step(self, frame: Frame) -> Step:
        evidence = self._open.evidence if self._open else None
        self._tracker.watch_mouth = evidence is not None and evidence.watches_mouth
        self._tracker.crowd_every_s = GUARD_EVERY_S if frame.time_s - self._passed_s < GUARD_S else CROWD_EVERY_S
        tracked = self._stream.update(frame)
        track, verdict = tracked.face.track if tracked else None, None
        if self._open and not self._in_transaction and (track is None or track != self._open.track):
            verdict = self._conclude(self._open, Reason.FACE_CHANGED if tracked else Reason.FACE_LOST)
        if self._open is None and self._free_running and tracked and track != self._judged_track:
            self._open = Presentation(self._bundle, self._policy, self._reference)
        if presentation := self._open:
            presentation.add(frame, tracked)
            verdict = verdict or self._decide(presentation, frame, tracked)
        return Step(self._guide(tracked), verdict, tracked)

    def close(self, reason: Reason | None) -> Verdict | None:
        """Ends what is open with no pass, and forgets the track. Without a reason, time has simply run out."""
        self._tracker.reset()
        return self._conclude(self._open, reason) if self._open else None

    def finish(self) -> Verdict | None:
        """At the end of a recording. One that showed no face gets a verdict too."""
        return self.close(None) or (None if self._last else self.refuse(Reason.NO_FACE))

    def judge(self, frames: Iterable[Frame], reference: Reference | None = None) -> Iterator[Verdict]:
        """Each presentation's verdict in one whole recording. Use a new gate for each."""
        self._reference = reference
        for frame in frames:
            if verdict := self.step(frame).verdict:
                yield verdict
        if verdict := self.finish():
            yield verdict

    def refuse(self, reason: Reason) -> Verdict:
        return Presentation(self._bundle, self._policy).conclude(reason)

    def portrait(self) -> Array | None:
        """The face of the last verdict, in RGB."""
        return self._last[0].evidence.portrait() if self._last and self._last[0].evidence else None

    def explain(self) -> Explanation:
        """What the last verdict was drawn from. Raises LookupError if it saw no face."""
        if self._last is None or self._last[0].evidence is None:
            raise LookupError("no face has been judged")
        return Explanation(self._last[1], self._last[0].evidence)

    def _decide(self, presentation: Presentation, frame: Frame, tracked: TrackedFrame | None) -> Verdict | None:
        if presentation.ripe and presentation.alarmed:
            return self._conclude(presentation)
        if presentation.ripe and tracked and not tracked.flaws:
            self._tracker.look_for_crowd(frame)
            if not self._tracker.crowded:
                self._passed_s = frame.time_s
                return self._conclude(presentation, may_pass=True)
        if presentation.overdue:
            return self._conclude(presentation, Flaw.SECOND_FACE if self._tracker.crowded else None)
        return None

    def _conclude(self, presentation: Presentation, reason: str | None = None, *, may_pass: bool = False) -> Verdict:
        self._open, self._in_transaction, self._judged_track = None, False, presentation.track
        self._last = presentation, presentation.conclude(reason, may_pass=may_pass)
        return self._last[1]

    def _guide(self, tracked: TrackedFrame | None) -> Guidance:
        if self._open is None:
            return Guidance.DONE if tracked and tracked.face.track == self._judged_track else Guidance.IDLE
        if tracked is None:
            return Guidance.LOOK_AT_CAMERA
        frame, face = tracked.frame, tracked.face
        if self._watched is None or self._watched[0] != face.track:
            self._watched = face.track, frame.time_s
        if advice := next((ADVICE[flaw] for flaw in tracked.flaws if flaw in ADVICE), None):
            return advice
        if not tracked.has_depth and frame.intrinsics.fx * EYE_DISTANCE_MM / 1000 / face.eye_px < TOO_NEAR_M:
            return Guidance.MOVE_BACK
        wanted = self._open.evidence is None or self._open.evidence.wants_open_mouth
        waited = frame.time_s - self._watched[1] >= PROMPT_AFTER_S
        return Guidance.OPEN_MOUTH if waited and wanted else Guidance.HOLD_STILL
