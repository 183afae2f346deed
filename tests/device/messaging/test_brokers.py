"""Brokers that grant less than was asked, and brokers of other makers."""

import json
import time

import pytest

from doubles.scripted import Sight
from doubles.service import ScriptedCamera, running, scripted_service, start, traveller
from facegate.config import Config
from facegate.messaging import client
from facegate.messaging.connection import Connection, Grants
from facegate.messaging.door import Door
from facegate.messaging.messages import ReferenceScan
from facegate.record.outbox import Backlog, read_backlog
from facegate.service import health
from facegate_calibration.doctor import check_broker
from facegate_calibration.doctor.broker import check_grants
from rigs.brokers import DEVICE, Mosquitto, Nats, RabbitMQ, Subscriber, configure, find_program, wait_for


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(client, "RETRY_S", (0.05, 0.3))


class Willing(ScriptedCamera):
    """Shows someone who passes whenever they are asked to."""

    def read(self, timeout_s):
        time.sleep(0.002)
        self.show(Sight(alive=True))
        return super().read(timeout_s)


def gate(broker, tmp_path, camera, keepalive_s=10, **settings):
    config = configure(broker.config(keepalive_s=keepalive_s), tmp_path / "state", gate=settings)
    return running(scripted_service(config, camera))


def shortfalls(broker):
    checks = check_broker(Config(device_id=DEVICE, broker=broker.config(keepalive_s=60)))
    return {check.name: (check.passed, check.finding) for check in checks if not check.passed}


def test_without_retained_messages_a_gate_works_and_repeats_its_status(tmp_path, monkeypatch):
    monkeypatch.setattr(health, "HEALTH_EVERY_S", 0.1)
    with Mosquitto(tmp_path / "broker", extra="retain_available false") as broker:
        with gate(broker, tmp_path, Willing(), mode="command") as service:
            wait_for(lambda: service._client.connected)
            with Subscriber(broker) as late:
                assert (late.wait("status")[0], late.wait("health")[0]["state"]) == ("online", "ready")
                assert Door(broker.config(), DEVICE).admit().open
        assert list(shortfalls(broker)) == ["broker's retained messages"]


def test_without_acknowledgements_the_door_is_served_and_the_record_waits(tmp_path):
    with Mosquitto(tmp_path / "broker", extra="max_qos 0") as broker, Subscriber(broker) as subscriber:
        with gate(broker, tmp_path, Willing(), mode="command"):
            wait_for(lambda: any("QoS 0" in (each["broker_problem"] or "") for each in subscriber.heard("health")))
            assert Door(broker.config(), DEVICE).admit().open
        assert (subscriber.heard("decision"), read_backlog(tmp_path / "state").queued > 0) == ([], True)
        assert shortfalls(broker) == {"broker's QoS": (False, "up to 0")}


def test_the_door_does_not_send_a_reference_that_the_broker_cannot_take(tmp_path):
    with Mosquitto(tmp_path / "broker", extra="max_packet_size 131072") as broker, Subscriber(broker) as subscriber:
        door = Door(broker.config(), DEVICE)
        refused = door.admit(ReferenceScan(format="jpg", data=bytes(100_000)))
        assert (refused.open, "the broker takes 131038; send a smaller reference" in refused.cause) == (False, True)
        door.admit(ReferenceScan(format="jpg", data=bytes(97_000)), timeout_s=0)
        assert len(subscriber.wait("command", action="start")) == 1
        finding = "131072 bytes, so a reference or an enrolment can have 97 kB"
        assert shortfalls(broker) == {"broker's packet size": (None, finding)}


def test_a_live_message_that_is_too_large_is_reported(tmp_path):
    with Mosquitto(tmp_path / "broker", extra="max_packet_size 3000") as broker, Subscriber(broker) as subscriber:
        with gate(broker, tmp_path, camera := ScriptedCamera(), publish_portrait=True):
            subscriber.wait("status")
            camera.show(*traveller())
            told = wait_for(lambda: [each for each in subscriber.heard("health") if each["broker_problem"]])
        assert "portrait is over the broker's limit of 3000 bytes" in told[0]["broker_problem"]
        assert subscriber.wait("result")[0]["outcome"] == "bona_fide"


def test_the_brokers_keep_alive_replaces_ours(tmp_path):
    with (
        Mosquitto(tmp_path, extra="max_keepalive 10") as broker,
        Connection(broker.config(keepalive_s=60), "test") as connection,
    ):
        assert (connection.grants.keepalive_s, connection._client.keepalive) == (10, 10)


def test_the_doctor_is_content_with_the_shipped_broker_and_warns_of_a_short_memory(broker):
    assert shortfalls(broker) == {}
    (short,) = (check for check in check_grants(Grants(10, 3600), 10) if not check.passed)
    assert (short.name, short.passed, "for 1 hours" in short.finding) == ("broker's session expiry", None, True)


@pytest.fixture(params=[Nats, pytest.param(RabbitMQ, marks=pytest.mark.soak)])
def other_broker(request, tmp_path):
    if not find_program(request.param.program):
        pytest.skip(f"needs {request.param.program}")
    with request.param(tmp_path / "broker") as broker:
        yield broker


def test_another_makers_broker_serves_a_door_and_gets_every_decision_in_order(other_broker, tmp_path):
    broker, camera = other_broker, Willing()

    def decide(count):
        """Without the broker, which may be away."""
        for _ in range(count):
            before = service.decisions
            service._client.inbox.offer(json.dumps(start()).encode(), retained=False, link=service._client.link)
            wait_for(lambda done=before: service.decisions > done)

    with Subscriber(broker) as subscriber, gate(broker, tmp_path, camera, keepalive_s=2, mode="command") as service:
        subscriber.wait("status")
        admission = Door(broker.config(), DEVICE).admit()
        assert admission.open, admission.cause
        subscriber.wait("decision")
        for begin, end in [(broker.freeze, broker.thaw), (broker.stop, broker.start)]:
            begin()
            decide(5)
            end()
            wait_for(lambda: read_backlog(tmp_path / "state") == Backlog(), 90)
            subscriber.wait("decision", timeout_s=90, sequence=service.decisions)
        first_arrivals = {each["id"]: each["sequence"] for each in subscriber.heard("decision")}
        assert list(first_arrivals.values()) == list(range(1, 12))
        told = shortfalls(broker)
    if isinstance(broker, RabbitMQ):
        assert told["broker's session expiry"] == (None, "keeps an absent dashboard's messages for 24 hours")
        assert told["broker's packet size"][1].startswith("16777216 bytes")
    else:
        assert told == {"broker's limits": (None, "MQTT 3.1.1 does not tell them")}


@pytest.mark.soak
def test_another_makers_broker_gives_a_twin_away(other_broker, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "HEALTH_EVERY_S", 0.1)
    (tmp_path / "twin").mkdir()
    with (
        gate(other_broker, tmp_path, ScriptedCamera()) as first,
        gate(other_broker, tmp_path / "twin", ScriptedCamera()),
    ):
        assert "its own device_id" in wait_for(lambda: first._decision_log.faults.get("duplicate_device"))
