import contextlib
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from facegate.config import Config, LaneConfig, load_config
from facegate_models.errors import InputError
from rigs.brokers import ROOT

CLEAN = 'device_id = "Tor Süd"\nstate_dir = "état"\n\n[broker]\nurl = "mqtts://broker.example"\n'
SHIPPED = ROOT / "systemd/facegate.toml"


def load(folder, content, **overrides):
    path = folder / "facegate.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(path, **overrides)


def keys(settings, prefix=""):
    for key, value in dict(settings).items():
        yield from keys(value, f"{key}.") if isinstance(value, dict | BaseModel) else [prefix + key]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n").rstrip(),
    ],
    ids=["bom", "notepad", "cr", "trailing blanks"],
)
def test_a_file_as_editors_save_it_reads_like_a_clean_one(tmp_path, saved):
    config = load(tmp_path, saved)
    assert config == load(tmp_path, CLEAN)
    assert (config.device_id, config.state_dir, config.broker.port) == ("Tor Süd", tmp_path / "état", 8883)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "save it again with the encoding UTF-8"),
        (CLEAN.encode("cp1252"), "save it again with the encoding UTF-8"),
        ("\ndevice_id = \u201cgate\u201d", "line 2"),
        ('devcie_id = "a"', "devcie_id: Extra inputs"),
        ("[gate]\ndeadline = 5", "gate.deadline: Extra inputs"),
        ("[gate]\ndeadline_s = nan", "gate.deadline_s"),
        ("format = 2", "format"),
        ("broker = 3", "broker"),
        ('device_id = "hall/+"', "no /, + or #"),
        ('[broker]\nurl = "mqtt://broker.example"', "plain text to another machine"),
        ('[broker]\nurl = "mqtt://127.0.0.1.example"', "plain text to another machine"),
        ('[broker]\nurl = "broker.example:8883"', "must be mqtts://HOST"),
        ('[broker]\nurl = "mqtts://broker.example:99999"', "must be mqtts://HOST"),
        ('[broker]\nurl = "mqtts://me:hunter2@broker.example"', "must not hold a user name or password"),
        ('[broker]\npassword = "hunter2"', "broker.password: Extra inputs"),
        ("[lanes.a]\nrequire_pulse = false\nrequire_sign_of_life = false", "cannot drop both"),
        ("gate.appearance = false\nlanes.a.require_sign_of_life = false", "needs appearance = true"),
        ('[broker]\nca_file = "ca.crt"', "write mqtts://"),
        pytest.param("#" * 2_000_000, "over the limit", id="huge"),
        pytest.param("a = " + "[" * 100_000, "not valid TOML", id="deep"),
    ],
)
def test_a_fault_is_named_in_one_line_without_secrets(tmp_path, content, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        load(tmp_path, content)
    message = str(caught.value)
    assert message.startswith(str(tmp_path / "facegate.toml"))
    assert "\n" not in message
    assert "hunter2" not in message


@pytest.mark.parametrize("url", ["mqtt://localhost", "mqtt://127.0.0.2:1884/", "mqtt://[::1]", "MQTT://LOCALHOST"])
def test_plain_text_is_allowed_on_loopback(url):
    assert not load_config(broker=url).broker.tls


def test_plain_text_is_allowed_elsewhere_when_asked_for(tmp_path):
    assert load(tmp_path, '[broker]\nurl = "mqtt://broker.example"\nallow_plaintext = true').broker.port == 1883


def test_options_override_the_file_and_start_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    config = load(tmp_path, CLEAN, device_id="other", state_dir=ROOT.relative_to(ROOT) / "here")
    assert (config.device_id, config.state_dir, config.broker.host) == ("other", ROOT / "here", "broker.example")


def test_a_systemd_credential_stands_in_for_its_file(tmp_path, monkeypatch):
    (tmp_path / "credentials_gate.crt").touch()
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    broker = load(tmp_path, CLEAN + 'cert_file = "credentials/gate.crt"\nca_file = "credentials/ca.crt"').broker
    assert (broker.cert_file, broker.ca_file) == (tmp_path / "credentials_gate.crt", tmp_path / "credentials/ca.crt")


def test_the_shipped_file_shows_every_key_with_its_true_default():
    shown = tomllib.loads(re.sub(r"^#(?=[\w[])", "", SHIPPED.read_text(), flags=re.MULTILINE))
    assert dict(LaneConfig(**(lane := shown.pop("lanes")["accessible"]))) == lane
    assert sorted(keys(shown)) == sorted(keys(Config()))
    for example in ("ca_file", "cert_file", "key_file", "username", "password_file"):
        del shown["broker"][example]
    del shown["device_id"], shown["gate"]["matcher"], shown["dashboard"]
    assert Config.model_validate(shown) == load_config(SHIPPED)


@given(
    key=st.sampled_from(sorted(keys(Config()))), value=st.text() | st.from_regex(r'"mqtts?://[ -~]*"', fullmatch=True)
)
def test_any_value_loads_or_is_refused_as_input(tmp_path_factory, key, value):
    with contextlib.suppress(InputError):
        config = load(tmp_path_factory.getbasetemp(), f"{key} = {value}")
        assert config.broker.host
        assert 0 < config.broker.port < 65536
