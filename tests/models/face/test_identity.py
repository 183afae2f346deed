"""Evidence belongs to one face. The pulse is left out, so that continuity alone stands in a swapper's way."""

import itertools
from dataclasses import replace

import pytest

from facegate.gate import Gate, Policy
from facegate.simulator.scene import empty_gate, simulate
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.relief import Relief
from facegate_models.face.identity import Claim, Identity
from facegate_models.face.stream import FaceStream
from rigs import real, takeovers
from rigs.clips import read_clip
from rigs.swaps import COVERS, swap

POLICY = Policy(cues=(Relief, Deformation))


def in_turn(*parts, fps=30):
    return [replace(frame, time_s=index / fps) for index, frame in enumerate(itertools.chain(*parts))]


def transaction(bundle, frames):
    gate = Gate(bundle, POLICY, free_running=False)
    gate.begin()
    (verdict,) = gate.judge(frames)
    return verdict.outcome, *verdict.reasons[:1]


@pytest.mark.parametrize("cover", COVERS)
def test_a_mask_put_on_after_life_was_shown_does_not_pass(bundle, cover):
    def outcomes(masked):
        verdicts = Gate(bundle, POLICY).judge(swap(cover, 401, masked=masked, seconds=3.4))
        return [verdict.outcome for verdict in verdicts]

    assert "bona_fide" not in outcomes(masked=True)
    # After a lasting turn the traveller has to show life again, which this one does not.
    assert outcomes(masked=False) == ["undetermined" if cover == "turn" else "bona_fide"]


def test_a_change_of_face_resets_every_cue(bundle):
    fed = set()

    class Counter(Relief):
        def add(self, tracked):
            super().add(tracked)
            fed.add(self)

    list(Gate(bundle, Policy(cues=(Counter, Deformation))).judge(swap("slow", 400)))
    assert len(fed) == 2


@pytest.mark.parametrize("empty_frames", [0, 12, 45])
def test_a_transaction_belongs_to_its_first_person(bundle, person, empty_frames):
    first, nobody = list(simulate("bona_fide", 7, 25)), list(itertools.islice(empty_gate(), empty_frames))
    assert transaction(bundle, in_turn(first, nobody, person)) == ("undetermined", "face_changed")
    assert transaction(bundle, in_turn(person[:25], nobody, person)) == ("bona_fide",)


@pytest.mark.parametrize("empty_frames", [6, 40])
def test_someone_who_only_crosses_the_picture_has_no_claim(bundle, person, empty_frames):
    passer_by, nobody = simulate("bona_fide", 7, 4), itertools.islice(empty_gate(), empty_frames)
    assert transaction(bundle, in_turn(passer_by, nobody, person)) == ("bona_fide",)


def test_a_moment_out_of_sight_costs_no_second_presentation(bundle, person):
    frames = in_turn(person[:20], itertools.islice(empty_gate(), 12), person[20:])
    assert [verdict.outcome for verdict in Gate(bundle, POLICY).judge(frames)] == ["bona_fide"]


@pytest.mark.parametrize("name", ["grimaces", "gestures", "speech_2"])
def test_a_real_person_who_pulls_faces_keeps_one_track(bundle, shared, name):
    stream = FaceStream(bundle.engine)
    assert len({stream.track for frame in real.real_clip(shared, name, depth=iter) if stream.update(frame)}) == 1


@pytest.mark.parametrize(("first", "second"), list(itertools.pairwise(real.CLIPS[:5])))
def test_one_real_person_cannot_finish_anothers_transaction(bundle, shared, first, second):
    frames = in_turn(itertools.islice(real.clip(shared, first), 30), real.clip(shared, second), fps=25)
    assert transaction(bundle, frames) == ("undetermined", "face_changed")


def outcome_on_frames_alone(bundle, frames):
    """With no cue, anyone passes who gives 75 frames, so only the check of whose face it is can stop them."""
    gate = Gate(bundle, Policy(cues=()), free_running=False)
    gate.begin()
    return (verdict := next(gate.judge(frames))).outcome, *verdict.reasons[:1]


@pytest.fixture(scope="module")
def two_simulated():
    return [list(frames) for frames in takeovers.simulated_pair(3, seconds=6)]


@pytest.fixture(scope="module")
def two_real(shared):
    return [takeovers.on_the_mark(read_clip(shared, name)[0], 7) for name in real.CLIPS[:2]]


@pytest.mark.parametrize("cover", takeovers.COVERS)
@pytest.mark.parametrize("people", ["two_simulated", "two_real"])
def test_no_cover_lets_a_second_person_take_over_or_stops_the_first(bundle, request, people, cover):
    first, second = request.getfixturevalue(people)
    for seed in range(2):
        swapped, honest = (takeovers.takeover(first, then, cover, seed) for then in (second, None))
        assert outcome_on_frames_alone(bundle, swapped) == ("undetermined", "face_changed")
        assert outcome_on_frames_alone(bundle, honest) == ("bona_fide",)


def test_a_turning_head_excuses_no_cut_to_another_face(bundle, two_simulated):
    stream, (first, second) = FaceStream(bundle.engine), two_simulated
    identity, seen = Identity(), map(stream.update, [*first[:30], *second[30:]])
    for index, tracked in enumerate(seen):
        shaken = replace(tracked.face, yaw_deg=index % 2 * 7 + 20 * (index >= 30), fresh=True)
        assert (
            not identity.update(replace(tracked, face=shaken, flaws=(), confirmed=True), Claim.PERSON).confirmed
            or index < 30
        )
    assert identity.stranger_frames > 60


@pytest.mark.parametrize("speed", [0.5, 1, 2])
def test_a_real_head_that_turns_in_jerks_keeps_one_track(bundle, shared, speed):
    stream = FaceStream(bundle.engine)
    assert len({stream.track for frame in real.mannequin(shared, speed, count=120) if stream.update(frame)}) == 1
