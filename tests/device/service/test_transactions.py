"""Starts and cancels that are many, late, out of order or unfit, through a real broker."""

import json
import threading
import time

import pytest

from doubles.scripted import passing
from doubles.service import cancel, is_open, start, traveller
from facegate.messaging import inbox
from facegate.messaging.door import Door
from facegate.record.history import Search, find
from facegate.service.publisher import RECORDED_A_MINUTE
from rigs.brokers import DEVICE, wait_for


def answers(observer):
    return [(each["transaction"], *each["reasons"][:1]) for each in observer.heard("result")]


def burst(observer, commands):
    """Returns once the broker has them all."""
    sent = [observer.client.publish(f"facegate/{DEVICE}/command", json.dumps(each), qos=1) for each in commands]
    sent[-1].wait_for_publish(30)


def reached_the_gate(service, observer):
    """Returns once the gate has every command that was sent before."""
    observer.send("command", {"last": True})
    wait_for(lambda: "malformed" in service._client.inbox.last_refusal)


@pytest.mark.parametrize(
    ("command", "retain"),
    [(cancel("a"), False), (cancel("a"), True), (cancel("a") | {"schema": 2}, False)],
    ids=["sound", "retained", "malformed"],
)
def test_a_cancel_counts_amid_a_flood(commanded, camera, observer, command, retain):
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    burst(observer, [cancel(f"other-{number}") for number in range(20)])
    observer.send("command", command, retain=retain)
    observer.wait("result")
    camera.show(*traveller())
    wait_for(camera.items.empty)
    assert answers(observer) == [("a", "cancelled")]


def test_a_cancel_that_overtakes_its_start_counts(commanded, camera, observer):
    burst(observer, [cancel("a"), start("a")])
    assert observer.wait("decision")[0]["reasons"][0] == "cancelled"
    assert (answers(observer), is_open(commanded)) == ([("a", "cancelled")], False)


@pytest.mark.parametrize("command", ["cancel", "start"])
def test_a_command_that_arrives_while_the_deciding_frame_is_judged_stops_the_pass(
    commanded, camera, observer, command, monkeypatch
):
    def slow_step(frame, step=commanded.gate.step):
        if frame.sight.alive:
            judging.set()
            assert go_on.wait(30)
        return step(frame)

    monkeypatch.setattr(inbox, "REMEMBERED", 10, raising=False)
    judging, go_on, commanded.gate.step = threading.Event(), threading.Event(), slow_step
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    camera.show(*traveller())
    assert judging.wait(30)
    others = [cancel(f"other-{number}") for number in range(30)]
    burst(observer, [cancel("a") if command == "cancel" else start("b"), *others])
    reached_the_gate(commanded, observer)
    go_on.set()
    (result,) = observer.wait("result")
    assert (result["transaction"], result["outcome"], result["reasons"][0]) == ("a", "undetermined", "cancelled")


def test_a_transaction_does_not_outlive_the_connection_that_could_bring_its_cancel(commanded, camera, broker, observer):
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    broker.stop()
    wait_for(lambda: commanded._client.problem)
    camera.show(*traveller())
    wait_for(lambda: commanded.decisions)
    broker.start()
    (decision,) = observer.wait("decision")
    assert (decision["outcome"], decision["reasons"][0]) == ("undetermined", "connection_lost")


def test_in_a_flood_the_newest_start_wins_and_each_other_gets_one_answer(commanded, camera, observer):
    began, names = time.monotonic(), [f"t{number}" for number in range(200)]
    burst(observer, [start(name) for name in names])
    observer.wait("result", len(names) - 1)
    wait_for(lambda: is_open(commanded))
    camera.show(*traveller())
    assert observer.wait("result", outcome="bona_fide")[0]["transaction"] == names[-1]
    results = observer.wait("result", withdrawn=False)
    assert sorted(each["transaction"] for each in results) == sorted(names)
    assert {tuple(each["reasons"][:1]) for each in results[:-1]} == {("cancelled",), ("command_refused",)}
    assert commanded.decisions <= 10 * (time.monotonic() - began + 1)
    assert "too many" in observer.wait("alert", kind="command_refused")[0]["detail"]


