"""Scans in folders, and whose they are."""

from collections.abc import Iterable
from pathlib import Path

from facegate.scans.reading import KINDS
from facegate_models.errors import InputError

FACESCAPE_FOLDER = "models_reg"


def scans_in(paths: Iterable[Path]) -> list[Path]:
    """Files as they are, and for each folder all the scans in and below it."""
    found: list[Path] = []
    for path in paths:
        within = (
            [scan for scan in sorted(path.rglob("*")) if _is_scan(scan.relative_to(path))] if path.is_dir() else [path]
        )
        if not within:
            raise InputError(f"{path}: holds no PLY, OBJ or GLB scans")
        found += within
    return found


def _is_scan(path: Path) -> bool:
    return path.suffix[1:].lower() in KINDS and not any(part.startswith(".") for part in path.parts)


def people_in(folder: Path) -> dict[str, list[Path]]:
    """Each person's scans, a neutral one first.

    A person is a subfolder, as in FaceScape's `12/models_reg/1_neutral.obj`, or else a file's name up to its first `_`.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    people: dict[str, list[Path]] = {}
    for scan in sorted(scans_in([folder]), key=lambda scan: "neutral" not in scan.stem.lower()):
        first, *rest = (part for part in scan.relative_to(folder).parts if part != FACESCAPE_FOLDER)
        people.setdefault(first if rest else scan.stem.split("_")[0], []).append(scan)
    if len(people) < 2:
        raise InputError(f"{folder}: holds scans of one person only; give each person a subfolder")
    return dict(sorted(people.items()))
