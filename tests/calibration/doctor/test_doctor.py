import os
import pwd
import shutil
import zipfile
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from facegate.config import Config
from facegate.site.profile import STEPS, Check, Profile, SiteThresholds, StepResult, save_profile
from facegate_calibration import doctor
from facegate_calibration.doctor import check_appearance, machine
from rigs.brokers import DEVICE

BUNDLE = SimpleNamespace(id="b1", site_limits={"reflectance": (0.3, 0.7), "morph": (0.3, 0.7)})
OTHER_BUNDLES = SiteThresholds(bundle_id="b0", reflectance=0.5, morph=0.5, false_alarm_rate=0.02, visitors=50)


def steps(passed=True):
    return dict.fromkeys(STEPS, StepResult(time=datetime.now(UTC), checks=[Check(name="a", passed=passed, finding="")]))


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        (Profile(serial="S1", steps=steps()), None),
        (None, "none in"),
        (Profile(serial="S0", steps=steps()), "camera S0, but S1"),
        (Profile(serial="S1"), "not run: intrinsics, depth"),
        (Profile(serial="S1", steps=steps(passed=False)), "failed: intrinsics, depth"),
        (Profile(serial="S1", steps=steps(passed=None)), "not fully measured: intrinsics, depth"),
        (Profile(serial="S1", steps=steps(), thresholds=OTHER_BUNDLES), "bundle b0"),
    ],
)
def test_profile(tmp_path, profile, words):
    if profile:
        save_profile(tmp_path, profile)
    check = doctor.check_profile(Config(state_dir=tmp_path), "S1", BUNDLE)
    assert check.passed == (words is None) == (not check.remedy)
    assert (words or "passed every step") in check.finding


def test_broker_tls_and_acl(broker, certificates):
    def findings(device=DEVICE, **settings):
        checks = doctor.check_broker(Config(device_id=device, broker=broker.config(**settings)))
        return [check.passed for check in checks[:2]], checks[0].finding

    assert findings()[0] == [True, True]
    assert findings(device="gate-08")[0] == [False, True]
    passed, finding = findings(ca_file=certificates / "other-ca.crt")
    assert passed == [False] and "not trusted" in finding
    broker.stop()
    assert "refused" in findings()[1]


@pytest.mark.parametrize(
    ("mbit", "mode", "failed"), [("5000", 0o666, []), ("480", 0o666, ["USB speed"]), ("5000", 0o604, ["permissions"])]
)
def test_usb_speed_and_the_services_permission(tmp_path, mbit, mode, failed):
    camera = {"idVendor": "8086", "idProduct": "0b07", "product": "Intel(R) RealSense(TM) Depth Camera 435"}
    bluetooth = {"idVendor": "8086", "idProduct": "0189", "product": "Bluetooth"}
    for port, device in {"2-1": camera, "2-2": bluetooth, "2-1/2-1:1.0/video4linux/video2": {}}.items():
        (folder := tmp_path / "sys/bus/usb/devices" / port).mkdir(parents=True)
        for name, value in (device | {"speed": mbit, "busnum": "2", "devnum": "7"}).items():
            (folder / name).write_text(f"{value}\n")
    (tmp_path / "dev/bus/usb/002").mkdir(parents=True)
    for node, node_mode in [("dev/bus/usb/002/007", 0o666), ("dev/video2", mode)]:
        (tmp_path / node).touch()
        (tmp_path / node).chmod(node_mode)
    checks = machine.check_usb(machine.usb_cameras(tmp_path), pwd.getpwnam("nobody"))
    assert len(checks) == 2
    assert [check.name for check in checks if not check.passed] == failed


def test_a_free_clock_fails_only_where_the_door_has_another():
    assert [machine.check_clock(*case).passed for case in [(True, False), (False, False), (False, True)]] == [
        True,
        False,
        None,
    ]


def test_a_camera_without_the_appearance_model_fails_unless_the_cue_is_off(bundle):
    on, off = (check_appearance(Config(source="kinect", gate={"appearance": on}), bundle) for on in (True, False))
    assert (on.passed, off.passed) == (False, None)
    assert "facegate models fetch" in on.remedy


def test_disk(tmp_path, monkeypatch):
    for free, passed in [(1 << 31, True), (1 << 20, False)]:
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: SimpleNamespace(free=free))
        assert machine.check_disk(tmp_path / "not yet" / "made").passed == passed
    assert "cannot be written" in machine.check_disk(tmp_path / os.devnull / "state").finding


def test_everything_wrong_at_once_gets_a_fix_each_and_an_archive_without_secrets(
    facegate, plugins, open_broker, tmp_path
):
    open_broker.stop()
    state = tmp_path / "state"
    save_profile(state, Profile(serial="S1"))
    for private in (tmp_path / "password", state / "face.png"):
        private.write_text("hunter2")
    (tmp_path / "unplugged").touch()
    (tmp_path / "gate.toml").write_text(
        f'source = "scripted:{tmp_path}"\nstate_dir = "state"\nmodels.bundle = "gone"\n# the password is hunter2\n'
        f'[broker]\nurl = "{open_broker.url}"\nusername = "gate"\npassword_file = "password"\n'
    )
    result = facegate("doctor", "--config", tmp_path / "gate.toml", "--json", "--support", tmp_path / "s.zip", status=1)
    fixes = {check["name"]: check["remedy"] for check in result.objects if check["passed"] is False}
    assert {"camera", "bundle", "profile", "broker"} <= set(fixes) and all(fixes.values())
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        assert {"doctor.txt", "versions.txt", "service.log", "config.json", "profile.json"} <= set(archive.namelist())
        assert not any(b"hunter2" in archive.read(name) for name in archive.namelist())
        assert b"unplugged" in archive.read("doctor.txt")


def test_a_broken_config_still_gives_an_archive(facegate, tmp_path):
    (tmp_path / "gate.toml").write_text('[broker]\npassword = "hunter2"\n')
    facegate("doctor", "--config", tmp_path / "gate.toml", status=2)
    facegate("doctor", "--config", tmp_path / "gate.toml", "--support", tmp_path / "s.zip", status=1)
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        assert b"broker.password" in archive.read("doctor.txt")
        assert not any(b"hunter2" in archive.read(name) for name in archive.namelist())
