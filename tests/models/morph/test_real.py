"""Real scans, real depth and real faces, none of which the morph networks were trained on."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.scans.reading import load_scan
from facegate_export.morph.generate.making import finished_morph
from facegate_models.face.landmarks import eye_centres
from facegate_models.geometry.surfaces import lookup
from facegate_models.morph.face import to_cells
from rigs import real_scans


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


def test_a_head_matches_its_own_scan_and_no_other(shared, real, scorer):
    live = real_scans.live_mannequin(shared)
    own = scorer.compare(real["mannequin"], live)
    assert own.same_person and own.differential < 0.5 and scorer.live(live) < 0.5
    for other in (real["james"], real["meshmonk"]):
        assert not scorer.compare(other, live).same_person
        assert scorer.compare(finished_morph(real["mannequin"], other), live).differential > 0.5


def test_live_people_are_not_flagged(shared, scorer):
    scores = [scorer.live(face) for face in real_scans.live_clips(shared)]
    assert len(scores) == 6 and max(scores) < 0.5


def test_real_depth_is_not_flagged_by_shape(depth_faces, scorer, face_of):
    faces = [real_scans.fused([(frame, marks)]) for _, frame, marks in depth_faces]
    assert len(faces) > 90 and np.mean([scorer.single(replace(face, color=None)) >= 0.5 for face in faces]) <= 0.02
    as_scans = [face_of(real_scans.bare_cloud(frame)) for who, frame, _ in depth_faces[::3] if who == "person4"]
    assert as_scans and max(map(scorer.single, as_scans)) < 0.5
