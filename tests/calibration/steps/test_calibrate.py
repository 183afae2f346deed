"""The board steps through the command line: on real recordings, and live on a camera that replays rendered ones."""

import json
import re
import shutil
from dataclasses import replace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from PIL import Image

from facegate.config import Config
from facegate.recording import open_recording, write_recording
from facegate.sensors.camera import CameraError
from facegate.site.corrections import Corrections, shifted
from facegate.site.profile import Profile, load_profile, save_profile
from facegate_calibration.board.corners import CornerFinder
from facegate_calibration.board.layout import OWN_BOARD
from facegate_calibration.steps.depth import Depth, check_on_chip
from facegate_calibration.steps.feed import StepFeed
from facegate_models.errors import InputError
from rigs.boards import CAMERA, TILTS_DEG, board_frames

REAL_BOARD = ["--board", "10x8", "--square-mm", 20.875, "--marker-mm", 10.4375, "--dictionary", "ARUCO_ORIGINAL"]
OWNERS_FOCAL_PX = 434.61


@pytest.fixture
def real(shared, tmp_path):
    return shutil.copytree(shared / "data/calibration/board_views", tmp_path / "vues é", copy_function=shutil.copyfile)


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """A camera that is wrong in every way that can be corrected."""
    claimed = replace(CAMERA, fx=570, fy=572)
    frames = board_frames(tilts_deg=TILTS_DEG[:10], claimed=claimed, depth_scale=1.05, shift_px=(12, -9))
    write_recording(folder := tmp_path_factory.mktemp("faulty") / "recording", frames, fps=30)
    return folder


def edit_camera_file(folder, edit):
    camera = json.loads((folder / "intrinsic.json").read_text())
    edit(camera)
    (folder / "intrinsic.json").write_text(json.dumps(camera))


def test_a_real_camera_passes_with_its_owners_focal_length(facegate, real, tmp_path):
    (found,) = facegate("calibrate", "intrinsics", "--source", real, *REAL_BOARD, "--json").objects
    assert (found["fx"], found["fy"]) == pytest.approx((OWNERS_FOCAL_PX,) * 2, rel=0.01)
    assert found["verdict"] == "pass" and found["views"] >= 15 and found["rms"] < 0.5
    for step in ("depth", "align"):
        facegate("calibrate", step, "--source", real, *REAL_BOARD)
    assert not (tmp_path / "xdg").exists()


@pytest.mark.parametrize("error", [0.95, 1.05])
def test_a_real_camera_with_wrong_figures_fails_and_says_why(facegate, real, error):
    def spoil(camera):
        for index in (0, 4):
            camera["intrinsic_matrix"][index] *= error

    edit_camera_file(real, spoil)
    (found,) = facegate("calibrate", "intrinsics", "--source", real, *REAL_BOARD, "--json", status=1).objects
    assert found["verdict"] == "fail" and found["fx"] == pytest.approx(OWNERS_FOCAL_PX, rel=0.01)
    assert re.search(r"the camera says 4\d\d.*[+-][45]\.\d%", found["checks"][0]["finding"])


def test_a_wrong_scale_of_real_depth_is_found(facegate, real):
    edit_camera_file(real, lambda camera: camera.update(depth_scale=10_400))
    assert re.search(
        r"FAIL  scale: depth reads 4\.\d% too near",
        facegate("calibrate", "depth", "--source", real, *REAL_BOARD, status=1).stdout,
    )


@pytest.mark.parametrize("shift_px", [(-8, 0), (0, 8)])
def test_a_shift_of_real_depth_is_found(facegate, real, recorded, shift_px):
    source = recorded(replace(frame, depth_m=shifted(frame.depth_m, *shift_px)) for frame in open_recording(real))
    (found,) = facegate("calibrate", "align", "--source", source, *REAL_BOARD, "--json", status=1).objects
    assert (found["shift_x"], found["shift_y"]) == pytest.approx(shift_px, abs=2)


def test_a_real_still_board_under_a_ruler_is_flat_and_steady(facegate, shared):
    source = shared / "data/calibration/board_still"
    (found,) = facegate("calibrate", "depth", "--source", source, *REAL_BOARD, "--json").objects
    assert found["plane_rms_mm"] < 0.6 and 0.05 < found["noise_mm"] < 0.5
    assert "only 1 different" in facegate("calibrate", "intrinsics", "--source", source, *REAL_BOARD, status=2).stderr


def test_a_camera_is_corrected_only_on_request_and_then_passes(facegate, faulty, tmp_path):
    state = tmp_path / "state"
    camera = ["--source", faulty, "--serial", "S1", "--state-dir", state]
    facegate("calibrate", "intrinsics", *camera, status=1)
    assert load_profile(state) is None
    for step in ("intrinsics", "depth", "align"):
        facegate("calibrate", step, *camera, "--correct", status=1)
    for step in ("intrinsics", "depth", "align"):
        facegate("calibrate", step, *camera)
    profile = load_profile(state)
    assert profile.serial == "S1" and list(profile.steps) == ["intrinsics", "align"]  # `depth` needs a still board
    assert profile.corrections.focal_scale == pytest.approx((600 / 570, 602 / 572), abs=0.005)
    assert profile.corrections.depth_scale == pytest.approx(1 / 1.05, abs=0.005)
    assert np.multiply(profile.corrections.depth_shift, 600) == pytest.approx((-12, 9), abs=1.5)
    assert (state / "calibration.html").read_text().count("data:image/png") == 3


