"""A user's point network from a PyTorch checkpoint: one of our own classes, or a public repository's."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor, nn

from facegate_export.morph.networks.examples import RELIEF
from facegate_export.morph.networks.onnx_files import OnnxBackbone
from facegate_export.morph.networks.pictures import SimpleView
from facegate_export.morph.networks.points import PointNet, PointNetPlusPlus
from facegate_export.morph.networks.public import public_network
from facegate_export.morph.train.backbones import DESIGNS
from facegate_export.training.user_models import read_weights
from facegate_models.bundle import ShapeInput
from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.morph.inputs import shape_input

PointNetwork = PointNet | PointNetPlusPlus | SimpleView


class OneOutput(nn.Module):
    def __init__(self, network: PointNetwork, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, example: Tensor) -> Tensor:
        return self.network.outputs(example)[self.name]


class CheckpointBackbone:
    """Has the interface of OnnxBackbone."""

    def __init__(self, path: Path) -> None:
        state = read_weights(path)
        if broken := [name for name, value in state.items() if not value.isfinite().all()]:
            raise InputError(f"{path}: {broken[0]} holds values that are not finite")
        public = public_network(path, state)
        self.takes: ShapeInput
        network, self.takes = (public, "points") if public else _our_network(path, state)
        self.path, self.network, self.names = path, network.eval(), list(network.OUTPUTS)

    @torch.no_grad()
    def __call__(self, cloud: Array) -> list[Array]:
        outputs = self.network.outputs(torch.from_numpy(shape_input(cloud, self.takes)[None]))
        return [outputs[name][0].numpy() for name in self.names]


def open_backbone(path: Path) -> OnnxBackbone | CheckpointBackbone:
    return OnnxBackbone(path) if path.suffix.lower() == ".onnx" else CheckpointBackbone(path)


def _our_network(path: Path, state: Mapping[str, Tensor]) -> tuple[PointNetwork, ShapeInput]:
    """At any width."""
    for name, design in DESIGNS.items():
        first, full = design.first_layer
        if first in state and design.takes != RELIEF:
            network = design.build(len(state[first]) / full)
            assert isinstance(network, PointNetwork)
            for key, expected in network.state_dict().items():
                if key not in state or state[key].shape != expected.shape:
                    actual = f"has shape {tuple(state[key].shape)}" if key in state else "is missing"
                    raise InputError(f"{path}: {key} {actual}, but this {name} needs {tuple(expected.shape)}")
            network.load_state_dict(state, strict=False)
            return network, "points" if design.takes == "points" else "views"
    raise InputError(
        f"{path}: its weights are not named as in our PointNet, PointNet++ or SimpleView, nor as in fxia22's, "
        "yanx27's or princeton-vl's; give ONNX"
    )
