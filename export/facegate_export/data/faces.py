"""The faces in files that may be scans or portraits."""

from collections.abc import Callable
from pathlib import Path

from facegate.reference import read_portrait
from facegate.scans.canonical import canonical_face
from facegate.scans.portraits import PORTRAIT_KINDS
from facegate_export.data.scans import people_in, read_scan
from facegate_models.errors import InputError
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.portrait import Portrait
from facegate_models.morph.face import STEP_MM, Face3D


def read_face(path: Path, networks: FaceNetworks, step_mm: float = STEP_MM) -> Portrait | Face3D:
    return read_portrait(path, networks) or canonical_face(read_scan(path), str(path), networks, step_mm)


def pictures_by_person(
    folder: Path, most: int, networks: FaceNetworks, left_out: Callable[[str], None]
) -> dict[str, list[Portrait]]:
    """Up to `most` for each person who has two, the reference first. A scan gives its canonical view."""

    def picture(path: Path) -> Portrait:
        if isinstance(face := read_face(path, networks), Portrait):
            return face.about_the_head()
        if face.color is None:
            raise InputError(f"{path}: has no colour")
        return face.pictures()[0]

    people = {}
    for name, paths in people_in(folder, PORTRAIT_KINDS).items():
        pictures = []
        for path in paths[:most]:
            try:
                pictures.append(picture(path))
            except InputError as error:
                left_out(str(error))
        if len(pictures) < 2:
            left_out(f"{name}: has fewer than two usable pictures")
        else:
            people[name] = pictures
    return people
