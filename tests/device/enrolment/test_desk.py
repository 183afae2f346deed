"""`facegate enrol`, and the choice of its frames."""

import io
import json
from dataclasses import replace
from unittest import mock

import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image

from facegate.decision.portrait import enrolment_lacks
from facegate.gate import Gate, Policy
from facegate.sensors.camera import CameraInfo
from facegate.sensors.sources import Source
from facegate.simulator.scene import empty_gate, simulate
from facegate_models.face.landmarks import EYELIDS, INNER_LIPS, eye_distance, eyes_to_chin
from facegate_models.face.passport import BestFrames
from facegate_models.face.quality import Quality
from facegate_models.face.stream import FaceStream
from facegate_models.morph.fusion import FaceFusion


@pytest.fixture
def enrol(facegate, tmp_path, monkeypatch):
    """Runs the command on frames, as a recording that need not be written."""

    def run(frames, *options, status=0):
        monkeypatch.setattr(Source, "frames", lambda *_: iter(frames))
        monkeypatch.setattr("facegate.decision.setup.is_rendered", lambda *_: True)
        result = facegate("enrol", "--source", tmp_path, "-o", tmp_path / "out", "--json", *options, status=status)
        assert (tmp_path / "out").exists() == (status == 0)
        return result.objects[0]

    return run


def moved_up(frame, pixels):
    color, depth_m = (np.roll(image, -pixels, axis=0) for image in (frame.color, frame.depth_m))
    return replace(frame, color=color, depth_m=depth_m)


def test_a_recording_gives_private_files_that_other_tools_read(facegate, person_folder, tmp_path):
    (record,) = facegate("enrol", "--source", person_folder, "-o", tmp_path / "é", "--json").objects
    files = {path.name: path for path in (tmp_path / "é").iterdir()}
    assert {name: path.stat().st_mode & 0o777 for name, path in files.items()} == dict.fromkeys(
        ["portrait.jpg", "face.ply", "enrolment.json"], 0o600
    )
    assert json.loads(files["enrolment.json"].read_text()) == record
    assert (record["outcome"], record["source"], record["pad"]["required"][-1]) == (
        "bona_fide",
        "recording",
        "pulse",
    )
    quality = record["enrolment"]["quality"]
    assert quality["mouth_closed"]["native"] < 0.02 and quality["eyes_open"]["native"] > 0.085
    assert quality["inter_eye_distance"]["native"] == pytest.approx(60, abs=2)
    portrait = Image.open(io.BytesIO(files["portrait.jpg"].read_bytes()))
    assert (portrait.format, portrait.size) == ("JPEG", (240, 320))
    cloud = trimesh.load(files["face.ply"])
    assert cloud.extents[:2] == pytest.approx((150, 180), rel=0.15) and cloud.colors[:, :3].std() > 10
    assert "already exists" in facegate("enrol", "--source", person_folder, "-o", tmp_path / "é", status=2).stderr


def test_a_camera_is_prompted_and_holds_its_exposure(facegate, person, tmp_path):
    (config := tmp_path / "gate.toml").write_text('source = "kinect"\n[gate]\nappearance = false\n')
    with mock.patch("facegate.service.desk.Capture") as capture:
        camera = capture.return_value.__enter__.return_value
        camera.frames.return_value, camera.info = iter(person), CameraInfo("Kinect v1", "K1", 30, nearest_m=0.4)
        result = facegate("enrol", "--config", config, "-o", tmp_path / "out", "--json")
    assert (result.objects[0]["source"], camera.hold.call_args.args[0]) == ("camera", True)
    assert result.stderr.splitlines() == ["Hold still", "Open mouth", "Done"]


def test_an_attack_and_an_empty_gate_get_nothing(enrol):
    record = enrol(simulate("flat_print", 2, 20), status=1)
    assert (record["outcome"], record["enrolment"]) == ("attack", None)
    assert enrol([next(empty_gate())], status=1)["reasons"] == ["no_face"]


def test_a_pass_that_is_withdrawn_at_once_gets_nothing_unless_the_recording_just_ends(enrol, person, bundle):
    (passed,) = Gate(bundle, Policy(enrol=True)).judge(person)
    shown = person[: passed.capture.frames + 5]
    gone = replace(person[len(shown)], color=np.zeros_like(person[0].color))
    record = enrol([*shown, gone], status=1)
    assert (record["outcome"], record["reasons"]) == ("undetermined", ["face_lost"])
    assert enrol(shown)["outcome"] == "bona_fide"


