"""What a subscriber of a real broker hears from the service."""

import base64
import contextlib
import json
import math
import socket
import threading
import time
from datetime import datetime, timedelta
from unittest import mock

import cv2
import jsonschema
import numpy as np
import pytest

from doubles.scripted import FACE, NOBODY, SHEET, Sight, passing
from doubles.service import PATIENCE_S, document, is_open, lifeless, start, traveller
from facegate.record.history import Search, find
from facegate.sensors.capture import QUEUE_FRAMES, SensorFault
from facegate.service import health, loop
from facegate.site.drift import Drift
from facegate.site.profile import Profile, SiteThresholds
from rigs.brokers import ROOT, wait_for

PROMPT_FIELDS = {"schema", "guidance", "direction", "face", "progress"}


def test_every_topic_carries_what_its_published_schema_says(serve, camera, observer):
    with serve(gate={"publish_portrait": True}):
        camera.show(*traveller(shape=SHEET), *traveller())
        (result, passed), (decision, _) = (observer.wait(name, 2) for name in ("result", "decision"))
        (alert,) = observer.wait("alert")
    wait_for(lambda: observer.heard("status") == ["online", "stopped"])
    for name in ("result", "decision", "alert", "guidance", "portrait", "status", "health"):
        for message in observer.wait(name):
            jsonschema.validate(message, json.loads((ROOT / f"docs/api/{name}.json").read_text()))
    assert all(result[key] == decision[key] for key in ("id", "sequence", "time", "outcome", "reasons", "pad"))
    assert datetime.fromisoformat(result["expires"]) - datetime.fromisoformat(result["time"]) == timedelta(seconds=2)
    assert (alert["kind"], alert["decision"]) == ("attack", decision["id"])
    (portrait,) = observer.heard("portrait")
    picture = cv2.imdecode(
        np.frombuffer(base64.b64decode(portrait["jpeg"], validate=True), np.uint8), cv2.IMREAD_COLOR_RGB
    )
    assert (portrait["id"], picture.mean(axis=(0, 1))) == (passed["id"], pytest.approx([200, 120, 90], abs=3))
    assert portrait["quality"]["inter_eye_distance"]["native"] == 63
    assert {key for prompt in observer.heard("guidance") for key in prompt} == PROMPT_FIELDS


def test_no_portrait_is_sent_by_default(serve, camera, observer):
    with serve():
        camera.show(*traveller())
        observer.wait("decision")
    assert observer.heard("portrait") == []


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        (NOBODY, "face_lost"),
        (Sight(2), "face_changed"),
        (Sight(crowded=True), "second_face"),
        (Sight(flaws=("bad_exposure",)), "bad_exposure"),
        (Sight(frames=60, strained=True), "face_changed"),
        (SensorFault("unplugged"), "sensor_fault"),
        (None, "sensor_fault"),
        (Sight(breaks="tracker"), "internal_fault"),
    ],
    ids=["leaves", "swapped", "joined", "dimmed", "masked", "unplugged", "stalls", "crashes"],
)
def test_a_pass_is_withdrawn_when_it_may_no_longer_be_about_who_stands_there(serve, camera, observer, then, reason):
    with serve(limits={"BLIND_S": loop.BLIND_S} if then is None else {}):
        camera.show(*passing(), Sight(1), then)
        passed, withdrawal = observer.wait("result", 2)[:2]
    assert (passed["outcome"], passed["withdrawn"]) == ("bona_fide", False)
    assert withdrawal == passed | {"outcome": "undetermined", "withdrawn": True, "reasons": [reason]}


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (SensorFault("no camera"), "sensor_fault"),
        (SensorFault("another camera's", wrong_profile=True), "calibration_fault"),
        (Sight(breaks="tracker"), "internal_fault"),
        (Sight(frames=75, alive=True, live=math.nan), "internal_fault"),
        (Sight(frames=75, alive=True, breaks="morph"), "internal_fault"),
    ],
)
def test_a_fault_ends_the_presentation_and_is_raised_and_cleared_once(serve, camera, observer, fault, kind):
    with serve():
        camera.show(Sight(depth=False), fault, fault, fault, None)  # no frame follows, so the fault stands
        assert list(observer.wait("health", state="fault")[0]["faults"]) == [kind]
        camera.show(NOBODY)
        observer.wait("alert", state="cleared")
        camera.show(*traveller())
        decisions = observer.wait("decision", 2)
    assert [(each["outcome"], *each["reasons"][:1]) for each in decisions] == [("undetermined", kind), ("bona_fide",)]
    assert [(alert["kind"], alert["state"]) for alert in observer.heard("alert")[:2]] == [
        (kind, "raised"),
        (kind, "cleared"),
    ]


