"""A thread that keeps a connection to the broker, whatever happens to it."""

import contextlib
import logging
import random
import socket
import threading
import time
from abc import ABC, abstractmethod

from facegate.messaging.connection import BrokerError, Connection
from facegate_models.errors import InputError

RETRY_S = (0.2, 5.0)  # the first and the longest wait between attempts
STOP_TIMEOUT_S = 3.0

log = logging.getLogger(__name__)


class BrokerClient(ABC):
    """As a context manager, runs `session` on a thread of its own with one connection after another."""

    def __init__(self) -> None:
        self.problem: str | None = None
        """Why messages are not getting through, if they are not."""
        self.tried = threading.Event()
        """Set once the first attempt has come to a working session, or has failed."""
        self.progress_at = time.monotonic()
        self.stopping = threading.Event()
        self._bell, self._button = socket.socketpair()
        self._bell.setblocking(False)
        self._button.setblocking(False)
        self._thread = threading.Thread(target=self._supervise, name=type(self).__name__, daemon=True)

    @abstractmethod
    def connect(self) -> Connection: ...

    @abstractmethod
    def session(self, connection: Connection) -> None:
        """Works, calling `poll`, until `stopping` is set."""

    def wake(self) -> None:
        """Makes `poll` return now."""
        with contextlib.suppress(BlockingIOError):
            self._button.send(b"!")

    def poll(self, connection: Connection, timeout_s: float) -> None:
        self.progress_at = time.monotonic()
        connection.poll(timeout_s, self._bell)
        with contextlib.suppress(BlockingIOError):
            self._bell.recv(4096)

    def report(self, problem: str | None) -> None:
        """Logs each change, and not each retry."""
        if problem != self.problem:
            self.problem = problem
            log.log(logging.WARNING if problem else logging.INFO, problem or "messages reach the broker again")

    def _supervise(self) -> None:
        wait_s = RETRY_S[0]
        while not self.stopping.is_set():
            self.progress_at = began = time.monotonic()
            try:
                with self.connect() as connection:
                    self.session(connection)
            except (BrokerError, InputError) as error:
                self.report(str(error))
            except Exception as error:
                log.exception("the network thread failed, and starts again")
                self.report(f"the network thread failed: {error}")
            self.tried.set()
            wait_s = RETRY_S[0] if time.monotonic() - began > RETRY_S[1] else min(wait_s * 1.5, RETRY_S[1])
            self.stopping.wait(wait_s * random.uniform(0.5, 1))  # so that a fleet does not return all at once

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self.wake()
        self._thread.join(STOP_TIMEOUT_S)
        if not self._thread.is_alive():
            self._bell.close()
            self._button.close()
