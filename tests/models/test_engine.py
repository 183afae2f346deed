import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from facegate_models.engine import ENGINES, Engine
from facegate_models.face.networks import FOLDER, MESH_PX


@pytest.mark.parametrize("engine", ENGINES)
def test_threads_that_share_a_network_each_get_their_own_answer(engine):
    network = Engine(engine).load(FOLDER / "mesh.onnx")
    pictures = np.random.default_rng(0).integers(256, size=(24, 1, MESH_PX, MESH_PX, 3), dtype=np.uint8)
    alone = [network({"rgb": picture})[0] for picture in pictures]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda picture: network({"rgb": picture})[0], pictures))
    assert np.array_equal(alone, together) and not np.array_equal(alone[0], alone[1])


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's memory maps")
def test_openvino_does_not_keep_the_file_of_repacked_weights_resident(dlib_folder):
    network, weights = Engine("openvino").load(dlib_folder / "openvino.onnx"), dlib_folder / "weights.bin"
    network({"rgb": np.zeros((1, 3, 150, 150), np.float32)})
    resident = sum(part.rss for part in psutil.Process().memory_maps() if part.path == str(weights))
    assert resident < weights.stat().st_size / 4


def test_a_frugal_load_works_on_an_openvino_without_its_setting(monkeypatch):
    monkeypatch.setattr("facegate_models.engine.SNIPPETS", "NO_SUCH_SETTING")
    network = Engine("openvino").load(FOLDER / "mesh.onnx", frugal=True)
    assert network({"rgb": np.zeros((1, MESH_PX, MESH_PX, 3), np.uint8)})[0].size == 468 * 3
