"""References are read by a worker process, under limits, while the frames go on."""

import base64
import contextlib
import itertools
import os
import pickle
import signal
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from doubles.service import Playing, cancel, playing_service, running, start
from facegate.messaging.door import Door
from facegate.messaging.messages import ReferenceScan
from facegate.reference import Reference, load_reference
from facegate.scans.ply import write_ply
from facegate.scans.scan import Scan
from facegate.service import reference_reader
from facegate.service.reference_reader import ReferenceReader
from facegate.service.reference_worker import FACE, MAX_ANSWER_BYTES, unpacked
from facegate_models.engine import Engine
from facegate_models.errors import InputError
from facegate_models.face.networks import face_networks
from rigs.brokers import DEVICE, configure, wait_for
from rigs.portrait_files import encoded
from rigs.real import own_scan
from rigs.scan_files import cloud, hostile

JUNK = ReferenceScan(format="ply", data=b"junk")


@pytest.fixture(scope="module")
def document(person, bundle):
    return own_scan(person, bundle)


@pytest.fixture
def serve(broker, observer, bundle, tmp_path, monkeypatch):
    monkeypatch.setattr(reference_reader, "STALL_S", 60)

    @contextlib.contextmanager
    def service(feed, **gate):
        gate = {"mode": "command", "deadline_s": 60, "appearance": False} | gate
        config = configure(broker.config(), tmp_path / "state", gate=gate)
        with running(playing_service(config, bundle, feed)) as started:
            observer.wait("status")
            yield started

    return service


def with_reference(data, transaction=None):
    return start(transaction, reference={"format": "ply", "data": base64.b64encode(data).decode()})


def workers():
    return [child for child in psutil.Process().children() if reference_reader.WORKER in child.cmdline()]


def test_capture_starts_at_once_and_the_pass_waits_for_the_reference(serve, observer, person, document):
    with serve(feed := Playing(person[:120])) as service:
        (worker,) = workers()
        worker.suspend()
        observer.send("command", with_reference(document))
        wait_for(lambda: feed.played)
        assert service.decisions == 0
        worker.resume()
        wait_for(lambda: service._transactions._reading is None)
        feed.load(person[120:])
        feed.started = True
        (result,) = observer.wait("result", withdrawn=False)
    assert (result["outcome"], result["capture"]["frames"]) == ("bona_fide", 121)
    assert 0 < result["morph"]["differential"] < 0.5
    assert workers() == []


def test_a_reference_that_is_not_read_by_the_deadline_is_unreadable_and_a_cancel_does_not_wait_for_it(serve, observer):
    with serve(Playing(), deadline_s=3):
        workers()[0].suspend()
        observer.send("command", with_reference(b"ply", "cancelled"))
        observer.send("command", cancel("cancelled"))
        observer.send("command", with_reference(b"ply", "late"))
        results = observer.wait("result", 2)
    assert [(each["reasons"], each["detail"]) for each in results] == [
        (["cancelled"], None),
        (["reference_unreadable"], "the reference: not read by the deadline"),
    ]


def test_the_door_and_the_log_are_told_the_cause_and_the_worker_is_replaced(serve, broker, observer, caplog):
    door = Door(broker.config("door-07"), DEVICE)
    with serve(Playing()) as service:
        (first,) = workers()
        first.suspend()
        observer.send("command", with_reference(b"ply"))
        wait_for(lambda: service._transactions._reading and not service._transactions.references._waiting)
        first.kill()
        assert observer.wait("result")[0]["detail"] == "the reference: its reader died (Killed)"
        greedy = ReferenceScan(format="glb", data=hostile("instances_past_the_limit.glb"))
        admission = door.admit(greedy, 60)
    assert admission.result.reasons == ("reference_unreadable",)
    assert "points are over the limit" in admission.cause and "points are over the limit" in caplog.text


def test_a_free_running_gate_has_no_worker(serve):
    with serve(Playing(), mode="free_running"):
        assert workers() == []


@pytest.fixture(scope="module")
def reader():
    with ReferenceReader(face_networks(Engine())) as started:
        yield started