@pytest.mark.parametrize("frames_before", [0, 1, QUEUE_FRAMES])
def test_no_frame_that_waited_out_a_stall_gives_a_pass(serve, camera, observer, frames_before):
    frames = [Sight(frames=74), *(Sight() for _ in range(frames_before)), Sight(alive=True)]
    with serve(limits={"STALE_S": 0.2}) as service:
        step = service.gate.step
        service.gate.step = lambda frame: time.sleep(0.3 * (frame.sight is frames[1])) or step(frame)
        camera.show(*frames)
        (result,) = observer.wait("result", withdrawn=False)
        assert (result["outcome"], result["reasons"]) == ("undetermined", ["sensor_fault"])
        loop.STALE_S = PATIENCE_S
        camera.show(*[NOBODY] * loop.WAITING_FRAMES, *traveller())
        observer.wait("result", outcome="bona_fide")


def test_a_deciding_frame_that_is_slow_to_score_does_not_withdraw_its_own_pass(serve, camera, observer, monkeypatch):
    (first, deciding), lead_s = passing(), [0]
    monkeypatch.setattr(loop, "time", mock.Mock(sleep=time.sleep, monotonic=lambda: time.monotonic() + lead_s[0]))
    with serve(limits={"BLIND_S": 100}) as service:
        step = service.gate.step

        def slowly(frame):
            lead_s[0] += 200 * (frame.sight is deciding)
            return step(frame)

        service.gate.step = slowly
        camera.show(first, deciding, Sight(1), NOBODY)
        passed, withdrawal = observer.wait("result", 2)[:2]
    assert (passed["outcome"], withdrawal["reasons"]) == ("bona_fide", ["face_lost"])


def test_morphs_repeated_failures_and_drift_raise_alerts(commanded, camera, observer):
    for count, (held, shown) in enumerate([({}, {"live": 0.8}), ({"score": 0.9}, {}), *[({"who": 2}, {})] * 2], 1):
        observer.send("command", start(reference=document(**held)))
        wait_for(lambda: is_open(commanded) and not commanded._transactions._reading)
        camera.show(*traveller(**shown))
        decisions = observer.wait("decision", count)
    drifts = [Drift("blur", "clean the lens")]
    commanded._drift.update = lambda frame, occupied: [drifts.pop()] if drifts else []
    assert decisions[0]["outcome"] == "bona_fide"
    assert [(alert["kind"], alert["decision"]) for alert in observer.wait("alert", 7)] == [
        ("live_morph", decisions[0]["id"]),
        ("pass_withdrawn", decisions[0]["id"]),
        ("morph_suspected", decisions[1]["id"]),
        ("reference_mismatch", decisions[2]["id"]),
        ("reference_mismatch", decisions[3]["id"]),
        ("repeated_failures", decisions[3]["id"]),
        ("calibration_drift", None),
    ]


@pytest.mark.parametrize(("shape", "expected"), [(SHEET, ["attack", "flat_face"]), (FACE, ["undetermined"])])
def test_an_error_after_the_deciding_frame_loses_no_verdict_and_passes_nobody(
    commanded, camera, observer, shape, expected
):
    commanded._drift.update = lambda frame, occupied: (
        [1 / 0] if commanded.gate.transaction and not is_open(commanded) else []
    )
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    camera.show(*traveller(shape=shape))
    (result,) = observer.wait("result")
    assert [result["transaction"], result["outcome"], *result["reasons"]] == ["a", *expected, "internal_fault"]
    assert observer.wait("decision")[0]["id"] == result["id"]


