import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from facegate.deploy.archive import write_archive
from facegate_models.bundle import DEFAULT_BUNDLE
from rigs.brokers import ROOT
from rigs.replay import FACEGATE

UNIT = ROOT / "systemd/facegate.service"


def test_systemd_accepts_every_line_of_the_unit(tmp_path):
    def verify(text):
        (tmp_path / UNIT.name).write_text(text.replace("/opt/facegate/current/bin/facegate", sys.executable))
        command = ["systemd-analyze", "verify", "--recursive-errors=no", tmp_path / UNIT.name]
        return subprocess.run(command, capture_output=True, text=True)

    assert (verify(UNIT.read_text()).returncode, verify(UNIT.read_text()).stderr) == (0, "")
    assert verify(UNIT.read_text().replace("WatchdogSec", "WatchdogSecs")).returncode


def test_the_units_exposure_is_at_most_two():
    subprocess.run(["systemd-analyze", "security", "--offline=true", "--threshold=20", UNIT], check=True)


def break_release(folder, name, module, line):
    """Makes a sound archive of a facegate that has one more line in a module."""
    stage = Path(shutil.copytree(folder / "good", folder / f"stage-{name}", copy_function=shutil.copy))
    (wheel,) = stage.glob("wheels/facegate-*.whl")
    with zipfile.ZipFile(wheel) as old:
        contents = {member: old.read(member) for member in old.namelist()}
    contents[module] += f"\n{line}\n".encode()
    with zipfile.ZipFile(wheel, "w") as new:
        for member, content in contents.items():
            new.writestr(member, content)
    (stage / "SHA256SUMS").unlink()
    manifest = json.loads((stage / "package.json").read_text())
    write_archive(stage, name, manifest | {"name": name}, folder / f"{name}.tar")
    shutil.rmtree(stage)


@pytest.mark.soak
@pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap and systemd-nspawn need root")
def test_the_archive_runs_on_a_fresh_debian_with_no_network(fetched, tmp_path):
    root = tmp_path / "root"
    packages = "--include=systemd,systemd-container,dbus,python3,libusb-1.0-0,mosquitto,mosquitto-clients"
    subprocess.run(["debootstrap", "--variant=minbase", packages, "bookworm", root], check=True, capture_output=True)
    (media := root / "media/stick").mkdir(parents=True)
    subprocess.run([*FACEGATE, "package", "-o", media / "good.tar"], check=True)
    subprocess.run(["tar", "-xf", "good.tar"], cwd=media, check=True)
    break_release(media, "newer", "facegate/__init__.py", "")
    break_release(media, "fails-self-test", "facegate_models/bundle.py", "TOLERANCE = -1")
    break_release(media, "fails-to-start", "facegate/service/loop.py", "Service.run = None")
    shutil.rmtree(media / "good")
    site = Path(shutil.copytree(DEFAULT_BUNDLE, tmp_path / "site"))
    (site / "manifest.json").write_text(
        json.dumps(json.loads((site / "manifest.json").read_text()) | {"trained_on": "site"})
    )
    subprocess.run([*FACEGATE, "package", "--bundle", site, "-o", media / "site.tar"], check=True)
    shutil.copy(Path(__file__).with_name("on_the_gate.sh"), media)
    booted = subprocess.run([Path(__file__).with_name("boot.sh"), root], capture_output=True, text=True)
    said = (root / "result.txt").read_text() if (root / "result.txt").exists() else booted.stdout + booted.stderr
    print(said)
    assert said.endswith("ALL PASSED\n")
    shutil.rmtree(root)
