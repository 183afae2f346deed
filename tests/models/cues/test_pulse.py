import numpy as np
import pytest

from facegate_models.cues.pulse import MIN_EVIDENCE, pulse_evidence

TIME_S = np.arange(240) / 30
SKIN, BLOOD = np.array([170, 120, 100]), np.array([0.33, 0.77, 0.53])


def trace(seed, change):
    """Three regions of skin with sensor noise, all changed alike by a relative colour (frames, 3)."""
    return SKIN * (1 + change[:, None]) + np.random.default_rng(seed).normal(0, 0.1, (240, 3, 3))


def wave(bpm):
    return np.sin(2 * np.pi * bpm / 60 * TIME_S)[:, None]


@pytest.mark.parametrize("bpm", [52, 75, 120])
def test_a_pulse_and_its_rate_are_found_under_flicker(bpm):
    evidence, found = pulse_evidence(trace(bpm, 0.004 * wave(bpm) * BLOOD + 0.02 * wave(95)), 30)
    assert evidence > MIN_EVIDENCE
    assert found == pytest.approx(bpm, abs=4)


@pytest.mark.parametrize("seed", range(5))
def test_a_flickering_lamp_is_no_pulse(seed):
    assert pulse_evidence(trace(seed, 0.02 * wave(70) * np.ones(3)), 30)[0] < MIN_EVIDENCE


def test_colour_that_follows_the_room_or_the_head_is_no_pulse():
    rgb = trace(0, 0.01 * wave(70) * BLOOD)
    assert pulse_evidence(rgb, 30)[0] > MIN_EVIDENCE > pulse_evidence(rgb, 30, wave(70))[0]
