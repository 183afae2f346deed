"""Whether a frame shows the face well enough to be judged. It looks at the capture, never at what was captured."""

from enum import StrEnum

import cv2

from facegate_models.face.landmarks import CHIN
from facegate_models.face.tracker import Face
from facegate_models.frame import Intrinsics

MIN_EYE_PX = 36  # 40 is enough, and the mesh's estimate wavers
MAX_YAW_DEG, MAX_PITCH_DEG = 40, 30
MIN_GREY, MAX_GREY = 16, 240
MIN_SHARPNESS = 0.07  # detail at 2 mm against contrast; a 40-pixel face at half its resolution has twice this
MIN_DEPTH_FILL = 0.6
EXTREMES = [9, 33, 263, 205, 425, CHIN]
INNER_FACE = (slice(20, 76), slice(26, 70))  # of the thumbnail


class Flaw(StrEnum):
    SECOND_FACE = "second_face"
    FACE_CHANGED = "face_changed"
    NO_DEPTH = "no_depth"
    FACE_TOO_SMALL = "face_too_small"
    FACE_CUT_OFF = "face_cut_off"
    BAD_POSE = "bad_pose"
    BAD_EXPOSURE = "bad_exposure"
    BLURRED = "blurred"


def sharpness(face: Face) -> tuple[float, float]:
    """Fine detail against contrast, and the mean grey level."""
    grey = cv2.cvtColor(face.thumbnail[INNER_FACE], cv2.COLOR_RGB2GRAY)
    mean, contrast = cv2.meanStdDev(grey)
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1]
    return float(detail.item() / (contrast.item() + 1e-3) / 4), float(mean.item())


def picture_flaws(face: Face, camera: Intrinsics) -> tuple[Flaw, ...]:
    sharp, grey = sharpness(face)
    extremes = face.landmarks[EXTREMES, :2]
    found = {
        Flaw.FACE_TOO_SMALL: face.eye_px < MIN_EYE_PX,
        Flaw.FACE_CUT_OFF: extremes.min() < 0 or (extremes >= (camera.width, camera.height)).any(),
        Flaw.BAD_POSE: abs(face.yaw_deg) > MAX_YAW_DEG or abs(face.pitch_deg) > MAX_PITCH_DEG,
        Flaw.BAD_EXPOSURE: not MIN_GREY <= grey <= MAX_GREY,
        Flaw.BLURRED: sharp < MIN_SHARPNESS,
    }
    return tuple(flaw for flaw, present in found.items() if present)
