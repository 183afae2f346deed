"""A portrait as the reference, for simulated people. tests/models/morph/test_real.py has the real ones."""

from dataclasses import replace
from unittest import mock

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facegate.gate import Gate
from facegate.reference import load_reference
from facegate.simulator.scene import simulate
from facegate_export.morph.generate.passports import as_on_a_chip, passport_crop
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.embedding import Embedder
from facegate_models.face.matcher import is_grey
from facegate_models.face.portrait import Portrait, find_portrait
from facegate_models.morph.fusion import LIVE_PICTURES, in_places_of
from facegate_models.morph.scorer import MorphScorer
from rigs.portrait_files import as_dg2, encoded


def turned_by_exif(color):
    (exif := Image.Exif())[0x0112] = 6
    return encoded(np.rot90(color), exif=exif, quality=95)


SAVED = {
    "PNG": lambda color: encoded(color, "PNG"),
    "15 kB JPEG in a DG2": lambda color: as_dg2(as_on_a_chip(color, "jpg")),
    "15 kB JPEG 2000 in a DG2": lambda color: as_dg2(as_on_a_chip(color, "jp2")),
    "grey": lambda color: encoded(cv2.cvtColor(color, cv2.COLOR_RGB2GRAY), quality=95),
    "240x320": lambda color: encoded(cv2.resize(color[:, 7:-7], (240, 320), interpolation=cv2.INTER_AREA), quality=95),
    "four times the size": lambda color: encoded(cv2.resize(color, None, fx=4, fy=4)),
    "turned by EXIF": turned_by_exif,
    "scanned on its side": lambda color: encoded(np.rot90(color), quality=95),
    "scanned upside down": lambda color: encoded(np.rot90(color, 2), quality=95),
    "cut close": lambda color: encoded(color[150:480, 75:-75], quality=95),
    "on a page, with a ghost image": lambda color: encoded(page(color, cv2.resize(color, None, fx=0.4, fy=0.4))),
}


def page(*pictures):
    sheet = np.full((700, 1000, 3), 235, np.uint8)
    for left, picture in zip((40, 520), pictures, strict=False):
        sheet[100 : 100 + len(picture), left : left + picture.shape[1]] = picture
    return sheet


@pytest.fixture(scope="module")
def pictures(networks):
    """Of the `person`, and of someone else."""
    frames = (next(simulate("bona_fide", seed)) for seed in (1, 2))
    return [passport_crop(find_portrait(frame.color, "", networks)).color for frame in frames]


