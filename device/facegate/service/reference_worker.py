"""The process that reads references. A document's file is the traveller's to forge, so it is parsed here, under limits.

It loads no inference engine, which would triple its memory, and has the gate run the two face networks for it.

Once it has said READY, the gate sends a format and then the file. The worker sends any number of RUN with a picture,
and ends with FACE and a record, or REFUSAL and a line of text. Each has a fixed layout, and none is a pickle.
"""

import contextlib
import os
import resource
import signal
import sys
import time
import timeit
from collections.abc import Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from PIL import Image

from facegate.processes import die_with_parent
from facegate.scans.faces import NAME, face_in
from facegate.service.host import release_memory
from facegate_models.engine import Engine, Network
from facegate_models.errors import InputError
from facegate_models.face.networks import FaceNetworks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D, grid_shape

CPU_LIMIT_S = 1.1  # for one reference, with its networks' runs; processor time, so a busy machine refuses no sound one
YARDSTICK, YARDSTICK_S, SLOWEST = 1_000_000, 0.03, 5  # a machine that takes longer to count that far gets more time
MEMORY_LIMIT_BYTES = 384 << 20  # with the rest of the service and every model, about 1 GB
NICENESS = 3  # on a single core, the frame loop comes first

READY, RUN, FACE, REFUSAL = b"+", b"R", b"F", b"-"
MAX_CAUSE_BYTES = 1000
RECORD = np.dtype(
    [
        ("landmarks_mm", np.float64, (468, 2)),
        ("z_mm", np.float32, grid_shape()),
        ("color", np.uint8, (*grid_shape(), 3)),
        ("has_color", np.uint8),
    ]
)
MAX_ANSWER_BYTES = len(FACE) + RECORD.itemsize


def packed(face: Face3D) -> bytes:
    color = 0 if face.color is None else face.color
    return FACE + np.array((face.landmarks_mm, face.z_mm, color, face.color is not None), RECORD).tobytes()


def unpacked(answer: bytes) -> Face3D:
    """Raises InputError with the worker's cause, or for an answer that is unsound."""
    if answer.startswith(REFUSAL):
        raise InputError(answer[1:MAX_CAUSE_BYTES].decode(errors="replace"))
    if answer.startswith(FACE) and len(answer) == MAX_ANSWER_BYTES:
        (record,) = np.frombuffer(answer, RECORD, offset=len(FACE))
        if np.isfinite(record["landmarks_mm"]).all():
            color = record["color"].copy() if record["has_color"] else None
            return Face3D(color, record["z_mm"].copy(), record["landmarks_mm"].copy())
    raise InputError(f"{NAME}: its reader gave an unsound answer")


class TimeLimit:
    """SIGPROF ends the process, even inside a library's loop."""

    def __init__(self) -> None:
        counted_s = min(timeit.repeat(lambda: sum(range(YARDSTICK)), timer=time.process_time, repeat=3, number=1))
        self._limit_s = CPU_LIMIT_S * min(max(counted_s / YARDSTICK_S, 1), SLOWEST)
        self._ends_at = 0.0

    def begin(self) -> None:
        self._ends_at = time.process_time() + self._limit_s
        self.charge(0)

    def charge(self, spent_s: float) -> None:
        """For time that the gate spent on this process's behalf."""
        self._ends_at -= spent_s
        if (left_s := self._ends_at - time.process_time()) <= 0:
            signal.raise_signal(signal.SIGPROF)
        signal.setitimer(signal.ITIMER_PROF, left_s)

    def end(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)


@dataclass(frozen=True, kw_only=True)
class GatesEngine(Engine):
    gate: Connection
    limit: TimeLimit

    def load(self, path: Path, *, frugal: bool = False) -> Network:
        """The gate tells which network is meant by the size of the picture."""
        return self._run

    def _run(self, inputs: Mapping[str, Array]) -> list[Array]:
        self.gate.send_bytes(RUN + inputs["rgb"].astype(np.uint8, casting="no").tobytes())
        outputs, spent_s = self.gate.recv()
        self.limit.charge(spent_s)
        return list(outputs)


def _answer(kind: str, data: bytes, networks: FaceNetworks, limit: TimeLimit) -> bytes:
    limit.begin()
    try:
        return packed(face_in(data, kind, networks))
    except InputError as error:
        cause = str(error)
    except MemoryError:
        cause = f"{NAME}: needs over {MEMORY_LIMIT_BYTES >> 20} MiB of memory to read; thin it, or scale it down"
    except Exception as error:
        cause = f"{NAME}: could not be read: {type(error).__name__}: {error}"
    finally:
        limit.end()
    return REFUSAL + cause.encode(errors="replace")[:MAX_CAUSE_BYTES]


def _confine() -> None:
    die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold a face
    with contextlib.suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # a machine that is short of memory kills this first


def main() -> None:
    _confine()
    gate, limit = Connection(int(sys.argv[1])), TimeLimit()
    networks = FaceNetworks(GatesEngine(gate=gate, limit=limit))
    Image.init()  # its decoders, so that the first portrait does not wait for them
    os.nice(NICENESS)
    with contextlib.suppress(EOFError, ConnectionError):
        gate.send_bytes(READY)
        while True:
            release_memory()
            gate.send_bytes(_answer(gate.recv_bytes().decode(), gate.recv_bytes(), networks, limit))


if __name__ == "__main__":
    main()
