"""How well the camera is aimed and the face is lit. `aim` shows it live, and `site` checks its typical value."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from facegate.decision.evidence import POOR_SHARE
from facegate.sensors.rotation import upright_rotation
from facegate.site.profile import Check
from facegate_calibration.steps import check
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame

MAX_OFF_CENTRE = 0.2  # of the picture, so that taller and shorter people still fit in it
MIN_EYE_PX = 45  # the gate needs 40, and some faces are smaller than the technician's
MAX_FACE_HEIGHT = 0.75  # of the picture
MAX_ANGLE_DEG = 20.0
MIN_FACE_FILL = 0.85
MIN_GREY, MAX_GREY = 30, 220  # inside the gate's own limits, to leave room for other skin than the technician's
MAX_SIDE_STOPS = 1.0  # in the camera's grey levels: about four times the light
MEASURES = ["right", "down", "height", "eye_px", "yaw_deg", "pitch_deg", "fill_rate", "side_stops", "grey"]
REMEDIES = {
    Flaw.NO_COLOUR: "use the camera's colour stream, and white light",
    Flaw.BAD_EXPOSURE: "dim or add light on the face",
    Flaw.NOISY_PICTURE: "add light on the face",
    Flaw.FLICKER: "check mains_hz in the config, and use flicker-free lamps",
    Flaw.UNEVEN_LIGHT: "light both sides of the face",
    Flaw.NO_DEPTH: "give the depth camera a clear view of the whole face",
    Flaw.FACE_COVERED: "take off any mask or sunglasses",
    Flaw.FACE_CUT_OFF: "bring the whole face into the picture",
    Flaw.SECOND_FACE: "keep other faces, and pictures of faces, out of view",
}


def rotation_check(rotation: int) -> Check:
    return check(
        "rotation", False, "the face is not upright", f"set rotation = {rotation} under [camera] in the config"
    )


@dataclass(frozen=True)
class Placement:
    right: float
    down: float
    """The face's offset from the middle, as a share of the picture."""
    height: float
    eye_px: float
    yaw_deg: float
    pitch_deg: float
    fill_rate: float
    side_stops: float
    grey: float
    rotation: int
    """The setting that would stand the face upright."""
    flaws: frozenset[Flaw]
    """What the gate's own checks find."""

    @classmethod
    def of(cls, tracked: TrackedFrame, rotation: int) -> "Placement":
        frame, face = tracked.frame, tracked.face
        x0, y0, x1, y1 = face.box
        width, height = frame.intrinsics.width, frame.intrinsics.height
        inset_x, inset_y = (x1 - x0) / 5, (y1 - y0) / 5  # skin, with no background or hair
        left, right = np.clip([x0 + inset_x, x1 - inset_x], 0, width - 2).astype(int)
        top, bottom = np.clip([y0 + inset_y, y1 - inset_y], 0, height - 2).astype(int)
        inner = np.s_[top : bottom + 2, left : right + 2]
        halves = [
            half.mean() + 1 for half in np.array_split(cv2.cvtColor(frame.color[inner], cv2.COLOR_RGB2GRAY), 2, 1)
        ]
        return cls(
            right=(x0 + x1) / 2 / width - 0.5,
            down=(y0 + y1) / 2 / height - 0.5,
            height=(y1 - y0) / height,
            eye_px=face.eye_px,
            yaw_deg=face.yaw_deg,
            pitch_deg=face.pitch_deg,
            fill_rate=face.depth_fill,
            side_stops=math.log2(halves[0] / halves[1]),
            grey=float(np.mean(halves)),
            rotation=upright_rotation(face.roll_deg, rotation),
            flaws=frozenset(tracked.flaws + tracked.hindrances),
        )

    @classmethod
    def typical(cls, placements: Sequence["Placement"]) -> "Placement":
        """The median of each measure, and the flaws that would make the gate call the capture poor."""
        medians = {name: np.median([getattr(one, name) for one in placements]).item() for name in MEASURES}
        counts = Counter(flaw for one in placements for flaw in one.flaws)
        flaws = frozenset(flaw for flaw, count in counts.items() if count >= POOR_SHARE * len(placements))
        return cls(**medians, rotation=statistics.mode(one.rotation for one in placements), flaws=flaws)

    def checks(self) -> list[Check]:
        turns = [
            ("turn the camera to its " + ("right" if self.right > 0 else "left"), self.right),
            ("tilt the camera " + ("down" if self.down > 0 else "up"), self.down),
        ]
        turns = [turn for turn in turns if abs(turn[1]) > MAX_OFF_CENTRE]
        small, sharp = self.eye_px < MIN_EYE_PX, Flaw.BLURRED not in self.flaws
        found = [flaw for flaw in REMEDIES if flaw in self.flaws]
        if Flaw.CAMERA_ROTATED in self.flaws:  # every other advice would point the wrong way
            return [rotation_check(self.rotation)]
        return [
            check(
                "aim",
                not turns,
                f"the face is {abs(self.right):.0%} {'right' if self.right > 0 else 'left'} of the middle and "
                f"{abs(self.down):.0%} {'below' if self.down > 0 else 'above'} it, limit {MAX_OFF_CENTRE:.0%}",
                " and ".join(advice for advice, _ in turns),
            ),
            check(
                "distance",
                not small and self.height <= MAX_FACE_HEIGHT,
                f"{self.eye_px:.0f} px between the eyes, at least {MIN_EYE_PX}",
                f"move the floor mark {'nearer to' if small else 'away from'} the camera",
            ),
            check(
                "angle",
                max(abs(self.yaw_deg), abs(self.pitch_deg)) <= MAX_ANGLE_DEG,
                f"seen {abs(self.yaw_deg):.0f}° from the side and {abs(self.pitch_deg):.0f}° from above or below, "
                f"limit {MAX_ANGLE_DEG:.0f}°",
                "mount the camera at eye height, next to the screen that travellers look at",
            ),
            check(
                "depth on the face",
                self.fill_rate >= MIN_FACE_FILL,
                f"{self.fill_rate:.0%}, at least {MIN_FACE_FILL:.0%}",
                "move the floor mark back, clean the camera's window, and keep sunlight off the face",
            ),
            check(
                "exposure",
                MIN_GREY <= self.grey <= MAX_GREY,
                f"the face's grey level is {self.grey:.0f}, and should be {MIN_GREY} to {MAX_GREY}",
                "light the face from the front, and keep windows and lamps out of the picture",
            ),
            check(
                "even light",
                abs(self.side_stops) <= MAX_SIDE_STOPS,
                f"one side of the face is {2 ** abs(self.side_stops):.1f} times as bright as the other, "
                f"limit {2**MAX_SIDE_STOPS:.0f}",
                "add a lamp on the darker side, or shade the brighter one",
            ),
            check(
                "focus",
                sharp,
                "the face is sharp" if sharp else "the face is blurred",
                "take the film off the lens, clean the camera's window, and add light",
            ),
            check(
                "capture",
                not found,
                f"the gate finds {', '.join(found) or 'no flaw'}",
                "; ".join(REMEDIES[flaw] for flaw in found),
            ),
        ]
