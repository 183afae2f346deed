"""Recordings on disk: folders in Open3D's or TUM's layout with their labels, and plain video files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from facegate.files import read_json, read_limited
from facegate.recording.camera_file import DEFAULT_FPS, CameraFile
from facegate.recording.folder import ASPECT_TOLERANCE, PLAUSIBLE_DEPTH_M, Folder, is_recording, write_recording
from facegate.recording.labels import BONA_FIDE, LABEL_FILE, Label, is_simulated, person_id, read_label, write_label
from facegate.recording.pictures import MAX_PICTURE_MB, PICTURE_ENDINGS, read_picture
from facegate.recording.video import CONTAINERS, Video
from facegate_models.errors import InputError
from facegate_models.frame import Frame, Intrinsics

__all__ = [
    "ASPECT_TOLERANCE",
    "BONA_FIDE",
    "CONTAINERS",
    "DEFAULT_FPS",
    "LABEL_FILE",
    "MAX_PICTURE_MB",
    "PICTURE_ENDINGS",
    "PLAUSIBLE_DEPTH_M",
    "CameraFile",
    "Folder",
    "Label",
    "Recording",
    "Video",
    "is_recording",
    "is_rendered",
    "is_simulated",
    "open_recording",
    "person_id",
    "read_json",
    "read_label",
    "read_limited",
    "read_picture",
    "write_label",
    "write_recording",
]


class Recording(Protocol):
    """Iterating decodes a few frames ahead on other cores. It raises InputError on reaching an unsound frame."""

    path: Path
    fps: float
    """The mean rate. Each frame has its own time, which counts from 0."""
    intrinsics: Intrinsics

    def __iter__(self) -> Iterator[Frame]: ...


def open_recording(path: Path) -> Recording:
    if path.is_dir():
        return Folder(path)
    if path.is_file():
        return Video(path)
    raise InputError(f"{path}: no such recording")


def is_rendered(recording: Path) -> bool:
    return recording.is_dir() and Folder(recording).rendered
