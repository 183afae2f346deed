"""Bona fide faces and morphs for training, which differ in nothing but whether two people were blended."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from facegate.scans.drawing import frontal_view
from facegate_export.morph.blending import ALL_KEYPOINTS, keypoint_morph
from facegate_export.morph.captures import as_cloud
from facegate_export.morph.cohort import Sitting
from facegate_models.face.landmarks import SIXTY_EIGHT
from facegate_models.morph.face import UNMOVED, Face3D


@dataclass(frozen=True)
class Sample:
    face: Face3D
    is_morph: bool
    sitting: Sitting
    """The person, or the first of the two."""


def partner(sitting: Sitting, others: list[Sitting], rng: np.random.Generator) -> Sitting:
    """Someone else, and mostly of the same kind, since a morph of unlike people deceives nobody."""
    for index in rng.permutation(len(others)):
        other = others[index]
        if other.name != sitting.name and (other.head == sitting.head or rng.random() < 0.05):
            return other
    return next(other for other in others if other.name != sitting.name)


def varied_morph(first: Face3D, second: Face3D, rng: np.random.Generator) -> Face3D:
    """Algorithm 1 as different programs run it: with more or fewer landmarks, found more or less exactly."""
    keypoints = ALL_KEYPOINTS if rng.random() < 0.55 else SIXTY_EIGHT
    error_mm = rng.uniform(0, 0.15 if keypoints is ALL_KEYPOINTS else 0.6)
    second = replace(second, landmarks_mm=second.landmarks_mm + rng.normal(0, error_mm, (468, 2)))
    return keypoint_morph(first, second, 0.5 if rng.random() < 0.6 else rng.uniform(0.35, 0.65), keypoints)


def resampled(face: Face3D, rng: np.random.Generator) -> Face3D:
    """The face as it comes back from a file of 12,000 to 120,000 points."""
    cloud = as_cloud(face, int(np.exp(rng.uniform(np.log(12_000), np.log(120_000)))), rng)
    return Face3D(*frontal_view(cloud, UNMOVED, face.step_mm), face.landmarks_mm)


def samples(sittings: list[Sitting], count: int, rng: np.random.Generator, control: bool = True) -> Iterator[Sample]:
    """Morphs and bona fide faces in turn.

    With the control, half of the bona fide faces are one person's two captures, put through the same morphing.
    """
    for number in range(count):
        sitting, is_morph = sittings[number // 2 % len(sittings)], number % 2 == 1
        at_kiosk = rng.random() < 0.08
        first, second = (sitting.scans[index] for index in rng.permutation(len(sitting.scans))[:2])
        face = sitting.live if at_kiosk else first
        if is_morph:
            other = partner(sitting, sittings, rng)
            second = other.live if at_kiosk else other.scans[rng.integers(len(other.scans))]
            face = varied_morph(face, replace(second, color=None) if rng.random() < 0.04 else second, rng)
        elif control and rng.random() < 0.5:
            face = varied_morph(face, second, rng)
        if rng.random() < 0.25:
            face = resampled(face, rng)
        elif face.color is not None and not at_kiosk:
            face = replace(face, color=face.color * face.known[..., None])
        yield Sample(face, is_morph, sitting)
