"""Sends labelled presentations through the gate, as `facegate score` would."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from facegate.decision.verdict import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.recording import BONA_FIDE, Label
from facegate.simulator import KINDS, RHYTHMIC, TRAITS
from facegate.simulator.scene import FPS
from facegate_export.data.cache import cached_map, fingerprint
from facegate_export.data.datasets import UNSEEN_SEED, Sample, Simulated, sample_keys
from facegate_export.evaluation.peer import load_peer
from facegate_models.bundle import Bundle
from facegate_models.cues import WINDOW_FRAMES, Cue
from facegate_models.frame import Frame
from facegate_models.weights import SIGLIP, find_fetched, read_fetched

DEADLINE_FRAMES = round((Policy.deadline_s + 1) * FPS)  # with a second in which to find the face
PRECEDENCE = [Outcome.UNDETERMINED, Outcome.ATTACK, Outcome.BONA_FIDE]  # rising
PEER_EVERY = 15  # of the first 75 frames; its scores on neighbouring frames are all but equal
TRAIT_EVERY = 3  # bona fide presentations
PULSE_STOPS = ("flexible_mask", "gelatine_mask", "upper_half_mask")
MIX = [BONA_FIDE] * 9 + [kind for kind in KINDS if kind != BONA_FIDE]


class Trial(BaseModel):
    name: str
    label: Label
    verdict: Verdict
    passes_without: list[str]
    """The cues without any one of which it would have passed."""
    peer: float | None
    too_short: bool = False
    """The recording ended before the deadline with no pass and no alarm, so the gate's answer is unknown."""
    has_depth: bool = True
    rendered: bool = False


def unseen_samples(count: int, seed: int, photos: Path | None, head: Path | None) -> list[Sample]:
    """People, cameras and light that training never draws. A third of the bona fide people have a trait, in turn.

    Half of the masks that bend, or leave the mouth bare, move in rhythm.
    """
    kinds = [MIX[n % len(MIX)] for n in range(count)]
    random.Random(seed).shuffle(kinds)  # heads and photographs are taken in turn, and no kind may keep to the same
    first = UNSEEN_SEED * (seed + 1)
    people = [number for number, kind in enumerate(kinds, first) if kind == BONA_FIDE]
    chosen = people[TRAIT_EVERY - 1 :: TRAIT_EVERY]
    traits = {number: (trait,) for number, trait in zip(chosen, itertools.cycle(TRAITS))}
    for mask in PULSE_STOPS:
        traits |= dict.fromkeys([number for number, kind in enumerate(kinds, first) if kind == mask][1::2], (RHYTHMIC,))
    return [
        Simulated(kind, number, DEADLINE_FRAMES, head, photos, traits.get(number, ()))
        for number, kind in enumerate(kinds, first)
    ]


@cache
def _bundle(path: Path, models: str) -> Bundle:
    """Loaded again when `models`, which names their content, changes."""
    return Bundle.load(path)


@dataclass(frozen=True)
class Replay:
    verdicts: list[Verdict]
    too_short: bool

    @property
    def verdict(self) -> Verdict:
        """An attack that passes in any presentation has passed, whatever alarms the others raised."""
        return max(self.verdicts, key=lambda one: (PRECEDENCE.index(one.outcome), one.capture.frames))


def replay(gate: Gate, policy: Policy, label: Label, frames: Iterable[Frame]) -> Replay:
    """A bona fide person counts by their first verdict. An attacker may try again until the recording ends."""
    times_s: list[float] = []
    verdicts, face_at = [], None
    for frame in frames:
        step = gate.step(frame)
        face_at = len(times_s) if face_at is None and step.tracked else face_at
        times_s.append(frame.time_s)
        if step.verdict:
            verdicts.append(step.verdict)
            if not label.is_attack or step.verdict.outcome == Outcome.BONA_FIDE:
                return Replay(verdicts, too_short=False)
    if last := gate.finish():
        verdicts.append(last)
    undecided = all(verdict.outcome == Outcome.UNDETERMINED for verdict in verdicts)
    return Replay(verdicts, undecided and _length_s(times_s[face_at:]) < policy.deadline_s - 1e-3)


def _length_s(times_s: Sequence[float]) -> float:
    """As the gate counts it, with the last frame's own share."""
    return (times_s[-1] - times_s[0]) * len(times_s) / max(len(times_s) - 1, 1) if times_s else 0


@dataclass(frozen=True)
class Run:
    bundle: Path
    models: str
    """Changes with the bundle, the fetched model and the peer."""
    policy: Policy
    peer: Path | None

    def __call__(self, sample: Sample) -> bytes:
        label, frames = sample.open()
        first = list(itertools.islice(frames, 1))
        rendered, bundle = all(frame.rendered for frame in first), _bundle(self.bundle, self.models)
        scores: list[float | None] = []
        frames = self._past_the_peer(itertools.chain(first, frames), scores)
        played = replay(Gate(bundle, self.policy), self.policy, label, frames)
        while self.peer and len(scores) < WINDOW_FRAMES / PEER_EVERY and next(frames, None):
            pass  # the verdict came before the peer's last frame
        found = [score for score in scores if score is not None]
        trial = Trial(
            name=sample.name,
            label=label,
            verdict=played.verdict,
            passes_without=[cue.name for cue in self.policy.cues if self._passes_without(cue, played, sample)],
            peer=fmean(found) if found else None,
            too_short=played.too_short,
            has_depth=any(frame.depth_m is not None for frame in first),
            rendered=rendered,
        )
        return trial.model_dump_json().encode()

    def _past_the_peer(self, frames: Iterable[Frame], scores: list[float | None]) -> Iterator[Frame]:
        """Adds the peer's scores as the frames go by, so that none has to be kept."""
        for number, frame in enumerate(frames):
            if self.peer and number in range(0, WINDOW_FRAMES, PEER_EVERY):
                scores.append(load_peer(self.peer).score(frame.color))
            yield frame

    def _passes_without(self, cue: type[Cue], played: Replay, sample: Sample) -> bool:
        stopped_by_it = {one.outcome for one in played.verdicts if set(one.reasons) <= {*cue.alarms, *cue.lacks}}
        if stopped_by_it != {Outcome.ATTACK}:
            return bool(stopped_by_it)
        # An alarm ends the presentation and lists only itself, so the others have not had their say.
        others = replace(self.policy, cues=tuple(other for other in self.policy.cues if other is not cue))
        gate = Gate(_bundle(self.bundle, self.models), others)
        return replay(gate, others, *sample.open()).verdict.outcome == Outcome.BONA_FIDE


def run_trials(
    samples: Sequence[Sample], bundle: Bundle, policy: Policy, peer: Path | None, cache: Path
) -> list[Trial]:
    siglip = find_fetched(SIGLIP) if policy.appearance else None
    run = Run(bundle.path, repr((bundle.id, siglip and read_fetched(siglip), fingerprint(peer))), policy, peer)
    paths = cached_map(run, samples, sample_keys(samples, run), cache, "presentations")
    return [Trial.model_validate_json(path.read_bytes()) for path in paths]
