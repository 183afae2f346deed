"""Recordings on disk: folders in Open3D's layout with their labels, and plain video files."""

import difflib
import io
import itertools
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Protocol

import cv2
import numpy as np
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from facegate.files import read_json, read_limited
from facegate_models.errors import InputError, invalid
from facegate_models.frame import MAX_SIDE_PX, Array, Frame, Intrinsics

PICTURE_ENDINGS = {".png", ".jpg", ".jpeg"}
CONTAINERS = "avi,mov,matroska,mpeg,mpegts,mpegvideo,asf,flv,ogg,yuv4mpegpipe,h264,hevc,mjpeg"
MAX_PICTURE_MB = 128
DEFAULT_FPS = 30.0
PLAUSIBLE_DEPTH_M = (0.1, 4.0)  # for the nearest things in view; no RGB-D camera resolves a face outside this
ASPECT_TOLERANCE = 0.01

BONA_FIDE = "bona_fide"
NOT_SPECIES = {"live", "real", "genuine", "0", "1", "true", "false"}
LABEL_FILE = "label.json"


class Recording(Protocol):
    """Iterating decodes each file once, and raises InputError at the first that is unsound."""

    path: Path
    fps: float
    intrinsics: Intrinsics

    def __iter__(self) -> Iterator[Frame]: ...


def open_recording(path: Path) -> Recording:
    if path.is_dir():
        return Folder(path)
    if path.is_file():
        return Video(path)
    raise InputError(f"{path}: no such recording")


class CameraFile(BaseModel):
    """intrinsic.json."""

    model_config = ConfigDict(allow_inf_nan=False)

    facegate_format: Literal[1] = 1
    width: int
    height: int
    intrinsic_matrix: list[float] = Field(min_length=9, max_length=9)
    depth_scale: float = Field(default=1000, gt=0)
    fps: float = Field(default=DEFAULT_FPS, ge=1, le=1000)
    rendered: bool | None = None
    """Whether the simulator drew the pictures. Release 0.1.0 and other tools leave it out."""


def _read_camera(path: Path) -> tuple[CameraFile, Intrinsics]:
    if not path.is_file():
        raise InputError(f"{path}: missing; a recording folder holds color/, depth/ and intrinsic.json")
    try:
        camera = CameraFile.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error
    fx, _, zero_x, _, fy, zero_y, cx, cy, _ = camera.intrinsic_matrix
    if zero_x or zero_y:
        raise InputError(f"{path}: intrinsic_matrix must be column-major: [fx, 0, 0, 0, fy, 0, cx, cy, 1]")
    try:
        return camera, Intrinsics(camera.width, camera.height, fx, fy, cx, cy)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _numbered_pictures(folder: Path) -> list[Path]:
    """In order of the last number in their names, a count or a time stamp. Hidden or unnumbered files are litter."""
    if not folder.is_dir():
        raise InputError(f"{folder}: missing; a recording folder holds color/, depth/ and intrinsic.json")
    found: dict[float, Path] = {}
    for path in sorted(folder.iterdir()):
        numbers = re.findall(r"[0-9]+(?:\.[0-9]+)?", path.stem)
        if path.suffix.lower() in PICTURE_ENDINGS and numbers and not path.name.startswith("."):
            twin = found.setdefault(float(numbers[-1]), path)
            if twin != path:
                raise InputError(f"{path}: has the same frame number as {twin.name}; remove the copy")
    if not found:
        raise InputError(f"{folder}: holds no numbered PNG or JPEG files")
    order = sorted(found)
    steps = np.diff(order)
    for gap in np.flatnonzero(steps > 1.6 * np.median(steps)) if len(steps) else ():
        raise InputError(
            f"{folder}: a frame is missing between {found[order[gap]].name} and {found[order[gap + 1]].name}"
        )
    return [found[number] for number in order]


def _paired_pictures(folder: Path) -> list[tuple[Path, Path]]:
    colors, depths = _numbered_pictures(folder / "color"), _numbered_pictures(folder / "depth")
    if len(colors) != len(depths):
        raise InputError(f"{folder}: {len(colors)} colour frames but {len(depths)} depth frames")
    return list(zip(colors, depths, strict=True))


@contextmanager
def _decoder_muted() -> Iterator[None]:
    """libpng writes its complaints straight to standard error, without the file's name."""
    standard_error, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)
        os.close(nowhere)


def read_picture(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> Array:
    """Decodes a PNG or JPEG, once its header has shown it to be within the size limit."""
    data = read_limited(path, MAX_PICTURE_MB)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]) as header:
            width, height = header.size
            if max(width, height) > MAX_SIDE_PX:
                raise InputError(f"{path}: {width}x{height} is over the limit of {MAX_SIDE_PX} pixels a side")
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: over the limit of {MAX_SIDE_PX} pixels a side") from error
    except (OSError, SyntaxError) as error:
        raise InputError(f"{path}: truncated, or not a PNG or JPEG picture") from error
    with _decoder_muted():
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if picture is None:
        raise InputError(f"{path}: truncated or damaged")
    return picture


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
        camera, self.intrinsics = _read_camera(path / "intrinsic.json")
        self.fps, self._depth_scale = camera.fps, camera.depth_scale
        self._pairs = _paired_pictures(path)
        self.rendered = _rendered_by_label(path, self.intrinsics) if camera.rendered is None else camera.rendered

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[Frame]:
        units_checked = False
        for index, (color_path, depth_path) in enumerate(self._pairs):
            color, depth_m = self._color(color_path), self._depth(depth_path)
            units_checked = units_checked or self._check_units(depth_m, depth_path)
            yield Frame(color, depth_m, self.intrinsics, index / self.fps, self.rendered)

    def _color(self, path: Path) -> Array:
        color = read_picture(path, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)
        expected = self.intrinsics
        if color.shape[:2] != (expected.height, expected.width):
            actual = f"{color.shape[1]}x{color.shape[0]}"
            raise InputError(f"{path}: is {actual}, but intrinsic.json says {expected.width}x{expected.height}")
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
        near_m = float(np.percentile(sample[sample > 0], 10))
        if not PLAUSIBLE_DEPTH_M[0] <= near_m <= PLAUSIBLE_DEPTH_M[1]:
            raise InputError(
                f"{path}: implausible depth units: with depth_scale {self._depth_scale:g} the nearest things are "
                f"{near_m:.3g} m away; set depth_scale in intrinsic.json to the units in one metre"
            )
        return True


