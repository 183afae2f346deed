import ctypes
import json
import os
import re
import shutil
from dataclasses import astuple, replace
from datetime import datetime, timedelta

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


def rename(folder, name, kind="*"):
    for path in pictures(folder, kind):
        path.rename(path.with_name(name(int(path.stem))))


def drop_key(folder, key):
    fields = json.loads((path := folder / "intrinsic.json").read_text())
    path.write_text(json.dumps({name: value for name, value in fields.items() if name != key}))


def as_tum(folder, line="{stamp:.6f} {name}\n"):
    """Its names say nothing, so that only the lists can give the order and the times."""
    (folder / "color").rename(folder / "rgb")
    for kind, late_s in {"rgb": 0, "depth": 0.012}.items():
        text = f"# {kind} images\n# file: 'gate.bag'\n# timestamp filename\n"
        for n, path in enumerate(pictures(folder, kind)):
            name = path.rename(path.with_name(f"{5 * n % 12}.png")).relative_to(folder)
            text += line.format(stamp=1305031102.8 + n / 25 + late_s, name=name)
        (folder / f"{kind}.txt").write_bytes(text.encode())


def edit_list(folder, old, new):
    as_tum(folder)
    (folder / "rgb.txt").write_text((folder / "rgb.txt").read_text().replace(old, new))


def stamp(folder, color_s=0, depth_s=0):
    for kind, late_s in {"color": color_s, "depth": depth_s}.items():
        rename(folder, lambda n, late_s=late_s: f"{1700000000 + n / 25 + late_s:.6f}.png", kind)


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
    "padded to ten digits": lambda folder: rename(folder, lambda n: f"{n:010d}.png"),
    "every tenth": lambda folder: rename(folder, lambda n: f"{10 * n}.png"),
    "the session's time, then a count": lambda folder: rename(folder, lambda n: f"20240301_123059_{n:03d}.png"),
    "Unix time, then a count": lambda folder: rename(folder, lambda n: f"1700000000_{n}.png"),
    "milliseconds at the stated rate": lambda folder: rename(folder, lambda n: f"{40 * n}.png"),
    "depth stamped later": lambda folder: stamp(folder, depth_s=0.015),
    "camera_intrinsic.json": lambda folder: (folder / "intrinsic.json").rename(folder / "camera_intrinsic.json"),
    "image/": lambda folder: (folder / "color").rename(folder / "image"),
    "rgb/": lambda folder: (folder / "color").rename(folder / "rgb"),
    "TUM": as_tum,
    "TUM with tabs and blank lines": lambda folder: as_tum(folder, " {stamp:.6f}\t./{name} \r\n\r\n"),
    "TUM from Windows": lambda folder: edit_list(folder, "rgb/", "rgb\\"),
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
    "colour is numbered 0 to 11 and depth 5 to 16": lambda folder: rename(folder, lambda n: f"{n + 5}.png", "depth"),
    "colour has time stamps but depth has": lambda folder: rename(folder, lambda n: f"{n / 25}.png", "color"),
    "stamp both by one clock": lambda folder: stamp(folder, depth_s=3),
    "only 7 of 12 colour frames have a depth frame": lambda folder: stamp(folder, depth_s=0.2),
    "frames or milliseconds": lambda folder: (rename(folder, lambda n: f"{40 * n}.png"), drop_key(folder, "fps")),
    "has no time for 00011.png": lambda folder: edit_camera(folder, times_s=[0, 1]),
    "later than the one before": lambda folder: edit_camera(folder, times_s=[0] * 12),
    "rgb.txt, line 5: no such picture": lambda folder: edit_list(folder, "rgb/5", "rgb/55"),
    "rgb.txt, line 4: must be a time stamp": lambda folder: edit_list(folder, "102.800000", "102,800000"),
    "line 5: has the same time stamp": lambda folder: edit_list(folder, "102.840000", "102.800000"),
    "intrinsic.json is missing, and TUM's": lambda folder: (as_tum(folder), (folder / "intrinsic.json").unlink()),
    "same frame number": lambda folder: shutil.copy(folder / "color/00003.png", folder / "color/00003 - Copy.png"),
    "00002.png: truncated": lambda folder: (p := folder / "depth/00002.png").write_bytes(p.read_bytes()[:-60]),
    "00007.png: truncated": lambda folder: (folder / "color/00007.png").write_bytes(b""),
    "00004.jpg: truncated": truncated_jpeg,
    "00006.png: truncated": lambda folder: (p := folder / "color/00006.png").write_bytes(
        p.read_bytes().replace(b"\x0dIHDR", b"\x05IHDR")
    ),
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
    st.sampled_from(["width", "height", "intrinsic_matrix", "depth_scale", "fps", "times_s"]),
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


START = datetime(2024, 12, 31, 23, 59, 59, 800_000)
STAMPS = {
    "seconds": lambda ms: f"{1700000000 + ms / 1000:.6f}",
    "seconds from the start": lambda ms: f"t{ms / 1000}",
    "milliseconds": lambda ms: f"{1700000000000 + ms}",
    "milliseconds from the start": lambda ms: f"{ms:06d}",
    "rs-convert": lambda ms: f"gate_{1700000000000 + ms}.12345678901234",
    "microseconds since boot": lambda ms: f"{2000000000 + 1000 * ms}",
    "nanoseconds": lambda ms: f"{1403636579763555584 + 10**6 * ms}",
    "seconds and nanoseconds": lambda ms: f"{1700000000 + (ms + 800) // 1000}_{(ms + 800) % 1000 * 10**6:09d}",
    "before another number": lambda ms: f"{1700000000 + ms / 1000:.3f}_cam2",
    "date and time": lambda ms: f"{START + timedelta(milliseconds=ms):%Y-%m-%d_%H-%M-%S.%f}",
    "compact date and time": lambda ms: f"{START + timedelta(milliseconds=ms):%Y%m%d_%H%M%S_%f}"[:-3],
}
UNEVEN_MS = [0, 67, 133, 200, 267, 533, 600, 667, 733, 800, 867, 1000]


