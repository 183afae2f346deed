"""RealSense D400 cameras and their recordings, through pyrealsense2."""

import contextlib
import json
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyrealsense2 as rs

from facegate.sensors.camera import Camera, CameraError, CameraInfo, Exposure
from facegate_models.errors import InputError
from facegate_models.frame import Frame, Intrinsics


class Mode(NamedTuple):
    depth: tuple[int, int]
    color: tuple[int, int]
    fps: int


# Best first. 848x480 depth reaches nearest; USB 2 offers only the last three.
MODES = (
    Mode((848, 480), (640, 480), 30),
    Mode((848, 480), (1280, 720), 30),
    Mode((848, 480), (848, 480), 30),
    Mode((640, 480), (640, 480), 30),
    Mode((640, 480), (640, 480), 15),
    Mode((480, 270), (640, 480), 15),
)
WANTED_FOCAL_PX = 550  # 40 pixels between the eyes at 0.85 m; a D455's wide lens needs 720p for that
MAX_SKEW_FRAMES = 0.75  # the two sensors run freely, up to half a frame apart; a stale partner is a whole one
WAIT_MS = 500
MAX_SILENT_WAITS = 20  # of a recording that neither ends nor plays
RGB_CHANNELS = {
    rs.format.rgb8: slice(0, 3),
    rs.format.rgba8: slice(0, 3),
    rs.format.bgr8: slice(2, None, -1),
    rs.format.bgra8: slice(2, None, -1),
}
AUTOMATIC = (rs.option.enable_auto_exposure, rs.option.enable_auto_white_balance)
MANUAL = (rs.option.exposure, rs.option.gain)
MAX_COARSE_EXPOSURE = 10_000  # a colour sensor counts in 0.1 ms up to this; a D405's counts further, in microseconds
DISPARITIES = 126  # that the depth chip searches, which sets the nearest distance
RESET_S = 10.0  # the longest wait for a camera to come back
# Settings outlast the program that made them. The preset covers the depth unit, the laser and the disparity shift.
DEPTH_SETTINGS = {
    rs.option.hdr_enabled: 0,
    rs.option.visual_preset: int(rs.rs400_visual_preset.default),
    rs.option.emitter_on_off: 0,
    rs.option.emitter_enabled: 1,
    rs.option.enable_auto_exposure: 1,
}


def new_context() -> Any:
    return rs.context(json.dumps({"dds": False}))  # or the SDK may search the network for cameras


def describe(device: Any, field: Any) -> str:
    return str(device.get_info(field)) if device.supports(field) else ""


def choose_device(devices: list[Any], serial: str) -> Any:
    attached = {describe(device, rs.camera_info.serial_number): device for device in devices}
    if not attached:
        raise CameraError("no RealSense camera found; check the cable, and that the udev rules are installed")
    if not serial and len(attached) > 1:
        raise CameraError(f"several RealSense cameras are attached; choose realsense:SERIAL from {', '.join(attached)}")
    if serial and serial not in attached:
        raise CameraError(f"RealSense {serial} is not attached; found {', '.join(attached)}")
    return attached[serial] if serial else devices[0]


def sensor_of(device: Any, kind: Any) -> Any:
    for sensor in device.query_sensors():
        if any(stream.stream_type() == kind for stream in sensor.get_stream_profiles()):
            return sensor
    raise CameraError(f"this RealSense has no {kind.name} stream; a gate needs both depth and colour")


def set_options(sensor: Any, values: Mapping[Any, float]) -> list[str]:
    """Sets those that the sensor has, and names any that it refuses."""
    refused = []
    for option, value in values.items():
        try:
            if sensor.supports(option):
                sensor.set_option(option, value)
        except RuntimeError:
            refused.append(option.name)
    return refused


def offered_modes(device: Any) -> list[tuple[Mode, Any]]:
    """The modes that this camera offers on this port, best first, each with its colour stream."""
    streams = (stream for sensor in device.query_sensors() for stream in sensor.get_stream_profiles())
    videos = [stream.as_video_stream_profile() for stream in streams if stream.is_video_stream_profile()]
    videos.sort(key=lambda video: video.format() == rs.format.rgb8)  # the last of a size wins, and RGB copies fastest
    depths = {((v.width(), v.height()), v.fps()) for v in videos if v.format() == rs.format.z16}
    colors = {
        ((v.width(), v.height()), v.fps()): v
        for v in videos
        if v.stream_type() == rs.stream.color and v.format() in RGB_CHANNELS
    }
    modes = [(m, colors[m.color, m.fps]) for m in MODES if (m.depth, m.fps) in depths and (m.color, m.fps) in colors]
    return sorted(modes, key=lambda offer: offer[1].get_intrinsics().fx < WANTED_FOCAL_PX)


