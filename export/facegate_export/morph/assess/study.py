"""Trains, exports and evaluates the morph paper's three detectors, and trains the two 3D matchers."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from facegate_export.morph.assess.evaluation import Row, detection_row, error_rates
from facegate_export.morph.assess.matchers import OWN_MATCHERS
from facegate_export.morph.assess.trials import Trials
from facegate_export.morph.networks.examples import shape_example
from facegate_export.morph.networks.onnx_files import OnnxBackbone
from facegate_export.morph.train.backbones import Pretraining
from facegate_export.morph.train.checkpoints import CheckpointBackbone
from facegate_export.morph.train.exporting import example_face, export_morph
from facegate_export.morph.train.run import SHAPE_COST, SHAPE_ODDS, shape_samples
from facegate_export.training.bundling import REAL_SCANS, BundleWriter
from facegate_export.training.metrics import near_chance
from facegate_export.training.svms import SvmFile
from facegate_export.training.trainer import calibrated_svm
from facegate_models.bundle import DEFAULT_BUNDLE
from facegate_models.frame import Array
from facegate_models.morph.face import Face3D
from facegate_models.morph.inputs import cloud

DETECTORS = {
    "pointnet": ("pointnet", "global"),
    "pointnet-transform": ("pointnet", "transform"),
    "pointnet++": ("pointnet++", "classes"),
    "simpleview": ("simpleview", "classes"),
}
"""Each one's network, and the output that its SVM takes."""

TESTED = ("plain", "self_morph", "morph", "unseen_morph")
SAMPLES = 400  # the paper trains on 362


class Study:
    """Leaves in `folder`, for each detector, a checkpoint, its features, its SVM and a bundle; and each matcher."""

    def __init__(self, folder: Path, pretraining: Pretraining, trials: Trials) -> None:
        self._folder, self._pretraining, people = folder, pretraining, pretraining.people
        count = max(round(SAMPLES * pretraining.size), 16)
        rows: list[tuple[Array, str, str, str, bool]] = []

        def add(split: str, control: bool, faces: Iterable[tuple[Face3D, str, str]]) -> None:
            rows.extend((cloud(face), split, person, kind, control) for face, person, kind in faces)

        for control in (True, False):
            for split, some, many in (
                ("training", people.training, count),
                ("calibration", people.calibration, count // 2),
            ):
                made = shape_samples(some, many, pretraining.seed, control)
                add(split, control, ((one.face, one.person, "morph" if one.is_morph else "bona_fide") for one in made))
        for kind in TESTED:
            add("test", kind != "plain", ((trial.faces[kind], trial.person, kind) for trial in trials.each))
        self._clouds, *columns = map(np.array, zip(*rows, strict=True))
        self._labels = dict(zip(("split", "person", "kind", "control"), columns, strict=True))
        self._labels["is_morph"] = np.isin(self._labels["kind"], ("morph", "unseen_morph"))
        folder.mkdir(parents=True, exist_ok=True)
        self._save("clouds", points=self._clouds)

    def detector(self, name: str) -> Row:
        network, output = DETECTORS[name]
        torch.save(self._pretraining.network(network).state_dict(), path := self._folder / f"{name}.pt")
        return self._judge(name, CheckpointBackbone(path), output, f"{self._pretraining.width(network):g}")

    def own_backbone(self, backbone: OnnxBackbone | CheckpointBackbone) -> Row:
        """Uses the paper's feature of a checkpoint, and the longest output of an ONNX network."""
        if isinstance(backbone, CheckpointBackbone):
            output = "transform" if "transform" in backbone.names else "classes"
        else:
            output = backbone.names[int(np.argmax([len(one) for one in backbone(self._clouds[0])]))]
        return self._judge(f"own-{backbone.path.stem}", backbone, output, "-")

    def matcher(self, name: str) -> Path:
        network, takes = self._pretraining.network(name), OWN_MATCHERS[name]
        writer = BundleWriter(self._folder / "matchers")
        writer.add_network(name, network, {takes: np.ascontiguousarray(shape_example(example_face(), takes)[None])})
        return Path(shutil.copy(writer.folder / f"{name}.onnx", self._folder))

    def _save(self, name: str, **arrays: Array) -> None:
        np.savez_compressed(self._folder / f"{name}.npz", allow_pickle=False, **arrays, **self._labels)

    def _judge(self, name: str, backbone: OnnxBackbone | CheckpointBackbone, output: str, width: str) -> Row:
        features = np.array([backbone(points)[backbone.names.index(output)] for points in self._clouds])
        self._save(f"{name}-features", features=features)
        labels, scores, svm = self._labels, {}, self._folder / f"{name}.json"
        for control in (True, False):
            chosen = ((labels["split"] == s) & (labels["control"] == control) for s in ("training", "calibration"))
            training, calibration = ((features[rows], labels["is_morph"][rows]) for rows in chosen)
            weights, bias = calibrated_svm(training, calibration, SHAPE_COST, SHAPE_ODDS)
            margins, tested = features @ weights.numpy(), labels["split"] == "test"
            scores[control] = {kind: margins[tested & (labels["kind"] == kind)] for kind in TESTED}
            if control:
                trained_on = REAL_SCANS if self._pretraining.people.real else "simulation"
                fitted = SvmFile(weights=weights.tolist(), bias=float(bias), feature=output, trained_on=trained_on)
                svm.write_text(fitted.model_dump_json(), encoding="utf-8")

        shutil.rmtree(folder := self._folder / f"{name}-bundle", ignore_errors=True)
        writer = BundleWriter(folder, DEFAULT_BUNDLE)
        assert writer.base is not None
        writer.finish(writer.base.mask, export_morph(writer, None, backbone.path, svm), writer.base.trained_on)
        parity = max(error for errors in writer.errors.values() for error in errors.values())
        eer = error_rates(scores[True]["self_morph"], scores[True]["morph"])[0]
        return detection_row(name, scores[True], scores[False]) | {
            "near chance": "yes" if near_chance(eer) else "no",
            "width": width,
            "features": str(features.shape[1]),
            "engines agree within": f"{parity:.0e}",
        }
