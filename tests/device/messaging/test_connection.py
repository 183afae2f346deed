import itertools
import subprocess
import time

import pytest

from facegate.config import BrokerConfig
from facegate.deploy.demo import embedded_broker, free_port
from facegate.messaging.connection import BrokerError, BrokerSilent, Connection
from facegate.messaging.messages import TOPICS
from facegate_models.errors import InputError
from rigs.brokers import DEVICE, Mosquitto, Subscriber, wait_for

GATE_WRITES = {"result", "decision", "alert", "guidance", "portrait", "enrolment", "status", "health"}
RIGHTS = {  # reads, writes
    DEVICE: ({"command", "health"}, GATE_WRITES),
    "door-07": ({"result", "portrait", "enrolment", "status"}, {"command"}),
    "screen-07": ({"guidance", "status", "health"}, set()),
    "dashboard": ({"decision", "alert", "status", "health"}, set()),
}


@pytest.mark.parametrize("user", RIGHTS)
def test_the_shipped_acl_gives_each_role_its_topics_and_no_more(broker, observer, user):
    with Connection(broker.config(user), user) as connection:
        writes = {topic.name for topic in TOPICS if not connection.deliver(topic.of(DEVICE), b"").is_failure}
        assert all(connection.deliver(topic.of("gate-08"), b"").is_failure for topic in TOPICS)
        connection.subscribe(["#"], qos=0)
        for topic in TOPICS:
            observer.send(topic.name, b"")
        connection.subscribe(["#"], qos=0)  # its answer comes after those messages
        assert ({message.topic.split("/")[2] for message in connection.take()}, writes) == RIGHTS[user]


def test_each_failure_to_connect_names_its_cause(broker, certificates):
    cases = {
        "certificate is not trusted": broker.config(ca_file=certificates / "other-ca.crt"),
        "check cert_file and key_file": broker.config("other-ca"),
        "write mqtts://": BrokerConfig(url=f"mqtt://127.0.0.1:{broker.port}"),
        "Connection refused": BrokerConfig(url=f"mqtt://127.0.0.1:{free_port()}"),
    }
    for cause, config in cases.items():
        with pytest.raises(BrokerError, match=cause):
            Connection(config, "test")


@pytest.mark.parametrize(
    ("setting", "file", "cause"),
    [("ca_file", "ca.key", "no certificate"), ("key_file", "ca.key", "its own"), ("key_file", "lost.key", "No such")],
)
def test_an_unusable_credential_file_is_named(certificates, tmp_path, setting, file, cause):
    config = Mosquitto(tmp_path, certificates).config(**{setting: certificates / file})
    with pytest.raises(InputError, match=f"{file}.*{cause}"):
        Connection(config, "test")


def test_credentials_saved_on_windows_work(tmp_path, certificates):
    subprocess.run(["mosquitto_passwd", "-b", "-c", tmp_path / "users", DEVICE, "sésame 1"], check=True)
    with Mosquitto(tmp_path / "plain", extra=f"allow_anonymous false\npassword_file {tmp_path}/users") as broker:
        config = broker.config(username=DEVICE, password_file=tmp_path / "password")
        config.password_file.write_bytes("sésame 1\r\n".encode("utf-8-sig"))
        Connection(config, "test").close()
        config.password_file.write_text("wrong")
        with pytest.raises(BrokerError, match="refused the connection: Not authorized"):
            Connection(config, "test")
    files = {"ca_file": "ca.crt", "cert_file": f"{DEVICE}.crt", "key_file": f"{DEVICE}.key"}
    for name in files.values():
        (tmp_path / name).write_text((certificates / name).read_text(), encoding="utf-8-sig", newline="\r\n")
    with Mosquitto(tmp_path / "tls", certificates) as broker:
        Connection(broker.config(**{key: tmp_path / name for key, name in files.items()}), "test").close()


@pytest.mark.parametrize("tick_s", [0.001, 0.1, 0.3, 0.7, 2.0])
def test_a_frozen_broker_is_given_up(broker, monkeypatch, tick_s):
    """paho has two timers for it, and the moments at which it reads its clock decide which runs out first."""
    connection = Connection(broker.config(keepalive_s=1), "test")
    broker.freeze()
    monkeypatch.setattr("paho.mqtt.client.time_func", itertools.count(time.monotonic(), tick_s).__next__)
    with pytest.raises(BrokerSilent, match="stopped answering"):
        for _ in range(10_000):
            connection.poll(0)


def test_the_last_will_is_published_only_without_a_goodbye(open_broker):
    with Subscriber(open_broker) as subscriber:
        Connection(open_broker.config(), "a", will=("facegate/a/status", b"a")).close()
        Connection(open_broker.config(), "b", will=("facegate/b/status", b"b")).abandon()
        assert subscriber.wait("status") == ["b"]


def test_the_embedded_broker_relays_and_a_newer_protocol_is_told_what_to_set(monkeypatch):
    with embedded_broker() as config:
        with Connection(config, "test") as connection:
            connection.subscribe(["a"], qos=1)
            connection.deliver("a", b"hello")
            assert wait_for(lambda: connection.poll(0.1) or connection.take())[0].payload == b"hello"
        monkeypatch.setattr(Connection._wait, "__defaults__", (0.2,))  # it never answers
        with pytest.raises(BrokerError, match=r'protocol = "3\.1\.1"'):
            Connection(BrokerConfig(url=config.url), "test")
