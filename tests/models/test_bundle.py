import json
import shutil

import numpy as np
import pytest

from facegate_models.bundle import DEFAULT_BUNDLE, Bundle
from facegate_models.engine import ENGINES
from facegate_models.errors import InputError
from facegate_models.weights import sha256


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path / "modèles")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_the_shipped_bundle_is_small_and_has_its_card():
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) <= 25e6
    assert "facegate train" in (DEFAULT_BUNDLE / "MODEL_CARD.md").read_text()


@pytest.mark.parametrize("engine", ENGINES)
def test_every_shipped_network_gives_pytorchs_answer(engine):
    networks = Bundle.load(engine=engine).networks
    assert {"mask_xt", "mask_yt"} < {name for name in networks if callable(networks[name])}


def test_the_id_follows_the_content_and_not_how_the_manifest_was_saved(folder, bundle):
    path = folder / "manifest.json"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert Bundle.load(folder).id == bundle.id
    path.write_text(path.read_text("utf-8-sig").replace('"balance": true', '"balance": false'))
    assert Bundle.load(folder).id != bundle.id


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "manifest.json").unlink(), "manifest.json: No such file"),
        (lambda folder: (folder / "manifest.json").write_text("[1"), "manifest.json: not valid JSON"),
        (lambda folder: (folder / "mask_xt.bin").unlink(), "mask_xt.bin: No such file"),
        (lambda folder: (folder / "mask_yt.onnx").write_bytes(b"0"), "mask_yt.onnx: damaged"),
        (lambda folder: edit_manifest(folder, lambda m: m.update(format=2)), "has format 2"),
        (lambda folder: edit_manifest(folder, lambda m: m["files"].pop("mask_xt.bin")), "does not list mask_xt.bin"),
        (lambda folder: edit_manifest(folder, lambda m: m["files"].update({"../x": "0"})), "should match pattern"),
        (lambda folder: edit_manifest(folder, lambda m: m["mask"].update(planes=["xy"])), "does not list mask_xy"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(InputError, match=message):
        Bundle.load(folder)


@pytest.mark.parametrize("error", [0.002, np.nan])
def test_a_wrong_known_answer_is_refused(folder, error):
    check = folder / "mask_xt.check.npz"
    arrays = dict(np.load(check))
    np.savez(check, **arrays | {"output_0": arrays["output_0"] + error})
    edit_manifest(folder, lambda manifest: manifest["files"].update({check.name: sha256(check)}))
    with pytest.raises(InputError, match="misses its known answer"):
        Bundle.load(folder)