@pytest.mark.parametrize("name", STAMPS.values(), ids=STAMPS)
def test_time_stamps_in_names_give_the_times_whatever_fps_says(folder, name):
    rename(folder, lambda n: f"{name(UNEVEN_MS[n])}.png")
    recording = open_recording(folder)
    assert [frame.time_s for frame in recording] == [ms / 1000 for ms in UNEVEN_MS]
    assert recording.fps == 11
    np.testing.assert_array_equal([frame.color for frame in recording], [frame.color for frame in frames()])


def test_pictures_taken_seconds_apart_keep_their_times(folder):
    rename(folder, lambda n: f"{1700000000.25 + 6 * n}.png")
    assert [frame.time_s for frame in open_recording(folder)] == list(range(0, 72, 6))


@settings(max_examples=20)
@given(*[st.sets(st.integers(0, 11), max_size=2)] * 2, st.integers(-19, 19))
def test_stamped_streams_that_lose_frames_are_paired_by_time(tmp_path_factory, no_color, no_depth, late_ms):
    write_recording(folder := tmp_path_factory.mktemp("stamped"), frames(), 25)
    for kind, lost in {"color": no_color, "depth": no_depth}.items():
        for n in lost:
            (folder / kind / f"{n:05d}.png").unlink()
    stamp(folder, depth_s=late_ms / 1000)
    whole = [frame for n, frame in enumerate(frames()) if n not in no_color | no_depth]
    for read, written in zip(open_recording(folder), whole, strict=True):
        np.testing.assert_array_equal(read.color, written.color)
        np.testing.assert_allclose(read.depth_m, written.depth_m, atol=1e-6)
        assert read.time_s == pytest.approx(written.time_s - whole[0].time_s)


def test_uneven_frames_are_written_with_their_own_times(tmp_path):
    uneven = (replace(frame, time_s=5000 + ms / 1000) for frame, ms in zip(frames(), UNEVEN_MS, strict=True))
    write_recording(tmp_path, uneven)
    assert [frame.time_s for frame in open_recording(tmp_path)] == [ms / 1000 for ms in UNEVEN_MS]


def test_open3d_s_own_camera_file_is_read(folder):
    open3d = pytest.importorskip("open3d")
    (folder / "intrinsic.json").unlink()
    lens = open3d.camera.PinholeCameraIntrinsic(*astuple(CAMERA))
    open3d.io.write_pinhole_camera_intrinsic(str(folder / "camera_intrinsic.json"), lens)
    rewrite(pictures(folder, "depth"), lambda depth: depth // 4)
    for index, (read, written) in enumerate(zip(open_recording(folder), frames(), strict=True)):
        np.testing.assert_allclose(read.depth_m, written.depth_m, atol=1e-6)
        assert (read.intrinsics, read.time_s) == (CAMERA, index / 30)


def test_a_tum_folder_needs_no_camera_file_but_must_be_in_tum_s_units(tmp_path):
    for kind, picture in {"rgb": np.zeros((480, 640, 3), "u1"), "depth": np.full((480, 640), 4000, "u2")}.items():
        (tmp_path / kind).mkdir()
        cv2.imwrite(str(tmp_path / kind / "a.png"), picture)
        (tmp_path / f"{kind}.txt").write_text(f"1305031102.175304 {kind}/a.png\n")
    (frame,) = open_recording(tmp_path)
    assert (frame.intrinsics, frame.depth_m[0, 0]) == (Intrinsics(640, 480, 525, 525, 319.5, 239.5), pytest.approx(0.8))
    rewrite(pictures(tmp_path, "depth"), lambda depth: depth // 5)
    with pytest.raises(InputError, match=r"depth_scale 5000 the nearest things are 0\.16 m away"):
        list(open_recording(tmp_path))


def test_the_first_unsound_file_is_named_after_all_the_frames_before_it(folder):
    for name in ("depth/00003.png", "color/00004.png"):
        (folder / name).write_bytes(b"")
    read = iter(open_recording(folder))
    assert [next(read).time_s for _ in range(3)] == [0, 0.04, 0.08]
    with pytest.raises(InputError, match=r"depth/00003\.png"):
        next(read)


def test_what_python_writes_to_standard_error_is_not_lost_while_a_picture_is_decoded(folder, monkeypatch, capfd):
    decode = cv2.imdecode
    monkeypatch.setattr(cv2, "imdecode", lambda *given: os.write(2, b".") and decode(*given))
    list(open_recording(folder))
    libc = ctypes.CDLL(None)
    libc.fputs(b"and C's afterwards", ctypes.c_void_p.in_dll(libc, "stderr"))
    assert capfd.readouterr().err == 24 * "." + "and C's afterwards"


def test_writing_never_overwrites(folder):
    with pytest.raises(InputError, match="already holds files"):
        write_recording(folder, frames(), 25)
