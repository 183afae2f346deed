"""SigLIP, run beside the frame loop, and how artificial an embedding looks to each probe."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from facegate_models.engine import Network
from facegate_models.errors import invalid
from facegate_models.frame import Array

WIDTH = 768
DIRECTIONS_FILE = Path(__file__).with_name("directions.npz")
PROBE_FILE = "appearance_probe.json"

# Above real people's mean. An earlier onset falls mostly on white and older faces, and a lower limit is reached by a
# real face under heavy noise reduction.
ONSET_DEVIATIONS, LIMIT_DEVIATIONS = 2.0, 3.75
ONSET, LIMIT = -0.0125, 0.0045  # `limits` of 98 real people, from benchmarks/appearance.py
COVERED = 0.01  # drawn medical masks give 0.023 or more, and a mannequin -0.03 or less

NOT_FETCHED = "the appearance cue is off, since its model has not been fetched; run `facegate models fetch`"
MAX_QUEUED = 2  # one face's views; older ones are of a track that has ended

Result = TypeVar("Result")


class Probe(BaseModel):
    """A direction among the embeddings, with two limits on the score along it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    direction: list[float] = Field(min_length=WIDTH, max_length=WIDTH)
    onset: float
    """Suspicion starts here."""
    limit: float
    """An alarm starts here."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.onset >= self.limit:
            raise ValueError("onset must be under limit")
        return self

    def level(self, embedding: Array) -> float:
        """0 at the onset and 1 at the limit."""
        return (float(embedding @ self.direction) - self.onset) / (self.limit - self.onset)


def limits(highest: Array) -> tuple[float, float]:
    """The onset and the limit, from each real person's highest score."""
    mean, deviation = float(highest.mean()), float(highest.std(ddof=1))
    return mean + ONSET_DEVIATIONS * deviation, mean + LIMIT_DEVIATIONS * deviation


def suspicion(level: float) -> float:
    """From 0 at the onset to 1 at the limit. It rises early, since the median worn mask is only a third of the way."""
    return 1 - (1 - min(max(level, 0.0), 1.0)) ** 2


@cache
def _directions() -> dict[str, Array]:
    with np.load(DIRECTIONS_FILE) as file:
        return dict(file)


def shipped_probe() -> Probe:
    return Probe(direction=_directions()["artificial"].tolist(), onset=ONSET, limit=LIMIT)


def read_probe(path: Path) -> Probe:
    try:
        return Probe.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise invalid(path, error) from error


def is_covered(embedding: Array) -> bool:
    """More like a medical mask or sunglasses than like an artefact. Those raise a real person's score."""
    return bool((_directions()["coverings"] @ embedding).max() > COVERED)


class Job(Generic[Result]):
    """Runs once, on the first thread that asks. So the result never depends on how far the worker has got."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work: Callable[[], Result] | None = work
        self._lock = threading.Lock()
        self._result: Result

    def result(self) -> Result:
        """Blocks until it is done."""
        with self._lock:
            if self._work is not None:
                self._result, self._work = self._work(), None
            return self._result


class Siglip:
    def __init__(self, network: Network, probes: list[Probe]) -> None:
        self._network, self.probes = network, probes
        self._queue: deque[Callable[[], object]] = deque(maxlen=MAX_QUEUED)
        self._worker = ThreadPoolExecutor(1, "appearance")

    def embed(self, picture: Array) -> Array:
        """The unit embedding (768,) of an RGB picture (224, 224, 3). Blocks."""
        embedding: Array = self._network({"rgb": picture})[0][0]
        return embedding

    def start(self, work: Callable[[], Result]) -> Job[Result]:
        """Returns at once. A job that newer ones push out of the queue runs only if its result is asked for."""
        job = Job(work)
        self._queue.append(job.result)
        self._worker.submit(self._run_next)
        return job

    def _run_next(self) -> None:
        with suppress(IndexError):
            self._queue.popleft()()
