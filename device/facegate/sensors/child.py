"""The sensor process. Camera SDKs hang and crash, so they run here, where the gate can kill them."""

import contextlib
import itertools
import os
import pkgutil
import sys
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection

from facegate.processes import die_with_parent
from facegate.sensors.camera import CameraError
from facegate.sensors.handover import CameraRequest, CaptureSetup, SharedFrame
from facegate.sensors.live import LiveCamera
from facegate_models.errors import InputError
from facegate_models.frame import Frame

MAX_CATCH_UP_S = 0.1
MAX_PAUSE_S = 1.0  # a longer gap in a recording would be taken for a stall


class GateGone(Exception):
    pass


class FrameSender:
    def __init__(self, connection: Connection, slot: SharedFrame) -> None:
        self.connection, self._slot = connection, slot
        self.request = CameraRequest()
        self._slot_in_use = False

    def hand_over(self, frame: Frame) -> None:
        try:
            if self._slot_in_use:
                self.request = self.connection.recv()
            self.connection.send(self._slot.write(frame))
        except (EOFError, ConnectionError) as error:
            raise GateGone from error
        self._slot_in_use = True

    def finish(self, why: Exception | None) -> None:
        """Stays until the gate hangs up, since a socket closed with unread messages also loses those it sent."""
        with contextlib.suppress(EOFError, ConnectionError):
            self.connection.send(why)
            while True:
                self.connection.recv()


def in_real_time(frames: Iterator[Frame]) -> Iterator[Frame]:
    due_s, last_s = time.monotonic(), None
    for frame in frames:
        now = time.monotonic()
        due_s = now if last_s is None else max(due_s + min(frame.time_s - last_s, MAX_PAUSE_S), now - MAX_CATCH_UP_S)
        last_s = frame.time_s
        time.sleep(max(due_s - now, 0))
        yield frame


def serve(setup: CaptureSetup, sender: FrameSender) -> None:
    if setup.source.kind == "camera":
        if setup.reset:
            pkgutil.resolve_name(setup.source.driver).reset(setup.source.address)
        with contextlib.closing(setup.source.open_camera()) as camera:
            sender.connection.send(camera.info)
            live = LiveCamera(camera, setup.corrections, setup.settings)
            while True:
                sender.hand_over(live.read(sender.request))
    frames = itertools.islice(setup.source.frames(setup.settings.rotation), setup.skip_frames, None)
    for frame in in_real_time(frames):
        sender.hand_over(frame)


def main() -> None:
    die_with_parent()  # a hung orphan would keep the camera from the next gate
    sender = FrameSender(Connection(int(sys.argv[1])), SharedFrame(int(sys.argv[2])))
    setup: CaptureSetup = sender.connection.recv()
    try:
        serve(setup, sender)
        sender.finish(None)
    except GateGone:
        pass
    except CameraError as error:
        sender.finish(CameraError(str(error)))
    except Exception as error:
        if isinstance(error, InputError) and setup.source.kind == "recording":
            sender.finish(InputError(str(error)))
        else:
            sender.finish(CameraError(f"the driver failed: {type(error).__name__}: {' '.join(str(error).split())}"))
    os._exit(0)  # an SDK's threads can block an orderly exit


if __name__ == "__main__":
    main()
