import numpy as np
import pytest

from facegate.recording import read_label
from facegate.simulator import TRAITS
from facegate.simulator.head import JAW, to_cells
from facegate.simulator.people import Population
from facegate.simulator.scene import simulate
from facegate.simulator.subjects import living
from facegate.simulator.traits import wear
from facegate_models.face.landmarks import eye_centres
from facegate_models.face.stream import FaceStream

BROW, CHEEK, JAWLINE, LIPS, EYE = (0, -42), (38, 42), (22, 92), (0, 68), (32, 0)


def first_face(bundle, seed, *traits):
    stream = FaceStream(bundle.engine)
    return [stream.update(frame) for frame in simulate("bona_fide", seed, 3, traits)][-1]


def at(cells, xy_mm):
    column, row = np.rint(to_cells(np.array(xy_mm), 1.25)).astype(int)
    return cells[row, column]


def without_and_with(trait):
    bare = living(Population().person(1, traits=[trait]), np.random.default_rng(0))
    return bare, wear(bare, 1)


@pytest.mark.parametrize("trait", TRAITS)
def test_the_tracker_follows_someone_with_the_trait_in_the_same_room(bundle, trait):
    tracked, plain = first_face(bundle, 7, trait), next(simulate("bona_fide", 7, 3))
    frame = next(simulate("bona_fide", 7, 3, [trait]))
    assert tracked and tracked.face.distance_m
    assert np.array_equal(frame.color[:40, :100], plain.color[:40, :100])
    assert (np.abs(frame.color.astype(int) - plain.color).max(axis=2) > 20).sum() > 300


@pytest.mark.parametrize(
    ("trait", "hidden", "shown"),
    [
        ("beard", [JAWLINE], [BROW, CHEEK, EYE]),
        ("medical_mask", [CHEEK, JAWLINE, LIPS], [BROW, EYE]),
        ("veil", [CHEEK, JAWLINE, LIPS], [BROW, EYE]),
        ("sunglasses", [EYE], [BROW, CHEEK, LIPS]),
    ],
)
def test_what_hides_skin_stands_off_it_and_has_no_pulse(trait, hidden, shown):
    bare, worn = without_and_with(trait)
    raised_mm = bare.points_mm[..., 2] - worn.points_mm[..., 2]
    assert all(at(worn.alive, place) < 0.01 and at(raised_mm, place) > 2 for place in hidden)
    assert all(at(worn.alive, place) == 1 and at(raised_mm, place) == 0 for place in shown)


@pytest.mark.parametrize(
    ("trait", "low", "high"), [("beard", 0.99, 1.01), ("medical_mask", 0.3, 0.8), ("veil", 0, 0.01)]
)
def test_how_much_of_the_jaws_motion_shows(trait, low, high):
    bare, worn = (np.linalg.norm(at(subject.motions_mm, JAWLINE)[JAW]) for subject in without_and_with(trait))
    assert low <= worn / bare <= high


@pytest.mark.parametrize("trait", ["spectacles", "sunglasses"])
def test_eyewear_loses_some_depth(bundle, trait):
    assert 0.6 < first_face(bundle, 7, trait).face.depth_fill < first_face(bundle, 7).face.depth_fill - 0.03


@pytest.mark.parametrize("seed", [1, 2, 4])
def test_a_child_is_small_in_millimetres_and_a_seated_person_is_seen_from_above(bundle, seed):
    adult, child, seated = (first_face(bundle, seed, *traits) for traits in ([], ["child"], ["seated"]))
    camera = adult.frame.intrinsics
    assert 37 < 1000 * child.face.eye_px * child.face.distance_m / camera.fx < 54
    assert 10 < seated.face.pitch_deg < 30
    for low in (child, seated):
        assert eye_centres(low.face.landmarks)[:, 1].mean() > camera.cy + 30
        assert low.flaws == ()


def test_simulate_labels_traits(facegate, tmp_path):
    facegate("simulate", "-o", tmp_path, "--frames", 1, "--trait", "seated", "--trait", "beard", "--trait", "seated")
    facegate("simulate", "-o", tmp_path, "--frames", 1, "--kind", "bona_fide")
    plain, bearded = sorted(tmp_path.iterdir())
    assert (bearded.name, read_label(bearded).traits) == ("bona_fide-beard-seated-0000", ("beard", "seated"))
    assert read_label(plain).traits == ()


def test_a_print_cannot_wear_anything(facegate, tmp_path):
    assert "--trait" in facegate("simulate", "-o", tmp_path, "--trait", "veil", "--kind", "screen", status=2).stderr
