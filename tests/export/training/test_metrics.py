import numpy as np
import pytest

from facegate_export.training.metrics import Rate, auc, equal_error


def test_no_event_in_100_still_leaves_an_interval():
    rate = Rate.of([False] * 100)
    assert (rate.rate, rate.low) == (0, 0)
    assert rate.high == pytest.approx(1 - 0.025 ** (1 / 100))


def test_a_small_case_worked_by_hand():
    scores, attack = np.array([1, 2, 3, 6, 4, 7, 8, 9]), np.arange(8) >= 4
    assert equal_error(scores, attack) == (0.25, 5)
    assert auc(scores, attack) == 15 / 16
    assert auc(scores[:4], attack[:4]) is None
