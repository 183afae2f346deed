"""The face in a document's file, whether that is a scan or a portrait."""

from facegate.scans.canonical import canonical_face
from facegate.scans.portraits import PORTRAIT_KINDS, is_portrait, parse_portrait
from facegate.scans.reading import parse_scan
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.portrait import find_portrait
from facegate_models.morph.face import Face3D

NAME = "the reference"


def face_in(data: bytes, kind: str, networks: FaceNetworks) -> Face3D:
    """Raises InputError if the bytes hold no face."""
    if kind in PORTRAIT_KINDS or is_portrait(data):
        return Face3D.of(find_portrait(parse_portrait(data, NAME), NAME, networks))
    return canonical_face(parse_scan(data, kind, NAME), NAME, networks)
