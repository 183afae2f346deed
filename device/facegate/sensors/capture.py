"""Frames from a child process that is watched, and replaced whenever it fails."""

import contextlib
import subprocess
import tempfile
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Protocol, Self

from facegate.config import CameraConfig, SourceKind
from facegate.processes import cause_of_death, start_child
from facegate.sensors.camera import CameraError, CameraInfo, CameraSettings
from facegate.sensors.handover import Box, CameraRequest, CaptureSetup, Header, SharedFrame
from facegate.sensors.live import resting_stride
from facegate.sensors.pace import Pace, PaceMeter
from facegate.sensors.sources import parse_source, recorded_frames
from facegate.site.corrections import Corrections
from facegate.site.profile import Profile
from facegate_models.errors import InputError
from facegate_models.frame import Frame

STALL_S = 1.5  # a fault must be known within 2 s
OPENING_S = 20.0  # until the first frame: a cold start of Python, the SDK and the camera
FIRST_RETRY_S, LAST_RETRY_S = 0.25, 5.0
RESET_AFTER, RESET_EVERY = 3, 12  # tries in a row that gave no frame; then about once a minute
HEALTHY_S = 5.0  # a process that streamed for this long resets the back-off
QUEUE_FRAMES = 10  # rides out a slow disk, or the scoring of a presentation
POLL_S = 0.1
GRACE_S = 1.0  # for a driver to put its camera to rest


@dataclass(frozen=True)
class SensorFault:
    cause: str
    wrong_profile: bool = False
    """The camera works, but the calibration profile is another camera's."""


@dataclass(frozen=True)
class EndOfStream:
    pass


class WrongProfile(CameraError):
    pass


class Closing(Exception):
    pass


