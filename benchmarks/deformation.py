"""The sign of life:  python benchmarks/deformation.py DATA_FOLDER [people] [shells] [mannequin] [simulated]"""

import itertools
import math
import sys
from pathlib import Path

import cv2
import numpy as np

from facegate.simulator.clips import give_depth
from facegate.simulator.scene import simulate
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import MIN_SUPPLE_MM2
from rigs import real
from rigs.footage import freeze_skin
from rigs.life import SHELLS, SMALL_PX, bordered, footage, noisy, talking_mannequin, watch

MOVING = ["expressions", "expressions_beard", "gestures", "grimaces", "phone_spectacles", "slow_12fps"]
MOVING += ["speech_1", "speech_2", "speech_3"]
STILL = ["still_dark_skin", "still_spectacles"]
SIMULATED = {"bona_fide": 100, "hinged_jaw": 30, "pushed_mask": 10, "rigid_mask": 10, "mannequin": 5}
FIRST_SEED = 1000  # the cue was designed on lower ones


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
