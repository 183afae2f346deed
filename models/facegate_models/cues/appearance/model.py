"""SigLIP for one bundle: loaded once, and run beside the frame loop."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from facegate_models.bundle import Bundle
from facegate_models.cues.appearance.scoring import probes
from facegate_models.engine import Network
from facegate_models.fetched import SIGLIP, find_fetched, open_fetched
from facegate_models.frame import Array

NOT_FETCHED = "the appearance cue is off, since its model has not been fetched; run `facegate models fetch`"
MAX_QUEUED = 2  # one face's views; older ones are of a track that has ended

Result = TypeVar("Result")

log = logging.getLogger(__name__)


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


class AppearanceModel:
    def __init__(self, folder: Path, bundle: Bundle) -> None:
        self.probes = probes(bundle)
        self._folder, self._engine = folder, bundle.engine
        self._network: Network | None = None
        self._loading = threading.Lock()
        self._queue: deque[Callable[[], object]] = deque(maxlen=MAX_QUEUED)
        self._worker = ThreadPoolExecutor(1, "appearance")

    def load(self) -> Network:
        """The first call takes a second or two. Raises InputError if the files are damaged."""
        with self._loading:
            self._network = self._network or open_fetched(self._folder, self._engine)
            return self._network

    def embed(self, picture: Array) -> Array:
        """The unit embedding (768,) of an RGB picture (224, 224, 3). Blocks."""
        embedding: Array = self.load()({"rgb": picture})[0][0]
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


_models: WeakKeyDictionary[Bundle, AppearanceModel | None] = WeakKeyDictionary()


def appearance_model(bundle: Bundle) -> AppearanceModel | None:
    """None, with one warning for each bundle, if SigLIP has not been fetched. It does not load the network yet."""
    if bundle not in _models:
        folder = find_fetched(SIGLIP)
        _models[bundle] = AppearanceModel(folder, bundle) if folder else None
        if folder is None:
            log.warning(NOT_FETCHED)
    return _models[bundle]
