import contextlib

import pytest

from doubles.service import ScriptedCamera, running, scripted_service
from facegate.service import faults, health
from rigs.brokers import configure, wait_for


@pytest.fixture
def camera():
    return ScriptedCamera()


@pytest.fixture
def serve(broker, observer, camera, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "ROUND_S", 0.05)
    monkeypatch.setattr(health, "REFUSAL_ALERT_EVERY_S", 0)
    monkeypatch.setattr(faults, "RECOVERY_S", 0.2)

    @contextlib.contextmanager
    def service(profile=None, limits=None, **sections):
        before = observer.heard("status").count("online")
        config = configure(broker.config(), tmp_path / "state", **sections)
        with running(scripted_service(config, camera, profile), **limits or {}) as started:
            wait_for(lambda: observer.heard("status").count("online") > before)
            yield started

    return service


@pytest.fixture
def commanded(serve):
    with serve(gate={"mode": "command", "deadline_s": 60}) as service:
        yield service
