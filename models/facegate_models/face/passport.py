"""The best frames of a face, and where a passport picture lies in one."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np

from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import CHIN
from facegate_models.face.quality import PASSPORT
from facegate_models.frame import Array
from facegate_models.geometry.fits import apply, invert, sample, scale_of

MIN_HEIGHT_PX = 320  # the smallest portrait that a passport holds is 240x320
HEIGHTS_MM = 320, 290, 265  # the head fills 75% of the first; the others are for a head that nearly fills the frame
CENTRE_MM = np.array([0.0, 10.0])  # puts the eyes 47% of the way down
CROWN_MM, HALF_WIDTH_MM, BELOW_CHIN_MM = -130, 95, 5  # with short hair and ears; the mesh sees neither

FRAMES_KEPT = 8  # fused, their depth noise falls to a third, which is below the sensors' fixed errors
BLINK_SHARE = 0.85  # of one's own usual opening; the mesh reads some closed eyes as wide as another's open ones


class Unfit(StrEnum):
    CUT_OFF = "portrait_cut_off"
    TURNED = "portrait_turned"
    BLURRED = "portrait_blurred"
    EYES_CLOSED = "portrait_eyes_closed"
    MOUTH_OPEN = "portrait_mouth_open"


@dataclass(frozen=True, eq=False)
class Window:
    """Wholly inside the frame. One of its pixels is one of the frame's."""

    to_image: Array
    size: tuple[int, int]

    def cut(self, color: Array) -> Array:
        return sample(color, self.to_image, self.size, cv2.INTER_LANCZOS4)

    def holds(self, pixels: Array) -> bool:
        places = apply(invert(self.to_image), pixels)
        return bool((places >= 0).all() and (places < self.size).all())


def passport_window(tracked: TrackedFrame) -> Window | None:
    """Upright with the face, and 3 wide to 4 high. None if no such window holds the whole head.

    A small face gets a wider margin, and is not enlarged.
    """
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


def portrait_window(tracked: TrackedFrame) -> Window:
    """A passport's if there is one. Otherwise as much of the head as the frame holds, and not levelled."""
    if window := passport_window(tracked):
        return window
    frame_px = np.array(tracked.frame.color.shape[1::-1])
    size = np.minimum(np.array([0.75, 1]) * HEIGHTS_MM[0] * scale_of(tracked.face.to_image), frame_px).astype(int)
    corner = np.rint(apply(tracked.face.to_image, CENTRE_MM) - size / 2).clip(0, frame_px - size)
    return Window(np.column_stack([np.eye(2), corner]), (int(size[0]), int(size[1])))


def unfitness(tracked: TrackedFrame) -> list[Unfit]:
    quality = tracked.quality
    fit = {
        Unfit.CUT_OFF: passport_window(tracked) is not None,
        Unfit.TURNED: quality.faces(PASSPORT) and abs(quality.roll_deg) <= PASSPORT.roll_deg,
        Unfit.BLURRED: quality.sharpness >= PASSPORT.sharpness,
        Unfit.EYES_CLOSED: quality.eyes_open >= PASSPORT.eyes_open,
        Unfit.MOUTH_OPEN: quality.mouth_gap <= PASSPORT.mouth_gap,
    }
    return [unfit for unfit, sound in fit.items() if not sound]


class BestFrames:
    """Chooses among the frames of one face, for its portrait and its 3D face."""

    def __init__(self) -> None:
        self._kept: list[tuple[tuple[bool, bool, float], TrackedFrame]] = []
        self._openings: list[float] = []
        self.unfit: Counter[Unfit] = Counter()

    def add(self, tracked: TrackedFrame) -> bool:
        """Whether it may have changed the choice."""
        if not (tracked.face.fresh and tracked.confirmed):
            return False
        self._openings.append(tracked.quality.eyes_open)
        lacks_depth, rank = not tracked.has_depth, tracked.quality.rank
        if len(self._kept) == FRAMES_KEPT and (lacks_depth, False, rank) >= self._kept[-1][0]:
            return False
        self.unfit.update(unfit := unfitness(tracked))
        self._kept.append(((lacks_depth, bool(unfit), rank), tracked))
        self._kept = sorted(self._kept, key=lambda kept: kept[0])[:FRAMES_KEPT]
        return True

    @property
    def frames(self) -> list[TrackedFrame]:
        """The best first."""
        return [tracked for _, tracked in self._kept]

    @property
    def fit(self) -> list[TrackedFrame]:
        """Those of them that have depth and are fit for a passport."""
        least = BLINK_SHARE * statistics.median(self._openings or [0])
        return [one for place, one in self._kept if not any(place[:2]) and one.quality.eyes_open >= least]
