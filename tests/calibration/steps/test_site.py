import itertools
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from facegate.decision.verdict import Cues
from facegate.recording import Label, write_label
from facegate.sensors import sources
from facegate.simulator.scene import empty_gate, simulate
from facegate.site.drift import SceneSample
from facegate.site.profile import Profile, SiteThresholds, load_profile, save_profile
from facegate_calibration.steps import site
from facegate_calibration.steps.placement import Placement, standing_distance_m
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from rigs.examples import verdict
from rigs.flawed import flawed

GOOD = Placement(0.02, -0.05, 0.4, 65, 3, -5, 0.98, 0.2, 110, 0, frozenset(), 0.6)
BUNDLE = SimpleNamespace(id="b1", site_limits={"reflectance": (0.3, 0.7), "morph": (0.4, 0.8)})


@pytest.fixture
def visit(person, monkeypatch, recorded):
    """Gives the name of a recording of the empty gate and then a person. Its frames never go to disk."""
    stand_in = recorded(person[:1])

    def record(frames=135, light=1.0, room=1):
        shown = [*itertools.islice(empty_gate(room), 25), *person[:frames]]
        shown = [
            replace(f, color=cv2.convertScaleAbs(f.color, alpha=light), time_s=n / 30) for n, f in enumerate(shown)
        ]
        monkeypatch.setattr(sources, "recorded_frames", lambda _: iter(shown))
        return stand_in

    return record


def survey_of(scores, placement=GOOD):
    survey = site.Survey(scores=scores, empty=[SceneSample.at(next(empty_gate(0)))] * site.MIN_EMPTY_FRAMES)
    survey.placements.append(placement)
    return survey


@pytest.mark.parametrize(
    ("change", "subject", "advice"),
    [
        ({"right": 0.3}, "Camera", "turn the camera to its right"),
        ({"right": 0.25, "down": -0.3}, "Camera", "tilt the camera up"),
        ({"eye_px": 35}, "Person", "step nearer"),
        ({"height": 0.9}, "Person", "step back"),
        ({"pitch_deg": -28}, "Camera", "eye height"),
        ({"yaw_deg": 28}, "Camera", "next to the screen"),
        ({"fill_rate": 0.5}, "Camera", "sunlight"),
        ({"fill_rate": 0.5, "distance_m": 0.4}, "Person", "step back"),
        ({"side_stops": -1.5}, "Light", "darker side"),
        ({"grey": 235}, "Light", "dim the light"),
        ({"grey": 20}, "Light", "add light"),
        ({"grey": 200, "flaws": {"bad_exposure"}}, "Light", "dim the light"),
        ({"flaws": {"blurred"}}, "Camera", "film"),
        ({"flaws": {"flicker"}}, "Light", "mains_hz"),
        ({"flaws": {"noisy_picture"}}, "Light", "add light"),
        ({"right": 0.3, "flaws": {"second_face"}}, "Person", "other faces"),
    ],
)
def test_each_fault_of_placement_gets_one_instruction_that_says_what_to_move(change, subject, advice):
    (failed,) = [test for test in replace(GOOD, **change).tests(None) if not test.check.passed]
    assert failed.advice.subject == subject and advice in failed.check.remedy


@pytest.mark.parametrize(("nearest_m", "mark_m"), [(None, 0.6), (0.2, 0.6), (0.4, 0.6), (0.8, 0.85)])
def test_the_floor_mark_follows_the_camera(nearest_m, mark_m):
    assert standing_distance_m(nearest_m) == mark_m


@pytest.mark.parametrize(
    ("focal_px", "nearest_m", "distance_m", "advice"),
    [
        (525, 0.8, 0.6, "step back to 0.85 m"),
        (525, 0.8, 0.85, ""),
        (525, 0.8, 1.0, "step nearer"),
        (525, 0.4, 0.6, ""),
        (525, 0.4, 0.85, "step nearer"),
        (400, 0.8, 0.6, "use a camera that gives depth nearer"),
    ],
)
def test_the_advice_never_sends_anyone_where_the_camera_is_blind(focal_px, nearest_m, distance_m, advice):
    placement = replace(GOOD, distance_m=distance_m, eye_px=focal_px * 0.063 / distance_m)
    remedies = [check.remedy for check in placement.checks(nearest_m) if not check.passed]
    assert [advice in remedy for remedy in remedies] == [True] * bool(advice)


@pytest.mark.parametrize("name", ["grey", "dim and noisy", "overexposed", "rolling bands", "no depth below the nose"])
def test_a_picture_that_the_gate_calls_poor_fails_the_survey(bundle, person, name):
    survey = site.Survey()
    site.watch_site(survey, flawed(person[:30], name), bundle, False, 0)
    assert "capture" in [each.name for each in Placement.typical(survey.placements).checks() if not each.passed]


@pytest.mark.parametrize(("mains_hz", "depth", "found"), [(100, 0, False), (100, 0.05, True), (119.5, 0.2, True)])
def test_flicker_is_found_by_its_rolling_bands_and_a_passer_by_is_not_flicker(mains_hz, depth, found):
    samples = []
    for index, frame in enumerate(itertools.islice(empty_gate(0), 30)):
        exposed_at_s = frame.time_s + np.linspace(0, 0.03, 480, dtype=np.float32)[:, None, None]
        color = np.clip(frame.color * (1 + depth * np.sin(2 * np.pi * mains_hz * exposed_at_s)), 0, 255).astype(
            np.uint8
        )
        color[100:, 18 * index : 18 * index + 100] = 20
        samples.append(SceneSample.at(replace(frame, color=color)))
    assert (site.flicker(samples) > site.MAX_FLICKER) == found


