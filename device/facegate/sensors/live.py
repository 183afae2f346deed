"""Turns what a driver reads into frames that can be trusted: fresh, in order of time, and corrected."""

import math
import time
from dataclasses import replace

import numpy as np

from facegate.sensors.camera import Camera, CameraError, CameraInfo, CameraSettings, RawFrame
from facegate.sensors.exposure import Hold, Meter
from facegate.sensors.handover import CameraRequest
from facegate.sensors.rotation import turned
from facegate.site.corrections import Corrections, camera_matrix
from facegate_models.frame import Array, Frame, Intrinsics
from facegate_models.geometry.projection import z_buffer

OVERSAMPLING = 1.05  # depth that is no finer than the colour would land with gaps between its points

FROZEN_S = 1.0
MIN_DEPTH_SAMPLES = 40  # a face has more; the few of a hall that is out of reach can repeat by chance
RESTING_FPS = 6  # enough to notice a traveller
MAX_CLOCK_ERROR_S = 0.5  # a camera's clock that leaves ours by more than this between two frames was reset


def resting_stride(camera: CameraInfo) -> int:
    """A resting camera hands over one frame in this many."""
    return max(round(camera.fps / RESTING_FPS), 1)


def corrected(frame: Frame | RawFrame, corrections: Corrections) -> Frame:
    if isinstance(frame, Frame):
        return corrections.apply(frame)
    depth_m = _register(frame.depth_m * np.float32(corrections.depth_scale), frame, corrections.lens(frame.intrinsics))
    return replace(corrections, depth_scale=1).apply(Frame(frame.color, depth_m, frame.intrinsics, frame.time_s))


def _register(depth_m: Array, frame: RawFrame, camera: Intrinsics) -> Array:
    """Not cv2.registerDepth, which overruns its buffer when the depth picture is the larger (OpenCV 5.1)."""
    own = frame.depth_intrinsics
    zoom = math.ceil(OVERSAMPLING * camera.fx / own.fx)
    if zoom > 1:
        depth_m = depth_m.repeat(zoom, axis=0).repeat(zoom, axis=1)
    rows, columns = ((np.arange(size, dtype=np.float32) + 0.5) / zoom - 0.5 for size in depth_m.shape)
    right, down = (columns - float(own.cx)) / float(own.fx), ((rows - float(own.cy)) / float(own.fy))[:, None]
    known_m = np.where(depth_m > 0, depth_m, np.float32("nan"))
    projection = (camera_matrix(camera) @ frame.depth_to_color[:3]).tolist()
    x, y, z = (((a * right + (b * down + c)) * known_m + d).ravel() for a, b, c, d in projection)
    z[z <= 0] = np.nan
    nearest = z_buffer(x / z, y / z, z, (camera.height, camera.width))
    return np.where(nearest >= 0, z[nearest], np.float32(0))


def sample(image: Array | None) -> Array:
    return np.zeros(1) if image is None else image[::12, ::12].copy()


class LiveCamera:
    def __init__(self, camera: Camera, corrections: Corrections, settings: CameraSettings) -> None:
        self._camera, self._corrections, self._rotation = camera, corrections, settings.rotation
        self._exposure = Meter(camera, settings.mains_hz) if camera.info.manual_exposure else Hold(camera)
        first = camera.read()  # never handed on: nothing shows that it is fresh
        self._color, self._depth = sample(first.color), sample(first.depth_m)
        self._camera_s = first.time_s
        self._arrival_s = self._time_s = time.monotonic()

    def read(self, request: CameraRequest) -> Frame:
        if request.rest:
            for _ in range(resting_stride(self._camera.info) - 1):
                self._camera.skip()
        frame = turned(self._fresh(), self._rotation)
        time_s = self._steady_time(frame.time_s)
        self._exposure.update(request, frame.color, time_s)
        return corrected(replace(frame, time_s=time_s), self._corrections)

    def _fresh(self) -> Frame | RawFrame:
        """A working sensor never repeats its noise, unless it sees nothing at all."""
        deadline = time.monotonic() + FROZEN_S
        while True:
            frame = self._camera.read()
            color, depth = sample(frame.color), sample(frame.depth_m)
            same_color, same_depth = np.array_equal(color, self._color), np.array_equal(depth, self._depth)
            self._color, self._depth = color, depth
            if same_color and (same_depth or np.ptp(color, axis=(0, 1)).any()):
                frozen = "picture"
            elif same_depth and np.count_nonzero(depth) >= MIN_DEPTH_SAMPLES:
                frozen = "depth"
            else:
                return frame
            if time.monotonic() > deadline:
                raise CameraError(f"the camera's {frozen} is frozen; if it stays so, unplug the camera for 10 s")

    def _steady_time(self, camera_s: float) -> float:
        """The camera's intervals on the monotonic clock's origin, so that time also rises across a restart."""
        now = time.monotonic()
        step_s, waited_s = camera_s - self._camera_s, now - self._arrival_s
        self._camera_s, self._arrival_s = camera_s, now
        self._time_s += step_s if step_s > 0 and abs(step_s - waited_s) < MAX_CLOCK_ERROR_S else waited_s
        return self._time_s
