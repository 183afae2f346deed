"""The public repositories' checkpoints, against their arithmetic written out apart from facegate's."""

from functools import partial

import numpy as np
import pytest
import skops.io
import torch
from sklearn.svm import LinearSVC

from doubles import public_networks as public
from facegate_export.morph.train.checkpoints import CheckpointBackbone
from facegate_models.bundle import Bundle
from facegate_models.engine import ENGINES
from facegate_models.errors import InputError
from facegate_models.morph.inputs import cloud
from facegate_models.morph.scorer import MorphScorer, probability


def as_yanx27(state):
    return {"epoch": 7, "instance_acc": np.float64(0.92), "model_state_dict": state, "optimizer_state_dict": {}}


def as_princeton(state):
    return {"cfg": {"__deprecated_keys__": set()}, "model_state": state, "test_perf": {"acc": np.float32(0.93)}}


LAYOUTS = {
    "fxia22": (partial(public.pointnet, feature_transform=False, classes=16), "", dict),
    "yanx27-pointnet": (public.pointnet, "", as_yanx27),
    "yanx27-ssg": (partial(public.yanx27, multi=False), "", as_yanx27),
    "yanx27-msg": (partial(public.yanx27, multi=True), "", as_yanx27),
    "princeton-pointnet": (public.pointnet, "module.model.", as_princeton),
    "princeton-pointnet2": (public.princeton_pointnet2, "model.", as_princeton),
    "princeton-simpleview": (public.simpleview, "module.", as_princeton),
}


def written(layout, points, path):
    """The outputs expected of the checkpoint, which is in the file format of the PyTorch that those were saved by."""
    forward, prefix, wrap = LAYOUTS[layout]
    expected = forward(weights := public.Weights(prefix), points)
    torch.save(wrap(weights.state), path, _use_new_zipfile_serialization=False)
    return expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_output_is_the_repositorys(faces, tmp_path, layout):
    expected = written(layout, points := cloud(faces[0]), tmp_path / "model.pth")
    backbone = CheckpointBackbone(tmp_path / "model.pth")
    assert sorted(backbone.names) == sorted(expected)
    for name, actual in zip(backbone.names, backbone(points), strict=True):
        np.testing.assert_allclose(actual, expected[name], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("layout", "output"),
    [("yanx27-ssg", "global"), pytest.param("princeton-simpleview", "classes", marks=pytest.mark.soak)],
)
def test_with_a_scikit_learn_svm_it_scores_on_both_engines(facegate, faces, tmp_path, layout, output):
    """On another face than the known answer's, since the graph holds the sampling and the projection."""
    features = written(layout, cloud(faces[1]), tmp_path / "model.pth")[output]
    noise = np.random.default_rng(0).normal(0, 0.3, (20, len(features)))
    skops.io.dump(svm := LinearSVC().fit(features + noise, np.arange(20) % 2), tmp_path / "svm.skops")
    options = ("--point-network", tmp_path / "model.pth", "--point-svm", tmp_path / "svm.skops")
    facegate("export", *options, "-o", tmp_path / "bundle")
    expected = probability(svm.decision_function([features])[0])
    assert 0.05 < expected < 0.95
    for engine in ENGINES:
        assert MorphScorer(Bundle.load(tmp_path / "bundle", engine)).single(faces[1]) == pytest.approx(
            expected, abs=1e-4
        )


class Payload:
    def __reduce__(self):
        return print, ("ran",)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"feat.conv1.weight": torch.zeros(64, 6, 1)}, "trained on points with normals"),
        ({"feat.conv2.weight": torch.zeros(96, 64, 1)}, r"feat.conv2.weight has shape \(96, 64, 1\)"),
        ({"feat.bn2.running_var": None}, "feat.bn2.running_var is missing"),
        ({"fc1.bias": torch.full((512,), torch.nan)}, "fc1.bias holds values that are not finite"),
        ({"notes": Payload()}, "not a weights-only checkpoint"),
    ],
)
def test_a_checkpoint_that_differs_is_named(tmp_path, capsys, change, cause):
    public.pointnet(weights := public.Weights(), np.eye(3, dtype=np.float32), feature_transform=False)
    torch.save({key: value for key, value in (weights.state | change).items() if value is not None}, tmp_path / "a.pth")
    with pytest.raises(InputError, match=cause):
        CheckpointBackbone(tmp_path / "a.pth")
    assert not capsys.readouterr().out
