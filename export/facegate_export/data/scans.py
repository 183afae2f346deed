"""Scans in the lab: every format, the scans in a folder, and whose they are."""

import contextlib
import importlib.util
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from facegate.recording import person_id
from facegate.scans.reading import KINDS, check_file, checked_scan, load_scan, parse_scan
from facegate.scans.scan import Scan, check_corners, check_size, color_bytes
from facegate_models.errors import InputError

FACESCAPE_FOLDER = "models_reg"
OPEN3D_CLOUDS, OPEN3D_MESHES = ("pcd", "xyz", "xyzn", "xyzrgb", "pts"), ("off", "stl")
LAB_KINDS = ("gltf", *OPEN3D_CLOUDS, *OPEN3D_MESHES)


def read_scan(path: Path) -> Scan:
    """What a gate reads, by the gate's own reader, and Open3D's other formats. Raises InputError with the cause."""
    if (kind := _kind(path)) in KINDS:
        return load_scan(path)
    check_file(path)
    if kind not in LAB_KINDS:
        raise InputError(f"{path}: a scan must be PLY, OBJ or GLB, or one of {', '.join(LAB_KINDS)}, and be named so")
    if kind == "gltf":  # Open3D would drop a missing texture in silence
        return parse_scan(path.read_bytes(), "glb", str(path), path.parent)
    return checked_scan(lambda: _through_open3d(path, kind), str(path))


def import_open3d() -> Any:
    """Only when it is needed: it takes 200 MB, and the base install lacks it."""
    try:
        import open3d
    except ModuleNotFoundError as error:
        raise InputError("this needs open3d: install facegate with its [lab] extra") from error
    except (ImportError, OSError) as error:
        raise InputError(f"open3d does not load ({error}); install libegl1, libgl1, libusb-1.0-0, libx11-6") from error
    return open3d


def _through_open3d(path: Path, kind: str) -> Scan:
    """Open3D reports a damaged file only by a line on standard output, and gives what it had read by then."""
    open3d, triangles = import_open3d(), None
    try:
        with contextlib.redirect_stdout(io.StringIO()) as warnings:
            if kind in OPEN3D_CLOUDS:
                cloud = open3d.io.read_point_cloud(str(path), format=kind)
                points, colors = np.array(cloud.points), np.array(cloud.colors)
            else:
                mesh = open3d.io.read_triangle_mesh(str(path))
                points, colors, triangles = map(np.array, (mesh.vertices, mesh.vertex_colors, mesh.triangles))
        if re.search("failed|unable", warnings.getvalue(), re.IGNORECASE):
            raise RuntimeError(warnings.getvalue())
    except (RuntimeError, MemoryError) as error:
        raise ValueError(f"it is cut off, damaged, or not {kind.upper()}") from error
    check_size(len(points), 0 if triangles is None else len(triangles))
    if triangles is not None:
        check_corners(triangles, len(points))
    return Scan(points, color_bytes(colors, True) if len(colors) else None, triangles)


def scans_in(paths: Iterable[Path], otherwise: tuple[str, ...] = ()) -> list[Path]:
    """Files as they are, and for each folder all the scans in and below it.

    A folder with no scan gives its files with the endings in `otherwise`. Among scans, a picture is a texture.
    """
    found: list[Path] = []
    for path in paths:
        within = _scans_below(path, otherwise) if path.is_dir() else [path]
        if not within:
            raise InputError(f"{path}: holds no PLY, OBJ or GLB scans" + ", and no portraits" * bool(otherwise))
        found += within
    return found


def _scans_below(folder: Path, otherwise: tuple[str, ...]) -> list[Path]:
    """A file in a lab format is left out beside a scan of the same name: it is a copy, or that scan's landmarks."""
    files = [path for path in folder.rglob("*") if not any(part[0] == "." for part in path.relative_to(folder).parts)]
    scans = [path for path in files if _kind(path) in KINDS]
    taken = {path.with_suffix("") for path in scans}
    others = LAB_KINDS if importlib.util.find_spec("open3d") else ()
    scans += [path for path in files if _kind(path) in others and path.with_suffix("") not in taken]
    return sorted(scans or [path for path in files if _kind(path) in otherwise and not path.stem.endswith("-preview")])


def _kind(path: Path) -> str:
    return path.suffix[1:].lower()


def people_in(folder: Path, otherwise: tuple[str, ...] = ()) -> dict[str, list[Path]]:
    """Each person's scans, a neutral one first.

    A person is a subfolder, as in FaceScape's `12/models_reg/1_neutral.obj`, or else a file's name up to its first `_`.
    Someone whose name is spelt in several ways goes by the first.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    people: dict[str, list[Path]] = {}
    spelling: dict[str, str] = {}
    for scan in sorted(scans_in([folder], otherwise), key=lambda scan: "neutral" not in scan.stem.lower()):
        first, *rest = (part for part in scan.relative_to(folder).parts if part != FACESCAPE_FOLDER)
        name = first if rest else scan.stem.split("_")[0]
        people.setdefault(spelling.setdefault(person_id(name), name), []).append(scan)
    if len(people) < 2:
        raise InputError(f"{folder}: holds scans of one person only; give each person a subfolder")
    return dict(sorted(people.items()))