@pytest.mark.parametrize(("bundle", "threshold", "alerts"), [("9f2c", 0.6, []), ("older", 0.5, ["profile_ignored"])])
def test_site_thresholds_apply_only_to_their_own_bundle(serve, tmp_path, bundle, threshold, alerts):
    site = SiteThresholds(bundle_id=bundle, reflectance=0.6, morph=0.6, false_alarm_rate=0.01, visitors=300)
    with serve(Profile(serial="1", thresholds=site)) as service:
        assert service.gate.policy.reflectance_threshold == threshold
    assert [json.loads(alert)["kind"] for alert in find(tmp_path / "state", Search(("alert",)))] == alerts


def test_the_camera_rests_when_nobody_is_there_and_holds_its_exposure_while_judging(serve, camera):
    with serve():
        wait_for(lambda: (camera.resting, camera.held) == (True, False))
        camera.show(Sight())
        wait_for(lambda: (camera.resting, camera.held) == (False, True))
        camera.show(*passing())
        wait_for(lambda: (camera.resting, camera.held) == (False, False))


def test_the_watchdog_is_fed_only_while_both_threads_make_progress(serve, camera, tmp_path, monkeypatch):
    def told():
        states = []
        with contextlib.suppress(BlockingIOError):
            while True:
                states.append(systemd.recv(4096, socket.MSG_DONTWAIT).decode())
        return states

    def pass_turns():
        """The loop takes one item a turn, so by the last it has begun a round of its health checks."""
        for _ in range(3):
            time.sleep(health.ROUND_S)
            camera.show(None)
            wait_for(camera.items.empty)

    def hang(timeout_s):
        hanging.set()
        go_on.wait(60)

    hanging, go_on = threading.Event(), threading.Event()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{tmp_path}"[:100])
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{tmp_path}"[:100])
        with serve():
            assert told()[0] == "READY=1"
            wait_for(lambda: "WATCHDOG=1" in told())
            with mock.patch.object(camera, "read", hang):
                assert hanging.wait(30)
                told()
                time.sleep(4 * health.ROUND_S)
                assert "WATCHDOG=1" not in told()
            go_on.set()
            wait_for(lambda: "WATCHDOG=1" in told())
            monkeypatch.setattr(health, "NETWORK_STUCK_S", -60)
            pass_turns()
            told()
            pass_turns()
            assert "WATCHDOG=1" not in told()


def test_the_network_thread_outlives_its_own_bug(serve, camera, observer):
    with serve() as service:
        service._client._sender.refusals = None
        wait_for(lambda: "network thread failed" in (service._client.problem or ""))
        service._client._sender.refusals = {}
        camera.show(*traveller())
        observer.wait("decision")


def test_a_result_is_never_sent_late_but_its_decision_is(serve, camera, broker, observer):
    with serve() as service:
        broker.stop()
        wait_for(lambda: service._client.problem)
        camera.show(*traveller())
        wait_for(lambda: service.decisions)
        broker.start()
        observer.wait("decision")
        camera.show(NOBODY)
    assert [result for result in observer.heard("result") if not result["withdrawn"]] == []


def test_at_the_outboxs_limit_nobody_passes_until_it_drains(serve, camera, broker, observer):
    broker.forbid("decision")
    with serve(storage={"outbox_limit": 2}):
        camera.show(*lifeless(), *lifeless(), *traveller())  # a pass would add its withdrawal to the outbox
        refused = observer.wait("result", withdrawn=False, count=3)[2]
        assert (refused["outcome"], refused["reasons"], refused["sequence"]) == (
            "undetermined",
            ["storage_fault"],
            None,
        )
        observer.wait("alert", kind="storage_fault", state="raised")
        wait_for(lambda: any("Not authorized" in (each["broker_problem"] or "") for each in observer.heard("health")))
        broker.forbid()
        assert "1 results" in observer.wait("alert", state="cleared")[0]["detail"]
        camera.show(*traveller())
        decisions = observer.wait("decision", 3)
    assert [(each["sequence"], each["outcome"]) for each in decisions] == [
        (1, "undetermined"),
        (2, "undetermined"),
        (3, "bona_fide"),
    ]


