"""Whether a frame shows the face well enough to be judged. It looks at the capture, never at what was captured."""

import math
from collections import deque
from enum import StrEnum

import cv2
import numpy as np

from facegate_models.face.covering import colors_at_landmarks, is_covered, mouth_is_bare
from facegate_models.face.landmarks import CHIN
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame

MIN_EYE_PX = 36  # 40 is enough, and the mesh's estimate wavers
MAX_YAW_DEG, MAX_PITCH_DEG = 40, 30
MAX_ROLL_DEG = 60  # no traveller leans this far, so it is the camera that is turned
MIN_GREY, MAX_GREY = 16, 240
MIN_SHARPNESS = 0.07  # detail at 2 mm against contrast; a 40-pixel face at half its resolution has twice this
MIN_DEPTH_FILL = 0.6
MIN_HUE_SPREAD = 0.8  # grey levels; rounding and compression leave a one-colour picture less
MIN_PRESENCE, CLEAR_PRESENCE = 7, 12  # the mesh gives a bare face over 15, a beard over 7, and a mask mostly less
HEADWEAR_PRESENCE = 5  # a scarf or a turban lowers it too, so a face whose mouth is plainly bare gets this much back
EXTREMES = [9, 33, 263, 205, 425, CHIN]
INNER_FACE = np.s_[20:76, 26:70]  # of the thumbnail
HALVES = np.s_[20:76, 26:44], np.s_[20:76, 52:70]

# Past these a frame still counts, but it is too poor to support most alarms.
MAX_CLIPPED = 0.25  # the share of the face with a channel at its top
MAX_SIDE_RATIO = 0.75  # in log grey levels between the cheeks; ordinary side light stays under 0.7
MAX_NOISE_LEVELS, MAX_NOISE_SHARE = 3.0, 0.022  # both: in grey levels, and as a share of the skin's level
MAX_FLICKER = 0.02  # of the brightness, from one frame to the next; motion gives under 0.01
FLICKER_FRAMES = 15
LEFT_SKIN, RIGHT_SKIN = [50, 205, 101, 108], [280, 425, 330, 337]
SMOOTH_SKIN, SMOOTH_PATCH_MM = [50, 280, 151], 8
SECOND_DIFFERENCE = np.outer([1, -2, 1], [1, -2, 1]).astype(np.float32) / 6  # keeps white noise (Immerkaer, 1996)


class Flaw(StrEnum):
    SECOND_FACE = "second_face"
    FACE_CHANGED = "face_changed"
    NO_DEPTH = "no_depth"
    CAMERA_ROTATED = "camera_rotated"
    NO_COLOUR = "no_colour"
    FACE_TOO_SMALL = "face_too_small"
    FACE_CUT_OFF = "face_cut_off"
    BAD_POSE = "bad_pose"
    BAD_EXPOSURE = "bad_exposure"
    BLURRED = "blurred"
    FACE_COVERED = "face_covered"
    NOISY_PICTURE = "noisy_picture"
    FLICKER = "flicker"
    UNEVEN_LIGHT = "uneven_light"


def sharpness(face: Face, part: tuple[slice, slice] = INNER_FACE) -> tuple[float, float]:
    """Fine detail against contrast, and the mean grey level."""
    grey = cv2.cvtColor(face.thumbnail[part], cv2.COLOR_RGB2GRAY)
    mean, contrast = cv2.meanStdDev(grey)
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1]
    return float(detail.item() / (contrast.item() + 1e-3) / 4), float(mean.item())


