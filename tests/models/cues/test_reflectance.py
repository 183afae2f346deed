import math
from unittest import mock

import pytest

from facegate_models.cues import WINDOW_FRAMES, logit, sigmoid
from facegate_models.cues.reflectance import RESTING_MARGIN, Reflectance
from facegate_models.face.stream import FaceStream


@pytest.fixture(scope="module")
def tracked(bundle, person):
    return FaceStream(bundle.engine).update(person[0])


def readings(cue, tracked, logits):
    """One after each window, of a network that gives these logits in turn."""
    with mock.patch("facegate_models.cues.reflectance.mask_logit", side_effect=logits):
        for _ in logits:
            for _ in range(WINDOW_FRAMES):
                cue.add(tracked)
            yield cue.read()


def test_it_rests_on_a_window_far_under_the_threshold(bundle, tracked):
    first, later = readings(Reflectance(bundle), tracked, [RESTING_MARGIN - 0.1, 1])
    assert first == later and first.score == pytest.approx(sigmoid(RESTING_MARGIN - 0.1))


@pytest.mark.parametrize("first", [RESTING_MARGIN + 0.1, math.nan, -math.inf])
def test_it_goes_on_after_a_doubtful_window_or_a_fault(bundle, tracked, first):
    assert [bool(one.alarms) for one in readings(Reflectance(bundle), tracked, [first, 1])] == [False, True]


def test_it_rests_by_the_sites_threshold_and_not_the_bundles(bundle, tracked):
    logits = [RESTING_MARGIN - 0.1, logit(0.3)]
    assert [bool(one.alarms) for one in readings(Reflectance(bundle, 0.2), tracked, logits)] == [False, True]
