"""Has references read beside the frame loop, by a worker process that is kept ready and replaced whenever it fails."""

import contextlib
import logging
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from multiprocessing.connection import Connection, Pipe
from typing import Self

import numpy as np

from facegate.messaging.messages import ReferenceScan
from facegate.processes import cause_of_death, start_child
from facegate.scans.faces import NAME
from facegate.service.host import release_memory
from facegate.service.reference_worker import MAX_ANSWER_BYTES, RUN, unpacked
from facegate_models.errors import InputError
from facegate_models.face.networks import DETECTOR_PX, MESH_PX, FaceNetworks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D

WORKER = "facegate.service.reference_worker"
WARM_UP_S = 30.0  # a cold start from a slow disk, within the time that systemd gives the service
STALL_S = 8.0  # for a worker that hangs without using the processor, which its own limit does not catch
RETRY_S = 5.0
POLL_S = 0.2
LARGE_BYTES = 2 << 20

log = logging.getLogger(__name__)


class WorkerLost(Exception):
    pass


class ReferenceReader:
    """Entering blocks until the worker is ready, or has failed to start once."""

    def __init__(self, networks: FaceNetworks) -> None:
        self._networks = {
            len(RUN) + 3 * side_px**2: (network, side_px)
            for network, side_px in ((networks.detector, DETECTOR_PX), (networks.mesher, MESH_PX))
        }
        """Each with its picture's side, by the length of the message that asks for it."""
        self._waiting: tuple[ReferenceScan, Future[Face3D]] | None = None
        self._changed, self._closing, self._tried = threading.Condition(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="references", daemon=True)
        self.worker: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        self._tried.wait()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closing.set()
            self._changed.notify()
            if self.worker:
                self.worker.kill()
        self._thread.join()

    def read(self, scan: ReferenceScan) -> Future[Face3D]:
        """Returns at once. The future fails with InputError. One that is still waiting its turn is abandoned."""
        face: Future[Face3D] = Future()
        with self._changed:
            self._waiting = scan, face
            self._changed.notify()
        return face

    def _take(self, timeout_s: float) -> tuple[ReferenceScan, Future[Face3D]] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing.is_set(), timeout_s)
            job, self._waiting = self._waiting, None
        return job

    def _supervise(self) -> None:
        while not self._closing.is_set():
            try:
                with self._warm_worker() as (worker, connection):
                    self._tried.set()
                    self._serve(worker, connection)
            except (WorkerLost, OSError) as error:
                self._tried.set()
                if not self._closing.is_set():
                    log.error("the reader of references cannot start: %s", error)
                if job := self._take(RETRY_S):
                    job[1].set_exception(InputError(f"the gate's reader of references cannot start: {error}"))

    @contextlib.contextmanager
    def _warm_worker(self) -> Iterator[tuple[subprocess.Popen[bytes], Connection]]:
        ours, theirs = Pipe()
        with ours:
            with theirs:
                self.worker = worker = start_child(WORKER, theirs.fileno())
            try:
                self._exchange(worker, ours, WARM_UP_S)
                yield worker, ours
            finally:
                worker.kill()
                worker.wait()

    def _serve(self, worker: subprocess.Popen[bytes], connection: Connection) -> None:
        """Until the worker has gone."""
        while worker.poll() is None and not self._closing.is_set():
            if not (job := self._take(POLL_S)):
                continue
            scan, face = job
            try:
                answer = self._exchange(worker, connection, STALL_S, scan.format.encode(), scan.data)
                face.set_result(unpacked(answer))
            except InputError as error:
                face.set_exception(InputError(str(error)))  # without the traceback, which holds the file
            except WorkerLost as error:
                face.set_exception(InputError(f"{NAME}: {error}"))
                return
            large = len(scan.data) > LARGE_BYTES
            del job, scan, face
            if large:
                release_memory()
        if not self._closing.is_set():
            log.warning("the reader of references died (%s), and starts again", cause_of_death(worker))

    def _exchange(
        self, worker: subprocess.Popen[bytes], connection: Connection, patience_s: float, *request: bytes
    ) -> bytes:
        """Killing the worker is what ends a wait, whether to send or to receive."""
        timer = threading.Timer(patience_s, worker.kill)
        timer.start()
        try:
            for part in request:
                connection.send_bytes(part)
            while (message := connection.recv_bytes(MAX_ANSWER_BYTES)).startswith(RUN):
                began_s = time.thread_time()
                connection.send((self._run_network(message), time.thread_time() - began_s))
            return message
        except (EOFError, OSError) as error:
            cause = f"its reader died ({cause_of_death(worker)})"
            if worker.returncode == -signal.SIGPROF:
                cause = "no face found within the time limit; crop it to the face, or save it as binary PLY or GLB"
            elif timer.finished.is_set():
                cause = f"its reader gave no answer in {patience_s:g} s"
            raise WorkerLost(cause) from error
        except Exception as error:  # a picture of the wrong size, or an engine that failed
            raise WorkerLost(f"a face network could not be run for it: {error!r}") from error
        finally:
            timer.cancel()

    def _run_network(self, message: bytes) -> list[Array]:
        network, side_px = self._networks[len(message)]
        picture = np.frombuffer(message, np.uint8, offset=len(RUN)).reshape(1, side_px, side_px, 3)
        return network({"rgb": picture.copy()})
