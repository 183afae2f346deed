"""The morph paper's whole pipeline, from two scan files to a morph's file and its preview."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np

from facegate.files import atomically
from facegate.scans.canonical import canonical_face
from facegate.scans.drawing import clay, frontal_view
from facegate.scans.ply import write_ply
from facegate.scans.reading import KINDS, load_scan
from facegate.scans.scan import Scan
from facegate_export.data.scans import people_in
from facegate_export.data.tables import read_rows, write_rows
from facegate_export.morph.generate.blending import flow_morph, keypoint_morph
from facegate_export.morph.generate.holes import clipped, fill_holes, with_side_views
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array
from facegate_models.geometry.fits import Pose
from facegate_models.morph.face import Face3D

STEP_MM = 0.5  # gives about 85,000 points, as the paper's scans have
FACES_KEPT = 256  # 1 MB each
PREVIEW_YAW_DEG = 35
LIST, LIST_COLUMNS = "morphs.csv", ("morph", "first", "second")


def finished_morph(first: Face3D, second: Face3D, alpha: float = 0.5, method: str = "keypoints") -> Face3D:
    """Blending, hole filling and clipping. `alpha` is the share of the first face."""
    return clipped(fill_holes((flow_morph if method == "flow" else keypoint_morph)(first, second, alpha)))


@dataclass(frozen=True)
class Pair:
    first: Path
    second: Path
    name: str


class Maker:
    """Finds the face in each scan once, however many pairs it is in."""

    def __init__(self, alpha: float, method: str, side_views: bool) -> None:
        self._alpha, self._method, self._side_views = alpha, method, side_views
        networks = face_networks(Engine())
        self._face = lru_cache(FACES_KEPT)(lambda path: canonical_face(load_scan(path), str(path), networks, STEP_MM))

    def make(self, first: Path, second: Path, out: Path) -> int:
        """Writes the morph and its preview, and gives its number of points."""
        if (kind := out.suffix[1:].lower()) not in KINDS:
            raise InputError(f"{out}: the morph's name must end in .ply, .obj or .glb")
        if out.resolve() in (first.resolve(), second.resolve()):
            raise InputError(f"{out}: is one of the two scans; name a new file")
        one, other = self._face(first), self._face(second)
        face = finished_morph(one, other, self._alpha, self._method)
        scan = with_side_views(Scan.of(face), STEP_MM) if self._side_views else Scan.of(face)
        with atomically(out) as partial:
            partial.write_bytes(write_ply(scan) if kind == "ply" else _through_trimesh(scan, kind))
        preview_of(out).write_bytes(cv2.imencode(".png", preview(one, face, other, scan)[..., ::-1])[1].tobytes())
        return len(scan.points)

    def make_all(self, pairs: list[Pair], folder: Path) -> Iterator[InputError | None]:
        """Gives each pair's fault, or None. One bad scan does not stop the rest, and LIST names what was made."""
        made = []
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for pair in pairs:
                try:
                    self.make(pair.first, pair.second, folder / f"{pair.name}.ply")
                except InputError as error:
                    yield error
                else:
                    made.append((f"{pair.name}.ply", str(pair.first.resolve()), str(pair.second.resolve())))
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
        people = people_in(source)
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
