"""A camera plug-in that loops over frames rendered beforehand, so that it costs as little as a real one."""

import json
import os
import struct
import sys
import time
from dataclasses import astuple
from pathlib import Path

import numpy as np

from facegate.sensors.camera import Camera, CameraInfo
from facegate_models.frame import Frame, Intrinsics

FPS = 30
FACEGATE = [sys.executable, "-m", "facegate"]
UNPACED = "from facegate.sensors import pace; pace.WINDOW_S = float('inf'); from facegate.cli import main; main()"
UNPACED_FACEGATE = [sys.executable, "-c", UNPACED]
"""For a camera that does not keep real time, which would be a fault: a reel that is sped up, or one that renders."""


def write_reel(folder, frames, speed=1.0):
    """Returns the source that plays it, and the environment in which facegate finds this plug-in."""
    (plugin := folder / "replay-1.dist-info").mkdir(parents=True)
    (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: replay\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[facegate.cameras]\nreplay = rigs.replay:Replay\n")
    cameras = []
    with (folder / "pixels").open("wb") as file:
        for index, frame in enumerate(frames):
            restless = frame.depth_m * np.float32(1 + index * 1e-6)  # a room's depth that repeats exactly looks frozen
            file.write(frame.color.tobytes() + restless.tobytes())
            cameras.append(astuple(frame.intrinsics))
    (folder / "reel.json").write_text(json.dumps({"speed": speed, "cameras": cameras}))
    paths = [str(folder), str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return f"replay:{folder}", os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def due_at(frame):
    """The `time.monotonic` at which a real camera would have delivered the frame; its first pixels hold that."""
    return struct.unpack_from("d", frame.color)[0]


class Replay(Camera):
    def __init__(self, address):
        reel = json.loads(Path(address, "reel.json").read_text())
        self._speed, self._cameras = reel["speed"], [Intrinsics(*camera) for camera in reel["cameras"]]
        self._pixels = os.open(Path(address, "pixels"), os.O_RDONLY)
        self._began, self._count = time.monotonic(), 0
        self.info = CameraInfo("replay", "replay-1", FPS)

    def skip(self):
        self._count += 1
        self._due_at = self._began + self._count / FPS / self._speed
        time.sleep(max(self._due_at - time.monotonic(), 0))

    def read(self):
        index = self._count % len(self._cameras)
        self.skip()
        camera = self._cameras[index]
        shape, pixels = (camera.height, camera.width), camera.height * camera.width
        data = np.empty(7 * pixels, np.uint8)
        os.preadv(self._pixels, [data], index * 7 * pixels)
        struct.pack_into("d", data, 0, self._due_at)
        color = np.frombuffer(data, np.uint8, 3 * pixels).reshape(*shape, 3)
        depth_m = np.frombuffer(data, np.float32, offset=3 * pixels).reshape(shape)
        return Frame(color, depth_m, camera, self._count / FPS)

    def close(self):
        os.close(self._pixels)
