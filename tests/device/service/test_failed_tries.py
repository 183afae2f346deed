"""Retries show however they are spaced, and an ordinary gate stays quiet."""

from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.service import decision_log
from rigs.examples import verdict

PASS, FAILURE = (verdict(), 1), (verdict("undetermined", ["no_pulse"]), 1)


def alerts(presentations, apart_s=61):
    """The place of each that raises one, counted from 1. A presentation is a verdict and its number of tries."""
    failed_tries, found = decision_log.FailedTries(), []
    with mock.patch.object(decision_log, "time", SimpleNamespace(monotonic=lambda: apart_s * len(found))):
        for presentation in presentations:
            found.append(failed_tries.too_many(*presentation))
    return [place for place, detail in enumerate(found, 1) if detail]


@pytest.mark.parametrize(("apart_s", "every"), [(10, 3), (59, 3), (61, 6), (86_400, 6)])
@pytest.mark.parametrize("cause", ["no_pulse", "head_moving", "too_dark", "brow_covered"])
def test_no_pause_and_no_excuse_hides_sixty_failures(apart_s, every, cause):
    assert alerts([(verdict("undetermined", [cause]), 1)] * 60, apart_s) == list(range(every, 61, every))


@pytest.mark.parametrize(("passes", "failures"), [(1, 8), (2, 10), (3, 14), (4, 26)])
def test_failures_between_other_peoples_passes_show(passes, failures):
    assert alerts([*[PASS] * passes, FAILURE] * 30, 12)[0] == failures * (passes + 1)


@given(st.integers(0, 500), st.lists(st.integers(0, 3), min_size=14, max_size=14), st.floats(0, 1e5))
def test_no_earlier_passes_and_no_spacing_hide_a_failure_in_every_four(earlier, gaps, apart_s):
    assert alerts([PASS] * earlier + [each for gap in gaps for each in [*[PASS] * gap, FAILURE]], apart_s)


@pytest.mark.parametrize(
    "harmless",
    [
        (verdict("undetermined", ["no_face"], frames=300), 0),
        (verdict("undetermined", ["cancelled"]), 1),
        (verdict("undetermined", ["face_lost"], frames=20), 1),
        (verdict(), 2),
    ],
    ids=["nobody came", "cancelled", "a passer-by", "looked away, then passed"],
)
def test_what_is_no_failed_presentation_does_not_add_up(harmless):
    assert alerts([harmless] * 60) == []


@pytest.mark.parametrize(("referred", "most"), [(0.02, 2), (0.05, 8), (0.1, 40)])
def test_an_ordinary_gate_seldom_alerts_in_ten_busy_days(referred, most):
    failed = np.random.default_rng(0).random(30_000) < referred
    assert len(alerts([FAILURE if each else PASS for each in failed], 12)) <= most
