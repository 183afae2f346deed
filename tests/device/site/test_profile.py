import json
import os
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.site.corrections import Corrections, shifted
from facegate.site.profile import Profile, SiteThresholds, load_profile, save_profile
from facegate_models.errors import InputError

SITE = SiteThresholds(bundle_id="b1", reflectance=0.6, morph=0.4, false_alarm_rate=0.02, visitors=60)
PROFILE = Profile(serial="Sé1", corrections=Corrections(depth_scale=1.03), thresholds=SITE)
LIMITS = {"reflectance": (0.3, 0.7), "morph": (0.3, 0.7)}
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["depth_scale", "site"]), inner),
)


def test_a_profile_comes_back_as_saved_and_the_service_can_read_it(tmp_path):
    assert load_profile(tmp_path / "state") is None
    save_profile(tmp_path / "state", PROFILE)
    assert load_profile(tmp_path / "state") == PROFILE
    assert (tmp_path / "state/profile.json").stat().st_mode & 0o777 == 0o644


def test_nobody_is_told_to_remove_a_profile_that_they_may_not_read(tmp_path, monkeypatch):
    save_profile(tmp_path, PROFILE)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"profile\.json: Permission denied$"):
        patch.setattr(Path, "open", Mock(side_effect=PermissionError(13, "Permission denied")))
        load_profile(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_survives_a_windows_editor(tmp_path, encoding):
    (tmp_path / "profile.json").write_text(PROFILE.model_dump_json(indent=1), encoding, newline="\r\n")
    assert load_profile(tmp_path) == PROFILE


def test_a_failed_write_leaves_the_old_profile(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    save_profile(tmp_path, PROFILE)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        save_profile(tmp_path, Profile(serial="S2"))
    assert load_profile(tmp_path) == PROFILE
    assert list(tmp_path.iterdir()) == [tmp_path / "profile.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"facegate_profile": 2, "serial": "S1", "new": 1}', "format 2.*upgrade"),
        ('{"serial": "S1", "corrections": {"depth_scale": 10}}', "corrections"),
        ('{"serial": "S1", "corrections": {"depth_scale": NaN}}', "corrections"),
        ('{"serial": "S1", "corrections": {"depth_scales": 1.1}}', "depth_scales"),
        ('{"serial": "S1"', "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        pytest.param(" " * 17_000_000, "over the limit", id="large"),
    ],
)
def test_an_unsound_profile_is_refused(tmp_path, text, message):
    (tmp_path / "profile.json").write_text(text)
    with pytest.raises(InputError, match=rf"profile\.json.*{message}"):
        load_profile(tmp_path)


@given(key=st.sampled_from(list(Profile.model_fields)), value=JSON)
def test_any_value_is_loaded_or_refused_in_one_line(tmp_path_factory, key, value):
    folder: Path = tmp_path_factory.mktemp("state")
    (folder / "profile.json").write_text(json.dumps({"serial": "S1", key: value}))
    try:
        assert isinstance(load_profile(folder), Profile)
    except InputError as error:
        assert "\n" not in str(error)


def test_thresholds_apply_only_to_their_own_bundle_and_within_its_limits():
    assert PROFILE.site_thresholds("b1", LIMITS) == ({"reflectance_threshold": 0.6, "live_morph_threshold": 0.4}, None)
    assert Profile(serial="S1").site_thresholds("b1", LIMITS) == ({}, None)
    for bundle_id, limits in [("b2", LIMITS), ("b1", LIMITS | {"reflectance": (0.3, 0.55)})]:
        thresholds, alert = PROFILE.site_thresholds(bundle_id, limits)
        assert thresholds == {} and "ignored" in alert


@given(st.integers(-12, 12), st.integers(-12, 12))
def test_shifted_depth_moves_whole_and_never_wraps(right, down):
    depth = np.arange(1, 81, dtype=np.float32).reshape(8, 10)
    for (y, x), value in np.ndenumerate(shifted(depth, right, down)):
        assert value == (depth[y - down, x - right] if 0 <= y - down < 8 and 0 <= x - right < 10 else 0)
