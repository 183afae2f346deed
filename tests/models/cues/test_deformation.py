"""The sign of life: real faces show it, and nothing rigid, replayed or exchanged does."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from facegate.simulator.clips import give_depth
from facegate.simulator.scene import simulate
from facegate_models.cues.deformation import MIN_SUPPLE_MM2, Deformation, Tally
from facegate_models.cues.deformation.key_frame import MAX_TURN_DEG, KeyFrame, PairChooser
from facegate_models.cues.deformation.stretch import Stretch, measure_stretch
from facegate_models.face.stream import FaceStream
from rigs.footage import freeze_skin
from rigs.life import SHELLS, SMALL_PX, bordered, footage, noisy, talking_mannequin, watch


def mesh_frames(frames, bundle):
    return [one for one in map(FaceStream(bundle.engine).update, frames) if one and one.usable and one.face.fresh]


def fed(bundle, tracked_frames):
    cue = Deformation(bundle)
    for tracked in tracked_frames:
        cue.add(tracked)
    return cue


def small(shared, name, seconds=10, **options):
    frames = footage(shared, name, bordered, most_px=SMALL_PX, **options)
    return itertools.takewhile(lambda frame: frame.time_s < seconds, frames)


def assert_far_from_life(result):
    assert not result.alive and result.supple_mm2 < MIN_SUPPLE_MM2 * 2 / 3


@pytest.fixture(scope="module")
def opening(person, bundle):
    return mesh_frames(person, bundle)


@pytest.mark.parametrize(
    ("name", "fps", "noise"),
    [
        pytest.param("phone_spectacles", None, 0, id="spectacles"),
        pytest.param("expressions_beard", None, 0, id="smiles only"),
        pytest.param("slow_12fps", None, 0, id="beard"),
        pytest.param("speech_2", 15, 0, id="smooth skin at 15 fps"),
        pytest.param("speech_3", 60, 0, id="nodding at 60 fps"),
        pytest.param("speech_1", None, 6, id="small opening in noise"),
        pytest.param("lbax4n", None, 6, id="small face in noise"),
        pytest.param("swwp2s", None, 9, id="heavy noise"),
    ],
)
def test_real_faces_show_life(shared, bundle, name, fps, noise):
    assert watch(noisy(give_depth(small(shared, name, 7, fps=fps)), noise), bundle).alive


def test_a_still_face_shows_none(shared, bundle):
    assert_far_from_life(watch(noisy(give_depth(small(shared, "still_spectacles", 4)), 6), bundle))


@pytest.mark.parametrize(
    ("name", "shell", "noise"),
    [
        ("phone_spectacles", "7 mm holes", 0),
        ("expressions_beard", "7 mm holes", 6),
        ("speech_3", "hinged jaw", 6),
        ("swwp2s", "hinged jaw", 0),
    ],
)
def test_lips_that_move_in_a_shell_show_none(shared, bundle, name, shell, noise):
    frames = give_depth(freeze_skin(small(shared, name, 6), **SHELLS[shell]))
    assert_far_from_life(watch(noisy(frames, noise), bundle))


def test_light_moving_over_a_real_rigid_head_is_not_stretch(shared, bundle):
    assert_far_from_life(watch(talking_mannequin(shared, "pwij3p", speed=0.5, count=150), bundle))


@pytest.mark.parametrize(
    ("kind", "seed", "noise"), [("hinged_jaw", 23, 0), ("hinged_jaw", 19, 6), ("pushed_mask", 33, 0)]
)
def test_simulated_rigid_pieces_show_none(bundle, kind, seed, noise):
    assert_far_from_life(watch(noisy(simulate(kind, seed, 120), noise), bundle))


def test_a_face_turned_too_far_to_show_both_cheeks_shows_life(bundle):
    assert watch(simulate("bona_fide", 13), bundle).alive


def test_two_faces_are_never_one_that_stretched(shared, bundle):
    people = [mesh_frames(give_depth(small(shared, name, 1.5)), bundle) for name in ("bbaf2n", "brbk7n", "lrwp9a")]
    for first, second in itertools.permutations([list(map(KeyFrame, one[::2])) for one in people], 2):
        assert not any(itertools.starmap(measure_stretch, itertools.product(first, second)))


def test_life_ends_the_prompt_and_the_watch_on_the_mouth(bundle, opening):
    before, after = fed(bundle, opening[:2]), fed(bundle, opening)
    assert before.read().lacks and before.wants_open_mouth and before.watches_mouth
    assert after.read().score < 0.5 and after.ready and not (after.wants_open_mouth or after.watches_mouth)


def test_a_replay_gives_no_life_and_is_prompted_like_a_person(bundle, opening):
    def flat(one):
        return replace(one, frame=replace(one.frame, depth_m=np.full_like(one.frame.depth_m, one.face.distance_m)))

    cue = fed(bundle, map(flat, opening))
    assert cue.read().lacks == ("no_sign_of_life",) and not cue.wants_open_mouth


def test_a_face_that_was_never_confirmed_gives_no_life(bundle, opening):
    assert fed(bundle, (replace(one, confirmed=False) for one in opening)).read().lacks


def test_frames_of_unlike_pose_are_not_compared(opening):
    chooser = PairChooser()
    for index, one in enumerate(opening):
        assert not chooser.add(KeyFrame(replace(one, face=replace(one.face, yaw_deg=index * MAX_TURN_DEG))))


@pytest.mark.parametrize(
    ("pairs_mm2", "alive"),
    [
        pytest.param([(70, 70)] * 3, True, id="weak pairs add up"),
        pytest.param([(250, 0), (0, 250)], True, id="one cheek after the other"),
        pytest.param([(-2000, -2000), *[(250, 250)] * 3], True, id="a stiff moment is made good"),
        pytest.param([(-500, -700), (-350, -450), (250, 250)], False, id="but not by one lucky pair"),
        pytest.param([(2000, 0)] * 9, False, id="one cheek alone"),
        pytest.param([(10, 10)] * 500, False, id="a small bias for ever"),
        pytest.param([(120, 120), (-400, -400)] * 50, False, id="luck between rigid pairs"),
    ],
)
def test_evidence_adds_up(pairs_mm2, alive):
    tally = Tally()
    for cheeks_mm2 in pairs_mm2:
        tally.add(Stretch(np.array(cheeks_mm2), np.empty(0), np.empty(0)))
    assert (tally.supple_mm2 > MIN_SUPPLE_MM2) == alive
