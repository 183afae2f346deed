"""Puts morph networks into a bundle: those of a training run, or a user's point network with its SVM."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from facegate_export.morph.networks.onnx_files import OnnxBackbone
from facegate_export.morph.networks.pictures import TextureNet
from facegate_export.morph.networks.points import PointNet
from facegate_export.morph.train.backbones import DESIGNS
from facegate_export.morph.train.checkpoints import OneOutput, open_backbone
from facegate_export.morph.train.run import FOLDER, FORMAT, RESULT
from facegate_export.training.bundling import REAL_SCANS, BundleWriter
from facegate_export.training.svms import SvmFile, read_svm
from facegate_export.training.trainer import Detector
from facegate_models.bundle import SHAPE, TEXTURE, MorphSpec, ShapeInput
from facegate_models.errors import InputError
from facegate_models.face.landmarks import mean_shape_mm
from facegate_models.frame import Array
from facegate_models.morph import inputs
from facegate_models.morph.face import Face3D, grid_mm


def export_morph(writer: BundleWriter, run: Path | None, backbone: Path | None, svm: Path | None) -> MorphSpec:
    """What is not given stays as in the writer's base. A user's network then scores every face, with colour or not."""
    if (backbone is None) != (svm is None):
        raise InputError(f"{backbone or svm}: a point network and its SVM must be given together")
    if run is None and writer.base is None:
        raise InputError("the morph networks need a training run, or a bundle to start from")
    spec = writer.base.morph if writer.base else MorphSpec()
    if run is not None:
        spec = _export_run(writer, run / FOLDER, spec)
    if backbone is not None and svm is not None:
        writer.remove(TEXTURE)
        spec = MorphSpec(uses_color=False, shape_input=_export_own(writer, backbone, svm))
    return spec


def example_face() -> Face3D:
    """A dome with a nose, for known answers."""
    x, y = grid_mm().transpose(2, 0, 1)
    z_mm = (
        x**2 / 130 + (y - 25) ** 2 / 400 - 25 * np.exp(-((x / 12) ** 2) - ((y - 32) / 20) ** 2) + np.sin(x / 7 + y / 9)
    )
    return Face3D(None, z_mm, mean_shape_mm()[:, :2])


def _shape_example(kind: ShapeInput) -> Array:
    return inputs.shape_input(inputs.cloud(example_face()), kind)[None]


def _export_run(writer: BundleWriter, run: Path, base: MorphSpec) -> MorphSpec:
    if not (run / RESULT).is_file():
        raise InputError(f"{run}: holds no {RESULT}; let `facegate train` finish first")
    saved = torch.load(run / RESULT, weights_only=True)
    if saved["format"] > FORMAT:
        raise InputError(f"{run / RESULT}: has format {saved['format']}, but this facegate reads {FORMAT}; upgrade it")

    def detector(name: str, backbone: torch.nn.Module) -> Detector:
        network = Detector(backbone, saved[name]["svm.weight"], saved[name]["svm.bias"])
        network.load_state_dict(saved[name])
        return network

    if "texture" in saved:
        blocks = np.random.default_rng(0).normal(0, 0.5, (1, 3, *(inputs.TEXTURE_PX // 6,) * 2))
        pattern = np.kron(blocks, np.ones((6, 6))).astype(np.float32)
        writer.add_network(TEXTURE, detector("texture", TextureNet()), {"texture": pattern})
    first, full = DESIGNS["pointnet"].first_layer
    pointnet = PointNet(len(saved["shape"][f"backbone.{first}"]) / full)
    writer.add_network(SHAPE, detector("shape", pointnet), {"points": _shape_example("points")}, lazy=True)
    if saved.get("real"):
        writer.also_trained_on.add(REAL_SCANS)
    return base.model_copy(update={"uses_color": base.uses_color or "texture" in saved, "shape_input": "points"})


def _export_own(writer: BundleWriter, path: Path, svm_path: Path) -> ShapeInput:
    backbone = open_backbone(path)
    sizes = dict(zip(backbone.names, map(len, backbone(inputs.cloud(example_face()))), strict=True))
    svm = read_svm(svm_path, *sizes.values())
    output = svm.feature or next(name for name, size in sizes.items() if size == len(svm.weights))
    if sizes.get(output) != len(svm.weights):
        raise InputError(f"{svm_path}: has {len(svm.weights)} weights for {output}, but {path} gives {sizes}")
    if svm.trained_on == REAL_SCANS:
        writer.also_trained_on.add(REAL_SCANS)
    example: dict[str, Array] = {backbone.takes: _shape_example(backbone.takes)}
    if isinstance(backbone, OnnxBackbone):
        with tempfile.TemporaryDirectory() as folder:
            onnx.save(_with_svm(backbone, backbone.names.index(output), svm), Path(folder) / "folded.onnx")
            writer.add_network(SHAPE, Path(folder) / "folded.onnx", example)
    else:
        network = Detector(OneOutput(backbone.network, output), torch.tensor(svm.weights), torch.tensor(svm.bias))
        writer.add_network(SHAPE, network, example)
    return backbone.takes


def _with_svm(backbone: OnnxBackbone, output: int, svm: SvmFile) -> onnx.ModelProto:
    """The backbone with our input's name and layout, and with the SVM on one of its outputs."""
    model, kind = onnx.compose.add_prefix(onnx.load(backbone.path), "backbone/"), backbone.takes
    graph = model.graph
    graph.node.insert(0, helper.make_node("Transpose", [kind], [f"backbone/{backbone.input}"], perm=backbone.axes))
    graph.node.append(helper.make_node("Flatten", [graph.output[output].name], ["features"], axis=0))
    graph.node.append(helper.make_node("Gemm", ["features", "weights", "bias"], ["logit"], transB=1))
    for name, value in (("weights", [svm.weights]), ("bias", [svm.bias])):
        graph.initializer.append(numpy_helper.from_array(np.array(value, np.float32), name))
    del graph.input[:], graph.output[:]
    graph.input.append(helper.make_tensor_value_info(kind, onnx.TensorProto.FLOAT, _shape_example(kind).shape))
    graph.output.append(helper.make_tensor_value_info("logit", onnx.TensorProto.FLOAT, [1, 1]))
    return model