@pytest.mark.parametrize(("rate", "visitors"), [(0.02, 49), (0.02, 300), (0.1, 9), (0.03, 33)])
def test_new_visitors_alarm_at_no_more_than_the_chosen_rate(rate, visitors):
    rng = np.random.default_rng(0)
    alarms = [1 - site.threshold_for(rng.random(visitors).tolist(), rate) for _ in range(3000)]
    assert visitors >= site.visitors_needed(rate)
    assert rate / 2 < np.mean(alarms) < rate * 1.05


def test_too_few_visitors_are_refused():
    with pytest.raises(InputError, match=r"48 bona fide.*needs 49"):
        site.check_site(survey_of([(0.2, 0.2)] * 48), BUNDLE, 0.02, None, "test")


@pytest.mark.parametrize(
    ("highest", "expected", "failed"),
    [
        ((0.55, 0.6), (0.55, 0.6), []),
        ((0.1, 0.1), (0.3, 0.4), []),
        ((0.95, 0.5), (0.7, 0.5), ["reflectance threshold"]),
    ],
)
def test_thresholds_stay_within_the_bundles_limits(highest, expected, failed):
    finding = site.check_site(survey_of([(0.05, 0.05)] * 48 + [highest]), BUNDLE, 0.02, None, "test")
    thresholds = finding.site["thresholds"]
    assert (thresholds.reflectance, thresholds.morph) == pytest.approx(expected, abs=1e-5)
    assert [check.name for check in finding.checks if check.passed is False] == failed


def test_a_badly_lit_site_sets_no_thresholds():
    survey = survey_of([(0.6, 0.6)] * 49, replace(GOOD, grey=20))
    assert "thresholds" not in site.check_site(survey, BUNDLE, 0.02, None, "test").site


@pytest.mark.parametrize(
    ("outcome", "reasons", "counts"),
    [
        ("bona_fide", [], True),
        ("attack", ["artificial_reflectance"], True),
        ("attack", ["artificial_reflectance", "flat_face"], False),
        ("undetermined", ["no_sign_of_life"], False),
        ("undetermined", ["face_lost"], False),
    ],
)
def test_only_living_visitors_count_but_those_whom_reflectance_stopped_do(outcome, reasons, counts):
    judged = verdict(outcome, reasons)
    judged = judged.model_copy(update={"pad": judged.pad.model_copy(update={"cues": Cues(reflectance=0.6)})})
    assert site.Survey().count(judged) == counts


def test_recorded_visitors_set_thresholds_for_this_bundle_alone(facegate, visit, tmp_path, monkeypatch):
    """The visitors' frames come straight from the simulator, which spares writing and reading a thousand files."""
    for seed in range(7):
        (folder := tmp_path / "visitors" / str(seed)).mkdir(parents=True)
        write_label(folder, Label(kind="bona_fide" if seed else "mask", person=f"p{seed}"))
    monkeypatch.setattr(site, "recorded_frames", lambda path: simulate("bona_fide", int(path.name), 300))
    command = ["calibrate", "site", "--source", visit(), "--serial", "S1", "--state-dir", tmp_path]
    from_visitors = [*command, "--visitors", tmp_path / "visitors", "--false-alarm-rate"]

    assert "6 bona fide visitor(s)" in facegate(*from_visitors, 0.02, status=2).stderr
    facegate(*from_visitors, 0.2)
    profile, bundle = load_profile(tmp_path), Bundle.load(None)
    thresholds, alert = profile.site_thresholds(bundle.id, bundle.site_limits)
    assert profile.scene and set(thresholds) == {"reflectance_threshold", "live_morph_threshold"} and alert is None

    facegate(*command)
    assert load_profile(tmp_path).thresholds == profile.thresholds
    stale = SiteThresholds(**dict(profile.thresholds) | {"bundle_id": "another"})
    save_profile(tmp_path, Profile(serial="S1", thresholds=stale))
    facegate(*command)
    assert load_profile(tmp_path).thresholds is None


def test_only_a_site_that_passes_replaces_the_drift_reference(facegate, visit, tmp_path):
    def calibrate(source, status):
        options = ["--source", source, "--serial", "S1", "--state-dir", tmp_path, "--json"]
        (found,) = facegate("calibrate", "site", *options, status=status).objects
        return found["verdict"], {each["name"]: each["passed"] for each in found["checks"][-3:]}

    assert calibrate(visit(), 0) == ("pass", {"sign of life": True, "pulse": True, "presentation": True})
    assert load_profile(tmp_path).scene
    passed = (tmp_path / "profile.json").read_bytes()
    assert calibrate(visit(20, light=0.2, room=2), 1)[0] == "fail"
    assert calibrate(visit(20, room=2), 0) == (
        "incomplete",
        {"sign of life": None, "pulse": None, "presentation": None},
    )
    assert (tmp_path / "profile.json").read_bytes() == passed


def test_a_black_picture_does_not_pass_for_steady_light():
    black = replace(frame := next(empty_gate(0)), color=np.zeros_like(frame.color))
    survey = replace(survey_of([]), empty=[SceneSample.at(black)] * 30)
    flicker = site.check_site(survey, BUNDLE, None, None, "test").checks[-1]
    assert (flicker.name, flicker.passed) == ("flicker", None)


def test_a_site_where_nobody_stood_is_not_passed(facegate, recorded):
    source = recorded(itertools.islice(empty_gate(0), 3))
    assert "no face was seen" in facegate("calibrate", "site", "--source", source, status=2).stderr
