"""Scans from files and messages."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from facegate.scans.companions import Companions
from facegate.scans.glb import read_glb
from facegate.scans.obj import read_obj
from facegate.scans.ply import read_ply
from facegate.scans.scan import MAX_BYTES, MIN_POINTS, Scan
from facegate_models.errors import InputError

READERS = {"ply": read_ply, "obj": read_obj, "glb": read_glb}
KINDS = tuple(READERS)
MAX_COORDINATE = 1e15  # scanners mark missing points with NaN, or with the largest float


def load_scan(path: Path) -> Scan:
    """Reads a file, with the textures that it names."""
    check_file(path)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return parse_scan(data, path.suffix[1:].lower(), str(path), path.parent)


def check_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such scan")
    _check_bytes(path.stat().st_size, str(path))


def parse_scan(data: bytes, kind: str, name: str, folder: Path | None = None) -> Scan:
    """Without a folder, no file is opened, and a scan that names a texture file is refused."""
    if kind not in KINDS:
        raise InputError(f"{name}: a scan must be PLY, OBJ or GLB, and be named so")
    _check_bytes(len(data), name)
    return checked_scan(lambda: READERS[kind](data, Companions(folder)), name)


def checked_scan(read: Callable[[], Scan], name: str) -> Scan:
    """What a reader gives, made sound. Its ValueError becomes an InputError with the scan's name."""
    try:
        with np.errstate(all="ignore"):
            return _sound(read())
    except ValueError as error:
        raise InputError(f"{name}: unreadable scan: {error}") from error


def _check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name}: {size / 2**20:,.0f} MiB is over the limit of {MAX_BYTES // 2**20} MiB; thin the scan"
        )


def _sound(scan: Scan) -> Scan:
    """Drops the points that a scanner did not measure, and a colour that is only an exporter's plain grey."""
    points, colors, triangles, uv = scan.points, scan.colors, scan.triangles, scan.uv
    if points.shape[1:] != (3,) or any(shades is not None and shades.shape[1] > 3 for shades in (colors, uv)):
        raise ValueError("its vertices hold lists where numbers belong")
    if not -MAX_COORDINATE < points.min(initial=0) <= points.max(initial=0) < MAX_COORDINATE:
        kept = np.abs(points).max(axis=1) < MAX_COORDINATE
        points, colors, uv = points[kept], None if colors is None else colors[kept], None if uv is None else uv[kept]
        triangles = None if triangles is None else (np.cumsum(kept) - 1)[triangles[kept[triangles].all(axis=1)]]
    if len(points) < MIN_POINTS:
        raise ValueError(f"it has {len(points)} points, and a face needs thousands")
    if triangles is not None and len(triangles) < len(points) / 10:
        triangles = None  # a few stray faces in what is a cloud
    if colors is not None and (colors == colors[0]).all():
        colors = None
    if scan.texture is not None and (scan.texture[::7, ::7] == scan.texture[0, 0]).all():
        return Scan(points, None, triangles)
    return Scan(points, colors, triangles, scan.texture, uv)
