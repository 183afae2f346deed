"""Libraries for another processor and Python, by the real pip from a folder of made-up wheels."""

import zipfile

import pytest

from facegate.deploy.wheels import Target, download_libraries
from facegate_models.errors import InputError

ARM = "manylinux_2_28_aarch64"


def wheel(folder, name, tag="py3-none-any", *requires):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-1-{tag}.whl", "w") as archive:
        needs = "".join(f"Requires-Dist: {one}\n" for one in requires)
        archive.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{needs}")
        archive.writestr(f"{name}-1.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
    return path


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    for tag in (f"cp312-cp312-{ARM}", f"cp314-cp314-{ARM}", "cp312-cp312-manylinux_2_28_x86_64"):
        wheel(tmp_path / "index", "engine", tag)
    wheel(tmp_path / "index", "pyrealsense2", "cp312-cp312-manylinux2014_aarch64")
    wheel(tmp_path / "index", "shim")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    (pins := tmp_path / "pins.txt").write_text("pyrealsense2==1\n")
    own = wheel(
        tmp_path / "wheels", "gate", "py3-none-any", "engine", 'shim; python_version == "3.14"', 'big; extra == "lab"'
    )

    def fetch(python, realsense):
        download_libraries(own, pins, Target(python, "aarch64"), realsense=realsense)
        return {path.name for path in own.parent.iterdir()} - {own.name}

    return fetch


def test_the_gates_own_wheels_are_fetched(fetch):
    assert fetch("3.12", True) == {
        f"engine-1-cp312-cp312-{ARM}.whl",
        "pyrealsense2-1-cp312-cp312-manylinux2014_aarch64.whl",
    }


def test_a_library_that_only_the_gates_python_needs_is_fetched_too(fetch):
    assert fetch("3.14", False) == {f"engine-1-cp314-cp314-{ARM}.whl", "shim-1-py3-none-any.whl"}


def test_a_missing_realsense_wheel_is_said_plainly(fetch):
    with pytest.raises(InputError, match=r"no wheel of this pyrealsense2 for Python 3\.14 on aarch64.*--no-realsense"):
        fetch("3.14", True)
