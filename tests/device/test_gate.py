"""Simulated presentations through the real core and the shipped bundle."""

import itertools
from dataclasses import astuple, replace

import cv2
import numpy as np
import pytest

from facegate.gate import Gate, Policy
from facegate.simulator.people import Population
from facegate.simulator.scene import Scene, empty_gate, simulate
from facegate_models.bundle import Bundle
from facegate_models.cues import Cue, Reading
from facegate_models.frame import Frame, Intrinsics

NO_REFLECTANCE = Policy(reflectance_threshold=1 - 1e-12)


def judge(bundle, frames, policy=None):
    return list(Gate(bundle, policy).judge(frames))


def test_a_person_passes_with_every_score_and_replays_to_the_same_verdict(bundle, person):
    (verdict,) = judge(bundle, person)
    assert verdict.outcome == "bona_fide"
    assert verdict.capture.frames >= 75
    assert None not in (verdict.pad.cues.reflectance, verdict.pad.cues.relief, verdict.morph.live)
    assert judge(bundle, person) == [verdict]


def test_the_engines_agree(bundle, person):
    (ours,), (other,) = judge(bundle, person), judge(Bundle.load(engine="onnxruntime"), person)
    assert other.outcome == ours.outcome
    assert other.pad.cues.reflectance == pytest.approx(ours.pad.cues.reflectance, abs=0.02)


@pytest.mark.parametrize("kind", ["flat_print", "bent_print", "cut_out", "screen"])
def test_sheets_are_attacks(bundle, kind):
    (verdict,) = judge(bundle, simulate(kind, 2, 80))
    assert verdict.outcome == "attack"
    assert "flat_face" in verdict.reasons


@pytest.mark.parametrize("kind", ["mannequin", "rigid_mask", "pushed_mask", "hinged_jaw", "swapped_mask"])
def test_rigid_artefacts_show_no_life_whatever_their_reflectance(bundle, kind):
    verdicts = judge(bundle, simulate(kind, 1, 130), NO_REFLECTANCE)
    assert {verdict.outcome for verdict in verdicts} == {"undetermined"}
    assert "no_sign_of_life" in verdicts[-1].reasons


def test_a_half_mask_shows_life_but_also_its_edge(bundle):
    (verdict,) = judge(bundle, simulate("upper_half_mask", 0, 130), NO_REFLECTANCE)
    assert (verdict.outcome, verdict.reasons[0], verdict.reasons[-1]) == ("undetermined", "mask_edge", "no_pulse")
    assert "no_sign_of_life" not in verdict.reasons


@pytest.mark.parametrize("depth", [None, 0.0, np.nan, np.inf])
def test_no_depth_never_passes_and_raises_no_alarm(bundle, person, depth):
    blank = None if depth is None else np.full_like(person[0].depth_m, depth)
    (verdict,) = judge(bundle, (replace(frame, depth_m=blank) for frame in person[:90]))
    assert (verdict.outcome, verdict.pad.cues.relief) == ("undetermined", None)
    assert "no_depth" in verdict.reasons
    assert verdict.pad.cues.reflectance is not None


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda depth: depth * 0.55, "implausible_size"),
        (lambda depth: depth * 1.8, "implausible_size"),
        (
            lambda depth: np.where((depth > 0) & (depth < 1.1), 2 * np.median(depth[200:260, 290:350]) - depth, 0),
            "depth_mismatch",
        ),
    ],
    ids=["doll", "poster", "hollow"],
)
def test_depth_that_belies_the_picture_is_an_attack(bundle, person, change, reason):
    (verdict,) = judge(bundle, (replace(frame, depth_m=change(frame.depth_m)) for frame in person[:30]))
    assert verdict.outcome == "attack"
    assert reason in verdict.reasons


def test_a_flat_replay_lends_no_life_to_a_still_head(bundle, person):
    flat = [replace(frame, depth_m=np.where(frame.depth_m > 0, np.float32(0.6), 0)) for frame in person]
    gate = Gate(bundle, NO_REFLECTANCE)
    replay = [replace(frame, time_s=n / 30) for n, frame in enumerate([*flat[40:100], *flat[99:39:-4]])][:70]
    still = [replace(person[40], time_s=(70 + n) / 30) for n in range(200)]
    assert all(verdict.outcome != "bona_fide" for verdict in gate.judge([*replay, *still]))


def test_an_empty_recording_gets_one_verdict(bundle):
    (verdict,) = judge(bundle, itertools.islice(empty_gate(), 40))
    assert (verdict.outcome, verdict.reasons, verdict.pad.score) == ("undetermined", ("no_face",), None)


def test_a_gap_in_time_breaks_the_track(bundle, person):
    frames = [*person[:60], *(replace(frame, time_s=frame.time_s + 1) for frame in person[60:120])]
    assert [verdict.outcome for verdict in judge(bundle, frames)] == ["undetermined"] * 2


@pytest.mark.parametrize(("scale", "outcome"), [(1.0, "undetermined"), (0.45, "bona_fide")], ids=["beside", "queue"])
def test_a_second_face_counts_only_at_the_gate(bundle, person, scale, outcome):
    face = Gate(bundle).step(person[0]).tracked.face
    x0, y0, x1, y1 = face.box
    other = cv2.resize(person[0].color[y0 - 40 : y1 + 20, x0 - 20 : x1 + 20], None, fx=scale, fy=scale)

    def with_other(frame):
        color, depth_m = frame.color.copy(), frame.depth_m.copy()
        place = np.s_[100 : 100 + len(other), x1 + 40 : x1 + 40 + other.shape[1]]
        color[place], depth_m[place] = other, face.distance_m / scale
        return replace(frame, color=color, depth_m=depth_m)

    (verdict,) = judge(bundle, map(with_other, person))
    assert verdict.outcome == outcome
    assert ("second_face" in verdict.reasons) == (outcome != "bona_fide")


