import pytest

from service.brokers import Mosquitto, Subscriber, make_certificates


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


@pytest.fixture(autouse=True)
def no_system_config(monkeypatch, tmp_path):
    monkeypatch.setattr("facegate.config.DEFAULT_CONFIG", tmp_path / "absent.toml")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "xdg"))
