"""CPU time of facegate, the peer and the paper's plain method, side by side on one thread each.

    python benchmarks/gate.py DATA_FOLDER [--stages]

A presentation is 75 decoded frames, from a fresh gate to its verdict, with the morph score and every cue but
appearance, which appearance.py times.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import functools
import itertools
import statistics
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from facegate.decision.policy import CUES
from facegate.gate import Gate, Policy
from facegate.simulator.people import Population
from facegate.simulator.scene import Scene
from facegate_export.evaluation.peer import Peer
from facegate_models.bundle import Bundle
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.reflectance import BINS_A_CALL, TopMaps
from facegate_models.cues.reflectance.top import BINS, TopBuffer
from facegate_models.engine import ENGINES, Engine
from facegate_models.face.networks import FaceNetworks, Square, face_networks
from facegate_models.face.tracker import Tracker
from facegate_models.frame import Frame, Intrinsics
from facegate_models.geometry.fits import sample
from facegate_models.morph.fusion import FaceFusion
from facegate_models.morph.scorer import MorphScorer
from rigs import real
from rigs.paper import batch_maps

SIZES = [(640, 480), (848, 480), (1280, 720)]
ROUNDS = 3
STAGES = {
    "detector": [(FaceNetworks, "detect")],
    "mesh": [(FaceNetworks, "fit")],
    "tracking": [(Tracker, "update")],
    "CIIE": [(TopMaps, "push")],
    "TOP": [(TopBuffer, "push"), (TopMaps, "maps")],
    **{cue.name: [(cue, "add"), (cue, "read")] for cue in CUES},
    "morph": [(FaceFusion, "add"), (FaceFusion, "result"), (MorphScorer, "live")],
    "crop and the rest": [(Gate, "step"), (Gate, "finish")],
}


def at_size(frames, size):
    """Real footage enlarged to the frame's height, and widened with its own edge."""
    for frame in itertools.islice(frames, WINDOW_FRAMES):
        old, zoom = frame.intrinsics, size[1] / frame.intrinsics.height
        left = (size[0] - old.width * zoom) / 2
        move = np.array([[zoom, 0, left], [0, zoom, 0]])
        color = cv2.warpAffine(frame.color, move, size, borderMode=cv2.BORDER_REPLICATE)
        depth_m = cv2.warpAffine(frame.depth_m, move, size, flags=cv2.INTER_NEAREST)
        camera = Intrinsics(*size, old.fx * zoom, old.fy * zoom, old.cx * zoom + left, old.cy * zoom)
        yield Frame(color, depth_m, camera, frame.time_s)


def recordings(shared, size):
    yield "real clips", [list(at_size(real.clip(shared, name), size)) for name in real.CLIPS[::2]]
    yield "mannequin", [list(at_size(real.mannequin(shared), size))]
    kinds = enumerate(["bona_fide", "bona_fide", "rigid_mask"], start=503)  # all 75 frames are usable
    yield "simulated", [list(Scene(kind, Population().person(n), n, size).frames(WINDOW_FRAMES)) for n, kind in kinds]


def run_facegate(bundle, frames):
    (verdict,) = Gate(bundle, Policy(appearance=False)).judge(frames)
    assert verdict.pad.cues.reflectance is not None and verdict.morph.live is not None, verdict


def run_peer(peer, frames):
    assert any([peer.score(frame.color) is not None for frame in frames])  # noqa: C419 (every frame must run)


def run_paper(bundle, frames):
    """A face found in every frame, the tests' reference decomposition and histograms, and the CNNs on every bin."""
    faces = [(frame.color, face_networks(bundle.engine).find(frame.color)) for frame in frames]
    crops = [sample(color, Square.around(marks).to_image(150), (150, 150)) for color, marks in faces]
    for plane, rows in batch_maps(crops, bundle.manifest.mask.planes).items():
        for bins in np.arange(BINS).reshape(-1, BINS_A_CALL):
            bundle.networks[f"mask_{plane}"]({"columns": np.ascontiguousarray(rows[:, bins]), "bins": bins})


def cpu_ms(contender, presentations):
    start = time.process_time()
    for frames in presentations:
        contender(frames)
    return (time.process_time() - start) * 1000 / len(presentations)


def stage_shares(bundle, presentations):
    """Each stage's own time, without the stages that it calls."""
    spent, inner = Counter(), [0.0]

    def timed(stage, function):
        def wrapper(*arguments, **keywords):
            inner.append(0.0)
            start = time.thread_time()
            result = function(*arguments, **keywords)
            taken = time.thread_time() - start
            spent[stage] += taken - inner.pop()
            inner[-1] += taken
            return result

        return wrapper

    with ExitStack() as patches:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                patches.enter_context(mock.patch.object(owner, name, timed(stage, getattr(owner, name))))
        for frames in presentations * ROUNDS:
            run_facegate(bundle, frames)
    for stage, seconds in spent.most_common():
        print(f"{stage:<20}{seconds * 1000 / ROUNDS / len(presentations):6.1f} ms {seconds / spent.total():5.0%}")


def main(shared, only_stages):
    cv2.setNumThreads(1)
    bundles = {engine: Bundle.load(engine=engine) for engine in ENGINES}
    contenders = {f"peer/{e}": functools.partial(run_peer, Peer(shared / "networks/peer", Engine(e))) for e in ENGINES}
    contenders |= {f"ours/{engine}": functools.partial(run_facegate, bundles[engine]) for engine in ENGINES}
    default, profiled = Bundle.load(), []
    print(
        f"CPU ms a presentation, median of {ROUNDS} interleaved rounds; gains are against the peer on the same engine"
    )
    print(f"{'':<22}" + "".join(f"{name:>18}" for name in ["paper", *contenders]) + "  gain")
    for size in SIZES[: 1 if only_stages else None]:
        for title, presentations in recordings(shared, size):
            profiled += presentations if size == SIZES[0] else []
            if only_stages:
                continue
            rounds = [{name: cpu_ms(run, presentations) for name, run in contenders.items()} for _ in range(ROUNDS)]
            ms = {name: statistics.median(one[name] for one in rounds) for name in contenders}
            paper_ms = cpu_ms(functools.partial(run_paper, default), presentations[:1])
            gains = ", ".join(f"{ms[f'peer/{engine}'] / ms[f'ours/{engine}']:.1f}x" for engine in ENGINES)
            cells = "".join(f"{value:18.0f}" for value in [paper_ms, *ms.values()])
            print(f"{size[0]}x{size[1]} {title}".ljust(22) + f"{cells}  {gains}", flush=True)
    print(f"\nStages at 640x480 on {default.engine.name}:")
    stage_shares(default, profiled)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--stages" in sys.argv)
