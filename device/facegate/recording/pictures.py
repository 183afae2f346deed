"""PNG and JPEG files, within limits. Several threads may read at once."""

import ctypes
import io
import platform
import threading
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from facegate.files import read_limited
from facegate_models.errors import InputError
from facegate_models.frame import MAX_SIDE_PX, Array, Intrinsics

PICTURE_ENDINGS = {".png", ".jpg", ".jpeg"}
MAX_PICTURE_MB = 128
MAX_FRAMES_AHEAD, MAX_PIXELS_AHEAD = 8, 8_000_000  # 56 MB with depth

_warning_filters = threading.Lock()


class QuietDecoders:
    """libpng and libjpeg write their complaints to C's `stderr`, without the file's name, and OpenCV logs its own.

    While any thread decodes, glibc's `stderr` variable points at /dev/null. Descriptor 2 is left alone, so what Python
    writes meanwhile still appears. Pillow is quiet by itself, but takes up to a fifth longer over a PNG.
    """

    def __init__(self) -> None:
        self._lock, self._threads = threading.Lock(), 0
        self._stderr, self._nowhere = ctypes.c_void_p(), None
        if platform.libc_ver()[0] == "glibc":
            libc = ctypes.CDLL(None)
            libc.fopen.restype = ctypes.c_void_p
            self._stderr, self._nowhere = ctypes.c_void_p.in_dll(libc, "stderr"), libc.fopen(b"/dev/null", b"we")

    def __enter__(self) -> None:
        with self._lock:
            if not self._threads:
                self._before = self._stderr.value, cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
                self._stderr.value = self._nowhere or self._stderr.value
            self._threads += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._threads -= 1
            if not self._threads:
                self._stderr.value, level = self._before
                cv2.utils.logging.setLogLevel(level)


_quiet_decoders = QuietDecoders()


def frames_ahead(camera: Intrinsics) -> int:
    """How many frames of a recording may be decoded before they are asked for."""
    return min(max(MAX_PIXELS_AHEAD // (camera.width * camera.height), 1), MAX_FRAMES_AHEAD)


def read_picture(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> Array:
    """Decodes a PNG or JPEG, once its header has shown it to be within the size limit."""
    data = read_limited(path, MAX_PICTURE_MB)
    try:
        with (
            _warning_filters,
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as header,
        ):
            width, height = header.size
            if max(width, height) > MAX_SIDE_PX:
                raise InputError(f"{path}: {width}x{height} is over the limit of {MAX_SIDE_PX} pixels a side")
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: over the limit of {MAX_SIDE_PX} pixels a side") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{path}: truncated, or not a PNG or JPEG picture") from error
    with _quiet_decoders:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if picture is None:
        raise InputError(f"{path}: truncated or damaged")
    return picture
