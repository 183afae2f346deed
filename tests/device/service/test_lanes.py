"""Lanes, and the traveller's screen around an alarm: the real gate and service, behind mosquitto."""

import itertools

import pytest

from doubles.service import Playing, playing_service, running, start
from facegate.gate import Policy
from facegate.messaging.door import Door
from facegate.simulator.behaviour import Behaviour
from facegate.simulator.scene import simulate
from facegate_models.errors import InputError
from rigs.brokers import DEVICE, configure, wait_for

LANES = {"accessible": {"deadline_s": 30, "require_sign_of_life": False}}


@pytest.fixture
def serve(broker, observer, bundle, tmp_path):
    def service(feed, deadline_s=10):
        gate = {"mode": "command", "deadline_s": deadline_s}
        config = configure(broker.config(), tmp_path / "state", gate=gate, lanes=LANES)
        return running(playing_service(config, bundle, feed))

    return service


def test_someone_who_cannot_open_their_mouth_passes_in_the_accessible_lane_alone(serve, broker, observer, monkeypatch):
    expression = Behaviour.expression
    monkeypatch.setattr(Behaviour, "expression", lambda self, time_s: 0 * expression(self, time_s))
    frames, door = list(simulate("bona_fide", 1, 130)), Door(broker.config("door-07"), DEVICE)
    with serve(feed := Playing(frames), deadline_s=4):
        observer.wait("status")
        usual = door.admit().result
        feed.load(frames)
        accessible, unknown = (door.admit(lane=lane).result for lane in ("accessible", "express"))
    assert (usual.lane, usual.outcome) == (None, "undetermined") and "no_sign_of_life" in usual.reasons
    assert (accessible.lane, accessible.outcome) == ("accessible", "bona_fide")
    assert accessible.pad.required == ("relief", "reflectance", "pulse")
    assert (unknown.lane, unknown.reasons) == ("express", ("unknown_lane",))
    assert [decision["lane"] for decision in observer.wait("decision", count=3)] == [None, "accessible", "express"]


def test_no_policy_can_drop_both_proofs_of_life():
    with pytest.raises(InputError, match="proof of life"):
        Policy(require_pulse=False, require_sign_of_life=False)


def test_the_screen_goes_on_prompting_after_an_attack_result_until_the_transaction_is_cancelled(serve, observer):
    with serve(Playing(simulate("flat_print", 2, 100)), deadline_s=60):
        observer.wait("status")
        observer.send("command", command := start())
        assert observer.wait("result")[0]["outcome"] == "attack"
        heard = len(observer.heard("guidance"))
        wait_for(lambda: len(observer.heard("guidance")) > heard + 1)
        shown = [prompt["guidance"] for prompt in observer.heard("guidance")]
        assert [key for key, _ in itertools.groupby(shown)][-2:] == ["hold_still", "open_mouth"]
        observer.send("command", {"action": "cancel", "transaction": command["transaction"]})
        wait_for(lambda: observer.heard("guidance")[-1]["guidance"] == "idle")
    assert len(observer.heard("result")) == 1
