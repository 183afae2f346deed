"""Unseen simulated people, each with every kind of scan that a detector is judged on."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from facegate.scans.canonical import canonical_face
from facegate.scans.scan import Scan
from facegate_export.morph.captures import Scanner, as_cloud, at_kiosk
from facegate_export.morph.cohort import KINDS_OF_PERSON, NEAR_MEAN, Cohort, cached_faces
from facegate_export.morph.making import finished_morph
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.morph.face import Face3D

KINDS = ("plain", "self_morph", "near_mean", "morph", "unseen_morph", "stranger", "live")
POINTS = (36_000, 120_000)  # the range of the paper's scans
FRAMES, EVERY = 75, 5  # as at the gate


@dataclass(frozen=True)
class Trial:
    pictured: bool
    """Whether the skin is from a photograph of a real person."""
    faces: dict[str, Face3D]
    """By KINDS. The morphs are of this person and the stranger; `near_mean` is someone as average as a morph."""


def trials(count: int, photos: Path | None, head: Path | None, cache: Path) -> list[Trial]:
    """People who fail any capture are left out, so there may be fewer than `count`."""
    name = f"trials-{count}-{photos and photos.name}-{head and head.stem}.npz"
    found = cached_faces(cache / name, lambda: _captured(Cohort("test", 0, photos, head), count))
    return [Trial(who.startswith("photo"), dict(zip(KINDS, faces, strict=True))) for who, _, faces in found]


def _captured(cohort: Cohort, count: int) -> Iterator[tuple[str, int, list[Face3D]]]:
    networks = face_networks(Engine())
    earlier: dict[int, tuple[str, Face3D, Face3D]] = {}
    for number in tqdm(range(count + KINDS_OF_PERSON), "test people", unit="person", disable=None):
        rng, person, kind = (
            np.random.default_rng([cohort.seed, number]),
            cohort.person(number),
            number % KINDS_OF_PERSON,
        )
        scanner = Scanner(person, networks)
        first, second = scanner.scan(rng), scanner.scan(rng)
        if first is None or second is None:
            continue
        try:
            plain = _through_a_file(first, rng)
            name, partner, stranger = earlier.get(kind, (person.name, first, plain))
            earlier[kind] = person.name, first, plain
            if name == person.name:
                continue
            average = Scanner(cohort.person(number + KINDS_OF_PERSON * count, NEAR_MEAN), networks).scan(rng)
            live = at_kiosk(person, cohort.seed + number, networks, FRAMES, EVERY)
            if average and live:
                morphs = [finished_morph(first, partner, method=method) for method in ("keypoints", "flow")]
                scans = [_through_a_file(face, rng) for face in (finished_morph(first, second), average, *morphs)]
                yield person.name, kind, [plain, *scans, stranger, live]
        except InputError:
            continue


def _through_a_file(face: Face3D, rng: np.random.Generator) -> Face3D:
    """As a cloud in some other unit and pose, in which the face must be found again."""
    cloud = as_cloud(face, int(rng.integers(*POINTS) / face.known.mean()), rng)
    points = cloud.points @ cv2.Rodrigues(rng.normal(0, 0.15, 3))[0] * 10 ** rng.uniform(-3, 1)
    if (found := canonical_face(Scan(points, cloud.colors), "a simulated scan", face_networks(Engine()))).color is None:
        raise InputError("a simulated scan lost its colour")
    return found
