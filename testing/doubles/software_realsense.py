"""A RealSense with no hardware: the SDK's own software device, fed with numbered frames."""

import gc
import itertools
import threading
import time

import numpy as np
import pyrealsense2 as rs

from facegate.sensors.realsense import RealSense

USB_3 = {"depth": [(848, 480, 30), (640, 480, 30)], "color": [(640, 480, 30), (1280, 720, 30)]}
USB_2 = {"depth": [(640, 480, 15), (480, 270, 30)], "color": [(640, 480, 15), (424, 240, 30)]}
COLOR_OPTIONS = (rs.option.enable_auto_exposure, rs.option.enable_auto_white_balance, rs.option.auto_exposure_priority)
MANUAL_OPTIONS = {  # a D435's least, most, step and default
    rs.option.exposure: (1, 10_000, 1, 156),
    rs.option.gain: (0, 128, 1, 64),
    rs.option.white_balance: (2800, 6500, 10, 4600),
}
DEPTH_OPTIONS = {
    rs.option.visual_preset: 3,
    rs.option.emitter_enabled: 0,
    rs.option.emitter_on_off: 1,
}  # as another program left them
BASELINE_M = 0.015
DEPTH_FOCAL_PX = 600


class Device:
    def __init__(
        self, serial="A1", usb="3.2", modes=USB_3, unit_m=0.001, color_format=rs.format.rgb8, focal=1.25, stuck=()
    ):
        self.unit_m, self.color_format = unit_m, color_format
        self.device = rs.software_device()
        self.device.register_info(rs.camera_info.serial_number, serial)
        self.device.register_info(rs.camera_info.usb_type_descriptor, usb)
        self.depth, self.color = self.device.add_sensor("Stereo Module"), self.device.add_sensor("RGB Camera")
        self.depth.add_read_only_option(rs.option.depth_units, unit_m)
        self.depth.add_read_only_option(rs.option.stereo_baseline, 50)
        for option, left_at in DEPTH_OPTIONS.items():
            allowed = rs.option_range()
            allowed.min, allowed.max, allowed.step, allowed.default = 0, 5, 1, left_at
            self.depth.add_option(option, allowed, option not in stuck)
        for option in COLOR_OPTIONS:
            switch = rs.option_range()
            switch.min, switch.max, switch.step = 0, 1, 1
            switch.default = option == rs.option.auto_exposure_priority  # as a careless program left it
            self.color.add_option(option, switch, True)
        for option, limits in MANUAL_OPTIONS.items():
            allowed = rs.option_range()
            allowed.min, allowed.max, allowed.step, allowed.default = limits
            self.color.add_option(option, allowed, True)
        depths = [self._stream(self.depth, rs.stream.depth, rs.format.z16, m, DEPTH_FOCAL_PX) for m in modes["depth"]]
        colors = [self._stream(self.color, rs.stream.color, color_format, m, focal * m[1]) for m in modes["color"]]
        beside = rs.extrinsics()
        beside.rotation, beside.translation = np.eye(3).ravel().tolist(), [BASELINE_M, 0, 0]
        for depth, color in itertools.product(depths, colors):
            depth.register_extrinsics_to(color, beside)
        self.first_streams = depths[0], colors[0]
        self.device.create_matcher(rs.matchers.default)

    @staticmethod
    def _stream(sensor, kind, pixel_format, mode, focal_px):
        lens, stream = rs.intrinsics(), rs.video_stream()
        stream.width, stream.height, stream.fps = mode
        lens.width, lens.height, lens.ppx, lens.ppy = stream.width, stream.height, stream.width / 2, stream.height / 2
        lens.fx, lens.fy, lens.model, lens.coeffs = focal_px, focal_px, rs.distortion.brown_conrady, [0] * 5
        is_color = kind == rs.stream.color
        stream.type, stream.uid, stream.bpp, stream.fmt, stream.intrinsics = (
            kind,
            is_color,
            2 + is_color,
            pixel_format,
            lens,
        )
        return sensor.add_video_stream(stream, True).as_video_stream_profile()

    def _send(self, sensor, number, late_ms, paint):
        profile = sensor.get_active_streams()[0].as_video_stream_profile()
        pixels = np.ascontiguousarray(paint(profile.height(), profile.width()))
        frame = rs.software_video_frame()
        frame.pixels, frame.bpp, frame.stride, frame.profile = pixels, pixels.strides[1], pixels.strides[0], profile
        frame.frame_number, frame.timestamp = number + 1, 1000 + late_ms + number * 1000 / profile.fps()
        frame.domain, frame.depth_units = rs.timestamp_domain.hardware_clock, self.unit_m
        sensor.on_video_frame(frame)

    def send_depth(self, number):
        """A wall, and in the middle a block 200 pixels wide that is 600 + number millimetres away."""

        def paint(height, width):
            depth_mm = np.full((height, width), 1500)
            depth_mm[140:340, width // 2 - 100 : width // 2 + 100] = 600 + number % 200
            return np.rint(depth_mm / 1000 / self.unit_m).astype(np.uint16)

        self._send(self.depth, number, 0, paint)

    def send_color(self, number, late_ms=0):
        rgb = (number % 200, 100, 250)[:: -1 if self.color_format == rs.format.bgr8 else 1]
        self._send(self.color, number, late_ms, lambda height, width: np.full((height, width, 3), rgb, np.uint8))

    def send(self, number):
        self.send_depth(number)
        self.send_color(number)

    def record(self, path, count):
        recorder = rs.recorder(str(path), self.device, False)
        for sensor, stream in zip((self.depth, self.color), self.first_streams, strict=True):
            sensor.open(stream)
            sensor.start(lambda _: None)
        for number in range(count):
            self.send(number)
            time.sleep(1 / 30)
        time.sleep(1)  # the recorder writes from a thread, and drops what is left when it stops
        for sensor in (self.depth, self.color):
            sensor.stop()
            sensor.close()
        del recorder
        gc.collect()


def numbers(frame):
    """Which frame the colour is of, and which the depth."""
    middle = frame.intrinsics.height // 2, frame.intrinsics.width // 2
    return int(frame.color[middle][0]), round(float(frame.depth_m[middle]) * 1000) - 600


class Streaming(RealSense):
    """The production driver on a software device that sends 30 frames a second."""

    def __init__(self, address):
        self._fake = Device()
        super().__init__(address)
        threading.Thread(target=self._send, daemon=True).start()

    def attached(self, context):
        return [self._fake.device]

    def _send(self):
        for number in itertools.count():
            self._fake.send(number)
            time.sleep(1 / 30)
