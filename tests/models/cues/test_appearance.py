"""The cue's rules, with a network that gives scripted scores. test_appearance_on_real_data.py runs SigLIP."""

import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest

from facegate.gate import Gate, Policy
from facegate_models.bundle import Bundle
from facegate_models.cues import Reading
from facegate_models.cues.appearance import PATIENCE_FRAMES, SPACING_FRAMES, Appearance
from facegate_models.face.quality import CALM, Quality
from facegate_models.face.siglip import DIRECTIONS_FILE, LIMIT, MAX_QUEUED, ONSET, Probe, Siglip, shipped_probe
from facegate_models.face.stream import FaceStream


def embedding(level, covered=False):
    with np.load(DIRECTIONS_FILE) as file:
        directions = np.vstack([file["artificial"], file["coverings"]])
    return np.linalg.lstsq(directions, [ONSET + level * (LIMIT - ONSET), 0.04 if covered else -0.04, -0.04])[0]


class ScriptedModel(Siglip):
    def __init__(self):
        super().__init__(None, [shipped_probe()])
        self.levels, self.covered, self.threads, self.may_run = [0], False, [], threading.Event()
        self.may_run.set()

    def embed(self, picture):
        assert self.may_run.wait(30)
        self.threads.append(threading.current_thread())
        return embedding(self.levels[min(len(self.threads), len(self.levels)) - 1], self.covered)


@pytest.fixture
def model(bundle, monkeypatch):
    scripted = ScriptedModel()
    monkeypatch.setitem(vars(bundle), "siglip", scripted)
    return scripted


@pytest.fixture(scope="module")
def from_a_camera(person):
    return [replace(frame, rendered=False) for frame in person]


@pytest.fixture(scope="module")
def good(bundle, from_a_camera):
    seen = map(FaceStream(bundle.engine).update, from_a_camera)
    return next(tracked for tracked in seen if tracked.face.fresh and tracked.quality.meets(CALM))


def changed(tracked, **fields):
    return replace(tracked, face=(face := replace(tracked.face, **fields)), quality=Quality.of(face))


def after(bundle, frames):
    cue = Appearance(bundle)
    for tracked in frames:
        cue.add(tracked)
    return cue


@pytest.mark.parametrize(
    ("levels", "embedded", "suspicion", "alarm"),
    [
        ([-0.1, 5], 1, 0, False),
        ([0.2, 0.6], 2, 0.64, False),
        ([3, 0.9], 2, 1, False),
        ([0.9, 3], 2, 1, False),
        ([1.05, 1.05], 2, 1, True),
    ],
)
def test_suspicion_rises_to_the_limit_and_an_alarm_needs_two_views(
    bundle, model, good, levels, embedded, suspicion, alarm
):
    model.levels = levels
    reading = after(bundle, [good] * 200).read()
    assert (len(model.threads), reading.suspicion) == (embedded, pytest.approx(suspicion, abs=1e-4))
    assert (reading.alarms, reading.score > 0.5, reading.lacks) == (("artificial_appearance",) * alarm, alarm, ())


def gaping(face):
    landmarks = face.landmarks.copy()
    landmarks[14, 1] += face.eye_px / 3
    return {"landmarks": landmarks}


