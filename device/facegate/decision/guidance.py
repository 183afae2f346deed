"""What the traveller is told. It follows the capture and the clock, and never a score or an alarm."""

from facegate.decision.evidence import Evidence
from facegate.decision.verdict import FacePlace, Guidance
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import EYE_DISTANCE_MM
from facegate_models.face.passport import HEIGHTS_MM, Unfit, unfitness
from facegate_models.face.quality import Flaw
from facegate_models.geometry.fits import scale_of

PROMPT_AFTER_S = 1.0  # whoever talks needs no prompt; the mouth comes first, since a pulse needs stillness
TOO_NEAR_M = 0.4  # most depth cameras are blind inside this
WANTED_DISTANCE_M, WANTED_EYE_PX = 0.6, 50  # whichever is nearer
MARK_BEYOND_NEAREST_M = 0.05  # of the floor mark, beyond the least distance of a camera that names one
ADVICE = {
    Flaw.SECOND_FACE: Guidance.ONE_AT_A_TIME,
    Flaw.FACE_TOO_SMALL: Guidance.MOVE_CLOSER,
    Flaw.FACE_CUT_OFF: Guidance.CENTRE_FACE,
    Flaw.BAD_POSE: Guidance.LOOK_AT_CAMERA,
    Flaw.FACE_COVERED: Guidance.REMOVE_COVERING,
    Flaw.BLURRED: Guidance.HOLD_STILL,
}


def face_place(tracked: TrackedFrame, nearest_m: float | None = None) -> FacePlace:
    camera, (left, top, right, bottom) = tracked.frame.intrinsics, tracked.face.box
    x, y = 1 - (left + right) / camera.width, (top + bottom) / camera.height - 1
    wanted_px = max(camera.fx * EYE_DISTANCE_MM / 1000 / WANTED_DISTANCE_M, WANTED_EYE_PX)
    wanted_px = min(wanted_px, camera.fx * EYE_DISTANCE_MM / 1000 / ((nearest_m or 0) + MARK_BEYOND_NEAREST_M))
    x, y, size = min(max(x, -1), 1), min(max(y, -1), 1), min(tracked.face.eye_px / wanted_px, 4)
    return FacePlace(x=round(x, 2), y=round(y, 2), size=round(size, 2))


def _capture_advice(tracked: TrackedFrame, nearest_m: float | None = None) -> Guidance | None:
    """What would put this frame's flaws right, if the traveller can."""
    if remedy := next((ADVICE[flaw] for flaw in tracked.flaws if flaw in ADVICE), None):
        return remedy
    distance_m = tracked.frame.intrinsics.fx * EYE_DISTANCE_MM / 1000 / tracked.face.eye_px
    return (
        Guidance.MOVE_BACK
        if not tracked.has_depth and distance_m < max(TOO_NEAR_M, (nearest_m or 0) + MARK_BEYOND_NEAREST_M)
        else None
    )


def _portrait_advice(tracked: TrackedFrame) -> Guidance:
    """A portrait needs more room around the head, and a straighter head, than a pass does."""
    unfit = unfitness(tracked)
    if Unfit.CUT_OFF in unfit:
        too_near = HEIGHTS_MM[0] * scale_of(tracked.face.to_image) > tracked.frame.intrinsics.height
        return Guidance.MOVE_BACK if too_near else Guidance.CENTRE_FACE
    return Guidance.LOOK_AT_CAMERA if Unfit.TURNED in unfit else Guidance.HOLD_STILL


def advice(tracked: TrackedFrame, evidence: Evidence | None, there_s: float, nearest_m: float | None) -> Guidance:
    """For someone who has been `there_s` at the gate."""
    if (remedy := _capture_advice(tracked, nearest_m)) or evidence is None:
        return remedy or Guidance.HOLD_STILL
    if any(cue.wants_open_mouth for cue in evidence.awaited):
        if there_s >= PROMPT_AFTER_S:
            return Guidance.OPEN_MOUTH
    elif any(cue.wants_bare_brow for cue in evidence.awaited):
        return Guidance.UNCOVER_BROW
    return _portrait_advice(tracked) if evidence.policy.enrol else Guidance.HOLD_STILL
