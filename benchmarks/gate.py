"""CPU time of facegate and the peer, side by side:  python benchmarks/gate.py DATA_FOLDER [--stages]

A presentation is a transaction under the defaults: a JPEG portrait is read, and the gate then sees 150 decoded frames,
with every cue on. The time is that of all threads. Run `facegate models fetch` first.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import functools
import itertools
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import cv2

from facegate import reference
from facegate.decision.policy import CUES
from facegate.gate import Gate
from facegate.messaging.messages import RESULT_LIFETIME
from facegate_export.evaluation.peer import Peer
from facegate_models.bundle import Bundle
from facegate_models.cues.reflectance import TopMaps
from facegate_models.engine import ENGINES, Engine
from facegate_models.face.embedding import Embedder
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.siglip import NOT_FETCHED, Siglip
from facegate_models.face.stream import FaceStream
from facegate_models.face.tracker import Tracker
from facegate_models.morph.fusion import FaceFusion
from facegate_models.morph.scorer import MorphScorer
from rigs import real
from rigs.footage import at_size

SIZES = [(640, 480), (848, 480), (1280, 720)]
FRAMES, ROUNDS = 150, 3
TALKING = ["speech_2", "gestures", "expressions"]  # none passes, so every cue works to the last frame
STAGES = {
    "appearance: SigLIP": [(Siglip, "embed")],
    "face matcher": [(Embedder, "bare")],
    "detector": [(FaceNetworks, "detect")],
    "mesh": [(FaceNetworks, "fit")],
    "tracking": [(Tracker, "update")],
    "identity and capture checks": [(FaceStream, "update")],
    "reflectance: CIIE and TOP": [(TopMaps, "push")],
    **{cue.name: [(cue, "add"), (cue, "read"), (cue, "read_under")] for cue in CUES},
    "morph": [(FaceFusion, "choose"), (FaceFusion, "result"), (MorphScorer, "single"), (MorphScorer, "live")],
    "the rest": [(Gate, "step"), (Gate, "close"), (reference, "load_reference")],
}


def recordings(shared):
    """By title: each presentation's frames and portrait."""

    def clips(*names):
        return [list(real.real_clip(shared, name, seconds=6, at_least=FRAMES))[:FRAMES] for name in names]

    found = {
        "phone clip": clips("phone_spectacles"),
        "three talking clips": clips(*TALKING),
        "mannequin": [list(real.mannequin(shared, count=FRAMES))],
    }
    return {title: [(frames, real.portrait_of(frames)) for frames in each] for title, each in found.items()}


def run_facegate(bundle, frames, portrait):
    gate = Gate(bundle, free_running=False)
    transaction = gate.begin(reference.load_reference(portrait, "jpeg", bundle))
    for frame in frames:  # as the service does, so that a pass is watched while it stands
        transaction.tick(frame.time_s)
        gate.step(frame)
        transaction.issue(frame.time_s + RESULT_LIFETIME.total_seconds())
    gate.close(None)
    verdict = transaction.verdict
    assert len(verdict.pad.required) == len(CUES) and verdict.morph.evidence == "embedding", verdict
    return verdict


def run_peer(peer, frames, _):
    assert any([peer.score(frame.color) is not None for frame in frames])  # noqa: C419 (every frame must run)


def cpu_ms(contender, presentations):
    start = time.process_time()
    for presentation in presentations:
        contender(*presentation)
    return (time.process_time() - start) * 1000 / len(presentations)


def stage_ms(bundle, presentations):
    """Each stage's own time, without the stages that it calls."""
    spent, inner = Counter(), defaultdict(lambda: [0.0])

    def timed(stage, function):
        def wrapper(*arguments, **keywords):
            (calls := inner[threading.get_ident()]).append(0.0)
            start = time.thread_time()
            result = function(*arguments, **keywords)
            taken = time.thread_time() - start
            spent[stage] += (taken - calls.pop()) * 1000 / ROUNDS / len(presentations)
            calls[-1] += taken
            return result

        return wrapper

    with ExitStack() as patches:
        for stage, methods in STAGES.items():
            for owner, name in methods:
                patches.enter_context(mock.patch.object(owner, name, timed(stage, getattr(owner, name))))
        cpu_ms(functools.partial(run_facegate, bundle), presentations * ROUNDS)
    return spent


def print_row(*cells):
    print("|", " | ".join(f"{cell:.0f}" if isinstance(cell, float) else cell for cell in cells), "|", flush=True)


def side_by_side(shared, bundles, found):
    contenders = {}
    for engine in ENGINES:
        contenders[f"Peer, {engine}"] = functools.partial(run_peer, Peer(shared / "networks/peer", Engine(engine)))
        contenders[f"facegate, {engine}"] = functools.partial(run_facegate, bundles[engine])
    print_row("Recording", *contenders, *(f"Lead over the peer on {engine}" for engine in ENGINES))
    for size, (title, originals) in itertools.product(SIZES, found.items()):
        presentations = [(list(at_size(frames, size)), portrait) for frames, portrait in originals]
        rounds = [{name: cpu_ms(run, presentations) for name, run in contenders.items()} for _ in range(ROUNDS)]
        ms = {name: statistics.median(one[name] for one in rounds) for name in contenders}
        leads = [f"{ms[f'Peer, {engine}'] / ms[f'facegate, {Engine().name}']:.1f}" for engine in ENGINES]
        print_row(f"{size[0]}x{size[1]}, {title}", *ms.values(), *leads)


def stages(bundle, found):
    columns = {}
    for title, originals in found.items():
        presentations = [(list(at_size(frames, SIZES[0])), portrait) for frames, portrait in originals]
        print(f"{title}:", *(run_facegate(bundle, *presentation).outcome for presentation in presentations))
        columns[title] = stage_ms(bundle, presentations)
    print_row(f"Stage, at 640x480 on {bundle.engine.name}", *columns)
    for stage, _ in sum(columns.values(), Counter()).most_common():
        print_row(stage, *(float(column[stage]) for column in columns.values()))
    print_row("all", *(column.total() for column in columns.values()))


def main(shared, only_stages):
    cv2.setNumThreads(1)
    bundles, found = {engine: Bundle.load(engine=engine) for engine in ENGINES}, recordings(shared)
    for bundle in bundles.values():  # a running gate has its models loaded
        _ = bundle.siglip or sys.exit(NOT_FETCHED)
        run_facegate(bundle, *found["mannequin"][0])
    if not only_stages:
        side_by_side(shared, bundles, found)
    stages(bundles[Engine().name], found)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--stages" in sys.argv)
