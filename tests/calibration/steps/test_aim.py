"""The aiming page in a real browser, at a phone's width."""

import contextlib
import http.client
import re
import signal
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from selenium.webdriver.support.wait import WebDriverWait

from doubles.pages import PHONE_PX, as_printed, on_a_phone, width_px
from facegate_calibration.steps import aim_page
from facegate_calibration.steps.aim import Adviser
from facegate_calibration.steps.placement import Subject

PATIENCE_S = 90
GREEN, AMBER, GREY = "rgb(29, 122, 70)", "rgb(138, 82, 0)", "rgb(85, 91, 100)"
BANNER = """const banner = document.getElementById("banner");
return [getComputedStyle(banner).backgroundColor, ...[...banner.children].map(line => line.textContent)]"""


@contextlib.contextmanager
def aiming(source, folder):
    (folder / "gate.toml").touch()
    command = [sys.executable, "-m", "facegate", "calibrate", "aim", "--port=0", f"--config={folder}/gate.toml"]
    default_sigint = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*command, "--source", source], stdout=subprocess.PIPE, text=True, **default_sigint) as aim:
        try:
            yield re.search(r"http://(127\.0\.0\.1:\d+)/", aim.stdout.readline())[1]
        finally:
            aim.send_signal(signal.SIGINT)
    assert aim.returncode == 0


def banner(page, words):
    """Its colour, heading and instruction, once the instruction has these words."""

    def shown(_):
        found = page.execute_script(BANNER)
        return words in found[2] and tuple(found)

    return WebDriverWait(page, PATIENCE_S, 0.1).until(shown)


def moved(frame, right_px, down_px=0):
    color, depth_m = (np.roll(image, (down_px, right_px), (0, 1)) for image in (frame.color, frame.depth_m))
    return replace(frame, color=color, depth_m=depth_m)


def with_a_twin(frame):
    twin = moved(frame, 200)
    near = (twin.depth_m > 0) & (twin.depth_m < 0.72) & (np.arange(640) > 390)
    color, depth_m = np.where(near[..., None], twin.color, frame.color), np.where(near, twin.depth_m, frame.depth_m)
    return replace(frame, color=color, depth_m=depth_m)


@pytest.fixture
def phone(browser):
    return on_a_phone(browser)


def test_the_page_shows_the_face_and_what_to_do_and_never_a_stale_picture(phone, plugins, person, recorded, tmp_path):
    recorded(moved(frame, 220) for frame in person[:10])
    with aiming(f"replay:{tmp_path}", tmp_path) as address:
        phone.get(f"http://{address}/")
        assert banner(phone, "turn the camera") == (AMBER, "Camera", "turn the camera to its right")
        picture, box = (phone.find_element("id", name).rect for name in ("color", "face"))
        assert (box["x"] + box["width"] / 2 - picture["x"]) / picture["width"] == pytest.approx(0.78, abs=0.05)
        assert (box["y"] + box["height"] / 2 - picture["y"]) / picture["height"] == pytest.approx(0.52, abs=0.05)
        assert phone.execute_script("return [...document.images].map(image => image.naturalWidth)") == [640, 640]
        assert width_px(phone) == PHONE_PX and picture["y"] + picture["height"] < 500

        (tmp_path / "unplugged").touch()
        assert banner(phone, "unplugged") == (GREY, "No picture", "unplugged")
        assert not phone.find_element("id", "color").is_displayed()
        (tmp_path / "unplugged").unlink()
        (tmp_path / "nearest_m").write_text("0.8")
        assert banner(phone, "0.85")[1:] == ("Person", "step back to 0.85 m, and move the floor mark with you")

        for host, status in [("localhost:9000", 200), ("[::1]:9000", 200), ("rebound.example", 421)]:
            with contextlib.closing(http.client.HTTPConnection(address, timeout=PATIENCE_S)) as connection:
                connection.request("GET", "/sight", headers={"Host": host})
                assert connection.getresponse().status == status
    assert banner(phone, "does not answer")[0] == GREY

    with aiming(str(recorded(person[:35], "well aimed")), tmp_path) as address:
        phone.get(f"http://{address}/")
        assert banner(phone, "has ended") == (GREY, "No picture", "the recording has ended")
        assert phone.find_element("id", "checks").text == ""


def test_green_needs_one_settled_face_and_fresh_frames(phone, bundle, person, monkeypatch, capsys, tmp_path):
    clock, adviser = SimpleNamespace(monotonic=lambda: 0.0), Adviser(bundle, 0)
    monkeypatch.setattr(aim_page, "time", clock)
    with aim_page.aim_page(0) as page:
        phone.get(re.search(r"http\S+", capsys.readouterr().out)[0])

        def play(frames, words):
            for frame in frames:
                page.show(adviser.look(frame, None))
            shown = banner(phone, words)
            assert width_px(phone) == PHONE_PX
            phone.save_screenshot(tmp_path / f"{shown[1]}.png")
            with as_printed(phone):
                border = phone.find_element("id", "banner").value_of_css_property("border-top-style")
                phone.save_screenshot(tmp_path / f"{shown[1]} printed.png")
            return *shown[:2], border

        assert play(person[:5], "hold still") == (GREY, "Measuring", "dashed")
        assert play(person[5:35], "tighten the mount") == (GREEN, "Well aimed", "solid")
        clock.monotonic = lambda: 10.0
        assert play([], "the frames have stopped") == (GREY, "No picture", "dashed")
        assert play(map(with_a_twin, person[35:46]), "keep other faces") == (AMBER, "Person", "double")
        page.stop(cause := "<img src=x> " + "x" * 200)
        assert banner(phone, "<img")[2] == cause and width_px(phone) == PHONE_PX


def test_without_a_face_a_dark_picture_asks_for_light_and_a_lit_one_for_a_person(bundle, person):
    dark, lit = (replace(person[0], color=np.full_like(person[0].color, grey)) for grey in (5, 120))
    assert Adviser(bundle, 0).look(dark, None).advice.subject == Subject.LIGHT
    assert Adviser(bundle, 0).look(lit, 0.8).instruction.startswith("stand on a floor mark 0.85 m from the camera")
