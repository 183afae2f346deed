"""PointNet and PointNet++ (Qi et al., 2017), on clouds (batch, points, 3) in the unit sphere.

`width` scales every hidden layer; at 1 they have the published shapes.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

CLASSES = 40

Ball = tuple[float, int, tuple[int, ...]]
"""A radius, the points taken within it, and the widths of its layers."""
Scales = tuple[list[Ball], list[Ball]]
MULTI_SCALE: Scales = (
    [(0.1, 16, (32, 32, 64)), (0.2, 32, (64, 64, 128)), (0.4, 128, (64, 96, 128))],
    [(0.2, 32, (64, 64, 128)), (0.4, 64, (128, 128, 256)), (0.8, 128, (128, 128, 256))],
)
SINGLE_SCALE: Scales = ([(0.2, 32, (64, 64, 128))], [(0.4, 64, (128, 128, 256))])


def perceptron(*sizes: int) -> nn.Sequential:
    """Layers for rows (n, sizes[0])."""
    layers = ((nn.Linear(a, b), nn.BatchNorm1d(b), nn.ReLU()) for a, b in pairwise(sizes))
    return nn.Sequential(*(part for layer in layers for part in layer))


def _each(layers: nn.Module, points: Tensor) -> Tensor:
    """Applies layers to the last axis."""
    rows: Tensor = layers(points.flatten(0, -2))
    return rows.reshape(*points.shape[:-1], -1)


def _scaled(width: float, *sizes: int) -> list[int]:
    return [round(size * width) for size in sizes]


class TNet(nn.Module):
    """Predicts a square matrix that aligns a cloud or its features."""

    def __init__(self, size: int, width: float) -> None:
        super().__init__()
        self.size = size
        self.shared = perceptron(size, *_scaled(width, 64, 128, 1024))
        self.head = perceptron(*_scaled(width, 1024, 512, 256))
        self.matrix = nn.Linear(round(256 * width), size * size)
        nn.init.zeros_(self.matrix.weight)
        nn.init.zeros_(self.matrix.bias)

    def forward(self, points: Tensor) -> Tensor:
        offset: Tensor = self.matrix(self.head(_each(self.shared, points).max(dim=1).values))
        return offset.view(-1, self.size, self.size) + torch.eye(self.size)


class PointNet(nn.Module):
    """Gives the global feature or, with `transform`, the feature transform: at full width, the paper's 4096 values."""

    OUTPUTS: tuple[str, ...] = ("global", "transform", "classes")

    def __init__(self, width: float = 1.0, transform: bool = False, classes: int = CLASSES) -> None:
        super().__init__()
        self.transform = transform
        first, second, pooled, *hidden = _scaled(width, 64, 128, 1024, 512, 256)
        self.input_transform, self.feature_transform = TNet(3, width), TNet(first, width)
        self.first, self.second = perceptron(3, first), perceptron(first, second, pooled)
        self.head = nn.Sequential(perceptron(pooled, *hidden), nn.Linear(hidden[-1], classes))

    def _features(self, points: Tensor) -> tuple[Tensor, Tensor]:
        features = _each(self.first, points @ self.input_transform(points))
        matrix = self.feature_transform(features)
        return _each(self.second, features @ matrix).max(dim=1).values, matrix.flatten(1)

    def forward(self, points: Tensor) -> Tensor:
        return self._features(points)[self.transform]

    def outputs(self, points: Tensor) -> dict[str, Tensor]:
        pooled, matrix = self._features(points)
        return {"global": pooled, "transform": matrix, "classes": self.head(pooled)}

    def embed(self, points: Tensor) -> Tensor:
        return self.outputs(points)["classes"]


class SetAbstraction(nn.Module):
    """Groups points around the first of the candidates for centres, at each scale."""

    def __init__(self, centres: int, features: int, scales: list[tuple[float, int, list[int]]]) -> None:
        super().__init__()
        self.centres, self.balls = centres, [(radius, count) for radius, count, _ in scales]
        self.layers = nn.ModuleList(perceptron(features + 3, *sizes) for _, _, sizes in scales)
        self.features = sum(sizes[-1] for _, _, sizes in scales)

    def forward(self, candidates: Tensor, points: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        centres, total = candidates[:, : self.centres], points.shape[1]
        squared = sum((centres[:, :, None, axis] - points[:, None, :, axis]) ** 2 for axis in range(3))
        both, pooled = torch.cat([points, features], dim=2), []
        origins = nn.functional.pad(centres, (0, features.shape[2]))[:, :, None]
        for (radius, count), layers in zip(self.balls, self.layers, strict=True):
            # The ball query: the first `count` points within the radius, padded with the very first.
            ranks = torch.where(torch.as_tensor(squared) <= radius**2, torch.arange(total, dtype=torch.float32), total)
            members = ranks.topk(count, largest=False).values
            members = torch.where(members < total, members, members[..., :1]).long()
            rows = members + total * torch.arange(points.shape[0])[:, None, None]
            grouped = both.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, rows.shape)
            pooled.append(_each(layers, grouped - origins).max(dim=2).values)
        return centres, torch.cat(pooled, dim=2)


class PointNetPlusPlus(nn.Module):
    """Gives the 40 class outputs, as the paper uses it."""

    OUTPUTS = ("classes", "global")

    def __init__(self, width: float = 1.0, scales: Scales = MULTI_SCALE, classes: int = CLASSES) -> None:
        super().__init__()
        fine, coarse = (  # a narrow network also takes fewer points from each ball
            [(radius, round(count * min(1, 2 * width)), _scaled(width, *sizes)) for radius, count, sizes in balls]
            for balls in scales
        )
        self.fine = SetAbstraction(512, 0, fine)
        self.coarse = SetAbstraction(128, self.fine.features, coarse)
        self.whole = perceptron(self.coarse.features + 3, *_scaled(width, 256, 512, 1024))
        self.head = nn.Sequential(perceptron(*_scaled(width, 1024, 512, 256)), nn.Linear(round(256 * width), classes))

    def centres(self, points: Tensor) -> Tensor:
        """No sampling is needed, since `inputs.cloud` spreads its first points evenly."""
        return points

    def outputs(self, points: Tensor) -> dict[str, Tensor]:
        centres, features = self.fine(self.centres(points), points, points[..., :0])
        pooled = _each(self.whole, torch.cat(self.coarse(centres, centres, features), dim=2)).max(dim=1).values
        return {"classes": self.head(pooled), "global": pooled}

    def forward(self, points: Tensor) -> Tensor:
        return self.outputs(points)["classes"]

    embed = forward
