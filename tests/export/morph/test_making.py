"""Algorithms 1 and 2, and `morph make`."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from facegate.scans.canonical import landmarks_mm
from facegate.scans.reading import load_scan
from facegate.scans.scan import Scan
from facegate_export.data.tables import read_rows
from facegate_export.morph.generate.blending import delaunay, flow_morph, keypoint_morph
from facegate_export.morph.generate.holes import clipped, fill_holes, with_side_views
from facegate_models.morph.face import grid_mm

X, Y = grid_mm().transpose(2, 0, 1)
INNER = np.hypot(X, Y - 20) < 45
METHODS = pytest.mark.parametrize("method", [keypoint_morph, flow_morph])


@METHODS
@pytest.mark.parametrize("alpha", [0, 1])
def test_a_whole_share_gives_that_face_back(faces, method, alpha):
    morph, expected = method(faces[0], faces[1], alpha), faces[1 - alpha]
    np.testing.assert_allclose(morph.z_mm[INNER], expected.z_mm[INNER], atol=1e-3)
    np.testing.assert_array_equal(morph.color[INNER], expected.color[INNER])


@METHODS
def test_features_meet_part_way_and_are_not_doubled(faces, method):
    """The second face is the first, 5 cells to the right, 8 mm deeper and darker."""
    first = faces[0]
    shifted = (np.roll(first.color, 5, axis=1) // 2, np.roll(first.z_mm, 5, axis=1) + 8)
    morph = method(first, type(first)(*shifted, first.landmarks_mm + np.array([5 * first.step_mm, 0])), 0.6)
    assert np.abs(morph.z_mm - np.roll(first.z_mm, 2, axis=1) - 0.4 * 8)[INNER].mean() < 0.15
    assert np.abs(morph.color - 0.8 * np.roll(first.color, 2, axis=1))[INNER].mean() < 1.5


@METHODS
def test_a_morph_is_a_face_with_the_mean_landmarks(faces, networks, method):
    morph = method(faces[0], faces[1], 0.5)
    found = landmarks_mm(morph.color, morph.z_mm, networks)
    assert np.linalg.norm(found - (faces[0].landmarks_mm + faces[1].landmarks_mm) / 2, axis=1).mean() < 1.5


@METHODS
def test_a_morph_has_colour_if_either_face_has(faces, method):
    bare = [replace(face, color=None) for face in faces]
    assert fill_holes(method(bare[0], bare[1], 0.5)).color is None
    tone = np.median(method(bare[0], faces[1], 0.5).color[INNER], axis=0)
    np.testing.assert_allclose(tone, np.median(faces[1].color[INNER], axis=0), rtol=0.15)


@given(st.lists(st.tuples(st.integers(1, 199), st.integers(1, 199)), max_size=40))
def test_the_triangles_tile_the_frame(inside):
    points = (
        np.array([(0, 0), (0, 100), (0, 200), (100, 0), (100, 200), (200, 0), (200, 100), (200, 200), *inside]) * 1.0
    )
    points[8:] = points[8:] * 0.9 + 10
    a, b, c = points[delaunay(points)].transpose(1, 0, 2)
    assert np.abs(np.linalg.det(np.stack([b - a, c - a], axis=1))).sum() / 2 == pytest.approx(200 * 200)


def test_holes_are_filled_and_the_rest_is_kept(faces):
    face, hole = faces[0], (np.hypot(X - 35, Y - 35) < 4) | (np.hypot(X, Y + 35) < 5)
    mended = fill_holes(replace(face, z_mm=np.where(hole, np.nan, face.z_mm), color=face.color * ~hole[..., None]))
    assert np.abs(mended.z_mm - face.z_mm)[hole].mean() < 1
    assert np.abs(mended.color.astype(int) - face.color)[hole].mean() < 12
    assert np.abs(mended.z_mm - face.z_mm)[INNER & ~hole].mean() < 0.05


def test_clipping_removes_the_neck_and_keeps_the_face(faces):
    face = clipped(faces[0])
    assert face.known[INNER].all() and faces[0].known[Y > 112].any() and face.known[Y > 112].mean() < 0.1


def test_side_views_add_points_where_the_surface_is_steep(faces):
    front = Scan.of(clipped(faces[0]))
    added = with_side_views(front, faces[0].step_mm).points[len(front.points) :]
    gaps_mm = KDTree(front.points).query(added)[0]
    assert len(added) > 20 and 0.8 < np.median(gaps_mm) < 6


@pytest.mark.parametrize(
    ("name", "options"), [("m.ply", []), ("m.OBJ", ["--method", "flow"]), ("m.glb", ["--side-views"])]
)
def test_make_writes_a_scan_that_reads_back(facegate, people, face_of, faces, tmp_path, name, options):
    first, second = sorted(people.glob("*/*/1_neutral.ply"))[:2]
    facegate("morph", "make", first, second, "-o", tmp_path / "new" / name, *options)
    scan = load_scan(tmp_path / "new" / name)
    assert 50_000 < len(scan.points) < 130_000 and scan.colors is not None
    assert np.nanmean(np.abs(face_of(scan).z_mm - keypoint_morph(faces[0], faces[1], 0.5).z_mm)[INNER]) < 1
    assert cv2.imread(str(tmp_path / "new/m-preview.png")).std() > 20


def test_make_never_overwrites_its_input(facegate, people):
    first, second = sorted(people.glob("*/*/1_neutral.ply"))[:2]
    before = first.read_bytes()
    assert "one of the two scans" in facegate("morph", "make", first, second, "-o", first, status=2).stderr
    assert first.read_bytes() == before


def test_a_list_from_a_spreadsheet_is_made_past_a_bad_row(facegate, people, tmp_path):
    (tmp_path / "all").symlink_to(people)
    rows = ["Pairs for May;", "First;Second", r"all\1\models_reg\1_neutral.ply;gone.ply", ";"]
    rows.append(r"all\1\models_reg\1_neutral.ply ; all/2/models_reg/1_neutral.ply")
    (tmp_path / "pairs.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")
    result = facegate("morph", "make", "--pairs", tmp_path / "pairs.csv", "-o", tmp_path / "out", status=2)
    assert "gone.ply: no such scan" in result.stderr and "1 of 2" in result.stdout
    ((_, row),) = read_rows(tmp_path / "out/morphs.csv", ["morph"])
    assert (tmp_path / "out" / row["morph"]).is_file()
