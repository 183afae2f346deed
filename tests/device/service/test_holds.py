"""Held passes, commits and late documents, through a real broker."""

import base64
import hashlib
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from unittest import mock

import jsonschema
import pytest

from doubles.record import history
from doubles.scripted import NOBODY, SHEET, Sight, passing
from doubles.service import (
    Playing,
    commit,
    document,
    is_open,
    late,
    lifeless,
    playing_service,
    running,
    start,
    traveller,
)
from facegate.messaging import door_exchange
from facegate.messaging.door import Door
from facegate.messaging.messages import ReferenceScan
from facegate.service import publisher
from facegate.simulator.scene import FPS
from rigs import takeovers
from rigs.brokers import DEVICE, ROOT, Subscriber, configure, wait_for


@pytest.fixture
def gate(serve):
    with serve(gate={"mode": "command", "deadline_s": 60, "publish_portrait": True}) as service:
        yield service


@pytest.fixture
def begin(gate, observer):
    def started(**terms):
        observer.send("command", start("a", **terms))
        wait_for(lambda: is_open(gate))

    return started


@pytest.fixture
def held(begin, camera, observer):
    begin(hold_s=30)
    camera.show(*passing())
    return observer.wait("result")[0]


def answer_to_commit(observer, transaction="a"):
    def answers():
        return [each for each in observer.heard("result") if each["committed"] is not None]

    before = len(answers())
    observer.send("command", commit(transaction))
    return wait_for(lambda: answers()[before:])[0]


def seconds_between(message, start, end):
    return (datetime.fromisoformat(message[end]) - datetime.fromisoformat(message[start])).total_seconds()


def test_a_pass_is_committed_once_and_walking_on_then_withdraws_nothing(held, camera, observer, tmp_path):
    assert (seconds_between(held, "time", "expires"), held["committed"]) == (30, None)
    wait_for(lambda: observer.heard("guidance")[-1]["guidance"] == "hold_still" and camera.held)
    answer = answer_to_commit(observer)
    assert answer == held | {"committed": True, "expires": answer["expires"]} and answer["expires"] < held["expires"]
    observer.wait("guidance", guidance="done")
    camera.show(NOBODY, Sight(2, 30))
    wait_for(camera.items.empty)
    again = answer_to_commit(observer)
    assert (again["committed"], again["outcome"], again["withdrawn"]) == (False, "undetermined", False)
    assert [(each["committed"], each["withdrawn"]) for each in history(tmp_path / "state")] == [(True, False)]


@pytest.mark.parametrize(
    "meanwhile",
    [Sight(None, 20), Sight(frames=60, flaws=("bad_pose",)), Sight(frames=70, strained=True)],
    ids=["out of sight", "turned away", "grimace"],
)
def test_a_hold_outlasts_a_glance_and_the_commit_waits_for_the_face(held, gate, camera, observer, meanwhile):
    camera.show(meanwhile)
    wait_for(camera.items.empty)
    observer.send("command", commit("a"))
    wait_for(
        lambda: gate.gate.transaction.commit_asked and observer.heard("guidance")[-1]["guidance"] == "look_at_camera"
    )
    assert len(observer.heard("result")) == 1
    camera.show(Sight(frames=5))
    assert observer.wait("result", 2)[1]["committed"]


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        ([NOBODY], "face_lost"),
        ([Sight(2, 15)], "face_changed"),
        ([Sight(frames=15, flaws=("bad_exposure",)), Sight(2, 15)], "face_changed"),
        ([Sight(frames=100, flaws=("bad_exposure",))], "bad_exposure"),
        ([Sight(frames=100, strained=True)], "face_changed"),
        ([Sight(frames=100, shape=SHEET)], "face_changed"),
        ([Sight(crowded=True)], "second_face"),
    ],
    ids=["leaves", "swapped", "swapped in the dark", "stays in the dark", "masked", "their photo", "joined"],
)
def test_a_hold_ends_when_its_face_does_and_a_commit_is_then_refused(held, camera, observer, tmp_path, then, reason):
    camera.show(*then, Sight(frames=5))
    assert observer.wait("result", withdrawn=True)[0]["reasons"] == [reason]
    answer = answer_to_commit(observer)
    assert (answer["committed"], answer["outcome"], answer["reasons"]) == (False, "undetermined", [reason])
    (shown,) = history(tmp_path / "state")
    assert (shown["outcome"], shown["withdrawn_for"], shown["committed"]) == ("bona_fide", reason, False)


