"""Trains, exports and evaluates the morph paper's three detectors, and trains the two 3D matchers."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from facegate_export.morph.assess.evaluation import SCANS, Row, Trial, detection_row
from facegate_export.morph.assess.matchers import OWN_MATCHERS
from facegate_export.morph.generate.cohort import CapturedPerson
from facegate_export.morph.networks import OnnxBackbone, shape_example
from facegate_export.morph.train.backbones import DESIGNS, pretrain
from facegate_export.morph.train.exporting import example_face, export_morph
from facegate_export.morph.train.run import SHAPE_COST, SHAPE_ODDS, shape_samples
from facegate_export.training.bundling import BundleWriter
from facegate_export.training.trainer import calibrated_svm, features
from facegate_export.training.user_models import SvmFile
from facegate_models.bundle import DEFAULT_BUNDLE, ShapeInput
from facegate_models.frame import Array
from facegate_models.morph.inputs import cloud, shape_input

DETECTORS = ("pointnet", "pointnet-transform", "pointnet++", "simpleview")
SAMPLES = 400  # the paper trains on 362

Extractor = Callable[[Array], Array]
"""Clouds (n, points, 3) to features (n, size)."""


class Study:
    """Leaves in `run`, for each detector, a checkpoint, its SVM and a bundle; and each matcher as ONNX."""

    def __init__(
        self, run: Path, people: list[list[CapturedPerson]], trials: list[Trial], seed: int, size: float
    ) -> None:
        self._run, self._training, self._seed, self._size = run, people[0], seed, size
        count = max(round(SAMPLES * size), 16)
        self._samples = {
            control: [
                shape_samples(people[0], count, seed, control),
                shape_samples(people[1], count // 2, seed, control),
            ]
            for control in (True, False)
        }
        self._tests = {
            kind: np.array([cloud(trial.faces[kind]) for trial in trials]) for kind in SCANS if kind != "near_mean"
        }

    def detector(self, name: str) -> Row:
        design, trained = DESIGNS[name], pretrain(name.split("-")[0], self._training, self._run, self._seed, self._size)
        network = design.build(design.width).eval()
        network.load_state_dict(trained.state_dict())
        torch.save(network.state_dict(), self._run / f"{name}.pt")
        kind: ShapeInput = "points" if design.takes == "points" else "views"
        return self._judge(
            name, self._run / f"{name}.pt", lambda clouds: features(network, (shape_input(c, kind) for c in clouds))
        )

    def own_backbone(self, backbone: OnnxBackbone) -> Row:
        """Uses its longest output."""
        path = backbone.path
        return self._judge(
            f"own-{path.stem}", path, lambda clouds: np.array([max(backbone(c), key=len) for c in clouds])
        )

    def matcher(self, name: str) -> Path:
        network, takes = pretrain(name, self._training, self._run, self._seed, self._size), OWN_MATCHERS[name]
        writer = BundleWriter(self._run / "matchers")
        writer.add_network(name, network, {takes: np.ascontiguousarray(shape_example(example_face(), takes)[None])})
        return Path(shutil.copy(writer.folder / f"{name}.onnx", self._run))

    def _judge(self, name: str, backbone: Path, extract: Extractor) -> Row:
        tests, scores, svm = (
            {kind: extract(clouds) for kind, clouds in self._tests.items()},
            {},
            self._run / f"{name}.json",
        )
        for control, sets in self._samples.items():
            training, calibration = ((extract(clouds), labels) for clouds, labels in sets)
            weights, bias = calibrated_svm(training, calibration, SHAPE_COST, SHAPE_ODDS)
            scores[control] = {kind: each @ weights.numpy() for kind, each in tests.items()}
            if control:
                svm.write_text(SvmFile(weights=weights.tolist(), bias=float(bias)).model_dump_json(), encoding="utf-8")

        shutil.rmtree(folder := self._run / f"{name}-bundle", ignore_errors=True)
        writer = BundleWriter(folder, DEFAULT_BUNDLE)
        assert writer.base is not None
        writer.finish(writer.base.mask, export_morph(writer, None, backbone, svm), writer.base.trained_on)
        parity = max(error for errors in writer.errors.values() for error in errors.values())
        return detection_row(name, scores[True], scores[False]) | {"engines agree within": f"{parity:.0e}"}
