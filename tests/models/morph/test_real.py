"""Real scans, real depth and real faces, none of which the morph networks were trained on."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.reference import load_reference
from facegate.scans.reading import load_scan
from facegate_export.morph.generate.making import finished_morph
from facegate_export.morph.generate.portraits import portrait_morph
from facegate_export.morph.train.matcher import OWN, STRANGER
from facegate_models.bundle import Bundle
from facegate_models.face.landmarks import eye_centres
from facegate_models.geometry.surfaces import lookup
from facegate_models.morph.face import Face3D, to_cells
from facegate_models.morph.scorer import MorphScorer
from rigs import real_morphs, real_scans


@pytest.fixture(scope="module")
def scans(shared):
    return {name: load_scan(shared / "data/scans" / path) for name, path in real_scans.SCANS.items()}


@pytest.fixture(scope="module")
def real(scans, face_of):
    return {name: face_of(scan) for name, scan in scans.items()}


@pytest.fixture(scope="module")
def depth_faces(shared, networks):
    return list(real_scans.depth_faces(shared, networks))


@pytest.mark.parametrize("name", real_scans.SCANS)
@pytest.mark.parametrize("seed", range(3))
def test_a_scan_comes_out_frontal_and_unflagged_in_any_pose(scans, face_of, scorer, name, seed):
    turn = cv2.Rodrigues(np.random.default_rng(seed).normal(0, 2 * bool(seed), 3))[0]
    face = face_of(replace(scans[name], points=scans[name].points @ turn * 0.01**seed))
    assert (face.color is None) == (name == "meshmonk")
    np.testing.assert_allclose(eye_centres(face.landmarks_mm), [(-31.5, 0), (31.5, 0)], atol=4)
    left, right, nose = lookup(face.z_mm, to_cells(np.array([(-40, 30), (40, 30), (0, 30)])))
    assert abs(left - right) < 4 and nose < left - 12
    assert scorer.single(face) < 0.5


@pytest.fixture
def matching(with_dlib):
    return MorphScorer(Bundle.load())


def accepted(scorer, reference, live):
    found = scorer.compare(reference, live)
    return found.same_person and max(found.differential, scorer.single(reference)) < 0.5


@pytest.mark.parametrize(("which", "evidence"), [("scorer", "shape"), ("matching", "embedding")])
def test_a_head_matches_its_own_scan_and_no_other(request, shared, real, which, evidence):
    scorer, live = request.getfixturevalue(which), real_scans.live_mannequin(shared)
    assert accepted(scorer, real["mannequin"], live) and scorer.live(live) < 0.5
    assert scorer.compare(real["mannequin"], live).evidence == evidence
    for other in (real["james"], real["meshmonk"]):
        assert not scorer.compare(other, live).same_person
    assert not accepted(scorer, finished_morph(real["mannequin"], real["james"]), live)


def test_photographed_people_match_their_own_passport_and_no_other(shared, networks, bundle, matching):
    """The texture network never saw them. benchmarks/morph_real.py also keeps them out of the matcher's limits."""
    neutral, smiling = zip(*real_morphs.photographs(shared, networks, "test").values(), strict=True)
    rng, live = np.random.default_rng(0), [real_morphs.live_face(one) for one in smiling]
    passports = [real_morphs.document(one, bundle, rng).face for one in neutral]
    assert len(live) == 21 and all(accepted(matching, *pair) for pair in zip(passports, live, strict=True))
    assert not any(accepted(matching, passports[n - 1], face) for n, face in enumerate(live))
    morphs = [portrait_morph(neutral[n - 1], one, method="flow") for n, one in enumerate(neutral)]
    assert sum(accepted(matching, Face3D.of(morph), face) for morph, face in zip(morphs, live, strict=True)) <= 2


def test_a_clip_matches_a_portrait_from_its_other_end_and_no_other_clips(shared, bundle, matching):
    ends = [next(real_morphs.clip_ends(shared, name, bundle, 3)) for name in ("expressions_beard", "still_dark_skin")]
    portraits = [load_reference(real_morphs.jpeg(pictures["calmest"]), "jpg", bundle).face for pictures, _ in ends]
    assert [[accepted(matching, one, live) for _, live in ends] for one in portraits] == [[True, False], [False, True]]


def test_no_real_depth_face_is_referred_against_itself_by_shape(shared, networks, scorer):
    pairs = list(real_scans.depth_pairs(shared, networks))
    own, strangers = ([accepted(scorer, *one[2:]) for one in pairs if one[1] == kind] for kind in (OWN, STRANGER))
    assert own == [True] * 12 and np.mean(strangers) < 0.25


def test_live_people_are_not_flagged(shared, scorer):
    scores = [scorer.live(face) for face in real_scans.live_clips(shared)]
    assert len(scores) == 6 and max(scores) < 0.5


def test_real_depth_is_not_flagged_by_shape(depth_faces, scorer, face_of):
    faces = [real_scans.fused([(frame, marks)]) for _, frame, marks in depth_faces]
    assert len(faces) > 90 and np.mean([scorer.single(replace(face, color=None)) >= 0.5 for face in faces]) <= 0.02
    as_scans = [face_of(real_scans.bare_cloud(frame)) for who, frame, _ in depth_faces[::3] if who == "person4"]
    assert as_scans and max(map(scorer.single, as_scans)) < 0.5
