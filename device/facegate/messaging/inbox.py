"""Commands on their way from the network thread to the service. A cancel always counts, and the newest start wins."""

import contextlib
import re
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Container
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from facegate.messaging.messages import (
    MAX_COMMAND_BYTES,
    MAX_COMMAND_LIFETIME,
    MAX_COMMANDS_PER_S,
    Cancel,
    Command,
    Commit,
    LateReference,
    Start,
    TransactionId,
)
from facegate.record.alerts import now
from facegate_models.errors import InputError, invalid

MAX_WAITING = 4  # bounds the memory that scans can take
MAX_UNANSWERED = 1000  # beyond this the oldest refusals get no answer; their doors have given up
REMEMBERED = 20_000  # ids, in 2 to 5 MB
MAX_CAUSE_LENGTH = 200
MAX_COMMAS = 1000  # a command has under ten, and a list of millions would take a gigabyte to parse
REPLACED = "too many: a newer start has replaced it"
STRAY = "unknown: it is not for the transaction that the gate started last"

NAMED = re.compile(rb'"transaction"\s*:\s*("(?:[^"\\]|\\.){1,800}")')
CANCELS = re.compile(rb'"action"\s*:\s*"cancel"')
FOLLOWS = re.compile(rb'"action"\s*:\s*"(?:commit|reference)"')
TRANSACTION_ID = TypeAdapter[str](TransactionId)


@dataclass(frozen=True)
class TransactionRequest:
    start: Start
    arrived_at: float
    """By `time.monotonic`."""
    link: int
    """The number of the connection that brought it."""


@dataclass(frozen=True)
class Refusal:
    transaction: str
    cause: str
    of_commit: bool = False


FollowUp = LateReference | Commit | Refusal
"""A command for a transaction that has begun. A refusal stands for one that is malformed."""


def parse_command(payload: bytes) -> Start | LateReference | Commit | Cancel:
    if len(payload) > MAX_COMMAND_BYTES:
        raise InputError(f"oversize: {len(payload)} bytes, and the limit is {MAX_COMMAND_BYTES >> 20} MiB")
    if payload.count(b",") > MAX_COMMAS:
        raise InputError("malformed: it has far more fields than a command")
    try:
        return Command.model_validate_json(payload).root
    except ValidationError as error:
        raise invalid("malformed", error) from error


def one_line(cause: str) -> str:
    """A cause can quote what a stranger sent, and goes into the log and to the door."""
    return cause[:MAX_CAUSE_LENGTH].encode("unicode_escape").decode()


def _transaction_in(payload: bytes) -> str | None:
    """The id that a malformed command names, if one can be made out."""
    with contextlib.suppress(ValidationError):
        if found := NAMED.search(payload):
            return TRANSACTION_ID.validate_json(found[1])
    return None


def _staleness(start: Start) -> str | None:
    if start.expires <= now():
        return "expired; if it was sent just now, check both clocks"
    if start.expires - now() > MAX_COMMAND_LIFETIME:
        return f"set to expire more than {MAX_COMMAND_LIFETIME.seconds} s ahead; check both clocks"
    return None


def _remember(memory: OrderedDict[str, None], transaction: str, needed: Container[str | None] = ()) -> None:
    memory[transaction] = None
    if len(memory) > REMEMBERED:
        del memory[next(oldest for oldest in memory if oldest not in needed)]


