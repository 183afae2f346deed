"""A small file beside the outbox, for what the gate must know when the outbox is gone or cannot be written.

Its room is taken once and it is rewritten in place, so a full disk does not stop it.
"""

import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from facegate.files import give_to_owner_of
from facegate.record.alerts import Alert
from facegate.record.tables import FILE_NAME, Place, write_ahead_log

MARKER_NAME = "outbox.marker"
MARKER_BYTES = 256 << 10  # the longest ids of a minute's starts at the highest rate, and more


class Marker(BaseModel):
    place: Place | None = None
    """The outbox has come at least this far."""
    answered: list[str] = []
    """Transactions whose result the outbox could not take."""
    withdrawals: list[Alert] = []
    """Likewise."""


def has_record(state_dir: Path) -> bool:
    """Whether a gate has ever kept its record here."""
    path = state_dir / FILE_NAME
    return path.exists() or write_ahead_log(path).exists() or read_marker(state_dir).place is not None


def read_marker(state_dir: Path) -> Marker:
    """An empty one if it is missing or damaged."""
    try:
        with (state_dir / MARKER_NAME).open("rb") as file:
            return Marker.model_validate_json(file.readline(MARKER_BYTES))
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return Marker()


def write_marker(state_dir: Path, marker: Marker, *, durable: bool = False) -> None:
    with os.fdopen(os.open(state_dir / MARKER_NAME, os.O_RDWR | os.O_CREAT, 0o644), "r+b") as file:
        if new := os.fstat(file.fileno()).st_size < MARKER_BYTES:
            give_to_owner_of(state_dir, file.fileno())
        old_bytes = MARKER_BYTES if new else len(file.readline(MARKER_BYTES))
        file.seek(0)
        file.write((marker.model_dump_json().encode() + b"\n").ljust(old_bytes))
        file.flush()
        if durable:
            os.fsync(file.fileno())
