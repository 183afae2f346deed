"""Which face matcher a gate uses, and what it says about it."""

import pytest

from facegate.config import load_config
from facegate.decision.setup import load_models
from facegate_calibration.doctor import check_matcher
from facegate_models.errors import InputError
from facegate_models.face import matcher as matchers


@pytest.fixture
def config(tmp_path):
    """Names a matcher beside it, which is dlib's with limits set elsewhere."""
    (tmp_path / "own.json").write_text(
        matchers.SHIPPED_MATCHER.read_text().replace("82 people in photos", "our own pairs")
    )
    (tmp_path / "gate.toml").write_text('source = "simulated"\n[gate]\nmatcher = "own.json"\n')
    return load_config(tmp_path / "gate.toml")


def test_the_configs_matcher_is_loaded_before_the_first_traveller(config, with_dlib):
    bundle = load_models(config)
    config.gate.matcher.unlink()
    check = check_matcher(bundle)
    assert (check.passed, check.finding) == (True, "the face matcher is dlib, with limits set on our own pairs")


def test_without_a_matcher_the_doctor_says_that_portraits_cannot_be_checked(bundle):
    check = check_matcher(bundle)
    assert check.passed is None and "portraits cannot be checked" in check.finding and "models fetch" in check.remedy


def test_a_damaged_matcher_stops_the_start_the_doctor_and_score(config, facegate, tmp_path):
    config.gate.matcher.write_text("{")
    with pytest.raises(InputError, match=r"own\.json"):
        load_models(config)
    check = check_matcher(config.load_bundle())
    assert (check.passed, check.remedy) == (False, "put gate.matcher right, or remove it")
    assert "own.json" in facegate("score", "--matcher", config.gate.matcher, tmp_path, status=2).stderr