@pytest.mark.usefixtures("patient_capture")
def test_a_new_camera_starts_a_new_profile_and_the_old_one_is_kept(facegate, plugins, recorded, tmp_path):
    recorded(board_frames(tilts_deg=[(5, 8)] * 3, steady=True))
    (tmp_path / "serial").write_text("<b>new</b>")
    old = Profile(serial="old", corrections=Corrections(depth_scale=1.1))
    save_profile(tmp_path, old)
    facegate("calibrate", "depth", "--source", f"replay:{tmp_path}", "--state-dir", tmp_path)
    assert (load_profile(tmp_path).serial, load_profile(tmp_path).corrections) == ("<b>new</b>", Corrections())
    assert Profile.model_validate_json((tmp_path / "profile.replaced.json").read_text()) == old
    assert "<b>new" not in (tmp_path / "calibration.html").read_text()


def test_a_recording_changes_the_profile_only_with_a_serial(facegate, recorded, tmp_path):
    source = recorded(board_frames(tilts_deg=[(5, 8)] * 3, steady=True, depth_scale=1.3))
    save_profile(tmp_path, gates := Profile(serial="S1"))
    depth = ["calibrate", "depth", "--source", source, "--state-dir", tmp_path]
    facegate(*depth, "--report", tmp_path / "report.html", status=1)
    assert "--serial" in facegate(*depth, "--correct", status=2).stderr
    assert load_profile(tmp_path) == gates and "too far" in (tmp_path / "report.html").read_text()
    assert "Not corrected" in facegate(*depth, "--serial", "S1", "--correct", status=1).stderr
    assert load_profile(tmp_path) == gates


def test_what_could_not_be_measured_is_no_pass_and_is_reported_without_a_serial(facegate, recorded, tmp_path):
    moving = ["--source", recorded(board_frames(tilts_deg=TILTS_DEG[:3])), "--report", report := tmp_path / "r.html"]
    printed = facegate("calibrate", "depth", *moving).stdout
    assert "not measured  temporal noise" in printed and printed.endswith("depth: incomplete\n")
    assert "Not fully measured: depth; not run: intrinsics, align, site." in report.read_text()
    facegate("calibrate", "intrinsics", *moving, status=2)
    assert "Not fully measured: intrinsics;" in report.read_text() and "only 3 different" in report.read_text()
    assert not (tmp_path / "xdg").exists()


@pytest.mark.usefixtures("patient_capture")
def test_the_distance_in_instructions_and_remedies_is_the_cameras(facegate, plugins, recorded, tmp_path):
    (tmp_path / "nearest_m").write_text("0.8")
    recorded(board_frames(tilts_deg=[(5, 8)] * 3, steady=True, noise_m=0.01))
    result = facegate("calibrate", "depth", "--source", f"replay:{tmp_path}", "--state-dir", tmp_path, status=1)
    assert "about 0.85 m from it" in result.stderr and "hold it about 0.85 m away" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["intrinsics", "--source", "nowhere"], "no such recording"),
        (["intrinsics", "--source", "simulated", "--board", "10"], "--board"),
        (["depth", "--source", "simulated", "--flash"], "live RealSense"),
        (["align", "--source", "kinect", "--serial", "S1"], "--serial"),
        (["align", "--source", "kinect:NOSUCHSERIAL"], "Kinect|libfreenect"),
        (["board", "-o", "board.docx"], "pdf"),
    ],
)
def test_bad_input_gets_one_line(facegate, arguments, message):
    assert re.search(message, facegate("calibrate", *arguments, status=2).stderr)


def test_the_printed_board_has_its_stated_size_and_is_the_default_one(facegate, tmp_path):
    for name in ("board.png", "board.PDF"):
        facegate("calibrate", "board", "-o", tmp_path / name)
    with Image.open(tmp_path / "board.png") as page:
        px_a_mm = page.info["dpi"][0] / 25.4 / 4
        picture = cv2.resize(np.array(page.convert("RGB")), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    corners = CornerFinder(OWN_BOARD).find(picture)
    assert np.ptp(corners.pixels, axis=0) / px_a_mm == pytest.approx((8 * 25, 5 * 25), abs=0.1)
    points = re.search(rb"MediaBox \[ 0 0 (\S+) (\S+)", (tmp_path / "board.PDF").read_bytes()).groups()
    assert np.array(points, float) / 72 * 25.4 == pytest.approx((297, 210))


@pytest.mark.parametrize(("after", "passed"), [(0.1, True), (0.9, False)])
def test_a_flashed_camera_is_measured_again(monkeypatch, after, passed):
    on_chip = pytest.importorskip("facegate.sensors.on_chip")
    monkeypatch.setattr(on_chip, "on_chip_health", lambda _, flash: 0.95 if flash else after)
    assert check_on_chip(StepFeed(Config(source="realsense"), None), flash=True).passed == passed


@pytest.mark.parametrize("sound_runs", [0, 1])
def test_a_camera_counts_as_flashed_once_its_table_is_written(monkeypatch, sound_runs):
    on_chip, feed = pytest.importorskip("facegate.sensors.on_chip"), StepFeed(Config(source="realsense"), None)
    monkeypatch.setattr(on_chip, "on_chip_health", Mock(side_effect=[0.9] * sound_runs + [CameraError("unplugged")]))
    with pytest.raises(InputError, match="unplugged"):
        Depth(OWN_BOARD, flash=True).measure(feed)
    assert feed.flashed == bool(sound_runs)
