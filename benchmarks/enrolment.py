"""The figures in docs/enrolment.md. Usage: python benchmarks/enrolment.py DATA_FOLDER"""

import math
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from facegate.gate import Gate, Policy
from facegate.scans.reading import parse_scan
from facegate.simulator.people import Population
from facegate.simulator.scene import simulate
from facegate_models.bundle import Bundle
from facegate_models.face.landmarks import eye_distance
from facegate_models.face.passport import unfitness
from facegate_models.face.portrait_quality import portrait_quality
from facegate_models.face.stream import FaceStream
from facegate_models.morph.fusion import FaceFusion
from rigs import real

PEOPLE = 12
WITHOUT_PULSE = Policy(require_pulse=False, appearance=False)  # compression has removed it from most of the clips


def photos(shared, bundle):
    for expression in ("neutral", "smiling"):
        paths = sorted(shared.glob(f"data/photos/*_{expression}.jpg"))
        seen = [FaceStream(bundle.engine).update(real.photo(path)) for path in paths]
        unfit = [str(unfit) for tracked in seen for unfit in unfitness(tracked)]
        print(f"{len(seen)} {expression} photos; unfit:", {name: unfit.count(name) for name in sorted(set(unfit))})
        qualities = [portrait_quality(tracked.face, tracked.quality, 320) for tracked in seen]
        for name in qualities[0]:
            natives = np.percentile([quality[name].native for quality in qualities], [5, 50, 95]).round(3)
            print(f"  {name:26} {natives}, lowest value {min(quality[name].value for quality in qualities)}")


def enrol(name, frames, bundle, policy):
    gate = Gate(bundle, replace(policy, enrol=True), free_running=False)
    transaction = gate.begin()
    for frame in frames:
        gate.step(frame)
        transaction.issue(math.inf)
        began = time.process_time()
        if face := transaction.enrolment():
            break
    else:
        gate.close(None)
        print(f"{name}: {transaction.verdict.reasons}, withdrawn for {transaction.withdrawn_for}")
        return None
    spent_ms, quality = 1000 * (time.process_time() - began), face.quality
    print(
        f"{name}: after {transaction.verdict.capture.seconds:.1f} s, made in {spent_ms:.0f} ms, "
        f"{len(face.jpeg) >> 10} and {len(face.ply) >> 10} KiB, "
        f"{len(parse_scan(face.ply, 'ply', name).points)} points; yaw "
        f"{quality.head_pose_yaw.native:.0f}, eyes {quality.eyes_open.native}, mouth {quality.mouth_closed.native}"
    )
    return FaceFusion((one.frame, one.face.landmarks) for one in transaction.presentation.evidence.best.fit)


def main(shared):
    bundle, errors = Bundle.load(), []
    photos(shared, bundle)
    for path in sorted(shared.glob("data/real_clips/*.mp4")):
        enrol(path.stem, real.real_clip(shared, path.stem), bundle, WITHOUT_PULSE)
    for seed in range(PEOPLE):
        if fusion := enrol(f"simulated {seed}", simulate("bona_fide", seed, 300), bundle, Policy()):
            marks_mm = Population().person(seed).surface.landmarks_mm
            true_mm = np.linalg.norm(marks_mm[[36, 39]].mean(axis=0) - marks_mm[[42, 45]].mean(axis=0))
            errors.append(eye_distance(fusion.result().landmarks_mm) * fusion.true_size() / true_mm - 1)
    print(f"eye distance of the 3D face against the simulated head's, in %: {np.round(100 * np.sort(errors), 1)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
