"""dlib's face network as a graph in 32-bit floats, which is the same for both engines."""

import numpy as np
import onnx

from facegate_export.fetching.dlib import INPUT_SCALE, SIDE_PX, WIDTH, Convolution, Weights
from facegate_export.fetching.graph import Graph, TensorFile

STEM_SIDE_PX = 35  # after the first convolution and its pooling


class DlibGraph(Graph):
    """Takes `rgb`, float32 (1, 3, 150, 150) from 0 to 255, to the `embedding` (1, 128)."""

    def __init__(self, weights: Weights, store: TensorFile) -> None:
        super().__init__(store, onnx.TensorProto.FLOAT, [1, 3, SIDE_PX, SIDE_PX], WIDTH)
        op = self._op
        x = self._convolve(weights.stem, op("Mul", op("Sub", "rgb", weights.mean_rgb), np.float32(INPUT_SCALE)))
        x, side = op("MaxPool", op("Relu", x), kernel_shape=[3, 3], strides=[2, 2]), STEM_SIDE_PX
        for first, second in weights.blocks:
            branch = self._convolve(second, op("Relu", self._convolve(first, x)))
            if first.stride > 1:  # the shortcut lacks channels, and from an even side the branch lacks a row
                outputs, inputs = first.filters.shape[:2]
                x = op("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
                x = self._pad(x, channels=outputs - inputs)
                branch, side = self._pad(branch, pixels=1 - side % 2), side // 2
            x = op("Relu", op("Add", x, branch))
        self._finish(op("MatMul", op("Flatten", op("GlobalAveragePool", x)), weights.projection))

    def _convolve(self, layer: Convolution, x: str) -> str:
        return self._op("Conv", x, layer.filters, layer.bias, strides=[layer.stride] * 2, pads=[layer.padding] * 4)

    def _pad(self, x: str, channels: int = 0, pixels: int = 0) -> str:
        return self._op("Pad", x, np.array([0, 0, 0, 0, 0, channels, pixels, pixels])) if channels or pixels else x
