"""The passport window and the quality components."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facegate_models.face.landmarks import eye_centres
from facegate_models.face.passport import passport_window, portrait_window, unfitness
from facegate_models.face.portrait_quality import portrait_quality
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame, Intrinsics
from facegate_models.geometry.fits import apply, compose, invert, scale_of
from rigs import captures, real


def seen(color, bundle):
    return FaceStream(bundle.engine).update(Frame(color, None, Intrinsics.nominal(*color.shape[1::-1]), 0))


@pytest.fixture(scope="module")
def tracked(bundle, person):
    return seen(person[0].color, bundle)


@given(st.floats(0, 640), st.floats(0, 480), st.floats(0.5, 2.2), st.floats(-15, 15))
def test_a_window_holds_the_whole_head_upright_and_only_the_cameras_own_pixels(tracked, x, y, pixels_a_mm, roll_deg):
    cos, sin = (pixels_a_mm * part(math.radians(roll_deg)) for part in (math.cos, math.sin))
    to_image, landmarks = np.array([[cos, -sin, x], [sin, cos, y]]), tracked.face.landmarks.copy()
    landmarks[:, :2] = apply(compose(to_image, invert(tracked.face.to_image)), landmarks[:, :2])
    moved = replace(tracked, face=replace(tracked.face, to_image=to_image, landmarks=landmarks))
    window, anyhow = passport_window(moved), portrait_window(moved)
    assert anyhow.cut(np.full((480, 640), 200, np.uint8)).min() == 200
    assert anyhow.holds(landmarks[((landmarks[:, :2] >= 0) & (landmarks[:, :2] < (640, 480))).all(axis=1), :2])
    if window is None:
        assert pixels_a_mm > 1.3 or min(x, 640 - x) < 200 or min(y, 480 - y) < 220
        return
    width, height = window.size
    assert (4 * width, height >= 320, scale_of(window.to_image)) == (3 * height, True, pytest.approx(1))
    assert window.cut(np.full((480, 640), 200, np.uint8)).min() == 200
    assert window.holds(np.vstack([landmarks[:, :2], apply(to_image, np.array([0, -125]))]))
    across = compose(invert(window.to_image), to_image)[:, 0]
    assert across == pytest.approx([pixels_a_mm, 0], abs=1e-6)


def test_a_tilted_head_is_set_upright_at_the_same_size_and_its_roll_is_reported(tracked, bundle):
    turn = cv2.getRotationMatrix2D((320, 240), tracked.face.roll_deg - 10, 1)
    tilted = seen(cv2.warpAffine(tracked.frame.color, turn, (640, 480)), bundle)
    portrait = seen(passport_window(tilted).cut(tilted.frame.color), bundle).face
    roll = portrait_quality(tilted.face, tilted.quality, 320)["head_pose_roll"]
    assert (roll.native, roll.value) == (pytest.approx(10, abs=1), 97)
    assert (portrait.roll_deg, portrait.eye_px) == pytest.approx((0, tracked.face.eye_px), abs=1.5)
    assert eye_centres(portrait.landmarks).mean(axis=0)[:2] == pytest.approx((120, 150), abs=6)


@pytest.mark.parametrize(
    ("change", "component"),
    [
        (captures.blur(2), "sharpness"),
        (captures.gains(0.3, 0.3, 0.3), "under_exposure_prevention"),
        (captures.gains(0.3, 0.3, 0.3), "dynamic_range"),
        (captures.gains(3, 3, 3), "over_exposure_prevention"),
        (captures.eyes_apart(38), "inter_eye_distance"),
    ],
)
def test_each_fault_of_the_picture_lowers_its_component(tracked, bundle, change, component):
    spoilt = seen(change(tracked.frame.color, tracked.face.landmarks), bundle)
    before, after = (portrait_quality(each.face, each.quality, 320)[component].value for each in (tracked, spoilt))
    assert after < 0.7 * before


def test_every_neutral_photo_is_fit_and_broad_smiles_are_not(shared, bundle):
    def unfit(expression):
        paths = sorted(shared.glob(f"data/photos/*_{expression}.jpg"))
        return [each for path in paths for each in unfitness(seen(real.photo(path).color, bundle))]

    smiles = unfit("smiling")
    assert (unfit("neutral"), set(smiles), len(smiles)) == ([], {"portrait_mouth_open"}, pytest.approx(24, abs=3))
