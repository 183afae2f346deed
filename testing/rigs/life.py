"""Footage for the sign of life, and the cue alone run on it."""

import math
import time
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facegate.simulator.clips import with_landmarks
from facegate_models.cues.deformation import Deformation
from facegate_models.face import landmarks as marks
from facegate_models.face.stream import FaceStream
from facegate_models.geometry.fits import apply, similarity_2d
from rigs import clips, real

SHELLS = {"3 mm holes": {}, "7 mm holes": {"hole_mm": 7}, "hinged jaw": {"hinged": True}}
SECONDS = 10
SMALL_PX = 320  # a side; it leaves the real clips' faces about as large as a gate sees them


@dataclass(frozen=True)
class Result:
    alive_s: float
    """Infinite if it showed no life."""
    supple_mm2: float
    cue_ms: float

    @property
    def alive(self):
        return math.isfinite(self.alive_s)


def watch(frames, bundle):
    """Feeds the cue as the gate does, with a new one for each look, until it sees life."""
    stream, cue, look, most_mm2, spent_s = FaceStream(bundle.engine), None, None, 0.0, 0.0
    for tracked in filter(None, map(stream.update, frames)):
        if tracked.look != look:
            cue, look = Deformation(bundle), tracked.look
        for one in (one for one in stream.identity.counted if one.usable):
            started_s = time.process_time()
            cue.add(one)
            spent_s += time.process_time() - started_s
            most_mm2 = max(most_mm2, cue.supple_mm2)
            if cue.ready:
                return Result(tracked.frame.time_s, most_mm2, 1000 * spent_s)
    alive_s = math.inf if cue is None or cue.read().lacks else tracked.frame.time_s
    return Result(alive_s, max(most_mm2, cue.supple_mm2 if cue else 0), 1000 * spent_s)


def footage(shared, name, change=np.copy, *, most_px=None, fps=None):
    """Ten seconds of colour, played on if the clip is short. Another rate drops or repeats frames."""

    def changed(color):
        return change(clips.zoomed(color, 1 if most_px is None or name in real.CLIPS else most_px / max(color.shape)))

    frames, own_fps = clips.played_for(shared, name, changed, SECONDS)
    rate, shown = fps or own_fps, 0
    for index, frame in enumerate(frames):
        while shown * own_fps / rate < index + 0.5:
            yield replace(frame, time_s=shown / rate)
            shown += 1


def noisy(frames, levels, seed=0):
    cv2.setRNGSeed(seed)
    for frame in frames:
        grain = cv2.randn(np.empty(frame.color.shape, np.int16), (0,) * 3, (levels,) * 3)
        yield replace(frame, color=cv2.add(frame.color, grain, dtype=cv2.CV_8U))


def bordered(color):
    return clips.bordered(color, len(color) // 10, 128)


def talking_mannequin(shared, name, speed=1, count=300):
    """The nearest thing here to a real rigid mask: the real mannequin, with a real person's lips moving in a hole."""
    wearer = with_landmarks(footage(shared, name, most_px=SMALL_PX))
    for (frame, head), (lips, face) in zip(
        with_landmarks(real.mannequin(shared, speed, 1.5, count)), wearer, strict=False
    ):
        if head is None or face is None:
            continue
        move = similarity_2d(face[marks.STEADY], head[marks.STEADY])
        move[:, 2] += head[marks.NOSE_BASE, :2] - apply(move, face[marks.NOSE_BASE, :2])
        outline = [np.rint(apply(move, face[marks.LIPS, :2])).astype(np.int32)]
        hole = cv2.fillPoly(np.zeros(frame.depth_m.shape, np.float32), outline, 1)
        hole = cv2.blur(cv2.polylines(hole, outline, True, 1, round(marks.eye_distance(head) / 8)), (3, 3))
        moved = cv2.warpAffine(lips.color, move, hole.shape[::-1])
        yield replace(frame, color=cv2.blendLinear(moved, frame.color, hole, 1 - hole))
