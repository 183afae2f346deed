"""Relief under more depth noise than a D435's: a ripple that stays with the face, which no averaging removes."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.simulator.scene import simulate
from facegate_models.cues.relief import Relief
from facegate_models.face.stream import tracks


def reading(bundle, kind, seed, ripple_mm):
    coarse = np.random.default_rng(seed).standard_normal((24, 32), np.float32)
    ripple_m = cv2.resize(coarse, (640, 480), interpolation=cv2.INTER_CUBIC) * (ripple_mm / 1000)
    frames = (replace(f, depth_m=(f.depth_m + ripple_m) * (f.depth_m > 0)) for f in simulate(kind, seed, 40))
    relief = Relief(bundle)
    for tracked in next(tracks(frames, bundle.engine)):
        relief.add(tracked)
    return relief.read()


@pytest.mark.parametrize("ripple_mm", [0, 4])
@pytest.mark.parametrize("kind", ["bent_print", "cut_out", "upper_half_mask"])
def test_no_ripple_makes_an_artefact_look_like_a_bare_face(bundle, kind, ripple_mm):
    for seed in range(30, 33):
        seen = reading(bundle, kind, seed, ripple_mm)
        assert seen.alarms or seen.lacks or seen.excusable
        assert kind != "bent_print" or seen.alarms or seen.lacks


def test_noise_may_withhold_a_persons_pass_but_raises_no_alarm(bundle):
    usual, noisy = ([reading(bundle, "bona_fide", seed, mm) for seed in range(30, 34)] for mm in (0, 6))
    assert not any(seen.alarms or seen.lacks or seen.excusable for seen in usual)
    assert not any(seen.alarms for seen in noisy)
    assert any("noisy_depth" in seen.excusable for seen in noisy)
