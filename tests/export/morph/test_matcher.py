"""Setting a matcher's limits, and using an operator's own."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facegate.reference import read_reference
from facegate_export.morph.train.matcher import MORPH, OWN, STRANGER, Pairs, excess, fitted
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.matcher import SHIPPED_MATCHER
from facegate_models.morph.scorer import MorphScorer


def made_up_pairs(seed, people=200, size=24):
    """Captures of one person differ little, except along the first axis, where they differ more than people do."""
    rng = np.random.default_rng(seed)
    identity, who = rng.normal(size=(people, size)), np.arange(people)
    rows = []
    for kind, share in ((OWN, 0), (OWN, 0), (MORPH, 0.5), (STRANGER, 1)):
        other = np.roll(who, 1) if share else who
        noise = rng.normal(size=(people, size)) * np.r_[4, [0.25] * (size - 1)]
        rows.append((share * (identity[other] - identity) + noise, who * 0 + kind, who * 0, np.c_[who, other]))
    return Pairs(*map(np.concatenate, zip(*rows, strict=True)))


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([0.02, 0.1]))
def test_the_limit_refers_the_share_of_new_people_that_was_asked_for(seed, share):
    metric, fresh = fitted(made_up_pairs(seed), share, "made up"), made_up_pairs(seed + 1, 2000)
    apart = np.array([metric.distance(row) for row in fresh.difference])
    assert share / 4 < (apart[fresh.kind == OWN] > metric.morph_limit).mean() < 2.5 * share
    assert (apart[fresh.kind == MORPH] > metric.morph_limit).mean() > 0.9
    assert np.median(apart[fresh.kind == MORPH]) < metric.stranger_limit < np.median(apart[fresh.kind == STRANGER])


def test_nobody_is_judged_by_a_limit_that_their_own_pictures_set():
    pairs = made_up_pairs(0, 60)
    odd = (pairs.people[:, 0] == 7) & (pairs.kind == OWN)
    pairs.difference[odd] *= 100
    assert (excess(pairs, 0.001)[odd] > 10).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file["metric"].update(morph_limit=-1), "morph_limit"),
        (lambda file: file["metric"].update(axes=[[0.0] * 128]), "all zero"),
        (lambda file: file["metric"].update(axes=[[1.0] * 5]), "does not fit its network"),
        (lambda file: file["takes"].update(side_px=112), "does not fit its network"),
        (lambda file: file.update(network={"file": "gone.onnx", "sha256": ""}), "gone.onnx: No such file"),
        (lambda file: file.update(network={"file": "matcher.json", "sha256": ""}), "calibrated for another"),
    ],
)
def test_a_damaged_matcher_is_refused_by_name(with_dlib, bundle, tmp_path, change, cause):
    change(file := json.loads(SHIPPED_MATCHER.read_bytes()))
    (path := tmp_path / "matcher.json").write_text(json.dumps(file), encoding="utf-8-sig")
    with pytest.raises(InputError, match=cause):
        _ = Bundle.load(matcher=path).matcher


def test_too_few_people_are_refused(facegate, with_dlib, people, tmp_path):
    assert "found 3 people" in facegate("morph", "calibrate", people, "-o", tmp_path, status=2).stderr


def test_an_operators_own_matcher_knows_people_whom_it_was_not_calibrated_on(facegate, shared, tmp_path):
    photos, people = sorted(shared.glob("data/photos/*.jpg")), tmp_path / "people"
    people.mkdir()
    for path in photos[:40]:
        shutil.copy(path, people)
    facegate(
        "morph", "calibrate", people, "--matcher", shared / "networks/dlib/face_resnet.onnx", "-o", tmp_path / "own"
    )
    bundle = Bundle.load(matcher=tmp_path / "own/matcher.json")
    assert (bundle.matcher.name, bundle.matcher.metric.set_on) == ("matcher.onnx", "20 people in people")
    faces = [read_reference(path, bundle).face for path in photos[40:48]]
    found = [[MorphScorer(bundle).compare(one, live).differential < 0.5 for live in faces[1::2]] for one in faces[::2]]
    assert found == np.eye(4, dtype=bool).tolist()
