"""Real people, from a folder of their scans."""

import io
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facegate.scans.canonical import canonical_face
from facegate_export.data.cache import cached_map, fingerprint
from facegate_export.data.scans import people_in, read_scan
from facegate_export.morph.generate.cohort import CapturedPerson, People, Split, packed, unpacked
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks

MIN_SCANS = 2  # one is the reference, and another the live face
MOST_SCANS = 8  # as in the paper's own set; all twenty of FaceScape's 847 people would fill 6 GB
MIN_PEOPLE = 2  # in each split, for a morph
HELD_OUT: dict[Split, float] = {"test": 1 / 4, "calibration": 1 / 5}
MIN_TO_SPLIT = MIN_PEOPLE * (len(HELD_OUT) + 1)
COMPANIONS = {".mtl", ".jpg", ".jpeg", ".png", ".bmp", ".tga", ".tif", ".tiff", ".webp"}


@dataclass(frozen=True)
class ScannedPeople:
    folder: Path
    people: list[CapturedPerson]
    """In an order that depends on their names alone, and not on how they were numbered."""
    key: str
    """Changes whenever a scan or a texture does."""
    left_out: list[str]
    """Each scan or person that could not be used, and why."""

    def split(self) -> People:
        """By person, and always in the same way, so that every command holds out the same people."""
        splits, rest = {}, self.people
        for split, share in HELD_OUT.items():
            count = max(round(share * len(self.people)), MIN_PEOPLE)
            splits[split], rest = rest[:count], rest[count:]
        return People(rest, splits["calibration"], splits["test"], self.key, real=True)


def scanned_people(folder: Path, at_least: int, cache: Path, warn: Callable[[str], None]) -> ScannedPeople:
    """Finds the face in each scan. A person's `live` face is their second scan."""
    listed = {name: scans[:MOST_SCANS] for name, scans in people_in(folder).items()}
    _require(folder, sum(len(scans) >= MIN_SCANS for scans in listed.values()), len(listed), at_least)
    paths = [path for scans in listed.values() for path in scans]
    textures = {parent: _companions_key(parent) for parent in {path.parent for path in paths}}
    keys = [f"face {fingerprint(path)} {textures[path.parent]}" for path in paths]
    found = dict(zip(paths, cached_map(_find_face, paths, keys, cache, "scans"), strict=True))

    people, left_out, used = [], [], []
    for name in sorted(listed, key=lambda name: zlib.crc32(name.encode(errors="replace"))):
        faces = []
        for path in listed[name]:
            with np.load(found[path]) as saved:
                arrays = dict(saved)
            if "fault" in arrays:
                left_out.append(str(arrays["fault"]))
                found[path].unlink()  # its cause may be mended without a change to the file
            else:
                faces += unpacked(arrays)
                used.append(f"{name} {found[path].name}")
        if len(faces) >= MIN_SCANS:
            people.append(CapturedPerson(name, 0, faces, faces[1]))
        else:
            left_out.append(f"person {name}: has {len(faces)} of the {MIN_SCANS} usable scans needed")
    for cause in left_out:
        warn(f"Left out {cause}")
    _require(folder, len(people), len(listed), at_least)
    return ScannedPeople(folder, people, repr(used), left_out)


def _require(folder: Path, usable: int, listed: int, at_least: int) -> None:
    if usable < at_least:
        raise InputError(
            f"{folder}: {usable} of its {listed} people have {MIN_SCANS} or more usable scans, and this needs "
            f"{at_least} such people; give each person a subfolder with their scans"
        )


def _companions_key(folder: Path) -> int:
    files = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in COMPANIONS and path.is_file())
    return zlib.crc32(repr([fingerprint(path) for path in files]).encode())


def _find_face(path: Path) -> bytes:
    try:
        arrays = packed([canonical_face(read_scan(path), str(path), face_networks(Engine()))])
    except InputError as error:
        arrays = {"fault": np.array(str(error))}
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()