def has_colour(color: Array) -> bool:
    """False for a grey or an evenly tinted picture, whose colours all lie on one line."""
    step = max(min(color.shape[:2]) // 24, 1)
    variances = np.linalg.eigvalsh(np.cov(color[::step, ::step].reshape(-1, 3).T))
    return bool(variances[1] > MIN_HUE_SPREAD**2)


def is_noisy(frame: Frame, face: Face) -> bool:
    """On the smoothest of three patches of skin, since stubble and pores are no noise."""
    side = min(max(round(2 * SMOOTH_PATCH_MM * face.eye_px / 63), 10), 24)
    for centre in face.landmarks[SMOOTH_SKIN, :2].tolist():
        patch = cv2.getRectSubPix(frame.color, (side, side), np.rint(centre) + (side + 1) % 2 / 2)
        grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
        noise = math.sqrt(math.pi / 2) * np.abs(cv2.filter2D(grey, cv2.CV_32F, SECOND_DIFFERENCE)[1:-1, 1:-1]).mean()
        if noise < max(MAX_NOISE_LEVELS, MAX_NOISE_SHARE * grey.mean()):
            return False
    return True


def picture_flaws(frame: Frame, face: Face) -> tuple[tuple[Flaw, ...], tuple[Flaw, ...]]:
    """Those that make the frame unusable, and those that only hinder."""
    colors, extremes = colors_at_landmarks(face), face.landmarks[EXTREMES, :2]
    side = float(colors[RIGHT_SKIN].mean() - colors[LEFT_SKIN].mean())
    sharp, grey = sharpness(face)
    if uneven := abs(side) > MAX_SIDE_RATIO:  # the shadow's edge would count as contrast without detail
        sharp = max(sharp, sharpness(face, HALVES[side > 0])[0])
    presence = face.presence + HEADWEAR_PRESENCE * (face.presence < CLEAR_PRESENCE and mouth_is_bare(colors))
    hindrances = {
        Flaw.BAD_EXPOSURE: (face.thumbnail[INNER_FACE] >= 253).any(axis=2).mean() > MAX_CLIPPED,
        Flaw.NOISY_PICTURE: is_noisy(frame, face),
        Flaw.UNEVEN_LIGHT: uneven,
        Flaw.FACE_COVERED: presence < CLEAR_PRESENCE,
    }
    exposed = MIN_GREY <= grey <= MAX_GREY
    flaws = {
        Flaw.CAMERA_ROTATED: abs(face.roll_deg) > MAX_ROLL_DEG,
        Flaw.NO_COLOUR: exposed and not (has_colour(face.thumbnail) or has_colour(frame.color)),
        Flaw.FACE_TOO_SMALL: face.eye_px < MIN_EYE_PX,
        Flaw.FACE_CUT_OFF: extremes.min() < 0 or (extremes >= frame.color.shape[1::-1]).any(),
        Flaw.BAD_POSE: abs(face.yaw_deg) > MAX_YAW_DEG or abs(face.pitch_deg) > MAX_PITCH_DEG,
        Flaw.BAD_EXPOSURE: not exposed,
        Flaw.BLURRED: sharp < MIN_SHARPNESS,
    }
    if not any(flaws.values()):  # any of those can hide the lips, and so can clipping
        clipped = hindrances[Flaw.BAD_EXPOSURE]
        flaws[Flaw.FACE_COVERED] = presence < MIN_PRESENCE or (not clipped and is_covered(colors))
    return tuple(filter(flaws.__getitem__, flaws)), tuple(filter(hindrances.__getitem__, hindrances))


class Flicker:
    """Lamps that beat with the shutter make the face, or bands across it, jump in brightness from frame to frame."""

    def __init__(self) -> None:
        self._levels: deque[Array] = deque(maxlen=3)
        self._jumps: deque[bool] = deque(maxlen=FLICKER_FRAMES)

    def update(self, face: Face) -> bool:
        """It reads each frame against its two neighbours, since a turning head changes its brightness steadily."""
        bands = cv2.resize(face.thumbnail[INNER_FACE], (1, 4), interpolation=cv2.INTER_AREA)
        self._levels.append(np.log(bands[:, 0].sum(axis=1) + 24.0))
        if len(self._levels) == 3:
            before, level, after = self._levels
            self._jumps.append(bool(np.sort(np.abs(level - (before + after) / 2))[1] > MAX_FLICKER))
        return sum(self._jumps) > FLICKER_FRAMES / 2
