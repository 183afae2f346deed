"""What the service needs from the machine: a log, signals, systemd's notifications and a folder of its own."""

import contextlib
import ctypes
import fcntl
import gc
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from facegate_models.errors import InputError

SYSLOG_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3, logging.CRITICAL: 2}


class JournalFormatter(logging.Formatter):
    """The journal adds the time itself, and reads each line's priority from a prefix."""

    def format(self, record: logging.LogRecord) -> str:
        prefix = f"<{SYSLOG_PRIORITIES[record.levelno]}>"
        return "\n".join(prefix + line for line in super().format(record).splitlines())


def start_logging() -> None:
    handler, stderr = logging.StreamHandler(), os.fstat(2)
    to_journal = os.environ.get("JOURNAL_STREAM") == f"{stderr.st_dev}:{stderr.st_ino}"
    handler.setFormatter(
        JournalFormatter() if to_journal else logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    )
    logging.getLogger().addHandler(handler)
    logging.getLogger("facegate").setLevel(logging.INFO)


def stop_on_signals() -> threading.Event:
    """An event that SIGTERM and Ctrl-C set. Poll it: waiting on it in the main thread could block the handler."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


def notify_systemd(state: str) -> None:
    """sd_notify(3). Does nothing outside systemd."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, contextlib.suppress(OSError):
            channel.sendto(state.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address)


def stay_up(stop: threading.Event) -> None:
    """For a program whose work is on other threads: tells systemd that it is ready, and blocks until `stop` is set."""
    notify_systemd("READY=1")
    while not stop.is_set():
        time.sleep(0.2)


def release_memory() -> None:
    """Hands freed memory back, which glibc would otherwise keep for good after one large scan."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextlib.contextmanager
def own_folder(path: Path) -> Iterator[None]:
    """Creates a state folder, and keeps any second process out of it."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(path, os.W_OK):
        raise InputError(f"{path}: this user cannot write there; name another folder with --state-dir")
    folder = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path}: in use by a running facegate; stop that, or name another --state-dir") from None
        yield
    finally:
        os.close(folder)
