"""Sends labelled presentations through the gate, as `facegate score` would."""

import itertools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from facegate.decision import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.kinds import KINDS
from facegate.labels import BONA_FIDE, Label
from facegate_export.datasets import UNSEEN_SEED, Sample, Simulated
from facegate_export.evaluation.peer import load_peer
from facegate_export.workers import cached_map
from facegate_models.bundle import Bundle
from facegate_models.cues.deformation import Deformation
from facegate_models.face.quality import has_depth
from facegate_models.face.tracker import Tracker
from facegate_models.frame import Frame
from facegate_models.top import WINDOW

DEADLINE_FRAMES = 300
PEER_EVERY = 15  # of the first 75 frames; its scores on neighbouring frames are all but equal
MIX = [BONA_FIDE] * 9 + [kind for kind in KINDS if kind != BONA_FIDE]


class Trial(BaseModel):
    name: str
    label: Label
    verdict: Verdict
    stretched: bool
    """The skin was seen to stretch, if need be after an alarm had ended the presentation."""
    peer: float | None


def unseen_samples(count: int, seed: int, photos: Path | None, head: Path | None) -> list[Sample]:
    """People, cameras and light that training never draws."""
    kinds = [MIX[n % len(MIX)] for n in range(count)]
    random.Random(seed).shuffle(kinds)  # heads and photographs are taken in turn, and no kind may keep to the same
    first = UNSEEN_SEED * (seed + 1)
    return [Simulated(kind, number, DEADLINE_FRAMES, head, photos) for number, kind in enumerate(kinds, first)]


@cache
def _bundle(path: Path) -> Bundle:
    return Bundle.load(path)


def _stretches(frames: Iterable[Frame], bundle: Bundle) -> bool:
    tracker, deformation, track = Tracker(bundle.engine), Deformation(), None
    for frame in frames:
        if (face := tracker.update(frame)) and face.fresh and has_depth(face):
            deformation, track = deformation if face.track == track else Deformation(), face.track
            deformation.add(frame, face, solid=True)
            if deformation.stretched:
                break
    return deformation.stretched


@dataclass(frozen=True)
class Run:
    bundle: Path
    policy: Policy
    peer: Path | None

    def __call__(self, sample: Sample) -> bytes:
        bundle = _bundle(self.bundle)
        label, frames = sample.open()
        first = list(itertools.islice(frames, WINDOW))
        verdicts = []
        for verdict in Gate(bundle, self.policy).judge(itertools.chain(first, frames)):
            verdicts.append(verdict)
            if verdict.outcome != Outcome.UNDETERMINED or not label.is_attack:  # an attacker may try again
                break
        verdict = max(verdicts, key=lambda one: (one.outcome != Outcome.UNDETERMINED, one.capture.frames))
        deformation = verdict.pad.cues.deformation
        stretched = deformation is not None and deformation < verdict.pad.threshold
        if verdict.outcome == Outcome.ATTACK and not stretched:
            stretched = _stretches(itertools.islice(frames, DEADLINE_FRAMES - WINDOW), bundle)
        scores = [load_peer(self.peer).score(frame.color) for frame in first[::PEER_EVERY]] if self.peer else []
        found = [score for score in scores if score is not None]
        peer = fmean(found) if found else None
        trial = Trial(name=sample.name, label=label, verdict=verdict, stretched=stretched, peer=peer)
        return trial.model_dump_json().encode()


def run_trials(
    samples: Sequence[Sample], bundle: Bundle, policy: Policy, peer: Path | None, cache: Path
) -> list[Trial]:
    keys = [f"trial {bundle.id} {policy} {peer} {sample.key}" for sample in samples]
    paths = cached_map(Run(bundle.path, policy, peer), samples, keys, cache, "presentations")
    return [Trial.model_validate_json(path.read_bytes()) for path in paths]
