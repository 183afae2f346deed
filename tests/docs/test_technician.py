"""The commands of docs/technician.md, in order, on a live plug-in camera, and the plug-in of docs/cameras.md."""

import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from facegate import config
from facegate.sensors.camera import Camera
from facegate.site.profile import STEPS, load_profile
from rigs.boards import TILTS_DEG, board_frames

DOCS = Path(__file__).parents[2] / "docs"
NEEDS_A_PERSON = "calibrate aim"  # test_aim.py drives it
DEPEND_ON_THIS_MACHINE = {"engine speed", "disk", "permissions", "USB speed"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_guide_leads_to_a_sound_gate(facegate, plugins, recorded, open_broker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recorded(board_frames(tilts_deg=TILTS_DEG + TILTS_DEG[:4]))
    (tmp_path / "quiet").touch()
    for line in "".join(blocks("technician.md", "sh")).splitlines():
        program, *arguments = shlex.split(line.removeprefix("sudo "))
        if program == "facegate" and NEEDS_A_PERSON not in line:
            scene = "visitors" if "site" in arguments else "replay"
            config.DEFAULT_CONFIG.write_text(
                f'source = "{scene}:{tmp_path}"\nstate_dir = "."\n'
                f'gate.appearance = false\nbroker.url = "{open_broker.url}"'
            )
            result = facegate(*arguments, status=None if "doctor" in arguments else 0)
            if arguments[0] == "calibrate" and arguments[1] in STEPS:  # even with no terminal for a progress bar
                assert re.match("Tilt|Keep|Stand", result.stderr)
            assert set(re.findall(r"FAIL  (.*?):", result.stdout)) <= DEPEND_ON_THIS_MACHINE, result.stdout
    assert "pass  profile" in result.stdout and "pass  camera: Scripted S1" in result.stdout
    assert tuple(load_profile(tmp_path).steps) == STEPS and load_profile(tmp_path).scene
    assert all((tmp_path / name).stat().st_size for name in ("board.pdf", "report.html", "support.zip"))


def test_the_documented_plugin_is_a_whole_driver(monkeypatch):
    pair = (np.zeros((480, 640, 3), np.uint8), np.full((480, 640), 600, np.uint16), 1.0)
    device = SimpleNamespace(serial="F1", wait_for_aligned_pair=lambda: pair)
    monkeypatch.setitem(sys.modules, "vendor_sdk", SimpleNamespace(open=lambda _: device))
    exec(blocks("cameras.md", "python")[0], module := {})
    camera = module["Femto"]("")
    assert isinstance(camera, Camera) and camera.read().depth_m[0, 0] == np.float32(0.6)
