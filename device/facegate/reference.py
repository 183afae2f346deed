"""The scan in a traveller's document, made ready for comparison with the person at the gate."""

from dataclasses import dataclass
from pathlib import Path

from facegate.scans.canonical import canonical_face
from facegate.scans.reading import load_scan, parse_scan
from facegate.scans.scan import Scan
from facegate_models.bundle import Bundle
from facegate_models.face.networks import face_networks
from facegate_models.morph.face import Face3D
from facegate_models.morph.scorer import MorphScorer


@dataclass(frozen=True)
class Reference:
    face: Face3D | None
    score: float | None
    """The morph score of the scan by itself."""

    @classmethod
    def unreadable(cls) -> "Reference":
        """Stands for a scan that was given but could not be read, so that the transaction cannot pass."""
        return cls(None, None)


def load_reference(data: bytes, kind: str, bundle: Bundle) -> Reference:
    """From the bytes of a "ply", "obj" or "glb" file. Raises InputError if they hold no face.

    It runs the gate's own networks, so it must not run at the same time as a step of the gate.
    """
    return _reference(parse_scan(data, kind, "the reference"), "the reference", bundle)


def read_reference(path: Path, bundle: Bundle) -> Reference:
    """Like `load_reference`, and also reads the texture files that the scan names."""
    return _reference(load_scan(path), str(path), bundle)


def _reference(scan: Scan, name: str, bundle: Bundle) -> Reference:
    face = canonical_face(scan, name, face_networks(bundle.engine))
    return Reference(face, MorphScorer(bundle).single(face))
