"""The aiming page in a real browser."""

import contextlib
import http.client
import re
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from selenium.webdriver.support.wait import WebDriverWait

from facegate.simulator.scene import simulate

PATIENCE_S = 90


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


def advice_is(page, words):
    WebDriverWait(page, PATIENCE_S, 0.1).until(lambda _: words in page.find_element("id", "advice").text.lower())


def test_the_page_shows_the_face_and_what_to_do_and_never_a_stale_picture(browser, plugins, recorded, tmp_path):
    frames = list(simulate("bona_fide", seed=0, frames=10))
    near_y, near_x = np.nonzero(
        (frames[0].depth_m > 0) & (frames[0].depth_m < frames[0].depth_m[frames[0].depth_m > 0].min() + 0.03)
    )
    right_px = round(0.78 * 640 - np.median(near_x))
    recorded(replace(f, color=np.roll(f.color, right_px, 1), depth_m=np.roll(f.depth_m, right_px, 1)) for f in frames)

    with aiming(f"replay:{tmp_path}", tmp_path) as address:
        browser.get(f"http://{address}/")
        advice_is(browser, "turn the camera to its right")
        picture, box = (browser.find_element("id", name).rect for name in ("color", "face"))
        assert (box["x"] + box["width"] / 2 - picture["x"]) / picture["width"] == pytest.approx(0.78, abs=0.05)
        assert box["y"] < picture["y"] + np.median(near_y) / 480 * picture["height"] < box["y"] + box["height"]
        assert browser.execute_script("return [...document.images].map(image => image.naturalWidth)") == [640, 640]

        (tmp_path / "unplugged").touch()
        advice_is(browser, "unplugged")
        assert not browser.find_element("id", "color").is_displayed()
        (tmp_path / "unplugged").unlink()
        advice_is(browser, "turn the camera")

        for host, status in [("localhost:9000", 200), ("[::1]:9000", 200), ("rebound.example", 421)]:
            with contextlib.closing(http.client.HTTPConnection(address, timeout=PATIENCE_S)) as connection:
                connection.request("GET", "/sight", headers={"Host": host})
                assert connection.getresponse().status == status
    advice_is(browser, "does not answer")
