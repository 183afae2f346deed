"""The people that detectors are trained, calibrated and tested on, and their simulation. None is in two splits."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from tqdm import tqdm

from facegate.simulator.head import DEFAULT_HEAD
from facegate.simulator.people import Person, Population, portraits_by_person
from facegate_export.data.cache import cached, fingerprint, keyed
from facegate_export.morph.generate.captures import Scanner, at_kiosk
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D

Split = Literal["training", "calibration", "test"]
SPLITS: tuple[Split, ...] = ("training", "calibration", "test")
SIMULATED: dict[Split, int] = {"training": 960, "calibration": 240}
KINDS_OF_PERSON = 6
SCANS_A_PERSON = 3
NEAR_MEAN = 0.5**0.5  # the mean of two people lies this share of one person's distance from the mean face


def split_of(portrait: int) -> Split:
    return "test" if portrait % 4 == 0 else "calibration" if portrait % 8 == 1 else "training"


class Cohort:
    """Given photographs, two people in three wear one; the others are painted. Heads come from both models."""

    def __init__(self, split: Split, seed: int, photos: Path | None, head: Path | None) -> None:
        self.seed = (seed * len(SPLITS) + SPLITS.index(split) + 1) * 10**6
        self.key = repr((self.seed, fingerprint(photos), fingerprint(head)))
        pictures: list[Path] = []
        for number, own in enumerate(portraits_by_person(photos).values() if photos else []):
            if split_of(number) == split:
                pictures += own if split == "training" else own[:1]
        painted = [Population(model) for model in (DEFAULT_HEAD, head or DEFAULT_HEAD)]
        pictured = [Population(model, pictures or None) for model in (DEFAULT_HEAD, head or DEFAULT_HEAD)]
        self._populations = [pictured[1], pictured[1], painted[0], pictured[1], pictured[0], painted[1]]

    def person(self, number: int, spread: float = 1.0) -> Person:
        turn, kind = divmod(number, KINDS_OF_PERSON)
        # Consecutive seeds in each population, so that every photograph is used in turn.
        return self._populations[kind].person(self.seed + kind * 100_003 + turn, spread=spread)


@dataclass(frozen=True)
class CapturedPerson:
    """One person's captures."""

    name: str
    """The same for all who wear one person's photograph."""
    head: int
    """Which of the cohort's kinds of person this is."""
    scans: list[Face3D]
    live: Face3D
    """At a kiosk or, for a real person, one of the scans."""


def counted(people: list[CapturedPerson]) -> str:
    return f"{len(people)} people ({sum(len(person.scans) for person in people)} scans)"


@dataclass(frozen=True)
class People:
    training: list[CapturedPerson]
    calibration: list[CapturedPerson]
    test: list[CapturedPerson]
    """Empty if simulated, since each test draws its own."""
    key: str
    """Changes whenever the people would."""
    real: bool
    photos: Path | None = None
    """The photographs that simulated people wear."""

    def __str__(self) -> str:
        kind = "real scans" if self.real else "simulation"
        parts = f"{kind}: {counted(self.training)} to train, {counted(self.calibration)} to calibrate"
        return f"{parts}, {counted(self.test)} kept for testing" if self.test else parts


def capture_people(
    cohort: Cohort, count: int, label: str, frames: int = 15, every: int = 2
) -> Iterator[CapturedPerson]:
    """One person in four is drawn as near the mean face as morphs are, so that being average is no sign of one."""
    networks = face_networks(Engine())
    for number in tqdm(range(count), label, unit="person", disable=None):
        rng = np.random.default_rng([cohort.seed, number])
        person = cohort.person(number, NEAR_MEAN if rng.random() < 0.25 else 1)
        scanner = Scanner(person, networks)
        scans = [scan for _ in range(SCANS_A_PERSON) if (scan := scanner.scan(rng))]
        live = at_kiosk(person, cohort.seed + number, int(rng.integers(1, frames + 1)), every)
        if live and len(scans) == SCANS_A_PERSON:
            yield CapturedPerson(person.name, number % KINDS_OF_PERSON, scans, live)


Captures = tuple[str, int, list[Face3D]]
"""A person's name and kind, and the same number of faces as everyone else."""


def packed(faces: list[Face3D]) -> dict[str, Array]:
    blank = np.zeros((*faces[0].z_mm.shape, 3), np.uint8)
    return {
        "color": np.array([blank if face.color is None else face.color for face in faces]),
        "has_color": np.array([face.color is not None for face in faces]),
        "z_mm": np.array([face.z_mm for face in faces]),
        "landmarks_mm": np.array([face.landmarks_mm for face in faces]),
    }


def unpacked(saved: Mapping[str, Array]) -> list[Face3D]:
    columns = zip(saved["has_color"], saved["color"], saved["z_mm"], saved["landmarks_mm"], strict=True)
    return [Face3D(color if has_color else None, z_mm, marks) for has_color, color, z_mm, marks in columns]


def cached_faces(path: Path, make: Callable[[], Iterable[Captures]]) -> list[Captures]:
    def arrays() -> dict[str, Array]:
        if not (made := list(make())):
            raise InputError("no person gave a whole set of faces; check their scans with `facegate morph score`")
        names, kinds, groups = zip(*made, strict=True)
        return packed([face for group in groups for face in group]) | {"name": np.array(names), "head": np.array(kinds)}

    saved = cached(path.with_suffix(".npz"), arrays)
    faces = unpacked(saved)
    each = len(faces) // len(saved["name"])
    return [
        (str(name), int(saved["head"][n]), faces[n * each : (n + 1) * each]) for n, name in enumerate(saved["name"])
    ]


def cached_people(path: Path, make: Callable[[], Iterable[CapturedPerson]]) -> list[CapturedPerson]:
    found = cached_faces(path, lambda: ((one.name, one.head, [*one.scans, one.live]) for one in make()))
    return [CapturedPerson(name, kind, faces[:-1], faces[-1]) for name, kind, faces in found]


def simulated_people(cache: Path, *, seed: int, photos: Path | None, head: Path | None, size: float) -> People:
    """Size 1 gives those of the shipped model."""

    def captured(split: Split) -> tuple[list[CapturedPerson], str]:
        cohort, count = Cohort(split, seed, photos, head), max(round(SIMULATED[split] * size**1.2), 6)
        path = keyed(cache, split, cohort.key, count)
        return cached_people(path, lambda: capture_people(cohort, count, split)), path.name

    (training, first), (calibration, second) = map(captured, SIMULATED)
    return People(training, calibration, [], first + second, real=False, photos=photos)
