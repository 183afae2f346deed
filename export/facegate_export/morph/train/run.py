"""Trains the three morph networks of a bundle."""

import json
from pathlib import Path

import numpy as np
import torch

from facegate_export.morph.generate.captures import with_fixed_errors
from facegate_export.morph.generate.cohort import CapturedPerson, Cohort, Split, cached_people, capture_people
from facegate_export.morph.generate.samples import samples
from facegate_export.morph.networks.heads import Detector
from facegate_export.morph.train.backbones import pretrain
from facegate_export.morph.train.differential import train_differential
from facegate_export.morph.train.texture import train_texture
from facegate_export.training.trainer import calibrated_svm, features
from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.morph.inputs import cloud

FORMAT = 1
FOLDER, RESULT = "morph", "morph.pt"
PEOPLE: dict[Split, int] = {"training": 960, "calibration": 240}
SHAPE_SAMPLES = 1600
SHAPE_COST = 1e-4
SHAPE_ODDS = 1 / 10  # shape alone is weak evidence, which must not raise an alarm


def train_morph(
    run: Path, *, seed: int, photos: Path | None, head: Path | None, size: float, resnet: Path | None = None
) -> None:
    """Works in the run's FOLDER, and goes on from its last step if called again. Size 1 is the shipped model."""
    run /= FOLDER
    training, calibration = people_of(run, seed=seed, photos=photos, head=head, size=size)
    torch.manual_seed(seed)
    texture = train_texture(run, training, calibration, resnet, seed, size)
    differential = train_differential(run, training, calibration, texture, seed, size)

    def seen(people: list[CapturedPerson], count: int) -> tuple[Array, Array]:
        clouds, labels = shape_samples(people, count, seed)
        return features(pointnet, clouds), labels

    pointnet, count = pretrain("pointnet", training, run, seed, size), max(round(SHAPE_SAMPLES * size), 24)
    shape = Detector(
        pointnet, *calibrated_svm(seen(training, count), seen(calibration, count // 2), SHAPE_COST, SHAPE_ODDS)
    )
    networks = {"texture": texture, "shape": shape, "differential": differential}
    torch.save({"format": FORMAT} | {name: network.state_dict() for name, network in networks.items()}, run / RESULT)


def people_of(
    run: Path, *, seed: int, photos: Path | None, head: Path | None, size: float
) -> list[list[CapturedPerson]]:
    """The training and calibration people of a run, which are kept in its folder."""
    run.mkdir(parents=True, exist_ok=True)
    settings = json.dumps({"seed": seed, "size": size, "photos": photos and photos.name, "head": head and head.name})
    path = run / "settings.json"
    if path.exists() and path.read_text(encoding="utf-8") != settings:
        raise InputError(f"{run}: was begun with {path.read_text(encoding='utf-8')}; repeat those or name a new folder")
    path.write_text(settings, encoding="utf-8")

    def people(split: Split) -> list[CapturedPerson]:
        count = max(round(PEOPLE[split] * size**1.2), 6)
        return cached_people(
            run / f"{split}.npz", lambda: capture_people(Cohort(split, seed, photos, head), count, split)
        )

    return [people(split) for split in PEOPLE]


def shape_samples(people: list[CapturedPerson], count: int, seed: int, control: bool = True) -> tuple[Array, Array]:
    """Clouds and their labels. With the control, both kinds also get a depth camera's errors, half of the time."""
    rng, clouds, labels = np.random.default_rng(seed), [], []
    for one in samples(people, count, rng, control):
        clouds.append(cloud(with_fixed_errors(one.face, rng) if control and rng.random() < 0.5 else one.face))
        labels.append(one.is_morph)
    return np.array(clouds), np.array(labels)
