"""Whole presentations from real recordings:  python benchmarks/real_data.py DATA_FOLDER [PART...]

The parts are clips, variations, shells, poor and depth. Run `facegate models fetch` first.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from facegate.gate import Gate, Policy
from facegate_export.data.datasets import split_portraits
from facegate_export.data.portraits import Portrait
from facegate_export.evaluation.peer import load_peer
from facegate_models.bundle import Bundle
from rigs import real
from rigs.false_pulses import under_pulsing_lamp
from rigs.flawed import FLAWED, flawed
from rigs.footage import back_and_forth, give_pulse, make_bloodless

DEFAULTS, WITHOUT_PULSE = Policy(), Policy(require_pulse=False)


def describe(verdicts):
    return "; ".join(f"{one.outcome} {one.capture.seconds:.1f} s {' '.join(one.reasons[:1])}" for one in verdicts)


def row(title, bundle, presentations, policy, peer=None):
    counts, peer_passed, highest = Counter(), 0, 0.0
    for frames in map(list, presentations):
        verdicts = list(Gate(bundle, policy).judge(frames))
        counts.update(" ".join([verdict.outcome, *verdict.reasons[:1]]) for verdict in verdicts)
        highest = max(highest, *(verdict.pad.cues.reflectance or 0 for verdict in verdicts))
        peer_passed += bool(peer) and np.mean([peer.score(frame.color) or 1 for frame in frames[:75:15]]) < 0.5
    print(f"{title:<26}{dict(counts)}  reflectance <= {highest:.2f}", f"peer passed {peer_passed}" * bool(peer))


def clips(shared, bundle):
    """Each of the 17 clips as it is, with its pulse put back, and as a perfect flexible mask for 10 s."""
    names = [path.stem for path in sorted(shared.glob("data/real_clips/*.mp4"))]
    for name in [*names, *real.CLIPS]:
        frames = list(real.real_clip(shared, name) if name in names else real.clip(shared, name))
        fps = 1 / (frames[1].time_s - frames[0].time_s)
        bloodless = list(make_bloodless(back_and_forth(frames, round(10 * fps), fps)))
        forms = {
            "no pulse required": (frames, WITHOUT_PULSE),
            "defaults": (frames, DEFAULTS),
            "given a pulse": (give_pulse(back_and_forth(frames, round(10 * fps), fps)), DEFAULTS),
            "bloodless": (bloodless, DEFAULTS),
            "bloodless under a lamp": (under_pulsing_lamp(bloodless), DEFAULTS),
        }
        for form, (shown, policy) in forms.items():
            verdicts = list(Gate(bundle, policy).judge(shown))
            print(
                f"{name:<18}{form:<24}{describe(verdicts):<44}reflectance {verdicts[0].pad.cues.reflectance or 0:.2f}"
            )


def variations(shared, bundle):
    peer = load_peer(shared / "networks/peer")
    for condition in real.CONDITIONS:
        row(condition, bundle, (real.clip(shared, name, condition) for name in real.CLIPS), WITHOUT_PULSE, peer)
    unseen = (Portrait(path, 80).open()[1] for path in split_portraits(shared / "data/photos", unseen=True))
    row("unseen portraits", bundle, unseen, Policy(appearance=False))


def shells(shared, bundle):
    """Without the pulse, so that the other cues have to stop them."""
    peer = load_peer(shared / "networks/peer")
    for title, depth in real.ATTACKS.items():
        row(title, bundle, (real.clip(shared, name, depth=depth) for name in real.CLIPS), WITHOUT_PULSE, peer)
    boards = (real.face_on_real_board(shared, name) for name in real.CLIPS)
    row("a real board's depth", bundle, boards, WITHOUT_PULSE, peer)
    plays = (real.mannequin(shared, speed, size, 150) for speed in (0.5, 1, 2, 3) for size in (0.7, 1, 2))
    row("mannequin", bundle, plays, DEFAULTS, peer)


def poor(shared, bundle):
    people = [list(real.clip(shared, name))[:100] for name in real.CLIPS]
    for name in FLAWED:
        row(name, bundle, (flawed(frames, name) for frames in people), WITHOUT_PULSE)


def depth(shared, _):
    shapes = list(real.depth_face_shapes(shared))
    accepted = sum(bool(shape and shape.clear and shape.edge < 1) for shape in shapes)
    print(f"relief accepts {accepted} of {len(shapes)} near-frontal faces")
    measures = [
        (one.relief_mm, one.upper_relief_mm, one.whole.agreement, one.whole.gain, -one.edge) for one in shapes if one
    ]
    print("worst relief, upper relief, agreement, gain and edge:", np.abs(np.min(measures, axis=0)).round(2))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (clips, variations, shells, poor, depth)}
    for chosen in sys.argv[2:] or parts:
        parts[chosen](Path(sys.argv[1]), Bundle.load())
