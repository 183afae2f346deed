"""The scan or portrait in a traveller's document, made ready for comparison with the person at the gate."""

from dataclasses import dataclass
from pathlib import Path

from facegate.scans.canonical import canonical_face
from facegate.scans.faces import NAME, face_in
from facegate.scans.portraits import MAX_PORTRAIT_BYTES, PORTRAIT_KINDS, is_portrait, parse_portrait
from facegate.scans.reading import load_scan
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.networks import FaceNetworks
from facegate_models.face.portrait import Portrait, find_portrait
from facegate_models.morph.face import Face3D
from facegate_models.morph.scorer import Features, MorphScorer

MAGIC_BYTES = 64


@dataclass(frozen=True)
class Reference:
    face: Face3D | None
    """None while it is awaited."""
    score: float | None
    """The morph score of the reference by itself."""
    features: Features | None = None

    @classmethod
    def awaited(cls) -> "Reference":
        """Stands for one that is still being read. A pass waits for the real one, until the deadline."""
        return cls(None, None)

    @property
    def pending(self) -> bool:
        return self.face is None

    @classmethod
    def of(cls, face: Face3D, name: str, bundle: Bundle) -> "Reference":
        check_scorable(face, name, scorer := MorphScorer(bundle))
        return cls(face, scorer.single(face, features := scorer.features(face)), features)


def check_scorable(face: Face3D, name: str, scorer: MorphScorer) -> None:
    if face.flat and not scorer.sees_color(face):
        raise InputError(f"{name}: is a portrait, but this bundle has only a network for shape; send a scan")


def load_reference(data: bytes, kind: str, bundle: Bundle) -> Reference:
    """From the bytes of a portrait, or of a "ply", "obj" or "glb" scan. Raises InputError if they hold no face."""
    return Reference.of(face_in(data, kind, bundle.face), NAME, bundle)


def read_reference(path: Path, bundle: Bundle) -> Reference:
    """Like `load_reference`, and also reads the texture files that a scan names."""
    networks = bundle.face
    portrait = read_portrait(path, networks)
    face = Face3D.of(portrait) if portrait else canonical_face(load_scan(path), str(path), networks)
    return Reference.of(face, str(path), bundle)


def read_portrait(path: Path, networks: FaceNetworks) -> Portrait | None:
    """None if neither the file's name nor its content is a picture's."""
    named = path.suffix[1:].lower() in PORTRAIT_KINDS
    if not path.is_file():
        raise InputError(f"{path}: no such {'portrait' if named else 'scan'}")
    try:
        with path.open("rb") as file:
            if not (is_portrait(data := file.read(MAGIC_BYTES)) or named):
                return None
            data += file.read(MAX_PORTRAIT_BYTES)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return find_portrait(parse_portrait(data, str(path)), str(path), networks)