def limited(tmp_path, monkeypatch, statement):
    """A reader whose worker runs a statement first."""
    text = f"from facegate.service import reference_worker as worker\n{statement}\nworker.main()"
    Path(tmp_path, "odd_worker.py").write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(reference_reader, "WORKER", "odd_worker")
    return ReferenceReader(face_networks(Engine()))


@pytest.mark.parametrize("kind", ["colour", "shape", "portrait"])
def test_the_worker_finds_the_face_that_score_does(reader, bundle, person, kind):
    scan = cloud(0) if kind == "colour" else Scan(cloud(0).points)
    form, data = ("jpg", encoded(person[0].color)) if kind == "portrait" else ("ply", write_ply(scan))
    face, expected = reader.read(ReferenceScan(format=form, data=data)).result(60), load_reference(data, form, bundle)
    assert (face.color is None, face.flat) == (kind == "shape", kind == "portrait")
    for part in ("color", "z_mm", "landmarks_mm"):
        np.testing.assert_array_equal(getattr(face, part), getattr(expected.face, part))
    assert Reference.of(face, "", bundle).score == expected.score


def test_a_file_that_needs_too_much_memory_is_refused(reader, monkeypatch):
    monkeypatch.setattr(reference_reader, "STALL_S", 60)
    assert psutil.Process(reader.worker.pid).rlimit(psutil.RLIMIT_DATA) == (384 << 20, 384 << 20)
    with pytest.raises(InputError, match=r"needs over 384 MiB|no face found within"):
        reader.read(ReferenceScan(format="glb", data=hostile("instances_within_the_limit.glb"))).result(60)


def test_a_file_that_takes_too_long_is_refused_and_the_next_is_read(tmp_path, monkeypatch):
    with limited(tmp_path, monkeypatch, "worker.CPU_LIMIT_S = 0.1") as reader:
        with pytest.raises(InputError, match="no face found within"):
            reader.read(ReferenceScan(format="ply", data=hostile("short_numbers.ply", 6_000_000))).result(60)
        with pytest.raises(InputError, match="unreadable scan"):
            reader.read(JUNK).result(60)


def test_a_worker_that_hangs_or_is_killed_while_idle_is_replaced(reader, monkeypatch):
    with pytest.raises(InputError, match="unreadable scan"):
        reader.read(JUNK).result(60)
    (hung := reader.worker).send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"no answer in 0\.2 s"):
        patch.setattr(reference_reader, "STALL_S", 0.2)
        reader.read(ReferenceScan(format="ply", data=bytes(5 << 20))).result(60)
    with pytest.raises(InputError, match="unreadable scan"):
        reader.read(JUNK).result(60)
    (idle := reader.worker).kill()
    wait_for(lambda: reader.worker not in (hung, idle))
    with pytest.raises(InputError, match="unreadable scan"):
        reader.read(JUNK).result(60)


def test_the_networks_runs_count_towards_the_time(tmp_path, monkeypatch):
    endless = "worker.face_in = lambda _, __, networks: [networks.find(blank) for _ in range(10**9)]"
    setting = f"worker.CPU_LIMIT_S = 0.2; blank = worker.np.zeros((9, 9, 3), 'uint8'); {endless}"
    with limited(tmp_path, monkeypatch, setting) as reader:
        run, runs = reader._run_network, []
        reader._run_network = lambda message: runs.append(message) or run(message)
        clock = itertools.count(step=0.05)
        monkeypatch.setattr(reference_reader, "time", SimpleNamespace(thread_time=lambda: next(clock)))
        assert "no face found within" in str(reader.read(JUNK).exception(60))
    assert 1 <= len(runs) <= 4


def test_a_worker_that_cannot_start_leaves_no_reference_waiting(tmp_path, monkeypatch, caplog):
    with limited(tmp_path, monkeypatch, "raise SystemExit(7)") as reader:
        assert "exit status 7" in str(reader.read(JUNK).exception(60))
    assert "cannot start" in wait_for(lambda: caplog.text)


@pytest.mark.parametrize(
    "answer",
    [b"", FACE, pickle.dumps(Reference.awaited()), FACE.ljust(MAX_ANSWER_BYTES, b"\xff")],
    ids=["empty", "short", "pickle", "not finite"],
)
def test_only_a_record_of_plain_numbers_is_taken_from_the_worker(answer):
    with pytest.raises(InputError, match="unsound answer"):
        unpacked(answer)
