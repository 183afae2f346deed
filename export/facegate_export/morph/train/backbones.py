"""The shape networks by name, what each takes, and their training to tell people apart."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from facegate_export.data.cache import keyed
from facegate_export.morph.generate.cohort import CapturedPerson, People
from facegate_export.morph.networks.examples import RELIEF, shape_example
from facegate_export.morph.networks.pictures import Led3D, SimpleView
from facegate_export.morph.networks.points import PointNet, PointNetPlusPlus
from facegate_export.training.trainer import descend
from facegate_models.morph.face import Face3D

Backbone = PointNet | PointNetPlusPlus | SimpleView | Led3D
PEOPLE_A_BATCH = 12
TEMPERATURE = 0.1


@dataclass(frozen=True)
class Design:
    build: Callable[[float], Backbone]
    takes: str
    narrow: float
    """The width for simulated people, so that it takes minutes on one core."""
    steps: int
    first_layer: tuple[str, int]
    """The name of one weight, and its size at full width, from which a checkpoint's width follows."""
    wide_batch: int = PEOPLE_A_BATCH
    """People in a batch at full width, so that it needs under 3 GB."""


DESIGNS = {
    "pointnet": Design(PointNet, "points", 0.25, 500, ("first.0.weight", 64)),
    "pointnet-transform": Design(partial(PointNet, transform=True), "points", 0.25, 500, ("first.0.weight", 64)),
    "pointnet++": Design(PointNetPlusPlus, "points", 0.125, 160, ("fine.layers.0.0.weight", 32), 3),
    "simpleview": Design(SimpleView, "views", 0.25, 50, ("resnet.0.0.weight", 16), 6),
    "led3d": Design(Led3D, RELIEF, 0.25, 800, ("blocks.0.0.weight", 32)),
}


@dataclass(frozen=True)
class Pretraining:
    """Stands in for ModelNet40: two captures of one person must lie nearer each other than anyone else's."""

    people: People
    cache: Path
    seed: int
    size: float
    chosen_width: float | None

    def width(self, name: str) -> float:
        return self.chosen_width or (1.0 if self.people.real else DESIGNS[name].narrow)

    def network(self, name: str) -> Backbone:
        design, width, people = DESIGNS[name], self.width(name), self.people.training
        torch.manual_seed(self.seed)
        network, batch = design.build(width), min(round(design.wide_batch / width), PEOPLE_A_BATCH)

        def loss(rng: np.random.Generator) -> Tensor:
            faces = [face for index in rng.permutation(len(people))[:batch] for face in _pair(people[index], rng)]
            examples = torch.from_numpy(np.array([shape_example(face, design.takes) for face in faces]))
            # bfloat16 would round a point's place to a third of a millimetre.
            with torch.autocast("cpu", enabled=torch.is_autocast_enabled("cpu") and design.takes == RELIEF):
                embedded = nn.functional.normalize(network.embed(examples).float())
            alike = (embedded @ embedded.T).float() / TEMPERATURE - 1e4 * torch.eye(len(faces))
            return nn.functional.cross_entropy(alike, torch.arange(len(faces)) ^ 1)

        steps = max(round(design.steps * self.size**1.4), 1)
        state = keyed(self.cache, name, self.people.key, self.seed, steps, width).with_suffix(".pt")
        descend(network, loss, steps, 3e-3, self.seed, state)
        return network


def _pair(person: CapturedPerson, rng: np.random.Generator) -> list[Face3D]:
    """Two different captures. A kiosk's is drawn a third as often as a scan."""
    captures = [*person.scans, person.live]
    odds = np.array([3] * len(person.scans) + [person.live not in person.scans])
    return [captures[which] for which in rng.choice(len(captures), 2, replace=False, p=odds / odds.sum())]
