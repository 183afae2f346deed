"""The gate's own logic under any order of frames, faults and commands, with scripted measurements."""

import itertools
import math
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from doubles.scripted import CUES, FACE, NOBODY, NOISY, SCRIPTED_BUNDLE, SHEET, UNCLEAR, Document, scripted
from doubles.scripted import Sight as Lifeless
from facegate.decision.transaction import State
from facegate.decision.verdict import Fault, Guidance, Outcome, Reason
from facegate.gate import Gate, Policy
from facegate.reference import Reference
from facegate_models.cues import Reading

REFERENCES = {
    None: None,
    "own": Reference(Document(), 0.1),
    "morph": Reference(Document(), 0.9),
    "blend": Reference(Document(differential=0.9), 0.1),
    "stranger": Reference(Document(who="a stranger"), 0.1),
    "nan": Reference(Document(), math.nan),
    "awaited": Reference.awaited(),
}


def sight(frames=80, **shown):
    return Lifeless(frames=frames, **{"alive": True} | shown)


def play(script, free_running=True, policy=None):
    """Gives each verdict with the frames that it rests on and its reference, and all guidance."""
    with scripted(), mock.patch("facegate.decision.transaction.log"):
        gate = Gate(SCRIPTED_BUNDLE, replace(policy or Policy(), cues=CUES), free_running=free_running)
        log = SimpleNamespace(results=[], guidance=[], begun=0, tracks=set())
        reference, time_s = None, 0.0

        def note(verdict, last=None):
            if verdict:
                shown = gate.explain().evidence.cues[0].shown if verdict.outcome == Outcome.BONA_FIDE else []
                log.results.append(SimpleNamespace(verdict=verdict, shown=shown, last=last, reference=reference))

        for event in script:
            if isinstance(event, Lifeless):
                for _ in range(event.frames):
                    time_s += event.apart_s
                    step = gate.step(event.frame(time_s))
                    log.guidance.append(step.guidance)
                    log.tracks.add(step.track)
                    note(step.verdict, event)
            elif isinstance(event, Reason | Fault):
                note(gate.close(event))
            elif isinstance(event, Reference):
                gate.transaction.presentation.reference = event
            elif not free_running and not (gate.transaction and gate.transaction.state is State.OPEN):
                gate.begin(REFERENCES[reference := event])
                log.begun += 1
        note(gate.close(None))
        return log


def rarely(*values, usual):
    return st.sampled_from([usual] * 4 + list(values))


sights = st.just(NOBODY) | st.builds(
    sight,
    frames=st.sampled_from([1, 20, 40, 74, 75, 160]),
    who=rarely(2, None, usual=1),
    strained=rarely(True, usual=False),
    depth=rarely(False, usual=True),
    alive=st.booleans(),
    pulse=rarely(False, usual=True),
    flaws=rarely(("blurred",), usual=()),
    crowded=rarely(True, usual=False),
    shape=rarely(SHEET, Reading(math.nan), Reading(-math.inf), UNCLEAR, usual=FACE),
    live=rarely(math.nan, usual=0.1),
)
commands = st.sampled_from([*REFERENCES, Fault.SENSOR, Reason.CANCELLED])


@settings(max_examples=200)
@given(st.lists(st.one_of(sights, sights, commands), max_size=10), st.booleans())
@example([None, sight()], False)
def test_no_pass_without_all_its_evidence_and_one_verdict_each(script, free_running):
    log = play(["own", *script], free_running)
    for result in log.results:
        verdict, shown = result.verdict, result.shown
        assert verdict.capture.seconds <= 11.2  # the last frame can come after a gap
        assert bool(verdict.reasons) == (verdict.outcome != Outcome.BONA_FIDE)
        assert (verdict.outcome == Outcome.ATTACK) == ((verdict.pad.score or 0) > verdict.pad.threshold)
        if verdict.outcome == Outcome.BONA_FIDE:
            assert {one.who for one in shown} == {result.last.who}
            assert not any(one.flaws or one.crowded for one in [*shown, result.last])
            assert sum(one.depth for one in shown) >= 75 and verdict.morph.live is not None
            assert any(one.alive for one in shown) and any(one.pulse for one in shown)
            assert any(one.shape == FACE for one in shown)
            assert result.reference is None or (result.reference, result.last.who) == ("own", 1)
    assert len(log.results) == (len(log.tracks - {None}) if free_running else log.begun)


def outcomes(*script, **options):
    return [(r.verdict.outcome, *r.verdict.reasons) for r in play(script, **options).results]


