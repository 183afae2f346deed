"""Face matchers, and their scores over a batch of morphs. Each gives an embedding; nearer is more alike."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from facegate.scans.canonical import canonical_face
from facegate_export.data.scans import people_in, read_scan
from facegate_export.data.tables import read_rows
from facegate_export.morph.generate.making import LIST, LIST_COLUMNS
from facegate_export.morph.networks.examples import RELIEF, shape_example
from facegate_export.morph.networks.onnx_files import input_of
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.embedding import Embedder, MatcherInput, PixelRange
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D

Matcher = Callable[[Face3D], Array | None]
"""Gives None for a face that lacks what the matcher looks at."""

FOLDER = Path(__file__).with_name("trained")
OWN_MATCHERS = {"led3d": RELIEF, "pointnet++": "points"}

MOST_IMPOSTORS = 200_000  # 200 false matches at an FMR of 0.1%; all pairs would grow with the square of the scans


def load_matcher(name: str, pixel_range: PixelRange = "0..255") -> Matcher:
    """One of OWN_MATCHERS, or the path of a 2D face embedding in ONNX."""
    if name not in OWN_MATCHERS:
        return _picture_matcher(Path(name), pixel_range)
    network, takes = Engine().load(FOLDER / f"{name}.onnx"), OWN_MATCHERS[name]

    def embed(face: Face3D) -> Array:
        embedding = network({takes: np.ascontiguousarray(shape_example(face, takes)[None])})[0].ravel()
        unit: Array = embedding / np.linalg.norm(embedding)
        return unit

    return embed


def matcher_input(path: Path, pixels: PixelRange) -> MatcherInput:
    """What an operator's 2D face embedding in ONNX takes."""
    if not path.is_file():
        raise InputError(f"{path}: no such matcher; name an ONNX file, or one of {', '.join(OWN_MATCHERS)}")
    name, shape = input_of(path)
    side = shape[2] if len(shape) == 4 else None
    if side is None or not 32 <= side <= 1024 or shape[1:] not in ([3, side, side], [side, side, 3]):
        raise InputError(f"{path}: takes {shape}, but a 2D matcher takes square RGB pictures of a fixed size")
    return MatcherInput(name=name, side_px=side, planar=shape[1] == 3, pixels=pixels, unit=True)


def _picture_matcher(path: Path, pixels: PixelRange) -> Matcher:
    takes = matcher_input(path, pixels)
    embedder = Embedder(Engine().load(path), takes)
    return lambda face: next((embedder.whole(one.color, one.landmarks) for one in face.pictures()), None)


def matcher_scores(morphs: Path, people: Path, matchers: dict[str, Matcher]) -> Iterator[tuple[str, str, str, float]]:
    """Rows of a score file, with cosine similarities. A scan that went into a morph is never its probe."""
    scans = {name: [scan.resolve() for scan in own] for name, own in people_in(people).items()}
    owner = {scan: name for name, own in scans.items() for scan in own}
    probes: dict[Path, list[Path]] = {}
    for line, row in read_rows(morphs / LIST, LIST_COLUMNS):
        morph = morphs / row["morph"]
        for source in ((morphs / row[column]).resolve() for column in LIST_COLUMNS[1:]):
            if source not in owner:
                raise InputError(f"{morphs / LIST}, line {line}: {source} is not among the scans in {people}")
            if len(scans[owner[source]]) < 2:
                raise InputError(f"{source}: is that person's only scan, and a probe must be another capture")
            probes.setdefault(morph, []).extend(scan for scan in scans[owner[source]] if scan != source)

    embeddings: dict[str, dict[Path, Array]] = {name: {} for name in matchers}
    for path in tqdm([*owner, *probes], "embedding", unit="scan", disable=None):
        face = canonical_face(read_scan(path), str(path), face_networks(Engine()))
        for name, matcher in matchers.items():
            if (embedding := matcher(face)) is None:
                raise InputError(f"{path}: has no colour, which the matcher {name} needs")
            embeddings[name][path] = embedding

    paths, impostors = list(owner), impostor_pairs(list(owner.values()))
    for name, of in embeddings.items():
        for morph, others in probes.items():
            yield from ((name, morph.name, owner[probe], float(of[morph] @ of[probe])) for probe in others)
        yield from ((name, "", "", float(of[paths[a]] @ of[paths[b]])) for a, b in impostors)


def impostor_pairs(owners: list[str]) -> Array:
    """Pairs (n, 2) of scans of different people: all of them, or a sample if they are too many."""
    count = len(owners)
    if count * (count - 1) // 2 <= MOST_IMPOSTORS:
        pairs = np.transpose(np.triu_indices(count, 1))
    else:
        pairs = np.random.default_rng(0).integers(count, size=(MOST_IMPOSTORS, 2))
    first, second = np.array(owners)[pairs].T
    different: Array = pairs[first != second]
    return different
