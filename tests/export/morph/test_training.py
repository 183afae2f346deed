"""Training, export, and users' own point networks."""

import json
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from onnx import helper

from facegate_export.morph.generate.cohort import SPLITS, Cohort, split_of
from facegate_export.morph.networks.examples import shape_example
from facegate_export.morph.networks.onnx_files import OnnxBackbone
from facegate_export.morph.networks.pictures import Led3D, SimpleView, TextureNet
from facegate_export.morph.networks.points import PointNet, PointNetPlusPlus
from facegate_export.morph.train.backbones import DESIGNS
from facegate_export.training import trainer
from facegate_export.training.trainer import Detector
from facegate_models.bundle import Bundle
from facegate_models.morph.inputs import cloud, texture, texture_window
from facegate_models.morph.scorer import MorphScorer, probability


def svm_file(path, size, **more):
    weights = np.random.default_rng(0).normal(0, 1 / size, size)
    path.write_text(json.dumps({"weights": weights.tolist(), "bias": 0.25} | more))
    return weights


def test_a_simulated_run_reports_on_each_network_and_fails_only_by_the_texture(facegate, tmp_path, monkeypatch):
    """Four steps learn nothing. The second call resumes, and is told that the texture network did learn."""
    train = ("train", "--part", "morph", "-o", tmp_path / "run", "--size", 0.01)
    result = facegate(*train, status=1)
    assert "on simulation: 6 people (18 scans) to train, 6 people (18 scans) to calibrate" in result.stdout
    assert ("morph training ended near chance" in result.stderr, "Trained." in result.stdout) == (True, False)

    verdicts = iter([False, True])
    monkeypatch.setattr("facegate_export.morph.train.run.near_chance", lambda _: next(verdicts))
    monkeypatch.setattr("facegate_export.morph.generate.cohort.capture_people", None)
    lines = facegate(*train).stdout.splitlines()
    assert [line.split()[0] for line in lines if "near chance" in line] == ["shape"]


def test_a_run_of_the_first_release_exports_without_its_differential_network(facegate, faces, tmp_path):
    torch.manual_seed(0)
    networks = {
        name: Detector(backbone, torch.randn(256) / 16, torch.tensor(0.25)).eval()
        for name, backbone in (("texture", TextureNet()), ("shape", PointNet(0.25)))
    }
    saved = {name: network.state_dict() for name, network in networks.items()}
    (tmp_path / "run/morph").mkdir(parents=True)
    torch.save({"format": 1, "differential": {"logits.bias": torch.zeros(2)}} | saved, tmp_path / "run/morph/morph.pt")
    assert facegate("export", tmp_path / "run", "-o", tmp_path / "bundle").stdout.count("openvino within") == 2
    scorer = MorphScorer(Bundle.load(tmp_path / "bundle"))
    for name, face, example in (
        ("texture", faces[0], texture(texture_window(faces[0]))),
        ("shape", replace(faces[0], color=None), cloud(faces[0])),
    ):
        expected = probability(trainer.features(networks[name], [example]).item())
        assert scorer.single(face) == pytest.approx(expected, abs=1e-4)


def test_a_stopped_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "SAVE_EVERY", 2)

    def run(path, stop_after):
        torch.manual_seed(0)
        network, calls = torch.nn.Linear(3, 1), iter(range(stop_after))

        def loss(rng):
            next(calls)
            return network(torch.from_numpy(rng.random(3, np.float32))).float().square().sum()

        trainer.descend(network, loss, 8, 0.1, 0, path)
        return network.weight

    with pytest.raises(StopIteration):
        run(tmp_path / "broken.pt", 5)
    assert torch.equal(run(tmp_path / "broken.pt", 4), run(tmp_path / "whole.pt", 8))


def test_no_person_is_in_two_splits():
    assert [split_of(number) == "test" for number in range(8)] == [True, False, False, False] * 2
    names = [Cohort(split, 0, None, None).person(number).name for split in SPLITS for number in (0, 1, 6)]
    assert len(set(names)) == len(names)


def test_calibration_keeps_false_alarms_rare_and_weak_evidence_quiet():
    rng, morph = np.random.default_rng(0), np.arange(4000) % 2 == 1
    for apart, caught in ((6, (0.99, 1)), (2, (0.2, 0.4)), (0.1, (0, 0))):
        scores = 7 * (rng.normal(size=4000) + apart * morph) + 40
        slope, offset = trainer.calibrate(scores, morph, 1 / 10, ~morph)
        flagged = slope * scores + offset > 0
        assert flagged[~morph].mean() <= trainer.BPCER and caught[0] <= flagged[morph].mean() <= caught[1]


