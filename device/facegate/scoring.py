"""Judges many recordings, as `facegate score` does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from facegate.config import Config
from facegate.decision.verdict import Verdict
from facegate.gate import Gate, Policy
from facegate.parallel import cores, map_in_processes
from facegate.recording import is_rendered
from facegate.reference import Reference
from facegate.sensors.sources import recorded_frames
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError

# Each process loads its own models, which takes 1 to 3 s and 200 to 400 MB. So another one is started only for cores
# that would stay idle, and only if there is work enough to repay it.
CORES_FOR_FOLDERS, CORES_FOR_VIDEOS = 4, 2  # that one process keeps busy, with its decoding and appearance threads
MIN_RECORDINGS_EACH = 6


@dataclass(frozen=True)
class Scored:
    verdicts: list[Verdict]
    rendered: bool


@dataclass
class Scorer:
    config: Config
    policy: Policy
    reference: Reference | None
    bundle: Bundle | None = field(default=None, repr=False)
    """The config's, if it is loaded already."""

    def score_all(self, paths: Sequence[Path]) -> Iterator[Scored | InputError]:
        """In the order given."""
        cores_each = CORES_FOR_FOLDERS if any(path.is_dir() for path in paths) else CORES_FOR_VIDEOS
        workers = min(cores() // max(cores_each, self.config.models.threads), len(paths) // MIN_RECORDINGS_EACH)
        return map_in_processes((replace(self, bundle=None) if workers > 1 else self).score, paths, workers)

    def score(self, path: Path) -> Scored | InputError:
        """Reads to the end first, so that an unsound recording gets no verdict at all."""
        self.bundle = self.bundle or self.config.load_bundle()
        try:
            frames, rendered = recorded_frames(path), is_rendered(path)
            return Scored(list(Gate(self.bundle, self.policy).judge(frames, self.reference)), rendered)
        except InputError as error:
            return error
