"""How well the camera is aimed and the face is lit. `aim` shows it live, and `site` checks its typical value."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from facegate.decision.evidence import POOR_SHARE
from facegate.decision.guidance import MARK_BEYOND_NEAREST_M
from facegate.sensors.rotation import upright_rotation
from facegate.site.profile import Check
from facegate_calibration.steps import check
from facegate_models.face import quality
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import EYE_DISTANCE_MM
from facegate_models.face.quality import Flaw
from facegate_models.frame import Frame

MAX_OFF_CENTRE = 0.2  # of the picture, so that taller and shorter people still fit in it
MIN_EYE_PX = quality.CALM.eye_px + 5  # some faces are smaller than the technician's
MAX_FACE_HEIGHT = 0.75  # of the picture
MAX_ANGLE_DEG = 20.0
MIN_FACE_FILL = 0.85
# Inside the gate's own limits, to leave room for other skin than the technician's.
MIN_GREY, MAX_GREY = quality.CALM.grey
MAX_SIDE_STOPS = 1.0  # in the camera's grey levels: about four times the light
USUAL_MARK_M = 0.6
FACE_BEYOND_NEAREST_M = 0.02  # the nose is nearer than the face
SWAY_SHARE = 0.92  # of a face's size on the mark, which is left when its owner leans back
MEASURES = [
    "right",
    "down",
    "height",
    "eye_px",
    "yaw_deg",
    "pitch_deg",
    "fill_rate",
    "side_stops",
    "grey",
    "distance_m",
]


class Subject(StrEnum):
    """What an instruction asks to be changed."""

    CAMERA = "Camera"
    PERSON = "Person"
    LIGHT = "Light"
    CONFIG = "Config"


@dataclass(frozen=True)
class Advice:
    subject: Subject
    text: str


@dataclass(frozen=True)
class PlacementTest:
    check: Check
    advice: Advice
    """For when it fails."""

    @classmethod
    def of(cls, name: str, passed: bool, finding: str, advice: Advice) -> "PlacementTest":
        return cls(check(name, passed, finding, advice.text), advice)


WITH_THE_MARK = "and move the floor mark with you"
MORE_LIGHT = Advice(Subject.LIGHT, "add light on the face, from the front")
LESS_LIGHT = Advice(Subject.LIGHT, "dim the light on the face")
FLAW_ADVICE = {
    Flaw.SECOND_FACE: Advice(Subject.PERSON, "keep other faces, and pictures of faces, out of view"),
    Flaw.NO_COLOUR: Advice(Subject.LIGHT, "use white light, and the camera's colour stream"),
    Flaw.BAD_EXPOSURE: Advice(Subject.LIGHT, "dim or add light on the face"),
    Flaw.NOISY_PICTURE: MORE_LIGHT,
    Flaw.FLICKER: Advice(Subject.LIGHT, "use flicker-free lamps with no dimmer, and check mains_hz in the config"),
    Flaw.UNEVEN_LIGHT: Advice(Subject.LIGHT, "light both sides of the face"),
    Flaw.NO_DEPTH: Advice(Subject.CAMERA, "give the depth camera a clear view of the whole face"),
    Flaw.FACE_COVERED: Advice(Subject.PERSON, "take off any mask or sunglasses"),
    Flaw.FACE_CUT_OFF: Advice(Subject.CAMERA, "turn the camera until the whole face is in the picture"),
}


def nearest_mark_m(nearest_m: float | None) -> float:
    """`nearest_m` is the least distance at which the camera gives depth, if that is known."""
    return round(nearest_m + MARK_BEYOND_NEAREST_M, 2) if nearest_m else 0.0


def standing_distance_m(nearest_m: float | None) -> float:
    return max(USUAL_MARK_M, nearest_mark_m(nearest_m))


def rotation_test(rotation: int) -> PlacementTest:
    advice = Advice(Subject.CONFIG, f"set rotation = {rotation} under [camera] in the config")
    return PlacementTest.of("rotation", False, "the face is not upright", advice)


def without_face(frame: Frame, nearest_m: float | None) -> PlacementTest:
    if (grey := cv2.cvtColor(frame.color, cv2.COLOR_RGB2GRAY).mean()) < MIN_GREY:
        finding = f"no face was seen, and the picture is dark, at a grey level of {grey:.0f}"
        return PlacementTest.of("exposure", False, finding, MORE_LIGHT)
    stand = f"stand on a floor mark {standing_distance_m(nearest_m):g} m from the camera, and look at the screen"
    return PlacementTest.of("face", False, "no face was seen", Advice(Subject.PERSON, stand))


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
    distance_m: float
    """By depth, or by the face's size where it has none."""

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
            distance_m=face.distance_m or frame.intrinsics.fx * EYE_DISTANCE_MM / 1000 / face.eye_px,
        )

    @classmethod
    def typical(cls, placements: Sequence["Placement"]) -> "Placement":
        """The median of each measure, and the flaws that would make the gate call the capture poor."""
        medians = {name: np.median([getattr(one, name) for one in placements]).item() for name in MEASURES}
        counts = Counter(flaw for one in placements for flaw in one.flaws)
        flaws = frozenset(flaw for flaw, count in counts.items() if count >= POOR_SHARE * len(placements))
        return cls(**medians, rotation=statistics.mode(one.rotation for one in placements), flaws=flaws)

    def crowded_as(self, latest: "Placement") -> "Placement":
        """A second face counts from the first frame that shows it."""
        return replace(self, flaws=self.flaws | (latest.flaws & {Flaw.SECOND_FACE}))

    def checks(self, nearest_m: float | None = None) -> list[Check]:
        return [test.check for test in self.tests(nearest_m)]

    def tests(self, nearest_m: float | None) -> list[PlacementTest]:
        """In the order in which to put them right."""
        if Flaw.CAMERA_ROTATED in self.flaws:  # every other advice would point the wrong way
            return [rotation_test(self.rotation)]
        if Flaw.SECOND_FACE in self.flaws:  # and here it might be about the wrong face
            return [PlacementTest.of("capture", False, "the gate finds second_face", FLAW_ADVICE[Flaw.SECOND_FACE])]
        sharp, found = Flaw.BLURRED not in self.flaws, [flaw for flaw in FLAW_ADVICE if flaw in self.flaws]
        relight = MORE_LIGHT if self.grey < (MIN_GREY + MAX_GREY) / 2 else LESS_LIGHT
        return [
            PlacementTest.of(
                "exposure",
                MIN_GREY <= self.grey <= MAX_GREY,
                f"the face's grey level is {self.grey:.0f}, and should be {MIN_GREY} to {MAX_GREY}",
                relight,
            ),
            self._distance_test(nearest_m),
            self._aim_test(),
            self._angle_test(),
            PlacementTest.of(
                "depth on the face",
                self.fill_rate >= MIN_FACE_FILL,
                f"{self.fill_rate:.0%}, at least {MIN_FACE_FILL:.0%}",
                Advice(Subject.PERSON, f"step back, {WITH_THE_MARK}")
                if nearest_m is None and self.distance_m < SWAY_SHARE * USUAL_MARK_M
                else Advice(Subject.CAMERA, "clean the camera's window, and keep sunlight off it and the face"),
            ),
            PlacementTest.of(
                "even light",
                abs(self.side_stops) <= MAX_SIDE_STOPS,
                f"one side of the face is {2 ** abs(self.side_stops):.1f} times as bright as the other, "
                f"limit {2**MAX_SIDE_STOPS:.0f}",
                Advice(Subject.LIGHT, "add a lamp on the darker side, or shade the brighter one"),
            ),
            PlacementTest.of(
                "focus",
                sharp,
                "the face is sharp" if sharp else "the face is blurred",
                Advice(Subject.CAMERA, "clean the camera's window, and take any film off it"),
            ),
            PlacementTest.of(
                "capture",
                not found,
                f"the gate finds {', '.join(found) or 'no flaw'}",
                FLAW_ADVICE[found[0]] if found and found[0] != Flaw.BAD_EXPOSURE else relight,
            ),
        ]

    def _distance_test(self, nearest_m: float | None) -> PlacementTest:
        """Where the camera's depth keeps faces far off, they need only be as large as the gate itself asks."""
        least_m, size_px_m = nearest_mark_m(nearest_m), self.eye_px * self.distance_m
        best_px = size_px_m / least_m if least_m else math.inf
        least_px = round(min(max(SWAY_SHARE * best_px, quality.USABLE.eye_px), MIN_EYE_PX))
        finding = f"{self.distance_m:.2f} m away, with {self.eye_px:.0f} px between the eyes, at least {least_px}"
        blind = nearest_m is not None and self.distance_m < nearest_m + FACE_BEYOND_NEAREST_M
        small, large = self.eye_px < least_px, self.height > MAX_FACE_HEIGHT
        if best_px < least_px:
            finding += f"; this camera gives no depth under {nearest_m:g} m"
            advice = Advice(Subject.CAMERA, "use a camera that gives depth nearer, or has more pixels")
        elif blind:
            finding += f"; this camera gives no depth under {nearest_m:g} m"
            advice = Advice(Subject.PERSON, f"step back to {standing_distance_m(nearest_m):g} m, {WITH_THE_MARK}")
        else:
            advice = Advice(Subject.PERSON, f"step {'nearer' if small else 'back'}, {WITH_THE_MARK}")
        return PlacementTest.of("distance", not (blind or small or large), finding, advice)

    def _aim_test(self) -> PlacementTest:
        if abs(self.right) > abs(self.down):
            turn = f"turn the camera to its {'right' if self.right > 0 else 'left'}"
        else:
            turn = f"tilt the camera {'down' if self.down > 0 else 'up'}"
        return PlacementTest.of(
            "aim",
            max(abs(self.right), abs(self.down)) <= MAX_OFF_CENTRE,
            f"the face is {abs(self.right):.0%} {'right' if self.right > 0 else 'left'} of the middle and "
            f"{abs(self.down):.0%} {'below' if self.down > 0 else 'above'} it, limit {MAX_OFF_CENTRE:.0%}",
            Advice(Subject.CAMERA, turn),
        )

    def _angle_test(self) -> PlacementTest:
        sideways = abs(self.yaw_deg) > abs(self.pitch_deg)
        where = "next to the screen that travellers look at" if sideways else "to eye height"
        return PlacementTest.of(
            "angle",
            max(abs(self.yaw_deg), abs(self.pitch_deg)) <= MAX_ANGLE_DEG,
            f"seen {abs(self.yaw_deg):.0f}° from the side and {abs(self.pitch_deg):.0f}° from above or below, "
            f"limit {MAX_ANGLE_DEG:.0f}°",
            Advice(Subject.CAMERA, f"move the camera {where}"),
        )
