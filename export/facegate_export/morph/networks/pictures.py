"""The networks that look at pictures of a face: our texture network, SimpleView and Led3D."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from facegate_export.morph.networks.points import CLASSES, perceptron


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.path = nn.Sequential(_convolution(inputs, outputs, stride), _convolution(outputs, outputs)[:-1])
        self.skip = nn.Identity() if stride == 1 else _convolution(inputs, outputs, stride, 1)[:-1]

    def forward(self, picture: Tensor) -> Tensor:
        return torch.relu(self.path(picture) + self.skip(picture))


class TextureNet(nn.Module):
    """Looks for what blending two skins leaves: doubled edges, and marks at half their contrast.

    Each place is judged by about 4 cm around it, too little to learn who the training people are.
    """

    FEATURES = 96

    def __init__(self) -> None:
        super().__init__()
        self.places = nn.Sequential(
            _convolution(3, 32, 2, 4),
            _convolution(32, 32, 2),
            _convolution(32, 32),
            _convolution(32, 64, 2),
            _convolution(64, 64),
            _convolution(64, self.FEATURES, 2),
            _convolution(self.FEATURES, self.FEATURES, 1, 1),
        )

    def forward(self, texture: Tensor) -> Tensor:
        places: Tensor = self.places(texture)
        return places.mean(dim=(2, 3))


class SimpleView(nn.Module):
    """Goyal et al., 2021: one ResNet18 on each of six depth views. Gives the 40 class outputs."""

    def __init__(self, width: float = 1.0) -> None:
        super().__init__()
        sizes = [round(size * width) for size in (16, 16, 32, 64, 128)]
        stages = [(_Residual(a, b, 1 if a == b else 2), _Residual(b, b)) for a, b in pairwise(sizes)]
        self.resnet = nn.Sequential(_convolution(1, sizes[0]), *(block for stage in stages for block in stage))
        self.head = nn.Sequential(perceptron(6 * sizes[-1], sizes[-1]), nn.Linear(sizes[-1], CLASSES))

    def forward(self, views: Tensor) -> Tensor:
        pictures = views.flatten(0, 1)[:, None].contiguous(memory_format=torch.channels_last)
        classes: Tensor = self.head(self.resnet(pictures).mean(dim=(2, 3)).reshape(views.shape[0], -1))
        return classes

    embed = forward


class Led3D(nn.Module):
    """After Mu et al., 2019: four blocks on depth and normals (4, 128, 128), joined across scales."""

    def __init__(self, width: float = 1.0) -> None:
        super().__init__()
        sizes = [round(size * width) for size in (32, 64, 128, 256)]
        self.blocks = nn.ModuleList(_convolution(a, b) for a, b in pairwise([4, *sizes]))
        embedding = round(960 * width)
        self.joined = _convolution(sum(sizes), embedding)
        self.attention = nn.Conv2d(embedding, embedding, 8, groups=embedding, bias=False)
        self.balanced = nn.BatchNorm1d(embedding)

    def forward(self, relief: Tensor) -> Tensor:
        picture, scales = relief.contiguous(memory_format=torch.channels_last), []
        for block in self.blocks:
            picture = nn.functional.max_pool2d(block(picture), 2)
            scales.append(nn.functional.max_pool2d(picture, picture.shape[-1] // 8))
        embedding: Tensor = self.balanced(self.attention(self.joined(torch.cat(scales, dim=1))).flatten(1))
        return embedding

    embed = forward