@pytest.mark.parametrize(
    ("build", "takes", "size"),
    [
        (PointNet, "points", 1024),
        (lambda: PointNet(transform=True), "points", 4096),
        (PointNetPlusPlus, "points", 40),
        (SimpleView, "views", 40),
        (Led3D, "relief", 960),
    ],
)
def test_the_networks_give_the_papers_features(faces, build, takes, size):
    assert trainer.features(build().eval(), [shape_example(faces[0], takes)]).shape == (1, size)


@pytest.mark.parametrize(
    ("name", "width", "size", "feature"),
    [("pointnet-transform", 0.25, 256, "transform"), ("pointnet++", 0.125, 40, None), ("simpleview", 0.125, 40, None)],
)
def test_a_users_checkpoint_scores_as_in_pytorch(facegate, faces, tmp_path, name, width, size, feature):
    """At a quarter of its width, PointNet's global feature is as long as its transform, so the SVM must name one."""
    torch.manual_seed(0)
    network, weights = DESIGNS[name].build(width).eval(), svm_file(tmp_path / "svm.json", size, feature=feature)
    torch.save(network.state_dict(), tmp_path / "net.pt")
    facegate(
        "export", "--point-network", tmp_path / "net.pt", "--point-svm", tmp_path / "svm.json", "-o", tmp_path / "b"
    )
    logit = trainer.features(network, [shape_example(faces[0], DESIGNS[name].takes)])[0] @ weights + 0.25
    assert MorphScorer(Bundle.load(tmp_path / "b")).single(faces[0]) == pytest.approx(probability(logit), abs=1e-4)


def farthest_along_each_axis(path, shape):
    value = helper.make_tensor_value_info
    node = helper.make_node("ReduceMax", ["cloud"], ["reach"], axes=[2], keepdims=0)
    graph = helper.make_graph([node], "toy", [value("cloud", 1, shape)], [value("reach", 1, shape[:2])])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path)
    return path


@pytest.mark.parametrize("source", ["planar", "modelnet"])
def test_a_users_onnx_backbone_scores_as_it_does_alone(facegate, faces, tmp_path, request, source):
    if source == "planar":
        path, size = farthest_along_each_axis(tmp_path / "toy.onnx", ["n", 3, "p"]), 3
        assert OnnxBackbone(path)(cloud(faces[0]))[0] == pytest.approx(cloud(faces[0]).max(axis=0))
    else:
        path, size = request.getfixturevalue("shared") / "networks/pointnet/modelnet40.onnx", 1024
    weights = svm_file(tmp_path / "svm.json", size)
    facegate("export", "--point-network", path, "--point-svm", tmp_path / "svm.json", "-o", tmp_path / "b")
    logit = max(OnnxBackbone(path)(cloud(faces[0])), key=len) @ weights + 0.25
    assert MorphScorer(Bundle.load(tmp_path / "b")).single(faces[0]) == pytest.approx(probability(logit), abs=1e-4)


def test_wrong_shapes_are_named(facegate, tmp_path):
    def refusal(network):
        options = ("--point-network", network, "--point-svm", tmp_path / "svm.json", "-o", tmp_path / "b")
        return facegate("export", *options, status=2).stderr

    svm_file(tmp_path / "svm.json", 7)
    assert "takes [1, 3, 500]" in refusal(farthest_along_each_axis(tmp_path / "toy.onnx", [1, 3, 500]))
    state = PointNet(0.125).state_dict()
    for changed, cause in (
        (state, "has 7 weights"),
        (state | {"second.0.weight": torch.zeros(5, 5)}, "second.0.weight has shape (5, 5)"),
        ({"conv.weight": torch.zeros(1)}, "not named as"),
    ):
        torch.save(changed, tmp_path / "net.pt")
        assert cause in refusal(tmp_path / "net.pt")
    assert not (tmp_path / "b").exists()


@pytest.mark.soak
def test_the_study_leaves_a_bundle_for_each_detector(facegate, tmp_path):
    facegate("morph", "study", "-o", tmp_path, "--size", 0.01, "--people", 4)
    bundles = [Bundle.load(path) for path in tmp_path.glob("morph/*-bundle")]
    assert sorted(bundle.manifest.morph.shape_input for bundle in bundles) == ["points"] * 3 + ["views"]
    assert len(list(tmp_path.glob("morph/*.onnx"))) == 2
