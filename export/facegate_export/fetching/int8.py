"""SigLIP's image tower as an INT8 graph for each engine."""

import numpy as np
import onnx

from facegate_export.fetching.graph import Graph, TensorFile
from facegate_export.fetching.siglip import (
    EPSILON,
    GRID,
    HEAD_WIDTH,
    HEADS,
    LAYERS,
    PATCH_PX,
    SIDE_PX,
    WIDTH,
    Weights,
    probe_query,
)
from facegate_models.engine import EngineName
from facegate_models.frame import Array

WEIGHT_STEPS = 63  # 7 bits: without VNNI, x86 adds two u8 x s8 products in 16 bits, which 8 would overflow
ACTIVATION_STEPS = 127
GELU_GAIN, GELU_CUBE = (8 / np.pi) ** 0.5, 0.044715
ROTATED_CHANNELS = 32  # at a time; 128 cost four times as much and were hardly more exact


class Int8Graph(Graph):
    """Takes `rgb`, uint8 (224, 224, 3), to the unit `embedding` (1, 768)."""

    def __init__(self, weights: Weights, engine: EngineName, store: TensorFile) -> None:
        super().__init__(store, onnx.TensorProto.UINT8, [SIDE_PX, SIDE_PX, 3], WIDTH)
        self._weights, self._engine, op = weights, engine, self._op
        x = op("Reshape", op("Cast", "rgb", to=onnx.TensorProto.FLOAT), np.array([GRID, PATCH_PX, GRID, PATCH_PX, 3]))
        x = op("Reshape", op("Transpose", x, perm=[0, 2, 4, 1, 3]), np.array([GRID * GRID, -1]))
        # The first layer stays in floats: it is 0.7% of the work, and all of the skin's texture passes through it.
        matrix, bias = (weights[f"embeddings.patch_embedding.{kind}"] for kind in ("weight", "bias"))
        x = op("MatMul", op("Sub", x, np.float32(127.5)), matrix.reshape(WIDTH, -1).T / 127.5)
        x = op("Add", x, bias + weights["embeddings.position_embedding.weight"])
        for at in (f"encoder.layers.{layer}" for layer in range(LAYERS)):
            x = op("Add", x, self._attention(f"{at}.self_attn", self._norm(f"{at}.layer_norm1", x)))
            x = op("Add", x, self._mlp(f"{at}.mlp", self._norm(f"{at}.layer_norm2", x)))
        x = self._attention("head.attention", self._norm("post_layernorm", x), probe_query(weights))
        x = op("Add", x, self._mlp("head.mlp", self._norm("head.layernorm", x)))
        self._finish(op("Div", x, op("ReduceL2", x)))

    def _norm(self, name: str, x: str) -> str:
        gain, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._op("LayerNormalization", x, gain, bias, epsilon=EPSILON)

    def _attention(self, name: str, x: str, query: Array | None = None) -> str:
        op = self._op
        joined = op("Reshape", self._linear(f"{name}.in_proj", x), np.array([-1, 3, HEADS, HEAD_WIDTH]))
        q, k, v = (op("Gather", joined, np.int64(part), axis=1) for part in range(3))
        scaled = op("Mul", op("Transpose", q, perm=[1, 0, 2]) if query is None else query, np.float32(HEAD_WIDTH**-0.5))
        shares = op("Softmax", op("MatMul", scaled, op("Transpose", k, perm=[1, 2, 0])))
        mixed = op("Transpose", op("MatMul", shares, op("Transpose", v, perm=[1, 0, 2])), perm=[1, 0, 2])
        return self._linear(f"{name}.out_proj", op("Reshape", mixed, np.array([-1, WIDTH])))

    def _mlp(self, name: str, x: str) -> str:
        """GELU's tanh form is written as the sigmoid that it equals, which OpenVINO computes faster."""
        op, x = self._op, self._linear(f"{name}.fc1", x)
        slope = op("Add", op("Mul", op("Mul", x, x), np.float32(GELU_GAIN * GELU_CUBE)), np.float32(GELU_GAIN))
        return self._linear(f"{name}.fc2", op("Mul", x, op("Sigmoid", op("Mul", x, slope))))

    def _linear(self, name: str, x: str) -> str:
        """A few channels and a few tokens of SigLIP are far larger than the rest, and would use up the 8 bits.

        A Hadamard rotation of both input and weights spreads each channel over many (Ashkboos et al., 2024), and each
        token is divided by its own peak. That leaves the fixed range that OpenVINO's integer kernels need, with no
        calibration pictures.
        """
        op, matrix = self._op, self._weights[f"{name}.weight"]
        width = matrix.shape[1]
        rotation = np.ones((1, 1), np.float32)
        while len(rotation) < ROTATED_CHANNELS:
            rotation = np.block([[rotation, rotation], [rotation, -rotation]]) / 2**0.5
        matrix = (matrix.reshape(-1, ROTATED_CHANNELS) @ rotation).reshape(-1, width)
        x = op("MatMul", op("Reshape", x, np.array([-1, ROTATED_CHANNELS])), rotation)
        x = op("Reshape", x, np.array([-1, width]))
        peak = op("Add", op("ReduceMax", op("Abs", x), np.array([1])), np.float32(EPSILON))
        grid = np.float32(1 / ACTIVATION_STEPS), np.uint8(0)  # any other zero halves OpenVINO's speed
        x = op("Add", op("Div", x, peak), np.float32(1))
        step = np.abs(matrix).max(axis=1) / WEIGHT_STEPS
        whole, zeros = np.rint(matrix / step[:, None]).astype(np.int8), np.zeros_like(step, np.int8)
        if self._engine == "openvino":  # without VNNI, its integer MatMul is as slow as floats and its Conv is not
            x = op("Transpose", op("Reshape", x, np.array([1, -1, 1, width])), perm=[0, 3, 1, 2])
            x = op("DequantizeLinear", op("QuantizeLinear", x, *grid), *grid)
            x = op("Conv", x, op("DequantizeLinear", whole[..., None, None], step, zeros, axis=0))
            x = op("Reshape", op("Transpose", x, perm=[0, 2, 3, 1]), np.array([-1, len(step)]))
        else:
            x = op("DequantizeLinear", op("QuantizeLinear", x, *grid), *grid)
            x = op("MatMul", x, op("DequantizeLinear", op("Transpose", whole), step, zeros, axis=1))
        x = op("Mul", op("Sub", x, whole.sum(axis=1, dtype=np.float32) * step), peak)
        return op("Add", x, self._weights[f"{name}.bias"])
