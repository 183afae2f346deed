"""The running facegate as a wheel again, so that an archive needs neither a checkout nor the original wheel."""

import base64
import csv
import hashlib
import importlib.util
import io
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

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
