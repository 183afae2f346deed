"""Loads the checkpoints of the public PointNet, PointNet++ and SimpleView repositories, by their own key names.

Each is one of our networks, changed where that repository's arithmetic differs.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from facegate_export.morph.networks.pictures import SimpleView
from facegate_export.morph.networks.points import MULTI_SCALE, SINGLE_SCALE, PointNet, PointNetPlusPlus, Scales
from facegate_models.errors import InputError
from facegate_models.morph.inputs import VIEW_DISTANCE, VIEW_PX

QUARTER_TURNS = ((0, 0), (1, 0), (2, 0), (3, 0), (0, -1), (0, 1))  # of SimpleView's views, about x and about y


def farthest_points(points: Tensor, count: int) -> Tensor:
    """Farthest point sampling of one cloud (points, 3), from its first point."""

    def step(turn: Tensor, nearest: Tensor, centres: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        chosen = points.index_select(0, nearest.argmax(dim=0, keepdim=True))
        return turn + 1, torch.minimum(nearest, (points - chosen).square().sum(dim=1)), torch.cat([centres[1:], chosen])

    state = torch.tensor(0), torch.full((len(points),), 1e10), torch.zeros(count, 3)
    if torch.compiler.is_exporting():  # one loop in the graph, in place of thousands of nodes
        state = torch.while_loop(lambda turn, *_: turn < count, step, state)
    else:
        for _ in range(count):
            state = step(*state)
    return state[2]


def _log_probabilities(network: PointNet | PointNetPlusPlus) -> None:
    network.head.append(nn.LogSoftmax(dim=1))


class SampledPointNetPlusPlus(PointNetPlusPlus):
    """The second level needs no sampling of its own, since it would choose the first of these centres again."""

    def centres(self, points: Tensor) -> Tensor:
        return torch.stack([farthest_points(cloud, self.fine.centres) for cloud in points])


class ProjectingSimpleView(SimpleView):
    """Takes a cloud, and draws its six views as princeton-vl does: a pixel is its points' harmonic mean depth."""

    def __init__(self, width: float, classes: int) -> None:
        super().__init__(width, classes)
        each_view = nn.Sequential(nn.Unflatten(1, (6, -1)), nn.Flatten(0, 1), nn.BatchNorm1d(self.features))
        self.head = nn.Sequential(each_view, nn.Unflatten(0, (-1, 6)), nn.Flatten(1), self.head)
        about_x, about_y, about_z = (np.cross(np.eye(3), axis) + np.outer(axis, axis) for axis in np.eye(3))
        power = np.linalg.matrix_power
        turns = [power(about_x, x) @ power(about_y, y) @ about_z for x, y in QUARTER_TURNS]
        self.turns = nn.Buffer(torch.tensor(np.array(turns), dtype=torch.float32))

    def forward(self, points: Tensor) -> Tensor:
        x, y, z = (points[:, None] @ self.turns.mT).unbind(dim=3)
        depth = z + VIEW_DISTANCE
        row, column = (((side / depth + 1) * VIEW_PX / 2 - 0.5).ceil() for side in (x, y))
        seen = (torch.minimum(row, column) >= 0) & (torch.maximum(row, column) < VIEW_PX)
        pixel, empty = ((row * VIEW_PX + column) * seen).long(), depth.new_zeros(len(points), 6, VIEW_PX**2)
        count, nearness = (empty.scatter_add(2, pixel, each) for each in (seen.float(), seen / depth))
        return super().forward((count / nearness.clamp(min=1e-6)).unflatten(2, (VIEW_PX, VIEW_PX)))


class Checkpoint:
    def __init__(self, path: Path, state: Mapping[str, Tensor]) -> None:
        # princeton-vl wraps the other two networks, and its library has had two names for a batch normalisation.
        self.state = {
            key.removeprefix("model.").replace(".bn.bn.", ".normlayer.bn."): value for key, value in state.items()
        }
        self._path = path

    def tensor(self, key: str) -> Tensor:
        if key not in self.state:
            raise InputError(f"{self._path}: {key} is missing; give a whole classification network")
        return self.state[key]

    def require_plain_points(self, first_layer: str) -> None:
        if self.tensor(f"{first_layer}.weight").shape[1:2] == (6,):
            raise InputError(f"{self._path}: was trained on points with normals; give one trained without them")

    def fill(self, network: nn.Module, names: Iterable[str]) -> None:
        """`names` are the checkpoint's for each of the network's layers that has weights, in our order."""
        layers = [layer for layer in network.modules() if next(layer.parameters(recurse=False), None) is not None]
        for layer, name in zip(layers, names, strict=True):
            for part, ours in layer.state_dict().items():
                key = f"{name}.{part}"
                if part == "num_batches_tracked" or (
                    key.endswith((".conv.bias", ".fc.bias")) and key not in self.state
                ):
                    ours.zero_()  # princeton-vl's PointNet++ has no bias before a batch normalisation
                    continue
                theirs = self.tensor(key)
                if theirs.squeeze().shape != ours.squeeze().shape:
                    raise InputError(
                        f"{self._path}: {key} has shape {tuple(theirs.shape)}, but the published network has "
                        f"{tuple(ours.shape)}"
                    )
                ours.copy_(theirs.reshape(ours.shape))


