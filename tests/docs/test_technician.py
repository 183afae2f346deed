"""The commands of docs/technician.md, and the plug-in of docs/cameras.md."""

import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from facegate import config
from facegate.sensors.camera import Camera
from facegate.site.profile import STEPS, load_profile
from rigs.boards import TILTS_DEG, board_frames

DOCS = Path(__file__).parents[2] / "docs"
DEPEND_ON_THIS_MACHINE = {"engine speed", "disk", "permissions", "USB speed"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def commands(*headings):
    """The arguments of each facegate command under those headings of the guide."""
    sections = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", (DOCS / "technician.md").read_text(), re.S | re.M))
    shell = "".join(re.findall(r"```sh\n(.*?)```", "".join(sections[heading] for heading in headings), re.DOTALL))
    lines = [shlex.split(line.removeprefix("sudo ")) for line in shell.splitlines()]
    return [arguments for program, *arguments in lines if program == "facegate"]


def follow(facegate, arguments):
    free_port = ["--port=0"] * ("commission" in arguments)
    result = facegate(*arguments, *free_port, status=None if "doctor" in arguments else 0)
    assert set(re.findall(r"FAIL  (.*?):", result.stdout)) <= DEPEND_ON_THIS_MACHINE, result.stdout
    return result


def test_the_guide_takes_a_simulated_camera_to_a_sound_gate(facegate, open_broker, tmp_path, monkeypatch):
    """The camera is upside down, and the config has the remedy for that."""
    monkeypatch.chdir(tmp_path)
    config.DEFAULT_CONFIG.write_text(
        f'source = "simulated:upside-down"\nstate_dir = "trial"\n'
        f'camera.rotation = 180\nbroker.url = "{open_broker.url}"'
    )
    guide = commands("1. Mount and install", "2. Commission", "3. Start", "Try it without a camera")
    _, commissioned, doctor, *resumed = (follow(facegate, arguments) for arguments in guide)
    assert re.findall(r"^(\w+): pass", commissioned.stdout, re.M) == ["aim", *STEPS, "commission"]
    assert "pass  pulse" in commissioned.stdout and "pass  sign of life" in commissioned.stdout
    assert "pass  profile" in doctor.stdout and resumed[0].stderr.count("has passed before") == 5
    assert load_profile(tmp_path / "trial").scene and (tmp_path / "board.pdf").stat().st_size
    report = (tmp_path / "report.html").read_text()
    assert "Every step passed." in report and report.count("data:image/png") == len(STEPS)


@pytest.mark.soak
def test_the_single_steps_commission_a_live_camera(facegate, plugins, recorded, open_broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorded(board_frames(tilts_deg=TILTS_DEG + TILTS_DEG[:4]))
    (tmp_path / "quiet").touch()
    for arguments in commands("One step at a time", "2. Commission", "Later"):
        if "aim" not in arguments:  # it runs until a person ends it; test_aim.py drives it
            scene = "visitors" if "site" in arguments else "replay"
            config.DEFAULT_CONFIG.write_text(
                f'source = "{scene}:{tmp_path}"\nstate_dir = "."\n'
                f'gate.appearance = false\nbroker.url = "{open_broker.url}"'
            )
            result = follow(facegate, arguments)
            if arguments[0] == "calibrate":  # even with no terminal for a progress bar
                assert re.match("Tilt|Keep|Stand", result.stderr)
    assert "pass  profile" in result.stdout and "pass  camera: Scripted S1" in result.stdout
    assert tuple(load_profile(tmp_path).steps) == STEPS and load_profile(tmp_path).scene
    assert "True" in (tmp_path / "holds").read_text()
    assert all((tmp_path / name).stat().st_size for name in ("report.html", "support.zip"))


def test_the_documented_plugin_is_a_whole_driver(monkeypatch):
    pair = (np.zeros((480, 640, 3), np.uint8), np.full((480, 640), 600, np.uint16), 1.0)
    device = SimpleNamespace(serial="F1", wait_for_aligned_pair=lambda: pair)
    monkeypatch.setitem(sys.modules, "vendor_sdk", SimpleNamespace(open=lambda _: device))
    exec(blocks("cameras.md", "python")[0], module := {})
    camera = module["Femto"]("")
    assert isinstance(camera, Camera) and camera.read().depth_m[0, 0] == np.float32(0.6)
