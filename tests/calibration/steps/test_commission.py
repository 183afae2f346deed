"""`facegate commission`. tests/docs/test_technician.py takes a sound camera through it."""

import pytest

from facegate.site.profile import Profile, load_profile, save_profile
from facegate_calibration.steps import Finding, aim, check, commission
from facegate_models.errors import InputError

ORDER = ["aim", "intrinsics", "depth", "align", "site"]


@pytest.fixture
def command(facegate, tmp_path):
    def run(*options, source="simulated", status):
        return facegate("commission", "--source", source, "--state-dir", tmp_path, "--port=0", *options, status=status)

    return run


@pytest.fixture
def script(monkeypatch):
    """Steps pass at once, unless `troubles` lists something else for their next runs."""
    ran, troubles = [], {name: [] for name in ORDER}

    def measure(step, feed):
        ran.append(step.name)
        feed.frames_given += 1
        outcome = troubles[step.name].pop(0) if troubles[step.name] else Finding([check("all", True, "sound")])
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    for name in ORDER:
        monkeypatch.setattr(getattr(commission, name.capitalize()), "measure", measure)
    return ran, troubles


@pytest.mark.parametrize(
    ("trouble", "state"),
    [
        (Finding([check("scale", False, "off")]), "fail"),
        (Finding([check("scale", None, "unseen")]), "incomplete"),
        (InputError("simulated: no board was seen; show it"), "incomplete"),
    ],
)
def test_it_stops_at_a_step_that_does_not_pass_and_resumes_there(command, script, tmp_path, trouble, state):
    ran, troubles = script
    troubles["depth"].append(trouble)
    last = command("--json", "--report", tmp_path / "copy.html", status=1).objects[-1]
    assert last["steps"] == dict(zip(ORDER, ["pass", "pass", state, "not run", "not run"], strict=True))
    assert (last["verdict"], last["report"]) == (state, str(tmp_path / "copy.html"))
    assert "not run: align, site" in (tmp_path / "copy.html").read_text()
    for _ in range(2):
        assert "commission: pass (every step passed)" in command(status=0).stdout
    assert ran == [*ORDER[:3], *ORDER[2:]]


def test_a_fresh_start_that_is_interrupted_resumes_too(command, script):
    ran, troubles = script
    command(status=0)
    troubles["align"].append(KeyboardInterrupt())
    command("--again", status=1)
    command(status=0)
    assert ran == [*ORDER, *ORDER[:4], *ORDER[3:]]


def test_a_correction_is_confirmed_by_a_second_run(command, script, tmp_path):
    ran, troubles = script
    troubles["depth"].append(Finding([check("scale", False, "off")], corrections={"depth_scale": 1.05}))
    command("--correct", status=0)
    assert ran == [*ORDER[:3], *ORDER[2:]] and load_profile(tmp_path).corrections.depth_scale == 1.05


@pytest.mark.parametrize(
    ("fault", "remedies"),
    [
        ("dark", {"add light on the face, from the front"}),
        ("flickering", {"use flicker-free lamps with no dimmer, and check mains_hz in the config"}),
        ("upside-down", {"set rotation = 180 under [camera] in the config"}),
    ],
)
def test_a_faulty_camera_fails_with_its_remedy(command, tmp_path, monkeypatch, fault, remedies):
    monkeypatch.setattr(aim, "STANDS_S", dict.fromkeys(aim.STANDS_S, 1))
    first, last = command("--json", source=f"simulated:{fault}", status=1).objects
    assert {each["remedy"] for each in first["checks"] if not each["passed"]} == remedies
    assert last["verdict"] == "fail" and load_profile(tmp_path) is None
    assert all(remedy in (tmp_path / "calibration.html").read_text() for remedy in remedies)


def test_the_simulator_never_replaces_a_real_cameras_profile(command, tmp_path):
    save_profile(tmp_path, real := Profile(serial="S1"))
    assert "another --state-dir" in command(status=2).stderr
    assert load_profile(tmp_path) == real


def test_bad_input_gets_one_line(command, person, recorded):
    assert "needs a camera" in command(source=recorded(person[:2]), status=2).stderr
    assert "dark|flickering|upside-down" in command(source="simulated:wet", status=2).stderr
    assert "facegate models fetch" in command(source="kinect", status=2).stderr