class Pairs:
    """The pipeline serves a stream's last frame again when it has no new one. This keeps only true pairs."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline, self._align = pipeline, rs.align(rs.stream.color)
        self._last = (None, None)

    def wait(self) -> Any | None:
        """The next true pair, or None once the pipeline has been silent for WAIT_MS."""
        while True:
            arrived, pair = self._pipeline.try_wait_for_frames(WAIT_MS)
            if not arrived:
                return None
            depth, color = pair.get_depth_frame(), pair.get_color_frame()
            if not (depth and color) or depth.frame_number == self._last[0] or color.frame_number == self._last[1]:
                continue
            if abs(depth.timestamp - color.timestamp) <= MAX_SKEW_FRAMES * 1000 / color.profile.fps():
                self._last = (depth.frame_number, color.frame_number)
                return pair

    def frame(self, pair: Any, origin_ms: float = 0.0) -> Frame:
        """Copies the pixels, since the SDK stalls once 16 of its own frames are held."""
        color, depth = pair.get_color_frame(), self._align.process(pair).get_depth_frame()
        lens = color.profile.as_video_stream_profile().get_intrinsics()
        return Frame(
            np.array(np.asarray(color.get_data())[..., RGB_CHANNELS[color.profile.format()]], order="C"),
            np.multiply(np.asarray(depth.get_data()), np.float32(depth.get_units()), dtype=np.float32),
            Intrinsics(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy),
            (color.timestamp - origin_ms) / 1000,
        )


class RealSense(Camera):
    def __init__(self, address: str) -> None:
        context = new_context()
        try:
            # Asked first: with no camera, pipeline.start() blocks for 15 s.
            self._device = choose_device(self.attached(context), address)
            depth_sensor = sensor_of(self._device, rs.stream.depth)
            refused = set_options(depth_sensor, DEPTH_SETTINGS)
            self._pipeline = rs.pipeline(context)
            self._pipeline.set_device(self._device)
            mode = self._start()
            self._color_sensor = sensor_of(self._device, rs.stream.color)
            self._set(rs.option.auto_exposure_priority, 0)  # or the frame rate drops in dim light
            self._automatic(True)
            nearest_m = self._nearest_m(depth_sensor)
        except RuntimeError as error:
            remedy = "stop any program that uses it (the facegate service too), and check the udev rules"
            raise CameraError(f"the RealSense does not start ({error}); {remedy}") from error
        self._pairs = Pairs(self._pipeline)
        usb = describe(self._device, rs.camera_info.usb_type_descriptor)
        warnings = {
            f"connected by USB {usb}; use a USB 3 port and cable": usb.startswith("2"),
            f"it refuses {', '.join(refused)}; unplug it for a moment, or update its firmware": refused,
        }
        self.info = CameraInfo(
            model=describe(self._device, rs.camera_info.name),
            serial=describe(self._device, rs.camera_info.serial_number),
            fps=mode.fps,
            warning="; ".join(text for text, applies in warnings.items() if applies) or None,
            manual_exposure=all(map(self._color_sensor.supports, MANUAL)),
            nearest_m=nearest_m,
        )

    @staticmethod
    def attached(context: Any) -> list[Any]:
        return list(context.query_devices())

    @classmethod
    def reset(cls, address: str) -> None:
        context = new_context()
        with contextlib.suppress(RuntimeError):  # opening it next gives the message
            choose_device(cls.attached(context), address).hardware_reset()
        for _ in range(round(RESET_S)):
            time.sleep(1)  # it leaves the bus within this
            with contextlib.suppress(RuntimeError, CameraError):
                choose_device(cls.attached(context), address)
                return

    def _nearest_m(self, depth_sensor: Any) -> float | None:
        if not depth_sensor.supports(rs.option.stereo_baseline):
            return None
        lens = (
            self._pipeline.get_active_profile().get_stream(rs.stream.depth).as_video_stream_profile().get_intrinsics()
        )
        return float(lens.fx * depth_sensor.get_option(rs.option.stereo_baseline) / 1000 / DISPARITIES)

    def _start(self) -> Mode:
        refusal = None
        for mode, color in offered_modes(self._device):
            config = rs.config()
            config.enable_stream(rs.stream.depth, *mode.depth, rs.format.z16, mode.fps)
            config.enable_stream(rs.stream.color, *mode.color, color.format(), mode.fps)
            try:
                self._pipeline.start(config)
            except RuntimeError as error:
                refusal = error
            else:
                return mode
        raise refusal or CameraError("the RealSense offers no mode with depth and 640x480 colour; use a USB 3 port")

    def _set(self, option: Any, value: float) -> None:
        """To the nearest value that the camera takes."""
        if self._color_sensor.supports(option):
            allowed = self._color_sensor.get_option_range(option)
            steps = round((min(max(value, allowed.min), allowed.max) - allowed.min) / (allowed.step or 1))
            self._color_sensor.set_option(option, allowed.min + steps * (allowed.step or 1))

    def _next_pair(self) -> Any:
        try:
            while (pair := self._pairs.wait()) is None:
                if not self._device.is_connected():
                    raise CameraError("the RealSense was unplugged; check its cable")
        except RuntimeError as error:
            raise CameraError(f"the RealSense failed ({error}); check its cable") from error
        return pair

    def read(self) -> Frame:
        return self._pairs.frame(self._next_pair())

    def skip(self) -> None:
        self._next_pair()

    def _automatic(self, on: bool) -> None:
        self._is_automatic = on
        for option in AUTOMATIC:
            self._set(option, on)

    def expose(self, exposure: Exposure) -> None:
        """There is no `hold`: turning automatic exposure off resets it, and its last value cannot be read."""
        try:
            if self._is_automatic:
                self._automatic(False)
            times, gains = map(self._color_sensor.get_option_range, MANUAL)
            self._set(rs.option.exposure, exposure.time_s * (1e4 if times.max <= MAX_COARSE_EXPOSURE else 1e6))
            self._set(rs.option.gain, gains.min + exposure.gain * (gains.max - gains.min))
            self._set(rs.option.white_balance, exposure.kelvin)
        except RuntimeError as error:
            raise CameraError(f"the RealSense refuses its exposure ({error}); check its cable") from error

    def close(self) -> None:
        with contextlib.suppress(RuntimeError):  # it has stopped by itself if the camera is gone
            self._automatic(True)
        with contextlib.suppress(RuntimeError):
            self._pipeline.stop()


def play(path: Path) -> Iterator[Frame]:
    """Every true pair of a .db3 or .bag file, as fast as it is asked for."""
    pipeline, config = rs.pipeline(new_context()), rs.config()
    try:
        config.enable_device_from_file(str(path), repeat_playback=False)
        config.enable_stream(rs.stream.depth)
        config.enable_stream(rs.stream.color)
        # Before the start as well as after, or the first frames go by in real time.
        config.resolve(rs.pipeline_wrapper(pipeline)).get_device().as_playback().set_real_time(False)
        active = pipeline.start(config)
    except RuntimeError as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: not a RealSense recording with colour and depth ({cause})") from error
    try:
        playback = active.get_device().as_playback()
        playback.set_real_time(False)
        if (pixels := active.get_stream(rs.stream.color).format()) not in RGB_CHANNELS:
            raise InputError(f"{path}: its colour is {pixels.name}; record it as RGB8")
        pairs, origin_ms, silent_waits = Pairs(pipeline), None, 0
        while silent_waits < MAX_SILENT_WAITS:
            if (pair := pairs.wait()) is not None:
                origin_ms = pair.get_color_frame().timestamp if origin_ms is None else origin_ms
                silent_waits = 0
                yield pairs.frame(pair, origin_ms)
            elif playback.current_status() != rs.playback_status.stopped:
                silent_waits += 1
            elif origin_ms is None:
                raise InputError(f"{path}: holds no colour and depth of the same instant")
            else:
                return
        raise InputError(f"{path}: damaged; it stops playing before its end")
    except RuntimeError as error:
        raise InputError(f"{path}: damaged ({error})") from error
    finally:
        pipeline.stop()
