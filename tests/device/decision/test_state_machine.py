"""The gate's own logic under any order of frames, faults and commands, with scripted tracking and measurements."""

import itertools
import math
from dataclasses import dataclass, replace
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from facegate.decision.verdict import Guidance, Outcome, Reason
from facegate.gate import Gate, Policy
from facegate.reference import Reference
from facegate_models.cues import Cue, Reading
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame

FACE, SHEET, UNCLEAR = Reading(0.1), Reading(0.9, alarms=("flat_face",)), Reading(0.4, lacks=("unclear_relief",))
NOISY = Reading(0.1, lacks=("noisy_depth",))
OWN, BLEND, STRANGER = (mock.Mock(flat=False) for _ in range(3))
REFERENCES = {
    None: None,
    "own": Reference(OWN, 0.1),
    "morph": Reference(OWN, 0.9),
    "blend": Reference(BLEND, 0.1),
    "stranger": Reference(STRANGER, 0.1),
    "nan": Reference(OWN, math.nan),
    "unreadable": Reference.awaited(),
}


@dataclass(frozen=True)
class Sight:
    """What the camera shows for a number of frames."""

    frames: int = 80
    face: str | None = "same"
    depth: bool = True
    alive: bool = True
    flawed: bool = False
    crowded: bool = False
    pulse: bool = True
    shape: Reading = FACE
    crashes: bool = False


class ScriptedStream:
    """A "new" face is another person, a "masked" one a new look of the same, and an "unsure" one is unconfirmed."""

    def __init__(self, engine):
        self.tracker = self.continuity = self
        self.track, self.looks, self.crowded, self.people, self.look = None, (), False, 0, 0

    def reset(self):
        self.track = None

    def look_for_crowd(self, frame):
        pass

    def resembles(self, looks):
        return looks == self.looks

    def update(self, frame):
        sight = frame.sight
        self.crowded = bool(sight.face) and sight.crowded
        if not sight.face:
            return self.reset()
        self.people += sight.face == "new" and frame.first
        if self.track is None or (frame.first and sight.face in ("new", "masked")):
            self.look += 1
            self.track = self.track if self.track and sight.face == "masked" else self.look
        self.looks = (self.people,)
        face = SimpleNamespace(fresh=True, eye_px=60, awkwardness=0, landmarks=None)
        flaws = {Flaw.SECOND_FACE: sight.crowded, Flaw.BLURRED: sight.flawed, Flaw.NO_DEPTH: not sight.depth}
        return TrackedFrame(frame, face, tuple(filter(flaws.get, flaws)), self.look, sight.face != "unsure")


class ScriptedFusion:
    face = None

    def add(self, frame, landmarks):
        self.face = "live"

    def result(self, pictures=0, flat=False):
        return self.face


class ScriptedRelief(Cue):
    name, alarms, sight = "relief", ("flat_face",), None

    def add(self, tracked):
        self.sight = tracked.frame.sight if tracked.has_depth or not self.sight else self.sight

    def read(self):
        if self.sight and self.sight.crashes:
            raise FloatingPointError
        return self.sight.shape if self.sight and self.sight.depth else Reading()

    def plot(self, figure):
        pass


class ScriptedLife(ScriptedRelief):
    name, alarms, ready = "deformation", (), False

    @property
    def wants_open_mouth(self):
        return not self.ready

    def add(self, tracked):
        self.ready = self.ready or tracked.frame.sight.alive

    def read(self):
        return Reading(0.1) if self.ready else Reading(0.9, lacks=("no_sign_of_life",), doubt=0.8)


class ScriptedPulse(ScriptedRelief):
    name, alarms, settles = "pulse", (), ("noisy_depth",)

    def read(self):
        return Reading(0.1) if self.sight and self.sight.pulse else Reading(lacks=("no_pulse",))


def compare(reference, live, features):
    differential = 0.1 if reference is OWN else 0.9
    return SimpleNamespace(differential=differential, same_person=reference is not STRANGER, evidence="shape")


