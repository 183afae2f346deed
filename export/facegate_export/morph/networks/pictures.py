"""The networks that look at pictures of a face: our texture network, SimpleView and Led3D."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from facegate_export.morph.networks.points import CLASSES, perceptron


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs))


class _Residual(nn.Module):
    """ResNet's basic block, with torchvision's names."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = _convolution(inputs, outputs, stride)
        self.conv2, self.bn2 = _convolution(outputs, outputs)
        self.downsample = nn.Identity() if stride == 1 else _convolution(inputs, outputs, stride, 1)

    def forward(self, picture: Tensor) -> Tensor:
        path: Tensor = self.bn2(self.conv2(self.bn1(self.conv1(picture)).relu_()))
        return path.add_(self.downsample(picture)).relu_()


class TextureNet(nn.Module):
    """Looks for what blending two skins leaves: doubled edges, and marks at half their contrast.

    It is ResNet18's stem and the first block of each of its first three stages, and can start from their weights.
    """

    FEATURES = 256

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = _convolution(3, 64, 2, 7)
        self.layer1 = nn.Sequential(_Residual(64, 64))
        self.layer2 = nn.Sequential(_Residual(64, 128, 2))
        self.layer3 = nn.Sequential(_Residual(128, self.FEATURES, 2))

    def places(self, texture: Tensor) -> Tensor:
        stem = nn.functional.max_pool2d(self.bn1(self.conv1(texture)), 3, 2, 1).relu_()
        places: Tensor = self.layer3(self.layer2(self.layer1(stem)))
        return places

    def forward(self, texture: Tensor) -> Tensor:
        return self.places(texture).mean(dim=(2, 3))


class SimpleView(nn.Module):
    """Goyal et al., 2021: one ResNet18 on each of six depth views. Gives the 40 class outputs."""

    OUTPUTS = ("classes",)

    def __init__(self, width: float = 1.0, classes: int = CLASSES) -> None:
        super().__init__()
        sizes = [round(size * width) for size in (16, 16, 32, 64, 128)]
        stages = [(_Residual(a, b, 1 if a == b else 2), _Residual(b, b)) for a, b in pairwise(sizes)]
        self.resnet = nn.Sequential(
            _convolution(1, sizes[0]), nn.ReLU(), *(block for stage in stages for block in stage)
        )
        self.features = sizes[-1]
        self.head = nn.Sequential(perceptron(6 * self.features, self.features), nn.Linear(self.features, classes))

    def forward(self, views: Tensor) -> Tensor:
        pictures = views.flatten(0, 1)[:, None].contiguous(memory_format=torch.channels_last)
        classes: Tensor = self.head(self.resnet(pictures).mean(dim=(2, 3)).reshape(views.shape[0], -1))
        return classes

    def outputs(self, example: Tensor) -> dict[str, Tensor]:
        return {"classes": self(example)}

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
            picture = nn.functional.max_pool2d(block(picture), 2).relu_()
            scales.append(nn.functional.max_pool2d(picture, picture.shape[-1] // 8))
        embedding: Tensor = self.balanced(self.attention(self.joined(torch.cat(scales, dim=1)).relu_()).flatten(1))
        return embedding

    embed = forward
