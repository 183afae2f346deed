"""One presentation, or one transaction from its first frame to its only verdict."""

import logging
from collections import Counter

from facegate.decision.evidence import Evidence
from facegate.decision.policy import Assessment, Policy, finite, nothing_seen
from facegate.decision.verdict import BundleInfo, CaptureLength, Morph, Outcome, Reason, Verdict
from facegate.reference import Reference
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD, WINDOW_FRAMES
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame
from facegate_models.frame import Frame
from facegate_models.morph.fusion import LIVE_PICTURES
from facegate_models.morph.scorer import MorphScorer

log = logging.getLogger(__name__)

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
        self._assessment = nothing_seen(bundle, policy)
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
    def ripe(self) -> bool:
        """Nothing more is needed for a verdict."""
        if self.reference and self.reference.pending:
            return False
        return self._frames >= WINDOW_FRAMES if self.alarmed else not self._assessment.missing

    def add(self, frame: Frame, tracked: TrackedFrame | None) -> None:
        """Counts a frame towards the deadline and, if it has a face, towards the evidence."""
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
        if self.evidence is None or tracked.look != self._look:
            self._assess_the_rest()
            self._look, self.evidence = tracked.look, Evidence(self._bundle, self._policy)
            self._assess(self.evidence)
        self.evidence.add(tracked)
        if self.evidence.due:
            self._assess(self.evidence)

    def _assess(self, evidence: Evidence) -> None:
        """An alarm, once raised, is never assessed away."""
        if self.alarmed:
            evidence.update_guidance()
        else:
            self._assessment = evidence.assess()
            self._alarmed_by = evidence if self._assessment.alarms else None

    def _assess_the_rest(self) -> None:
        if self.evidence and self.evidence.unassessed_frames:
            self._assess(self.evidence)

    def prepare(self) -> None:
        if self.reference and self.reference.face and self.judged and self.judged.frames >= PREPARE_FROM:
            self._scorer.prepare(self.reference.face, self.judged.fusion.pictures)

    def conclude(self, cut_short: str | None = None, *, may_pass: bool = False) -> Verdict:
        """Never raises: a fault in the last measurements is one more reason not to pass."""
        morph = Morph(threshold=THRESHOLD)
        doubts = [cut_short] if cut_short else []
        try:
            self._assess_the_rest()
            morph, morph_doubts = self._morph(cut_short)
            doubts += morph_doubts
        except Exception:
            log.exception("a presentation could not be scored")
            doubts.append(Reason.INTERNAL_FAULT)

        assessment = self._assessment
        if assessment.alarms:
            outcome, reasons = Outcome.ATTACK, [*assessment.alarms, *{Reason.MORPH_SUSPECTED}.intersection(doubts)]
        elif may_pass and self.ripe and not doubts:
            outcome, reasons = Outcome.BONA_FIDE, []
        else:
            outcome, reasons = (
                Outcome.UNDETERMINED,
                [*self._cause_of_loss(cut_short), *doubts, *self._shortcomings(assessment)],
            )
            reasons = reasons or [Reason.FACE_LOST]
        return Verdict(
            outcome=outcome,
            reasons=tuple(dict.fromkeys(reasons)),
            pad=assessment.pad,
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

    def _shortcomings(self, assessment: Assessment) -> list[str]:
        if self.evidence is None:
            return [Reason.NO_FACE] if self._frames else []
        return [*self._flaws_in(TELLING_SHARE), *assessment.missing]

    def _morph(self, cut_short: str | None) -> tuple[Morph, list[str]]:
        """The live face's morph risk is only published. A reference has to be measured and found sound."""
        reference, judged, scorer = self.reference, self.judged, self._scorer
        against = reference.face if reference else None
        pictures, flat = (0, False) if against is None else (LIVE_PICTURES, against.flat)
        face = judged.fusion.result(pictures, flat=flat) if judged else None
        live = None if face is None else finite(self._policy.live_morph_score(scorer.live(face)))
        if reference is None:
            return Morph(live=live, threshold=THRESHOLD), []
        if reference.face is None:
            return Morph(live=live, threshold=THRESHOLD), [] if cut_short else [Reason.REFERENCE_UNREADABLE]

        comparable = scorer.can_compare(reference.face)
        found = scorer.compare(reference.face, face, reference.features) if face and comparable else None
        single, differential = finite(reference.score), finite(found.differential) if found else None
        stranger = found is not None and not found.same_person
        lacks = {
            Reason.MORPH_SUSPECTED: max(single or 0, 0 if stranger else differential or 0) >= THRESHOLD,
            Reason.REFERENCE_MISMATCH: stranger,
            Reason.NO_MATCHER: not comparable,
            Flaw.NO_DEPTH: face is None and self.evidence is not None,
            Reason.INTERNAL_FAULT: single is None or (found is not None and differential is None),
        }
        evidence = found.evidence if found else None
        morph = Morph(live=live, reference=single, differential=differential, threshold=THRESHOLD, evidence=evidence)
        return morph, [reason for reason, lacking in lacks.items() if lacking]