def play(script, free_running=True, policy=None):
    """Gives each verdict with what was shown since the one before, its reference, and all guidance."""
    policy = replace(policy or Policy(), cues=(ScriptedRelief, ScriptedLife, ScriptedPulse))
    scorer = SimpleNamespace(live=lambda face: 0.7, compare=compare, can_compare=lambda face: True)
    with (
        mock.patch("facegate.gate.FaceStream", ScriptedStream),
        mock.patch("facegate.decision.evidence.FaceFusion", ScriptedFusion),
        mock.patch("facegate.decision.presentation.MorphScorer", lambda bundle: scorer),
        mock.patch("facegate.decision.presentation.log"),
    ):
        gate = Gate(SimpleNamespace(engine=None, id="b", trained_on="t"), policy, free_running=free_running)
        log = SimpleNamespace(results=[], guidance=[], begun=0, tracks=set())
        shown, reference, in_transaction, clock = [], None, False, 0

        def note(verdict):
            nonlocal in_transaction, reference
            if verdict:
                log.results.append(SimpleNamespace(verdict=verdict, shown=list(shown), reference=reference))
                in_transaction, reference = False, None

        for event in script:
            if isinstance(event, Sight):
                for index in range(event.frames):
                    clock += 1
                    frame = SimpleNamespace(
                        time_s=clock / 30, sight=event, first=index == 0, intrinsics=mock.Mock(fx=600)
                    )
                    try:
                        step = gate.step(frame)
                    except FloatingPointError:
                        note(gate.close(Reason.INTERNAL_FAULT))
                        continue
                    shown.append((step.tracked and step.tracked.look, event))
                    log.guidance.append(step.guidance)
                    log.tracks.add(step.track)
                    note(step.verdict)
            elif isinstance(event, Reason):
                note(gate.close(event))
            elif not free_running and not in_transaction:
                gate.begin(REFERENCES[event])
                shown, reference, in_transaction = [], event, True
                log.begun += 1
        note(gate.close(None))
        return log


def rarely(*values, usual):
    return st.sampled_from([usual] * 4 + list(values))


sights = st.builds(
    Sight,
    frames=st.sampled_from([1, 20, 40, 74, 75, 160]),
    face=rarely("new", "masked", "unsure", None, usual="same"),
    depth=rarely(False, usual=True),
    alive=st.booleans(),
    pulse=rarely(False, usual=True),
    flawed=rarely(True, usual=False),
    crowded=rarely(True, usual=False),
    shape=rarely(SHEET, Reading(math.nan), Reading(-math.inf), UNCLEAR, usual=FACE),
    crashes=rarely(True, usual=False),
)
commands = st.sampled_from([*REFERENCES, Reason.SENSOR_FAULT, Reason.CANCELLED])


@settings(max_examples=250)
@given(st.lists(st.one_of(sights, sights, commands), max_size=10), st.booleans())
@example([None, Sight()], False)
def test_no_pass_without_all_its_evidence_and_one_verdict_each(script, free_running):
    log = play(["own", *script], free_running)
    for result in log.results:
        verdict = result.verdict
        assert verdict.capture.seconds <= 10 + 1e-6
        assert bool(verdict.reasons) == (verdict.outcome != Outcome.BONA_FIDE)
        assert (verdict.outcome == Outcome.ATTACK) == ((verdict.pad.score or 0) > verdict.pad.threshold)
        if verdict.outcome == Outcome.BONA_FIDE:
            track, last = result.shown[-1]
            good = [sight for seen, sight in result.shown if seen == track and not (sight.flawed or sight.crowded)]
            assert track is not None and not last.crowded and last.face != "unsure"
            assert sum(sight.depth for sight in good) >= 75
            assert any(sight.alive for sight in good) and any(sight.pulse for sight in good)
            assert any(sight.shape == FACE for sight in good)
            assert result.reference in (None, "own")
    assert len(log.results) == (len(log.tracks - {None}) if free_running else log.begun)


