"""Real faces under drawn headwear:  python benchmarks/headwear.py DATA_FOLDER [PART...]

The parts are photos and clips. The photos show the odd-numbered people. Of those, only 061 had a say in the limits.
"""

import itertools
import sys
from collections import Counter, defaultdict
from pathlib import Path

from facegate.gate import Gate, Policy
from facegate.simulator.clips import with_landmarks
from facegate_models.bundle import Bundle
from facegate_models.face.stream import FaceStream
from rigs import real
from rigs.clips import clip_paths
from rigs.flawed import FLAWED
from rigs.headwear import COLORS, EYEBROWS_MM, KINDS, Headwear

HEMS_MM = (EYEBROWS_MM, 26, 33, 42)
WARDROBE = [Headwear(*choice) for choice in itertools.product(KINDS, HEMS_MM, COLORS.values())]


def photos(shared, bundle):
    def finding(frame):
        if (tracked := FaceStream(bundle.engine).update(frame)) is None:
            return "no_face"
        flaws = [flaw for flaw in tracked.flaws if flaw != "no_depth"]
        return str(next(iter([*flaws, *(f"{mild} (mild)" for mild in tracked.hindrances)]), "no flaw"))

    rows = defaultdict(Counter)
    for number, path in enumerate(sorted(shared.glob("data/photos/??[13579]_*.jpg"))):
        frame, landmarks = next(with_landmarks([real.photo(path)]))
        for headwear in WARDROBE[number % len(COLORS) :: len(COLORS)]:
            rows[headwear.kind][finding(headwear.put_on(frame, landmarks))] += 1
        for name in ("medical mask", "white mask", "black veil", "sunglasses"):
            covered = FLAWED[name].change(frame, landmarks)
            rows[name][finding(covered)] += 1
            rows[f"{name} and scarf"][finding(WARDROBE[number % 32].put_on(covered, landmarks))] += 1
    for title, counts in rows.items():
        print(f"{title:<24}{dict(counts)}")


def clips(shared, bundle):
    """Whole presentations with no pulse required, bare and in each kind of headwear at each hem."""
    for number, name in enumerate(clip_paths(shared)):
        shots = list(with_landmarks(real.clip(shared, name) if name in real.CLIPS else real.real_clip(shared, name)))

        def outcome(frames):
            verdict = next(Gate(bundle, Policy(require_pulse=False)).judge(frames))
            return " ".join([verdict.outcome, *verdict.reasons[:1]])

        worn = [WARDROBE[style * len(COLORS) + (number + style) % len(COLORS)] for style in range(16)]
        counts = Counter(outcome(itertools.starmap(headwear.put_on, shots)) for headwear in worn)
        print(f"{name:<18}bare: {outcome(frame for frame, _ in shots):<30}{dict(counts)}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (photos, clips)}
    for chosen in sys.argv[2:] or parts:
        parts[chosen](Path(sys.argv[1]), Bundle.load())
