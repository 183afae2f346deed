#!/usr/bin/env python3
"""Installs the facegate software or model bundle that lies beside this script, or goes back to the previous one.

Needs no network, and nothing but Python's standard library. The new version must pass its self-test before anything
is switched, and must then start and stay up; otherwise the old one keeps running.
"""

import argparse
import contextlib
import fcntl
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

FORMAT = 1
MANIFEST, CHECKSUMS, SCRIPT = "package.json", "SHA256SUMS", "install"
UNIT, SCREEN_UNIT = "facegate.service", "facegate-screen.service"
SYSTEM_FILES = {
    UNIT: "etc/systemd/system/facegate.service",
    SCREEN_UNIT: "etc/systemd/system/facegate-screen.service",
    "60-facegate.rules": "etc/udev/rules.d/60-facegate.rules",
    "facegate.sysusers": "etc/sysusers.d/facegate.conf",
}
SHIPPED_BUNDLE = Path("current/bundle")  # follows the software
MODELS = "share/facegate/models"  # in a release, where facegate_models.weights looks
STAYS_UP_S = 3.0
STEP_TIMEOUT_S = 900


class Failure(Exception):
    """A step failed; the message says which, and what state the gate is in."""


def sha256(path: Path) -> str:
    digest = hashlib.sha256()  # not file_digest, so that an older Python gets as far as being told which one is needed
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def platform_name(python: str, machine: str) -> str:
    return f"Python {python} on {machine}"


def target_platform() -> str:
    return platform_name(f"{sys.version_info.major}.{sys.version_info.minor}", platform.machine())


def run(*command: object, timeout_s: float = STEP_TIMEOUT_S) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=timeout_s, cwd="/")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode:
        said = (done.stderr or done.stdout).strip().splitlines()[-3:]
        raise Failure(" ".join(said).removeprefix("Error: ") or f"{words[0]} ended with status {done.returncode}")
    return done.stdout


def point(link: Path, target: Path) -> None:
    """One rename: after a power cut the link is the old one or the new."""
    draft = link.with_name(f".{link.name}.new")
    draft.unlink(missing_ok=True)
    draft.symlink_to(target)
    os.sync()
    draft.replace(link)


def target_of(link: Path) -> Path | None:
    return link.readlink() if link.is_symlink() else None


