"""The sign of life:  python benchmarks/deformation.py DATA_FOLDER [people] [shells] [mannequin] [simulated]"""

import itertools
import math
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from facegate.simulator.clips import give_depth, with_landmarks
from facegate.simulator.scene import simulate
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import MIN_SUPPLE_MM2, Deformation
from facegate_models.face import landmarks as marks
from facegate_models.face.stream import FaceStream
from facegate_models.geometry.fits import apply, similarity_2d
from rigs import clips, real
from rigs.footage import freeze_skin

MOVING = ["expressions", "expressions_beard", "gestures", "grimaces", "phone_spectacles", "slow_12fps"]
MOVING += ["speech_1", "speech_2", "speech_3"]
STILL = ["still_dark_skin", "still_spectacles"]
SHELLS = {"3 mm holes": {}, "7 mm holes": {"hole_mm": 7}, "hinged jaw": {"hinged": True}}
SECONDS = 10
SMALL_PX = 320  # a side; it leaves the real clips' faces about as large as a gate sees them
SIMULATED = {"bona_fide": 100, "hinged_jaw": 30, "pushed_mask": 10, "rigid_mask": 10, "mannequin": 5}
FIRST_SEED = 1000  # the cue was designed on lower ones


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


def report(title, results, *, live):
    alive = [one.alive_s for one in results.values() if one.alive]
    line = (
        f"{title:<42}{len(alive):>3} of {len(results):<4}{np.mean([one.cue_ms for one in results.values()]):4.0f} ms  "
    )
    if live:
        missed = [name for name, one in results.items() if not one.alive]
        print(
            f"{line}median {np.median(alive or math.nan):.1f} s, latest {max(alive, default=0):.1f} s",
            *missed,
            flush=True,
        )
    else:
        name, worst = max(results.items(), key=lambda item: item[1].supple_mm2)
        print(f"{line}at most {worst.supple_mm2:.0f} of {MIN_SUPPLE_MM2:.0f} mm2 ({name})", flush=True)


def people(shared, bundle):
    def small(name, change=bordered, **options):
        return give_depth(footage(shared, name, change, most_px=SMALL_PX, **options))

    conditions = {
        "as recorded": lambda name: give_depth(footage(shared, name)),
        "grey border": lambda name: give_depth(footage(shared, name, bordered)),
        "small, mirrored": lambda name: small(name, lambda color: bordered(cv2.flip(color, 1))),
        "half resolution": lambda name: give_depth(footage(shared, name, real.halved)),
        "small, 15 fps": lambda name: small(name, fps=15),
        "small, 60 fps": lambda name: small(name, fps=60),
        "noise 6": lambda name: noisy(give_depth(footage(shared, name)), 6),
        "noise 9": lambda name: noisy(give_depth(footage(shared, name)), 9),
    }
    for title, frames in conditions.items():
        for group, names in {"real_clips": MOVING, "live_clips": real.CLIPS}.items():
            report(f"{group}, {title}", {name: watch(frames(name), bundle) for name in names}, live=True)
    report("still people", {name: watch(small(name), bundle) for name in STILL}, live=False)


def shells(shared, bundle):
    for title, options in SHELLS.items():
        results = {0: {}, 6: {}}
        for name in [*MOVING, *STILL, *real.CLIPS]:
            frames = list(give_depth(freeze_skin(footage(shared, name, bordered, most_px=SMALL_PX), **options)))
            for levels, found in results.items():
                found[name] = watch(noisy(frames, levels) if levels else frames, bundle)
        for levels, found in results.items():
            report(f"shell, {title}, noise {levels}", found, live=False)


def mannequin(shared, bundle):
    plays = itertools.product((0.5, 1, 2, 3), (0.9, 1, 1.8))
    report("mannequin", {play: watch(real.mannequin(shared, *play), bundle) for play in plays}, live=False)
    plays = itertools.product(["lbax4n", "swwp2s", "speech_3", "grimaces"], (0.5, 1))
    report("mannequin, talking", {play: watch(talking_mannequin(shared, *play), bundle) for play in plays}, live=False)


def simulated(_, bundle):
    for kind, count in SIMULATED.items():
        results = {seed: watch(simulate(kind, seed), bundle) for seed in range(FIRST_SEED, FIRST_SEED + count)}
        report(f"simulated {kind}", results, live=kind == "bona_fide")


if __name__ == "__main__":
    for part in (people, shells, mannequin, simulated):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]), Bundle.load())
