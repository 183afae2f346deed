"""`facegate models fetch`, and the commands that need what it brings."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import huggingface_hub
import pytest

from doubles.service import ScriptedCamera, scripted_service
from facegate.cli import main
from facegate.config import Config
from facegate.deploy import archive, installer
from facegate.service import startup
from facegate_export.commands import models
from facegate_export.fetching import fetch, graph, int8, siglip
from facegate_export.fetching.published import Siglip
from facegate_models.weights import DLIB, IN_RELEASE, SIGLIP, find_fetched, read_fetched


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(main.commands, "models", models)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FACEGATE_MODELS", str(tmp_path / "modèles"))
    return tmp_path / "modèles"


@pytest.fixture(scope="module")
def weights(siglip_folder, tmp_path_factory):
    try:
        return fetch.download(Siglip(), tmp_path_factory.mktemp("download"), print)
    except fetch.DownloadFailed as error:
        pytest.skip(f"needs SigLIP's weights, and the hub is out of reach: {error}")


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route\nto the hub")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)


@pytest.fixture
def damaged(siglip_folder, cache):
    shutil.copytree(siglip_folder, cache / SIGLIP)
    with (cache / SIGLIP / graph.WEIGHTS_FILE).open("r+b") as file:
        file.write(b"rot")


def test_a_folder_repairs_a_damaged_copy_and_a_second_fetch_does_nothing(weights, damaged, cache, no_hub, facegate):
    (cache / ".writing-killed").mkdir()
    said = facegate("models", "fetch", "--from", weights.parent).stdout
    assert ("is damaged" in said, said.count("agrees with the published network")) == (True, 2)
    assert sorted(path.name for path in cache.iterdir()) == [".lock", SIGLIP]
    assert "already fetched" in facegate("models", "fetch", "--from", weights.parent).stdout


def test_a_conversion_that_misses_parity_is_not_kept(weights, cache, facegate, monkeypatch):
    monkeypatch.setattr(int8, "WEIGHT_STEPS", 2)
    monkeypatch.setattr(fetch, "CHECK_PICTURES", 1)
    assert "does not agree" in facegate("models", "fetch", "--from", weights.parent, status=1).stderr
    assert [path.name for path in cache.iterdir()] == [".lock"]


@pytest.mark.parametrize(("content", "cause"), [(None, "holds no model"), (b"other weights", "SHA-256")])
def test_a_folder_without_the_pinned_file_is_refused(cache, tmp_path, facegate, monkeypatch, content, cause):
    if content:
        (tmp_path / siglip.FILE).write_bytes(content)
    assert cause in facegate("models", "fetch", "--from", tmp_path, status=2).stderr
    assert find_fetched(SIGLIP) is None


def test_an_unreachable_hub_is_one_line_that_names_the_way_round(cache, no_hub, facegate):
    result = facegate("models", "fetch", status=None)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, "no route" in line, "--from" in line) == (2, True, True)


def test_a_download_with_another_checksum_is_tried_afresh_and_then_refused(cache, tmp_path, facegate, monkeypatch):
    (wrong := tmp_path / siglip.FILE).write_bytes(b"a proxy's login page")
    asked = []
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **options: asked.append(options) or wrong)
    result = facegate("models", "fetch", status=None)
    assert (result.exit_code, "SHA-256" in result.stderr, find_fetched(SIGLIP)) == (2, True, None)
    assert asked == [{"revision": siglip.REVISION, "force_download": again} for again in (False, True)]


def test_a_base_install_is_told_which_extra_to_install():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['onnx', 'safetensors', 'huggingface_hub']));"
        "from facegate.cli import main; from facegate_export.commands import models;"
        "main.add_command(models); main(['models', 'fetch'])"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines()), "[lab]" in result.stderr) == (2, 1, True)


@pytest.fixture
def camera_config(plugins, tmp_path):
    (tmp_path / "gate.toml").write_text(f'source = "scripted:{tmp_path}"\nstate_dir = "state"\n')
    return tmp_path / "gate.toml"


@pytest.fixture
def services(monkeypatch):
    """The bundle of each service that `run` would have started."""
    started = []

    class Service:
        def __init__(self, config, bundle, feed, profile):
            started.append(bundle)

        def run(self, stop):
            pass

    monkeypatch.setattr(startup, "Service", Service)
    monkeypatch.setattr(startup, "start_logging", lambda: None)
    monkeypatch.setattr(startup, "stop_on_signals", lambda: None)
    return started


def test_a_camera_is_refused_without_the_model_unless_the_config_turns_it_off(camera_config, services, facegate):
    assert "facegate models fetch" in facegate("run", "--config", camera_config, status=2).stderr
    assert "facegate models fetch" in facegate("selftest", "--config", camera_config, status=None).stderr
    assert not services
    camera_config.write_text(camera_config.read_text() + "[gate]\nappearance = false")
    facegate("run", "--config", camera_config)
    assert len(services) == 1


def test_the_service_loads_the_model_first_but_not_for_rendered_people(
    fetched, camera_config, services, facegate, person, recorded
):
    for source in ([], ["--source", "simulated"], ["--source", recorded(person[:2])]):
        facegate("run", "--config", camera_config, *source)
    assert ["siglip" in vars(bundle) for bundle in services] == [True, False, False]


@pytest.mark.parametrize("wanted", [True, False])
def test_the_config_reaches_the_services_policy(tmp_path, wanted):

    config = Config(state_dir=tmp_path, gate={"appearance": wanted})
    assert scripted_service(config, ScriptedCamera()).gate.policy.appearance is wanted


def test_score_says_once_that_the_model_is_missing_and_only_for_real_frames(facegate, person, recorded):
    real = recorded([replace(frame, rendered=False) for frame in person[:3]], "real")
    result = facegate("score", real, real, "--json")
    assert (len(result.objects), result.stderr.count("facegate models fetch")) == (2, 1)
    assert not facegate("score", recorded(person[:3])).stderr


def test_a_damaged_model_is_named_by_score_run_and_package(
    damaged, dlib_folder, cache, camera_config, services, facegate, person, recorded
):
    (cache / DLIB).symlink_to(dlib_folder)
    real = recorded([replace(frame, rendered=False) for frame in person[:3]], "real")
    for command in (["score", real], ["run", "--config", camera_config], ["package"]):
        assert "weights.bin: damaged" in facegate(*command, status=2).stderr
    facegate("score", recorded(person[:3]))


def test_the_archive_brings_the_models_to_where_the_installed_release_looks(
    siglip_folder, dlib_folder, cache, tmp_path, facegate, monkeypatch
):
    cache.mkdir()
    for folder in (siglip_folder, dlib_folder):
        (cache / folder.name).symlink_to(folder)

    def download(folder, *_):
        folder.mkdir(exist_ok=True)
        (folder / "library.whl").touch()

    monkeypatch.setattr(archive, "download", download)
    monkeypatch.setattr(archive, "download_libraries", lambda *_, **__: None)
    monkeypatch.setattr(installer, "run", lambda *_, **__: "")
    assert not facegate("package", "-o", tmp_path / "release.tar").stderr
    subprocess.run(["tar", "-xf", "release.tar"], cwd=tmp_path, check=True)
    machine = installer.Machine(tmp_path / "gate")
    machine.install(installer.Package(tmp_path / "release"))

    monkeypatch.setenv("FACEGATE_MODELS", str(tmp_path / "empty"))
    assert facegate("package", "-o", tmp_path / "without.tar").stderr.count("facegate models fetch") == 2
    monkeypatch.delenv("FACEGATE_MODELS")
    monkeypatch.setattr(sys, "prefix", str(machine.links["software"]))
    for name in (SIGLIP, DLIB):
        assert find_fetched(name) == Path(sys.prefix, IN_RELEASE, name)
        assert read_fetched(find_fetched(name)) == read_fetched(cache / name)
