"""Bona fide faces and morphs for training, which differ in nothing but whether two people were blended."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from facegate.scans.drawing import frontal_view
from facegate_export.morph.generate.blending import ALL_KEYPOINTS, keypoint_morph
from facegate_export.morph.generate.captures import as_cloud, restyled
from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_models.face.landmarks import SIXTY_EIGHT
from facegate_models.geometry.fits import UNMOVED
from facegate_models.morph.face import Face3D


@dataclass(frozen=True)
class Sample:
    face: Face3D
    is_morph: bool
    person: str
    """For a morph, the first of the two."""


def partner(person: CapturedPerson, others: list[CapturedPerson], rng: np.random.Generator) -> CapturedPerson:
    """Someone else, and mostly of the same kind, since a morph of unlike people deceives nobody."""
    for index in rng.permutation(len(others)):
        other = others[int(index)]
        if other.name != person.name and (other.head == person.head or rng.random() < 0.05):
            return other
    return next(other for other in others if other.name != person.name)


def varied_morph(first: Face3D, second: Face3D, rng: np.random.Generator) -> Face3D:
    """Algorithm 1 as different programs run it: with more or fewer landmarks, found more or less exactly."""
    keypoints = ALL_KEYPOINTS if rng.random() < 0.55 else SIXTY_EIGHT
    error_mm = rng.uniform(0, 0.15 if keypoints is ALL_KEYPOINTS else 0.6)
    second = replace(second, landmarks_mm=second.landmarks_mm + rng.normal(0, error_mm, (468, 2)))
    return keypoint_morph(first, second, 0.5 if rng.random() < 0.6 else rng.uniform(0.35, 0.65), keypoints)


def resampled(face: Face3D, rng: np.random.Generator) -> Face3D:
    """The face as it comes back from a file of 20,000 to 120,000 points."""
    cloud = as_cloud(face, int(np.exp(rng.uniform(np.log(20_000), np.log(120_000)))), rng)
    return Face3D(*frontal_view(cloud, UNMOVED, face.step_mm), face.landmarks_mm)


def samples(
    people: list[CapturedPerson], count: int, rng: np.random.Generator, control: bool = True, restyle: float = 0.0
) -> Iterator[Sample]:
    """Morphs and bona fide faces in turn. `restyle` is the share of people who get another skin first.

    With the control, half of the bona fide faces are one person's two captures, put through the same morphing.
    """

    def captures(person: CapturedPerson, at_kiosk: bool) -> Iterator[Face3D]:
        style = int(rng.integers(2**32)) if rng.random() < restyle else None
        for face in [person.live] * at_kiosk + [person.scans[index] for index in rng.permutation(len(person.scans))]:
            yield face if style is None else restyled(face, style)

    for number in range(count):
        person, is_morph, at_kiosk = people[number // 2 % len(people)], number % 2 == 1, rng.random() < 0.08
        face = next(own := captures(person, at_kiosk))
        if is_morph:
            second = next(captures(partner(person, people, rng), at_kiosk))
            face = varied_morph(face, replace(second, color=None) if rng.random() < 0.05 else second, rng)
        elif control and rng.random() < 0.5 and not at_kiosk:
            face = varied_morph(face, next(own), rng)
        if rng.random() < 0.3:
            face = resampled(face, rng)
        elif face.color is not None and not at_kiosk:
            face = replace(face, color=face.color * face.known[..., None])
        yield Sample(face, is_morph, person.name)
