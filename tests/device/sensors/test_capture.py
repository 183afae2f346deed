"""The sensor process fails in every way that a camera can, and is noticed and replaced each time."""

import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubles.cameras import LENS
from facegate.recording import open_recording, write_recording
from facegate.sensors.capture import GRACE_S, POLL_S, QUEUE_FRAMES, STALL_S, Capture, EndOfStream, SensorFault
from facegate.sensors.live import FROZEN_S
from facegate.sensors.sources import Source, parse_source
from facegate.site.corrections import Corrections
from facegate.site.profile import Profile
from facegate_models.errors import InputError
from facegate_models.frame import Frame
from rigs.brokers import wait_for

PATIENCE_S = 60

pytestmark = pytest.mark.usefixtures("patient_capture")


def until(capture, kind):
    """Everything that is read up to the first item of that kind."""
    items, deadline = [], time.monotonic() + PATIENCE_S
    while not (items and isinstance(items[-1], kind)):
        assert time.monotonic() < deadline, f"no {kind.__name__} came"
        items += filter(None, [capture.read(0.1)])
    return items


def take(capture, count):
    return list(itertools.islice(capture.frames(), count))


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def camera(plugins, tmp_path):
    with Capture(f"scripted:{tmp_path}") as capture:
        yield capture


@pytest.fixture
def recording(tmp_path):
    depth_m = np.full((120, 160), 0.6, np.float32)
    frames = (Frame(np.full((120, 160, 3), n, np.uint8), depth_m, LENS, 0) for n in range(40))
    write_recording(tmp_path / "rec", frames, fps=60)
    return tmp_path / "rec"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (signal.SIGKILL, "died (Killed)"),
        (signal.SIGSTOP, "stalled"),
        ("unplugged", "unplugged"),
        ("crashes", "died (Aborted)"),
        ("hangs", "stalled"),
        ("raises", "ValueError: a bug in two lines"),
        ("color_frozen", "picture is frozen"),
        ("depth_frozen", "depth is frozen"),
    ],
)
def test_a_fault_is_reported_and_heals(camera, tmp_path, monkeypatch, fault, cause):
    first, pid = take(camera, 3)[-1], camera.pid
    with monkeypatch.context() as patch:
        if cause == "stalled":
            patch.setattr("facegate.sensors.capture.STALL_S", STALL_S)
            patch.setattr("facegate.sensors.capture.GRACE_S", GRACE_S)
            take(camera, QUEUE_FRAMES + 2)  # the limit is read after each frame
        if isinstance(fault, str):
            (tmp_path / fault).touch()
        else:
            os.kill(pid, fault)
        began_s = time.monotonic()
        *late, report = until(camera, SensorFault)
    assert cause in report.cause
    assert sum(frame.time_s > began_s for frame in late) <= 2  # those on their way

    (tmp_path / str(fault)).unlink(missing_ok=True)
    assert until(camera, Frame)[-1].time_s > first.time_s
    assert not running(pid)


def test_the_limits_let_every_fault_be_known_within_two_seconds():
    assert FROZEN_S < STALL_S < 2 - POLL_S


@pytest.mark.parametrize(("fault", "tries"), [("unplugged", 4), ("color_frozen", 1)])
def test_a_lasting_fault_gives_no_frame_and_is_retried_ever_more_slowly(plugins, tmp_path, fault, tries):
    (tmp_path / fault).touch()
    with Capture(f"scripted:{tmp_path}") as capture:
        assert [len(until(capture, SensorFault)) for _ in range(tries)] == [1] * tries
        (tmp_path / fault).unlink()
        until(capture, Frame)
    assert np.diff(np.loadtxt(tmp_path / "opened"))[-1] > 2**tries / 8


def test_the_few_steady_depths_of_an_empty_hall_are_no_fault(camera, tmp_path):
    (tmp_path / "empty_hall").touch()
    assert take(camera, 15)[-1].depth_m.max() == 4


def test_a_slow_reader_loses_the_oldest_frames_and_they_are_counted(camera):
    first = take(camera, 1)[0]
    wait_for(lambda: camera.dropped >= 10)
    assert take(camera, 1)[0].time_s - first.time_s > 10 / 30


def test_a_slow_reader_still_learns_of_a_fault_before_any_later_frame(camera):
    take(camera, 1)
    os.kill(camera.pid, signal.SIGKILL)
    dropped = camera.dropped
    wait_for(lambda: camera.dropped > dropped + QUEUE_FRAMES)
    assert isinstance(camera.read(0), SensorFault)


def test_time_keeps_rising_when_the_cameras_clock_is_reset(camera, tmp_path):
    frames = take(camera, 5)
    (tmp_path / "clock_reset").touch()
    steps_s = np.diff([frame.time_s for frame in frames + take(camera, 20)])
    assert 0 < steps_s.min() <= steps_s.max() < PATIENCE_S  # the clock went back by 1000 s


def test_exposure_is_held_on_request_and_a_resting_camera_hands_over_fewer_frames(camera, tmp_path):
    camera.hold(True)
    wait_for((tmp_path / "holds").exists)
    camera.hold(False)
    camera.rest(True)
    wait_for(lambda: (tmp_path / "holds").read_text().split() == ["True", "False"])
    assert any(np.diff([frame.time_s for frame in take(camera, 2)]) > 4.5 / 30 for _ in range(QUEUE_FRAMES))


def test_a_camera_that_darkens_when_held_is_let_go(camera, tmp_path):
    (tmp_path / "darkens").touch()
    take(camera, 1)
    camera.hold(True)
    wait_for(lambda: (tmp_path / "holds").exists() and (tmp_path / "holds").read_text().split() == ["True", "False"])
    assert take(camera, QUEUE_FRAMES + 3)[-1].color.mean() > 100


