"""A new user's first minutes, outside the checkout. Installs from the package index, so it is a long run."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, timeout=1200)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.soak
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_on_the_base_install(source, tmp_path):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, cwd=ROOT)  # by way of the source archive
        (requirement,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "install", "--quiet", requirement, cwd=tmp_path)
    assert not {"torch", "open3d", "scipy"} & set(run("env/bin/pip", "list", cwd=tmp_path).split())
    printed = run("env/bin/facegate", "demo", cwd=tmp_path)
    assert [printed.count(f"decision  {outcome}") for outcome in ("bona_fide", "attack")] in ([1, 1], [1, 2])
    assert (tmp_path / "facegate-demo.png").is_file()