class Video:
    def __init__(self, path: Path) -> None:
        self.path = path
        capture = self._open()
        width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        fps = capture.get(cv2.CAP_PROP_FPS)
        capture.release()
        self.fps = fps if 1 <= fps <= 1000 else DEFAULT_FPS
        try:
            self.intrinsics = Intrinsics.nominal(width, height)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def _open(self) -> cv2.VideoCapture:
        # Only plain containers, by an absolute path: FFmpeg would also follow playlists, and names that are addresses.
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"protocol_whitelist;file|format_whitelist;{CONTAINERS}"
        capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if not capture.isOpened():
            raise InputError(f"{self.path}: not a recording folder or a video that can be decoded")
        return capture

    def __iter__(self) -> Iterator[Frame]:
        capture = self._open()
        try:
            for index in itertools.count():
                decoded, picture = capture.read()
                if not decoded:
                    break
                yield Frame(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), None, self.intrinsics, index / self.fps)
            if index == 0:
                raise InputError(f"{self.path}: no frame can be decoded")
        finally:
            capture.release()


def write_recording(path: Path, frames: Iterable[Frame], fps: float) -> int:
    """Writes a recording folder without loss, but for depth's rounding to 0.25 mm, and returns its length."""
    depth_scale = 4000  # reaches 16 m
    if path.exists() and any(path.iterdir()):
        raise InputError(f"{path}: already holds files; name a new folder")
    count, camera, rendered = 0, None, True
    for count, frame in enumerate(frames, start=1):
        camera, rendered = frame.intrinsics, rendered and frame.rendered
        depth = np.zeros(frame.color.shape[:2]) if frame.depth_m is None else np.rint(frame.depth_m * depth_scale)
        pictures = {
            "color": cv2.cvtColor(frame.color, cv2.COLOR_RGB2BGR),
            "depth": np.where(depth < 2**16, depth, 0).astype(np.uint16),
        }
        for name, picture in pictures.items():
            (path / name).mkdir(parents=True, exist_ok=True)
            (path / name / f"{count - 1:05d}.png").write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    if camera is not None:  # written last, so that an interrupted recording does not open as a whole one
        matrix = [camera.fx, 0, 0, 0, camera.fy, 0, camera.cx, camera.cy, 1]
        file = CameraFile(
            width=camera.width,
            height=camera.height,
            intrinsic_matrix=matrix,
            depth_scale=depth_scale,
            fps=fps,
            rendered=rendered,
        )
        (path / "intrinsic.json").write_text(file.model_dump_json(indent=1))
    return count


class Label(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    format: Literal[1] = 1
    kind: str = Field(min_length=1)
    """`bona_fide`, or the name of an attack species."""
    person: str = Field(min_length=1)
    """Who is shown. Training and test sets never share one."""
    group: str | None = None
    """Any grouping that errors are to be reported by, such as skin tone."""
    simulated: bool = False
    traits: tuple[str, ...] = ()
    """What else errors are to be reported by, such as `beard` or `seated`."""

    @field_validator("kind")
    @classmethod
    def _spelt_one_way(cls, kind: str) -> str:
        """Every other kind than bona_fide is an attack, so a loose spelling of it must not become one."""
        kind = re.sub(r"[\s_-]+", "_", kind.lower())
        if kind in (BONA_FIDE, "bonafide"):
            return BONA_FIDE
        if kind in NOT_SPECIES or BONA_FIDE in kind or difflib.get_close_matches(kind, [BONA_FIDE], cutoff=0.7):
            raise ValueError(f"{kind!r} would count as an attack species; a living person is {BONA_FIDE}")
        return kind

    @property
    def is_attack(self) -> bool:
        return self.kind != BONA_FIDE


def write_label(folder: Path, label: Label) -> None:
    unused = None if label.traits else {"traits"}  # release 0.1.0 refuses a key that it does not know
    (folder / LABEL_FILE).write_text(label.model_dump_json(indent=1, exclude=unused), encoding="utf-8")


def read_label(folder: Path) -> Label:
    path = folder / LABEL_FILE
    try:
        return Label.model_validate(read_json(path))
    except ValidationError as error:
        raise invalid(path, error) from error


def is_rendered(recording: Path) -> bool:
    return recording.is_dir() and Folder(recording).rendered


def is_simulated(recording: Path) -> bool:
    """By its own label, which a copy or a list must not lose."""
    return (recording / LABEL_FILE).is_file() and read_label(recording).simulated
