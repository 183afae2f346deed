"""The core that every command drives: frames in, guidance and verdicts out. It does no I/O and reads no clock."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from facegate.decision.evidence import Explanation
from facegate.decision.guidance import advice
from facegate.decision.policy import Policy
from facegate.decision.transaction import State, Transaction
from facegate.decision.verdict import Guidance, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.face.identity import Claim, TrackedFrame
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame

__all__ = ["Gate", "Policy", "Step"]


@dataclass(frozen=True)
class Step:
    guidance: Guidance
    verdict: Verdict | None
    tracked: TrackedFrame | None
    track: int | None
    """The number of the person at the gate, which outlasts a moment out of sight."""
    progress: float | None = None
    """The share of the time to the deadline that has gone, while someone is being prompted."""

    @property
    def instructs(self) -> bool:
        """Whether its guidance asks something of a traveller."""
        return self.guidance not in (Guidance.IDLE, Guidance.DONE)


class Gate:
    """Free-running, each person gets a transaction and one verdict. Otherwise each `begin` does."""

    def __init__(self, bundle: Bundle, policy: Policy | None = None, *, free_running: bool = True) -> None:
        self._bundle, self.policy, self._free_running = bundle, policy or Policy(), free_running
        self.nearest_m: float | None = None
        """The least distance at which the camera gives depth, if it is known. Only guidance uses it."""
        self._stream = FaceStream(bundle.engine)
        self.transaction: Transaction | None = None
        """The latest."""
        self._explanation: Explanation | None = None
        self._reference: Reference | None = None
        self._track: int | None = None  # that is being judged, or was last
        self._track_since_s = -math.inf

    def begin(self, reference: Reference | None = None, policy: Policy | None = None, hold_s: float = 0) -> Transaction:
        """Its deadline counts from the next frame. `policy` replaces the gate's own for it."""
        if self.transaction and self.transaction.state in (State.OPEN, State.STANDING):
            raise RuntimeError("close the last transaction first, or nobody would hear how it ended")
        self._stream.reset()
        self.transaction = Transaction(self._bundle, policy or self.policy, reference, reserved=True, hold_s=hold_s)
        self._track = self._explanation = None  # which lets go of the last traveller's face
        return self.transaction

    def step(self, frame: Frame) -> Step:
        current, stream, owed = self.transaction, self._stream, self._owed
        evidence = current.presentation.evidence if current and current.prompting else None
        claim = current.claim if current else Claim.NONE
        watch_mouth = evidence is not None and evidence.watches_mouth
        tracked = stream.update(frame, claim, watch_mouth=watch_mouth, guard=claim is Claim.LOOK)
        if stream.track != self._track and not (current and current.reserved and claim is not Claim.NONE):
            if current and (current.prompting or current.state is State.STANDING):
                current.stop(Flaw.FACE_CHANGED if tracked else Reason.FACE_LOST)
            if self._free_running and tracked:
                self.transaction = current = Transaction(self._bundle, self.policy, self._reference)
        if current and current.prompting and tracked and stream.track != self._track:
            self._track, self._track_since_s = stream.track, frame.time_s
        if current:
            current.see(frame, tracked, stream)
        progress = current.presentation.progress if current and current.prompting else None
        return Step(self._guide(frame, tracked), self._verdict_of(owed), tracked, stream.track, progress)

    def prepare(self) -> None:
        """Does a few milliseconds of the coming verdict's work. Called between frames, it makes that come sooner.

        No verdict changes. Some of the work is wasted, so it only pays where someone is waiting.
        """
        if owed := self._owed:
            owed.presentation.prepare()

    def close(self, reason: str | None) -> Verdict | None:
        """Ends what is open with no pass. Without a reason, time has simply run out; with one, the track ends too."""
        owed = self._owed
        if self.transaction and reason:
            self.transaction.stop(reason)
        elif self.transaction:
            self.transaction.time_out()
        if reason:
            self._stream.reset()
        return self._verdict_of(owed)

    def finish(self) -> Verdict | None:
        """At the end of a recording. One that showed no face gets a verdict too."""
        if self.transaction:
            return self.close(None)
        self.transaction = self.refusal(Reason.NO_FACE)
        return self.transaction.verdict

    def judge(self, frames: Iterable[Frame], reference: Reference | None = None) -> Iterator[Verdict]:
        """Each presentation's verdict in one whole recording. Use a new gate for each."""
        self._reference = reference
        for frame in frames:
            if verdict := self.step(frame).verdict:
                yield verdict
        if verdict := self.finish():
            yield verdict

    def refusal(self, reason: str) -> Transaction:
        """One that ended before it began. The open one goes on."""
        (refused := Transaction(self._bundle, self.policy)).stop(reason)
        return refused

    def explain(self) -> Explanation:
        """What the last verdict was drawn from. Raises LookupError if it saw no face."""
        if self._explanation is None:
            raise LookupError("no face has been judged")
        return self._explanation

    @property
    def _owed(self) -> Transaction | None:
        return self.transaction if self.transaction and self.transaction.state is State.OPEN else None

    def _verdict_of(self, owed: Transaction | None) -> Verdict | None:
        if owed is None or owed.verdict is None:
            return None
        judged = owed.presentation.judged
        self._explanation = Explanation(owed.verdict, judged) if judged else None
        return owed.verdict

    def _guide(self, frame: Frame, tracked: TrackedFrame | None) -> Guidance:
        if self.transaction and self.transaction.held:
            return Guidance.HOLD_STILL if tracked and tracked.confirmed else Guidance.LOOK_AT_CAMERA
        if not (self.transaction and self.transaction.prompting):
            return Guidance.DONE if self._track and self._stream.track == self._track else Guidance.IDLE
        if tracked is None or self._stream.identity.stranger_frames:
            return Guidance.LOOK_AT_CAMERA
        return advice(
            tracked, self.transaction.presentation.evidence, frame.time_s - self._track_since_s, self.nearest_m
        )
