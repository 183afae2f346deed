import json
import re
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facegate.recording import open_recording, write_recording
from facegate_models.errors import InputError
from facegate_models.frame import Frame, Intrinsics

CAMERA = Intrinsics(64, 48, 60.0, 61.0, 31.5, 23.5)
reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def frames():
    rng = np.random.default_rng(0)
    for index in range(12):
        depth_m = np.kron(rng.integers(400, 900, (24, 32)), np.ones((2, 2))).astype(np.float32) / 1000
        yield Frame(rng.integers(0, 256, (48, 64, 3), np.uint8), depth_m, CAMERA, index / 25)


@pytest.fixture
def folder(tmp_path):
    write_recording(tmp_path / "Entrée 1", frames(), 25)
    return tmp_path / "Entrée 1"


def pictures(folder, kind="*"):
    return sorted(folder.glob(f"{kind}/*.png"))


def rename(folder, name):
    for path in pictures(folder):
        path.rename(path.with_name(name(int(path.stem))))


def edit_camera(folder, **fields):
    path = folder / "intrinsic.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def rewrite(paths, change):
    for path in paths:
        path.write_bytes(cv2.imencode(".png", change(cv2.imdecode(np.fromfile(path, np.uint8), -1)))[1].tobytes())


def litter(folder):
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "._00003.png", "folder.jpg"):
        for where in ("", "color", "depth"):
            (folder / where / name).write_bytes(b"litter")


def encode_camera(folder, encoding):
    path = folder / "intrinsic.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))


def truncated_jpeg(folder):
    path = pictures(folder, "color")[4]
    whole = cv2.imencode(".jpg", cv2.imdecode(np.fromfile(path, np.uint8), -1))[1].tobytes()
    path.unlink()
    path.with_suffix(".jpg").write_bytes(whole[: len(whole) * 2 // 3])


ORDINARY = {
    "clean": lambda folder: None,
    "unpadded": lambda folder: rename(folder, lambda n: f"{n}.png"),
    "from 1, with a prefix": lambda folder: rename(folder, lambda n: f"cam2_frame_{n + 1}.png"),
    "upper case": lambda folder: rename(folder, lambda n: f"{n:03d}.PNG"),
    "time stamps": lambda folder: rename(folder, lambda n: f"{1305031102.8 + n * 0.04 + n % 3 * 0.001:.6f}.png"),
    "litter": litter,
    "byte-order mark": lambda folder: encode_camera(folder, "utf-8-sig"),
    "UTF-16": lambda folder: encode_camera(folder, "utf-16"),
    "extra keys": lambda folder: edit_camera(folder, serial_number="1", depth_format="Z16"),
    "smaller depth": lambda folder: rewrite(pictures(folder, "depth"), lambda depth: depth[::2, ::2]),
    "alpha": lambda folder: rewrite(pictures(folder, "color"), lambda bgr: cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA)),
}
UNSOUND = {
    "intrinsic.json: missing": lambda folder: (folder / "intrinsic.json").unlink(),
    "intrinsic.json: not valid JSON": lambda folder: (folder / "intrinsic.json").write_text("{"),
    "intrinsic.json: fps": lambda folder: edit_camera(folder, fps=0),
    "intrinsic.json: facegate_format": lambda folder: edit_camera(folder, facegate_format=2),
    "must be column-major": lambda folder: edit_camera(folder, intrinsic_matrix=[60, 0, 32, 0, 60, 24, 0, 0, 1]),
    "outside the limit of 4096": lambda folder: edit_camera(folder, width=100_000),
    "depth: missing": lambda folder: shutil.rmtree(folder / "depth"),
    "12 colour frames but 11 depth": lambda folder: pictures(folder, "depth")[-1].unlink(),
    "missing between 00004.png and 00006.png": lambda folder: [path.unlink() for path in folder.glob("*/00005.png")],
    "same frame number": lambda folder: shutil.copy(folder / "color/00003.png", folder / "color/00003 - Copy.png"),
    "00002.png: truncated": lambda folder: (p := folder / "depth/00002.png").write_bytes(p.read_bytes()[:-60]),
    "00007.png: truncated": lambda folder: (folder / "color/00007.png").write_bytes(b""),
    "00004.jpg: truncated": truncated_jpeg,
    "not 8-bit": lambda folder: rewrite(pictures(folder, "depth"), lambda depth: (depth // 16).astype(np.uint8)),
    "implausible depth units": lambda folder: edit_camera(folder, depth_scale=1),
    "0.00189 m away": lambda folder: edit_camera(folder, depth_scale=1e6),
    "00003.png: is 32x24": lambda folder: rewrite([folder / "color/00003.png"], lambda bgr: bgr[::2, ::2]),
    "cannot be aligned": lambda folder: rewrite(pictures(folder, "depth"), lambda depth: depth[:, :48]),
    "over the limit": lambda folder: rewrite([folder / "color/00000.png"], lambda _: np.zeros((8, 5000), np.uint8)),
}


@pytest.mark.parametrize("change", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_folders_read_as_the_clean_one(folder, change):
    change(folder)
    for read, written in zip(open_recording(folder), frames(), strict=True):
        np.testing.assert_array_equal(read.color, written.color)
        np.testing.assert_allclose(read.depth_m, written.depth_m, atol=1e-6)
        assert (read.intrinsics, read.time_s) == (CAMERA, written.time_s)


@pytest.mark.parametrize(("message", "damage"), UNSOUND.items(), ids=UNSOUND)
def test_unsound_folders_are_named_in_one_line(folder, message, damage, capfd):
    damage(folder)
    with pytest.raises(InputError, match=re.escape(message)) as refusal:
        list(open_recording(folder))
    assert str(folder) in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert capfd.readouterr().err == ""


@reuses_folder
@given(
    st.sampled_from(["width", "height", "intrinsic_matrix", "depth_scale", "fps"]),
    st.none() | st.floats() | st.integers() | st.text() | st.lists(st.floats(), min_size=8, max_size=9),
)
def test_any_value_in_the_camera_file_reads_or_is_refused(folder, key, value):
    clean = (folder / "intrinsic.json").read_text()
    edit_camera(folder, **{key: value})
    try:
        assert all(np.isfinite(frame.depth_m).all() for frame in open_recording(folder))
    except InputError as error:
        assert str(folder) in str(error)
    finally:
        (folder / "intrinsic.json").write_text(clean)


@reuses_folder
@given(st.integers(0, 1200), st.integers(1, 255))
def test_a_flipped_byte_never_changes_depth_unnoticed(folder, position, flip):
    path = folder / "depth/00000.png"
    clean = path.read_bytes()
    path.write_bytes(clean[:position] + bytes([clean[position] ^ flip]) + clean[position + 1 :])
    try:
        with pytest.raises(InputError, match=r"00000\.png"):
            next(iter(open_recording(folder)))
    finally:
        path.write_bytes(clean)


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


def test_writing_never_overwrites(folder):
    with pytest.raises(InputError, match="already holds files"):
        write_recording(folder, frames(), 25)