def outcomes(*script, **options):
    return [(r.verdict.outcome, *r.verdict.reasons) for r in play(script, **options).results]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([Sight(75)], [("bona_fide",)]),
        ([Sight(400)], [("bona_fide",)]),
        ([Sight(74)], [("undetermined", "too_few_frames")]),
        ([Sight(400, alive=False)], [("undetermined", "no_sign_of_life")]),
        ([Sight(90, alive=False), Sight(1)], [("bona_fide",)]),
        ([Sight(400, depth=False)], [("undetermined", "no_depth")]),
        ([Sight(shape=SHEET)], [("attack", "flat_face")]),
        ([Sight(20, shape=SHEET), Reason.SENSOR_FAULT], [("attack", "flat_face")]),
        ([Sight(shape=Reading(math.nan))], [("undetermined", "internal_fault")]),
        ([Sight(40), Sight(1, face=None)], [("undetermined", "face_lost", "too_few_frames")]),
        ([Sight(40), Sight(face="new")], [("undetermined", "face_changed", "too_few_frames"), ("bona_fide",)]),
        (
            [Sight(crowded=True)],
            [("undetermined", "second_face", "too_few_frames", "no_sign_of_life", "no_pulse")],
        ),
        ([Sight(400, pulse=False)], [("undetermined", "no_pulse")]),
        ([Sight(60), Sight(400, face="masked", alive=False)], [("undetermined", "no_sign_of_life")]),
        ([Sight(60), Sight(30, face="unsure"), Sight(1)], [("bona_fide",)]),
    ],
)
def test_free_running(script, expected):
    assert outcomes(*script) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([Sight()], []),
        (["own", Sight()], [("bona_fide",)]),
        (["morph", Sight()], [("undetermined", "morph_suspected")]),
        (["blend", Sight()], [("undetermined", "morph_suspected")]),
        (["stranger", Sight()], [("undetermined", "reference_mismatch")]),
        (["unreadable", Sight()], [("undetermined", "reference_unreadable")]),
        (["nan", Sight()], [("undetermined", "internal_fault")]),
        ([None, Sight(400, face=None)], [("undetermined", "no_face")]),
        ([None, Sight(20, shape=SHEET), Sight(face="new")], [("attack", "flat_face")]),
        ([None, Sight(60), Sight(face="masked", alive=False)], [("undetermined", "no_sign_of_life")]),
        ([None, Sight(250, alive=False), Sight(face="masked")], [("undetermined", "too_few_frames")]),
        ([None, Sight(60), Sight(200, face="new")], [("undetermined", "face_changed", "too_few_frames")]),
        ([None, Sight(60), Sight(9, face=None), Sight()], [("bona_fide",)]),
    ],
)
def test_transactions(script, expected):
    assert outcomes(*script, free_running=False) == expected


@pytest.mark.parametrize(
    ("sight", "required", "expected"),
    [
        (Sight(400, pulse=False), False, ("bona_fide",)),
        (Sight(400, shape=NOISY), True, ("bona_fide",)),
        (Sight(400, shape=NOISY), False, ("bona_fide",)),
        (Sight(400, shape=NOISY, pulse=False), False, ("undetermined", "noisy_depth")),
        (Sight(400, shape=NOISY, pulse=False), True, ("undetermined", "no_pulse")),
    ],
)
def test_only_a_pulse_makes_up_for_noisy_depth_and_the_verdict_says_if_one_was_required(sight, required, expected):
    (result,) = play([sight], policy=Policy(require_pulse=required)).results
    assert (result.verdict.outcome, *result.verdict.reasons) == expected
    assert result.verdict.pad.required == ("relief", "deformation", *["pulse"] * required)


def test_the_mouth_comes_first_and_then_stillness():
    guidance = play([Sight(60, alive=False), Sight(300, pulse=False)]).guidance
    assert [key for key, _ in itertools.groupby(guidance)] == ["hold_still", "open_mouth", "hold_still", "done"]
    assert Guidance.OPEN_MOUTH not in play([Sight(74)]).guidance


@given(st.lists(sights, max_size=6), st.booleans())
@example([Sight(100, alive=False), Sight(300)], True)
@example([Sight(100, alive=False), Sight(300)], False)
def test_guidance_is_the_same_with_an_alarm_as_without_to_the_deadline_and_beyond(script, free_running):
    def guidance(shape):
        return play([None, *(replace(sight, shape=shape, crashes=False) for sight in script)], free_running).guidance

    assert guidance(SHEET) == guidance(UNCLEAR)
