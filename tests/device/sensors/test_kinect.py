"""The production driver on libfreenect, which fakenect feeds from a dump."""

import ctypes
import glob
import subprocess
import sys
import time
from unittest.mock import MagicMock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.sensors import kinect
from facegate.sensors.camera import CameraError
from facegate.sensors.capture import Capture, SensorFault
from facegate.sensors.kinect import raw_to_metres, ticks_between
from facegate_models.frame import Frame

FAKENECT = glob.glob("/usr/lib/*/fakenect")  # noqa: PTH207
needs_fakenect = pytest.mark.skipif(not FAKENECT, reason="needs the libfreenect-bin package")
FRAMES, NO_DEPTH, NO_COLOR = 30, 11, 17
FIRST_STAMP = 2**32 - 10 * 2_000_000  # the counter wraps on the way

READ_ALL = """
import sys
from facegate.sensors import kinect
if sys.argv[1] == "registered":  # fakenect lists only raw depth, but hands any pixels on as they are
    kinect.DEPTH_REGISTERED = kinect.DEPTH_11BIT
camera = kinect.Kinect("")
camera.hold(True)
try:
    while True:
        frame = camera.read()
        print(type(frame).__name__, frame.color[0, 0, 0], frame.depth_m[0, 0], frame.time_s, file=sys.stderr)
except kinect.CameraError:
    camera.close()
"""


@pytest.fixture
def dump(tmp_path, monkeypatch):
    """Colour comes a third of a frame after depth, and each loses one frame."""
    names = []
    for number in range(FRAMES):
        depth = np.full((480, 640), 600 + number, "<u2")
        depth[200:280, 280:360] = 400 + number
        depth[-40:] = 2047
        pictures = [
            ("d", "pgm", b"P5 640 480 65535\n", depth, 0, NO_DEPTH),
            ("r", "ppm", b"P6 640 480 255\n", np.full((480, 640, 3), (number, 100, 250), "u1"), 1 / 3, NO_COLOR),
        ]
        for stream, ending, header, pixels, delay, lost in pictures:
            if number != lost:
                stamp = round(FIRST_STAMP + (number + delay) * 2_000_000) % 2**32
                names.append(f"{stream}-{1 + (number + delay) / 30:f}-{stamp}.{ending}")
                (tmp_path / names[-1]).write_bytes(header + pixels.tobytes())
    (tmp_path / "INDEX.txt").write_text("\n".join(names) + "\n")
    monkeypatch.setenv("FAKENECT_PATH", str(tmp_path))
    monkeypatch.setenv("LD_LIBRARY_PATH", FAKENECT[0])


@needs_fakenect
@pytest.mark.parametrize(
    ("mode", "kind", "metres"), [("raw", "RawFrame", raw_to_metres), ("registered", "Frame", lambda mm: mm / 1000)]
)
def test_pairs_are_exact_across_lost_frames_and_the_counters_wrap(dump, mode, kind, metres):
    run = subprocess.run([sys.executable, "-c", READ_ALL, mode], capture_output=True, text=True, check=True, timeout=60)
    kinds, *columns = zip(*(line.split() for line in run.stderr.splitlines()), strict=True)
    numbers, depths_m, times_s = np.array(columns, float)
    assert set(kinds) == {kind}
    assert numbers.tolist() == [n for n in range(FRAMES) if n not in (NO_DEPTH, NO_COLOR)]
    assert depths_m == pytest.approx(metres(600 + numbers.astype(np.uint16)), abs=1e-6)
    assert times_s == pytest.approx(numbers / 30, abs=1e-6)


@needs_fakenect
@pytest.mark.usefixtures("patient_capture")
def test_raw_depth_is_registered_and_the_end_of_the_stream_is_a_fault_that_heals(dump):
    items, deadline = [], time.monotonic() + 60
    with Capture("kinect") as capture:
        while [type(item) for item in items[-2:]] != [SensorFault, Frame] and time.monotonic() < deadline:
            items += filter(None, [capture.read(1)])
    assert "stopped sending" in items[-2].cause
    frame = items[-1]
    near_m = raw_to_metres(np.array([400 + int(frame.color[0, 0, 0])], np.uint16))[0]
    block = np.flatnonzero(np.isclose(frame.depth_m[240], near_m))
    assert block.mean() == pytest.approx(319.5 - 525 * 0.025 / near_m, abs=1)
    assert len(block) == pytest.approx(80 * 525 / 580, abs=2)
    assert not frame.depth_m[-55:].any()


@needs_fakenect
def test_an_absent_kinect_is_named_by_the_real_library():
    with Capture("kinect:NOSUCHSERIAL") as capture:
        assert "Kinect" in (cause := capture.read(60).cause) or "USB" in cause


def test_serials_are_read_from_the_librarys_list_and_must_choose_one_camera(monkeypatch):
    """On a mock, since fakenect has no serials."""
    second = kinect.DeviceAttributes(None, b"B2")
    first = kinect.DeviceAttributes(ctypes.addressof(second), b"A1")
    library = MagicMock(**{"freenect_init.return_value": 0, "freenect_num_devices.return_value": 2})
    library.freenect_list_device_attributes = lambda _, head: setattr(head._obj, "value", ctypes.addressof(first))
    monkeypatch.setattr(kinect, "load_library", lambda: library)
    for serial, message in [("", "choose kinect:SERIAL from A1, B2"), ("C3", "C3 is not attached; found A1, B2")]:
        with pytest.raises(CameraError, match=message):
            kinect.Kinect(serial)


@pytest.mark.parametrize(("status", "nearest_m"), [(0, 0.4), (-1, 0.8)], ids=["Windows model", "Xbox model"])
def test_near_mode_is_used_where_there_is_one(monkeypatch, status, nearest_m):
    """On a mock, since fakenect has no flags."""
    calls = "init", "open_device", "set_depth_mode", "set_video_mode", "start_depth", "start_video"
    answers = dict.fromkeys(calls, 0) | {"num_devices": 1, "get_depth_mode_count": 1, "set_flag": status}
    library = MagicMock(**{f"freenect_{name}.return_value": answer for name, answer in answers.items()})
    library.freenect_get_depth_mode.return_value = kinect.FrameMode(format=kinect.DEPTH_REGISTERED)
    monkeypatch.setattr(kinect, "load_library", lambda: library)
    assert kinect.Kinect("").info.nearest_m == nearest_m
    assert library.freenect_set_flag.call_args.args[1:] == (0x40000, 1)


def test_raw_depth_is_finite_and_unknown_is_zero():
    depth_m = raw_to_metres(np.arange(2048, dtype=np.uint16))
    assert depth_m[600] == pytest.approx(0.672, abs=0.001)
    assert depth_m[2047] == 0
    assert depth_m.min() >= 0 and depth_m.max() < 10


@given(st.integers(0, 2**32 - 1), st.integers(-(2**31), 2**31 - 1))
def test_intervals_survive_the_counters_wrap(start, interval):
    assert ticks_between(start, (start + interval) % 2**32) == interval
