"""The production driver on the real SDK."""

import gzip
import itertools
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np
import pytest

from facegate.sensors.camera import CameraError, CameraSettings, Exposure
from facegate.sensors.capture import Capture
from facegate.sensors.live import LiveCamera
from facegate.sensors.sources import recorded_frames
from facegate.site.corrections import Corrections
from facegate_models.errors import InputError

rs = pytest.importorskip("pyrealsense2")
from doubles.software_realsense import BASELINE_M, COLOR_OPTIONS, DEPTH_OPTIONS, MANUAL_OPTIONS, USB_2, Device, numbers  # noqa: E402
from facegate.sensors import on_chip, realsense  # noqa: E402

RECORDED_FRAMES = 20


@pytest.fixture
def attach(monkeypatch):
    def attach(*devices, serial=""):
        monkeypatch.setattr(realsense.RealSense, "attached", staticmethod(lambda _: [d.device for d in devices]))
        return closing(realsense.RealSense(serial))

    return attach


@pytest.fixture(scope="module")
def db3(tmp_path_factory):
    path = tmp_path_factory.mktemp("réel sense") / "walk.db3"
    Device(modes={"depth": [(640, 480, 30)], "color": [(640, 480, 30)]}).record(path, RECORDED_FRAMES)
    return path


@pytest.mark.parametrize(("unit_m", "color_format"), [(0.001, rs.format.rgb8), (0.0001, rs.format.bgr8)])
def test_pairs_are_exact_in_metres_and_rgb_however_many_are_kept(attach, unit_m, color_format):
    device, frames = Device(unit_m=unit_m, color_format=color_format), []
    with attach(device) as camera:
        for number in range(24):
            device.send(number)
            frames.append(camera.read())
    assert [numbers(frame) for frame in frames] == [(n, n) for n in range(24)]
    assert frames[5].color[0, 0].tolist() == [5, 100, 250]
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx(1 / 30)


def test_depth_is_aligned_to_colour(attach):
    device = Device()
    with attach(device) as camera:
        device.send(0)
        frame = camera.read()
    block = np.flatnonzero(np.isclose(frame.depth_m[240], 0.6))
    assert frame.depth_m.shape == (480, 640)
    assert block.mean() == pytest.approx(320 + 600 * BASELINE_M / 0.6, abs=1)


def test_stale_and_skewed_pairs_are_dropped(attach):
    device, seen = Device(), []
    with attach(device) as camera, ThreadPoolExecutor(1) as reader:

        def read_on():
            while not seen or seen[-1][0] < 29:
                seen.append(numbers(camera.read()))

        reading = reader.submit(read_on)
        for number in itertools.count():
            if number % 5 != 2:
                device.send_depth(number)
            if number % 7 != 3:
                device.send_color(number)
            time.sleep(0.03)
            if reading.done():
                break
    assert all(color == depth for color, depth in seen)
    assert len(set(seen)) == len(seen) >= 10


@pytest.mark.parametrize(
    ("device", "size", "fps", "warned"),
    [
        ({}, (640, 480), 30, False),
        ({"focal": 0.8}, (1280, 720), 30, False),
        ({"usb": "2.1", "modes": USB_2}, (640, 480), 15, True),
    ],
    ids=["D435", "wide lens", "USB 2"],
)
def test_mode_suits_the_lens_and_the_port(attach, device, size, fps, warned):
    device = Device(**device)
    with attach(device) as camera:
        device.send(0)
        lens = camera.read().intrinsics
    assert ((lens.width, lens.height), camera.info.fps, bool(camera.info.warning)) == (size, fps, warned)


def test_another_programs_depth_settings_are_replaced_and_the_nearest_distance_is_known(attach):
    with attach(device := Device()) as camera:
        assert [device.depth.get_option(option) for option in DEPTH_OPTIONS] == [1, 1, 0]
        assert (camera.info.nearest_m, camera.info.warning) == (pytest.approx(600 * 0.05 / 126), None)


def test_a_camera_that_refuses_its_preset_works_with_a_warning(attach):
    with attach(Device(stuck=[rs.option.visual_preset])) as camera:
        assert "refuses visual_preset" in camera.info.warning


def test_a_reset_restarts_the_chosen_camera_and_waits_until_it_is_back(monkeypatch):
    """On mocks, since a software device cannot be reset."""
    ours, other = (MagicMock(spec=rs.device, **{"get_info.return_value": serial}) for serial in ("A1", "B2"))
    bus = iter([[other, ours], [other], [other], [other, ours]])
    monkeypatch.setattr(realsense.RealSense, "attached", staticmethod(lambda _: next(bus)))
    monkeypatch.setattr(realsense.time, "sleep", lambda _: None)
    realsense.RealSense.reset("A1")
    assert (ours.hardware_reset.call_count, other.hardware_reset.call_count, next(bus, None)) == (1, 0, None)


def test_the_udev_rules_cover_every_model_in_the_manual():
    rules = (Path(__file__).parents[3] / "systemd/60-facegate.rules").read_text()
    (products,) = re.findall(r'"8086", ATTR\{idProduct\}=="(.*?)"', rules)
    assert {"0b5b", "0ad3", "0b07", "0b3a", "1156", "0b5c"} <= set(products.split("|"))


def test_serial_chooses_the_camera(attach):
    with attach(Device("A1"), Device("B2"), serial="B2") as camera:
        assert camera.info.serial == "B2"