def test_a_head_at_the_edge_would_pass_but_is_not_enrolled_and_is_told_to_move(enrol, person, bundle):
    eyes_y = Gate(bundle).step(person[0]).tracked.face.to_image[1, 2]
    frames = [moved_up(frame, round(eyes_y) - 90) for frame in person]
    assert [verdict.outcome for verdict in Gate(bundle).judge(frames)] == ["bona_fide"]
    assert enrol(frames, status=1)["reasons"] == ["portrait_cut_off"]
    told = [Gate(bundle, Policy(enrol=enrols)).step(frames[0]).guidance for enrols in (False, True)]
    assert told == ["hold_still", "centre_face"]


def test_bad_options_are_refused_before_the_camera_is_opened(facegate, tmp_path):
    (tmp_path / "file").touch()
    for options, cause in [
        (["-o", tmp_path / "file/below"], "not a folder"),
        (["-o", tmp_path, "--lane", "express"], "no [lanes.express]"),
        (["-o", tmp_path, "--lane", "express", "--no-require-pulse"], "its own rule"),
    ]:
        assert cause in facegate("enrol", "--source", "simulated", *options, status=2).stderr


def posed(tracked, eyes=0.09, mouth=0.01, **face):
    """The same frame, with a mesh that reads those openings."""
    landmarks, down = tracked.face.landmarks.copy(), np.array([0, eyes_to_chin(tracked.face.landmarks), 0])
    for (upper, lower), opening in zip([*EYELIDS, INNER_LIPS], [eyes, eyes, mouth], strict=True):
        landmarks[lower] = landmarks[upper] + opening * down
    changed = replace(tracked.face, landmarks=landmarks, **face)
    return replace(tracked, face=changed, quality=Quality.of(changed))


@pytest.fixture(scope="module")
def tracked(bundle, person):
    return FaceStream(bundle.engine).update(person[0])


def test_the_best_frame_is_frontal_sharp_and_neutral_and_no_blink_or_other_face_is_kept(tracked, bundle):
    soft = cv2.GaussianBlur(tracked.face.thumbnail, (0, 0), 0.5)
    best, turned = posed(tracked, yaw_deg=2), posed(tracked, yaw_deg=12)
    parted, softer = posed(tracked, mouth=0.06, yaw_deg=0), posed(tracked, thumbnail=soft, yaw_deg=2)
    blink, other = posed(tracked, eyes=0.06, yaw_deg=0), replace(posed(tracked, yaw_deg=0), confirmed=False)
    chosen = BestFrames()
    for each in (blink, turned, parted, other, best, softer):
        chosen.add(each)
    assert chosen.fit[0] is best
    assert set(map(id, chosen.fit)) == set(map(id, [best, turned, parted, softer]))


@pytest.mark.parametrize(
    ("change", "lack"),
    [
        ({"eyes": 0.04}, "portrait_eyes_closed"),
        ({"mouth": 0.1}, "portrait_mouth_open"),
        ({"yaw_deg": 20}, "portrait_turned"),
    ],
)
def test_without_a_fit_frame_the_pass_is_withheld_by_name(tracked, bundle, change, lack):
    chosen = BestFrames()
    for _ in range(5):
        chosen.add(posed(tracked, **change))
    assert enrolment_lacks(chosen) == (lack,)


def test_the_3d_face_has_the_size_that_the_camera_measured(tracked, bundle):
    def eye_distance_mm_of(chosen):
        fusion = FaceFusion((one.frame, one.face.landmarks) for one in chosen.frames)
        return eye_distance(fusion.result().landmarks_mm) * fusion.true_size()

    def eye_distance_mm(gain):
        chosen = BestFrames()
        chosen.add(replace(tracked, frame=replace(tracked.frame, depth_m=tracked.frame.depth_m * np.float32(gain))))
        return eye_distance_mm_of(chosen)

    expected = 1000 * tracked.face.eye_px * tracked.face.distance_m / tracked.frame.intrinsics.fx
    assert [eye_distance_mm(1), eye_distance_mm(0.8)] == pytest.approx([expected, 0.8 * expected], rel=0.05)