def _layers(numbers: Iterable[int], *patterns: str) -> list[str]:
    return [pattern.format(number) for number in numbers for pattern in patterns]


CLASSIFIER = [*_layers((1, 2), "fc{}", "bn{}"), "fc3"]


def _pointnet(checkpoint: Checkpoint) -> PointNet:
    """fxia22's, yanx27's and princeton-vl's. Without a feature transform, ours stays the identity that it starts as."""
    checkpoint.require_plain_points("feat.conv1")
    network = PointNet(classes=len(checkpoint.tensor("fc3.weight")))
    t_net = [*_layers((1, 2, 3), "conv{}", "bn{}"), "fc1", "bn4", "fc2", "bn5", "fc3"]
    checkpoint.fill(network.input_transform, (f"feat.stn.{name}" for name in t_net))
    if "feat.fstn.conv1.weight" in checkpoint.state:
        checkpoint.fill(network.feature_transform, (f"feat.fstn.{name}" for name in t_net))
    else:
        network.OUTPUTS = ("global", "classes")
    shared = _layers((1, 2, 3), "feat.conv{}", "feat.bn{}")
    checkpoint.fill(nn.Sequential(network.first, network.second, network.head), [*shared, *CLASSIFIER])
    del network.second[-1]  # they pool before any ReLU
    _log_probabilities(network)
    return network


def _yanx27(checkpoint: Checkpoint, scales: Scales, grouped: list[str]) -> PointNetPlusPlus:
    checkpoint.require_plain_points(grouped[0])
    network = SampledPointNetPlusPlus(scales=scales, classes=len(checkpoint.tensor("fc3.weight")))
    checkpoint.fill(network, [*grouped, *_layers(range(3), "sa3.mlp_convs.{}", "sa3.mlp_bns.{}"), *CLASSIFIER])
    _log_probabilities(network)
    return network


def _yanx27_single_scale(checkpoint: Checkpoint) -> PointNetPlusPlus:
    names = [f"sa{level}.mlp_{kind}.{n}" for level in (1, 2) for n in range(3) for kind in ("convs", "bns")]
    return _yanx27(checkpoint, SINGLE_SCALE, names)


def _yanx27_multi_scale(checkpoint: Checkpoint) -> PointNetPlusPlus:
    names = [f"sa{level + 1}.{kind}_blocks.{s}.{n}" for level, s, n in np.ndindex(2, 3, 3) for kind in ("conv", "bn")]
    network = _yanx27(checkpoint, MULTI_SCALE, names)
    for layers in network.coarse.layers:  # theirs take a point's place after its features, and ours before
        first = layers.get_parameter("0.weight")
        first.data = first.data.roll(3, dims=1)
    return network


def _princeton_multi_scale(checkpoint: Checkpoint) -> PointNetPlusPlus:
    places = [*np.ndindex(2, 3, 3), *((2, 0, n) for n in range(3))]
    names = ["SA_modules.{}.mlps.{}.layer{}.".format(*at) + kind for at in places for kind in ("conv", "normlayer.bn")]
    checkpoint.require_plain_points(names[0])
    network = SampledPointNetPlusPlus(classes=len(checkpoint.tensor("FC_layer.4.fc.weight")))
    checkpoint.fill(network, [*names, *_layers((0, 2), "FC_layer.{}.fc", "FC_layer.{}.normlayer.bn"), "FC_layer.4.fc"])
    return network


def _simpleview(checkpoint: Checkpoint) -> SimpleView:
    width, classes = (len(checkpoint.tensor(f"{name}.weight")) for name in ("img_model.0", "final_fc.model.7"))
    names = ["img_model.0", "img_model.1"]
    for stage, block in np.ndindex(4, 2):
        parts = ["conv1", "bn1", "conv2", "bn2", *["downsample.0", "downsample.1"] * (stage > 0 and block == 0)]
        names += [f"img_model.{stage + 3}.{block}.{part}" for part in parts]
    network = ProjectingSimpleView(width / 16, classes)
    checkpoint.fill(network, [*names, "final_fc.model.0.bn", *_layers((3, 4, 7), "final_fc.model.{}")])
    return network


LAYOUTS: dict[str, Callable[[Checkpoint], PointNet | PointNetPlusPlus | SimpleView]] = {
    "feat.stn.conv1.weight": _pointnet,
    "sa1.mlp_convs.0.weight": _yanx27_single_scale,
    "sa1.conv_blocks.0.0.weight": _yanx27_multi_scale,
    "SA_modules.0.mlps.0.layer0.conv.weight": _princeton_multi_scale,
    "img_model.0.weight": _simpleview,
}
"""By a key that only that layout has."""


def public_network(path: Path, state: Mapping[str, Tensor]) -> PointNet | PointNetPlusPlus | SimpleView | None:
    """Each takes a cloud. None if the keys are not a public layout's."""
    checkpoint = Checkpoint(path, state)
    return next((build(checkpoint) for key, build in LAYOUTS.items() if key in checkpoint.state), None)
