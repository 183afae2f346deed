"""Whether a frame shows the face well enough to be judged. It looks at the capture, never at what was captured."""

import math
from collections import deque
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from facegate_models.face.covering import colors_at_landmarks, is_covered, mouth_is_bare
from facegate_models.face.landmarks import CHIN, openings
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame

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


@dataclass(frozen=True)
class Limits:
    """What a frame needs for one purpose."""

    eye_px: float = 36  # 40 is enough, and the mesh's estimate wavers
    yaw_deg: float = 40
    pitch_deg: float = 30
    roll_deg: float = 60  # no traveller leans this far, so it is the camera that is turned
    grey: tuple[float, float] = 16, 240
    sharpness: float = 0.07  # a 40-pixel face at half its resolution has twice this
    eyes_open: float = 0
    mouth_gap: float = math.inf


OPEN_EYES = 0.085  # wider is a stare, and no better
CLOSED_LIPS = 0.08  # the mesh reads up to 0.07 between full lips that are closed
USABLE = Limits()
CALM = Limits(eye_px=40, yaw_deg=25, pitch_deg=25, grey=(35, 220), sharpness=0.13, mouth_gap=CLOSED_LIPS)
"""To support an alarm by appearance, since blur and grimaces make real people look more artificial."""
PASSPORT = Limits(yaw_deg=15, pitch_deg=20, roll_deg=15, sharpness=0.11, eyes_open=0.05, mouth_gap=CLOSED_LIPS)
"""On 164 real portraits the mesh reads a pitch of up to 18, and eyes from 0.058. A blur of 2 mm leaves 0.09."""


@dataclass(frozen=True)
class Quality:
    """Measured where the mesh has run, and kept until it runs again."""

    eye_px: float
    yaw_deg: float
    pitch_deg: float
    roll_deg: float
    sharpness: float
    """Detail at 2 mm against contrast."""
    grey: float
    eyes_open: float
    mouth_gap: float
    """Like `eyes_open`, a share of the distance from between the eyes to the chin."""

    @classmethod
    def of(cls, face: Face) -> "Quality":
        pose_deg = face.yaw_deg, face.pitch_deg, face.roll_deg
        return cls(face.eye_px, *pose_deg, *sharpness(face), *openings(face.landmarks))

    @property
    def rank(self) -> float:
        """Orders one person's frames, the best lowest. Lips 2 mm apart weigh as much as a turn of 10 degrees."""
        turn_deg = abs(self.yaw_deg) + abs(self.pitch_deg) / 2 + abs(self.roll_deg) / 4
        seen = min(self.eyes_open, OPEN_EYES) ** 2 * self.sharpness * self.eye_px
        return turn_deg / 10 + self.mouth_gap / 0.017 - 2 * math.log(seen + 1e-12)

    def faces(self, limits: Limits) -> bool:
        return abs(self.yaw_deg) <= limits.yaw_deg and abs(self.pitch_deg) <= limits.pitch_deg

    def exposed(self, limits: Limits) -> bool:
        return limits.grey[0] <= self.grey <= limits.grey[1]

    def meets(self, limits: Limits) -> bool:
        posed = self.faces(limits) and abs(self.roll_deg) <= limits.roll_deg
        clear = self.exposed(limits) and self.eye_px >= limits.eye_px and self.sharpness >= limits.sharpness
        return posed and clear and self.eyes_open >= limits.eyes_open and self.mouth_gap <= limits.mouth_gap


def has_colour(color: Array) -> bool:
    """False for a grey or an evenly tinted picture, whose colours all lie on one line."""
    step = max(min(color.shape[:2]) // 24, 1)
    _, _, variances = cv2.PCACompute2(color[::step, ::step].reshape(-1, 3).astype(np.float32), np.empty(0))
    return bool(variances[1, 0] > MIN_HUE_SPREAD**2)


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


def picture_flaws(frame: Frame, face: Face, quality: Quality) -> tuple[tuple[Flaw, ...], tuple[Flaw, ...]]:
    """Those that make the frame unusable, and those that only hinder."""
    colors, extremes = colors_at_landmarks(face), face.landmarks[EXTREMES, :2]
    side = float(colors[RIGHT_SKIN].mean() - colors[LEFT_SKIN].mean())
    sharp = quality.sharpness
    if uneven := abs(side) > MAX_SIDE_RATIO:  # the shadow's edge would count as contrast without detail
        sharp = max(sharp, sharpness(face, HALVES[side > 0])[0])
    presence = face.presence + HEADWEAR_PRESENCE * (face.presence < CLEAR_PRESENCE and mouth_is_bare(colors))
    hindrances = {
        Flaw.BAD_EXPOSURE: (face.thumbnail[INNER_FACE] >= 253).any(axis=2).mean() > MAX_CLIPPED,
        Flaw.NOISY_PICTURE: is_noisy(frame, face),
        Flaw.UNEVEN_LIGHT: uneven,
        Flaw.FACE_COVERED: presence < CLEAR_PRESENCE,
    }
    exposed = quality.exposed(USABLE)
    flaws = {
        Flaw.CAMERA_ROTATED: abs(quality.roll_deg) > USABLE.roll_deg,
        Flaw.NO_COLOUR: exposed and not (has_colour(face.thumbnail) or has_colour(frame.color)),
        Flaw.FACE_TOO_SMALL: quality.eye_px < USABLE.eye_px,
        Flaw.FACE_CUT_OFF: extremes.min() < 0 or (extremes >= frame.color.shape[1::-1]).any(),
        Flaw.BAD_POSE: not quality.faces(USABLE),
        Flaw.BAD_EXPOSURE: not exposed,
        Flaw.BLURRED: sharp < USABLE.sharpness,
    }
    if not any(flaws.values()):  # any of those can hide the lips, and so can clipping
        clipped = hindrances[Flaw.BAD_EXPOSURE]
        flaws[Flaw.FACE_COVERED] = presence < MIN_PRESENCE or (not clipped and is_covered(colors))
    return tuple(filter(flaws.__getitem__, flaws)), tuple(filter(hindrances.__getitem__, hindrances))


class Flicker:
    """Lamps that beat with the shutter make the face, or bands across it, jump in brightness from frame to frame."""

    def __init__(self) -> None:
        self._levels: deque[list[float]] = deque(maxlen=3)
        self._jumps: deque[bool] = deque(maxlen=FLICKER_FRAMES)

    def update(self, face: Face) -> bool:
        """It reads each frame against its two neighbours, since a turning head changes its brightness steadily."""
        bands = cv2.resize(face.thumbnail[INNER_FACE], (1, 4), interpolation=cv2.INTER_AREA)
        self._levels.append([math.log(sum(band) + 24) for band in bands[:, 0].tolist()])
        if len(self._levels) == 3:
            jumps = sorted(
                abs(level - (before + after) / 2) for before, level, after in zip(*self._levels, strict=True)
            )
            self._jumps.append(jumps[1] > MAX_FLICKER)
        return sum(self._jumps) > FLICKER_FRAMES / 2
