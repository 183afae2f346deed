import json
import os
import resource
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from click.testing import CliRunner
from hypothesis import settings

from doubles.cameras import install_plugins
from facegate.cli import main
from facegate.recording import write_recording
from facegate.scans.canonical import canonical_face
from facegate.scans.ply import write_ply
from facegate.simulator.scene import simulate
from facegate_models.bundle import Bundle
from facegate_models.morph.scorer import MorphScorer
from rigs.brokers import ROOT, Mosquitto, Subscriber, make_certificates
from rigs.pages import chromium
from rigs.scan_files import cloud

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_system_config(monkeypatch, tmp_path):
    monkeypatch.setattr("facegate.config.DEFAULT_CONFIG", tmp_path / "absent.toml")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))


@pytest.fixture(scope="session")
def shared():
    """Third-party data and networks, which the repository may not hold."""
    folder = Path(os.environ.get("FACEGATE_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the third-party data; set FACEGATE_SHARED to its folder")
    return folder


@pytest.fixture(scope="session")
def bundle():
    return Bundle.load()


@pytest.fixture(scope="session")
def facegate():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        if status == 2:
            assert len(result.stderr.strip().splitlines()) == 1 and not ("--json" in arguments and result.stdout)
        elif "--json" in arguments:
            result.objects = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run


@pytest.fixture
def browser(tmp_path):
    with chromium(tmp_path / "browser") as driver:
        yield driver


# Recordings and cameras


@pytest.fixture(scope="session")
def person():
    """Five seconds of someone who passes."""
    return list(simulate("bona_fide", 1))


@pytest.fixture(scope="session")
def person_folder(person, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings") / "person"
    write_recording(folder, person[:120], 30)
    return folder


@pytest.fixture
def recorded(tmp_path):
    def write(frames, name="recording"):
        write_recording(tmp_path / name, frames, fps=30)
        return tmp_path / name

    return write


@pytest.fixture
def plugins(tmp_path, monkeypatch):
    install_plugins(tmp_path / "site-packages", monkeypatch)
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))  # one of them crashes


@pytest.fixture
def patient_capture(monkeypatch):
    """A busy machine must not look like a stalled camera."""
    for limit, seconds in {"STALL_S": 60, "OPENING_S": 60, "GRACE_S": 5}.items():
        monkeypatch.setattr(f"facegate.sensors.capture.{limit}", seconds)


# Scans


@pytest.fixture(scope="session")
def scorer(bundle):
    return MorphScorer(bundle)


@pytest.fixture(scope="session")
def networks(bundle):
    return bundle.face


@pytest.fixture(scope="session")
def face_of(networks):
    return lambda scan: canonical_face(scan, "scan", networks)


@pytest.fixture(scope="session")
def faces(face_of):
    return [face_of(cloud(seed)) for seed in range(3)]


@pytest.fixture(scope="session")
def people(tmp_path_factory):
    """Three people with two scans each, in FaceScape's layout."""
    folder = tmp_path_factory.mktemp("people") / "scans d'été"
    for seed in range(3):
        (own := folder / str(seed + 1) / "models_reg").mkdir(parents=True)
        for name, points in (("10_dimpler", 40_000), ("1_neutral", 60_000)):
            (own / f"{name}.ply").write_bytes(write_ply(cloud(seed, points)))
        (own / "._1_neutral.ply").write_bytes(b"desktop litter")
    return folder


# Brokers


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture
def broker(tmp_path, certificates):
    """TLS, client certificates and the shipped ACL."""
    with Mosquitto(tmp_path / "broker", certificates) as running:
        yield running


@pytest.fixture
def open_broker(tmp_path):
    with Mosquitto(tmp_path / "open-broker") as running:
        yield running


@pytest.fixture
def observer(broker):
    with Subscriber(broker) as subscriber:
        yield subscriber
