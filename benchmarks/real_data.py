"""The mask figures on real recordings:  python benchmarks/real_data.py DATA_FOLDER"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from facegate.gate import Gate, Policy
from facegate_export.data.datasets import live_samples
from facegate_export.evaluation.peer import load_peer
from facegate_export.mask.features import extract
from facegate_export.mask.training import LIVE_COPIES, live_threshold
from facegate_models.bundle import Bundle
from facegate_models.cues import sigmoid
from facegate_models.cues.reflectance import mask_logit
from rigs import real


def left_out_policies(shared, bundle):
    """For each clip, the reflectance threshold that training's rule gives from the other people's clips alone."""
    spec = bundle.manifest.mask
    with tempfile.TemporaryDirectory() as cache:
        windows = next(extract(live_samples(shared / "data/live_clips"), [spec], Path(cache), LIVE_COPIES))
    maps = windows.maps.astype(np.float32)
    logits = np.array([mask_logit(dict(zip(spec.planes, planes, strict=True)), bundle.networks) for planes in maps])
    people = np.array([real.SAME_PERSON.get(name, name) for name in windows.person])
    shipped = max(live_threshold(logits), -1e-3) == -1e-3  # the development set, not these clips, set the threshold
    limits = {name: live_threshold(logits[people != real.SAME_PERSON.get(name, name)]) for name in real.CLIPS}
    return {name: Policy(reflectance_threshold=sigmoid(max(v, 0) if shipped else v)) for name, v in limits.items()}


def row(title, bundle, peer, presentations):
    counts, peer_passed, highest, life = Counter(), 0, 0.0, []
    for frames, policy in presentations:
        frames = list(frames)
        verdicts = list(Gate(bundle, policy).judge(frames))
        counts.update(str(verdict.outcome) for verdict in verdicts)
        highest = max(highest, *(verdict.pad.cues.reflectance or 0 for verdict in verdicts))
        life += [verdict.pad.cues.deformation for verdict in verdicts if verdict.pad.cues.deformation is not None]
        peer_passed += np.mean([peer.score(frame.color) or 1 for frame in frames[:75:15]]) < 0.5
    spread = f"{min(life, default=1):.2f} to {max(life, default=1):.2f}"
    print(
        f"{title:<28}{dict(counts)!s:<40}peer passed {peer_passed:<4}reflectance <= {highest:.2f}  deformation {spread}"
    )


def main(shared):
    bundle, peer = Bundle.load(), load_peer(shared / "networks/peer")
    policies = left_out_policies(shared, bundle)
    for condition in real.CONDITIONS:
        row(condition, bundle, peer, ((real.clip(shared, name, condition), policies[name]) for name in real.CLIPS))
    for title, depth in real.ATTACKS.items():
        row(title, bundle, peer, ((real.clip(shared, name, depth=depth), policies[name]) for name in real.CLIPS))
    row("a real board's depth", bundle, peer, ((real.face_on_real_board(shared, name), None) for name in real.CLIPS))
    plays = [(speed, size) for speed in (0.5, 1, 2, 3) for size in (0.7, 1, 2)]
    row("mannequin", bundle, peer, ((real.mannequin(shared, *play), None) for play in plays))
    deaf = Policy(reflectance_threshold=1 - 1e-12)
    pulses = [v.pad.cues.pulse for play in plays for v in Gate(bundle, deaf).judge(real.mannequin(shared, *play))]
    print("mannequin's pulse scores:", [None if score is None else round(score, 2) for score in pulses])

    shapes = list(real.depth_face_shapes(shared))
    accepted = sum(bool(shape and shape.clear and shape.edge < 1) for shape in shapes)
    print(f"relief accepts {accepted} of {len(shapes)} near-frontal faces")
    print(f"  highest edge: {max(shape.edge for shape in shapes if shape):.2f}")
    for field in ("relief_mm", "upper_relief_mm"):
        print(f"  lowest {field}: {min(getattr(shape, field) for shape in shapes if shape):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
