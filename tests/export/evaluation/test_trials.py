import itertools
import json
import os
import shutil
from dataclasses import replace

import pytest

from facegate.gate import Gate, Policy
from facegate.recording import Label, write_label
from facegate.simulator.scene import empty_gate
from facegate_export.data.datasets import find_samples
from facegate_export.evaluation.trials import Run, replay, run_trials
from facegate_models.bundle import DEFAULT_BUNDLE, Bundle
from facegate_models.weights import SIGLIP

ATTACK, BONA_FIDE = Label(kind="latex", person="p"), Label(kind="bona_fide", person="p")


def at_30_fps(*parts):
    return [replace(frame, time_s=n / 30) for n, frame in enumerate(itertools.chain(*parts))]


@pytest.fixture(scope="module")
def nobody():
    return [next(empty_gate())] * 35


@pytest.mark.parametrize("label", [ATTACK, BONA_FIDE], ids=["attack", "bona fide"])
@pytest.mark.parametrize(
    ("empty", "with_face", "too_short"), [(0, 29, True), (0, 30, False), (20, 20, True), (29, 0, True), (30, 0, False)]
)
def test_a_recording_must_last_from_its_first_face_to_the_deadline(
    bundle, person, nobody, label, empty, with_face, too_short
):
    policy = Policy(deadline_s=1)
    played = replay(Gate(bundle, policy), policy, label, at_30_fps(nobody[:empty], person[:with_face]))
    assert (played.verdict.outcome, played.too_short) == ("undetermined", too_short)


def test_an_attack_that_passes_after_an_alarm_has_passed(bundle, person, nobody):
    flat = [replace(frame, depth_m=frame.depth_m.clip(0.6, 0.6)) for frame in person[:76]]
    frames = at_30_fps(flat, nobody, person)
    played = replay(Gate(bundle), Policy(), ATTACK, frames)
    assert [verdict.outcome for verdict in played.verdicts] == ["attack", "bona_fide"]
    assert (played.verdict.outcome, played.too_short) == ("bona_fide", False)
    assert replay(Gate(bundle), Policy(), BONA_FIDE, frames).verdict.outcome == "attack"


def test_a_short_attack_gives_no_apcer(facegate, recorded, person, tmp_path):
    write_label(folder := recorded(person[:8]), ATTACK)
    printed = facegate("evaluate", folder, "--no-require-pulse", "-o", tmp_path / "out").stdout
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["worst_apcer"], report["species"]["latex"]["too_short"]) == (None, 1)
    assert "pulse not required" in printed and "appearance cue off" in printed


def test_a_trial_is_run_again_when_anything_that_it_depends_on_changes(bundle, recorded, person, tmp_path, monkeypatch):
    write_label(folder := recorded(person[:2]), ATTACK)
    runs, real_call = [], Run.__call__
    monkeypatch.setattr(Run, "__call__", lambda run, sample: runs.append(sample) or real_call(run, sample))
    monkeypatch.setenv("FACEGATE_MODELS", str(tmp_path))
    frames_rendered = [replace(frame, rendered=True) for frame in person[:2]]
    monkeypatch.setattr("facegate_export.data.datasets.recorded_frames", lambda path: iter(frames_rendered))

    def ran(bundle=bundle, **policy):
        runs.clear()
        run_trials(find_samples([folder]), bundle, Policy(**policy), None, tmp_path / "cache")
        return bool(runs)

    assert [ran(), ran()] == [True, False]
    (folder / ".DS_Store").touch()
    os.utime(picture := folder / "color/00001.png", ns=(0, 0))
    assert not ran()
    picture.write_bytes(picture.read_bytes()[::-1])
    os.utime(picture, ns=(0, 0))
    assert ran()
    write_label(folder, BONA_FIDE)
    assert [ran(), ran(require_pulse=False), ran(deadline_s=5)] == [True] * 3

    (tmp_path / SIGLIP).mkdir()
    for source in ("one", "another"):
        (tmp_path / SIGLIP / "manifest.json").write_text(json.dumps({"source": source, "tolerance": 1, "files": {}}))
        assert [ran(), ran()] == [True, False]

    manifest = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle") / "manifest.json"
    for trained_on in ("one", "another"):
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"trained_on": trained_on}))
        (trial,) = run_trials(find_samples([folder]), Bundle.load(manifest.parent), Policy(), None, tmp_path / "cache")
        assert trial.verdict.bundle.trained_on == trained_on
