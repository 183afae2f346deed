"""The canonical view of scans and of presentations."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import nnls

from facegate.scans.canonical import has_nose
from facegate.scans.scan import Scan
from facegate.simulator.scene import simulate
from facegate_models.errors import InputError
from facegate_models.face.passport import FRAMES_KEPT
from facegate_models.geometry.fits import enclosing_sphere
from facegate_models.geometry.surfaces import filled
from facegate_models.morph.comparison import residual_mm
from facegate_models.morph.face import grid_mm
from facegate_models.morph.fusion import FaceFusion
from rigs.objects import thing
from rigs.scan_files import cloud, mesh, painted, unshared

INNER = np.hypot(*(grid_mm() - (0, 20)).transpose(2, 0, 1)) < 45


def apart_mm(one, other):
    """With no alignment but the canonical view's own."""
    return np.nanmean(np.abs(one.z_mm - other.z_mm)[INNER])


def moved(scan, seed):
    rng = np.random.default_rng(seed)
    turn, unit = cv2.Rodrigues(rng.normal(0, 2, 3))[0], 10 ** rng.uniform(-3, 3)
    return replace(scan, points=(scan.points @ turn + rng.normal(0, 5000, 3)) * unit)


def with_room(scan):
    """Shoulders, and stray points all around."""
    rng = np.random.default_rng(0)
    ball = rng.normal(size=(60_000, 3))
    shoulders = ball / np.linalg.norm(ball, axis=1, keepdims=True) * (240, 130, 100) + (0, -270, -90)
    points = np.vstack([shoulders, rng.normal(0, 400, (800, 3))])
    return Scan(
        np.vstack([scan.points, points]), np.vstack([scan.colors, rng.integers(40, 90, points.shape, np.uint8)])
    )


