"""What detectors are tested on: for each unseen person, every kind of scan that could claim to be them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from facegate.scans.canonical import canonical_face
from facegate.scans.scan import Scan
from facegate_export.data.cache import keyed
from facegate_export.morph.generate.captures import Scanner, as_cloud, at_kiosk
from facegate_export.morph.generate.cohort import (
    KINDS_OF_PERSON,
    NEAR_MEAN,
    CapturedPerson,
    Captures,
    Cohort,
    cached_faces,
    counted,
)
from facegate_export.morph.generate.making import finished_morph
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.morph.face import Face3D

KINDS = ("plain", "self_morph", "near_mean", "morph", "unseen_morph", "stranger", "live")
REAL_KINDS = tuple(kind for kind in KINDS if kind != "near_mean")
POINTS = (36_000, 120_000)  # the range of the paper's scans
FRAMES, EVERY = 75, 5  # as at the gate
ENOUGH_TRIALS = 400  # past this many, a person's further scans are not made references; each trial takes 2 MB


@dataclass(frozen=True)
class Trial:
    person: str
    faces: dict[str, Face3D]
    """By kind. The morphs are of this person and the stranger; `near_mean` is someone as average as a morph."""
    live_in_self_morph: bool = False

    def reference(self, kind: str) -> Face3D:
        """What is compared with the live face. A self-morph that holds that very scan would match it too easily."""
        return self.faces["plain" if kind == "self_morph" and self.live_in_self_morph else kind]


@dataclass(frozen=True)
class Trials:
    each: list[Trial]
    real: bool
    summary: str
    """Who was tested, with counts."""


def simulated_trials(count: int, photos: Path | None, head: Path | None, cache: Path) -> Trials:
    """People who fail any capture are left out, so there may be fewer than `count`."""
    cohort = Cohort("test", 0, photos, head)
    found = cached_faces(keyed(cache, "trials", cohort.key, count), lambda: _simulated(cohort, count))
    each = [Trial(who, dict(zip(KINDS, faces, strict=True))) for who, _, faces in found]
    return Trials(each, False, f"{len(each)} simulated people")


def real_trials(people: list[CapturedPerson], key: str, cache: Path) -> Trials:
    """Each scan in turn is the reference, and the person's next scan is the live face."""
    scans = {person.name: len(person.scans) for person in people}
    turns = max(ENOUGH_TRIALS // len(people), 1)
    found = cached_faces(keyed(cache, "trials", key, list(scans)), lambda: _scanned(people, turns))
    each = [Trial(who, dict(zip(REAL_KINDS, faces, strict=True)), scans[who] < 3) for who, _, faces in found]
    summary = f"real scans of {counted(people)}, in {len(each)} trials"
    if lost := sum(min(count, turns) for count in scans.values()) - len(each):
        summary += f" ({lost} more were dropped, since no face was found in a morph or a resampled scan)"
    return Trials(each, True, summary)


def _simulated(cohort: Cohort, count: int) -> Iterator[Captures]:
    networks = face_networks(Engine())
    earlier: dict[int, tuple[str, Face3D, Face3D]] = {}
    for number in tqdm(range(count + KINDS_OF_PERSON), "test people", unit="person", disable=None):
        rng, kind = np.random.default_rng([cohort.seed, number]), number % KINDS_OF_PERSON
        scanner = Scanner(person := cohort.person(number), networks)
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
            live = at_kiosk(person, cohort.seed + number, FRAMES, EVERY)
            if average and live:
                made = [finished_morph(first, second), average, *_morphs(first, partner)]
                yield person.name, kind, [plain, *(_through_a_file(face, rng) for face in made), stranger, live]
        except InputError:
            continue


def _scanned(people: list[CapturedPerson], turns: int) -> Iterator[Captures]:
    """The partner differs at each turn. Their scan has the same place in its folder, and so the same expression."""
    for number, person in enumerate(tqdm(people, "test people", unit="person", disable=None)):
        for turn in range(min(len(person.scans), turns)):
            first, live, *others = person.scans[turn:] + person.scans[:turn]
            partner = people[(number + 1 + turn % (len(people) - 1)) % len(people)]
            stranger, rng = partner.scans[turn % len(partner.scans)], np.random.default_rng([number, turn])
            try:
                made = [first, finished_morph(first, [*others, live][0]), *_morphs(first, stranger)]
                yield person.name, 0, [*(_through_a_file(face, rng) for face in made), stranger, live]
            except InputError:
                continue


def _morphs(first: Face3D, second: Face3D) -> list[Face3D]:
    return [finished_morph(first, second, method=method) for method in ("keypoints", "flow")]


def _through_a_file(face: Face3D, rng: np.random.Generator) -> Face3D:
    """As a cloud in some other unit and pose, in which the face must be found again."""
    cloud = as_cloud(face, int(rng.integers(*POINTS) / face.known.mean()), rng)
    points = cloud.points @ cv2.Rodrigues(rng.normal(0, 0.15, 3))[0] * 10 ** rng.uniform(-3, 1)
    found = canonical_face(Scan(points, cloud.colors), "a resampled scan", face_networks(Engine()))
    if found.color is None and face.color is not None:
        raise InputError("a resampled scan lost its colour")
    return found
