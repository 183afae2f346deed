"""One attempt at the gate, from its first frame to the end of its pass. Nothing outside it changes an outcome."""

import hashlib
import logging
import math
from enum import Enum, auto

from facegate.decision.policy import Policy
from facegate.decision.portrait import enrolled_face, judged_portrait
from facegate.decision.presentation import Presentation
from facegate.decision.verdict import EnrolledFace, Fault, JudgedPortrait, Morph, Outcome, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD
from facegate_models.cues.relief import has_relief
from facegate_models.face.identity import PATIENCE_S, Claim, TrackedFrame
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame

STRANGER_FRAMES = 60  # flawless ones, which leaves a returning traveller time to face the camera
MAX_UNSEEN_S = 3.0  # of a held pass, whose traveller may glance at the door or at their passport
ENROL_AFTER_S = 0.5  # covers a look for a second face, and is over before anyone who sees "done" has left

log = logging.getLogger(__name__)


class State(Enum):
    OPEN = auto()
    DECIDED = auto()
    """Nobody has been told yet, so a fault can still take the pass away."""
    REFERRED = auto()
    """It was issued with no pass."""
    STANDING = auto()
    COMMITTED = auto()
    WITHDRAWN = auto()
    EXPIRED = auto()


class Transaction:
    """It does no I/O and reads no clock. A `reserved` one belongs to the first person whom it sees."""

    def __init__(
        self,
        bundle: Bundle,
        policy: Policy,
        reference: Reference | None = None,
        *,
        reserved: bool = False,
        hold_s: float = 0,
    ) -> None:
        self.policy, self.reserved, self.presentation = policy, reserved, Presentation(bundle, policy, reference)
        self.state, self.hold_s = State.OPEN, hold_s
        self.reference_sha256: str | None = None
        self.commit_asked = self._seen_for_commit = False
        self.verdict: Verdict | None = None
        """Once it has been issued, it never changes."""
        self.withdrawn_for: str | None = None
        self.portrait: JudgedPortrait | None = None
        """Of a pass, if the policy asks for one."""
        self.prompting = True
        """This outlasts an `attack`, so that the traveller is prompted like anyone else who has not passed."""
        self._hindrance: Flaw | None = None
        self._track: int | None = None
        self._passed_s = self._confirmed_s = self._seen_s = self._expires_s = -math.inf

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.outcome == Outcome.BONA_FIDE

    @property
    def held(self) -> bool:
        return self.state is State.STANDING and self.hold_s > 0

    @property
    def awaits_reference(self) -> bool:
        """Its document has not even arrived."""
        reference = self.presentation.reference
        return self.state is State.OPEN and reference is not None and reference.pending and not self.reference_sha256

    @property
    def may_commit(self) -> bool:
        """The latest frame came after the door asked, and shows the face that passed, alone."""
        return self.state is State.STANDING and self._seen_for_commit

    @property
    def claim(self) -> Claim:
        if self.state is State.STANDING:
            return Claim.LOOK
        return Claim.PERSON if self.reserved and self.prompting else Claim.NONE

    def see(self, frame: Frame, tracked: TrackedFrame | None, stream: FaceStream) -> None:
        """Takes what the stream has just made of a frame."""
        if self.state is State.STANDING:
            self._watch(frame, tracked, stream)
        elif self.prompting:
            self._gather(frame, tracked, stream)

    def _gather(self, frame: Frame, tracked: TrackedFrame | None, stream: FaceStream) -> None:
        presentation, strangers = self.presentation, stream.identity.stranger_frames
        presentation.add(frame, None if strangers else tracked, stream.identity.counted)
        if tracked and tracked.confirmed and not tracked.flaws and presentation.complete() and stream.alone(frame):
            self._track, self._passed_s, self._confirmed_s = stream.track, frame.time_s, frame.time_s
            self._decide(None, may_pass=True)
            self.prompting = False
        self._hindrance = Flaw.FACE_CHANGED if strangers else Flaw.SECOND_FACE if stream.tracker.crowded else None
        if presentation.overdue or strangers >= STRANGER_FRAMES:
            self.time_out()
        elif presentation.alarmed_long_enough:
            self._decide(None)

    def _watch(self, frame: Frame, tracked: TrackedFrame | None, stream: FaceStream) -> None:
        """A door may open at any moment on a pass that is not held, so any break withdraws that at once."""
        trouble = next(iter(tracked.flaws), None) if tracked else Reason.FACE_LOST
        sound = tracked is not None and tracked.confirmed and not trouble
        if tracked and sound and (self.held or self.commit_asked):
            sound = (self.commit_asked or tracked.face.fresh) and has_relief(tracked)
        self._seen_s, self._confirmed_s = frame.time_s, frame.time_s if sound else self._confirmed_s
        self._seen_for_commit = sound and self.commit_asked and stream.alone(frame)
        if stream.track != self._track or stream.identity.stranger_frames:
            self.overrule(Flaw.FACE_CHANGED if tracked else Reason.FACE_LOST)
        elif stream.tracker.crowded:
            self.overrule(Flaw.SECOND_FACE)
        elif trouble and not self.held and not (tracked and tracked.usable):
            self.overrule(trouble)
        elif frame.time_s - self._confirmed_s > (MAX_UNSEEN_S if self.held else PATIENCE_S):
            self.overrule(trouble or Flaw.FACE_CHANGED)

    def _decide(self, cut_short: str | None, *, may_pass: bool = False) -> None:
        """Never raises: a fault in the last measurements is one more reason not to pass."""
        if self.state is not State.OPEN:
            return
        presentation, morph, doubts = self.presentation, Morph(threshold=THRESHOLD), [cut_short] if cut_short else []
        try:
            presentation.catch_up()
            morph, morph_doubts = presentation.morph(cut_short)
            doubts += morph_doubts
            if may_pass and not doubts and presentation.evidence and (self.policy.portrait or self.policy.enrol):
                self.portrait = judged_portrait(presentation.evidence.best)
        except Exception:
            log.exception("a presentation could not be scored")
            doubts.append(Fault.INTERNAL)
        if alarms := presentation.assessment.alarms:
            outcome, reasons = Outcome.ATTACK, [*alarms, *{Reason.MORPH_SUSPECTED}.intersection(doubts)]
        elif may_pass and not doubts:
            outcome, reasons = Outcome.BONA_FIDE, []
        else:
            outcome, reasons = Outcome.UNDETERMINED, presentation.shortcomings(cut_short, doubts)
        self.state = State.DECIDED
        self.verdict = presentation.verdict(outcome, reasons, morph).model_copy(
            update={
                "hold_s": self.hold_s,
                "portrait_sha256": self.portrait and hashlib.sha256(self.portrait.jpeg).hexdigest(),
                "reference_sha256": self.reference_sha256,
            }
        )

    def overrule(self, reason: str) -> None:
        """Adds a reason against a verdict that has not been issued, or withdraws a pass that has. An alarm stands."""
        if self.state is State.STANDING:
            self.state, self.withdrawn_for = State.WITHDRAWN, reason
        elif self.state is State.DECIDED and self.verdict:
            self.verdict = self.verdict.without_pass(reason).model_copy(update={"portrait_sha256": None})
            self.portrait = None

    def stop(self, reason: str) -> None:
        """Ends it with no pass, however far it has come."""
        self.overrule(reason)
        self._decide(reason)
        self.prompting = False

    def time_out(self) -> None:
        """The deadline has come, or the recording has ended."""
        self._decide(self._hindrance or (Reason.REFERENCE_MISSING if self.awaits_reference else None))
        self.prompting = False

    def issue(self, expires_s: float) -> None:
        """The verdict has been made known. A pass stands until then, by the clock that `tick` is given."""
        if self.state is State.DECIDED:
            self.state, self._expires_s = State.STANDING if self.passed else State.REFERRED, expires_s

    def ask_to_commit(self) -> None:
        self.commit_asked = True

    def commit(self) -> None:
        """The door opens, so the pass is used up, and nothing withdraws it."""
        if self.may_commit:
            self.state = State.COMMITTED

    def tick(self, now_s: float) -> None:
        if self.state is State.STANDING and now_s >= self._expires_s:
            self.state = State.EXPIRED

    def enrolment(self, *, at_once: bool = False) -> EnrolledFace | None:
        """The face, once its pass has stood for long enough, or is about to be committed."""
        at_once |= self.may_commit
        due = self.state is State.STANDING and (at_once or self._seen_s - self._passed_s >= ENROL_AFTER_S)
        evidence = self.presentation.evidence
        return (
            enrolled_face(evidence.best, self.portrait)
            if due and self.policy.enrol and evidence and self.portrait
            else None
        )