class Capture:
    """A camera and the simulator drop their oldest frames for a slow reader. A recording waits, and loses none.

    Only the camera's owner `may_reset` it: a tool that cannot open it would otherwise cut off the running service.
    The profile's corrections apply to a camera alone, and one with another serial gives only faults.
    """

    def __init__(
        self,
        source: str,
        profile: Profile | None = None,
        settings: CameraConfig | None = None,
        *,
        may_reset: bool = False,
    ) -> None:
        self._source, self._profile, self.settings = parse_source(source), profile, settings or CameraConfig()
        self.kind = self._source.kind
        if self.kind == "recording":
            recorded_frames(Path(self._source.address))  # refuses one that does not open
        self.info: CameraInfo | None = None
        self.pid: int | None = None
        self.dropped = 0
        self._received = 0
        self._meter, self._being_read = PaceMeter(), False
        self._may_reset, self._failures = may_reset, 0
        self._last_s: float | None = None
        self._request = CameraRequest()
        self._items: deque[Frame | SensorFault] = deque()
        self._ending: EndOfStream | InputError | None = None
        self._changed, self._closing = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="capture", daemon=True)

    @property
    def serial(self) -> str | None:
        return self.info.serial if self.info else None

    @property
    def pace(self) -> Pace | None:
        """The latest measure of a camera, if it has run for long enough."""
        return self._meter.latest

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        self._thread.join()

    def read(self, timeout_s: float) -> Frame | SensorFault | EndOfStream | None:
        """None if nothing came in time. Every failed try to open a camera is a SensorFault of its own.

        Raises InputError where a recording turns out unsound, after the frames before that point.
        """
        self._being_read = True
        with self._changed:
            self._changed.wait_for(lambda: self._items or self._ending, timeout_s)
            if self._items:
                self._changed.notify_all()
                return self._items.popleft()
            if isinstance(self._ending, InputError):
                raise self._ending
            return self._ending

    def frames(self) -> Iterator[Frame]:
        """For a tool with a person at it, who would rather be told than wait: a fault raises InputError."""
        while not isinstance(item := self.read(POLL_S), EndOfStream):
            if isinstance(item, SensorFault):
                raise InputError(item.cause)
            if item is not None:
                yield item

    def hold(self, held: bool, face: Box | None = None) -> None:
        """Sets a camera's exposure for that face and holds it, or lets it go. Returns at once."""
        self._request = replace(self._request, hold=held, face=face)

    def rest(self, resting: bool) -> None:
        """While nobody is there, a camera can hand over only six frames a second. Returns at once."""
        self._request = replace(self._request, rest=resting)

    def _supervise(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self._closing.is_set():
            started_s, received = time.monotonic(), self._received
            with contextlib.ExitStack() as cleanup:  # the fault is reported first: a hung child is slow to remove
                try:
                    self._end(self._relay(*self._start_child(cleanup)))
                    return
                except Closing:
                    return
                except CameraError as error:
                    self._report(SensorFault(str(error), isinstance(error, WrongProfile)))
                    opened = self._received > received or isinstance(error, WrongProfile)
                    self._failures = 0 if opened else self._failures + 1
                except Exception as error:  # out of memory, processes or descriptors: it may pass
                    self._report(SensorFault(f"the sensor process cannot be run: {error!r}"))
            if self._received > received and time.monotonic() - started_s > HEALTHY_S:
                retry_s = FIRST_RETRY_S
            self._closing.wait(retry_s)
            retry_s = min(2 * retry_s, LAST_RETRY_S)

    def _start_child(self, cleanup: contextlib.ExitStack) -> tuple[subprocess.Popen[bytes], Connection, SharedFrame]:
        memory = cleanup.enter_context(tempfile.TemporaryFile(dir="/dev/shm"))  # noqa: SIM115
        ours, theirs = Pipe()
        with theirs:
            child = start_child("facegate.sensors.child", theirs.fileno(), memory.fileno())
        self.pid = child.pid
        cleanup.callback(self._remove_child, child, ours)
        return child, ours, SharedFrame(memory.fileno())

    def _remove_child(self, child: subprocess.Popen[bytes], connection: Connection) -> None:
        connection.close()
        if self.kind == "camera":
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_S)
        child.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):  # one stuck in a USB call outlives even SIGKILL
            child.wait(GRACE_S)
        self.pid = None

    def _relay(
        self, child: subprocess.Popen[bytes], connection: Connection, slot: SharedFrame
    ) -> EndOfStream | InputError:
        corrections = self._profile.corrections if self._profile else Corrections()
        patience_s, offset_s, self._meter = OPENING_S, None, PaceMeter()
        try:
            played = self._received * (self.kind == "recording")
            reset = self._may_reset and self._failures % RESET_EVERY == RESET_AFTER
            settings = CameraSettings(**dict(self.settings))
            connection.send(CaptureSetup(self._source, corrections, settings, played, reset))
            while True:
                match self._receive(connection, patience_s):
                    case CameraInfo() as info:
                        self.info = info
                        if self._profile and (refusal := self._profile.refusal(info.serial)):
                            raise WrongProfile(refusal)
                    case Header() as header:
                        if offset_s is None:  # a new simulator starts its clock again
                            rewound = self._last_s is not None and header.time_s <= self._last_s
                            offset_s = (self._last_s or 0) + STALL_S - header.time_s if rewound else 0.0
                        self._last_s = header.time_s + offset_s
                        rendered = header.rendered and self.kind != "camera"  # whatever a driver's process claims
                        dropped = self.dropped
                        self._put(slot.read(replace(header, time_s=self._last_s, rendered=rendered)))
                        self._measure(header.time_s, dropped_one=self.dropped > dropped)
                        connection.send(self._request)
                        patience_s = STALL_S
                    case CameraError() as error:
                        raise error
                    case InputError() as error:
                        return error
                    case _:
                        return EndOfStream()
        except (EOFError, ConnectionError) as error:
            raise CameraError(f"the sensor process died ({cause_of_death(child, POLL_S)})") from error

    def _measure(self, stamp_s: float, *, dropped_one: bool) -> None:
        if self.info and self._being_read:  # frames are dropped as a matter of course while the models load
            stride = resting_stride(self.info) if self._request.rest else 1
            self._meter.add(time.monotonic(), stamp_s, stride, dropped_one=dropped_one)

    def _receive(self, connection: Connection, patience_s: float) -> object:
        deadline = time.monotonic() + patience_s
        while not self._closing.is_set():
            overdue = time.monotonic() > deadline
            if connection.poll(0 if overdue else POLL_S):
                return connection.recv()
            if overdue:
                raise CameraError(f"the camera stalled: no frame for {patience_s:g} s; check its cable and its port")
        raise Closing

    def _put(self, frame: Frame) -> None:
        with self._changed:
            if self.kind == "recording":
                self._changed.wait_for(lambda: len(self._items) < QUEUE_FRAMES or self._closing.is_set())
            elif len(self._items) >= QUEUE_FRAMES:
                del self._items[isinstance(self._items[0], SensorFault)]  # the oldest frame; a fault is never lost
                self.dropped += 1
            self._items.append(frame)
            self._received += 1
            self._changed.notify_all()

    def _report(self, fault: SensorFault) -> None:
        with self._changed:
            if self.kind != "recording":
                self._items.clear()  # nothing may be decided on frames from before a known fault
            self._items.append(fault)
            self._changed.notify_all()

    def _end(self, ending: EndOfStream | InputError) -> None:
        with self._changed:
            self._ending = ending
            self._changed.notify_all()


class Feed(Protocol):
    """What the service needs of a source of frames. `Capture` is one; the demo has another."""

    @property
    def kind(self) -> SourceKind: ...

    @property
    def dropped(self) -> int: ...

    @property
    def info(self) -> CameraInfo | None: ...

    @property
    def pace(self) -> Pace | None: ...

    def read(self, timeout_s: float) -> Frame | SensorFault | EndOfStream | None: ...

    def hold(self, held: bool, face: Box | None = None) -> None: ...

    def rest(self, resting: bool) -> None: ...
