"""Headwear is no covering of the face, and hides none."""

import itertools
from dataclasses import replace

import pytest

from facegate.gate import Gate, Policy
from facegate.simulator.clips import with_landmarks
from facegate.simulator.scene import simulate
from facegate_models.face.covering import colors_at_landmarks, mouth_is_bare
from facegate_models.face.landmarks import UPPER_LIP
from facegate_models.face.quality import Quality, picture_flaws
from facegate_models.face.stream import FaceStream
from facegate_models.face.views import THUMBNAIL
from rigs import real
from rigs.flawed import FLAWED
from rigs.headwear import COLORS, EYEBROWS_MM, KINDS, Headwear, wearing


@pytest.fixture(scope="module", params=["still_dark_skin", "061_neutral", "001_neutral"])
def shot(request, shared):
    if request.param[0].isdigit():
        return next(with_landmarks([real.photo(shared / f"data/photos/{request.param}.jpg")]))
    return next(with_landmarks(real.real_clip(shared, request.param, depth=iter, seconds=0.1)))


@pytest.mark.parametrize("kind", KINDS)
def test_headwear_is_no_flaw_down_to_the_eyebrows(bundle, shot, kind):
    for hem_mm, color in itertools.product([EYEBROWS_MM, 26, 33], ["black", "white", "saffron", "blue"]):
        tracked = FaceStream(bundle.engine).update(Headwear(kind, hem_mm, COLORS[color]).put_on(*shot))
        assert (tracked.flaws, tracked.hindrances) == (("no_depth",), ()), (hem_mm, color)


@pytest.mark.parametrize("name", ["medical mask", "white mask", "black veil", "sunglasses"])
def test_a_covering_shows_under_a_scarf_however_sure_the_mesh_is(bundle, person, name):
    face = FaceStream(bundle.engine).update(person[0]).face
    covered = FLAWED[name].change(person[0], face.landmarks)
    for color in COLORS.values():
        frame = Headwear("scarf", EYEBROWS_MM, color).put_on(covered, face.landmarks)
        seen = replace(face, thumbnail=THUMBNAIL.cut(frame.color, face.to_image), presence=30)
        assert picture_flaws(frame, seen, Quality.of(seen))[0] == ("face_covered",), color


@pytest.mark.parametrize("traits", [[], ["beard"]])
def test_an_unsure_mesh_counts_for_less_if_the_mouth_is_bare(bundle, traits):
    frame = next(simulate("bona_fide", 2, traits=traits))
    face = FaceStream(bundle.engine).update(frame).face
    assert picture_flaws(frame, replace(face, presence=8), Quality.of(face)) == ((), ())
    assert picture_flaws(frame, replace(face, presence=1), Quality.of(face))[0] == ("face_covered",)


@pytest.mark.parametrize("color", ["white", "black", "blue"])
def test_a_mask_whose_edge_is_taken_for_the_lips_is_no_bare_mouth(bundle, person, color):
    face, picture = FaceStream(bundle.engine).update(person[0]).face, person[0].color.copy()
    picture[round(face.landmarks[UPPER_LIP, 1]) :] = COLORS[color]
    assert not mouth_is_bare(colors_at_landmarks(replace(face, thumbnail=THUMBNAIL.cut(picture, face.to_image))))


def test_someone_in_a_headscarf_passes(bundle, shared):
    frames = wearing(real.clip(shared, "brbk7n"), Headwear("scarf", 33, COLORS["black"]))
    assert next(Gate(bundle, Policy(require_pulse=False, appearance=False)).judge(frames)).outcome == "bona_fide"
