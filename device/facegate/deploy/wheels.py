"""Has pip fetch the libraries for a gate, which may have another processor and Python than this machine."""

import platform
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from facegate.deploy import installer
from facegate_models.errors import InputError

DOWNLOAD_TIMEOUT_S = 3600
GLIBC_MINORS = range(17, 37)  # up to Debian 12's
REALSENSE = "pyrealsense2"


@dataclass(frozen=True)
class Target:
    python: str = f"{sys.version_info.major}.{sys.version_info.minor}"
    machine: str = platform.machine()

    def __str__(self) -> str:
        return installer.platform_name(self.python, self.machine)

    @property
    def pip_options(self) -> list[str]:
        if self == Target():
            return []
        tags = [*(f"manylinux_2_{minor}" for minor in reversed(GLIBC_MINORS)), "manylinux2014"]
        return [f"--python-version={self.python}", *(f"--platform={tag}_{self.machine}" for tag in tags)]

    def needs(self, requirement: Requirement) -> bool:
        there = {
            "python_version": self.python,
            "python_full_version": f"{self.python}.0",
            "platform_machine": self.machine,
        }
        return requirement.marker is None or requirement.marker.evaluate(there | {"extra": ""})


def download(folder: Path, pins: Path, target: Target, *requirements: str) -> None:
    options = ["--quiet", "--only-binary=:all:", "--constraint", pins, "--dest", folder, *target.pip_options]
    try:
        installer.run(sys.executable, "-m", "pip", "download", *options, *requirements, timeout_s=DOWNLOAD_TIMEOUT_S)
    except installer.Failure as failure:
        if requirements == (REALSENSE,) and re.search("ResolutionImpossible|No matching distribution", str(failure)):
            raise InputError(
                f"RealSense publishes no wheel of this {REALSENSE} for {target}. On aarch64 it has one for Python 3.12 "
                "alone, which needs glibc 2.38 (Ubuntu 24.04). Use that, or give --no-realsense for another camera"
            ) from failure
        raise InputError(f"pip could not fetch the libraries for {target}: {failure}") from failure


def download_libraries(wheel: Path, pins: Path, target: Target, *, realsense: bool) -> None:
    """Into the wheel's folder."""
    if realsense:
        download(wheel.parent, pins, target, REALSENSE)  # first, as the likeliest to be missing
    download(wheel.parent, pins, target, str(wheel))
    # pip judges a dependency's conditions by this machine, whatever it is fetching for.
    while missing := sorted(set(unmet_requirements(wheel.parent, target))):
        download(wheel.parent, pins, target, *missing)


def unmet_requirements(folder: Path, target: Target) -> Iterator[str]:
    present = {canonicalize_name(wheel.name.partition("-")[0]) for wheel in folder.glob("*.whl")}
    for wheel in folder.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            (info,) = (entry for entry in zipfile.Path(archive).iterdir() if entry.name.endswith(".dist-info"))
            requirements = list(map(Requirement, PathDistribution(info).requires or ()))
        for requirement in requirements:
            if target.needs(requirement) and canonicalize_name(requirement.name) not in present:
                yield f"{requirement.name}{requirement.specifier}"
