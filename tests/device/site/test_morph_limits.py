"""A site's visitors move the limit of the live morph score, and never those of a document."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate.gate import Gate, Policy
from facegate.reference import load_reference
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate.site.profile import load_profile
from rigs.brokers import ROOT

RELEASED = ROOT / "tests/released/0.1.0"
SCORES = st.floats(0.001, 0.999)


def released_policy(folder, bundle, morph):
    stored = json.loads((RELEASED / "profile.json").read_bytes())
    stored["thresholds"] |= {"bundle_id": bundle.id, "morph": morph}
    (folder / "profile.json").write_text(json.dumps(stored))
    thresholds, alert = load_profile(folder).site_thresholds(bundle.id, bundle.site_limits)
    assert alert is None
    return Policy(**thresholds)


def test_a_reference_at_0_85_is_referred_under_a_released_profile_that_allows_0_9(bundle, person, tmp_path):
    (usual,) = (gate := Gate(bundle)).judge(person)
    own = load_reference(write_ply(Scan.of(gate.explain().evidence.fusion.result())), "ply", bundle)
    (verdict,) = Gate(bundle, released_policy(tmp_path, bundle, 0.9)).judge(person, replace(own, score=0.85))
    assert (verdict.outcome, verdict.reasons) == ("undetermined", ("morph_suspected",))
    assert (verdict.morph.reference, verdict.morph.threshold) == (0.85, 0.5)
    odds = [score / (1 - score) for score in (usual.morph.live, verdict.morph.live)]
    assert odds[1] == pytest.approx(odds[0] / 9)


@given(SCORES, SCORES)
def test_the_published_live_score_reaches_a_half_where_the_bundles_reaches_the_sites_limit(score, limit):
    published = Policy(live_morph_threshold=limit).live_morph_score(score)
    assert published == pytest.approx(0.5) or (published > 0.5) == (score > limit)
    assert Policy().live_morph_score(score) == pytest.approx(score)
