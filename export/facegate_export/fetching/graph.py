"""Writes an ONNX graph for each engine, node by node, over one file of weights."""

import hashlib
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx

from facegate_models.engine import ENGINES, EngineName
from facegate_models.frame import Array
from facegate_models.weights import graph_file

OPSET, IR_VERSION = 20, 9  # the first with Gelu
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


class Graph:
    """Takes a picture, `rgb`, to an `embedding` of (1, width)."""

    def __init__(self, store: TensorFile, picture_type: int, picture_shape: Sequence[int], width: int) -> None:
        self._store, self._names = store, map("t{}".format, itertools.count())
        opsets = [onnx.helper.make_opsetid("", OPSET)]
        self.model = onnx.ModelProto(ir_version=IR_VERSION, opset_import=opsets, graph=onnx.GraphProto(name="embed"))
        describe = onnx.helper.make_tensor_value_info
        self.model.graph.input.append(describe("rgb", picture_type, picture_shape))
        self.model.graph.output.append(describe("embedding", onnx.TensorProto.FLOAT, [1, width]))

    def _op(self, kind: str, *inputs: str | Array | np.generic, **attributes: object) -> str:
        names = [given if isinstance(given, str) else self._constant(np.asarray(given)) for given in inputs]
        node = onnx.helper.make_node(kind, names, [next(self._names)])
        node.attribute.extend(onnx.helper.make_attribute(key, value) for key, value in attributes.items())
        self.model.graph.node.append(node)
        return str(node.output[0])

    def _constant(self, value: Array) -> str:
        self.model.graph.initializer.append(self._store.tensor(name := next(self._names), value))
        return name

    def _finish(self, x: str) -> None:
        self.model.graph.node.append(onnx.helper.make_node("Identity", [x], ["embedding"]))


def write_graphs(build: Callable[[EngineName, TensorFile], Graph], folder: Path) -> None:
    with (folder / WEIGHTS_FILE).open("wb") as file:
        store = TensorFile(file)
        for engine in ENGINES:
            (folder / graph_file(engine)).write_bytes(build(engine, store).model.SerializeToString())
