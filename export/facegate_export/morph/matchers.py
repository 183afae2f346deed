"""Face matchers, to measure how well morphs deceive them. Each gives an embedding; nearer is more alike."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from facegate_models.arrays import Array
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.geometry import invert, sample, similarity_2d
from facegate_models.morph import inputs
from facegate_models.morph.face import Face3D, filled, normals, to_cells
from facegate_models.morph.spec import ShapeInput

Matcher = Callable[[Face3D], Array | None]
"""Gives None for a face that lacks what the matcher looks at."""

FOLDER = Path(__file__).with_name("trained")
RELIEF, RELIEF_PX, RELIEF_CELLS = "relief", 128, np.s_[40:210, 20:190]
OWN_MATCHERS = {"led3d": RELIEF, "pointnet++": "points"}
# Mesh points, and where they lie in the pictures that dlib's and ArcFace's networks were trained on.
DLIB = ([263, 362, 33, 133, 2], np.array([(111.0, 46.3), (89.6, 47.9), (37.1, 46.4), (58.4, 47.9), (74.0, 87.8)]) / 150)
ARCFACE = (
    [159, 386, 4, 61, 291],
    np.array([(38.3, 49.7), (73.5, 49.5), (56.0, 71.7), (41.5, 92.4), (70.7, 92.2)]) / 112,
)
ARCFACE_PX = 112
PIXEL_RANGES = {"0..255": (1.0, 0.0), "0..1": (1 / 255, 0.0), "-1..1": (1 / 127.5, -1.0)}


def shape_example(face: Face3D, takes: str) -> Array:
    """What a shape network takes: "points", "views", or Led3D's depth and normals."""
    if takes != RELIEF:
        return inputs.shape_input(inputs.cloud(face), "points" if takes == "points" else "views")
    z_mm = cv2.resize(face.z_mm[RELIEF_CELLS], (RELIEF_PX, RELIEF_PX))
    z_mm = filled(z_mm, np.isfinite(z_mm))
    return np.dstack([(z_mm - np.median(z_mm)).clip(-60, 60) / 20, normals(z_mm, 1.06)]).transpose(2, 0, 1)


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
        self.path, (self.input, shape) = path, input_of(path)
        self.takes: ShapeInput = "views" if len(shape) == 4 else "points"
        self.axes = [0, 1, 2, 3] if len(shape) == 4 else [0, 2, 1] if shape[1:2] == [3] else [0, 1, 2]
        ours = (1, 6, inputs.VIEW_PX, inputs.VIEW_PX) if len(shape) == 4 else (1, inputs.POINTS, 3)
        if len(shape) != len(ours) or any(
            size not in (None, ours[axis]) for size, axis in zip(shape, self.axes, strict=True)
        ):
            raise InputError(f"{path}: takes {shape}, but must take [1, 1024, 3], [1, 3, 1024] or [1, 6, 128, 128]")
        self._network = Engine("onnxruntime").load(path)

    def __call__(self, cloud: Array) -> list[Array]:
        example = inputs.shape_input(cloud, self.takes)[None].transpose(self.axes)
        return [output.ravel() for output in self._network({self.input: np.ascontiguousarray(example)})]


def load_matcher(name: str, pixel_range: str = "0..255") -> Matcher:
    """One of OWN_MATCHERS, or the path of a 2D face embedding in ONNX."""
    if name not in OWN_MATCHERS:
        return _picture_matcher(Path(name), pixel_range)
    network, takes = Engine().load(FOLDER / f"{name}.onnx"), OWN_MATCHERS[name]

    def embed(face: Face3D) -> Array:
        embedding = network({takes: np.ascontiguousarray(shape_example(face, takes)[None])})[0].ravel()
        unit: Array = embedding / np.linalg.norm(embedding)
        return unit

    return embed


def _picture_matcher(path: Path, pixel_range: str) -> Matcher:
    if not path.is_file():
        raise InputError(f"{path}: no such matcher; name an ONNX file, or one of {', '.join(OWN_MATCHERS)}")
    name, shape = input_of(path)
    planar = shape[1:2] == [3]
    side = shape[2] if len(shape) == 4 else None
    if side is None or shape[1:] not in ([3, side, side], [side, side, 3]):
        raise InputError(f"{path}: takes {shape}, but a 2D matcher takes square RGB pictures of a fixed size")
    network, (gain, offset) = Engine().load(path), PIXEL_RANGES[pixel_range]
    points, places = ARCFACE if side == ARCFACE_PX else DLIB

    def embed(face: Face3D) -> Array | None:
        if face.color is None:
            return None
        to_crop = similarity_2d(to_cells(face.landmarks_mm[points], face.step_mm), places * side)
        crop = sample(face.color, invert(to_crop), (side, side)).astype(np.float32) * gain + offset
        embedding = network({name: np.ascontiguousarray((crop.transpose(2, 0, 1) if planar else crop)[None])})[
            0
        ].ravel()
        unit: Array = embedding / np.linalg.norm(embedding)
        return unit

    return embed
