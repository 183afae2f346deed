"""The installer in a scratch root, with a stand-in for facegate. test_systemd.py runs the real one under systemd."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

import pip
import pytest

from facegate.deploy import installer
from facegate.deploy.archive import files_in, systemd_folder, write_archive, write_wheel

STAND_IN = """
import pathlib, sys
def main():
    if sys.argv[1] == "--version":
        return print({version!r})
    bundle = pathlib.Path(sys.argv[sys.argv.index("--bundle") + 1], "weights").read_text()
    if "broken" in ({version!r}, bundle):
        sys.exit("wrong answer")
"""


def unpack(archive):
    subprocess.run(["tar", "-xf", archive], cwd=archive.parent, check=True)
    return archive.with_suffix("")


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives é")
    with zipfile.PyZipFile(folder / "pip.whl", "w") as wheel:  # compiled, or each install would take seconds for that
        wheel.writepy(Path(pip.__file__).parent)
        for name, path in files_in(Path(pip.__file__).parent, "pip"):
            wheel.write(path, name)

    def software(version):
        stage = folder / f"stage-{version}"
        shutil.copytree(systemd_folder(), stage / "systemd")
        if version == "one":  # like release 0.1.0
            (stage / "systemd" / installer.SCREEN_UNIT).unlink()
        for name in ("wheels", "pip"):
            (stage / name).mkdir()
        shutil.copy(folder / "pip.whl", stage / "pip")
        with zipfile.ZipFile(stage / "wheels/standin-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr("standin.py", STAND_IN.format(version=version))
            wheel.writestr("shipped/weights", f"shipped with {version}")
            wheel.writestr("standin-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: standin\nVersion: 1\n")
            wheel.writestr("standin-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr("standin-1.dist-info/entry_points.txt", "[console_scripts]\nfacegate = standin:main\n")
            wheel.writestr("standin-1.dist-info/RECORD", "")
        manifest = {"kind": "software", "platform": installer.target_platform(), "shipped_bundle": "shipped"}
        return unpack(write_archive(stage, version, manifest, folder / f"{version}.tar"))

    def bundle(weights):
        stage = folder / f"stage-bundle-{weights}"
        (stage / "bundle").mkdir(parents=True)
        (stage / "bundle/weights").write_text(weights)
        return unpack(write_archive(stage, weights, {"kind": "bundle"}, folder / f"bundle-{weights}.tar"))

    made = {version: software(version) for version in ("one", "two", "broken")}
    return made | {f"bundle-{weights}": bundle(weights) for weights in ("site", "broken")}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "a gate"


def install(folder, root, *options):
    return subprocess.run(
        [sys.executable, folder / "install", "--root", root, *options], capture_output=True, text=True
    )


def running(root):
    version = subprocess.check_output([root / "usr/local/bin/facegate", "--version"], text=True).strip()
    return version, (root / "opt/facegate/bundle/weights").read_text()


def test_software_and_bundles_are_upgraded_and_rolled_back_and_the_config_is_kept(archives, root):
    current = root / "opt/facegate/current"
    assert "install that first" in install(archives["bundle-site"], root).stderr
    assert install(archives["one"], root).returncode == 0
    assert "no previous software" in install(current, root, "--rollback", "software").stderr
    config = root / "etc/facegate/facegate.toml"
    config.write_bytes(edited := f"# ours\n{config.read_text()}".replace("\n", "\r\n").encode("utf-8-sig"))
    steps = [
        ((archives["two"], root), 0, ("two", "shipped with two")),
        ((archives["two"], root), 0, ("two", "shipped with two")),
        ((archives["broken"], root), 1, ("two", "shipped with two")),
        ((archives["bundle-site"], root), 0, ("two", "site")),
        ((archives["bundle-broken"], root), 1, ("two", "site")),
        ((current, root, "--rollback", "software"), 0, ("one", "site")),
        ((current, root, "--rollback", "bundle"), 0, ("one", "shipped with one")),
    ]
    for arguments, status, expected in steps:
        done = install(*arguments)
        assert (done.returncode, running(root)) == (status, expected), done.stderr
        assert status == 0 or "failed its self-test, so nothing was switched: wrong answer" in done.stderr
    assert config.read_bytes() == edited
    assert (root / installer.SYSTEM_FILES[installer.SCREEN_UNIT]).is_file()
    assert len(list((root / "opt/facegate/releases").iterdir())) == 2
    config.write_text("[models]\n")
    assert "would not be used" in install(archives["bundle-site"], root).stderr


def test_a_version_that_passes_its_self_test_but_does_not_start_is_rolled_back(archives, root, tmp_path, monkeypatch):
    assert install(archives["one"], root).returncode == 0
    starts_one = f"""[ "$1" != restart ] || "{root}/usr/local/bin/facegate" --version | grep -q one || exit 1"""
    for name, script in {"systemctl": f"{starts_one}; echo ActiveState=active", "systemd-sysusers": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(installer, "STAYS_UP_S", 0)
    machine = installer.Machine(root)
    machine.booted = True
    with pytest.raises(installer.Failure, match=r"did not start .* Rolled back to releases/one"):
        machine.install(installer.Package(archives["two"]))
    assert running(root)[0] == "one"


@pytest.mark.parametrize(
    ("mishap", "raised", "left"),
    [(KeyboardInterrupt(), KeyboardInterrupt, "two"), (OSError("No space left"), installer.Failure, "one")],
)
def test_an_upgrade_that_breaks_off_keeps_the_release_that_was_running(archives, root, mishap, raised, left):
    machine = installer.Machine(root)
    machine.install(installer.Package(archives["one"]))
    machine.booted, machine._restart = True, mock.Mock(side_effect=[mishap, None, None])
    with pytest.raises(raised):
        machine.install(installer.Package(archives["two"]))
    assert running(root)[0] == left
    if left == "two":
        machine.roll_back("software")
        assert running(root)[0] == "one"


def test_a_damaged_archive_installs_nothing(archives, root, tmp_path):
    damaged = Path(shutil.copytree(archives["one"], tmp_path / "damaged"))
    next((damaged / "wheels").iterdir()).write_bytes(b"")
    assert "missing or damaged" in install(damaged, root).stderr
    assert not (root / "opt/facegate/current").exists()


def test_the_repacked_wheel_is_repeatable_and_installs_as_a_whole(tmp_path):
    first = write_wheel(tmp_path).read_bytes()
    wheel, site = write_wheel(tmp_path), tmp_path / "site"
    assert wheel.read_bytes() == first
    options = ["--no-index", "--no-deps", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *options, wheel], check=True)
    wanted = ["bin/facegate", "facegate/systemd/facegate.service", "facegate/web/dashboard/static/page.js"]
    assert all((site / name).is_file() for name in wanted)
    assert all(path.stat().st_size for path in site.glob("*.dist-info/licenses/*"))
