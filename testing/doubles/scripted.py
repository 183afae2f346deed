"""Scripted measurements for the real gate: what the tracker finds, and what the cues and the morph networks say.

Each person has a pattern of their own for a face, so whose face a frame shows is worked out as at a real gate.
"""

import contextlib
import math
import zlib
from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace
from unittest import mock

import cv2
import numpy as np

from facegate_models.cues import Cue, Reading
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.face.tracker import MAX_GAP_S, Face
from facegate_models.frame import Frame, Intrinsics
from rigs.examples import BUNDLE

FPS = 30
LENS = Intrinsics.nominal(360, 400)
COLOR = np.uint8(np.random.default_rng(0).integers(-20, 21, (400, 360, 3)) + np.array([200, 120, 90]))
TO_IMAGE = np.array([[1.0, 0, 180], [0, 1, 190]])
LANDMARKS = mean_shape_mm() + np.array([180, 190, 0])
STRAIN_STEPS, STRAIN_DEG = 4, 17  # a grimace comes gradually, and leaves a face neither the same nor unlike
MESH_EVERY = 12

FACE, SHEET, UNCLEAR = Reading(0.1), Reading(0.9, alarms=("flat_face",)), Reading(0.4, lacks=("unclear_relief",))
NOISY = Reading(0.1, excusable=("noisy_depth",))
SCRIPTED_BUNDLE = SimpleNamespace(
    **BUNDLE,
    **dict.fromkeys(["matcher", "matcher_file", "engine", "face"]),
    site_limits={"reflectance": (0.3, 0.7), "morph": (0.3, 0.7)},
)


@dataclass(frozen=True)
class Sight:
    """What the camera shows for a number of frames."""

    who: object = 1
    """None for nobody."""
    frames: int = 1
    apart_s: float = 1 / FPS
    alive: bool = False
    pulse: bool = True
    shape: Reading = FACE
    live: float = 0.1
    depth: bool = True
    flaws: tuple[str, ...] = ()
    crowded: bool = False
    strained: bool = False
    """A grimace, or a mask that is put on slowly."""
    breaks: str | None = None
    """The stage that raises an error: tracker, cue, reading or morph."""

    def go_through(self, stage):
        if self.breaks == stage:
            raise FloatingPointError(stage)

    def frame(self, time_s):
        vars(frame := Frame(COLOR, None, LENS, time_s)).update(sight=self)
        return frame


NOBODY = Sight(None, apart_s=1.1)


@cache
def _pattern(name):
    noise = np.random.default_rng(zlib.crc32(name.encode())).standard_normal((96, 96))
    return (smooth := cv2.GaussianBlur(noise, (0, 0), 1)) / smooth.std()


@cache
def _thumbnail(who, strain):
    angle = math.radians(strain * STRAIN_DEG)
    levels = 128 + 20 * (math.cos(angle) * _pattern(f"{who}") + math.sin(angle) * _pattern(f"strained {who}"))
    return cv2.merge([levels.clip(0, 255).astype(np.uint8)] * 3)


class ScriptedTracker:
    displaced = False

    def __init__(self, engine):
        self.reset()

    def reset(self):
        self.crowded, self._sight, self._time_s, self._strain, self._followed = False, None, -math.inf, 0, 0

    def update(self, frame, **_):
        sight = frame.sight
        sight.go_through("tracker")
        if sight.who is None or frame.time_s - self._time_s > MAX_GAP_S:
            self.reset()
        if sight.who is None:
            return None
        after_break, fresh = self._sight is None, sight is not self._sight or self._followed % MESH_EVERY == 0
        self._strain = min(max(self._strain + (1 if sight.strained else -1), 0), STRAIN_STEPS)
        self.crowded, self._sight, self._time_s, self._followed = sight.crowded, sight, frame.time_s, self._followed + 1
        thumbnail = _thumbnail(sight.who, self._strain)
        return Face(after_break, fresh, LANDMARKS, TO_IMAGE, thumbnail, 0, 0, 63, 20, 0.6, float(sight.depth))

    def look_for_crowd(self, frame):
        pass


class ScriptedRelief(Cue):
    name, alarms = "relief", ("flat_face",)

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.shown = []

    def add(self, tracked):
        tracked.frame.sight.go_through("cue")
        self.shown.append(tracked.frame.sight)

    def read(self):
        sight = next((sight for sight in reversed(self.shown) if sight.depth), None)
        return (sight.go_through("reading") or sight.shape) if sight else Reading()

    def plot(self, figure):
        pass


class ScriptedLife(ScriptedRelief):
    name, alarms, ready = "deformation", (), False

    @property
    def wants_open_mouth(self):
        return not self.ready

    def add(self, tracked):
        self.ready = self.ready or tracked.frame.sight.alive

    def read(self):
        return Reading(0.1) if self.ready else Reading(0.9, lacks=("no_sign_of_life",), doubt=0.8)


class ScriptedPulse(ScriptedRelief):
    name, alarms = "pulse", ()

    def read(self):
        return Reading(0.1) if self.shown and self.shown[-1].pulse else Reading(lacks=("no_pulse",))


CUES = (ScriptedRelief, ScriptedLife, ScriptedPulse)


class ScriptedFusion:
    pictures, _sight = (), None

    def choose(self, frames):
        self._sight = next((frame.sight for frame, _ in frames), None)

    def result(self, pictures=0, flat=False):
        return self._sight


@dataclass(frozen=True)
class Document:
    """In place of the face that was read from one."""

    who: object = 1
    score: float = 0.1
    differential: float = 0.1
    flat = False


class ScriptedScorer:
    def __init__(self, bundle):
        pass

    def live(self, sight):
        return sight.go_through("morph") or sight.live

    def features(self, document):
        pass

    def single(self, document, features):
        return document.score

    def can_compare(self, document):
        return True

    def prepare(self, document, pictures):
        pass

    def compare(self, document, sight, features):
        same = document.who == sight.who
        return SimpleNamespace(differential=document.differential if same else 0.9, same_person=same, evidence="shape")


@contextlib.contextmanager
def scripted():
    """Make a gate and run it in here, with SCRIPTED_BUNDLE and a policy that has CUES."""
    with (
        mock.patch("facegate_models.face.stream.Tracker", ScriptedTracker),
        mock.patch("facegate_models.face.stream.picture_flaws", lambda frame, *_: (frame.sight.flaws, ())),
        mock.patch("facegate.decision.evidence.FaceFusion", ScriptedFusion),
        mock.patch("facegate.decision.presentation.MorphScorer", ScriptedScorer),
        mock.patch("facegate.decision.transaction.has_relief", lambda seen: seen.frame.sight.shape is not SHEET),
        mock.patch("facegate.reference.MorphScorer", ScriptedScorer),
    ):
        yield


def passing(who=1, **shown):
    """The last frame brings the sign of life, and with it the verdict."""
    return [first := Sight(who, 74, **shown), replace(first, frames=1, alive=True)]
