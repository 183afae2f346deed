"""A user's own 1D CNNs, from their files to the scores that the gate computes."""

import json
import warnings

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from facegate.cli import main
from facegate_export.mask.exporting import read_cnn
from facegate_export.mask.network import TopCnn
from facegate_export.training import bundling
from facegate_models.bundle import Bundle
from facegate_models.cues.reflectance import mask_logit
from facegate_models.engine import ENGINES
from facegate_models.errors import InputError


def table_1(seed=0, activation=torch.nn.ReLU, width=64):
    """Written apart from facegate's own, with other names."""
    torch.manual_seed(seed)
    layers = []
    for inputs in (1, *[width] * 4):
        layers += [torch.nn.Conv2d(inputs, width, (3, 1), padding=(1, 0)), activation(), torch.nn.AvgPool2d((2, 1))]
    layers += [torch.nn.Conv2d(width, width, (2, 1)), activation(), torch.nn.Conv2d(width, 1, 1), torch.nn.Flatten()]
    for layer in layers:
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    layers[0].weight.data *= 30
    return torch.nn.Sequential(*layers).eval()


def save_onnx(network, path, rows=75):
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(network, (torch.zeros(1, 1, rows, 768),), path, dynamo=False)
    return path


def sparse_maps(count):
    rng = np.random.default_rng(0)
    return (rng.exponential(0.01, (count, 75, 768)) * (rng.random((count, 1, 768)) < 0.4)).astype(np.float32)


def test_the_network_is_table_1_and_skipping_empty_bins_changes_nothing():
    cnn, maps = TopCnn(), torch.from_numpy(sparse_maps(2))
    assert sum(parameter.numel() for parameter in cnn.parameters()) == 59_523
    torch.testing.assert_close(cnn.features(maps), cnn.layers(maps[:, None]).flatten(1))


def export(folder, weights=1536):
    svm = np.random.default_rng(1).normal(0, 0.3, weights)
    (folder / "svm.json").write_text(json.dumps({"weights": svm.tolist(), "bias": 0.7}))
    torch.save({"state_dict": table_1(0).state_dict(), "epoch": 3}, folder / "a.pt")
    arguments = ["--mask-cnn", "yt", save_onnx(table_1(1), folder / "b.onnx"), "--mask-cnn", "xt", folder / "a.pt"]
    arguments += ["--mask-svm", folder / "svm.json", "-o", folder / "bundle"]
    return svm, CliRunner().invoke(main, ["export", *map(str, arguments)])


def test_both_engines_give_pytorchs_margin(tmp_path):
    svm, result = export(tmp_path)
    assert result.exit_code == 0, result.output
    for maps in (sparse_maps(2), np.zeros((2, 75, 768), np.float32)):
        with torch.no_grad():
            features = torch.cat([table_1(seed)(torch.from_numpy(maps[seed])[None, None])[0] for seed in (0, 1)])
        for engine in ENGINES:
            bundle = Bundle.load(tmp_path / "bundle", engine)
            logit = mask_logit({"xt": maps[0], "yt": maps[1]}, bundle.networks)
            assert logit == pytest.approx(features.numpy() @ svm + 0.7, abs=1e-3)
    assert not bundle.manifest.mask.balance
    assert bundle.manifest.morph == Bundle.load().manifest.morph


def test_a_conversion_that_changes_the_answer_is_refused(tmp_path, monkeypatch):
    convert = bundling._to_onnx

    def faulty(network, *rest):
        network.weights *= 1.1
        return convert(network, *rest)

    monkeypatch.setattr(bundling, "_to_onnx", faulty)
    result = export(tmp_path)[1]
    assert result.exit_code == 1
    assert "no bundle was written: mask_xt: openvino is off by" in result.output
    assert not (tmp_path / "bundle").exists()


def test_an_svm_of_the_wrong_length_is_named(tmp_path):
    result = export(tmp_path, weights=768)[1]
    assert result.exit_code == 2
    assert "svm.json: has 768 weights, but the network gives 1536 features" in result.output


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        (
            "a.pt",
            lambda p: torch.save(table_1(width=32).state_dict(), p),
            r"\(32, 1, 3, 1\).*layer 1 needs \(64, 1, 3, 1\)",
        ),
        ("a.pt", lambda p: torch.save(table_1(), p), "not a weights-only checkpoint"),
        ("a.pt", lambda p: p.write_text("weights"), "not a weights-only checkpoint"),
        ("a.onnx", lambda p: p.write_text("weights"), "not an ONNX model"),
        ("a.onnx", lambda p: save_onnx(table_1(), p, rows=80), r"takes \(1, 1, 80, 768\)"),
        ("a.onnx", lambda p: save_onnx(table_1(activation=torch.nn.Tanh), p), "is not the network of Table 1"),
    ],
)
def test_wrong_networks_are_named(tmp_path, name, write, message):
    write(tmp_path / name)
    with pytest.raises(InputError, match=message):
        read_cnn(tmp_path / name)
