"""Builds the archives that `installer` installs."""

import json
import shutil
import sys
import tarfile
import tempfile
from importlib.metadata import distributions, version
from pathlib import Path

from facegate.deploy import installer
from facegate.deploy.wheel import files_in, package_folder, systemd_folder, write_wheel
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError

DOWNLOAD_TIMEOUT_S = 3600


def software_archive(output: Path | None, *, realsense: bool) -> Path:
    """This facegate and its libraries, at the versions installed here, for this Python and processor."""
    shipped = Bundle.load(None).path.relative_to(package_folder("facegate_models").parent)
    manifest = {"kind": "software", "platform": installer.target_platform(), "shipped_bundle": str(shipped)}
    with tempfile.TemporaryDirectory() as scratch:
        stage, pins = Path(scratch, "stage"), Path(scratch, "pins.txt")
        (stage / "wheels").mkdir(parents=True)
        pins.write_text("".join(f"{d.name}=={d.version}\n" for d in distributions() if d.name != "facegate"))
        wheel = write_wheel(stage / "wheels")
        _download(stage / "wheels", pins, f"{wheel}[realsense]" if realsense else str(wheel))
        _download(stage / "pip", pins, "pip")
        shutil.copytree(systemd_folder(), stage / "systemd")
        return write_archive(stage, f"facegate-{version('facegate')}", manifest, output)


def bundle_archive(output: Path | None, folder: Path) -> Path:
    bundle = Bundle.load(folder)  # refuses a damaged one here, and not at the gate
    with tempfile.TemporaryDirectory() as scratch:
        for name, path in files_in(folder, "bundle"):
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(scratch, name))
        return write_archive(Path(scratch), f"facegate-bundle-{bundle.id[:12]}", {"kind": "bundle"}, output)


def _download(folder: Path, pins: Path, requirement: str) -> None:
    options = ["--quiet", "--only-binary=:all:", "--constraint", pins, "--dest", folder]
    try:
        installer.run(sys.executable, "-m", "pip", "download", *options, requirement, timeout_s=DOWNLOAD_TIMEOUT_S)
    except installer.Failure as failure:
        raise InputError(f"pip could not fetch the libraries: {failure}") from failure


def write_archive(stage: Path, name: str, manifest: dict[str, str], output: Path | None) -> Path:
    """Adds the manifest, the installer and the checksums to `stage`. The archive unpacks to a folder named like it."""
    output = output or Path(f"{name}.tar")
    (stage / installer.MANIFEST).write_text(
        json.dumps({"format": installer.FORMAT, "name": name, **manifest}, indent=1)
    )
    shutil.copyfile(installer.__file__, stage / installer.SCRIPT)
    files = [path.relative_to(stage) for _, path in files_in(stage, "")]
    checksums = "".join(f"{installer.sha256(stage / file)}  {file}\n" for file in files)
    (stage / installer.CHECKSUMS).write_text(checksums, encoding="utf-8")

    def anyones(member: tarfile.TarInfo) -> tarfile.TarInfo:
        runs = member.isdir() or member.name == f"{output.stem}/{installer.SCRIPT}"
        member.mode, member.uid, member.gid, member.uname, member.gname = 0o755 if runs else 0o644, 0, 0, "", ""
        return member

    draft = output.with_name(f"{output.name}.part")
    with tarfile.open(draft, "w") as archive:
        archive.add(stage, output.stem, filter=anyones)
    return draft.replace(output)
