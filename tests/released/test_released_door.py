"""The door client of release 0.1.0, taken from git's history, against today's gate."""

import json
import os
import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from doubles.service import ScriptedCamera, patience, running, scripted_service, traveller
from facegate.decision.verdict import Reason
from facegate.messaging.messages import AlertKind
from facegate.service.publisher import LivePublisher
from rigs.brokers import DEVICE, ROOT, configure, wait_for
from rigs.examples import result

RELEASE = "2c67ed5"
DOOR = """
import json, sys
from facegate.config import BrokerConfig
from facegate.messaging import door

admission = door.Door(BrokerConfig.model_validate_json(sys.argv[1]), sys.argv[2]).admit(timeout_s=60)
print(json.dumps([door.__file__, admission.open, admission.cause]))
"""
READER = """
import json, sys
from facegate.messaging.door import Result

print(json.dumps([Result.model_validate_json(message).withdrawn for message in sys.argv[1:]]))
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
        wait_for(lambda: service.gate.open)
        camera.show(*traveller())
        assert json.load(door.stdout) == [f"{release}/device/facegate/messaging/door.py", True, ""]


def test_it_can_read_a_withdrawal_for_any_fault(release):
    """It ignores a result that it cannot read, and would then open."""
    sent = []
    publisher = LivePublisher(SimpleNamespace(send_live=lambda _, message: sent.append(message)), mock.Mock())
    reasons = [Reason.CONNECTION_LOST, *({*Reason} & {*AlertKind} - {Reason.COMMAND_REFUSED})]
    with patience():
        for reason in reasons:
            publisher.result(result("a"), None, None)
            publisher.withdraw(reason)
    with old_program(release, READER, *(message.model_dump_json() for message in sent)) as reader:
        assert json.load(reader.stdout) == [False, True] * len(reasons)