@pytest.mark.parametrize(
    ("devices", "serial", "message"),
    [
        ([], "", "no RealSense"),
        ([{"serial": "A1"}, {"serial": "B2"}], "", "choose realsense:SERIAL from A1, B2"),
        ([{"serial": "A1"}], "C3", "C3 is not attached; found A1"),
        ([{"modes": {"depth": [(256, 144, 90)], "color": [(640, 480, 30)]}}], "", "offers no mode"),
    ],
)
def test_a_camera_that_cannot_be_used_is_named(attach, devices, serial, message):
    with pytest.raises(CameraError, match=message):
        attach(*(Device(**device) for device in devices), serial=serial)


def test_exposure_is_set_in_the_cameras_units_and_left_automatic_for_the_next_program(attach):
    device = Device()
    with attach(device) as camera:
        assert camera.info.manual_exposure
        camera.expose(Exposure(time_s=2 / 120, gain=0.25, kelvin=4304))
        assert [device.color.get_option(option) for option in COLOR_OPTIONS] == [0, 0, 0]
        assert [device.color.get_option(option) for option in MANUAL_OPTIONS] == [167, 32, 4300]
    assert [device.color.get_option(option) for option in COLOR_OPTIONS] == [1, 1, 0]


@pytest.mark.parametrize(("mains_hz", "tenths_of_a_ms"), [(50, 200), (60, 167)])
def test_a_live_camera_is_exposed_for_whole_flickers_of_the_mains(attach, mains_hz, tenths_of_a_ms):
    device = Device()
    with attach(device) as camera:
        device.send(0)
        LiveCamera(camera, Corrections(), CameraSettings(mains_hz, rotation=0))
        assert device.color.get_option(rs.option.exposure) == tenths_of_a_ms


def test_the_sdk_runs_in_the_sensor_process(plugins):
    with Capture("software:A1") as capture:
        pairs = [numbers(frame) for frame in itertools.islice(capture.frames(), 15)]
    assert capture.serial == "A1"
    assert all(color == depth for color, depth in pairs)
    assert pairs == sorted(set(pairs))


@pytest.mark.parametrize("work_s", [0, 0.06])
def test_playback_gives_every_pair_to_a_fast_or_slow_reader(db3, work_s):
    frames = [time.sleep(work_s) or frame for frame in recorded_frames(db3)]
    assert [numbers(frame) for frame in frames] == [(n, n) for n in range(RECORDED_FRAMES)]
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(RECORDED_FRAMES) / 30)


def test_an_older_sdks_bag_file_plays(tmp_path):
    """Eight frames from Device.record with compression, under pyrealsense2 2.56.5, which still wrote this format."""
    (tmp_path / "OLD.BAG").write_bytes(gzip.decompress(Path(__file__).with_name("numbered.bag.gz").read_bytes()))
    pairs = [numbers(frame) for frame in recorded_frames(tmp_path / "OLD.BAG")]
    assert pairs[-7:] == [(n, n) for n in range(1, 8)]  # the SDK's pipeline never serves this file's first depth


def test_playback_through_capture_ends_without_a_fault(db3):
    with Capture(str(db3)) as capture:
        assert [numbers(frame) for frame in capture.frames()] == [(n, n) for n in range(RECORDED_FRAMES)]


@pytest.mark.parametrize(("name", "kept"), [("cut.db3", 0.5), ("empty.db3", 0), ("other.bag", 0.01)])
def test_an_unsound_file_is_named(db3, tmp_path, name, kept):
    path = tmp_path / name
    path.write_bytes(db3.read_bytes()[: int(kept * db3.stat().st_size)])
    with pytest.raises(InputError, match=name):
        list(recorded_frames(path))


def test_on_chip_calibration_is_refused_by_a_device_without_it(monkeypatch):
    device = Device()
    monkeypatch.setattr(realsense.RealSense, "attached", staticmethod(lambda _: [device.device]))
    with pytest.raises(CameraError, match="on-chip"):
        on_chip.on_chip_health("", flash=False)


@pytest.mark.parametrize(("flash", "model", "projector"), [(False, "D435", 1), (True, "D415", 0)])
def test_on_chip_calibration_follows_the_vendors_steps_and_flashes_only_on_request(
    monkeypatch, flash, model, projector
):
    """On a mock with the SDK's method names, since a software device has no chip."""
    device, chip = (
        MagicMock(spec=rs.device, **{"get_info.return_value": model}),
        MagicMock(spec=rs.auto_calibrated_device),
    )
    before = {rs.option.thermal_compensation: 1, rs.option.emitter_enabled: 1 - projector}
    options, during, pipeline = dict(before), [], MagicMock()

    def calibrate(*_):
        during.extend([*options.values(), pipeline.wait_for_frames.called])
        return [1, 2], (-0.9, 0.0)

    sensor = MagicMock(supports=options.__contains__, get_option=options.get, set_option=options.__setitem__)
    device.as_auto_calibrated_device.return_value, chip.run_on_chip_calibration = chip, calibrate
    monkeypatch.setattr(realsense.RealSense, "attached", staticmethod(lambda _: [device]))
    monkeypatch.setattr(on_chip, "sensor_of", lambda *_: sensor)
    monkeypatch.setattr(rs, "pipeline", lambda _: pipeline)
    assert on_chip.on_chip_health("", flash) == 0.9
    assert during == [0, projector, True] and options == before
    assert chip.write_calibration.called == chip.set_calibration_table.called == flash
