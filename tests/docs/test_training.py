"""The commands and code of the manual's pages, as typed."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from facegate.decision.verdict import Fault, Guidance, Reason
from facegate.simulator import KINDS

ROOT = Path(__file__).parents[2]


def run_blocks(page, language, folder):
    code = "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))
    command = {"sh": ["bash", "-ec", code], "python": [sys.executable, "-c", code]}[language]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_recordings(tmp_path):
    printed = run_blocks("recordings.md", "sh", tmp_path)
    assert "bona_fide-0001: bona_fide after" in printed
    assert json.loads(printed.splitlines()[-1])["outcome"] == "attack"
    first, second = run_blocks("recordings.md", "python", tmp_path).splitlines()
    assert first.startswith("bona_fide () 0.")
    assert second.startswith("open_mouth attack (flat_face")


def test_training(tmp_path):
    run_blocks("training.md", "sh", tmp_path)
    report = json.loads((tmp_path / "report/report.json").read_text())
    assert (report["data"], report["presentations"], report["bundle"]["trained_on"]) == ("simulated", 2, "simulation")
    assert report["species"]["flat_print"]["alarmed"]["count"] == 1
    assert (report["policy"]["deadline_s"], report["policy"]["require_pulse"]) == (10, True)
    assert (tmp_path / "bundle/mask_xt.bin").read_bytes() != next(ROOT.glob("models/*/*/mask_xt.bin")).read_bytes()


def test_every_reason_prompt_and_kind_is_explained():
    for page, names in {"decisions.md": [*Reason, *Fault, *Guidance], "recordings.md": KINDS}.items():
        text = (ROOT / "docs" / page).read_text()
        assert [name for name in names if f"`{name}`" not in text] == []