@pytest.mark.parametrize(
    ("change", "reason"),
    [(lambda color: color // 12, "bad_exposure"), (lambda color: cv2.GaussianBlur(color, (0, 0), 5), "blurred")],
)
def test_a_poor_capture_is_named_and_never_an_attack(bundle, person, change, reason):
    verdicts = judge(bundle, (replace(frame, color=change(frame.color)) for frame in person[:80]))
    assert {verdict.outcome for verdict in verdicts} == {"undetermined"}
    assert {reason, "no_face"} & set(verdicts[0].reasons)


def test_a_40_pixel_face_in_a_corner_of_720p_is_found_at_once(bundle, person):
    frame = person[0]
    shrink = 40 / Gate(bundle).step(frame).tracked.face.eye_px
    small = cv2.resize(frame.color, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    color = cv2.copyMakeBorder(small, 720 - len(small), 0, 1280 - small.shape[1], 0, cv2.BORDER_REPLICATE)
    step = Gate(bundle).step(Frame(color, None, frame.intrinsics.nominal(1280, 720), 0))
    assert step.tracked.flaws == ("no_depth",)
    assert step.tracked.face.eye_px == pytest.approx(40, abs=2)


def test_only_material_and_motion_tell_the_classes_apart():
    person = Population().person(3)
    live, masked = (next(Scene(kind, person, 3).frames()) for kind in ("bona_fide", "rigid_mask"))
    assert live.intrinsics == masked.intrinsics
    np.testing.assert_array_equal(live.color[:, :60].mean().round(), masked.color[:, :60].mean().round())
    cheeks = np.s_[200:300, 270:370]
    np.testing.assert_allclose(masked.color[cheeks].mean(axis=(0, 1)), live.color[cheeks].mean(axis=(0, 1)), rtol=0.15)


def test_the_picture_and_the_portrait_show_the_last_verdict(bundle, person, tmp_path):
    gate = Gate(bundle, Policy(portrait=True))
    list(gate.judge(person))
    gate.explain().write_picture(tmp_path / "why.png")
    assert cv2.imread(str(tmp_path / "why.png")).std() > 20
    portrait = cv2.imdecode(np.frombuffer(gate.transaction.portrait.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert Gate(bundle).step(Frame(portrait, None, person[0].intrinsics.nominal(240, 320), 0)).tracked


def test_a_site_threshold_moves_the_reflectance_alarm(bundle, person):
    (usual,) = judge(bundle, person)
    (strict,) = judge(bundle, person, Policy(reflectance_threshold=usual.pad.cues.reflectance / 100))
    assert (strict.outcome, strict.reasons) == ("attack", ("artificial_reflectance",))


def test_a_cue_from_outside_withholds_the_pass_and_is_explained(bundle, person, tmp_path):
    plotted = []

    class Warmth(Cue):
        name, lacks, frames = "warmth", ("too_cold",), 0

        def add(self, tracked):
            self.frames += 1

        def read(self):
            return Reading(0.75, lacks=self.lacks)

        def plot(self, figure):
            plotted.append((figure.get_suptitle(), self.frames))

    gate = Gate(bundle, Policy(cues=(*Policy().cues, Warmth)))
    (verdict,) = gate.judge(person)
    assert (verdict.outcome, verdict.reasons) == ("undetermined", ("too_cold",))
    assert '"warmth":0.75' in verdict.model_dump_json() and "warmth 0.75" in verdict.summary()
    gate.explain().write_picture(tmp_path / "why.png")
    assert plotted == [("Warmth", len(person))]


def test_a_gate_leaves_the_hosts_opencv_threads_alone(bundle, person):
    before = cv2.getNumThreads()
    cv2.setNumThreads(3)
    try:
        Gate(bundle).step(person[0])
        assert cv2.getNumThreads() == 3
    finally:
        cv2.setNumThreads(before)


def test_a_transaction_that_runs_out_of_time_ends_on_the_same_screen_as_a_pass(bundle, person):
    gate = Gate(bundle, free_running=False)
    gate.begin()
    gate.step(person[0])
    assert gate.close(None).outcome == "undetermined"
    assert gate.step(person[1]).guidance == "done"


def test_numpys_numbers_in_a_frame_give_the_same_verdict(bundle, person):
    lens = Intrinsics(*np.int64(astuple(person[0].intrinsics)[:2]), *np.float64(astuple(person[0].intrinsics)[2:]))
    frames = [replace(frame, intrinsics=lens, time_s=np.float64(frame.time_s)) for frame in person]
    assert judge(bundle, frames) == judge(bundle, person)
    assert type(replace(person[0], time_s=np.int32(1)).time_s) is float


def test_the_order_of_the_cues_changes_nothing(bundle):
    frames = list(simulate("upper_half_mask", 0, 100))
    assert judge(bundle, frames, Policy(cues=Policy().cues[::-1])) == judge(bundle, frames)
