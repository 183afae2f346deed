"""What the traveller is told. It follows the capture and the clock, and never a score or an alarm."""

from facegate.decision.verdict import FacePlace, Guidance
from facegate_models.face.landmarks import EYE_DISTANCE_MM
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame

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


def capture_advice(tracked: TrackedFrame, nearest_m: float | None = None) -> Guidance | None:
    """What would put this frame's flaws right, if the traveller can."""
    if advice := next((ADVICE[flaw] for flaw in tracked.flaws if flaw in ADVICE), None):
        return advice
    distance_m = tracked.frame.intrinsics.fx * EYE_DISTANCE_MM / 1000 / tracked.face.eye_px
    return (
        Guidance.MOVE_BACK
        if not tracked.has_depth and distance_m < max(TOO_NEAR_M, (nearest_m or 0) + MARK_BEYOND_NEAREST_M)
        else None
    )
