"""A camera plug-in with one traveller at it, who waits until they are being judged and then acts out a clip."""

import json
import os
import time
from dataclasses import astuple
from pathlib import Path

import numpy as np

from facegate.sensors.camera import Camera, CameraInfo
from facegate_models.frame import Frame, Intrinsics

FPS = 30
WAITING_FRAMES = 4


def write_clip(folder, frames):
    """Returns the source that plays it, and the environment in which facegate finds this plug-in."""
    (plugin := folder / "traveller-1.dist-info").mkdir(parents=True)
    (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: traveller\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text("[facegate.cameras]\ntraveller = doubles.traveller:Traveller\n")
    for index, frame in enumerate(frames):
        with (folder / f"{index}.frame").open("wb") as file:
            np.save(file, frame.color)
            np.save(file, frame.depth_m)
    (folder / "clip.json").write_text(json.dumps([index + 1, astuple(frame.intrinsics)]))
    paths = [str(folder), str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return f"traveller:{folder}", os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


class Traveller(Camera):
    def __init__(self, address):
        self._folder = Path(address)
        self._length, lens = json.loads((self._folder / "clip.json").read_text())
        self._lens, self._judged = Intrinsics(*lens), False
        self._began, self._count, self._index = time.monotonic(), 0, 0
        self.info = CameraInfo("Traveller", "T1", FPS)

    def hold(self, held):
        self._judged = held

    def read(self):
        self._count += 1
        time.sleep(max(self._began + self._count / FPS - time.monotonic(), 0))
        self._index = (self._index + 1) % (self._length if self._judged else WAITING_FRAMES)
        with (self._folder / f"{self._index}.frame").open("rb") as file:
            color, depth_m = np.load(file), np.load(file)
        restless = depth_m * np.float32(1 + self._index * 1e-6)  # depth that repeats exactly looks frozen
        return Frame(color, restless, self._lens, self._count / FPS)

    def close(self):
        pass
