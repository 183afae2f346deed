"""dlib's face network (King, 2017) as published: where its weights are, how they are stored, and what they compute."""

import bz2
import io
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from facegate_models.frame import Array

REVISION = "fd81b6308a6a73d4ce08859eb2f4b628a21e27a2"
FILE = "dlib_face_recognition_resnet_model_v1.dat"
PACKED_FILE = f"{FILE}.bz2"
ADDRESS = f"https://raw.githubusercontent.com/davisking/dlib-models/{REVISION}/{PACKED_FILE}"
SIZE_BYTES = 22_466_066  # of the .dat; the .bz2 is a little smaller
SHA256 = {
    FILE: "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
    PACKED_FILE: "abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a",
}

SIDE_PX, WIDTH, INPUT_SCALE = 150, 128, 1 / 256
INNERMOST = 3  # the version number of the layer that holds the input; every other layer or tag has 1 or 2


@dataclass(frozen=True)
class Convolution:
    """With the frozen batch normalisation that follows it folded in."""

    filters: Array
    bias: Array
    stride: int
    padding: int


@dataclass(frozen=True)
class Weights:
    mean_rgb: Array
    stem: Convolution
    blocks: list[tuple[Convolution, Convolution]]
    projection: Array


class Stream:
    """The values of dlib's serialize.h."""

    def __init__(self, content: bytes) -> None:
        self.read = io.BytesIO(content).read

    def integer(self) -> int:
        """A byte that holds the sign and the length, then the magnitude."""
        (control,) = self.read(1)
        return int.from_bytes(self.read(control & 0x0F), "little") * (-1 if control & 0x80 else 1)

    def integers(self, count: int) -> list[int]:
        return [self.integer() for _ in range(count)]

    def reals(self, count: int) -> list[float]:
        return [math.ldexp(*self.integers(2)) for _ in range(count)]

    def text(self) -> str:
        return self.read(self.integer()).decode()

    def shape(self) -> list[int]:
        """After a version number."""
        return self.integers(5)[1:]

    def tensor(self) -> Array:
        return np.frombuffer(self.read(4 * math.prod(self.shape())), "<f4")

    def skip_training_state(self) -> None:
        """What follows every layer: three flags, and three tensors that a cleaned network leaves empty."""
        self.read(3)
        for _ in range(3):
            self.tensor()


def read_weights(path: Path) -> Weights:
    """From the .dat or the .dat.bz2. The caller has checked its SHA-256, so the layers are known to be these."""
    content = path.read_bytes()
    stream = Stream(bz2.decompress(content) if content.startswith(b"BZh") else content)
    stream.integer(), stream.text(), stream.reals(2)  # the loss: its version, name, margin and threshold
    while stream.integer() != INNERMOST:
        pass
    stream.text()
    mean_rgb = np.array(stream.reals(3), np.float32).reshape(1, 3, 1, 1)
    stream.integers(2)  # the picture's size
    convolutions: list[Convolution] = []
    while (layer := stream.text()) != "fc_2":
        if layer == "con_4":
            convolutions.append(_read_convolution(stream, innermost=not convolutions))
        elif layer in ("max_pool_2", "avg_pool_2"):
            stream.integers(6)  # the window, its stride and its padding
        stream.skip_training_state()
    outputs, inputs = stream.integers(2)
    stem, *rest = convolutions
    blocks = list(zip(rest[::2], rest[1::2], strict=True))
    return Weights(mean_rgb, stem, blocks, stream.tensor().reshape(inputs, outputs))


def _read_convolution(stream: Stream, *, innermost: bool) -> Convolution:
    """A `con` layer, and the `affine` layer after it."""
    values = stream.tensor()
    count, _, _, stride, _, padding, _ = stream.integers(7)
    filters, bias = values[:-count].reshape(stream.shape()), values[-count:]
    stream.shape(), stream.reals(4)  # the bias's shape, and the learning rates
    stream.skip_training_state()
    if innermost:
        stream.integer()  # samples for each picture
    stream.text()
    gain, shift = stream.tensor().reshape(2, count)
    stream.shape(), stream.shape(), stream.integer()
    return Convolution(filters * gain.reshape(-1, 1, 1, 1), bias * gain + shift, stride, padding)


def float_embedding(weights: Weights, picture: Array) -> Array:
    """The published network in plain numpy, which the graph is held to. `picture` is (1, 3, 150, 150)."""

    def windows(x: Array, side: int, stride: int) -> Array:
        return sliding_window_view(x, (side, side), axis=(1, 2))[:, ::stride, ::stride]

    def convolve(layer: Convolution, x: Array) -> Array:
        padded = np.pad(x, [(0, 0), *[(layer.padding, layer.padding)] * 2])
        y: Array = np.tensordot(
            layer.filters, windows(padded, layer.filters.shape[-1], layer.stride), ((1, 2, 3), (0, 3, 4))
        )
        return y + layer.bias[:, None, None]

    x = convolve(weights.stem, (picture - weights.mean_rgb)[0] * INPUT_SCALE).clip(0)
    x = windows(x, 3, 2).max(axis=(3, 4))
    for first, second in weights.blocks:
        branch = convolve(second, convolve(first, x).clip(0))
        shortcut = windows(x, 2, 2).mean(axis=(3, 4)) if first.stride > 1 else x
        total = np.zeros(np.maximum(branch.shape, shortcut.shape), np.float32)  # dlib adds tensors of unequal size
        for part in (branch, shortcut):
            total[tuple(map(slice, part.shape))] += part
        x = total.clip(0)
    embedding: Array = x.mean(axis=(1, 2))[None] @ weights.projection
    return embedding