def test_a_commit_that_is_late_early_or_for_nothing_gets_a_no(gate, begin, camera, observer):
    stray = answer_to_commit(observer, "never-started")
    assert stray["committed"] is False and "unknown" in stray["detail"]
    begin(hold_s=0.01)
    camera.show(*passing())
    observer.wait("decision")
    time.sleep(0.02)
    assert answer_to_commit(observer)["reasons"] == ["pass_expired"]
    observer.send("command", start("b"))
    early = answer_to_commit(observer, "b")
    assert early["reasons"][0] == "command_refused" and "early" in early["detail"]
    assert [each["outcome"] for each in observer.wait("decision", 2)] == ["bona_fide", "undetermined"]


def test_a_commit_that_cannot_be_recorded_opens_nothing(held, gate, observer):
    gate._outbox._limit = -10_000
    answer = answer_to_commit(observer)
    assert (answer["committed"], answer["withdrawn"], answer["reasons"]) == (False, True, ["storage_fault"])


@pytest.mark.parametrize(("who", "reasons"), [(1, []), (2, ["reference_mismatch"])])
def test_liveness_runs_before_the_document_comes_and_the_decision_holds_both_hashes(
    gate, begin, camera, observer, who, reasons
):
    begin(await_reference=True)
    camera.show(*passing(), Sight(frames=40, pulse=False))
    wait_for(camera.items.empty)
    assert is_open(gate)
    for _ in range(2):  # QoS 1 may repeat it
        observer.send("command", late("a", sent := document(who=who)))
    (decision,), _ = observer.wait("decision"), observer.wait("result")
    assert decision["reasons"] == reasons
    assert decision["reference_sha256"] == hashlib.sha256(base64.b64decode(sent["data"])).hexdigest()
    digests = [hashlib.sha256(base64.b64decode(each["jpeg"])).hexdigest() for each in observer.heard("portrait")]
    assert digests == ([] if reasons else [decision["portrait_sha256"]])


@pytest.mark.parametrize(
    ("awaits", "reference", "reason"),
    [
        (True, None, "reference_missing"),
        (True, {"format": "ply", "data": "AAAA"}, "reference_unreadable"),
        (True, {"format": "ply", "data": "*"}, "command_refused"),
        (False, document(), "command_refused"),
    ],
    ids=["never comes", "no face", "malformed", "not awaited"],
)
def test_no_pass_goes_out_with_its_document_unchecked(begin, camera, observer, awaits, reference, reason):
    begin(await_reference=awaits)
    if reference:
        observer.send("command", late("a", reference))
    else:
        camera.show(Sight(frames=601, apart_s=0.1, alive=True))
    assert observer.wait("result")[0]["reasons"][0] == reason


@pytest.mark.parametrize("terms", [{"hold_s": 31}, {"hold_s": -1}, {"await_reference": True, "reference": document()}])
def test_terms_that_cannot_be_met_are_refused(gate, observer, terms):
    observer.send("command", start(**terms))
    assert observer.wait("result")[0]["reasons"] == ["command_refused"]


def test_the_faces_of_those_who_fail_are_not_sent(serve, camera, observer):
    with serve(gate={"publish_portrait": True}):
        camera.show(*traveller(shape=SHEET), *lifeless())
        assert [each["portrait_sha256"] for each in observer.wait("decision", 2)] == [None, None]
    assert observer.heard("portrait") == []


@pytest.fixture
def patient_door(monkeypatch):
    monkeypatch.setattr(door_exchange, "COMMIT_WAIT_S", 60)