class Package:
    """An unpacked archive whose checksums hold."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / CHECKSUMS).is_file():
            raise Failure(f"{folder}: no archive is unpacked here; run the script inside one, or give --rollback")
        self.files: list[Path] = []
        for line in (folder / CHECKSUMS).read_text(encoding="utf-8").splitlines():
            digest, _, name = line.partition("  ")
            if not (folder / name).is_file() or sha256(folder / name) != digest:
                raise Failure(f"{folder / name}: missing or damaged; copy and unpack the archive again")
            self.files.append(Path(name))
        self.manifest = json.loads((folder / MANIFEST).read_bytes())
        if self.manifest["format"] > FORMAT:
            raise Failure(f"{folder}: has a newer format than this script reads; run the script that came with it")
        self.name = f"{self.manifest['name']}-{sha256(folder / CHECKSUMS)[:8]}"

    def under(self, top: str) -> list[Path]:
        return [name for name in self.files if name.parts[0] == top]

    def copy(self, top: str, destination: Path) -> None:
        for name in self.under(top):
            copy = destination / name.relative_to(top)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / name, copy)


class Machine:
    def __init__(self, root: Path) -> None:
        self.root, self.home = root, root / "opt/facegate"
        self.config = root / "etc/facegate/facegate.toml"
        self.links = {"software": self.home / "current", "bundle": self.home / "bundle"}
        self.previous = {kind: self.home / f"previous-{kind}" for kind in self.links}
        self.shelves = {"software": self.home / "releases", "bundle": self.home / "bundles"}
        self.booted = root == Path("/") and Path("/run/systemd/system").is_dir()

    def install(self, package: Package) -> None:
        kind = package.manifest["kind"]
        if kind == "bundle" and not self.links["software"].exists():
            raise Failure("a model bundle needs the software; install that first")
        if kind == "bundle" and not self._follows_bundle_link():
            setting = f'bundle = "{self.links["bundle"]}"'
            raise Failure(f"{self.config}: set {setting} under [models], or the new bundle would not be used")
        place = self.shelves[kind] / package.name
        try:
            if place not in self._kept(kind):
                shutil.rmtree(place, ignore_errors=True)
                if kind == "bundle":
                    package.copy("bundle", place)
                else:
                    self._build_release(package, place)
            self._activate(kind, place.relative_to(self.home))
        finally:
            for old in set(self.shelves[kind].glob("*")) - self._kept(kind):
                shutil.rmtree(old)

    def roll_back(self, kind: str) -> None:
        if not self.previous[kind].exists():
            raise Failure(f"there is no previous {kind} to go back to")
        self._activate(kind, self.previous[kind].readlink())

    def _kept(self, kind: str) -> set[Path]:
        return {self.home / link.readlink() for link in (self.links[kind], self.previous[kind]) if link.is_symlink()}

    def _follows_bundle_link(self) -> bool:
        import tomllib  # here, so that an older Python gets as far as being told which one is needed

        try:
            named = tomllib.loads(self.config.read_text(encoding="utf-8-sig")).get("models", {}).get("bundle")
        except (ValueError, AttributeError) as error:
            raise Failure(f"{self.config}: {error}") from error
        return bool(named == f"{self.links['bundle']}")

    def _build_release(self, package: Package, place: Path) -> None:
        if package.manifest["platform"] != target_platform():
            raise Failure(f"the archive is for {package.manifest['platform']}, and this is {target_platform()}")
        print(f"Installing {package.name} ...", flush=True)
        venv.create(place, symlinks=True)  # without pip, which Debian keeps in a package of its own
        (pip,) = (package.folder / name for name in package.under("pip"))
        wheels = [package.folder / name for name in package.under("wheels")]
        run(place / "bin/python", "-I", pip / "pip", "--isolated", "install", "--no-index", "--no-deps", *wheels)
        package.copy("systemd", place / "systemd")
        package.copy("models", place / MODELS)
        shutil.copyfile(package.folder / SCRIPT, place / SCRIPT)
        (place / SCRIPT).chmod(0o755)
        (site_packages,) = place.glob("lib/python*/site-packages")
        (place / "bundle").symlink_to(site_packages.relative_to(place) / package.manifest["shipped_bundle"])
        if not self.config.exists():
            self.config.parent.mkdir(parents=True, exist_ok=True)
            example = (place / "systemd/facegate.toml").read_text(encoding="utf-8")
            self.config.write_text(example.replace('= "/', f'= "{str(self.root).rstrip("/")}/'), encoding="utf-8")
        for name in ("credentials", "screen-credentials"):
            (self.config.parent / name).mkdir(mode=0o700, exist_ok=True)

    def _self_test(self, kind: str, target: Path) -> None:
        """Tries the software and bundle that would run, against the real config and, read-only, the stored data."""
        release = self.home / target if kind == "software" else self.links["software"]
        bundle = target if kind == "bundle" else target_of(self.links["bundle"]) or SHIPPED_BUNDLE
        folder = release / "bundle" if bundle == SHIPPED_BUNDLE else self.home / bundle
        options = ["--bundle", folder] if self._follows_bundle_link() else []
        try:
            print(run(release / "bin/facegate", "selftest", "--config", self.config, *options, timeout_s=120), end="")
        except Failure as failure:
            raise Failure(f"{target.name} failed its self-test, so nothing was switched: {failure}") from failure

    def _activate(self, kind: str, target: Path) -> None:
        self._self_test(kind, target)
        link, previous = self.links[kind], self.previous[kind]
        old, older = target_of(link), target_of(previous)
        if old and old != target:
            point(previous, old)  # first, so that an install that is interrupted can still be rolled back
        try:
            self._switch(link, target)
        except (Failure, OSError) as failure:
            cause = f"{target.name} did not start ({failure}); see `journalctl -u facegate`"
            if old is None or old == target:
                raise Failure(cause) from failure
            try:
                self._switch(link, old)
            except (Failure, OSError) as second:
                raise Failure(f"{cause}. The rollback to {old} failed too: {second}") from second
            if older:
                point(previous, older)
            else:
                previous.unlink()
            raise Failure(f"{cause}. Rolled back to {old}") from failure
        state = "The service is running." if self.booted else "systemd is not running here, so nothing was started."
        print(f"The {kind} is now {target}. {state}")

    def _switch(self, link: Path, target: Path) -> None:
        point(link, target)
        if not self.links["bundle"].is_symlink():
            point(self.links["bundle"], SHIPPED_BUNDLE)
        release = self.links["software"]
        (self.root / "usr/local/bin").mkdir(parents=True, exist_ok=True)
        point(self.root / "usr/local/bin/facegate", release / "bin/facegate")
        for name, place in SYSTEM_FILES.items():
            if not (release / "systemd" / name).exists():  # an older release can lack a unit
                continue
            (self.root / place).parent.mkdir(parents=True, exist_ok=True)
            draft = (self.root / place).with_name(f".{name}.new")
            shutil.copyfile(release / "systemd" / name, draft)
            draft.replace(self.root / place)
        wanted = self.root / "etc/systemd/system/multi-user.target.wants" / UNIT
        wanted.parent.mkdir(exist_ok=True)
        point(wanted, Path("/", SYSTEM_FILES[UNIT]))
        if self.booted:
            self._restart()

    def _restart(self) -> None:
        run("systemd-sysusers", self.root / SYSTEM_FILES["facegate.sysusers"])
        if (self.root / "run/udev/control").exists():
            run("udevadm", "control", "--reload")
            run("udevadm", "trigger", "--subsystem-match=usb")
        run("systemctl", "daemon-reload")
        run("systemctl", "restart", UNIT)  # returns once the service has said that it is ready
        state = ["systemctl", "show", UNIT, "--property=MainPID,ActiveState"]
        started = run(*state)
        time.sleep(STAYS_UP_S)
        if "ActiveState=active" not in started or run(*state) != started:
            raise Failure("it stopped again")
        with contextlib.suppress(Failure):  # a screen that fails must not undo the gate's upgrade
            run("systemctl", "try-restart", SCREEN_UNIT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rollback", choices=["software", "bundle"], help="go back to the previous one")
    parser.add_argument("--root", type=Path, default=Path("/"), help="a folder to try it in, leaving the system alone")
    arguments = parser.parse_args()
    os.umask(0o022)
    machine = Machine(arguments.root.resolve())
    try:
        machine.home.mkdir(parents=True, exist_ok=True)
        with (machine.home / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if arguments.rollback:
                machine.roll_back(arguments.rollback)
            else:
                machine.install(Package(Path(__file__).resolve().parent))
    except PermissionError as error:
        sys.exit(f"Error: {error}; run this as root")
    except (Failure, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
