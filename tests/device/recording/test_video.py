from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from facegate.recording import open_recording, write_recording
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.pulse.blood import BLOOD_RGB
from facegate_models.errors import InputError
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.face.tracker import Face

PIXEL_MM, EYES_PX = 2.5, (80, 50)
# 30 a second, then 15 as when the light drops, with two gaps.
UNEVEN_MS = [round(n * 1000 / 30) for n in range(180) if not ((n > 60 and n % 2) or 30 < n < 38 or 120 < n < 130)]


def encode(path, codec, stamps_ms, pictures=None, rate=1000, pixels="yuv420p", **options):
    pictures = pictures or [np.full((48, 64, 3), n, np.uint8) for n in range(len(stamps_ms))]
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, rate, options, time_base=Fraction(1, 1000))
        stream.height, stream.width, stream.pix_fmt = *pictures[0].shape[:2], pixels
        for picture, stamp_ms in zip(pictures, stamps_ms, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = stamp_ms, Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def write_video(path, count=20):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 25, (64, 48))
    for _ in range(count):
        writer.write(np.full((48, 64, 3), (200, 0, 0), np.uint8))
    writer.release()


def test_a_video_gives_rgb_frames_without_depth(tmp_path):
    write_video(tmp_path / "clip.avi")
    read = list(open_recording(tmp_path / "clip.avi"))
    assert [(frame.time_s, frame.depth_m) for frame in read] == [(index / 25, None) for index in range(20)]
    assert read[0].color[0, 0].argmax() == 2


def test_a_playlist_is_no_video(tmp_path):
    write_video(tmp_path / "clip.avi")
    (tmp_path / "list.avi").write_text("ffconcat version 1.0\nfile clip.avi\n")
    with pytest.raises(InputError, match="not a recording folder or a video"):
        open_recording(tmp_path / "list.avi")


def test_a_webm_whose_header_says_1000_frames_a_second_keeps_its_times(tmp_path):
    path = encode(tmp_path / "browser.webm", "libvpx", stamps_ms := list(range(0, 2000, 50)))
    assert cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FPS) == 1000
    video = open_recording(path)
    assert (video.fps, [frame.time_s for frame in video]) == (20, [ms / 1000 for ms in stamps_ms])


@pytest.mark.parametrize(("name", "codec"), [("a.webm", "libvpx"), ("a.mp4", "libx264"), ("a.mkv", "libx264")])
def test_variable_rate_video_keeps_its_gaps(tmp_path, name, codec):
    video = open_recording(encode(tmp_path / name, codec, UNEVEN_MS, rate=30))
    assert [frame.time_s for frame in video] == pytest.approx([ms / 1000 for ms in UNEVEN_MS])
    assert video.fps == pytest.approx(len(UNEVEN_MS) / 6, rel=0.03)


def test_a_bare_stream_has_no_stamps_and_runs_at_its_header_s_rate(tmp_path):
    video = open_recording(encode(tmp_path / "a.h264", "libx264", range(0, 800, 40), rate=25))
    assert [frame.time_s for frame in video] == pytest.approx(np.arange(20) / 25)


def pulsing_face(time_s, bpm, rng):
    x_mm, y_mm = (np.indices((120, 160))[::-1] - np.reshape(EYES_PX, (2, 1, 1))) * PIXEL_MM
    skin = np.multiply((170, 120, 100), 1 + 0.004 * BLOOD_RGB * np.sin(2 * np.pi * bpm / 60 * time_s))
    color = np.where((np.hypot(x_mm / 75, (y_mm - 20) / 105) < 1)[..., None], skin, (140, 150, 150))
    return np.rint(color + rng.standard_normal(color.shape)).astype(np.uint8)


def test_a_pulse_in_uneven_video_has_its_true_rate_also_in_a_copy(tmp_path, bundle):
    rng = np.random.default_rng(0)
    pictures = [pulsing_face(ms / 1000, 72, rng) for ms in UNEVEN_MS]
    video = open_recording(encode(tmp_path / "a.mkv", "ffv1", UNEVEN_MS, pictures, pixels="bgr0"))
    write_recording(tmp_path / "copy", video)
    marks, to_image = mean_shape_mm() / PIXEL_MM + (*EYES_PX, 0), np.column_stack([np.eye(2) / PIXEL_MM, EYES_PX])
    for recording in (video, open_recording(tmp_path / "copy")):
        cue = Pulse(bundle)
        for frame in recording:
            face = Face(False, True, marks, to_image, frame.color, 0, 0, 63 / PIXEL_MM, 25, None, 0)
            cue.add(TrackedFrame(frame, face, None))
        assert (cue.read().lacks, cue.bpm) == ((), pytest.approx(72, abs=2))
