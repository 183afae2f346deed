import itertools
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from facegate.deploy.archive import write_archive
from facegate.record.history import as_issued
from facegate_models.bundle import DEFAULT_BUNDLE
from rigs.brokers import ROOT
from rigs.replay import FACEGATE

HERE = Path(__file__).parent
LAST_RELEASE = "6846771"
DEBIAN_PACKAGES = "systemd,systemd-container,dbus,python3,libusb-1.0-0,mosquitto,mosquitto-clients"

each_unit = pytest.mark.parametrize("unit", sorted(ROOT.glob("systemd/*.service")), ids=lambda unit: unit.stem)


@each_unit
def test_systemd_accepts_every_line_of_the_unit(unit, tmp_path):
    def verify(text):
        (tmp_path / unit.name).write_text(text.replace("/opt/facegate/current/bin/facegate", sys.executable))
        command = ["systemd-analyze", "verify", "--recursive-errors=no", tmp_path / unit.name]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stderr

    assert verify(unit.read_text()) == (0, "")
    assert verify(unit.read_text().replace("RestartSec", "RestartSecs"))[0]


@each_unit
def test_the_units_exposure_is_at_most_two(unit):
    subprocess.run(["systemd-analyze", "security", "--offline=true", "--threshold=20", unit], check=True)


@pytest.fixture
def stick(tmp_path):
    """The USB stick of a fresh Debian 12, whose root is two folders up."""
    if os.geteuid() != 0:
        pytest.skip("debootstrap and systemd-nspawn need root")
    root = tmp_path / "root"
    command = ["debootstrap", "--variant=minbase", f"--include={DEBIAN_PACKAGES}", "bookworm", root]
    subprocess.run(command, check=True, capture_output=True)
    (folder := root / "media/stick").mkdir(parents=True)
    return folder


def run_trial(stick, script):
    root = stick.parents[1]
    for name in (script, "trial_functions.sh"):
        shutil.copy(HERE / name, stick)
    booted = subprocess.run([HERE / "boot.sh", root, script], capture_output=True, text=True)
    said = (root / "result.txt").read_text() if (root / "result.txt").exists() else booted.stdout + booted.stderr
    print(said)
    assert said.endswith("ALL PASSED\n")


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
def test_the_archive_runs_on_a_fresh_debian_with_no_network(fetched, stick, tmp_path):
    subprocess.run([*FACEGATE, "package", "-o", stick / "good.tar"], check=True)
    subprocess.run(["tar", "-xf", "good.tar"], cwd=stick, check=True)
    break_release(stick, "newer", "facegate/__init__.py", "")
    break_release(stick, "fails-self-test", "facegate_models/bundle.py", "TOLERANCE = -1")
    break_release(stick, "fails-to-start", "facegate/service/loop.py", "Service.run = None")
    shutil.rmtree(stick / "good")
    site = Path(shutil.copytree(DEFAULT_BUNDLE, tmp_path / "site"))
    (site / "manifest.json").write_text(
        json.dumps(json.loads((site / "manifest.json").read_text()) | {"trained_on": "site"})
    )
    subprocess.run([*FACEGATE, "package", "--bundle", site, "-o", stick / "site.tar"], check=True)
    run_trial(stick, "on_the_gate.sh")
    shutil.rmtree(stick.parents[1])


@pytest.fixture
def last_release(tmp_path):
    try:
        archive = subprocess.run(["git", "archive", LAST_RELEASE], cwd=ROOT, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs git's history")
    (folder := tmp_path / "last-release").mkdir()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


def package(checkout, archive, site):
    """Installs a checkout into `site`, and has it build its own archive. The libraries are this environment's."""
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, checkout], check=True)
    subprocess.run([*FACEGATE, "package", "-o", archive], env=os.environ | {"PYTHONPATH": str(site)}, check=True)


def messages(path):
    """Each once, in the order of first arrival."""
    found = {}
    for line in path.read_text().splitlines():
        message = as_issued(json.loads(line))[0]
        assert found.setdefault(message["id"], message) == message
    return list(found.values())


@pytest.mark.soak
def test_release_0_2_0_upgrades_delivers_its_backlog_and_rolls_back(
    fetched, last_release, stick, certificates, tmp_path
):
    package(last_release, stick / "old.tar", tmp_path / "old")
    package(ROOT, stick / "new.tar", tmp_path / "new")
    shutil.copytree(certificates, stick / "certificates")
    shutil.copy(ROOT / "tests/released/0.1.0/profile.json", stick)
    run_trial(stick, "upgrade.sh")

    def parts(name):
        found = messages(stick / name)
        return [each for each in found if "outcome" in each], [each for each in found if "kind" in each]

    decisions, alerts = parts("heard")
    for record in ("before-upgrade", "before-rollback", "after-rollback"):
        for stored, heard in zip(parts(record), (decisions, alerts), strict=True):
            assert stored and heard[: len(stored)] == stored, record
    assert [each["sequence"] for each in decisions] == list(range(1, len(decisions) + 1))
    assert len({each["epoch"] for each in decisions}) == 1
    makers = itertools.groupby("hold_s" in each for each in decisions)  # which only the new release writes
    assert [new for new, _ in makers][:3] == [False, True, False]
    kinds = {each["kind"] for each in alerts}
    assert "profile_ignored" in kinds and not {"record_lost", "storage_fault", "message_set_aside"} & kinds
    print(f"{len(decisions)} decisions and {len(alerts)} alerts arrived whole and in order")
    shutil.rmtree(stick.parents[1])
