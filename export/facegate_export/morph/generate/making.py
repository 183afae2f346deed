"""From two files to a morph's file: the morph paper's whole pipeline for scans, and its flat form for portraits."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np

from facegate.files import atomically, write_atomically
from facegate.scans.drawing import clay, frontal_view
from facegate.scans.ply import write_ply
from facegate.scans.portraits import PORTRAIT_KINDS
from facegate.scans.reading import KINDS
from facegate.scans.scan import Scan
from facegate_export.data.faces import read_face
from facegate_export.data.scans import people_in
from facegate_export.data.tables import read_rows, write_rows
from facegate_export.morph.generate.blending import PAIRINGS, blend
from facegate_export.morph.generate.holes import clipped, fill_holes, with_side_views
from facegate_export.morph.generate.portraits import portrait_morph
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.face.portrait import Portrait
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose
from facegate_models.morph.face import Face3D

STEP_MM = 0.5  # gives about 85,000 points, as the paper's scans have
FACES_KEPT = 128  # 1 MB for a scan, and up to 10 for a portrait
PICTURE_KINDS = ("jpg", "jpeg", "png")
PREVIEW_YAW_DEG = 35
LIST, LIST_COLUMNS = "morphs.csv", ("morph", "first", "second")


def finished_morph(first: Face3D, second: Face3D, alpha: float = 0.5, method: str = "keypoints") -> Face3D:
    """Blending, hole filling and clipping. `alpha` is the share of the first face."""
    return clipped(fill_holes(blend(first, second, alpha, PAIRINGS[method](first, second, alpha))))


@dataclass(frozen=True)
class Pair:
    first: Path
    second: Path
    name: str


class Maker:
    """Finds the face in each file once, however many pairs it is in."""

    def __init__(self, alpha: float, method: str, side_views: bool) -> None:
        self._alpha, self._method, self._side_views = alpha, method, side_views
        self._read = lru_cache(FACES_KEPT)(lambda path: read_face(path, face_networks(Engine()), STEP_MM))

    def make(self, first: Path, second: Path, out: Path) -> str:
        """Writes the morph, and says what was written."""
        if (kind := out.suffix[1:].lower()) not in (*KINDS, *PICTURE_KINDS):
            raise InputError(f"{out}: the morph's name must end in .ply, .obj or .glb, or for portraits .jpg or .png")
        if out.resolve() in (first.resolve(), second.resolve()):
            raise InputError(f"{out}: is one of the two scans or portraits; name a new file")
        match self._read(first), self._read(second):
            case Portrait() as one, Portrait() as other if kind in PICTURE_KINDS:
                return self._make_portrait(one, other, out)
            case Face3D() as face, Face3D() as partner if kind in KINDS:
                return self._make_scan(face, partner, out, kind)
        raise InputError(f"{out}: two scans make a .ply, .obj or .glb file, and two portraits a .jpg or .png file")

    def _make_portrait(self, one: Portrait, other: Portrait, out: Path) -> str:
        if self._side_views:
            raise InputError("--side-views is for scans; a portrait has no sides")
        color = portrait_morph(one, other, self._alpha, self._method).color
        write_atomically(out, cv2.imencode(out.suffix.lower(), color[..., ::-1])[1].tobytes())
        return f"{out} ({color.shape[1]}x{color.shape[0]})"

    def _make_scan(self, one: Face3D, other: Face3D, out: Path, kind: str) -> str:
        face = finished_morph(one, other, self._alpha, self._method)
        scan = with_side_views(Scan.of(face), STEP_MM) if self._side_views else Scan.of(face)
        with atomically(out) as partial:
            partial.write_bytes(write_ply(scan) if kind == "ply" else _through_trimesh(scan, kind))
        preview_of(out).write_bytes(cv2.imencode(".png", preview(one, face, other, scan)[..., ::-1])[1].tobytes())
        return f"{out} ({len(scan.points):,} points) and {preview_of(out)}"

    def make_all(self, pairs: list[Pair], folder: Path) -> Iterator[InputError | None]:
        """Gives each pair's fault, or None. One bad scan does not stop the rest, and LIST names what was made."""
        made = []
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for pair in pairs:
                try:
                    name = pair.name + (".png" if isinstance(self._read(pair.first), Portrait) else ".ply")
                    self.make(pair.first, pair.second, folder / name)
                except InputError as error:
                    yield error
                else:
                    made.append((name, str(pair.first.resolve()), str(pair.second.resolve())))
                    yield None
        finally:
            write_rows(folder / LIST, LIST_COLUMNS, made)


def preview_of(morph: Path) -> Path:
    return morph.with_name(f"{morph.stem}-preview.png")


def preview(first: Face3D, morph: Face3D, second: Face3D, scan: Scan) -> Array:
    """The first face, the morph from the front and the side, and the second face: colour above, bare shape below."""
    turn = cv2.Rodrigues(np.radians([0, PREVIEW_YAW_DEG, 0]))[0] * (1, -1, -1)
    turned = frontal_view(scan, Pose.of(1, turn, np.array([-22, 0, 0])), morph.step_mm)
    columns = []
    for color, z_mm in ((first.color, first.z_mm), (morph.color, morph.z_mm), turned, (second.color, second.z_mm)):
        shape = clay(z_mm / morph.step_mm, 1.5, (200, 200, 200))
        columns.append(np.vstack([shape if color is None else color * np.isfinite(z_mm)[..., None], shape]))
    return np.hstack(columns)


def _through_trimesh(scan: Scan, kind: str) -> bytes:
    import trimesh

    written = trimesh.PointCloud(scan.points, scan.colors).export(file_type=kind)
    return written.encode() if isinstance(written, str) else bytes(written)


def pairs_from(source: Path, most: int | None) -> list[Pair]:
    """From a CSV list with the columns first and second, or all pairs of the people in a folder."""
    if source.is_dir():
        people = people_in(source, PORTRAIT_KINDS)
        # By ever larger steps through the list, so that the first pairs already use everyone.
        names, steps = list(people), range(1, len(people))
        both = ((names[index], names[index + step]) for step in steps for index in range(len(names) - step))
        named = [(people[a][0], people[b][0], f"{a}-{b}") for a, b in itertools.islice(both, most)]
    else:
        named = []
        for line, row in itertools.islice(read_rows(source, LIST_COLUMNS[1:]), most):
            if not (row["first"] and row["second"]):
                raise InputError(f"{source}, line {line}: needs both a first and a second scan")
            first, second = (source.parent / PureWindowsPath(row[column]).as_posix() for column in LIST_COLUMNS[1:])
            named.append((first, second, f"{first.stem}-{second.stem}"))
        if not named:
            raise InputError(f"{source}: lists no pairs")
    return [Pair(first, second, f"{number:04}-{name}") for number, (first, second, name) in enumerate(named, 1)]