def test_nothing_is_judged_without_a_transaction_and_each_gets_one_result(commanded, camera, observer):
    camera.show(*traveller())
    wait_for(camera.items.empty)
    for transaction in ("replaced", "cancelled"):
        observer.send("command", start(transaction))
    observer.send("command", {"action": "cancel", "transaction": "another"})
    observer.send("command", {"action": "cancel", "transaction": "cancelled"})
    observer.wait("result", 2)
    observer.send("command", start("passed"))
    wait_for(lambda: is_open(commanded))
    camera.show(*traveller(), NOBODY, *traveller())
    results = observer.wait("result", 4)
    assert [(each["transaction"], each["reasons"][:1], each["withdrawn"]) for each in results] == [
        ("replaced", ["cancelled"], False),
        ("cancelled", ["cancelled"], False),
        ("passed", [], False),
        ("passed", ["face_lost"], True),
    ]
    assert [each["transaction"] for each in observer.wait("decision", 3)] == ["replaced", "cancelled", "passed"]


@pytest.mark.parametrize("command", [{"action": "cancel", "transaction": "a"}, start("b", lifetime_s=0)])
def test_a_cancel_or_the_next_start_withdraws_a_pass(commanded, camera, observer, command):
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    camera.show(*traveller())
    observer.wait("result")
    observer.send("command", start("b") if command["action"] == "start" else command)
    assert observer.wait("result", withdrawn=True)[0]["reasons"] == ["cancelled"]


def test_stepping_away_and_back_counts_as_failed_tries_even_before_a_pass(commanded, camera, observer):
    observer.send("command", start())
    wait_for(lambda: is_open(commanded))
    camera.show(*[Sight(), NOBODY] * 3, *traveller())
    assert observer.wait("alert", kind="repeated_failures")[0]["decision"] == observer.wait("result")[0]["id"]


def test_a_camera_that_gives_nothing_still_gets_its_result_at_the_deadline(serve, camera, observer):
    with serve(limits={"BLIND_S": loop.BLIND_S}, gate={"mode": "command", "deadline_s": 3}):
        camera.show(None)
        observer.send("command", command := start(lifetime_s=20))
        (result,) = observer.wait("result")
    sent = datetime.fromisoformat(command["expires"]) - timedelta(seconds=20)
    assert 2.7 < (datetime.fromisoformat(result["time"]) - sent).total_seconds() < 9  # not the default deadline
    assert (result["outcome"], result["reasons"]) == ("undetermined", ["sensor_fault"])


def test_a_transaction_during_a_fault_or_a_stop_is_answered_at_once(serve, camera, observer):
    with serve(gate={"mode": "command"}) as service:
        camera.show(SensorFault("no camera"))
        observer.wait("alert")
        observer.send("command", start("faulty"))
        observer.wait("result")
        camera.show(NOBODY)
        observer.wait("alert", state="cleared")
        observer.send("command", start("stopped"))
        wait_for(lambda: is_open(service))
    assert [result["reasons"][:1] for result in observer.wait("result", 2)] == [["sensor_fault"], ["service_stopped"]]


def test_a_transaction_that_a_crash_left_open_is_closed_and_cannot_be_repeated(serve, observer, tmp_path):
    (tmp_path / "state").mkdir()
    with contextlib.closing(loop.Outbox(tmp_path / "state", 10)) as outbox:
        outbox.open_transaction("interrupted")
    for run in (1, 2):
        with serve(gate={"mode": "command"}):
            observer.send("command", start("interrupted"))
            assert "repeated" in observer.wait("alert", run)[-1]["detail"]
    assert [(each["transaction"], each["reasons"]) for each in observer.heard("decision")] == [
        ("interrupted", ["service_stopped"])
    ]
