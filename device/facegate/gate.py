"""The core that every command drives: frames in, guidance and verdicts out. It does no I/O and reads no clock."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from facegate.decision.evidence import Explanation
from facegate.decision.guidance import capture_advice
from facegate.decision.holder import Holder
from facegate.decision.policy import Policy
from facegate.decision.presentation import Presentation
from facegate.decision.verdict import Guidance, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import FaceStream, TrackedFrame
from facegate_models.face.tracker import CROWD_EVERY_S
from facegate_models.frame import Array, Frame

__all__ = ["Gate", "Policy", "Step"]

PROMPT_AFTER_S = 1.0  # whoever talks needs no prompt; the mouth comes first, since a pulse needs stillness
GUARD_S, GUARD_EVERY_S = 2.0, 0.3  # while a pass can open a door, a second face must be noticed quickly


@dataclass(frozen=True)
class Step:
    guidance: Guidance
    verdict: Verdict | None
    tracked: TrackedFrame | None
    track: int | None
    """The number of the person at the gate, which outlasts a moment out of sight."""
    progress: float | None = None
    """The share of the time to the deadline that has gone, while someone is being prompted."""

    def withdrawal(self, look: int | None) -> str | None:
        """Why a pass that was given to this look no longer holds, if it does not."""
        if self.tracked is None:
            return Reason.FACE_LOST
        if self.tracked.look != look or Flaw.FACE_CHANGED in self.tracked.flaws:
            return Flaw.FACE_CHANGED
        return Flaw.SECOND_FACE if Flaw.SECOND_FACE in self.tracked.flaws else None


class Gate:
    """Free-running, each person gets one verdict. Otherwise each `begin` does."""

    def __init__(self, bundle: Bundle, policy: Policy | None = None, *, free_running: bool = True) -> None:
        self._bundle, self._policy, self._free_running = bundle, policy or Policy(), free_running
        self.nearest_m: float | None = None
        """The least distance at which the camera gives depth, if it is known. Only guidance uses it."""
        self._stream = FaceStream(bundle.engine)
        self._tracker = self._stream.tracker
        self._open: Presentation | None = None
        """It stays open after an `attack` verdict, so that the traveller is prompted like anyone who has not passed."""
        self._last: tuple[Presentation, Verdict] | None = None
        self._reference: Reference | None = None
        self._holder: Holder | None = None  # only in a transaction
        self._track: int | None = None  # that is being judged, or was last
        self._track_since_s = self._passed_s = -math.inf

    @property
    def _verdict_owed(self) -> bool:
        return self._open is not None and not (self._last and self._last[0] is self._open)

    def begin(self, reference: Reference | None = None, policy: Policy | None = None) -> None:
        """Opens a transaction, whose deadline counts from the next frame. `policy` replaces the gate's own for it."""
        if self._verdict_owed:
            raise RuntimeError("close the open presentation first, or it would get no verdict")
        self._open = Presentation(self._bundle, policy or self._policy, reference)
        self._holder, self._track, self._last = Holder(), None, None  # which lets go of the last traveller's face

    def supply(self, reference: Reference) -> None:
        """Gives the open transaction the reference that it began by awaiting."""
        if self._open:
            self._open.reference = reference

    def step(self, frame: Frame) -> Step:
        evidence = self._open.evidence if self._open else None
        self._tracker.watch_mouth = evidence is not None and evidence.watches_mouth
        self._tracker.crowd_every_s = GUARD_EVERY_S if frame.time_s - self._passed_s < GUARD_S else CROWD_EVERY_S
        counted = tracked = self._stream.update(frame)
        track, verdict = self._stream.track, None
        if self._holder is None and track != self._track:
            verdict = self._end(Flaw.FACE_CHANGED if tracked else Reason.FACE_LOST)
            if self._free_running and tracked:
                self._open = Presentation(self._bundle, self._policy, self._reference)
        if self._open and tracked and track != self._track:
            self._track, self._track_since_s = track, frame.time_s
        if self._holder and tracked and not self._holder.admits(self._stream.continuity, flawless=not tracked.flaws):
            counted = None
        if presentation := self._open:
            presentation.add(frame, counted)
            verdict = verdict or self._decide(presentation, frame, counted)
        return Step(self._guide(counted), verdict, tracked, track, self._open.progress if self._open else None)

    def prepare(self) -> None:
        """Does a few milliseconds of the coming verdict's work. Called between frames, it makes that come sooner.

        No verdict changes. Some of the work is wasted, so it only pays where someone is waiting.
        """
        if self._open and self._verdict_owed:
            self._open.prepare()

    def close(self, reason: Reason | None) -> Verdict | None:
        """Ends what is open with no pass. Without a reason, time has simply run out; with one, the track ends too."""
        verdict = self._end(reason or self._hindrance)
        if reason:
            self._stream.reset()
        return verdict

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

    def refuse(self, reason: Reason, policy: Policy | None = None) -> Verdict:
        return Presentation(self._bundle, policy or self._policy).conclude(reason)

    def portrait(self) -> Array | None:
        """The face of the last verdict, in RGB."""
        return self._last[0].judged.portrait() if self._last and self._last[0].judged else None

    def explain(self) -> Explanation:
        """What the last verdict was drawn from. Raises LookupError if it saw no face."""
        if self._last is None or self._last[0].judged is None:
            raise LookupError("no face has been judged")
        return Explanation(self._last[1], self._last[0].judged)

    @property
    def _hindrance(self) -> Flaw | None:
        """What stands in the way of a pass, whatever the evidence."""
        if self._holder and self._holder.displaced:
            return Flaw.FACE_CHANGED
        return Flaw.SECOND_FACE if self._tracker.crowded else None

    def _decide(self, presentation: Presentation, frame: Frame, tracked: TrackedFrame | None) -> Verdict | None:
        if presentation.ripe and not presentation.alarmed and tracked and tracked.confirmed and not tracked.flaws:
            self._tracker.look_for_crowd(frame)
            if not self._tracker.crowded:
                self._passed_s = frame.time_s
                return self._end(may_pass=True)
        if presentation.overdue or (self._holder and self._holder.replaced):
            return self._end(self._hindrance)
        return self._conclude() if presentation.ripe and presentation.alarmed else None

    def _conclude(self, reason: str | None = None, *, may_pass: bool = False) -> Verdict | None:
        if self._open is None or not self._verdict_owed:
            return None
        self._last = self._open, self._open.conclude(reason, may_pass=may_pass)
        return self._last[1]

    def _end(self, reason: str | None = None, *, may_pass: bool = False) -> Verdict | None:
        verdict = self._conclude(reason, may_pass=may_pass)
        self._open = self._holder = None
        return verdict

    def _guide(self, tracked: TrackedFrame | None) -> Guidance:
        if self._open is None:
            return Guidance.DONE if self._track and self._stream.track == self._track else Guidance.IDLE
        if tracked is None:
            return Guidance.LOOK_AT_CAMERA
        if advice := capture_advice(tracked, self.nearest_m):
            return advice
        evidence = self._open.evidence
        wanted = evidence is None or evidence.wants_open_mouth
        if not wanted and evidence and evidence.wants_bare_brow:
            return Guidance.UNCOVER_BROW
        waited = tracked.frame.time_s - self._track_since_s >= PROMPT_AFTER_S
        return Guidance.OPEN_MOUTH if waited and wanted else Guidance.HOLD_STILL