KINDS = {
    "textured": lambda: mesh(0),
    "painted": lambda: painted(0),
    "cloud": lambda: cloud(0),
    "sparse": lambda: cloud(0, 5000),
    "bare mesh": lambda: Scan(mesh(0).points, triangles=mesh(0).triangles),
    "bare cloud": lambda: Scan(cloud(0).points),
    "shoulders": lambda: with_room(cloud(0)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_any_unit_and_orientation_gives_the_same_view(face_of, faces, kind):
    scan = KINDS[kind]()
    upright = face_of(scan)
    assert (upright.color is None) == kind.startswith("bare")
    assert apart_mm(upright, faces[0]) < 3
    for seed in (1, 2):
        assert apart_mm(face_of(moved(scan, seed)), upright) < 1.5


@pytest.mark.parametrize("kind", ["textured", "painted", "bare mesh", "points alone"])
def test_unshared_vertices_give_the_same_view(face_of, kind):
    shared = KINDS.get(kind, KINDS["painted"])()
    loose = unshared(shared)
    if kind == "points alone":
        shared, loose = (replace(scan, triangles=None) for scan in (shared, loose))
    expected, actual = face_of(shared), face_of(loose)
    assert apart_mm(actual, expected) < 0.5 and actual.known[INNER].all()
    assert expected.color is None or np.abs(actual.color.astype(int) - expected.color)[INNER].mean() < 4


@pytest.mark.parametrize(("kind", "seed"), [("helmet", 0), ("helmet", 3)])
def test_a_thing_in_which_the_networks_see_a_face_is_refused(face_of, kind, seed):
    with pytest.raises(InputError, match="no face found"):
        face_of(thing(kind, seed, colored=False))


@given(st.floats(50, 110), st.floats(60, 140), st.floats(20, 140), st.floats(0, 30))
def test_an_egg_has_no_nose_even_with_a_crest(width_mm, height_mm, depth_mm, crest_mm):
    x, y = (grid_mm(1.6) - (0, 25)).transpose(2, 0, 1)
    with np.errstate(invalid="ignore"):
        egg = -depth_mm * np.sqrt(1 - (x / width_mm) ** 2 - (y / height_mm) ** 2)
    assert not has_nose((egg - crest_mm * np.exp(-((x / 12) ** 2))).astype(np.float32))


@pytest.mark.parametrize(("rise_mm", "expected"), [(10, True), (-10, False)])
def test_a_knob_in_a_hollow_is_no_nose(rise_mm, expected):
    radius_mm = np.linalg.norm(grid_mm(1.6) - (0, 25), axis=2)
    z_mm = rise_mm * (radius_mm / 44) ** 2 - 25 * np.exp(-((radius_mm / 12) ** 2))
    assert has_nose(z_mm.astype(np.float32)) == expected


def test_colours_that_show_no_face_are_set_aside(face_of, faces):
    scan = cloud(0)
    face = face_of(replace(scan, colors=np.random.default_rng(0).integers(0, 255, scan.colors.shape, np.uint8)))
    assert face.color is None and apart_mm(face, faces[0]) < 3


@pytest.mark.parametrize("shape", ["egg", "point", "line", "print", "half"])
def test_what_is_no_whole_face_is_refused(face_of, shape):
    scan, ball = cloud(0, 20_000), np.random.default_rng(0).normal(size=(5000, 3))
    scans = {
        "egg": Scan(ball / np.linalg.norm(ball, axis=1, keepdims=True) * (1, 1.3, 1.1)),
        "point": Scan(0 * ball),
        "line": Scan(ball * (1, 0, 0)),
        "print": replace(scan, points=scan.points * (1, 1, 0)),
        "half": Scan(scan.points[scan.points[:, 0] > 0], scan.colors[scan.points[:, 0] > 0]),
    }
    with pytest.raises(InputError, match=r"^scan: (no face|only)"):
        face_of(scans[shape])


@pytest.fixture(scope="module")
def presentation(networks):
    return [(frame, networks.find(frame.color)) for frame in list(simulate("bona_fide", 0, 60))[::3]]


def fused(frames):
    return FaceFusion(frames[:FRAMES_KEPT]).result()


def test_fusion_comes_nearer_the_true_face_than_one_frame(presentation, faces):
    truth = faces[0]
    one, many = (np.nanstd(residual_mm(truth, fused(some))) for some in (presentation[:1], presentation))
    assert many < 0.8 * one  # the sensor's fixed ripple stays
    assert apart_mm(fused(presentation), faces[0]) < 3


def test_too_little_depth_gives_no_face(presentation):
    def halved(frame, face):
        return np.where(np.arange(frame.color.shape[1]) < face[4, 0], frame.depth_m, np.float32(0))

    assert fused([]) is None
    for depth in (lambda *_: None, lambda frame, _: 0 * frame.depth_m, halved):
        assert fused([(replace(frame, depth_m=depth(frame, face)), face) for frame, face in presentation]) is None
    assert fused([(frame, landmarks - 2000) for frame, landmarks in presentation]) is None


@given(arrays(np.float64, st.tuples(st.integers(1, 30), st.just(3)), elements=st.integers(-20, 20)))
def test_the_enclosing_sphere_is_the_smallest(points):
    """It is if it holds all the points, and its centre lies within those that it touches."""
    centre, radius = enclosing_sphere(points)
    distances = np.linalg.norm(points - centre, axis=1)
    touching = points[distances > radius - 1e-3]
    assert distances.max() < radius + 1e-3
    assert nnls(np.vstack([touching.T, np.ones(len(touching))]), np.append(centre, 1))[1] < 1e-3


@given(arrays(np.float32, (9, 14), elements=st.integers(-50, 50)), arrays(bool, (9, 14)).filter(np.any))
def test_filling_keeps_what_is_known_and_invents_no_extreme(image, known):
    result = filled(np.where(known, image, np.nan), known)
    np.testing.assert_allclose(result[known], image[known], atol=1e-3)
    assert image[known].min() - 1e-2 <= result.min() and result.max() <= image[known].max() + 1e-2
