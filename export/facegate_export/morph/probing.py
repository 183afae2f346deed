"""Runs matchers over a batch of morphs and their contributors' other scans."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from facegate.scans.canonical import canonical_face
from facegate.scans.reading import read_scan
from facegate_export.morph.folders import people_in
from facegate_export.morph.making import LIST, LIST_COLUMNS
from facegate_export.morph.matchers import Matcher
from facegate_export.tables import read_rows
from facegate_models.arrays import Array
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks

MOST_IMPOSTORS = 200_000  # 200 false matches at an FMR of 0.1%; all pairs would grow with the square of the scans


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
