"""Fetching dlib's face model. A server on loopback stands in for its maker."""

import bz2
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import huggingface_hub
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate_export.fetching import dlib, dlib_graph
from facegate_export.fetching.fetch import dead_leaves
from facegate_export.fetching.published import Dlib
from facegate_models.engine import ENGINES, Engine
from facegate_models.weights import DLIB, find_fetched, open_fetched, read_fetched


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Empty, and with SigLIP's hub out of reach."""

    def refuse(*_, **__):
        raise ConnectionError("no route to the hub")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setenv("FACEGATE_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture(scope="module")
def packed(dlib_weights):
    """bzip2 gives the maker's file, byte for byte."""
    return bz2.compress(dlib_weights.read_bytes())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that the stand-in serves."""
    (folder := tmp_path / "served").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
        monkeypatch.setattr(dlib, "ADDRESS", f"http://127.0.0.1:{server.server_port}/{dlib.PACKED_FILE}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield folder / dlib.PACKED_FILE
        server.shutdown()


@given(st.integers(-(2**63), 2**63 - 1))
def test_an_integer_is_read_as_dlib_writes_it(value):
    size = max(1, (abs(value).bit_length() + 7) // 8)
    stream = dlib.Stream(bytes([size | 0x80 * (value < 0)]) + abs(value).to_bytes(size, "little") + b"\x01\x07")
    assert stream.integers(2) == [value, 7]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pattern_gives_what_an_independent_conversion_gave(dlib_folder, engine):
    channel, y, x = np.indices((3, 150, 150))
    pattern = (x * (channel + 1) + y * y // (channel + 7)) % 256
    (embedding,) = open_fetched(dlib_folder, Engine(engine))({"rgb": pattern[None].astype(np.float32)})
    assert embedding.shape == (1, 128)
    expected = [-0.07518, -0.13215, -0.14852, 0.05913, 0.23403, -0.12596, -0.06022, 0.21081]
    assert embedding[0, ::16] == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize("engine", ENGINES)
def test_it_agrees_with_the_independent_conversion(dlib_folder, shared, engine):
    ours = open_fetched(dlib_folder, Engine(engine))
    theirs = Engine("onnxruntime").load(shared / "networks/dlib/face_resnet.onnx")
    for seed in range(10, 14):
        inputs = {"rgb": Dlib().as_input(dead_leaves(seed, 150))}
        assert ours(inputs)[0] == pytest.approx(theirs(inputs)[0], abs=1e-5)


def test_it_is_downloaded_although_the_other_model_cannot_be(served, packed, dlib_folder, cache, facegate):
    served.write_bytes(packed)
    error = facegate("models", "fetch", status=2).stderr
    assert ("SigLIP could not be downloaded" in error, "--from" in error, "dlib" in error) == (True, True, False)
    assert sorted(path.name for path in cache.iterdir()) == [".lock", DLIB]
    assert read_fetched(cache / DLIB).files["weights.bin"] == read_fetched(dlib_folder).files["weights.bin"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "could not be downloaded (HTTP Error 404"), (b"a proxy's login page", "arrived with the wrong SHA-256")],
)
def test_a_failed_download_is_named_and_leaves_nothing(served, cache, facegate, content, cause):
    if content:
        served.write_bytes(content)
    error = facegate("models", "fetch", status=2).stderr
    assert (f"dlib's face model {cause}" in error, f"save {dlib.ADDRESS} in a folder" in error) == (True, True)
    assert [path.name for path in cache.iterdir()] == [".lock"]


def test_a_folder_with_one_model_succeeds_and_names_the_other(packed, tmp_path, facegate):
    (tmp_path / dlib.FILE).write_bytes(b"half unpacked")
    (tmp_path / dlib.PACKED_FILE).write_bytes(packed)
    said = facegate("models", "fetch", "--from", tmp_path).stdout
    assert ("SigLIP is still missing" in said, "Fetching" in said) == (True, False)
    assert find_fetched(DLIB)


def test_a_damaged_file_is_refused(dlib_weights, tmp_path, facegate):
    (tmp_path / dlib.FILE).write_bytes(dlib_weights.read_bytes()[:-1])
    assert f"{dlib.FILE}: damaged" in facegate("models", "fetch", "--from", tmp_path, status=2).stderr
    assert find_fetched(DLIB) is None


def test_a_wrong_graph_is_not_kept(dlib_weights, facegate, monkeypatch):
    monkeypatch.setattr(dlib_graph, "INPUT_SCALE", 1 / 240)
    assert "does not agree" in facegate("models", "fetch", "--from", dlib_weights, status=1).stderr
    assert find_fetched(DLIB) is None


def test_the_self_test_tries_it(dlib_folder, cache, tmp_path, facegate):
    shutil.copytree(dlib_folder, cache / DLIB)
    (config := tmp_path / "gate.toml").write_text('source = "simulated"\nstate_dir = "state"\n')
    assert "ok: the face matcher is dlib" in facegate("selftest", "--config", config).stdout
    (cache / DLIB / "weights.bin").write_bytes(b"rot")
    for command in (["selftest", "--config", config], ["package", "-o", tmp_path / "release.tar"]):
        result = facegate(*command, status=None)
        assert (result.exit_code, "weights.bin: damaged" in result.stderr) == (2, True)