@pytest.mark.parametrize(
    "flaw",
    [
        lambda _: {"yaw_deg": -32},
        lambda _: {"pitch_deg": 28},
        lambda _: {"eye_px": 37},
        lambda face: {"thumbnail": cv2.GaussianBlur(face.thumbnail, (0, 0), 2)},
        lambda face: {"thumbnail": face.thumbnail // 8},
        gaping,
    ],
    ids=["turned", "nodding", "tiny", "blurred", "dim", "gaping"],
)
def test_a_poor_view_gives_suspicion_only_and_good_ones_overrule_it(bundle, model, good, flaw):
    model.levels = [9]
    poor = [changed(good, **flaw(good.face))] * 75
    reading = after(bundle, poor).read()
    assert (reading.alarms, reading.suspicion, reading.score < 0.5, len(model.threads)) == ((), 1, True, 1)
    assert after(bundle, poor + [good] * 20).read().alarms


def test_a_covered_face_gives_suspicion_only(bundle, model, good):
    model.levels, model.covered = [9], True
    reading = after(bundle, [good] * 75).read()
    assert (reading.alarms, reading.suspicion) == ((), 1)


def test_it_lacks_a_measurement_until_a_view_is_chosen(bundle, model, good):
    for frames in ([good] * SPACING_FRAMES, [changed(good, yaw_deg=35)] * PATIENCE_FRAMES):
        cue = after(bundle, frames[1:])
        assert (cue.ready, cue.read()) == (False, Reading(lacks=("appearance_unmeasured",)))
        cue.add(frames[0])
        assert (cue.ready, cue.read().lacks) == (True, ())


def test_frames_do_not_wait_for_the_worker_and_ended_tracks_do_not_pile_up(bundle, model, good):
    model.levels = [2]
    model.may_run.clear()
    cues = [after(bundle, [good] * 20) for _ in range(50)]
    model.may_run.set()
    model.start(lambda: None)
    model._worker.submit(int).result()
    assert 0 < len(model.threads) <= 2 + MAX_QUEUED
    assert threading.current_thread() not in model.threads
    assert cues[25].read() == cues[-1].read() != Reading()  # also one whose jobs had left the queue


def test_a_sites_probe_adds_to_the_shipped_direction_and_takes_nothing_away(bundle, model, good):
    shipped, blind = model.probes[0], Probe(direction=[0] * 768, onset=1, limit=2)
    wary = blind.model_copy(update={"onset": -2, "limit": -1})
    for level, probe in [(2, blind), (-2, wary)]:
        model.levels, model.probes = [level], [shipped, probe]
        assert after(bundle, [good] * 20).read().alarms


@pytest.mark.parametrize(
    ("level", "outcome", "reason"),
    [(-1, "bona_fide", ()), (2, "attack", ("artificial_appearance",)), (np.nan, "undetermined", ("internal_fault",))],
)
def test_the_decision_waits_for_a_slow_worker(bundle, model, from_a_camera, level, outcome, reason, tmp_path):
    model.levels = [level]
    model.may_run.clear()
    threading.Timer(1, model.may_run.set).start()
    gate = Gate(bundle, Policy(require_pulse=False))
    (verdict,) = gate.judge(from_a_camera)
    assert (verdict.outcome, verdict.reasons[:1]) == (outcome, reason)
    if outcome == "attack":
        gate.explain().write_picture(tmp_path / "why.png")


def test_a_worker_that_raises_withholds_the_pass(bundle, model, from_a_camera, caplog):
    model.levels = []
    (verdict,) = Gate(bundle, Policy(require_pulse=False)).judge(from_a_camera)
    assert (verdict.outcome, verdict.reasons[0], verdict.pad.cues.appearance) == (
        "undetermined",
        "internal_fault",
        None,
    )
    assert "appearance could not be measured" in caplog.text


def test_rendered_frames_and_a_policy_without_it_never_ask_for_the_model(bundle, person, from_a_camera, monkeypatch):
    monkeypatch.setattr(type(bundle), "siglip", property(lambda _: pytest.fail("it asked")))
    for frames, wanted in [(person, True), (from_a_camera, False)]:
        (verdict,) = Gate(bundle, Policy(require_pulse=False, appearance=wanted)).judge(frames)
        assert (verdict.outcome, verdict.pad.cues.appearance) == ("bona_fide", None)


def test_without_the_model_it_is_silent_and_warns_once(good, caplog):
    bundle = Bundle.load()
    assert [after(bundle, [good] * 75).read() for _ in range(2)] == [Reading()] * 2
    assert caplog.text.count("facegate models fetch") == 1
