"""Commands on their way from the network thread to the service, and the checks that turn the unfit ones away."""

import queue
import threading
import time
from collections import deque

from pydantic import ValidationError

from facegate.messaging.messages import MAX_COMMAND_BYTES, MAX_COMMANDS_PER_S, Cancel, Command, Start
from facegate_models.errors import InputError, invalid

MAX_WAITING = 4  # bounds the memory that scans can take
MAX_CAUSE_LENGTH = 200


def parse_command(payload: bytes) -> Start | Cancel:
    if len(payload) > MAX_COMMAND_BYTES:
        raise InputError(f"oversize: {len(payload)} bytes, and the limit is {MAX_COMMAND_BYTES >> 20} MiB")
    try:
        return Command.model_validate_json(payload).root
    except ValidationError as error:
        raise invalid("malformed", error) from error


class Inbox:
    def __init__(self) -> None:
        self._waiting: queue.Queue[tuple[Start | Cancel, float]] = queue.Queue(MAX_WAITING)
        self._arrivals: deque[float] = deque(maxlen=MAX_COMMANDS_PER_S)
        self._lock = threading.Lock()
        self.refused = 0
        self.last_refusal = ""

    def offer(self, payload: bytes, *, retained: bool) -> None:
        """Never blocks or raises."""
        arrival = time.monotonic()
        if len(self._arrivals) == MAX_COMMANDS_PER_S and arrival - self._arrivals[0] < 1:
            self.refuse(f"too many: the limit is {MAX_COMMANDS_PER_S} a second")
            return
        self._arrivals.append(arrival)
        if retained:
            self.refuse("retained: send commands without the retain flag")
            return
        try:
            self._waiting.put_nowait((parse_command(payload), arrival))
        except InputError as error:
            self.refuse(str(error))
        except queue.Full:
            self.refuse(f"too many: {MAX_WAITING} are already waiting")

    def refuse(self, cause: str) -> None:
        with self._lock:  # the cause can quote the sender, and goes into the log
            self.last_refusal = cause[:MAX_CAUSE_LENGTH].encode("unicode_escape").decode()
            self.refused += 1

    def take(self, timeout_s: float = 0) -> tuple[Start | Cancel, float] | None:
        """The next command, and when it arrived by `time.monotonic`."""
        try:
            return self._waiting.get(timeout=timeout_s)
        except queue.Empty:
            return None
