"""The shipped bundle on real recordings. benchmarks/real_data.py runs the whole grid."""

import pytest

from facegate.gate import Gate, Policy
from rigs import real
from rigs.false_pulses import under_pulsing_lamp
from rigs.footage import give_pulse, make_bloodless

NO_REFLECTANCE = Policy(reflectance_threshold=1 - 1e-12, require_pulse=False)
WITHOUT_PULSE = Policy(require_pulse=False)  # compression has removed it from most of the clips


def outcomes(bundle, frames, policy=None):
    return [verdict.outcome for verdict in Gate(bundle, policy).judge(frames)]


@pytest.mark.parametrize("condition", ["as recorded", "cool", "dark", "mirrored", "half resolution"])
def test_live_people_pass_and_are_never_attacks(shared, bundle, condition):
    found = [outcomes(bundle, real.clip(shared, name, condition), WITHOUT_PULSE) for name in real.CLIPS]
    assert found.count(["bona_fide"]) >= 5
    assert all("attack" not in clip for clip in found)


@pytest.mark.parametrize("attack", real.ATTACKS)
def test_attacks_made_from_live_clips_are_stopped_without_reflectance(shared, bundle, attack):
    expected = ["attack"] if "depth" in attack else ["undetermined"]
    for name in real.CLIPS:
        assert outcomes(bundle, real.clip(shared, name, depth=real.ATTACKS[attack]), NO_REFLECTANCE) == expected, name


def test_a_real_sensors_noise_on_a_flat_board_is_no_relief(shared, bundle):
    (verdict,) = Gate(bundle).judge(real.face_on_real_board(shared, "lbax4n"))
    assert (verdict.outcome, verdict.reasons[0]) == ("attack", "flat_face")


@pytest.mark.parametrize(("speed", "size"), [(1, 1), (0.5, 1), (3, 1), (1, 0.7), (2, 2)])
def test_the_mannequin_is_scored_and_shows_neither_life_nor_pulse(shared, bundle, speed, size):
    verdicts = list(Gate(bundle, NO_REFLECTANCE).judge(real.mannequin(shared, speed, size)))
    assert [verdict.outcome for verdict in verdicts] == ["undetermined"]
    cues = verdicts[0].pad.cues
    assert cues.reflectance is not None
    assert cues.relief < 0.5 < min(cues.deformation, cues.pulse)


def test_relief_accepts_real_faces(shared):
    shapes = list(real.depth_face_shapes(shared))
    assert len(shapes) > 100
    assert sum(shape is not None and shape.clear and shape.edge < 1 for shape in shapes) >= 0.98 * len(shapes)


def test_a_cut_to_another_person_ends_the_presentation(shared, bundle):
    first, second = (list(real.clip(shared, name)) for name in real.CLIPS[:2])
    verdicts = list(Gate(bundle).judge([*first[:50], *second[50:100]]))
    assert [verdict.outcome for verdict in verdicts] == ["undetermined"] * 2
    assert "face_changed" in verdicts[0].reasons


def test_by_default_a_real_person_passes_with_a_pulse_and_their_flexible_mask_does_not(shared, bundle):
    frames = list(real.real_clip(shared, "expressions_beard"))
    assert outcomes(bundle, give_pulse(frames)) == ["bona_fide"]
    mask = list(make_bloodless(frames))
    assert outcomes(bundle, mask, WITHOUT_PULSE) == ["bona_fide"]
    for shown in (mask, under_pulsing_lamp(mask)):
        (verdict,) = Gate(bundle).judge(shown)
        assert (verdict.outcome, verdict.reasons) == ("undetermined", ("no_pulse",))