@pytest.fixture(scope="module")
def matching(dlib_folder):
    """A bundle that has found dlib's model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACEGATE_MODELS", str(dlib_folder.parent))
        matcher = (bundle := Bundle.load()).matcher
    assert matcher.name == "dlib"
    return bundle


@pytest.fixture(scope="module")
def live(bundle, person):
    gate = Gate(bundle)
    next(gate.judge(person))
    return gate.explain().evidence.fusion.result(LIVE_PICTURES)


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_a_portrait_matches_its_person_alone(matching, pictures, live, way):
    own, other = (load_reference(SAVED[way](picture), "jpg", matching) for picture in pictures)
    same, different = (MorphScorer(matching).compare(one.face, live) for one in (own, other))
    assert own.score < 0.5 and same.differential < 0.5 and same.same_person and same.evidence == "embedding"
    assert different.differential > 0.5


@pytest.mark.parametrize("grey", ["neither", "reference", "live"])
def test_features_from_loading_give_the_same_comparison(matching, pictures, live, grey):
    def drained(color):
        return np.dstack([cv2.cvtColor(color, cv2.COLOR_RGB2GRAY)] * 3)

    reference = load_reference(encoded(drained(pictures[0]) if grey == "reference" else pictures[0]), "jpg", matching)
    frames = tuple(replace(one, color=drained(one.color)) for one in live.frames) if grey == "live" else live.frames
    matcher, found = matching.matcher, reference.face.pictures()
    assert np.array_equal(
        matcher.difference(found, frames, reference.features.template), matcher.difference(found, frames)
    )


@pytest.mark.parametrize("way", ["PNG", "grey"])
def test_preparing_between_frames_takes_the_embeddings_off_the_deciding_frame(matching, pictures, person, way):
    reference = load_reference(SAVED[way](pictures[0]), "jpg", matching)

    def judged(prepare):
        (gate := Gate(matching, free_running=False)).begin(reference)
        with mock.patch.object(Embedder, "bare", autospec=True, side_effect=Embedder.bare) as embed:
            for frame in person:
                before = embed.call_count
                if verdict := gate.step(frame).verdict:
                    return verdict, embed.call_count - before
                if prepare:
                    gate.prepare()
                assert embed.call_count - before <= prepare
        raise AssertionError("no verdict")

    (plain, plain_work), (prepared, prepared_work) = judged(False), judged(True)
    assert prepared == plain and (plain.outcome, plain.morph.evidence) == ("bona_fide", "embedding")
    assert prepared_work <= 1 < plain_work


@given(*[st.lists(st.sampled_from("abcdefgh"), max_size=6, unique=True)] * 2)
def test_better_pictures_move_no_other_from_its_place(old, new):
    placed = in_places_of(old, new)
    assert sorted(placed) == sorted(new)
    assert len(new) < len(old) or all(placed.index(one) == old.index(one) for one in {*old} & {*new})


def test_score_gives_both_morph_scores_for_a_portrait(facegate, with_dlib, pictures, person_folder, tmp_path):
    (path := tmp_path / "EF.DG2").write_bytes(as_dg2(encoded(pictures[0])))
    (decision,) = facegate("score", person_folder, "--reference", path, "--json").objects
    assert (decision["outcome"], decision["morph"]["evidence"]) == ("bona_fide", "embedding")
    assert 0 < decision["morph"]["reference"] < 0.5 and 0 < decision["morph"]["differential"] < 0.5


def test_without_a_matcher_a_portrait_cannot_pass(bundle, pictures, person):
    (verdict,) = Gate(bundle).judge(person, load_reference(encoded(pictures[0]), "jpg", bundle))
    assert (verdict.outcome, verdict.reasons) == ("undetermined", ("no_matcher",))
    assert verdict.morph.reference < 0.5 and verdict.morph.differential is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda one, _: np.full_like(one, 128), "no face found"),
        (lambda one, other: page(one, other), "more than one face"),
        (lambda one, _: page(cv2.resize(one, None, fx=0.25, fy=0.25))[:320, :240], "pixels apart"),
        (lambda one, _: cv2.resize(one[:, 165:], None, fx=1.3, fy=1.3), "cut off|no face"),
    ],
)
def test_an_unfit_portrait_is_refused_with_its_cause(bundle, pictures, change, cause):
    with pytest.raises(InputError, match=f"^the reference: .*({cause})"):
        load_reference(encoded(change(*pictures)), "jpg", bundle)


def test_a_tinted_grey_picture_counts_as_grey(pictures, networks):
    portrait = find_portrait(pictures[0], "", networks)
    grey = np.dstack([cv2.cvtColor(portrait.color, cv2.COLOR_RGB2GRAY)] * 3)
    colors = portrait.color, grey, cv2.add(grey, (12, 4, -8, 0))
    assert [is_grey(Portrait(color, portrait.landmarks)) for color in colors] == [False, True, True]


@pytest.mark.parametrize("method", ["keypoints", "flow"])
def test_a_morph_of_portraits_lies_between_its_two_people(facegate, matching, pictures, tmp_path, method):
    paths = [tmp_path / name for name in ("a.jpg", "b.png", "morph.png")]
    for path, picture in zip(paths, pictures, strict=False):
        Image.fromarray(picture).save(path)
    facegate("morph", "make", *paths[:2], "-o", paths[2], "--method", method)
    first, morph = (np.asarray(Image.open(path), float) for path in paths[::2])
    assert morph.shape == first.shape and (morph[:60] == first[:60]).all()
    a, b, made = (load_reference(path.read_bytes(), "png", matching).face.color[60:200, 40:170] for path in paths)
    alike = np.corrcoef([cv2.Laplacian(cv2.GaussianBlur(face, (0, 0), 2), cv2.CV_32F).ravel() for face in (a, b, made)])
    assert min(alike[2, :2]) > alike[0, 1]
    scored = facegate("morph", "score", tmp_path, "--json").objects
    assert [(one["scan"], one["evidence"]) for one in scored] == [(str(path), "colour") for path in paths]


def test_a_portrait_is_not_morphed_into_a_scan(facegate, pictures, people, tmp_path):
    Image.fromarray(pictures[0]).save(portrait := tmp_path / "a.jpg")
    for second, out in ((people / "1/models_reg/1_neutral.ply", "m.png"), (portrait, "m.ply")):
        assert (
            "two portraits a .jpg" in facegate("morph", "make", portrait, second, "-o", tmp_path / out, status=2).stderr
        )
