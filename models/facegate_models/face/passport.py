"""A passport picture of a tracked face: where it lies in the frame, and whether the frame is fit for one."""

import math
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from facegate_models.face.landmarks import CHIN
from facegate_models.face.portrait_quality import eyes_open, mouth_gap
from facegate_models.face.quality import sharpness
from facegate_models.face.stream import TrackedFrame
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, invert, sample, scale_of

MIN_HEIGHT_PX = 320  # the smallest portrait that a passport holds is 240x320
HEIGHTS_MM = 320, 290, 265  # the head fills 75% of the first; the others are for a head that nearly fills the frame
CENTRE_MM = np.array([0.0, 10.0])  # puts the eyes 47% of the way down
CROWN_MM, HALF_WIDTH_MM, BELOW_CHIN_MM = -130, 95, 5  # with short hair and ears; the mesh sees neither

MAX_YAW_DEG, MAX_ROLL_DEG = 15, 15
MAX_PITCH_DEG = 20  # the mesh reads up to 18 on studio portraits
MIN_EYES_OPEN = 0.05  # the narrowest open eyes of 164 real portraits give 0.058
MAX_MOUTH_GAP = 0.08  # the mesh reads up to 0.07 between full lips that are closed
MIN_SHARPNESS = 0.11  # a blur of 1 mm leaves over 0.13, and one of 2 mm about 0.09


class Unfit(StrEnum):
    CUT_OFF = "portrait_cut_off"
    TURNED = "portrait_turned"
    BLURRED = "portrait_blurred"
    EYES_CLOSED = "portrait_eyes_closed"
    MOUTH_OPEN = "portrait_mouth_open"


@dataclass(frozen=True, eq=False)
class Window:
    """Upright with the face, 3 wide to 4 high, and wholly inside the frame. One of its pixels is one of the frame's."""

    to_image: Array
    size: tuple[int, int]

    def cut(self, color: Array) -> Array:
        return sample(color, self.to_image, self.size, cv2.INTER_LANCZOS4)

    def holds(self, pixels: Array) -> bool:
        places = apply(invert(self.to_image), pixels)
        return bool((places >= 0).all() and (places < self.size).all())


def passport_window(tracked: TrackedFrame) -> Window | None:
    """None if no window in this frame holds the whole head. A small face gets a wider margin, and is not enlarged."""
    face, camera = tracked.face, tracked.frame.intrinsics
    pixels_a_mm = scale_of(face.to_image)
    turn = face.to_image[:, :2] / pixels_a_mm
    bottom_mm = apply(invert(face.to_image), face.landmarks[CHIN, :2])[1] + BELOW_CHIN_MM
    head_mm = np.array([[0, CROWN_MM], [-HALF_WIDTH_MM, 0], [HALF_WIDTH_MM, 0], [0, bottom_mm]])
    for height_mm in HEIGHTS_MM:
        quarter_px = math.ceil(max(height_mm * pixels_a_mm, MIN_HEIGHT_PX) / 4)
        size = 3 * quarter_px, 4 * quarter_px
        half = (np.array(size) - 1) / 2
        nearest = np.abs(turn) @ half + 3  # Lanczos reads this far beyond a pixel
        furthest = np.array([camera.width, camera.height]) - 2 - nearest
        centre = apply(face.to_image, CENTRE_MM).clip(nearest, furthest)
        window = Window(np.column_stack([turn, centre - turn @ half]), size)
        if (nearest <= furthest).all() and window.holds(apply(face.to_image, head_mm)):
            return window
    return None


def unfitness(tracked: TrackedFrame) -> list[Unfit]:
    face = tracked.face
    angles = (face.yaw_deg, MAX_YAW_DEG), (face.pitch_deg, MAX_PITCH_DEG), (face.roll_deg, MAX_ROLL_DEG)
    fit = {
        Unfit.CUT_OFF: passport_window(tracked) is not None,
        Unfit.TURNED: all(abs(angle) <= limit for angle, limit in angles),
        Unfit.BLURRED: sharpness(face)[0] >= MIN_SHARPNESS,
        Unfit.EYES_CLOSED: eyes_open(face) >= MIN_EYES_OPEN,
        Unfit.MOUTH_OPEN: mouth_gap(face) <= MAX_MOUTH_GAP,
    }
    return [unfit for unfit, sound in fit.items() if not sound]


def shortfall(tracked: TrackedFrame) -> float:
    """Ranks one person's fit frames, the best lowest. Lips 2 mm apart weigh as much as a turn of 10 degrees."""
    face = tracked.face
    turn_deg = abs(face.yaw_deg) + abs(face.pitch_deg) / 2 + abs(face.roll_deg) / 4
    detail = sharpness(face)[0] * face.eye_px
    return turn_deg / 10 + mouth_gap(face) / 0.017 - 4 * math.log(eyes_open(face)) - 2 * math.log(detail)
