"""Which frames count as rendered, and so escape the appearance cue."""

import itertools
import json
import shutil
from dataclasses import replace

import cv2
import pytest

from facegate.recording import Label, open_recording, write_label
from facegate.sensors.capture import Capture
from facegate.site.corrections import Corrections
from facegate_models.frame import Intrinsics
from rigs.brokers import ROOT


def flags(frames):
    return {frame.rendered for frame in itertools.islice(frames, 2)}


def as_release_0_1_wrote_it(folder):
    camera = json.loads((folder / "intrinsic.json").read_text())
    del camera["rendered"]
    (folder / "intrinsic.json").write_text(json.dumps(camera))
    return folder


@pytest.mark.parametrize("each", [(True, True), (False, False), (True, False), (False, True)])
def test_a_recording_is_rendered_if_all_its_frames_were(person, recorded, each):
    folder = recorded([replace(frame, rendered=flag) for frame, flag in zip(person, each, strict=False)])
    write_label(folder, Label(kind="bona_fide", person="p", group="II", simulated=True))
    assert flags(open_recording(folder)) == {all(each)}


def test_what_simulate_renders_is_flagged_and_a_clip_given_depth_is_not(facegate, person, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "clip.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (640, 480))
    video.write(person[0].color[..., ::-1])
    video.release()
    facegate("simulate", "-o", tmp_path, "--clip", tmp_path / "clip.avi")
    assert (tmp_path / "clip").stat().st_mode & 0o077 == 0  # it shows a real face
    facegate("simulate", "-o", tmp_path, "--kind", "bona_fide", "--frames", 2)
    for name, rendered in {"bona_fide-0000": True, "clip": False}.items():
        assert flags(open_recording(tmp_path / name)) == {rendered}
        assert flags(open_recording(as_release_0_1_wrote_it(tmp_path / name))) == {rendered}


def test_an_old_recording_needs_a_sound_label_and_a_simulated_lens_to_count(person, recorded, tmp_path):
    released = shutil.copytree(ROOT / "tests/released/0.1.0/recording", tmp_path / "released")
    assert flags(open_recording(released)) == {True}
    clip = as_release_0_1_wrote_it(recorded([replace(person[0], intrinsics=Intrinsics.nominal(640, 480))]))
    shutil.copy(released / "label.json", clip)
    (released / "label.json").write_text("{")
    assert flags(open_recording(released)) == flags(open_recording(clip)) == {False}


def test_a_profiles_corrections_keep_the_flag(person):
    assert flags(map(Corrections(depth_scale=1.02).apply, person)) == {True}


@pytest.mark.usefixtures("patient_capture")
def test_the_flag_crosses_from_the_sensor_process_but_never_from_a_camera(plugins, person, recorded, tmp_path):
    sources = {
        "simulated": True,
        str(recorded(person[:2])): True,
        f"visitors:{tmp_path}": False,
        f"forging:{tmp_path}": False,
    }
    for source, rendered in sources.items():
        with Capture(source) as capture:
            assert next(capture.frames()).rendered == rendered, source