DIM = sight(15, flaws=("bad_exposure",))
SLOW_MASK = sight(5, strained=True, alive=False)
LACKS_ALL = "too_few_frames", "no_sign_of_life", "no_pulse"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([sight(75)], [("bona_fide",)]),
        ([sight(400)], [("bona_fide",)]),
        ([sight(74)], [("undetermined", "too_few_frames")]),
        ([sight(400, alive=False)], [("undetermined", "no_sign_of_life")]),
        ([sight(90, alive=False), sight(1)], [("bona_fide",)]),
        ([sight(400, depth=False)], [("undetermined", "no_depth")]),
        ([sight(shape=SHEET)], [("attack", "flat_face")]),
        ([sight(20, shape=SHEET), Fault.SENSOR], [("attack", "flat_face")]),
        ([sight(shape=Reading(math.nan))], [("undetermined", "internal_fault")]),
        ([sight(live=math.nan)], [("undetermined", "internal_fault")]),
        ([sight(breaks="morph")], [("undetermined", "internal_fault")]),
        ([sight(40), NOBODY], [("undetermined", "face_lost", "too_few_frames")]),
        ([sight(40), sight(90, who=2)], [("undetermined", "face_changed", "too_few_frames"), ("bona_fide",)]),
        ([sight(crowded=True)], [("undetermined", "second_face", *LACKS_ALL)]),
        ([sight(400, pulse=False)], [("undetermined", "no_pulse")]),
        ([sight(60), sight(400, strained=True, alive=False)], [("undetermined", "no_sign_of_life")]),
    ],
)
def test_free_running(script, expected):
    assert outcomes(*script) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([sight()], []),
        (["own", sight()], [("bona_fide",)]),
        (["morph", sight()], [("undetermined", "morph_suspected")]),
        (["blend", sight()], [("undetermined", "morph_suspected")]),
        (["stranger", sight()], [("undetermined", "reference_mismatch")]),
        (["awaited", sight()], [("undetermined", "reference_missing")]),
        (["awaited", sight(shape=SHEET), REFERENCES["morph"]], [("attack", "flat_face")]),
        (["nan", sight()], [("undetermined", "internal_fault")]),
        ([None, sight(400, who=None)], [("undetermined", "no_face")]),
        ([None, sight(20, shape=SHEET), sight(who=2)], [("attack", "flat_face")]),
        ([None, sight(60), sight(150, strained=True, alive=False)], [("undetermined", "no_sign_of_life")]),
        ([None, sight(220, alive=False), SLOW_MASK, sight(120, strained=True)], [("undetermined", "too_few_frames")]),
        ([None, sight(60), sight(200, who=2)], [("undetermined", "face_changed", "too_few_frames")]),
        ([None, sight(30), DIM, sight(200, who=2)], [("undetermined", "face_changed", "bad_exposure", LACKS_ALL[0])]),
        ([None, sight(30), DIM, sight(45)], [("bona_fide",)]),
        ([None, sight(60), NOBODY, sight(74)], [("undetermined", "too_few_frames")]),
        ([None, sight(60), NOBODY, sight(75)], [("bona_fide",)]),
    ],
)
def test_transactions(script, expected):
    assert outcomes(*script, free_running=False) == expected


@pytest.mark.parametrize(
    ("then", "passes"),
    [([], False), ([sight(3)], True), ([DIM, sight(5)], False), ([sight(2, who=2), sight(5)], False)],
    ids=["never confirmed", "confirmed", "confirmed after a break", "confirmed after another face"],
)
def test_unsure_frames_count_only_if_the_same_face_is_confirmed_straight_after_them(then, passes):
    (result,) = play([sight(40), sight(40, strained=True), *then]).results
    assert ("too_few_frames" not in result.verdict.reasons, result.verdict.outcome == "bona_fide") == (passes, passes)


def test_unsure_frames_raise_no_alarm_against_the_face_before_them():
    assert outcomes(sight(40), sight(4, strained=True), sight(30, strained=True, shape=SHEET))[0][0] == "undetermined"


@pytest.mark.parametrize("frames", [3, 14, 100])
def test_a_pulse_that_was_found_is_not_lost_while_the_reference_is_read(frames):
    script = "awaited", sight(), sight(frames, pulse=False), REFERENCES["own"], sight(1, pulse=False)
    assert outcomes(*script, free_running=False) == [("bona_fide",)]


def test_a_doubt_that_comes_while_the_reference_is_read_leaves_the_traveller_the_rest_of_their_time():
    script = "awaited", sight(), sight(3, shape=UNCLEAR), REFERENCES["own"], sight(1, shape=UNCLEAR), sight(20)
    assert outcomes(*script, free_running=False) == [("bona_fide",)]


@pytest.mark.parametrize(
    ("shown", "required", "expected"),
    [
        (sight(400, pulse=False), False, ("bona_fide",)),
        (sight(400, shape=NOISY), True, ("bona_fide",)),
        (sight(400, shape=NOISY), False, ("bona_fide",)),
        (sight(400, shape=NOISY, pulse=False), False, ("undetermined", "noisy_depth")),
        (sight(400, shape=NOISY, pulse=False), True, ("undetermined", "no_pulse")),
    ],
)
def test_only_a_pulse_makes_up_for_noisy_depth_and_the_verdict_says_if_one_was_required(shown, required, expected):
    (result,) = play([shown], policy=Policy(require_pulse=required)).results
    assert (result.verdict.outcome, *result.verdict.reasons) == expected
    assert result.verdict.pad.required == ("relief", "deformation", *["pulse"] * required)


def test_the_mouth_comes_first_and_then_stillness():
    guidance = play([sight(60, alive=False), sight(300, pulse=False)]).guidance
    assert [key for key, _ in itertools.groupby(guidance)] == ["hold_still", "open_mouth", "hold_still", "done"]
    assert Guidance.OPEN_MOUTH not in play([sight(74)]).guidance


@given(st.lists(sights, max_size=6), st.booleans())
@example([sight(100, alive=False), sight(300)], True)
@example([sight(100, alive=False), sight(300)], False)
def test_guidance_is_the_same_with_an_alarm_as_without_to_the_deadline_and_beyond(script, free_running):
    def guidance(shape):
        return play([None, *(replace(shown, shape=shape) for shown in script)], free_running).guidance

    assert guidance(SHEET) == guidance(UNCLEAR)
