"""Video files, each frame at the time that the file gives it."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from facegate.parallel import read_ahead
from facegate.recording.camera_file import DEFAULT_FPS, MAX_FPS, MIN_FPS, mean_fps
from facegate.recording.pictures import frames_ahead
from facegate_models.errors import InputError
from facegate_models.frame import Frame, Intrinsics

CONTAINERS = "avi,mov,matroska,mpeg,mpegts,mpegvideo,asf,flv,ogg,yuv4mpegpipe,h264,hevc,mjpeg"
RATE_PACKETS = 600  # the rate is measured on this many frames, which need no decoding for it
HEADER_TOLERANCE = 0.02


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as capture:
            width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
            self.fps = _rate(capture)
        try:
            self.intrinsics = Intrinsics.nominal(width, height)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    @contextmanager
    def _open(self) -> Iterator[cv2.VideoCapture]:
        # Only plain containers, by an absolute path: FFmpeg would also follow playlists, and names that are addresses.
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"protocol_whitelist;file|format_whitelist;{CONTAINERS}"
        capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened():
            raise InputError(f"{self.path}: not a recording folder or a video that can be decoded")
        try:
            yield capture
        finally:
            capture.release()

    def __iter__(self) -> Iterator[Frame]:
        return read_ahead(self._decode(), frames_ahead(self.intrinsics))

    def _decode(self) -> Iterator[Frame]:
        first_s, time_s = None, -math.inf
        with self._open() as capture:
            while (read := capture.read())[0]:
                stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                first_s = stamp_s if first_s is None else first_s
                stamp_s = round(stamp_s - first_s, 12)
                # A bare stream has no time stamps, and nor have the last frames that a decoder holds back in an AVI.
                time_s = stamp_s if stamp_s > time_s else time_s + 1 / self.fps
                yield Frame(cv2.cvtColor(read[1], cv2.COLOR_BGR2RGB), None, self.intrinsics, time_s)
        if first_s is None:
            raise InputError(f"{self.path}: no frame can be decoded")


def _rate(capture: cv2.VideoCapture) -> float:
    """The header's, unless the time stamps belie it: a browser's WebM gives its clock's 1000 ticks a second there."""
    header, stamps_s = capture.get(cv2.CAP_PROP_FPS), set[float]()
    capture.set(cv2.CAP_PROP_FORMAT, -1)
    for _ in range(RATE_PACKETS):
        if not capture.grab():
            break
        stamps_s.add(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
    if len(stamps_s) < 2:
        return header if MIN_FPS <= header < MAX_FPS else DEFAULT_FPS
    measured = mean_fps(sorted(stamps_s))
    return header if math.isclose(header, measured, rel_tol=HEADER_TOLERANCE) else measured
