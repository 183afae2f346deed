"""The presentation with which `calibrate site` ends."""

import itertools
from dataclasses import replace

import pytest

from facegate.config import Config
from facegate.simulator.kiosk import Kiosk
from facegate.simulator.scene import empty_gate, simulate
from facegate_calibration.steps import feed, presentation

SHORT = {"deadline_s": 4}


@pytest.fixture
def checks(bundle, monkeypatch):
    def of(frames, **settings):
        monkeypatch.setattr(Kiosk, "technician", lambda _: frames)
        monkeypatch.setattr(presentation, "TRIES", 1)
        source = feed.StepFeed(Config(source="simulated", **settings), None)
        policy = presentation.policy_to_meet(source, bundle, None)
        found = presentation.check_presentation(presentation.present(source, bundle, policy), policy)
        return {each.name: each for each in found}

    return of


def passes(checks):
    return {name: each.passed for name, each in checks.items()}


def test_a_face_that_shows_no_pulse_fails_at_the_gates_own_deadline(checks):
    found = checks(simulate("flexible_mask", 1), gate=SHORT)
    assert (found["pulse"].passed, found["presentation"].passed) == (False, False)
    assert "showed none in 4.0 s" in found["pulse"].finding and "steady white light" in found["pulse"].remedy


def test_a_face_that_does_not_move_shows_no_sign_of_life(checks, person):
    found = checks((replace(person[0], time_s=frame.time_s) for frame in person), gate=SHORT)
    assert found["sign of life"].passed is False and "open your mouth" in found["sign of life"].remedy


def test_a_presentation_that_ends_early_is_not_measured(checks, person):
    found = checks(person[:20])
    assert passes(found) == {"sign of life": None, "pulse": None, "presentation": None}
    assert found["pulse"].remedy == "stay on the floor mark for 10 s, or record for that long"
    assert set(passes(checks(itertools.islice(empty_gate(), 3))).values()) == {None}


def test_a_pulse_is_looked_for_if_the_gate_or_any_lane_needs_one(checks, person):
    without = checks(person, gate={"require_pulse": False})
    assert passes(without) == {"sign of life": True, "presentation": True}
    assert "requires no pulse" in without["presentation"].finding
    with_lane = checks(person, gate={"require_pulse": False}, lanes={"strict": {}})
    assert passes(with_lane) == {"sign of life": True, "pulse": True, "presentation": True}