class CommandInbox:
    """For any thread. No method blocks or raises."""

    def __init__(self, *, takes_starts: bool) -> None:
        self._takes_starts, self._lock = takes_starts, threading.RLock()
        self._waiting: deque[TransactionRequest] = deque()
        self._follow_ups: deque[FollowUp] = deque(maxlen=MAX_WAITING)
        self._taken_at: deque[float] = deque(maxlen=MAX_COMMANDS_PER_S)
        self._unanswered: deque[Refusal] = deque(maxlen=MAX_UNANSWERED)
        self._named: OrderedDict[str, None] = OrderedDict()
        self._cancelled: OrderedDict[str, None] = OrderedDict()
        self._last_taken: str | None = None
        self.current: str | None = None
        """The service's latest transaction, whose cancel no flood of others may push out."""
        self.refused = 0
        self.last_refusal = ""

    def offer(self, payload: bytes, *, retained: bool, link: int = 0) -> None:
        arrived_at = time.monotonic()
        try:
            command = parse_command(payload)
        except InputError as error:
            transaction = _transaction_in(payload)
            if transaction and CANCELS.search(payload):
                self._cancel(transaction)
                self.refuse(f"{error}; obeyed as a cancel all the same")
            elif transaction and FOLLOWS.search(payload):
                self._follow_up(Refusal(transaction, one_line(str(error))))
            else:
                self.refuse(str(error), transaction if transaction and self._is_new(transaction) else None)
            return
        if isinstance(command, Cancel):
            self._cancel(command.transaction)
        elif not isinstance(command, Start):
            self._follow_up(command)
        elif not self._is_new(command.transaction):
            self.refuse_repeat(command.transaction)
        elif cause := self._objection(command, retained):
            self.refuse(cause, command.transaction)
        else:
            with self._lock:
                self._waiting.append(TransactionRequest(command, arrived_at, link))
                self._keep_newest(MAX_WAITING)

    def _objection(self, start: Start, retained: bool) -> str | None:
        if retained:
            return "retained: send commands without the retain flag"
        if not self._takes_starts:
            return 'unwanted: this gate is free-running; set mode = "command"'
        return _staleness(start)

    def _is_new(self, transaction: str) -> bool:
        """Only the first command to name a transaction is answered, so that none gets two results."""
        with self._lock:
            new = transaction not in self._named
            _remember(self._named, transaction)
        return new

    def _cancel(self, transaction: str) -> None:
        """It is remembered, since its start may be yet to come."""
        with self._lock:
            _remember(self._cancelled, transaction, self._live_names)

    @property
    def _waiting_names(self) -> set[str]:
        return {request.start.transaction for request in self._waiting}

    @property
    def _live_names(self) -> set[str | None]:
        """Of the transactions that have begun, or are about to."""
        return {self.current, self._last_taken, *self._waiting_names}

    def _follow_up(self, command: FollowUp) -> None:
        with self._lock:
            if command.transaction in self._live_names:
                self._follow_ups.append(command)
            else:
                self.refuse_stray(command)

    def refuse_stray(self, command: FollowUp) -> None:
        """For one whose transaction is not the latest. Only a commit has a door waiting for an answer."""
        with self._lock:
            self.refuse(command.cause if isinstance(command, Refusal) else STRAY)
            if isinstance(command, Commit):
                self._unanswered.append(Refusal(command.transaction, self.last_refusal, of_commit=True))

    def take_follow_up(self) -> FollowUp | None:
        """None while the next one's start is still waiting."""
        with self._lock:
            ready = self._follow_ups and self._follow_ups[0].transaction not in self._waiting_names
            return self._follow_ups.popleft() if ready else None

    def _keep_newest(self, count: int) -> None:
        while len(self._waiting) > count:
            self.refuse(REPLACED, self._waiting.popleft().start.transaction)

    def refuse(self, cause: str, answer_to: str | None = None) -> None:
        with self._lock:
            self.last_refusal = one_line(cause)
            self.refused += 1
            if answer_to:
                self._unanswered.append(Refusal(answer_to, self.last_refusal))

    def refuse_repeat(self, transaction: str) -> None:
        self.refuse(f"repeated: transaction {transaction} has been used")

    def take(self) -> TransactionRequest | None:
        """The next start. Over the limit on their rate, the newest waits and the others are refused."""
        with self._lock:
            if len(self._taken_at) == MAX_COMMANDS_PER_S and time.monotonic() - self._taken_at[0] < 1:
                self._keep_newest(1)
                return None
            while self._waiting:
                request = self._waiting.popleft()
                if cause := _staleness(request.start):  # again, in case the service was held up
                    self.refuse(cause, request.start.transaction)
                else:
                    self._taken_at.append(time.monotonic())
                    self._last_taken = request.start.transaction
                    return request
        return None

    def take_refusals(self, most: int) -> list[Refusal]:
        with self._lock:
            return [self._unanswered.popleft() for _ in range(min(most, len(self._unanswered)))]

    def ends(self, transaction: str) -> bool:
        """Whether it has been cancelled, or a newer start has arrived."""
        with self._lock:
            return transaction in self._cancelled or bool(self._waiting)
