"""The shape networks by name, what each takes, and their training to tell simulated people apart."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_export.morph.networks import RELIEF, shape_example
from facegate_export.morph.networks.pictures import Led3D, SimpleView
from facegate_export.morph.networks.points import PointNet, PointNetPlusPlus
from facegate_export.training.trainer import descend
from facegate_export.training.user_models import read_weights
from facegate_models.errors import InputError

Backbone = PointNet | PointNetPlusPlus | SimpleView | Led3D
PEOPLE_A_BATCH = 12
TEMPERATURE = 0.1


@dataclass(frozen=True)
class Design:
    build: Callable[[float], Backbone]
    takes: str
    width: float
    """As trained here, so that it takes minutes on one core."""
    steps: int
    first_layer: tuple[str, int]
    """The name of one weight, and its size at full width, from which a checkpoint's width follows."""


DESIGNS = {
    "pointnet": Design(PointNet, "points", 0.25, 500, ("first.0.weight", 64)),
    "pointnet-transform": Design(partial(PointNet, transform=True), "points", 0.25, 500, ("first.0.weight", 64)),
    "pointnet++": Design(PointNetPlusPlus, "points", 0.125, 160, ("fine.layers.0.0.weight", 32)),
    "simpleview": Design(SimpleView, "views", 0.25, 50, ("resnet.0.0.weight", 16)),
    "led3d": Design(Led3D, RELIEF, 0.25, 800, ("blocks.0.0.weight", 32)),
}


def pretrain(name: str, people: list[CapturedPerson], run: Path, seed: int, size: float) -> Backbone:
    """Stands in for ModelNet40: two captures of one person must lie nearer each other than anyone else's."""
    design = DESIGNS[name]
    torch.manual_seed(seed)
    network = design.build(design.width)

    def loss(rng: np.random.Generator) -> Tensor:
        faces = []
        for index in rng.permutation(len(people))[:PEOPLE_A_BATCH]:
            captures = [*people[index].scans, people[index].live]
            faces += [captures[which] for which in rng.choice(4, 2, replace=False, p=(0.3, 0.3, 0.3, 0.1))]
        examples = torch.from_numpy(np.array([shape_example(face, design.takes) for face in faces]))
        # bfloat16 would round a point's place to a third of a millimetre.
        with torch.autocast("cpu", enabled=torch.is_autocast_enabled("cpu") and design.takes == RELIEF):
            embedded = nn.functional.normalize(network.embed(examples).float())
        alike = (embedded @ embedded.T).float() / TEMPERATURE - 1e4 * torch.eye(len(faces))
        return nn.functional.cross_entropy(alike, torch.arange(len(faces)) ^ 1)

    descend(network, loss, max(round(design.steps * size**1.4), 1), 3e-3, seed, run / f"{name}-steps.pt")
    return network


def from_checkpoint(path: Path) -> list[tuple[Backbone, Design]]:
    """Recognises PointNet, PointNet++ or SimpleView, at any width. PointNet comes twice, once for each feature."""
    state = read_weights(path)
    found = []
    for name, design in DESIGNS.items():
        first, full = design.first_layer
        if first in state and design.takes != RELIEF:
            network = design.build(len(state[first]) / full)
            for key, expected in network.state_dict().items():
                if key not in state or state[key].shape != expected.shape:
                    actual = f"has shape {tuple(state[key].shape)}" if key in state else "is missing"
                    raise InputError(f"{path}: {key} {actual}, but this {name} needs {tuple(expected.shape)}")
            network.load_state_dict(state, strict=False)
            found.append((network.eval(), design))
    if not found:
        raise InputError(
            f"{path}: its weights are not named as our PointNet's, PointNet++'s or SimpleView's; give ONNX"
        )
    return found
