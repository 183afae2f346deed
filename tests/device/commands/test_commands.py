"""The installed command, as a user calls it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from facegate.cli import main
from facegate.decision.verdict import Decision
from facegate.recording import read_label
from facegate.scans.ply import write_ply
from facegate_models.engine import ENGINES
from rigs.scan_files import cloud

FACEGATE = Path(sys.executable).with_name("facegate")


def facegate(*arguments):
    return subprocess.run([FACEGATE, *map(str, arguments)], capture_output=True, text=True, timeout=300)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)


def test_simulate_then_score_prints_one_decision_a_line(tmp_path, person_folder):
    made = facegate("simulate", "-o", tmp_path, "--kind", "flat_print", "--frames", 76, "--seed", 2)
    printed = Path(made.stdout.strip())
    assert read_label(printed).kind == "flat_print"

    scored = facegate("score", person_folder, printed, person_folder, "--json")
    assert (scored.returncode, scored.stderr) == (0, "")
    first, second, again = map(Decision.model_validate_json, scored.stdout.splitlines())
    assert [(d.outcome, d.sequence) for d in (first, second, again)] == [
        ("bona_fide", 1),
        ("attack", 2),
        ("bona_fide", 3),
    ]
    assert (again.pad, again.morph) == (first.pad, first.morph)
    assert json.loads(scored.stdout.splitlines()[0]).keys() == {
        *("schema", "id", "device", "epoch", "sequence", "time", "source", "transaction"),
        *("outcome", "reasons", "pad", "morph", "capture", "bundle", "lane", "limits", "made_by"),
        *("hold_s", "portrait_sha256", "reference_sha256"),
    }


def test_a_broken_last_frame_gives_no_verdict_but_the_next_recording_is_scored(tmp_path, person_folder):
    broken = shutil.copytree(person_folder, tmp_path / "broken")
    (broken / "color/00119.png").write_bytes((broken / "color/00119.png").read_bytes()[:5000])
    result = facegate("score", broken, person_folder)
    assert result.returncode == 2
    assert result.stderr.splitlines() == [f"Error: {broken}/color/00119.png: truncated or damaged"]
    assert [line.split(": ")[0] for line in result.stdout.splitlines()] == [str(person_folder)]


def test_recordings_that_are_scored_at_once_print_what_they_would_in_turn(person, recorded, tmp_path, monkeypatch):
    long, short = recorded(person[:12], "long"), recorded(person[:2], "short")
    (tmp_path / "document.ply").write_bytes(write_ply(cloud(1)))
    arguments = ["score", long, tmp_path / "absent", short, long, "--reference", tmp_path / "document.ply"]
    in_turn = CliRunner().invoke(main, list(map(str, arguments)))
    monkeypatch.setattr("facegate.scoring.cores", lambda: 8)
    monkeypatch.setattr("facegate.scoring.MIN_RECORDINGS_EACH", 2)
    monkeypatch.setattr("facegate.scoring.Gate", None)  # only another process can judge now
    at_once = CliRunner().invoke(main, list(map(str, arguments)))
    assert (at_once.exit_code, at_once.output) == (2, in_turn.output)
    assert len(at_once.stdout.splitlines()) == 3


@pytest.mark.parametrize("write", [Path.touch, lambda path: np.save(path, [1])], ids=["empty", "one array"])
def test_a_file_that_is_no_head_model_is_one_line(write, tmp_path):
    write(head := tmp_path / "head.npy")
    result = CliRunner().invoke(main, ["simulate", "-o", str(tmp_path), "--head", str(head)])
    assert result.exit_code == 2 and "not a head model" in result.stderr


def test_a_missing_bundle_is_one_line(tmp_path, person_folder):
    result = facegate("score", person_folder, "--bundle", tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert "manifest.json" in result.stderr


def test_help_lists_every_command_and_loads_no_heavy_library():
    result = python(
        "import sys; from facegate.cli import main; main(['--help'], standalone_mode=False);"
        "assert not {'numpy', 'pydantic', 'cv2', 'torch'} & set(sys.modules)"
    )
    assert result.returncode == 0, result.stderr
    for command in ("demo", "run", "score", "record", "simulate", "doctor", "calibrate", "train", "export", "morph"):
        assert f"\n  {command} " in result.stdout


@pytest.mark.parametrize("command", ["'train'", "'export', 'run'", "'evaluate', '--simulated', '1'"])
def test_lab_commands_name_the_missing_extra(command, tmp_path):
    result = python(
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'sklearn', 'scipy', 'onnx', 'h5py']));"
        f"from facegate.cli import main; main([{command}, '-o', '{tmp_path}'])"
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "[lab]" in result.stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_scoring_makes_no_network_call(engine, person_folder, tmp_path):
    """In a network namespace of its own, without the variables that would quieten the engines anyway."""
    isolate = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if not shutil.which("strace") or subprocess.run([*isolate, "true"], capture_output=True).returncode:
        pytest.skip("needs strace and network namespaces")
    trace = tmp_path / "trace"
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", "trace=network,execve", "-o", trace]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    command = [*isolate, *tracer, FACEGATE, "score", person_folder, "--engine", engine]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert "bona_fide" in result.stdout, result.stderr
    assert "execve" in trace.read_text()
    assert "AF_INET" not in trace.read_text()
    assert [path.name for path in tmp_path.iterdir()] == ["trace"]
