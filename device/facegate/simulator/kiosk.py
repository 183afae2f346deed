"""What `simulated[:FAULT]` shows: a kiosk with its travellers, or with a technician who does what each step asks."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from facegate.sensors.rotation import turned
from facegate.simulator.people import Population
from facegate.simulator.scene import FPS, Scene, empty_gate, seeded_camera, simulate, travellers
from facegate.simulator.sheet import Sheet, SheetRenderer
from facegate_models.frame import Array, Frame

TECHNICIAN = 1  # the seed of someone who stands on the mark in good light, and of the kiosk's camera and room
SHEET_DISTANCE_M = 0.5
POSES, FRAMES_A_POSE, STILL_FRAMES = 40, 2, 60
TILTS_DEG = (35, 22)
GOLDEN_ANGLE_RAD = 2.4  # spreads the directions of any number of tilts evenly
STAY_S, EMPTY_S = 4, 6
DARK_SHARE = 0.15  # of the usual grey level
FLICKER_HZ, FLICKER_DEPTH, READOUT_S = 100, 0.08, 0.03  # a dimmed lamp, seen through a rolling shutter


class Kiosk:
    def __init__(self, fault: str = "", rotation: int = 0) -> None:
        """`rotation` is the config's. The camera is mounted to suit it, unless its fault is to be upside down."""
        self._fault, self._rotation = fault, rotation

    def queue(self) -> Iterator[Frame]:
        return self._seen(travellers())

    def technician(self) -> Iterator[Frame]:
        """Stands on the mark for ever, and opens their mouth after a second."""
        return self._seen(_technician())

    def visit(self, visitors: int) -> Iterator[Frame]:
        """That many bona fide visitors and some to spare, then the technician, then the empty gate."""
        for_thresholds = (
            itertools.chain(simulate("bona_fide", TECHNICIAN + 1 + number), _empty(1.5))
            for number in range(visitors + visitors // 5 + 2 * bool(visitors))
        )
        return self._seen(itertools.chain(*for_thresholds, _technician(STAY_S * FPS), _empty(EMPTY_S)))

    def posed(self, sheet: Sheet) -> Iterator[Frame]:
        rng = np.random.default_rng(TECHNICIAN)
        ways = np.arange(POSES) * GOLDEN_ANGLE_RAD
        tilts_deg = np.resize(TILTS_DEG, POSES)
        turns_deg = np.column_stack([tilts_deg * np.cos(ways), tilts_deg * np.sin(ways), rng.uniform(-25, 25, POSES)])
        places = rng.uniform([-0.1, -0.1, 0.9], [0.1, 0.1, 1.15], (POSES, 3))
        return self._seen(_held(sheet, SHEET_DISTANCE_M, zip(turns_deg, places, strict=True), FRAMES_A_POSE))

    def still(self, sheet: Sheet, distance_m: float = SHEET_DISTANCE_M) -> Iterator[Frame]:
        return self._seen(_held(sheet, distance_m, [(np.array([2.0, 3, 0]), np.array([0, 0, 1.0]))], STILL_FRAMES))

    def wall(self, distance_m: float) -> Iterator[Frame]:
        return self.still(Sheet(np.full((64, 64), 200, np.uint8), 32 / distance_m), distance_m)

    def _seen(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            yield self._spoilt(replace(frame, time_s=index / FPS))

    def _spoilt(self, frame: Frame) -> Frame:
        if self._fault == "dark":
            return replace(frame, color=cv2.convertScaleAbs(frame.color, alpha=DARK_SHARE))
        if self._fault == "flickering":
            exposed_s = frame.time_s + np.linspace(0, READOUT_S, len(frame.color))
            light = (1 + FLICKER_DEPTH * np.sin(2 * np.pi * FLICKER_HZ * exposed_s)).astype(np.float32)
            return replace(frame, color=cv2.convertScaleAbs(frame.color * light[:, None, None]))
        if self._fault == "upside-down":
            upright = turned(frame, (180 + self._rotation) % 360)
            assert isinstance(upright, Frame)
            return upright
        return frame


def _technician(frames: int | None = None) -> Iterator[Frame]:
    return Scene("bona_fide", Population().person(TECHNICIAN), TECHNICIAN).frames(frames)


def _empty(seconds: float) -> Iterator[Frame]:
    return itertools.islice(empty_gate(TECHNICIAN), round(seconds * FPS))


def _held(sheet: Sheet, distance_m: float, poses: Iterable[tuple[Array, Array]], frames: int) -> Iterator[Frame]:
    """Each pose is a turn, and a place in units of the distance."""
    camera = seeded_camera(TECHNICIAN)
    renderer = SheetRenderer(sheet, camera.intrinsics, distance_m)
    for turn_deg, place in poses:
        grey, depth_m, covered = renderer.draw(turn_deg, place * distance_m)
        color = cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2RGB)
        for _ in range(frames):
            yield camera.shoot(0, (np.s_[:, :], color, depth_m, covered.view(np.uint8)))
