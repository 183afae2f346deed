"""Changes of face during a transaction, and the same moves with no change.

python benchmarks/swaps.py masks [COUNT [FIRST_SEED]]         A mask put on after life was shown
python benchmarks/swaps.py people DATA_FOLDER [CLONES]        A second person, before the pass and during its hold

CLONES is the folder of fetched repositories that benchmarks/pulse.py takes.
"""

import math
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from facegate.decision.transaction import State
from facegate.gate import Gate, Policy
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.relief import Relief
from rigs import fetched_clips, real, takeovers
from rigs.clips import clip_paths, fitted, read_clip
from rigs.swaps import COVERS, swap

WITHOUT_PULSE = Policy(cues=(Relief, Deformation))
FRAMES_ALONE = Policy(cues=())  # so that nothing but the check of whose face it is can stop the second person
FIRST_SEED, REAL_TRIALS, SIMULATED_TRIALS = 9000, 200, 50
SECONDS, HOLD_S, SWAP_IN_HOLD_S = 18, 10, 8


def masks(count=100, first=0):
    bundle, count, first = Bundle.load(), int(count), int(first)
    for masked, seeds in ((True, count), (False, count // 3)):
        tried, passed = Counter(), Counter()
        for seed in range(first, first + seeds):
            cover = COVERS[seed % len(COVERS)]
            verdicts = Gate(bundle, WITHOUT_PULSE).judge(swap(cover, seed, masked=masked))
            tried[cover] += 1
            passed[cover] += any(verdict.outcome == "bona_fide" for verdict in verdicts)
        each = ", ".join(f"{cover} {passed[cover]} of {tried[cover]}" for cover in COVERS)
        print(f"{'swapped' if masked else 'honest'}: {passed.total()} of {seeds} passed ({each})", flush=True)


def admitted(bundle, frames, *, held):
    """Whether the transaction passes or, with a hold, is committed HOLD_S after its pass."""
    gate, passed_s = Gate(bundle, FRAMES_ALONE, free_running=False), math.inf
    transaction = gate.begin(hold_s=30)
    for frame in frames:
        if gate.step(frame).verdict:
            transaction.issue(math.inf)
            passed_s = frame.time_s
        if frame.time_s - passed_s >= HOLD_S:
            transaction.ask_to_commit()
        if transaction.may_commit or (transaction.passed and not held):
            return True
        if transaction.state not in (State.OPEN, State.STANDING):
            break
    return False


def from_any_moment(frames, rng):
    looped, start = [*frames, *frames[-2:0:-1]], rng.integers(len(frames))
    count = SECONDS * takeovers.FPS
    return [replace(looped[(start + index) % len(looped)], time_s=index / takeovers.FPS) for index in range(count)]


def real_pairs(clips):
    footage = {name: takeovers.on_the_mark(frames, 10) for name, frames in clips.items()}
    for seed in range(FIRST_SEED, FIRST_SEED + REAL_TRIALS):
        names = (rng := np.random.default_rng(seed)).choice(list(footage), 2, replace=False)
        yield seed, names[0], *(from_any_moment(footage[name], rng) for name in names)


def simulated_pairs():
    for seed in range(FIRST_SEED, FIRST_SEED + SIMULATED_TRIALS):
        yield seed, "simulated", *map(list, takeovers.simulated_pair(seed, SECONDS))


def report(title, bundle, pairs):
    tried, passed, stopped = 0, Counter(), Counter()
    for seed, name, first, second in pairs:
        cover, tried = takeovers.COVERS[seed % len(takeovers.COVERS)], tried + 1
        early_s = np.random.default_rng(seed).uniform(0.8, 1.8)
        trials = {
            "take-overs": (takeovers.takeover(first, second, cover, seed, early_s), False),
            "the same with no swap": (takeovers.takeover(first, None, cover, seed, early_s), False),
            "take-overs in the hold": (takeovers.takeover(first, second, cover, seed, SWAP_IN_HOLD_S), True),
            "the same hold with no swap": (takeovers.takeover(first, None, cover, seed, SWAP_IN_HOLD_S), True),
            "a hold with no swap and no cover": (first, True),
        }
        for kind, (frames, held) in trials.items():
            passed[kind] += (opened := admitted(bundle, frames, held=held))
            stopped[str(name)] += "no swap" in kind and not opened
    print(f"{title}, admitted of {tried}: {dict(passed)}; wrongly stopped: {dict(+stopped)}", flush=True)


def people(shared, clones=None):
    bundle, names = Bundle.load(), clip_paths(Path(shared)).keys() - real.SAME_PERSON.keys()
    clips = {name: read_clip(Path(shared), name, lambda color: fitted(color, 640))[0] for name in sorted(names)}
    report(f"{len(clips)} real clips", bundle, real_pairs(clips))
    if clones:
        clips = {name: fetched_clips.fetched_clip(Path(clones), name) for name in ("p1", "cohface_0", "lamp_100")}
        clips["lossless"] = fetched_clips.lossless(Path(clones), fetched_clips.LOSSLESS_STARTS[0])
        report(f"{len(clips)} fetched clips", bundle, real_pairs(clips))
    report("simulated", bundle, simulated_pairs())


if __name__ == "__main__":
    {"masks": masks, "people": people}[sys.argv[1]](*sys.argv[2:])
