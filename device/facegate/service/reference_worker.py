"""The process that reads references. A document's file is the traveller's to forge, so it is parsed here, under limits.

The gate names its engine, and waits for READY. For each reference it sends the format and then the file. The answer is
FACE and a record of fixed size, or REFUSAL and a line of text. The gate takes nothing else, and never a pickle.
"""

import contextlib
import os
import resource
import signal
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import cast

import numpy as np

from facegate.processes import die_with_parent
from facegate.scans.faces import NAME, face_in
from facegate.service.host import release_memory
from facegate_models.engine import Engine, EngineName
from facegate_models.errors import InputError
from facegate_models.face.networks import FaceNetworks, Square
from facegate_models.morph.face import Face3D, grid_shape

CPU_LIMIT_S = 1.6  # for one reference; processor time, so that a busy machine does not refuse a sound one
MEMORY_LIMIT_BYTES = 600 << 20  # with the rest of the service, under 1 GB
NICENESS = 3  # on a single core, the frame loop comes first

READY, FACE, REFUSAL = b"+", b"F", b"-"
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


def _answer(kind: str, data: bytes, networks: FaceNetworks) -> bytes:
    signal.setitimer(signal.ITIMER_PROF, CPU_LIMIT_S)  # its signal ends the process, even inside a library's loop
    try:
        return packed(face_in(data, kind, networks))
    except InputError as error:
        cause = str(error)
    except MemoryError:
        cause = f"{NAME}: needs over {MEMORY_LIMIT_BYTES >> 20} MiB of memory to read; thin it, or scale it down"
    except Exception as error:
        cause = f"{NAME}: could not be read: {type(error).__name__}: {error}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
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
    gate = Connection(int(sys.argv[1]))
    # The gate's own engine, since another's rounding moves a scan's pose by up to 2 mm, and a replay would differ.
    networks = FaceNetworks(Engine(cast(EngineName, gate.recv_bytes().decode())))
    blank, square = np.zeros((64, 64, 3), np.uint8), Square(32, 32, 64)
    networks.detect(blank, square)  # a network's first run is its slowest
    networks.fit(blank, square)
    os.nice(NICENESS)
    with contextlib.suppress(EOFError, ConnectionError):
        gate.send_bytes(READY)
        while True:
            release_memory()
            gate.send_bytes(_answer(gate.recv_bytes().decode(), gate.recv_bytes(), networks))


if __name__ == "__main__":
    main()
