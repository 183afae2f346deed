"""A RealSense's self-calibration, by the steps of its SDK's own calibration tests."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pyrealsense2 as rs

from facegate.sensors.camera import CameraError
from facegate.sensors.realsense import RealSense, choose_device, describe, new_context, sensor_of, set_options

TIMEOUT_MS = 30_000
SETTLING_FRAMES = 30  # for automatic exposure


def on_chip_health(serial: str, flash: bool) -> float:
    """Runs the camera's self-calibration and gives the health of its present table: 0 is best.

    The new table is thrown away unless `flash` is set, which overwrites the one in the camera.
    """
    context = new_context()
    try:
        device = choose_device(RealSense.attached(context), serial)
        if not device.is_auto_calibrated_device():
            raise CameraError("this RealSense has no on-chip calibration")
        if describe(device, rs.camera_info.usb_type_descriptor).startswith("2"):
            raise CameraError("on-chip calibration needs a USB 3 port and cable")
        with _prepared(context, device):
            chip = device.as_auto_calibrated_device()
            table, (health, _) = chip.run_on_chip_calibration("", TIMEOUT_MS)
            if not table:
                raise RuntimeError("the camera gave no table")
            if flash:
                chip.set_calibration_table(table)
                chip.write_calibration()
    except RuntimeError as error:
        raise CameraError(f"on-chip calibration failed ({error}); face a textured surface 0.5 to 2 m away") from error
    return abs(float(health))


@contextlib.contextmanager
def _prepared(context: Any, device: Any) -> Iterator[None]:
    """Streams in the one mode in which it runs, with thermal compensation off and the projector on, but for a D415."""
    pipeline, config, sensor = rs.pipeline(context), rs.config(), sensor_of(device, rs.stream.depth)
    projector = "D415" not in describe(device, rs.camera_info.name)
    wanted = {
        rs.option.thermal_compensation: 0,
        rs.option.emitter_enabled: projector,
        rs.option.enable_auto_exposure: 1,
    }
    before = {option: sensor.get_option(option) for option in wanted if sensor.supports(option)}
    pipeline.set_device(device)
    config.enable_stream(rs.stream.depth, 256, 144, rs.format.z16, 90)
    pipeline.start(config)
    try:
        if refused := set_options(sensor, wanted):
            raise RuntimeError(f"the camera refuses {', '.join(refused)}")
        for _ in range(SETTLING_FRAMES):
            pipeline.wait_for_frames()
        yield
    finally:
        set_options(sensor, before)
        pipeline.stop()
