"""Real skin from still portraits, moved and lit as a person at a gate would be."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from facegate.recording import BONA_FIDE, Label, read_picture
from facegate.simulator.behaviour import Wander
from facegate.simulator.people import person_in
from facegate.simulator.scene import FPS
from facegate_models.frame import Frame, Intrinsics

HEIGHT_PX = (360, 640)  # puts 45 to 85 pixels between the eyes of a passport-style portrait
SWAY = np.array([1.0, 0.01, 3, 3])  # degrees of roll, a share of the size, and pixels each way


@dataclass(frozen=True)
class Portrait:
    path: Path
    frames: int

    @property
    def sources(self) -> tuple[Path, ...]:
        return (self.path,)

    @property
    def name(self) -> str:
        return str(self.path)

    def open(self) -> tuple[Label, Iterator[Frame]]:
        """The person is named as the simulator names those who wear this photograph, so that a split keeps both."""
        return Label(kind=BONA_FIDE, person=person_in(self.path)), self._frames()

    def _frames(self) -> Iterator[Frame]:
        rng, picture = np.random.default_rng(zlib.crc32(self.path.name.encode())), read_picture(self.path)
        zoom = rng.uniform(*HEIGHT_PX) / len(picture)
        picture = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        camera, sway = Intrinsics.nominal(*picture.shape[1::-1]), Wander(rng, len(SWAY), 0.05, 1)
        for index in range(self.frames):
            roll, grow, *shift = (SWAY * sway(index / FPS)).tolist()
            move = cv2.getRotationMatrix2D((camera.cx, camera.cy), roll, 1 + grow) + np.c_[np.zeros((2, 2)), shift]
            moved = cv2.warpAffine(picture, move, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            yield Frame(moved, None, camera, index / FPS)
