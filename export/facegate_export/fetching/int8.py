"""SigLIP's image tower as an INT8 graph for each engine."""

import hashlib
import itertools
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx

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
from facegate_models.engine import ENGINES, EngineName
from facegate_models.fetched import graph_file
from facegate_models.frame import Array

OPSET, IR_VERSION = 20, 9  # the first with Gelu
WEIGHT_STEPS = 63  # 7 bits: without VNNI, x86 adds two u8 x s8 products in 16 bits, which 8 would overflow
ACTIVATION_STEPS = 127
ROTATED_CHANNELS = 32  # at a time; 128 cost four times as much and were hardly more exact
WEIGHTS_FILE = "weights.bin"
MIN_EXTERNAL_BYTES = 1 << 16  # shapes and scales must stay in the graph, where the engines' optimisers read them


class TensorFile:
    """ONNX's external data. Each large tensor is written once, so that the two engines' graphs share one file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[bytes, int] = {}

    def tensor(self, name: str, value: Array) -> onnx.TensorProto:
        tensor = onnx.numpy_helper.from_array(value, name)
        if value.nbytes >= MIN_EXTERNAL_BYTES:
            if (key := hashlib.sha256(tensor.raw_data).digest()) not in self._offsets:
                self._offsets[key] = self._file.tell()
                self._file.write(tensor.raw_data)
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS_FILE, self._offsets[key], value.nbytes)
            tensor.ClearField("raw_data")
        return tensor


class Int8Graph:
    """Takes `rgb`, uint8 (224, 224, 3), to the unit `embedding` (1, 768)."""

    def __init__(self, weights: Weights, engine: EngineName, store: TensorFile) -> None:
        self._weights, self._engine, self._store = weights, engine, store
        self._names = map("t{}".format, itertools.count())
        opsets = [onnx.helper.make_opsetid("", OPSET)]
        self.model = onnx.ModelProto(ir_version=IR_VERSION, opset_import=opsets, graph=onnx.GraphProto(name="siglip"))
        graph, op, describe = self.model.graph, self._op, onnx.helper.make_tensor_value_info
        graph.input.append(describe("rgb", onnx.TensorProto.UINT8, [SIDE_PX, SIDE_PX, 3]))
        graph.output.append(describe("embedding", onnx.TensorProto.FLOAT, [1, WIDTH]))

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
        graph.node.append(onnx.helper.make_node("Div", [x, op("ReduceL2", x)], ["embedding"]))

    def _op(self, kind: str, *inputs: str | Array | np.generic, **attributes: object) -> str:
        names = [given if isinstance(given, str) else self._constant(np.asarray(given)) for given in inputs]
        node = onnx.helper.make_node(kind, names, [next(self._names)])
        node.attribute.extend(onnx.helper.make_attribute(key, value) for key, value in attributes.items())
        self.model.graph.node.append(node)
        return str(node.output[0])

    def _constant(self, value: Array) -> str:
        self.model.graph.initializer.append(self._store.tensor(name := next(self._names), value))
        return name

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
        return self._linear(f"{name}.fc2", self._op("Gelu", self._linear(f"{name}.fc1", x), approximate="tanh"))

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


def write_graphs(weights: Weights, folder: Path) -> None:
    with (folder / WEIGHTS_FILE).open("wb") as file:
        store = TensorFile(file)
        for engine in ENGINES:
            (folder / graph_file(engine)).write_bytes(Int8Graph(weights, engine, store).model.SerializeToString())
