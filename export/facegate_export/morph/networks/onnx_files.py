"""Networks that users bring as ONNX files."""

from pathlib import Path

import numpy as np

from facegate_models.bundle import ShapeInput
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.frame import Array
from facegate_models.morph import inputs


def input_of(path: Path) -> tuple[str, list[int | None]]:
    """The name and shape of an ONNX network's one input; None for an axis of any size."""
    import onnxruntime

    Engine("onnxruntime").load(path)  # names the fault of a file that is not ONNX
    found = onnxruntime.InferenceSession(str(path), providers=["CPUExecutionProvider"]).get_inputs()
    if len(found) != 1 or found[0].type != "tensor(float)":
        raise InputError(f"{path}: must have one float32 input, not {[(one.name, one.type) for one in found]}")
    return found[0].name, [size if isinstance(size, int) else None for size in found[0].shape]


class OnnxBackbone:
    """A user's point network."""

    def __init__(self, path: Path) -> None:
        import onnx  # the matchers use this module on a base install

        self.path, (self.input, shape) = path, input_of(path)
        self.takes: ShapeInput = "views" if len(shape) == 4 else "points"
        self.axes = [0, 1, 2, 3] if len(shape) == 4 else [0, 2, 1] if shape[1:2] == [3] else [0, 1, 2]
        ours = (1, 6, inputs.VIEW_PX, inputs.VIEW_PX) if len(shape) == 4 else (1, inputs.POINTS, 3)
        if len(shape) != len(ours) or any(
            size not in (None, ours[axis]) for size, axis in zip(shape, self.axes, strict=True)
        ):
            raise InputError(f"{path}: takes {shape}, but must take [1, 1024, 3], [1, 3, 1024] or [1, 6, 128, 128]")
        self._network = Engine("onnxruntime").load(path)
        self.names = [output.name for output in onnx.load(path, load_external_data=False).graph.output]

    def __call__(self, cloud: Array) -> list[Array]:
        example = inputs.shape_input(cloud, self.takes)[None].transpose(self.axes)
        return [output.ravel() for output in self._network({self.input: np.ascontiguousarray(example)})]