def test_the_profile_corrects_its_own_camera_and_refuses_another(plugins, tmp_path):
    profile = Profile(serial="S1", corrections=Corrections(focal_scale=(1.1, 1.1), depth_scale=0.9))
    (tmp_path / "serial").write_text("S2")
    with Capture(f"scripted:{tmp_path}", profile) as capture:
        (fault,) = until(capture, SensorFault)
        (tmp_path / "serial").write_text("S1")
        frame = until(capture, Frame)[-1]
    assert fault.wrong_profile and "camera S1, but S2" in fault.cause
    assert (frame.intrinsics.fx, frame.depth_m.mean()) == pytest.approx((165, 0.54), rel=0.001)


@pytest.mark.parametrize("shift_px", [0, 6])
def test_raw_depth_from_a_plugin_is_registered_with_the_profile(plugins, tmp_path, shift_px):
    profile = Profile(serial="S1", corrections=Corrections(depth_shift=(shift_px / LENS.fx, 0)))
    with Capture(f"unaligned:{tmp_path}", profile) as capture:
        (frame,) = take(capture, 1)
    block = np.flatnonzero(np.isclose(frame.depth_m[60], 0.5, atol=0.01))
    assert block.mean() == pytest.approx(79.5 - 150 * 0.04 / 0.5 + shift_px, abs=1.5)
    assert frame.depth_m[45:75, block[2] : block[-2]].all()


def test_closing_puts_the_camera_to_rest_and_leaves_nothing_behind(plugins, tmp_path):
    descriptors = len(list(Path("/proc/self/fd").iterdir()))
    with Capture(f"scripted:{tmp_path}") as capture:
        take(capture, 1)
        pid = capture.pid
    assert (tmp_path / "closed").exists()
    assert not Path(f"/proc/{pid}").exists()
    assert len(list(Path("/proc/self/fd").iterdir())) <= descriptors


def test_a_hung_sensor_process_dies_with_the_gate(plugins, tmp_path):
    script = "import sys\nfrom facegate.sensors.capture import Capture\nwith Capture(sys.argv[1]) as c:\n"
    script += "    next(c.frames()); print(c.pid, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, f"scripted:{tmp_path}"], **pipes) as gate:
        pid = int(gate.stdout.readline())
        (tmp_path / "hangs").touch()
        wait_for((tmp_path / "hanging").exists)
        gate.kill()
    wait_for(lambda: not running(pid))


def test_a_recording_loses_no_frame_to_a_slow_reader_or_a_killed_process(recording):
    with Capture(str(recording)) as capture:
        items = until(capture, Frame)
        wait_for(lambda: len(capture._items) == QUEUE_FRAMES)
        os.kill(capture.pid, signal.SIGKILL)
        items += until(capture, EndOfStream)
        assert capture.read(0) == EndOfStream()
    frames = [item for item in items if isinstance(item, Frame)]
    assert sum(isinstance(item, SensorFault) for item in items) == 1
    assert capture.dropped == 0
    for frame, original in zip(frames, open_recording(recording), strict=True):
        assert (frame.time_s, frame.intrinsics) == (original.time_s, original.intrinsics)
        assert np.array_equal(frame.color, original.color) and np.array_equal(frame.depth_m, original.depth_m)


def test_an_unsound_recording_is_bad_input_after_its_sound_frames(recording):
    (recording / "color/00005.png").write_bytes(b"cut")
    with Capture(str(recording)) as capture:
        assert len(take(capture, 5)) == 5
        with pytest.raises(InputError, match=r"00005\.png"):
            capture.read(PATIENCE_S)
    (recording / "intrinsic.json").unlink()
    with pytest.raises(InputError, match=r"intrinsic\.json"):
        Capture(str(recording))


def test_the_simulator_runs_no_faster_than_real_time_and_its_clock_survives_a_restart():
    with Capture("simulated") as capture:
        until(capture, Frame)
        started_s = time.monotonic()
        last = take(capture, QUEUE_FRAMES + 20)[-1]
        assert time.monotonic() - started_s > 0.4
        os.kill(capture.pid, signal.SIGKILL)
        until(capture, SensorFault)
        assert until(capture, Frame)[-1].time_s > last.time_s


@pytest.mark.parametrize(
    ("text", "kind", "address"),
    [
        ("kinect", "camera", ""),
        ("kinect:A0036", "camera", "A0036"),
        ("simulated", "simulated", ""),
        ("./kinect", "recording", "./kinect"),
        ("walk 12:30 é", "recording", "walk 12:30 é"),
    ],
)
def test_source_names(tmp_path, monkeypatch, text, kind, address):
    monkeypatch.chdir(tmp_path)
    for folder in ("kinect", "walk 12:30 é"):
        Path(folder).mkdir()
    source = parse_source(text)
    assert (source.kind, source.address) == (kind, address)


@given(st.text(max_size=300))
def test_any_text_is_a_source_or_bad_input(text):
    try:
        assert isinstance(parse_source(text), Source)
    except InputError as error:
        assert "realsense" in str(error)


@pytest.mark.parametrize("may_reset", [True, False])
def test_only_its_owner_resets_a_camera_that_keeps_failing_to_open(plugins, tmp_path, monkeypatch, may_reset):
    monkeypatch.setattr("facegate.sensors.capture.LAST_RETRY_S", 0.01)
    (tmp_path / "wedged").touch()
    with Capture(f"scripted:{tmp_path}", may_reset=may_reset) as capture:
        kinds = [type(capture.read(60)) for _ in range(4)]
    assert kinds == [SensorFault] * 3 + [Frame if may_reset else SensorFault]


def test_the_sensor_process_does_not_load_the_configs_library():
    code = "import sys, facegate.sensors.child; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
