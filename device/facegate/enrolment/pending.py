"""From a pass to the enrolment that it earns by standing."""

import io
from dataclasses import asdict, replace

from PIL import Image

from facegate.decision.verdict import Outcome
from facegate.enrolment.cue import EnrolmentCue
from facegate.gate import Gate, Step
from facegate.messaging.messages import EnrolledFace, Quality
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate_models.face.passport import passport_window
from facegate_models.face.portrait_quality import portrait_quality

STANDING_S = 0.5  # covers a look for a second face, and is over before anyone who sees "done" has left
JPEG_QUALITY = 95


class PendingEnrolment:
    """Drop it if the pass is withdrawn before it is `due`."""

    def __init__(self, cue: EnrolmentCue, passed_s: float) -> None:
        self._cue, self._passed_s = cue, passed_s

    @classmethod
    def after(cls, gate: Gate, step: Step) -> "PendingEnrolment | None":
        """None unless this step gave a pass under an `enrolling` policy."""
        if step.verdict is None or step.verdict.outcome != Outcome.BONA_FIDE or step.tracked is None:
            return None
        cues = [cue for cue in gate.explain().evidence.cues if isinstance(cue, EnrolmentCue)]
        return cls(cues[0], step.tracked.frame.time_s) if cues else None

    def due(self, step: Step) -> bool:
        return step.tracked is not None and step.tracked.frame.time_s - self._passed_s >= STANDING_S

    def face(self) -> EnrolledFace:
        best, fusion = self._cue.frames[0], self._cue.fusion()
        window, fused = passport_window(best), fusion.result()
        assert window and fused, "the cue withholds the pass without them"
        Image.fromarray(window.cut(best.frame.color)).save(
            jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4"
        )
        scan, quality = Scan.of(fused), portrait_quality(best.face, window.size[1])
        return EnrolledFace(
            jpeg=jpeg.getvalue(),
            ply=write_ply(replace(scan, points=scan.points * fusion.true_size())),
            quality=Quality.model_validate({name: asdict(component) for name, component in quality.items()}),
        )
