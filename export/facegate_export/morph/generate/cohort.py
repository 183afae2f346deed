"""The simulated people that detectors are trained, calibrated and tested on. No person is in two splits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from tqdm import tqdm

from facegate.simulator.head import DEFAULT_HEAD
from facegate.simulator.people import Person, Population, portraits
from facegate_export.data.cache import cached
from facegate_export.morph.generate.captures import Scanner, at_kiosk
from facegate_models.engine import Engine
from facegate_models.face.networks import face_networks
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D

Split = Literal["training", "calibration", "test"]
SPLITS: tuple[Split, ...] = ("training", "calibration", "test")
KINDS_OF_PERSON = 6
SCANS_A_PERSON = 3
NEAR_MEAN = 0.5**0.5  # the mean of two people lies this share of one person's distance from the mean face


def split_of(portrait: int) -> Split:
    return "test" if portrait % 4 == 0 else "calibration" if portrait % 8 == 1 else "training"


class Cohort:
    """Given photographs, two people in three wear one; the others are painted. Heads come from both models."""

    def __init__(self, split: Split, seed: int, photos: Path | None, head: Path | None) -> None:
        self.seed = (seed * len(SPLITS) + SPLITS.index(split) + 1) * 10**6
        pictures: list[Path] = []
        for number, portrait in enumerate(portraits(photos) if photos else []):
            if split_of(number) == split:
                who = portrait.stem.split("_")[0]
                others = (path for path in portrait.parent.iterdir() if path.stem.split("_")[0] == who)
                pictures += sorted(others) if split == "training" else [portrait]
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
        live = at_kiosk(person, cohort.seed + number, networks, int(rng.integers(1, frames + 1)), every)
        if live and len(scans) == SCANS_A_PERSON:
            yield CapturedPerson(person.name, number % KINDS_OF_PERSON, scans, live)


Captures = tuple[str, int, list[Face3D]]
"""A person's name and kind, and the same number of faces as everyone else."""


def cached_faces(path: Path, make: Callable[[], Iterable[Captures]]) -> list[Captures]:
    def packed() -> dict[str, Array]:
        names, kinds, groups = zip(*make(), strict=True)
        faces = [face for group in groups for face in group]
        arrays = {name: np.array([getattr(face, name) for face in faces]) for name in ("color", "z_mm", "landmarks_mm")}
        return arrays | {"name": np.array(names), "head": np.array(kinds)}

    saved = cached(path, packed)
    faces = [Face3D(*parts) for parts in zip(saved["color"], saved["z_mm"], saved["landmarks_mm"], strict=True)]
    each = len(faces) // len(saved["name"])
    return [
        (str(name), int(saved["head"][n]), faces[n * each : (n + 1) * each]) for n, name in enumerate(saved["name"])
    ]


def cached_people(path: Path, make: Callable[[], Iterable[CapturedPerson]]) -> list[CapturedPerson]:
    found = cached_faces(path, lambda: ((one.name, one.head, [*one.scans, one.live]) for one in make()))
    return [CapturedPerson(name, kind, faces[:-1], faces[-1]) for name, kind, faces in found]
