"""Trains the morph networks of a bundle, on simulated people or on real scans."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from facegate.files import atomically
from facegate_export.data.cache import fingerprint, keyed
from facegate_export.morph.generate.captures import with_fixed_errors
from facegate_export.morph.generate.cohort import CapturedPerson, People, counted
from facegate_export.morph.generate.photographed import photographed_people
from facegate_export.morph.generate.samples import Sample, samples
from facegate_export.morph.generate.scanned import MIN_PEOPLE, MIN_SCANS
from facegate_export.morph.train.backbones import Pretraining
from facegate_export.morph.train.texture import train_texture
from facegate_export.training.metrics import equal_error, near_chance
from facegate_export.training.trainer import Detector, calibrated_svm, features
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D
from facegate_models.morph.inputs import cloud, texture, texture_window

FORMAT = 2
FOLDER, RESULT = "morph", "morph.pt"
SHAPE_SAMPLES, CHECKED_SAMPLES = 1600, 400
PHOTOGRAPHED = 2 / 3  # plain photographs for each simulated person
SHAPE_COST = 1e-4
SHAPE_ODDS = 1 / 10  # shape alone is weak evidence, which must not raise an alarm


def train_morph(
    run: Path,
    people: People,
    *,
    seed: int,
    size: float,
    width: float | None,
    resnet: Path | None,
    say: Callable[[str], None],
) -> bool:
    """Writes RESULT in the run's FOLDER, and goes on from its last step if called again. Size 1 is the shipped model.

    Returns False if the network that scores such faces is near chance: the texture network, or without colour the shape
    network. Beside a texture network, a shape network near chance is usual, and is calibrated to stay quiet.
    """
    say(f"Morph networks, on {people}")
    (run / FOLDER).mkdir(parents=True, exist_ok=True)  # so that `export` knows of a training that was stopped
    cache, learnt = run / "cache", {}
    networks: dict[str, Detector] = {}

    def check(name: str, held_out: list[CapturedPerson], example: Callable[[Face3D], Array]) -> None:
        made = list(samples(held_out, max(round(CHECKED_SAMPLES * size), 40), np.random.default_rng([seed, 1])))
        scores = features(networks[name].eval(), (example(one.face) for one in made))[:, 0]
        eer = equal_error(scores, np.array([one.is_morph for one in made]))[0]
        learnt[name] = not near_chance(eer)
        remark = "" if learnt[name] else ", which is near chance"
        say(f"{name} network, on {len(made)} faces made from {counted(held_out)} held out: D-EER {eer:.1%}{remark}")

    training, calibration = _in_color(people.training), _in_color(people.calibration)
    if min(len(training), len(calibration)) >= MIN_PEOPLE:
        torch.manual_seed(seed)
        (folder := keyed(cache, "texture", people.key, seed, size, fingerprint(resnet))).mkdir(exist_ok=True)
        if people.photos:
            training += photographed_people(people.photos, "training", round(PHOTOGRAPHED * len(training)), seed)
            calibration += photographed_people(
                people.photos, "calibration", round(PHOTOGRAPHED * len(calibration)), seed
            )
        networks["texture"] = train_texture(folder, training, calibration, resnet, seed, size)
        check("texture", calibration, lambda face: texture(texture_window(face)))
    else:
        say("No texture network is trained, since too few of the people have scans in colour.")

    def seen(some: list[CapturedPerson], count: int) -> tuple[Array, Array]:
        clouds, labels = zip(
            *((cloud(one.face), one.is_morph) for one in shape_samples(some, count, seed)), strict=True
        )
        return features(pointnet, clouds), np.array(labels)

    pointnet = Pretraining(people, cache, seed, size, width).network("pointnet")
    count = max(round(SHAPE_SAMPLES * size), 24)
    svm = calibrated_svm(seen(people.training, count), seen(people.calibration, count // 2), SHAPE_COST, SHAPE_ODDS)
    networks["shape"] = Detector(pointnet, *svm)
    check("shape", people.calibration, cloud)

    states = {name: network.state_dict() for name, network in networks.items()}
    with atomically(run / FOLDER / RESULT) as draft:
        torch.save({"format": FORMAT, "real": people.real} | states, draft)
    return learnt.get("texture", learnt["shape"])


def _in_color(people: list[CapturedPerson]) -> list[CapturedPerson]:
    found = []
    for person in people:
        if len(scans := [scan for scan in person.scans if scan.color is not None]) >= MIN_SCANS:
            found.append(replace(person, scans=scans, live=scans[1] if person.live.color is None else person.live))
    return found


def shape_samples(people: list[CapturedPerson], count: int, seed: int, control: bool = True) -> Iterator[Sample]:
    """With the control, both kinds also get a depth camera's errors, half of the time."""
    rng = np.random.default_rng(seed)
    for one in samples(people, count, rng, control):
        yield replace(one, face=with_fixed_errors(one.face, rng)) if control and rng.random() < 0.5 else one
