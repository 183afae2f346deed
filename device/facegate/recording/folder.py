"""Recording folders, as facegate, Open3D and the TUM RGB-D benchmark lay them out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from facegate.parallel import map_in_threads
from facegate.recording.camera_file import CAMERA_FILE, CameraFile, find_camera_file, mean_fps, read_camera_file, rises
from facegate.recording.labels import read_label
from facegate.recording.listing import listed_pictures, named_pictures
from facegate.recording.pairing import Pair, paired
from facegate.recording.pictures import frames_ahead, read_picture
from facegate_models.errors import InputError
from facegate_models.frame import Array, Frame, Intrinsics

COLOR_FOLDERS = ("color", "rgb", "image")  # Open3D reads all three
PLAUSIBLE_DEPTH_M = (0.1, 4.0)  # for the nearest things in view; no RGB-D camera resolves a face outside this
ASPECT_TOLERANCE = 0.01
EVEN_WITHIN_S = 0.001
WRITTEN_DEPTH_SCALE = 4000  # reaches 16 m
PNG_OPTIONS = (cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP)  # decodes a tenth faster than the default filter

TUM_LISTS = ("rgb.txt", "depth.txt")
TUM_CAMERA = CameraFile(width=640, height=480, intrinsic_matrix=[525, 0, 0, 0, 525, 0, 319.5, 239.5, 1])
TUM_DEPTH_SCALE = 5000
TUM_NEAREST_M = 0.3  # anything nearer is more likely millimetres, taken for fifths of one


def is_recording(folder: Path) -> bool:
    return find_camera_file(folder) is not None or (folder / TUM_LISTS[0]).is_file()


def _rendered_by_label(folder: Path, camera: Intrinsics) -> bool:
    """Release 0.1.0 labelled a real clip with added depth as simulated too, but gave it no group and no lens."""
    try:
        label = read_label(folder)
    except InputError:  # a recording needs no label
        return False
    return label.simulated and label.group is not None and camera != Intrinsics.nominal(camera.width, camera.height)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        listed = all((path / name).is_file() for name in TUM_LISTS)
        color = next((name for name in COLOR_FOLDERS if (path / name).is_dir()), COLOR_FOLDERS[0])
        tum = listed or color == "rgb"
        if file := find_camera_file(path):
            (camera, self.intrinsics), self._camera_file = read_camera_file(file), file.name
            self._lens_from = file.name
        elif tum:
            camera, self.intrinsics, self._camera_file = TUM_CAMERA, TUM_CAMERA.intrinsics, CAMERA_FILE
            self._lens_from = f"{CAMERA_FILE} is missing, and TUM's default camera"
        else:
            raise InputError(
                f"{path / CAMERA_FILE}: missing; a recording folder holds color/, depth/ and {CAMERA_FILE}"
            )
        self._assumes_tum_units = tum and not camera.states("depth_scale")
        self._depth_scale = TUM_DEPTH_SCALE if self._assumes_tum_units else camera.depth_scale
        if listed:
            colors, depths = (listed_pictures(path / name) for name in TUM_LISTS)
        else:
            fps = camera.fps if camera.states("fps") else None
            colors, depths = (named_pictures(path / name, fps) for name in (color, "depth"))
        self._pairs = paired(path, colors, depths, camera)
        self.fps = mean_fps([pair.time_s for pair in self._pairs]) if colors.stamped else camera.fps
        self.rendered = _rendered_by_label(path, self.intrinsics) if camera.rendered is None else camera.rendered

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[Frame]:
        units_checked = False
        for pair, color, depth_m in map_in_threads(self._decode, self._pairs, frames_ahead(self.intrinsics)):
            units_checked = units_checked or self._check_units(depth_m, pair.depth)
            yield Frame(color, depth_m, self.intrinsics, pair.time_s, self.rendered)

    def _decode(self, pair: Pair) -> tuple[Pair, Array, Array]:
        return pair, self._color(pair.color), self._depth(pair.depth)

    def _color(self, path: Path) -> Array:
        color = read_picture(path, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)
        expected = self.intrinsics
        if color.shape[:2] != (expected.height, expected.width):
            actual = f"{color.shape[1]}x{color.shape[0]}"
            raise InputError(f"{path}: is {actual}, but {self._lens_from} says {expected.width}x{expected.height}")
        return color

    def _depth(self, path: Path) -> Array:
        raw = read_picture(path, cv2.IMREAD_UNCHANGED)
        if raw.dtype != np.uint16 or raw.ndim != 2:
            actual = f"{raw.itemsize * 8}-bit with {np.atleast_3d(raw).shape[2]} channel(s)"
            raise InputError(f"{path}: depth must be a 16-bit single-channel PNG, not {actual}")
        width, height = self.intrinsics.width, self.intrinsics.height
        if raw.shape != (height, width):
            if abs(raw.shape[1] * height / (raw.shape[0] * width) - 1) > ASPECT_TOLERANCE:
                actual = f"{raw.shape[1]}x{raw.shape[0]}"
                raise InputError(f"{path}: depth of {actual} cannot be aligned to colour of {width}x{height}")
            raw = cv2.resize(raw, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)  # no mixing with holes
        depth_m: Array = np.multiply(raw, np.float32(1 / self._depth_scale), dtype=np.float32)
        return depth_m

    def _check_units(self, depth_m: Array, path: Path) -> bool:
        """False if the frame has no depth to check."""
        sample = depth_m[::8, ::8]
        if not sample.any():
            return False
        nearest_m, near_m = np.percentile(sample[sample > 0], [1, 10])
        too_near = self._assumes_tum_units and nearest_m < TUM_NEAREST_M
        if too_near or not PLAUSIBLE_DEPTH_M[0] <= near_m <= PLAUSIBLE_DEPTH_M[1]:
            raise InputError(
                f"{path}: implausible depth units: with depth_scale {self._depth_scale:g} the nearest things are "
                f"{nearest_m if too_near else near_m:.3g} m away; set depth_scale in {self._camera_file} to the units "
                "in one metre"
            )
        return True


def write_recording(path: Path, frames: Iterable[Frame], fps: float | None = None) -> int:
    """Writes a recording folder without loss, but for depth's rounding to 0.25 mm, and returns its length.

    The frames replay evenly at `fps`, or without it at their own times.
    """
    if path.exists() and any(path.iterdir()):
        raise InputError(f"{path}: already holds files; name a new folder")
    times_s, camera, rendered = [], None, True
    for frame in map_in_threads(lambda numbered: _write_frame(path, *numbered), enumerate(frames)):
        times_s.append(frame.time_s)
        camera, rendered = frame.intrinsics, rendered and frame.rendered
    if camera is not None:  # written last, so that an interrupted recording does not open as a whole one
        fps, uneven_s = (fps, None) if fps else _own_timing(path, times_s)
        file = CameraFile(
            width=camera.width,
            height=camera.height,
            intrinsic_matrix=[camera.fx, 0, 0, 0, camera.fy, 0, camera.cx, camera.cy, 1],
            depth_scale=WRITTEN_DEPTH_SCALE,
            fps=fps,
            rendered=rendered,
            times_s=uneven_s,
        )
        (path / CAMERA_FILE).write_text(file.model_dump_json(indent=1, exclude_none=True))
    return len(times_s)


def _write_frame(folder: Path, index: int, frame: Frame) -> Frame:
    depth = np.zeros(frame.color.shape[:2]) if frame.depth_m is None else np.rint(frame.depth_m * WRITTEN_DEPTH_SCALE)
    pictures = {
        "color": cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR),
        "depth": np.where(depth < 2**16, depth, 0).astype(np.uint16),
    }
    for name, picture in pictures.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / f"{index:05d}.png").write_bytes(cv2.imencode(".png", picture, PNG_OPTIONS)[1].data)
    return frame


def _own_timing(path: Path, times_s: list[float]) -> tuple[float, list[float] | None]:
    """The mean rate, and the times if that rate does not give them."""
    times_s = [round(time_s - times_s[0], 9) for time_s in times_s]
    if not rises(times_s):
        raise InputError(f"{path}: the frames' times do not rise")
    fps = mean_fps(times_s)
    even = all(abs(time_s - index / fps) <= EVEN_WITHIN_S for index, time_s in enumerate(times_s))
    return fps, None if even else times_s
