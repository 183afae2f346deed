"""The archive that a technician sends to support. It is built from a fixed list, so no face or secret can stray in."""

import json
import platform
import subprocess
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from facegate.config import Config
from facegate.site.profile import Check, load_profile
from facegate_calibration import steps
from facegate_calibration.steps.report import REPORT_NAME
from facegate_models.errors import InputError

LOG_LINES = 5000
MARKS = steps.MARKS | {None: "note"}  # of doctor, where a check may simply not apply


def service_log() -> str:
    command = ["journalctl", "--unit=facegate", f"--lines={LOG_LINES}", "--output=short-iso", "--no-pager"]
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"No journal: {error}\n"


def write_support_archive(path: Path, checks: list[Check], config: Config | None) -> None:
    packages = sorted({f"{package.name}=={package.version}" for package in distributions()}, key=str.lower)
    contents = {
        "doctor.txt": "\n".join(steps.describe(check, MARKS) for check in checks),
        "versions.txt": "\n".join([platform.platform(), f"Python {platform.python_version()}", *packages]),
        "service.log": service_log(),
    }
    if config:
        # The values in force, not the file, whose comments may hold anything.
        contents["config.json"] = json.dumps(config.model_dump(mode="json"), indent=1)
        try:
            if profile := load_profile(config.state_dir):
                contents["profile.json"] = profile.model_dump_json(indent=1, exclude={"scene"})
            if (report := config.state_dir / REPORT_NAME).exists():
                contents[REPORT_NAME] = report.read_text(encoding="utf-8")
        except (InputError, OSError) as error:
            contents["missing.txt"] = str(error)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in contents.items():
            archive.writestr(name, text + "\n")
