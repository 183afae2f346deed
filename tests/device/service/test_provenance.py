"""A decision says what made it, and a recording can be judged again as that gate would."""

import json
from importlib.metadata import version

import numpy as np
import pytest
import torch

from doubles.service import Playing, playing_service, running
from facegate.config import load_config
from facegate.decision.setup import GateSetup
from facegate.messaging.door import Door
from facegate.sensors.camera import CameraInfo
from facegate.site.profile import load_profile
from facegate_export.training.bundling import BundleWriter
from facegate_models.bundle import DEFAULT_BUNDLE
from rigs.brokers import DEVICE, ROOT, configure

GATE = 'state_dir = "state"\n[gate]\ndeadline_s = 7\n[lanes.quick]\ndeadline_s = 5\nrequire_pulse = false\n'


@pytest.fixture
def site(bundle, tmp_path):
    """A config, with a profile that has moved both of the limits that it may."""
    stored = json.loads((ROOT / "tests/released/0.2.0/profile.json").read_bytes())
    stored["thresholds"] |= {"bundle_id": bundle.id, "reflectance": 0.7, "morph": 0.8}
    (tmp_path / "state").mkdir()
    (tmp_path / "state/profile.json").write_text(json.dumps(stored))
    (tmp_path / "gate.toml").write_text(GATE)
    return tmp_path / "gate.toml"


def test_the_record_and_health_name_the_software_camera_and_settings(broker, observer, bundle, person, tmp_path):
    config, feed = configure(broker.config(), tmp_path, gate={"mode": "command", "deadline_s": 30}), Playing(person)
    feed.info = CameraInfo("D435", "0123", 30)
    with running(playing_service(config, bundle, feed)):
        (health, *_) = observer.wait("health")
        Door(broker.config("door-07"), DEVICE).admit()
        (decision,) = observer.wait("decision")
    made_by = decision["made_by"]
    assert (made_by["version"], made_by["camera_model"], made_by["camera_serial"]) == (
        version("facegate"),
        "D435",
        "0123",
    )
    assert (made_by["config"], made_by["profile"]) == (GateSetup(config, bundle, None).provenance().config, None)
    assert decision["limits"] == {"deadline_s": 30, "reflectance": 0.5, "live_morph": 0.5}
    assert health["made_by"] == made_by and "pulse" in health["required"] and "pulse" in decision["pad"]["required"]


def test_score_replays_under_a_gates_config_lane_and_profile(facegate, site, bundle, person_folder):
    runs = [], ["--config", site], ["--config", site, "--lane", "quick"]
    plain, own, lane = (facegate("score", person_folder, "--json", *more).objects[0] for more in runs)
    assert plain["limits"] == {"deadline_s": 10, "reflectance": 0.5, "live_morph": 0.5}
    assert own["limits"] == {"deadline_s": 7, "reflectance": 0.7, "live_morph": 0.8}
    assert own["morph"]["live"] < plain["morph"]["live"]
    assert (lane["lane"], lane["limits"]["deadline_s"]) == ("quick", 5) and "pulse" not in lane["pad"]["required"]
    gates = GateSetup(load_config(site), bundle, load_profile(site.parent / "state")).provenance()
    assert own["made_by"] == gates.model_dump(mode="json") and gates.profile and gates.calibrated
    assert "[lanes.slow]" in facegate("score", person_folder, "--config", site, "--lane", "slow", status=2).stderr


def test_gates_that_decide_alike_share_a_config_hash(site, bundle):
    def hashed(**changes):
        return GateSetup(load_config(site, **changes), bundle, None).provenance().config

    assert (
        hashed(device_id="north", broker="mqtts://a.example")
        == hashed(device_id="south")
        != hashed(require_pulse=False)
    )


class Alarming(torch.nn.Module):
    def forward(self, example, bins=None):
        logit = example.sum() * 0 + 20
        return logit if bins is None else (logit + 0 * bins.sum(), logit / 2)


@pytest.mark.parametrize("name", ["mask_xt", "morph_texture"])
def test_the_self_test_fails_a_bundle_that_alarms_on_everyone(facegate, site, tmp_path, name, monkeypatch):
    monkeypatch.setattr("facegate.service.startup.KNOWN_PEOPLE", (1,))
    writer = BundleWriter(tmp_path / "bundle", DEFAULT_BUNDLE)
    with np.load(DEFAULT_BUNDLE / f"{name}.check.npz") as check:
        writer.add_network(name, Alarming(), {key[6:]: check[key] for key in check if key.startswith("input_")})
    writer.finish(writer.base.mask, writer.base.morph, "nothing")
    site.write_text('source = "simulated"\n' + GATE)
    failed = facegate("selftest", "--config", site, "--bundle", tmp_path / "bundle", status=1)
    assert "print is judged an attack" in failed.stdout and "stops or flags all" in failed.stderr
