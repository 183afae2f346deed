"""What a transaction has seen and measured, and what it still lacks."""

from collections import Counter
from collections.abc import Sequence

from facegate.decision.evidence import Evidence
from facegate.decision.policy import Policy, finite, nothing_seen
from facegate.decision.verdict import BundleInfo, CaptureLength, Fault, Morph, Outcome, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, WINDOW_FRAMES
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.quality import Flaw
from facegate_models.frame import Frame
from facegate_models.morph.fusion import LIVE_PICTURES
from facegate_models.morph.scorer import MorphScorer

TELLING_SHARE = 0.2  # a flaw in this many of the frames is worth naming as a reason
MOST = 0.6
PREPARE_FROM = WINDOW_FRAMES - LIVE_PICTURES - 1  # one picture a frame, and no earlier, since better ones replace them


class Presentation:
    def __init__(self, bundle: Bundle, policy: Policy, reference: Reference | None = None) -> None:
        self._bundle, self._policy, self.reference = bundle, policy, reference
        self._scorer = MorphScorer(bundle)
        self.evidence: Evidence | None = None
        """Of the latest look, also once it has ended. An alarm does not stop it growing, since guidance follows it."""
        self._look: int | None = None
        self.assessment = nothing_seen(bundle, policy)
        self._alarmed_by: Evidence | None = None
        self._frames, self._started_s, self.seconds = 0, 0.0, 0.0
        self._faces = self._covered = 0
        self._flaws: Counter[Flaw] = Counter()

    @property
    def overdue(self) -> bool:
        return self.seconds >= self._policy.deadline_s - 1e-6

    @property
    def progress(self) -> float:
        return min(self.seconds / self._policy.deadline_s, 1)

    @property
    def alarmed(self) -> bool:
        return self._alarmed_by is not None

    @property
    def judged(self) -> Evidence | None:
        """What the verdict rests on."""
        return self._alarmed_by or self.evidence

    @property
    def alarmed_long_enough(self) -> bool:
        """An alarm is given no sooner than a pass could be."""
        return self.alarmed and self._frames >= WINDOW_FRAMES

    def complete(self) -> bool:
        """Whether all the frames so far give what a pass needs, and the reference is there."""
        if self.alarmed or self.assessment.missing or (self.reference and self.reference.pending):
            return False
        self.catch_up()
        return not (self.alarmed or self.assessment.missing)

    def add(self, frame: Frame, tracked: TrackedFrame | None, counted: Sequence[TrackedFrame]) -> None:
        """The frame counts towards the deadline. Only those that it has `counted` as this face's are evidence."""
        if self._frames == 0 or frame.time_s < self._started_s:  # a restarted camera has a new clock
            self._started_s = frame.time_s - self.seconds
        self._frames += 1
        self.seconds = (frame.time_s - self._started_s) * self._frames / max(self._frames - 1, 1)
        if tracked is None:
            return
        self._faces += 1
        self._flaws.update(tracked.flaws)
        sound = set(tracked.flaws) <= {Flaw.FACE_CHANGED, Flaw.NO_DEPTH}  # a turn or blur makes the mesh unsure too
        self._covered += Flaw.FACE_COVERED in (tracked.hindrances if sound else tracked.flaws)
        if self.evidence is None or (counted and self._look not in (None, tracked.look)):
            self.catch_up()
            self.evidence = Evidence(self._bundle, self._policy)
            self._assess(self.evidence)
        for one in counted:
            self._look = one.look
            self.evidence.add(one)
        if self.evidence.due:
            self._assess(self.evidence)

    def _assess(self, evidence: Evidence) -> None:
        """An alarm, once raised, is never assessed away."""
        if self.alarmed:
            evidence.update_guidance()
        else:
            self.assessment = evidence.assess()
            self._alarmed_by = evidence if self.assessment.alarms else None

    def catch_up(self) -> None:
        if self.evidence and self.evidence.unassessed_frames:
            self._assess(self.evidence)

    def prepare(self) -> None:
        if self.reference and self.reference.face and self.judged and self.judged.frames >= PREPARE_FROM:
            self._scorer.prepare(self.reference.face, self.judged.fusion.pictures)

    def verdict(self, outcome: Outcome, reasons: Sequence[str], morph: Morph) -> Verdict:
        return Verdict(
            outcome=outcome,
            reasons=tuple(dict.fromkeys(reasons)),
            pad=self.assessment.pad,
            morph=morph,
            capture=CaptureLength(frames=self._frames, seconds=round(self.seconds, 3)),
            bundle=BundleInfo(id=self._bundle.id, trained_on=self._bundle.trained_on),
            lane=self._policy.lane,
            limits=self._policy.limits,
        )

    def _flaws_in(self, share: float) -> list[str]:
        return [flaw for flaw, count in self._flaws.most_common() if count >= share * self._faces]

    def _cause_of_loss(self, cut_short: str | None) -> list[str]:
        """A face that is lost, or seems to change, after a flaw in most of its frames was lost to that flaw.

        The mesh slides about on a mask, so rounding decides whether that is a flaw or a hindrance. Both count.
        """
        changing = cut_short is None and Flaw.FACE_CHANGED in self._flaws_in(TELLING_SHARE)
        if not (changing or cut_short in (Reason.FACE_LOST, Flaw.FACE_CHANGED)):
            return []
        return [*[Flaw.FACE_COVERED] * (self._covered > MOST * self._faces), *self._flaws_in(MOST)]

    def shortcomings(self, cut_short: str | None, doubts: Sequence[str]) -> list[str]:
        """The reasons for a referral, with the true cause first."""
        unseen = [Reason.NO_FACE] * bool(self._frames)
        lacks = [*self._flaws_in(TELLING_SHARE), *self.assessment.missing] if self.evidence else unseen
        return [*self._cause_of_loss(cut_short), *doubts, *lacks] or [Reason.FACE_LOST]

    def morph(self, cut_short: str | None) -> tuple[Morph, list[str]]:
        """The live face's morph risk is only published. A reference has to be measured and found sound."""
        reference, judged, scorer = self.reference, self.judged, self._scorer
        against = reference.face if reference else None
        pictures, flat = (0, False) if against is None else (LIVE_PICTURES, against.flat)
        face = judged.fusion.result(pictures, flat=flat) if judged else None
        live = None if face is None else finite(self._policy.live_morph_score(scorer.live(face)))
        faults: list[str] = [Fault.INTERNAL] * (face is not None and live is None)
        if reference is None or reference.face is None:
            unread = [Reason.REFERENCE_UNREADABLE] * bool(reference and not cut_short)
            return Morph(live=live, threshold=THRESHOLD), [*faults, *unread]

        comparable = scorer.can_compare(reference.face)
        found = scorer.compare(reference.face, face, reference.features) if face and comparable else None
        single, differential = finite(reference.score), finite(found.differential) if found else None
        stranger = found is not None and not found.same_person
        lacks = {
            Reason.MORPH_SUSPECTED: max(single or 0, 0 if stranger else differential or 0) >= THRESHOLD,
            Reason.REFERENCE_MISMATCH: stranger,
            Reason.NO_MATCHER: not comparable,
            Flaw.NO_DEPTH: face is None and self.evidence is not None,
            Fault.INTERNAL: bool(faults) or single is None or (found is not None and differential is None),
        }
        evidence = found.evidence if found else None
        morph = Morph(live=live, reference=single, differential=differential, threshold=THRESHOLD, evidence=evidence)
        return morph, [reason for reason, lacking in lacks.items() if lacking]
