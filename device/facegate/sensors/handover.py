"""What passes between the gate and its sensor process: small messages on a socket, and pixels in shared memory.

The child writes a frame, sends its Header, and writes the next only after the gate has answered with its CameraRequest.
"""

import mmap
import os
from dataclasses import dataclass

import numpy as np

from facegate.sensors.camera import CameraSettings
from facegate.sensors.sources import Source
from facegate.site.corrections import Corrections
from facegate_models.frame import Array, Frame, Intrinsics

BYTES_A_PIXEL = 7  # float32 depth, then RGB
Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class CaptureSetup:
    source: Source
    corrections: Corrections
    settings: CameraSettings
    skip_frames: int
    """Of a recording, which goes on where the last process left it."""
    reset: bool = False
    """The camera is to be restarted before it is opened."""


@dataclass(frozen=True)
class CameraRequest:
    hold: bool = False
    rest: bool = False
    face: Box | None = None


@dataclass(frozen=True)
class Header:
    intrinsics: Intrinsics
    time_s: float
    has_depth: bool
    rendered: bool


class SharedFrame:
    """Room for one frame, in a nameless file that both processes have open. It goes when they do, however they end."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._memory: mmap.mmap | None = None

    def _pictures(self, camera: Intrinsics) -> tuple[Array, Array]:
        shape, pixels = (camera.height, camera.width), camera.height * camera.width
        if self._memory is None or len(self._memory) < pixels * BYTES_A_PIXEL:
            os.posix_fallocate(self._descriptor, 0, pixels * BYTES_A_PIXEL)  # no room is an error now, not SIGBUS later
            self._memory = mmap.mmap(self._descriptor, pixels * BYTES_A_PIXEL)
        color = np.frombuffer(self._memory, np.uint8, pixels * 3, offset=pixels * 4).reshape(*shape, 3)
        return color, np.frombuffer(self._memory, np.float32, pixels).reshape(shape)

    def write(self, frame: Frame) -> Header:
        color, depth_m = self._pictures(frame.intrinsics)
        color[:] = frame.color
        if frame.depth_m is not None:
            depth_m[:] = frame.depth_m
        return Header(frame.intrinsics, frame.time_s, frame.depth_m is not None, frame.rendered)

    def read(self, header: Header) -> Frame:
        color, depth_m = self._pictures(header.intrinsics)
        depth_copy = depth_m.copy() if header.has_depth else None
        return Frame(color.copy(), depth_copy, header.intrinsics, header.time_s, header.rendered)
