"""The first Kinect (Xbox 360, and Kinect for Windows v1), through libfreenect's C interface."""

import ctypes
from typing import Any

import numpy as np

from facegate.sensors.camera import Camera, CameraError, CameraInfo, RawFrame
from facegate_models.frame import Array, Frame, Intrinsics

LIBRARY = "libfreenect.so.0.5"
# From libfreenect.h
SUBDEVICE_CAMERA = 2
RESOLUTION_MEDIUM, VIDEO_RGB = 1, 0
DEPTH_11BIT, DEPTH_REGISTERED = 0, 4
FLAG_AUTO_EXPOSURE, FLAG_AUTO_WHITE_BALANCE = 1 << 14, 1 << 1
FLAG_NEAR_MODE = 1 << 18  # only the Windows model has it

WIDTH, HEIGHT, FPS = 640, 480, 30
TICKS_A_SECOND = 60_000_000  # of a 32-bit counter, which wraps every 72 s
MAX_SKEW_TICKS = 0.55 * TICKS_A_SECOND / FPS  # the two sensors run freely, up to half a frame apart
# The camera reports no figures of its own. These are typical ones, which calibration corrects.
COLOR_CAMERA = Intrinsics(WIDTH, HEIGHT, 525, 525, 319.5, 239.5)
DEPTH_CAMERA = Intrinsics(WIDTH, HEIGHT, 580, 580, 319.5, 239.5)
DEPTH_TO_COLOR = np.array([[1, 0, 0, -0.025], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
NEAREST_M, NEAREST_IN_NEAR_MODE_M = 0.8, 0.4  # as rated
FARTHEST_RAW = 1050  # 9.4 m; beyond it the conversion to metres blows up, and 2047 means unknown


class FrameMode(ctypes.Structure):
    _fields_ = (
        ("reserved", ctypes.c_uint32),
        ("resolution", ctypes.c_int),
        ("format", ctypes.c_int32),
        ("bytes", ctypes.c_int32),
        ("width", ctypes.c_int16),
        ("height", ctypes.c_int16),
        ("data_bits", ctypes.c_int8),
        ("padding_bits", ctypes.c_int8),
        ("fps", ctypes.c_int8),
        ("valid", ctypes.c_int8),
    )


class DeviceAttributes(ctypes.Structure):
    _fields_ = (("next", ctypes.c_void_p), ("serial", ctypes.c_char_p))


Callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_uint32)


def raw_to_metres(raw: Array) -> Array:
    """The usual fit to a Kinect's 11-bit disparity."""
    depth_m: Array = np.zeros(raw.shape, np.float32)
    np.divide(1, np.float32(3.3309495161) - np.float32(0.0030711016) * raw, out=depth_m, where=raw <= FARTHEST_RAW)
    return depth_m


def ticks_between(earlier: int, later: int) -> int:
    return (later - earlier + 2**31) % 2**32 - 2**31


def load_library() -> Any:
    try:
        library = ctypes.CDLL(LIBRARY)
    except OSError as error:
        raise CameraError(f"{LIBRARY} does not load; install the libfreenect0.5 package") from error
    library.freenect_get_depth_mode.restype = library.freenect_find_video_mode.restype = FrameMode
    return library


class Kinect(Camera):
    def __init__(self, address: str) -> None:
        self._library = library = load_library()
        self._context, self._device = ctypes.c_void_p(), ctypes.c_void_p()
        if library.freenect_init(ctypes.byref(self._context), None) < 0:
            raise CameraError("libfreenect cannot reach USB; check that /dev/bus/usb is there")
        library.freenect_select_subdevices(self._context, SUBDEVICE_CAMERA)
        serial = self._open(address)

        # Listed, not asked for: a library without registered depth aborts the process when asked.
        modes = {
            m.format: m for m in map(library.freenect_get_depth_mode, range(library.freenect_get_depth_mode_count()))
        }
        self._registered = DEPTH_REGISTERED in modes
        self._color: tuple[int, Array] | None = None
        self._depth: tuple[int, Array] | None = None
        self._last_stamp: int | None = None
        self._ticks = 0
        self._callbacks = Callback(self._on_depth), Callback(self._on_color)  # C holds no reference to them
        library.freenect_set_depth_callback(self._device, self._callbacks[0])
        library.freenect_set_video_callback(self._device, self._callbacks[1])
        statuses = (
            library.freenect_set_depth_mode(self._device, modes[DEPTH_REGISTERED if self._registered else DEPTH_11BIT]),
            library.freenect_set_video_mode(
                self._device, library.freenect_find_video_mode(RESOLUTION_MEDIUM, VIDEO_RGB)
            ),
            library.freenect_start_depth(self._device),
            library.freenect_start_video(self._device),
        )
        if min(statuses) < 0:
            raise CameraError("the Kinect does not start; check its power supply, and give it a USB port of its own")
        near = self._set_flag(FLAG_NEAR_MODE, True)
        self.info = CameraInfo("Kinect v1", serial, FPS, nearest_m=NEAREST_IN_NEAR_MODE_M if near else NEAREST_M)

    def _open(self, wanted: str) -> str:
        count = self._library.freenect_num_devices(self._context)
        if count < 1:
            raise CameraError("no Kinect found; check its cable and its power supply")
        serials = self._serials() or ["unknown"]
        if not wanted and count > 1:
            raise CameraError(f"several Kinects are attached; choose kinect:SERIAL from {', '.join(serials)}")
        if wanted and wanted not in serials:
            raise CameraError(f"Kinect {wanted} is not attached; found {', '.join(serials)}")
        device = ctypes.byref(self._device)
        if wanted:
            status = self._library.freenect_open_device_by_camera_serial(self._context, device, wanted.encode())
        else:
            status = self._library.freenect_open_device(self._context, device, 0)
        if status < 0:
            raise CameraError("the Kinect does not open; stop any program that uses it, and check the udev rules")
        return wanted or serials[0]

    def _serials(self) -> list[str]:
        if not hasattr(self._library, "freenect_list_device_attributes"):  # fakenect, which replays a dump
            return []
        first, serials = ctypes.c_void_p(), []
        self._library.freenect_list_device_attributes(self._context, ctypes.byref(first))
        address = first.value
        while address:
            attributes = DeviceAttributes.from_address(address)
            serials.append(attributes.serial.decode(errors="replace"))
            address = attributes.next
        self._library.freenect_free_device_attributes(first)
        return serials

    def _on_depth(self, _: int, pixels: int, stamp: int) -> None:
        self._depth = stamp, np.frombuffer(ctypes.string_at(pixels, HEIGHT * WIDTH * 2), np.uint16).reshape(HEIGHT, -1)

    def _on_color(self, _: int, pixels: int, stamp: int) -> None:
        self._color = (
            stamp,
            np.frombuffer(ctypes.string_at(pixels, HEIGHT * WIDTH * 3), np.uint8).reshape(HEIGHT, -1, 3),
        )

    def read(self) -> Frame | RawFrame:
        while not (
            self._color and self._depth and abs(ticks_between(self._color[0], self._depth[0])) <= MAX_SKEW_TICKS
        ):
            if self._library.freenect_process_events_timeout(self._context, (ctypes.c_long * 2)(0, 100_000)) < 0:
                raise CameraError("the Kinect stopped sending; check its cable and its power supply")
        (stamp, color), (_, depth) = self._color, self._depth
        self._color = self._depth = None
        self._ticks += 0 if self._last_stamp is None else ticks_between(self._last_stamp, stamp)
        self._last_stamp, time_s = stamp, self._ticks / TICKS_A_SECOND
        if self._registered:
            return Frame(color, np.multiply(depth, np.float32(0.001), dtype=np.float32), COLOR_CAMERA, time_s)
        return RawFrame(color, raw_to_metres(depth), COLOR_CAMERA, DEPTH_CAMERA, DEPTH_TO_COLOR, time_s)

    def hold(self, held: bool) -> None:
        for flag in (FLAG_AUTO_EXPOSURE, FLAG_AUTO_WHITE_BALANCE):
            self._set_flag(flag, not held)

    def _set_flag(self, flag: int, on: bool) -> bool:
        """False if the camera refuses. fakenect has no flags."""
        set_flag = getattr(self._library, "freenect_set_flag", None)
        return set_flag is not None and bool(set_flag(self._device, flag, int(on)) >= 0)

    def close(self) -> None:
        self._library.freenect_close_device(self._device)
        self._library.freenect_shutdown(self._context)
