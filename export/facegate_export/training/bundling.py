"""Writes bundles: each network in ONNX and OpenVINO IR, and only if both engines agree with the original."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import openvino
import torch

from facegate_models.bundle import NETWORK_FILES, TOLERANCE, Manifest, MaskSpec, MorphSpec, read_manifest
from facegate_models.engine import ENGINES, Engine
from facegate_models.errors import InputError
from facegate_models.face.siglip import PROBE_FILE, read_probe
from facegate_models.frame import Array
from facegate_models.weights import MANIFEST, known_answer_error, sha256

SITE_LIMITS = (0.2, 0.9)
REAL_SCANS = "real scans"  # in `trained_on`, where it makes `morph evaluate` keep to the people held out


class EngineMismatch(Exception):
    """An engine's output is not the original network's."""


class BundleWriter:
    """Starts from the networks of `base`, if given. Nothing appears at `folder` until `finish`."""

    def __init__(self, folder: Path, base: Path | None = None) -> None:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder}: already holds files; name a new folder")
        self._target, self._scratch = folder, tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.base = read_manifest(base) if base else None
        self.errors: dict[str, dict[str, float]] = {}
        """For each network added, each engine's largest difference from the original."""
        self.also_trained_on = {REAL_SCANS} if self.base and REAL_SCANS in self.base.trained_on else set()
        self._lazy = set(self.base.lazy if self.base else ())
        if base and self.base:
            for name in self.base.files:
                shutil.copyfile(base / name, self.folder / name)

    def remove(self, prefix: str) -> None:
        """Drops the base's networks whose names begin so."""
        for path in self.folder.glob(f"{prefix}*"):
            path.unlink()
        self._lazy = {name for name in self._lazy if not name.startswith(prefix)}

    def add_network(
        self, name: str, network: torch.nn.Module | Path, example: Mapping[str, Array], *, lazy: bool = False
    ) -> None:
        """`example` gives the inputs in order, fixes their shapes, and is kept as the known-answer test."""
        onnx_path, xml_path, _, check_path = (self.folder / (name + ending) for ending in NETWORK_FILES)
        if isinstance(network, Path):
            expected = Engine("onnxruntime").load(network)(example)
            model = onnx.load(network)
        else:
            tensors = tuple(torch.from_numpy(np.array(value)) for value in example.values())
            with torch.no_grad():
                outputs = network.eval()(*tensors)
            expected = [output.numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]
            model = _to_onnx(network, tensors, list(example))
        onnx.save(model, onnx_path)
        shapes = {key: list(value.shape) for key, value in example.items()}
        converted = openvino.Core().read_model(onnx_path)
        converted.reshape(shapes)
        openvino.save_model(converted, xml_path, compress_to_fp16=False)
        arrays = {f"input_{key}": value for key, value in example.items()}
        arrays |= {f"output_{index}": value for index, value in enumerate(expected)}
        np.savez_compressed(check_path, allow_pickle=False, **arrays)

        self.errors[name] = {}
        for engine in map(Engine, ENGINES):
            error = known_answer_error(engine.load(self.folder / (name + engine.suffix)), check_path)
            if error > TOLERANCE:
                raise EngineMismatch(f"{name}: {engine.name} is off by {error:.2g}, over the {TOLERANCE:g} allowed")
            self.errors[name][engine.name] = error
        self._lazy = self._lazy | {name} if lazy else self._lazy - {name}

    def add_probe(self, path: Path) -> None:
        """A site's appearance probe is one more file under the manifest, whose format therefore stays as it is."""
        (self.folder / PROBE_FILE).write_text(read_probe(path).model_dump_json(), encoding="utf-8")
        self.also_trained_on.add("site data")

    def finish(self, mask: MaskSpec, morph: MorphSpec, trained_on: str) -> None:
        manifest = Manifest(
            format=1,
            trained_on=" and ".join([trained_on, *sorted(s for s in self.also_trained_on if s not in trained_on)]),
            mask=mask,
            morph=morph,
            site_limits={"reflectance": SITE_LIMITS, "morph": SITE_LIMITS},
            lazy=tuple(sorted(self._lazy)),
            files={path.name: sha256(path) for path in sorted(self.folder.iterdir())},
        )
        self._target.mkdir(parents=True, exist_ok=True)
        for name in manifest.files:
            shutil.copyfile(self.folder / name, self._target / name)
        (self._target / MANIFEST).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
        self._scratch.cleanup()


def _to_onnx(network: torch.nn.Module, tensors: tuple[torch.Tensor, ...], names: list[str]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(network, tensors, input_names=names, opset_version=18, dynamo=True, verbose=False)
    assert program is not None
    model: onnx.ModelProto = program.model_proto
    # The exporter notes each node's stack trace, and so the paths of the machine that it ran on.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]
    return model
