"""Input past a limit is refused under a cap on memory and CPU time that reading it whole would break."""

import resource
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def huge_frame(folder, side):
    path = folder / "color/00000.png"
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    path.write_bytes(png)
    return ["score", folder]


def huge_file(path, *arguments):
    with path.open("ab") as file:
        file.truncate(3 << 30)  # sparse
    return arguments


def endless_frame(folder):
    (folder / "color/00000.png").unlink()
    (folder / "color/00000.png").symlink_to("/dev/zero")
    return ["score", folder]


CASES = {
    "endless frame file": endless_frame,
    "100 megapixels": lambda folder: huge_frame(folder, 10_000),
    "2500 megapixels": lambda folder: huge_frame(folder, 50_000),
    "frame file": lambda folder: huge_file(folder / "depth/00000.png", "score", folder),
    "camera file": lambda folder: huge_file(folder / "intrinsic.json", "score", folder),
    "scan": lambda folder: huge_file(folder / "scan.ply", "score", folder, "--reference", folder / "scan.ply"),
    "config": lambda folder: huge_file(folder / "gate.toml", "history", "--config", folder / "gate.toml"),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_refusal_is_one_line(case, person_folder, tmp_path):
    shutil.copy(person_folder / "intrinsic.json", tmp_path)
    for name in ("color", "depth"):
        (tmp_path / name).mkdir()
        shutil.copy(person_folder / name / "00000.png", tmp_path / name)
    command = [Path(sys.executable).with_name("facegate"), *case(tmp_path)]
    result = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True, timeout=300)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    assert str(tmp_path) in result.stderr
    assert "limit" in result.stderr