def test_refusals_fill_no_outbox_and_answer_no_transaction_twice(serve, camera, observer, tmp_path):
    stale = [start(f"t{number}", lifetime_s=-1) for number in range(50)]
    with serve(gate={"mode": "command", "deadline_s": 60}) as service:
        observer.send("command", start("used"))
        wait_for(lambda: is_open(service))
        burst(observer, [start("used"), start("used", lifetime_s=-1), start("used", refrence=1), *stale])
        burst(observer, [start("t0"), start("t49")])
        wait_for(lambda: service._client.inbox.refused == 55)
        observer.wait("result", 50)
        assert is_open(service)
    recorded = [json.loads(row)["transaction"] for row in find(tmp_path / "state", Search())]
    assert recorded == [*(f"t{number}" for number in range(RECORDED_A_MINUTE)), "used"]
    with serve(gate={"mode": "command"}):
        fresh = [start(f"u{number}", lifetime_s=-1) for number in range(RECORDED_A_MINUTE + 1)]
        burst(observer, [stale[0], *fresh[:-1], start("used", lifetime_s=-1), start("t1"), fresh[-1]])
        observer.wait("result", transaction=fresh[-1]["transaction"])
    names = [name for name, _ in answers(observer)]
    assert len(names) == len(set(names)) == 51 + len(fresh)


def test_a_start_that_is_refused_leaves_a_pass_standing(commanded, camera, observer):
    observer.send("command", start("a"))
    wait_for(lambda: is_open(commanded))
    burst(observer, [start("a"), start("b", lifetime_s=-1)])
    observer.wait("result")
    camera.show(*passing())
    observer.wait("result", 2)
    assert answers(observer)[:2] == [("b", "command_refused"), ("a",)]


def test_unfit_commands_start_nothing_and_those_that_name_a_transaction_are_answered(serve, observer):
    scan = {"format": "ply", "data": "AAAA"}
    named = {
        "expired": start("a", lifetime_s=-1),
        "more than 60 s ahead": start("b", lifetime_s=3600),
        "expires: Field required": {"action": "start", "transaction": "c"},
        "timezone": start("d", expires="2999-01-01T00:00:00"),
        "refrence: Extra": start("e", refrence=scan),
        "reference.data": start("f", reference=scan | {"data": "*"}),
        "schema": start("g", schema=2),
        "far more fields": start("h", reference=[0] * 2000),
        "EOF": json.dumps(start("i")).encode()[:-5],
        "oversize": start("j", reference=scan | {"data": "A" * (22 << 20)}),
    }
    nameless = [("transaction", start("a\nb")), ("Invalid JSON", b"\xff\x00"), ("Invalid JSON", b"[" * 100_000)]
    observer.send("command", start("kept"), retain=True)
    with serve(gate={"mode": "command"}) as service:
        assert "retained" in observer.wait("alert")[0]["detail"]
        for count, (cause, command) in enumerate([*nameless, *named.items()], 2):
            observer.send("command", command)
            assert cause in observer.wait("alert", count)[-1]["detail"]
        results = observer.wait("result", 1 + len(named))
        assert (is_open(service), service.decisions) == (False, 0)
    assert answers(observer) == [(name, "command_refused") for name in ["kept", *"abcdefghij"]]
    assert all(cause in result["detail"] for cause, result in zip(["retained", *named], results, strict=True))


def test_a_free_running_gate_tells_the_door_why_it_ignores_a_start(serve, broker, observer):
    with serve():
        admission = Door(broker.config("door-07"), DEVICE).admit()
        assert 'set mode = "command"' in observer.wait("alert")[0]["detail"]
    assert not admission.open
    assert admission.cause.startswith("undetermined: command_refused (unwanted: this gate is free-running")