def test_the_python_door_reads_the_chip_meanwhile_holds_and_commits(gate, broker, camera, patient_door):
    def read_chip():
        wait_for(lambda: is_open(gate))
        camera.show(*passing())
        wait_for(camera.items.empty)
        return ReferenceScan(format="ply", data=b"{}")

    admission = Door(broker.config("door-07"), DEVICE).admit(read_chip, 60, hold_s=30)
    assert (admission.open, admission.portrait[:2], admission.result.committed) == (True, b"\xff\xd8", None)
    assert admission.commit().result.committed


@pytest.mark.parametrize("matches", [True, False])
def test_the_door_command_commits_only_if_the_check_likes_the_portrait(
    gate, broker, camera, observer, facegate, tmp_path, patient_door, matches
):
    credentials = broker.config("door-07").model_dump(mode="json", exclude_defaults=True)
    settings = "".join(f'{key} = "{value}"\n' for key, value in credentials.items())
    (config := tmp_path / "door.toml").write_text(
        f'device_id = "{DEVICE}"\n[broker]\n{settings}[gate]\ndeadline_s = 60'
    )
    (chip := tmp_path / "chip.ply").write_text("{}")
    check = sys.executable, "-c", f"import sys; assert (b'JFIF' in sys.stdin.buffer.read()) == {matches}"
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: wait_for(lambda: is_open(gate)) and camera.show(*passing()))
        options = "--config", config, "--reference", chip, "--await-reference", "--hold", 30
        done = facegate("door", *options, "--", *check, status=int(not matches))
    assert json.loads(done.stdout)["committed"] is (True if matches else None)
    observer.wait("alert", kind="pass_committed" if matches else "pass_withdrawn")


class SchemaDoor:
    """Knows docs/api/ and the rules of docs/integration.md, and nothing of facegate's code."""

    def __init__(self, subscriber):
        self._mqtt = subscriber
        self._schemas = {
            name: json.loads((ROOT / f"docs/api/{name}.json").read_text()) for name in ("command", "result")
        }

    def send(self, action, **fields):
        jsonschema.validate(command := {"action": action, "transaction": "t1", **fields}, self._schemas["command"])
        self._mqtt.send("command", command)

    def hear(self, wanted):
        result = wait_for(lambda: [each for each in self._mqtt.heard("result") if wanted(each)], 120)[0]
        jsonschema.validate(result, self._schemas["result"])
        return result

    def start(self):
        self.send("start", expires=(datetime.now(UTC) + timedelta(seconds=30)).isoformat(), hold_s=30)
        return self.hear(lambda result: result["transaction"] == "t1")["outcome"] == "bona_fide"

    def opens(self):
        self.send("commit")
        answer = self.hear(lambda result: result["committed"] is not None)
        return answer["committed"] and answer["source"] == "camera" and not answer["withdrawn"]


@pytest.mark.parametrize("swapped", [False, True])
def test_a_door_written_from_the_schemas_holds_for_10_s_and_opens_unless_another_has_come(
    broker, observer, bundle, tmp_path, swapped
):
    """The real gate under its defaults. The 10 s are the frames', so that a slow machine changes nothing."""

    def frames():
        first, second = takeovers.simulated_pair(1, seconds=14)
        for frame in takeovers.takeover(first, second if swapped else None, "darkness", seed=0, at_s=8):
            yield frame
        ten_s_later.append(True)
        for index in range(1, 10_000):
            yield replace(frame, time_s=frame.time_s + index / FPS)

    config, ten_s_later = configure(broker.config(), tmp_path, gate={"mode": "command", "deadline_s": 60}), []
    with (
        running(playing_service(config, bundle, Playing(frames(), kind="camera"))),
        Subscriber(broker) as subscriber,
        mock.patch.object(publisher, "lifetime", lambda _: timedelta(hours=1)),
    ):
        subscriber.wait("status")
        door = SchemaDoor(subscriber)
        assert door.start()
        wait_for(lambda: ten_s_later, 240)
        assert door.opens() != swapped
    (decision,) = history(tmp_path)
    assert decision["capture"]["seconds"] < 4
    assert (decision["committed"], decision["withdrawn_for"]) == ((False, "face_changed") if swapped else (True, None))
