"""The door client of release 0.2.0, taken from git's history, against today's gate."""

import json
import os
import subprocess
import sys

import pytest

from doubles.service import ScriptedCamera, is_open, running, scripted_service, traveller
from rigs.brokers import DEVICE, ROOT, configure, wait_for

RELEASE = "6846771"
DOOR = """
import json, sys
from facegate.config import BrokerConfig
from facegate.messaging import door

admission = door.Door(BrokerConfig.model_validate_json(sys.argv[1]), sys.argv[2]).admit(timeout_s=60)
print(json.dumps([door.__file__, admission.open, admission.cause]))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    sources = [":(glob)device/**/*.py", ":(glob)models/**/*.py"]
    try:
        archive = subprocess.run(["git", "archive", RELEASE, *sources], cwd=ROOT, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs git's history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=(folder := tmp_path_factory.mktemp("release")), check=True)
    return folder


@pytest.fixture
def gate(broker, observer, tmp_path):
    camera, config = (
        ScriptedCamera(),
        configure(broker.config(), tmp_path / "state", gate={"mode": "command", "deadline_s": 60}),
    )
    with running(scripted_service(config, camera)) as service:
        observer.wait("status")
        yield service, camera


def old_program(release, text, *arguments):
    environment = os.environ | {"PYTHONPATH": f"{release}/device:{release}/models"}
    return subprocess.Popen([sys.executable, "-P", "-c", text, *arguments], env=environment, stdout=subprocess.PIPE)


def test_it_opens_for_a_pass(release, gate, broker):
    service, camera = gate
    with old_program(release, DOOR, broker.config("door-07").model_dump_json(), DEVICE) as door:
        wait_for(lambda: is_open(service))
        camera.show(*traveller())
        assert json.load(door.stdout) == [f"{release}/device/facegate/messaging/door.py", True, ""]
