"""Puts 1D CNNs and their SVM into a bundle, whether facegate trained them or not."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError

from facegate_export.mask.network import PlaneScorer, TopCnn
from facegate_export.training.bundling import BundleWriter
from facegate_export.training.svms import read_svm
from facegate_export.training.user_models import read_weights
from facegate_models.bundle import PAPER, TOLERANCE, MaskSpec
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.reflectance import BINS_A_CALL
from facegate_models.cues.reflectance.top import BINS
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.frame import Array

CONVOLUTION_LAYERS = (1, 4, 7, 10, 13, 16, 18)  # as Table 1 numbers them


def _example_map() -> Array:
    """Every bin as full as a face's fullest, so that an error in any weight shows."""
    return np.random.default_rng(0).exponential(0.1, (WINDOW_FRAMES, BINS)).astype(np.float32)


def _onnx_weights(path: Path) -> tuple[dict[str, torch.Tensor], onnx.ModelProto]:
    try:
        model = onnx.load(path)
    except DecodeError as error:
        raise InputError(f"{path}: not an ONNX model") from error
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    names = [name for node in model.graph.node if node.op_type == "Conv" for name in node.input[1:] if name in stored]
    return {f"{name} ({index})": torch.tensor(stored[name]) for index, name in enumerate(names)}, model


def read_cnn(path: Path) -> TopCnn:
    """Takes the file's convolutions in order, whatever their names. Anything after layer 18 is not needed."""
    weights, model = _onnx_weights(path) if path.suffix.lower() == ".onnx" else (read_weights(path), None)
    cnn = TopCnn()
    wanted = list(cnn.layers.parameters())
    if len(weights) < len(wanted):
        raise InputError(f"{path}: has {len(weights)} tensors; Table 1's seven convolutions need {len(wanted)}")
    for index, (parameter, (name, value)) in enumerate(zip(wanted, weights.items(), strict=False)):
        if value.shape not in (parameter.shape, parameter.shape[:3]):  # Conv2d, or the same as Conv1d
            raise InputError(
                f"{path}: {name} has shape {tuple(value.shape)}, but the {('weight', 'bias')[index % 2]} of layer "
                f"{CONVOLUTION_LAYERS[index // 2]} needs {tuple(parameter.shape)}"
            )
        if not value.isfinite().all():
            raise InputError(f"{path}: {name} holds values that are not finite")
        parameter.data = value.float().reshape(parameter.shape)
    if model is not None:
        _check_against_onnx(cnn, model, path)
    return cnn.eval()


@torch.no_grad()
def _check_against_onnx(cnn: TopCnn, model: onnx.ModelProto, path: Path) -> None:
    """The weights alone do not say what lies between the layers."""
    source = model.graph.input[0]
    shape = [dimension.dim_value or 1 for dimension in source.type.tensor_type.shape.dim]
    if shape[-2:] != [WINDOW_FRAMES, BINS] or np.prod(shape) != WINDOW_FRAMES * BINS:
        raise InputError(f"{path}: takes {tuple(shape)}, but a TOP map is (1, 1, {WINDOW_FRAMES}, {BINS})")
    example = _example_map()
    outputs = Engine("onnxruntime").load(path)({source.name: example.reshape(shape)})
    features = [output.ravel() for output in outputs if output.size == BINS]
    if not features:
        raise InputError(
            f"{path}: gives {[output.shape for output in outputs]}, but one output must be {BINS} features"
        )
    if (error := np.abs(features[0] - cnn.columns(torch.from_numpy(example)).numpy()).max()) > TOLERANCE:
        raise InputError(f"{path}: is not the network of Table 1: with its weights, that differs by {error:.2g}")


def export_mask(writer: BundleWriter, cnns: Mapping[str, Path], svm_path: Path) -> tuple[MaskSpec, str]:
    """The SVM's weights follow the planes in the order XY, XT, YT. Also tells what the model was trained on."""
    planes = tuple(plane for plane in ("xy", "xt", "yt") if plane in cnns)
    svm = read_svm(svm_path, BINS * len(planes))
    spec = MaskSpec.model_validate((svm.preprocessing or PAPER).model_dump() | {"planes": planes})
    writer.remove("mask_")
    bins = np.linspace(0, BINS - 1, BINS_A_CALL).astype(np.int64)
    example = {"columns": np.ascontiguousarray(_example_map()[:, bins]), "bins": bins}
    for plane, name, weights in zip(spec.planes, spec.networks, torch.tensor(svm.weights).split(BINS), strict=True):
        writer.add_network(name, PlaneScorer(read_cnn(cnns[plane]), weights, svm.bias / len(planes)), example)
    return spec, svm.trained_on or "the user's own data"
