"""Builds the archives that `installer` installs. They need neither a checkout nor the original wheel."""

import base64
import csv
import hashlib
import importlib.util
import io
import json
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution, distributions, version
from pathlib import Path

from facegate.deploy import installer
from facegate.deploy.wheels import Target, download, download_libraries
from facegate.files import atomically
from facegate_models.bundle import Bundle
from facegate_models.weights import DLIB, MANIFEST, SIGLIP, find_fetched, read_fetched

PACKAGES = ("facegate_models", "facegate", "facegate_calibration", "facegate_export")
METADATA_FILES = ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE", "licenses/NOTICE")


def package_folder(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


def systemd_folder() -> Path:
    """Inside the package when that was installed from a wheel, and at the top of a checkout."""
    checkout = package_folder("facegate").parents[1]
    return checkout / "systemd" if (checkout / "pyproject.toml").exists() else package_folder("facegate") / "systemd"


def files_in(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            yield "/".join([prefix, *parts]), path


def write_wheel(folder: Path) -> Path:
    installed = distribution("facegate")
    stem = f"facegate-{installed.version}"
    sources = dict(files_in(systemd_folder(), "facegate/systemd"))
    for package in PACKAGES:
        sources.update(files_in(package_folder(package), package))
    contents = {name: path.read_bytes() for name, path in sources.items()}
    for name in METADATA_FILES:
        contents[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = io.StringIO()
    for name, content in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        csv.writer(record).writerow([name, f"sha256={digest}", len(content)])
    contents[f"{stem}.dist-info/RECORD"] = f"{record.getvalue()}{stem}.dist-info/RECORD,,\r\n".encode()
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in contents.items():  # with no dates, so that the same code gives the same wheel
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return wheel


def stage_models(stage: Path) -> None:
    """Copies the models that have been fetched. A damaged one is refused here, and not at the gate."""
    for folder in filter(None, map(find_fetched, (SIGLIP, DLIB))):
        (copy := stage / "models" / folder.name).mkdir(parents=True)
        for name in (MANIFEST, *read_fetched(folder).files):
            shutil.copyfile(folder / name, copy / name)


def software_archive(output: Path | None, *, target: Target, realsense: bool) -> Path:
    """This facegate and its libraries, at the versions installed here."""
    shipped = Bundle.load(None).path.relative_to(package_folder("facegate_models").parent)
    manifest = {
        "kind": "software",
        "platform": installer.platform_name(target.python, target.machine),
        "shipped_bundle": str(shipped),
    }
    with tempfile.TemporaryDirectory() as scratch:
        stage, pins = Path(scratch, "stage"), Path(scratch, "pins.txt")
        (stage / "wheels").mkdir(parents=True)
        stage_models(stage)
        pins.write_text("".join(f"{d.name}=={d.version}\n" for d in distributions() if d.name != "facegate"))
        wheel = write_wheel(stage / "wheels")
        download(stage / "pip", pins, target, "pip")  # first, so that a dead network is not taken for a missing wheel
        download_libraries(wheel, pins, target, realsense=realsense)
        shutil.copytree(systemd_folder(), stage / "systemd")
        return write_archive(stage, f"facegate-{version('facegate')}", manifest, output)


def bundle_archive(output: Path | None, folder: Path) -> Path:
    bundle = Bundle.load(folder)  # refuses a damaged one here, and not at the gate
    with tempfile.TemporaryDirectory() as scratch:
        for name, path in files_in(folder, "bundle"):
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(scratch, name))
        return write_archive(Path(scratch), f"facegate-bundle-{bundle.id[:12]}", {"kind": "bundle"}, output)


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

    with atomically(output) as draft, tarfile.open(draft, "w") as archive:
        archive.add(stage, output.stem, filter=anyones)
    return output
