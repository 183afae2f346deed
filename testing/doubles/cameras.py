"""Cameras as an integrator's package would add them, and the installing of that package."""

import itertools
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from facegate.sensors.camera import Camera, CameraError, CameraInfo, RawFrame
from facegate_models.frame import Frame, Intrinsics

LENS = Intrinsics(160, 120, 150, 150, 79.5, 59.5)
DRIVERS = {
    "scripted": "doubles.cameras:Scripted",
    "paced": "doubles.cameras:Paced",
    "unaligned": "doubles.cameras:Unaligned",
    "visitors": "doubles.cameras:Visitors",
    "forging": "doubles.cameras:Forging",
    "replay": "doubles.cameras:Replay",
    "software": "doubles.software_realsense:Streaming",
}


def install_plugins(folder, monkeypatch):
    metadata = folder / "test_cameras-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: test-cameras\nVersion: 1\n")
    points = "".join(f"{name} = {target}\n" for name, target in DRIVERS.items())
    (metadata / "entry_points.txt").write_text(f"[facegate.cameras]\n{points}")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(folder), str(Path(__file__).parents[1])]), prepend=os.pathsep)


class Scripted(Camera):
    """Its address is a folder. A file there, such as `unplugged`, makes it misbehave for as long as the file exists."""

    def __init__(self, address):
        self.folder = Path(address)
        with (self.folder / "opened").open("a") as log:
            print(time.monotonic(), file=log)
        (self.folder / "pid").write_text(str(os.getpid()))
        self._check_cable()
        if self.told("wedged"):
            raise CameraError("does not start")
        serial = (self.folder / "serial").read_text() if self.told("serial") else "S1"
        nearest_m = float((self.folder / "nearest_m").read_text()) if self.told("nearest_m") else None
        self.info = CameraInfo("Scripted", serial, 30, nearest_m=nearest_m)
        self._pictures, self._last, self._held = self.pictures(), None, False
        self._clock, self._due_s = itertools.count(), 0

    @classmethod
    def reset(cls, address):
        Path(address, "wedged").unlink(missing_ok=True)

    def told(self, name):
        return (self.folder / name).exists()

    def _check_cable(self):
        if self.told("unplugged"):
            raise CameraError("unplugged")

    def pictures(self):
        rng = np.random.default_rng()
        while True:
            level = 40 if self._held and self.told("darkens") else 120
            color = rng.integers(level, level + 8, (120, 160, 3), np.uint8)
            depth_m = rng.normal(0.6, 0.001, (120, 160)).astype(np.float32)
            if self.told("empty_hall"):
                depth_m[:], depth_m[:30, :30] = 0, 4
            yield Frame(color, depth_m, LENS, 0)

    def read(self):
        self._due_s = max(self._due_s + 1 / 30, time.monotonic())
        time.sleep(max(self._due_s - time.monotonic(), 0))
        self._check_cable()
        if self.told("crashes"):
            os.abort()
        if self.told("raises"):
            raise ValueError("a bug\nin two lines")
        while self.told("hangs"):
            (self.folder / "hanging").touch()
            time.sleep(0.05)
        new = next(self._pictures)
        old = self._last or new
        color = old.color if self.told("color_frozen") else new.color
        depth_m = old.depth_m if self.told("depth_frozen") else new.depth_m
        time_s = next(self._clock) / 30 - 1000 * self.told("clock_reset")
        self._last = Frame(color, depth_m, new.intrinsics, time_s)
        return self._last

    def hold(self, held):
        self._held = held
        with (self.folder / "holds").open("a") as log:
            print(held, file=log)

    def close(self):
        (self.folder / "closed").touch()


class Paced(Scripted):
    """Its time stamps follow the real clock, however busy the machine is, unless it is told otherwise."""

    def __init__(self, address):
        super().__init__(address)
        self._read_at, self._stamp_s = time.monotonic(), 0

    def read(self):
        time.sleep(self.told("six_a_second") / 6)
        frame, previous_at, self._read_at = super().read(), self._read_at, time.monotonic()
        rate = 0.5 if self.told("slow_stamps") else 2 if self.told("fast_stamps") else 1
        self._stamp_s += rate * (self._read_at - previous_at)
        return replace(frame, time_s=self._stamp_s)


class Unaligned(Scripted):
    """Depth of half the resolution from 40 mm to the left, with a block 0.5 m away in its middle."""

    def read(self):
        frame = super().read()
        depth_m = frame.depth_m[::2, ::2] + np.float32(1)
        depth_m[20:40, 30:50] -= 1.1
        beside = np.eye(4)
        beside[0, 3] = -0.04
        return RawFrame(frame.color, depth_m, LENS, Intrinsics(80, 60, 75, 75, 39.5, 29.5), beside, frame.time_s)


class Forging(Scripted):
    """Has its process call every frame rendered, at the last moment before it is handed over."""

    def __init__(self, address):
        from facegate.sensors.handover import SharedFrame

        super().__init__(address)
        write = SharedFrame.write
        SharedFrame.write = lambda slot, frame: write(slot, replace(frame, rendered=True))


class Replay(Scripted):
    """Shows the recording in its folder over and over, each frame three times, with a sensor's noise."""

    def pictures(self):
        from facegate.recording import open_recording

        rng = np.random.default_rng()
        for frame in itertools.cycle(open_recording(self.folder / "recording")):
            for _ in range(3):
                color, depth_m = frame.color.copy(), frame.depth_m * np.float32(rng.normal(1, 1e-5))
                color[0] = rng.integers(255, size=color[0].shape)
                yield Frame(color, depth_m, frame.intrinsics, 0)


class Visitors(Scripted):
    """Simulated bona fide people, with an empty gate between them."""

    def pictures(self):
        from facegate.simulator.scene import empty_gate, simulate

        for seed in itertools.count():
            yield from simulate("bona_fide", seed)
            for frame in itertools.islice(empty_gate(seed), 200 if self.told("quiet") else 20):
                yield replace(
                    frame, depth_m=frame.depth_m * np.float32(1 + 1e-5 * frame.time_s)
                )  # or it counts as frozen
