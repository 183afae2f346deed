"""Finding boards, and measuring the camera by them, on rendered views whose truth is known."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate_calibration.board.corners import CornerFinder
from facegate_calibration.board.layout import OWN_BOARD, Board, describe_board
from facegate_calibration.board.views import gather_views
from facegate_calibration.steps.align import check_alignment
from facegate_calibration.steps.depth import check_depth, watch_board, watch_wall
from facegate_calibration.steps.intrinsics import check_intrinsics
from facegate_models.errors import InputError
from facegate_models.frame import Frame
from rigs.boards import CAMERA, TILTS_DEG, board_frames

EVEN = Board(10, 8, 22, 16, "5X5_100")
SMALL_MARKERS = Board(10, 8, 25, 12.5, "ARUCO_ORIGINAL")
CHESS = Board(10, 7, 25)
STILL = {"tilts_deg": [(5, 8)] * 4, "steady": True}


def views_of(board=OWN_BOARD, described=None, **faults):
    return gather_views(board_frames(board, **{"tilts_deg": TILTS_DEG[:8]} | faults), described or board, False, "test")


def failed(finding):
    return [check.name for check in finding.checks if check.passed is False]


@pytest.mark.parametrize(
    ("board", "described", "options"),
    [
        (OWN_BOARD, None, {}),
        (OWN_BOARD, None, {"distortion": (-0.25, 0.08)}),
        (OWN_BOARD, replace(OWN_BOARD, columns=7, rows=10), {}),
        (OWN_BOARD, replace(OWN_BOARD, marker_mm=15), {}),
        (EVEN, None, {}),
        (EVEN, None, {"sheet": EVEN.sheet(old_pattern=True)}),
        (SMALL_MARKERS, None, {"sheet": SMALL_MARKERS.sheet(old_pattern=True)}),
        (CHESS, None, {}),
        (CHESS, Board(9, 6, 25), {}),
    ],
    ids=["own", "barrel", "sides swapped", "marker guessed", "new", "old", "small markers", "chess", "inner corners"],
)
def test_every_kind_of_board_gives_the_true_camera(board, described, options):
    views = views_of(board, described, **options)
    finding = check_intrinsics(views, "test")
    assert len(views) >= 7
    assert np.median([len(view.points_m) for view in views]) >= 0.9 * (board.columns - 1) * (board.rows - 1)
    assert [finding.figures[name] for name in ("fx", "fy", "cx", "cy")] == pytest.approx([600, 602, 323, 236], abs=3)
    assert failed(finding) == []


@pytest.mark.parametrize(
    ("claim", "fault"),
    [({"fx": 570}, "focal length"), ({"fy": 632}, "focal length"), ({"cx": 343}, "principal point")],
)
def test_a_cameras_wrong_figure_is_named(claim, fault):
    assert failed(check_intrinsics(views_of(claimed=replace(CAMERA, **claim)), "test")) == [fault]


@pytest.mark.parametrize("measure", [check_intrinsics, check_alignment])
@pytest.mark.parametrize("poses", [STILL, {"tilts_deg": [(0, 0)] * 10}], ids=["one pose", "never tilted"])
def test_views_that_settle_nothing_are_refused_and_not_judged(measure, poses):
    with pytest.raises(InputError, match="tilted by"):
        measure(views_of(**poses), "test")


def test_another_board_is_not_mistaken_for_the_one_described():
    with pytest.raises(InputError, match=r"no 10x7 ChArUco board \(4X4_50\) was seen"):
        views_of(EVEN, OWN_BOARD, tilts_deg=TILTS_DEG[:3])


def test_a_hand_over_the_board_gives_no_false_corner():
    frame, finder = next(board_frames(**STILL)), CornerFinder(OWN_BOARD)
    covered = cv2.ellipse(frame.color.copy(), (380, 290), (90, 45), 30, 0, 360, (170, 120, 100), -1)
    whole, part = finder.find(frame.color), finder.find(covered)
    assert 30 < len(part.pixels) < len(whole.pixels) == 54
    assert np.linalg.norm(part.pixels[:, None] - whole.pixels, axis=-1).min(axis=1).max() < 1


@pytest.mark.parametrize(("shift_px", "scale"), [((0, 0), 1), ((0, 0), 1.06), ((10, 0), 1), ((-6, 14), 0.95)])
def test_shift_and_scale_of_depth_are_told_apart(shift_px, scale):
    frames = list(board_frames(shift_px=shift_px, depth_scale=scale, tilts_deg=TILTS_DEG[:8], distortion=(0.1, -0.1)))
    alignment = check_alignment(gather_views(frames, OWN_BOARD, False, "test"), "test")
    depth = check_depth(watch_board(frames, OWN_BOARD, False, "test"), None, "test")
    assert (alignment.figures["shift_x"], alignment.figures["shift_y"]) == pytest.approx(shift_px, abs=1.5)
    assert depth.figures["scale"] == pytest.approx(scale, abs=0.005)
    assert failed(alignment) + failed(depth) == ["alignment"] * any(shift_px) + ["scale"] * (scale != 1)


@pytest.mark.parametrize(
    ("spoil", "faults"),
    [
        (lambda depth_m, rng: depth_m, []),
        (lambda depth_m, rng: depth_m * (rng.random(depth_m.shape) > 0.3), ["fill rate"]),
        (lambda depth_m, rng: depth_m * 0, ["fill rate"]),
        (lambda depth_m, rng: depth_m + 0.007 * np.sin(np.arange(640) / 9), ["plane RMS"]),
        (lambda depth_m, rng: depth_m + rng.normal(0, 0.006, depth_m.shape), ["plane RMS", "temporal noise"]),
        (lambda depth_m, rng: depth_m * 1.05, ["scale"]),
    ],
    ids=["sound", "holes", "no depth", "waves", "noise", "scale"],
)
@pytest.mark.parametrize("wall_m", [None, 0.5], ids=["board", "wall"])
def test_each_fault_of_depth_fails_its_own_check(spoil, faults, wall_m):
    rng = np.random.default_rng(1)
    frames = [replace(f, depth_m=spoil(f.depth_m, rng).astype(np.float32)) for f in board_frames(**STILL)]
    target = watch_wall(frames, False) if wall_m else watch_board(frames, OWN_BOARD, False, "test")
    finding = check_depth(target, wall_m, "test")
    assert failed(finding) == faults
    if not faults:  # 0.6 mm of noise, and rounding to 1 mm
        assert (finding.figures["plane_rms_mm"], finding.figures["noise_mm"]) == pytest.approx((0.67, 0.67), abs=0.1)


def test_scale_is_not_claimed_without_a_board_or_a_distance():
    wall = Frame(np.zeros((480, 640, 3), np.uint8), np.full((480, 640), 0.7, np.float32), CAMERA, 0)
    finding = check_depth(watch_board([wall, wall], OWN_BOARD, False, "test"), None, "test")
    assert [check.name for check in finding.checks if check.passed is None] == ["scale"]


@pytest.mark.parametrize("size", ["10x8", "10X8", " 10 x 8", "10\N{MULTIPLICATION SIGN}8"])
@pytest.mark.parametrize("dictionary", ["ARUCO_ORIGINAL", "DICT_ARUCO_ORIGINAL", "aruco_original"])
def test_a_board_as_people_type_it(size, dictionary):
    assert describe_board(size, 25, 12.5, dictionary) == SMALL_MARKERS


@given(
    st.none() | st.text(max_size=6) | st.from_regex(r"[0-9]{1,3}x[0-9]{1,2}", fullmatch=True),
    st.none() | st.floats() | st.just(25.0),
    st.none() | st.floats() | st.just(15.0),
    st.none() | st.sampled_from(["4x4_50", "6X6_250", "", "7"]),
)
def test_any_description_is_a_usable_board_or_bad_input(size, square_mm, marker_mm, dictionary):
    try:
        board = describe_board(size, square_mm, marker_mm, dictionary)
    except InputError as error:
        assert str(error).count("--") >= 1
    else:
        assert CornerFinder(board).find(np.zeros((60, 80, 3), np.uint8)) is None
