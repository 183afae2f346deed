"""The portrait and the 3D face of someone who passes."""

import io
from dataclasses import asdict, replace

from PIL import Image

from facegate.decision.verdict import EnrolledFace, JudgedPortrait, Quality, Reason
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate_models.face.passport import BestFrames, portrait_window
from facegate_models.face.portrait_quality import portrait_quality
from facegate_models.face.quality import Flaw
from facegate_models.morph.fusion import FaceFusion

MIN_FIT_FRAMES = 3  # fewer would leave a camera's depth noise in the 3D face
JPEG_QUALITY = 95


def _fusion(best: BestFrames) -> FaceFusion:
    return FaceFusion((one.frame, one.face.landmarks) for one in best.fit)


def enrolment_lacks(best: BestFrames) -> tuple[str, ...]:
    if len(best.fit) < MIN_FIT_FRAMES:
        return tuple(unfit for unfit, _ in best.unfit.most_common(1)) or (Reason.TOO_FEW_FRAMES,)
    return () if _fusion(best).result() else (Flaw.NO_DEPTH,)


def judged_portrait(best: BestFrames) -> JudgedPortrait:
    """Of the best frame that is fit for a passport, or else of the best."""
    tracked = (best.fit or best.frames)[0]
    window, jpeg = portrait_window(tracked), io.BytesIO()
    Image.fromarray(window.cut(tracked.frame.color)).save(jpeg, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")
    components = portrait_quality(tracked.face, tracked.quality, window.size[1])
    quality = Quality.model_validate({name: asdict(component) for name, component in components.items()})
    return JudgedPortrait(jpeg=jpeg.getvalue(), quality=quality)


def enrolled_face(best: BestFrames, portrait: JudgedPortrait) -> EnrolledFace:
    fused = (fusion := _fusion(best)).result()
    assert fused, "the pass is withheld without it"
    scan = Scan.of(fused)
    return EnrolledFace(**dict(portrait), ply=write_ply(replace(scan, points=scan.points * fusion.true_size())))
