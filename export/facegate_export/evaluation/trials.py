"""Sends labelled presentations through the gate, as `facegate score` would."""

import itertools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from facegate.decision.verdict import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.recording import BONA_FIDE, Label
from facegate.simulator import KINDS, TRAITS
from facegate_export.data.cache import cached_map
from facegate_export.data.datasets import UNSEEN_SEED, Sample, Simulated
from facegate_export.evaluation.peer import load_peer
from facegate_models.bundle import Bundle
from facegate_models.cues import WINDOW_FRAMES, Cue
from facegate_models.fetched import SIGLIP, find_fetched
from facegate_models.frame import Frame

DEADLINE_FRAMES = 300
PEER_EVERY = 15  # of the first 75 frames; its scores on neighbouring frames are all but equal
TRAIT_EVERY = 3  # bona fide presentations
MIX = [BONA_FIDE] * 9 + [kind for kind in KINDS if kind != BONA_FIDE]


class Trial(BaseModel):
    name: str
    label: Label
    verdict: Verdict
    passes_without: list[str]
    """The cues without any one of which it would have passed."""
    peer: float | None


def unseen_samples(count: int, seed: int, photos: Path | None, head: Path | None) -> list[Sample]:
    """People, cameras and light that training never draws. A third of the bona fide people have a trait, in turn."""
    kinds = [MIX[n % len(MIX)] for n in range(count)]
    random.Random(seed).shuffle(kinds)  # heads and photographs are taken in turn, and no kind may keep to the same
    first = UNSEEN_SEED * (seed + 1)
    people = [number for number, kind in enumerate(kinds, first) if kind == BONA_FIDE]
    chosen = people[TRAIT_EVERY - 1 :: TRAIT_EVERY]
    traits = {number: (trait,) for number, trait in zip(chosen, itertools.cycle(TRAITS))}
    return [
        Simulated(kind, number, DEADLINE_FRAMES, head, photos, traits.get(number, ()))
        for number, kind in enumerate(kinds, first)
    ]


@cache
def _bundle(path: Path) -> Bundle:
    return Bundle.load(path)


def _first_verdict(bundle: Bundle, policy: Policy, label: Label, frames: Iterable[Frame]) -> Verdict:
    verdicts = []
    for verdict in Gate(bundle, policy).judge(frames):
        verdicts.append(verdict)
        if verdict.outcome != Outcome.UNDETERMINED or not label.is_attack:  # an attacker may try again
            break
    return max(verdicts, key=lambda one: (one.outcome != Outcome.UNDETERMINED, one.capture.frames))


@dataclass(frozen=True)
class Run:
    bundle: Path
    policy: Policy
    peer: Path | None

    def __call__(self, sample: Sample) -> bytes:
        label, frames = sample.open()
        first = list(itertools.islice(frames, WINDOW_FRAMES))
        verdict = _first_verdict(_bundle(self.bundle), self.policy, label, itertools.chain(first, frames))
        needless = [cue.name for cue in self.policy.cues if self._passes_without(cue, verdict, sample)]
        scores = [load_peer(self.peer).score(frame.color) for frame in first[::PEER_EVERY]] if self.peer else []
        found = [score for score in scores if score is not None]
        peer = fmean(found) if found else None
        trial = Trial(name=sample.name, label=label, verdict=verdict, passes_without=needless, peer=peer)
        return trial.model_dump_json().encode()

    def _passes_without(self, cue: type[Cue], verdict: Verdict, sample: Sample) -> bool:
        if not set(verdict.reasons) <= {*cue.alarms, *cue.lacks}:
            return False
        if verdict.outcome != Outcome.ATTACK:
            return True
        # An alarm ends the presentation and lists only itself, so the others have not had their say.
        others = replace(self.policy, cues=tuple(other for other in self.policy.cues if other is not cue))
        return _first_verdict(_bundle(self.bundle), others, *sample.open()).outcome == Outcome.BONA_FIDE


def run_trials(
    samples: Sequence[Sample], bundle: Bundle, policy: Policy, peer: Path | None, cache: Path
) -> list[Trial]:
    siglip = find_fetched(SIGLIP)
    keys = [f"trial {bundle.id} {policy} {siglip} {peer} {sample.key}" for sample in samples]
    paths = cached_map(Run(bundle.path, policy, peer), samples, keys, cache, "presentations")
    return [Trial.model_validate_json(path.read_bytes()) for path in paths]
