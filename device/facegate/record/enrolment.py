"""An enrolment as three files, which only their owner can read."""

import json
import os
from pathlib import Path
from typing import Any

from facegate.decision.verdict import EnrolledFace, Verdict
from facegate.files import write_atomically
from facegate_models.errors import InputError

PORTRAIT, SCAN, RECORD = "portrait.jpg", "face.ply", "enrolment.json"


def check_folder(folder: Path) -> None:
    """Raises InputError before anyone stands at the camera for nothing. One person's files never replace another's."""
    if taken := [name for name in (PORTRAIT, SCAN, RECORD) if (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]}: already exists; give each enrolment a folder of its own")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise InputError(f"{nearest}: not a folder that you can write to")


def write_enrolment(folder: Path, decision: Verdict, face: EnrolledFace) -> dict[str, Any]:
    """Returns what it wrote last, as the record: the decision, with the files' names and the portrait's quality."""
    enrolment = {"portrait": PORTRAIT, "scan": SCAN, "quality": face.quality.model_dump()}
    record = decision.model_dump(mode="json") | {"enrolment": enrolment}
    for name, content in {PORTRAIT: face.jpeg, SCAN: face.ply, RECORD: json.dumps(record).encode() + b"\n"}.items():
        write_atomically(folder / name, content, mode=0o600)
    return record
