"""What a run changes, and what the report then says. The steps are stand-ins with a given result."""

import html
import re
import shutil
from dataclasses import dataclass

import pytest

from doubles.pages import PHONE_PX, as_printed, on_a_phone, width_px
from facegate.config import Config
from facegate.site.profile import STEPS, load_profile
from facegate_calibration.doctor import check_profile
from facegate_calibration.steps import CalibrationStep, Finding, check
from facegate_calibration.steps.runner import StepRunner
from facegate_models.errors import InputError
from rigs.brokers import ROOT

LOOKS = """return [...document.querySelectorAll(".row .mark")].map(mark => {
  const style = getComputedStyle(mark);
  return [mark.textContent, getComputedStyle(mark, "::before").content, style.borderTopStyle, style.borderTopWidth];
})"""


@dataclass
class Given(CalibrationStep):
    name: str
    passed: tuple = (True,)
    corrections: dict | None = None
    flashes: bool = False

    def measure(self, feed):
        feed.flashed = self.flashes
        checks = [check(f"check {n}", each, "<i>found</i>", "mend it") for n, each in enumerate(self.passed)]
        return Finding(checks, corrections=self.corrections or {})


@pytest.fixture
def run(tmp_path):
    def run_step(step, serial="S1", **settings):
        config = Config(source="simulated", state_dir=tmp_path, **settings)
        StepRunner(config, serial, correct=True, report=None, as_json=False).run(step)
        verdict = re.search(r'<p id="verdict">(.*?)</p>', (tmp_path / "calibration.html").read_text())[1]
        return html.unescape(re.sub("<.*?>", "", verdict))

    return run_step


@pytest.fixture
def commissioned(run):
    assert [run(Given(step)) for step in STEPS][-1] == "pass Every step passed."


def test_the_verdict_names_the_steps_that_are_missing(run):
    assert run(Given("depth")) == "incomplete Not run: intrinsics, align, site."


@pytest.mark.parametrize(
    ("passed", "verdict"),
    [
        ((True, False), "fail Failed: site."),
        ((True, None), "incomplete Not fully measured: site."),
        ((), "incomplete Not fully measured: site."),
    ],
)
def test_a_run_that_does_not_pass_shows_but_leaves_the_profile(run, commissioned, tmp_path, passed, verdict):
    before = (tmp_path / "profile.json").read_bytes()
    assert run(Given("site", passed)) == verdict
    assert (tmp_path / "profile.json").read_bytes() == before
    assert check_profile(Config(state_dir=tmp_path), "S1", None).passed is False
    assert run(Given("site")) == "pass Every step passed."
    assert check_profile(Config(state_dir=tmp_path), "S1", None).passed


@pytest.mark.parametrize(
    ("step", "change", "outdated", "cause"),
    [
        (Given("intrinsics"), {"serial": "S2"}, "depth, align, site", "it was run on camera S1"),
        (Given("intrinsics"), {"camera": {"rotation": 90}}, "depth, align, site", "rotation changed"),
        (Given("intrinsics"), {"camera": {"mains_hz": 60}}, "site", "mains_hz changed"),
        (Given("depth", (False,), {"depth_scale": 1.05}), {}, "depth, align, site", "`depth` has corrected"),
        (Given("depth", flashes=True), {}, "align, site", "own calibration was rewritten"),
        (Given("aim"), {}, "site", "aimed again"),
    ],
)
def test_the_verdict_names_the_steps_from_before_a_change(run, commissioned, tmp_path, step, change, outdated, cause):
    assert run(step, **change) == f"incomplete Out of date: {outdated}."
    site = re.search(r'<section id="site">.*?</section>', (tmp_path / "calibration.html").read_text(), re.DOTALL)[0]
    assert cause in site and "mark pass" not in site


def test_a_new_camera_that_fails_leaves_the_old_ones_profile(run, commissioned, tmp_path):
    assert run(Given("intrinsics", (False,)), "S2") == "fail Failed: intrinsics; out of date: depth, align, site."
    assert load_profile(tmp_path).serial == "S1" and not (tmp_path / "profile.replaced.json").exists()


def test_steps_do_not_outlast_a_profile_that_was_removed(run, commissioned, tmp_path):
    (tmp_path / "profile.json").unlink()
    assert run(Given("intrinsics")) == "incomplete Out of date: depth, align, site."


def test_a_released_profile_keeps_all_it_had_and_its_unmeasured_checks_are_no_pass(run, tmp_path):
    shutil.copy(ROOT / "tests/released/0.1.0/profile.json", tmp_path)
    old = load_profile(tmp_path)
    assert run(Given("align"), old.serial) == "incomplete Not fully measured: intrinsics, depth, site."
    new = load_profile(tmp_path)
    assert new.model_copy(update={"steps": new.steps | {"align": old.steps["align"]}}) == old


def test_a_damaged_logbook_is_named(run, commissioned, tmp_path):
    (tmp_path / "calibration/runs.json").write_text('{"site": 1}')
    with pytest.raises(InputError, match=r"runs\.json.*remove the file"):
        run(Given("site"))
    assert "runs.json" in check_profile(Config(state_dir=tmp_path), "S1", None).finding


def test_the_report_fits_a_phone_and_its_states_differ_without_colour(run, browser, tmp_path):
    run(Given("depth", (True, False, None)), serial := "<b>" + "S" * 80)
    on_a_phone(browser).get((tmp_path / "calibration.html").as_uri())
    assert width_px(browser) == PHONE_PX
    assert browser.find_element("tag name", "h1").text == f"Calibration of camera {serial}"
    assert browser.find_element("id", "verdict").text == "FAIL Failed: depth; not run: intrinsics, align, site."
    assert "<i>found</i>" in browser.find_element("id", "depth").text
    with as_printed(browser):
        assert browser.execute_script(LOOKS) == [
            ["pass", '"✓\xa0"', "solid", "1px"],
            ["fail", '"✗\xa0"', "solid", "5px"],
            ["not measured", '"? "', "dashed", "2px"],
        ]
