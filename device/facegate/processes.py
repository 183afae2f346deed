"""Child processes, for work that may hang, crash or run away."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys

PR_SET_PDEATHSIG = 1
EXIT_WAIT_S = 1.0  # a process closes its sockets a moment before its status is known


class WorkerDied(Exception):
    """The message is one line for the user."""


def start_child(module: str, *descriptors: int) -> subprocess.Popen[bytes]:
    """Runs a module on one thread. It inherits these descriptors, whose numbers are its arguments."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, descriptors)],
        pass_fds=descriptors,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,  # libraries chatter, and our own output may be JSON
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"},
        process_group=0,  # Ctrl-C is for the gate, which then ends the child
    )


def die_with_parent() -> None:
    """For the child. Its parent here is the thread that started it."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def cause_of_death(child: subprocess.Popen[bytes], wait_s: float = EXIT_WAIT_S) -> str:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(wait_s)
    status = child.returncode or 0
    return (status < 0 and signal.strsignal(-status)) or f"exit status {status}"
