"""Converts the few TensorFlow Lite operators that the two face networks use, from NHWC to NCHW."""

import numpy as np
import onnx
import tflite
from onnx import TensorProto, helper, numpy_helper

TYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}


class Converter:
    def __init__(self, data):
        self.model = tflite.Model.GetRootAs(data, 0)
        self.graph = self.model.Subgraphs(0)
        self.nodes, self.initializers = [], []
        self.constants, self.names = {}, {}
        for index in range(self.graph.TensorsLength()):
            tensor = self.graph.Tensors(index)
            buffer = self.model.Buffers(tensor.Buffer())
            if buffer.DataLength():
                self.constants[index] = buffer.DataAsNumpy().view(TYPES[tensor.Type()]).reshape(self.shape(index))

    def shape(self, index):
        return [int(n) for n in self.graph.Tensors(index).ShapeAsNumpy()]

    def node(self, kind, *inputs, **attributes):
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.initializers.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.initializers)}"))
                value = self.initializers[-1].name
            names.append(value)
        self.nodes.append(helper.make_node(kind, names, [f"t{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def window(self, options, source, kernel):
        stride = options.StrideH()
        size = self.shape(source)[1]
        total = max((-(-size // stride) - 1) * stride + kernel - size, 0)
        total *= options.Padding() == tflite.Padding.SAME
        return {
            "kernel_shape": [kernel] * 2,
            "strides": [stride] * 2,
            "pads": [total // 2] * 2 + [total - total // 2] * 2,
        }

    def operator(self, operator):
        kind = tflite.opcode2name(self.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        sources, target = operator.InputsAsNumpy(), operator.Outputs(0)
        if kind == "DEQUANTIZE":
            self.constants[target] = self.constants[sources[0]].astype(np.float32)
            return
        x, *rest = (self.names.get(source, self.constants.get(source)) for source in sources)

        def options(cls):
            parsed = cls()
            parsed.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
            assert parsed.FusedActivationFunction() == tflite.ActivationFunctionType.NONE
            return parsed

        match kind:
            case "CONV_2D":
                window = self.window(options(tflite.Conv2DOptions), sources[0], rest[0].shape[1])
                result = self.node("Conv", x, rest[0].transpose(0, 3, 1, 2), rest[1], **window)
            case "DEPTHWISE_CONV_2D":
                window = self.window(options(tflite.DepthwiseConv2DOptions), sources[0], rest[0].shape[1])
                result = self.node("Conv", x, rest[0].transpose(3, 0, 1, 2), rest[1], group=len(rest[1]), **window)
            case "MAX_POOL_2D":
                pool = options(tflite.Pool2DOptions)
                result = self.node("MaxPool", x, **self.window(pool, sources[0], pool.FilterHeight()))
            case "ADD":
                options(tflite.AddOptions)
                result = self.node("Add", x, rest[0])
            case "RELU":
                result = self.node("Relu", x)
            case "PRELU":
                result = self.node("PRelu", x, rest[0].reshape(-1, 1, 1))
            case "PAD":
                result = self.node("Pad", x, rest[0][[0, 3, 1, 2]].T.ravel().astype(np.int64))
            case "RESHAPE":
                channels_last = self.node("Transpose", x, perm=[0, 2, 3, 1])
                result = self.node("Reshape", channels_last, np.array(self.shape(target), np.int64))
            case "CONCATENATION":
                result = self.node("Concat", x, *rest, axis=1)
            case _:
                raise NotImplementedError(kind)
        self.names[target] = result


def convert(data, low):
    """The ONNX form takes `rgb`, uint8 NHWC, and scales it to the range from `low` to 1 that the network expects."""
    converter = Converter(data)
    graph, node = converter.graph, converter.node
    x = node("Transpose", node("Cast", "rgb", to=TensorProto.FLOAT), perm=[0, 3, 1, 2])
    x = node("Mul", x, np.float32((1 - low) / 255))
    converter.names[graph.Inputs(0)] = node("Add", x, np.float32(low)) if low else x
    for index in range(graph.OperatorsLength()):
        converter.operator(graph.Operators(index))
    inputs = [helper.make_tensor_value_info("rgb", TensorProto.UINT8, converter.shape(graph.Inputs(0)))]
    outputs = []
    for index in graph.OutputsAsNumpy():
        shape = converter.shape(index)
        shape = [shape[axis] for axis in (0, 3, 1, 2)] if len(shape) == 4 else shape
        outputs.append(helper.make_tensor_value_info(converter.names[index], TensorProto.FLOAT, shape))
    model = helper.make_model(
        helper.make_graph(converter.nodes, "face", inputs, outputs, converter.initializers),
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=8,
    )
    onnx.checker.check_model(model, full_check=True)
    return model
