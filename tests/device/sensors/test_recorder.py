import contextlib
import errno
import itertools
import pickle
import threading
import weakref
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from facegate.recording import Label, open_recording, read_label, write_label, write_recording
from facegate.sensors.recorder import Spool, make_label, presentations
from facegate.simulator.scene import empty_gate, simulate
from facegate_models.errors import InputError


def test_each_presentation_gets_a_labelled_folder_and_none_is_overwritten(facegate, recorded, tmp_path):
    scenes = [simulate("rigid_mask", 0, 16), itertools.islice(empty_gate(), 35), simulate("rigid_mask", 1, 24)]
    source, output = recorded(itertools.chain(*scenes)), tmp_path / "site é"
    command = ["record", "--source", source, "--label", "resin", "--person", "../Zoë 7", "--group", "V", "-o", output]
    folders = [Path(line) for extra in ([], ["--count", 1]) for line in facegate(*command, *extra).stdout.splitlines()]
    assert sorted(output.iterdir()) == folders and len(folders) == 3
    assert {read_label(folder) for folder in folders} == {Label(kind="resin", person="../Zoë 7", group="V")}
    assert folders[0].stat().st_mode & 0o077 == 0
    *_, last = open_recording(folders[1])
    *_, original = open_recording(source)
    assert np.array_equal(last.color, original.color) and np.array_equal(last.depth_m, original.depth_m)


@pytest.mark.usefixtures("patient_capture")
def test_a_live_presentation_is_recorded_whole_with_exposure_held(facegate, plugins, tmp_path, monkeypatch):
    monkeypatch.setattr("facegate.sensors.capture.QUEUE_FRAMES", 100)  # for a busy machine
    command = ["record", "--source", f"visitors:{tmp_path}", "--label", "bona_fide", "--person", "p", "--seconds", 3]
    recording = open_recording(Path(facegate(*command, "-o", tmp_path / "out").stdout.strip()))
    assert np.median(np.diff([frame.time_s for frame in recording])) == pytest.approx(1 / 30, abs=1e-3)
    assert 60 <= len(recording) <= 90  # a pause of the camera's process shows as a gap in its times
    assert (tmp_path / "holds").read_text().split()[0] == "True"


def test_a_presentation_runs_past_the_deadline_through_a_lost_face_and_keeps_its_times(facegate, person, tmp_path):
    frames = [*person[:20], next(empty_gate()), *person[21:40]]
    times_s = [0.3 * n + 0.02 * (n % 2) for n in range(40)]
    timed = (replace(one, time_s=s, intrinsics=person[0].intrinsics) for one, s in zip(frames, times_s, strict=True))
    write_recording(tmp_path / "source", timed)
    command = ["record", "--source", tmp_path / "source", "--label", "latex", "--person", "p", "-o", tmp_path / "out"]
    result = facegate(*command)
    assert [frame.time_s for frame in open_recording(Path(result.stdout.strip()))] == pytest.approx(times_s[:35])
    assert result.stderr == ""
    assert "is short of the deadline of 10 s" in facegate(*command, "--seconds", 3).stderr


def test_a_presentation_waits_on_disk_and_not_in_memory(bundle, person, tmp_path):
    made = []

    def frames():
        for frame in person[:30]:
            made.append(weakref.ref(frame := replace(frame)))
            yield frame

    spools = presentations(frames(), bundle.engine, 10, None, tmp_path)
    kept = next(spools)
    assert sum(frame() is not None for frame in made) < 5
    assert all(np.array_equal(read.color, shown.color) for read, shown in zip(kept, person[:30], strict=True))
    assert not list(tmp_path.iterdir())


def test_a_camera_neither_waits_for_a_slow_disk_nor_loses_a_frame_to_it(person, tmp_path, monkeypatch):
    disk_ready, dump = threading.Event(), pickle.dump
    monkeypatch.setattr(pickle, "dump", lambda *given, **options: disk_ready.wait(60) and dump(*given, **options))
    with contextlib.closing(Spool(tmp_path, live=True)) as spool:
        for frame in person[:12]:
            spool.add(frame)
        disk_ready.set()
        assert [frame.time_s for frame in spool] == [frame.time_s for frame in person[:12]]


def test_a_full_disk_is_one_line(facegate, recorded, person, tmp_path, monkeypatch):
    command = ["record", "--source", recorded(person[:3]), "--label", "x", "--person", "p", "-o", tmp_path / "out"]
    monkeypatch.setattr(pickle, "dump", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    assert "free some space" in facegate(*command, status=2).stderr


def test_a_source_with_no_face_is_bad_input(facegate, recorded, tmp_path):
    command = ["record", "--source", recorded(itertools.islice(empty_gate(), 3)), "--label", "x", "--person", "p"]
    assert "no presentation" in facegate(*command, "-o", tmp_path / "out", status=2).stderr


@pytest.mark.parametrize("typed", ["bona_fide", "Bona Fide", "bona-fide", "BONAFIDE "])
def test_bona_fide_however_spelt_is_no_attack(typed):
    assert not make_label(typed, "p", None).is_attack


@pytest.mark.parametrize(("kind", "person"), [("live", "p"), ("Real", "p"), (" ", "p"), ("mask", "")])
def test_a_doubtful_label_is_refused(kind, person):
    with pytest.raises(InputError, match="--label"):
        make_label(kind, person, None)


def test_a_copy_of_a_simulated_recording_stays_simulated(facegate, recorded, tmp_path):
    source = recorded(simulate("bona_fide", 0, 16))
    write_label(source, Label(kind="bona_fide", person="0", simulated=True))
    facegate("record", "--source", source, "--label", "bona_fide", "--person", "p", "-o", tmp_path / "site")
    assert [read_label(folder).simulated for folder in (tmp_path / "site").iterdir()] == [True]
