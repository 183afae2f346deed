"""Tries each thing that a gate needs, and says what to do about each that fails. It changes nothing."""

import itertools
import statistics
import time
from collections.abc import Iterator

import numpy as np

from facegate.config import Config, is_loopback
from facegate.decision.setup import describe_matcher
from facegate.gate import Gate, Policy
from facegate.record.outbox import read_backlog
from facegate.sensors.capture import Capture
from facegate.sensors.rotation import upright_rotation
from facegate.sensors.sources import parse_source
from facegate.simulator.scene import simulate
from facegate.site.profile import Check, load_profile
from facegate_calibration.doctor import machine
from facegate_calibration.doctor.broker import check_broker
from facegate_calibration.steps import check
from facegate_calibration.steps.logbook import Logbook, State, overall, summary
from facegate_calibration.steps.placement import rotation_test, standing_distance_m
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.matcher import SHIPPED_MATCHER
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame

CAMERA_FRAMES = 30
MIN_FPS_SHARE = 0.8
MIN_FILL_RATE = 0.05  # an empty hall may be out of reach
TIMED_FRAMES = 60
MAX_FRAME_MS = 25.0  # of the 33 between frames; the rest is for capture and messages


def examine(config: Config) -> Iterator[Check]:
    """Yields each check as it is made."""
    serial, camera, frame = check_camera(config)
    yield camera
    yield from machine.check_usb(machine.usb_cameras(), machine.service_user())
    bundle = None
    try:
        bundle = config.load_bundle()
    except InputError as error:
        yield check("bundle", False, str(error), "copy the bundle again, or remove models.bundle from the config")
    else:
        yield check("bundle", True, f"{bundle.id}, trained on {bundle.trained_on}, gives its known answers")
        yield check_speed(bundle, config.models.engine)
        yield check_appearance(config, bundle)
        yield check_matcher(bundle)
        if frame:
            yield check_rotation(frame, bundle, config.camera.rotation)
    yield check_profile(config, serial, bundle)
    yield from check_broker(config)
    yield check_outbox(config)
    yield machine.check_clock(machine.clock_is_synchronised(), is_loopback(config.broker.host))
    yield machine.check_disk(config.state_dir)


def check_camera(config: Config) -> tuple[str | None, Check, Frame | None]:
    """Also gives the camera's serial, and its last frame."""
    source, times_s = config.source, []
    try:
        with Capture(source, settings=config.camera) as capture:
            for frame in itertools.islice(capture.frames(), CAMERA_FRAMES):
                times_s.append(frame.time_s)
    except InputError as error:
        return None, check("camera", False, str(error), "see to that, check `source`, and stop the service first"), None
    if capture.info is None:
        return None, check("camera", None, f"{source} is no camera", "set `source` before the gate goes into use"), None
    info, fps = capture.info, 1 / statistics.median(np.diff(times_s))
    fill_rate = 0 if frame.depth_m is None else np.mean(frame.depth_m > 0)
    size = f"{frame.intrinsics.width}x{frame.intrinsics.height}"
    finding = f"{info.model} {info.serial}: {size} at {fps:.0f} fps, with depth on {fill_rate:.0%} of the view"
    remedy = info.warning
    if fps < MIN_FPS_SHARE * info.fps:
        remedy = f"it should give {info.fps:g} fps; give it a USB port of its own, and more light"
    if fill_rate < MIN_FILL_RATE:
        remedy = f"uncover the camera's window, and stand {standing_distance_m(info.nearest_m):g} m from it"
    return info.serial, check("camera", remedy is None, finding, remedy or ""), frame


def check_rotation(frame: Frame, bundle: Bundle, rotation: int) -> Check:
    if (tracked := FaceStream(bundle.engine).update(frame)) is None:
        return check("rotation", None, "no face was in view", "stand in front of the camera, and run this again")
    if Flaw.CAMERA_ROTATED in tracked.flaws:
        return rotation_test(upright_rotation(tracked.face.roll_deg, rotation)).check
    return check("rotation", True, "the face is upright")


def check_speed(bundle: Bundle, engine: str) -> Check:
    gate, spent_s = Gate(bundle, Policy()), []
    for frame in simulate("bona_fide", seed=0, frames=TIMED_FRAMES):
        started_s = time.perf_counter()
        gate.step(frame)
        spent_s.append(time.perf_counter() - started_s)
    frame_ms = 1000 * statistics.mean(spent_s[1:])
    finding = f"{frame_ms:.1f} ms a frame on {engine}, limit {MAX_FRAME_MS:g}"
    remedy = "stop other busy programs, check the cooling, or try the other models.engine"
    return check("engine speed", frame_ms <= MAX_FRAME_MS, finding, remedy)


def check_appearance(config: Config, bundle: Bundle) -> Check:
    if not config.gate.appearance:
        return check("appearance", None, "turned off in the config", "remove appearance = false")
    remedy = "run `facegate models fetch`; for an installed gate, do so before `facegate package`"
    try:
        model = bundle.siglip
    except InputError as error:
        return check("appearance", False, str(error), remedy)
    if model is None:
        needed = parse_source(config.source).kind == "camera"
        return check("appearance", False if needed else None, "its model has not been fetched", remedy)
    return check("appearance", True, "its model gives its known answer")


def check_matcher(bundle: Bundle) -> Check:
    remedy = "run `facegate models fetch` (for an installed gate, before `facegate package`), or set gate.matcher"
    try:
        return check("matcher", True if bundle.matcher else None, describe_matcher(bundle), remedy)
    except InputError as error:
        return check(
            "matcher",
            False,
            str(error),
            "put gate.matcher right, or remove it" if bundle.matcher_file != SHIPPED_MATCHER else remedy,
        )


def check_profile(config: Config, serial: str | None, bundle: Bundle | None) -> Check:
    try:
        profile = load_profile(config.state_dir)
    except InputError as error:
        return check("profile", False, str(error), "the service does not start until this is put right")
    remedy = "run `facegate commission`"
    if profile is None:
        return check("profile", False, f"none in {config.state_dir}", remedy)
    if serial and (refusal := profile.refusal(serial)):
        return check("profile", False, refusal, remedy)
    try:
        standings = Logbook.load(config.state_dir, profile).standings(profile.serial, config, profile)
    except InputError as error:
        return check("profile", False, str(error), f"then {remedy}")
    if overall(standings) != State.PASS:
        return check("profile", False, f"camera {profile.serial} has not passed ({summary(standings)})", remedy)
    if bundle and (alert := profile.site_thresholds(bundle.id, bundle.site_limits)[1]):
        return check("profile", False, alert, "give --false-alarm-rate to set new ones, or leave it out to drop them")
    return check("profile", True, f"camera {profile.serial} has passed every step")


def check_outbox(config: Config) -> Check:
    try:
        backlog = read_backlog(config.state_dir)
    except (InputError, OSError) as error:
        return check("outbox", False, str(error), "run this with sudo; if it is damaged, see the service's log")
    finding = f"{backlog.queued} messages wait, and the broker has refused {backlog.set_aside}"
    return check("outbox", not backlog.set_aside, finding, "put the broker's ACL right, then see `facegate outbox`")
