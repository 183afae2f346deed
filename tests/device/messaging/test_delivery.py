"""No decision is lost or reordered, whatever happens to the broker, the disk or the service."""

import contextlib
import json
import os
import random
import re
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from doubles.record import Link, decided, facegate, fill, history, overwrite_page, sql
from doubles.service import ScriptedCamera, running, scripted_service, traveller
from facegate.files import write_atomically
from facegate.messaging import client, outbox_sender
from facegate.messaging.gate_client import GateClient
from facegate.record.history import Search, find
from facegate.record.outbox import Backlog, Outbox, read_backlog
from facegate.service import health
from rigs.brokers import ROOT, Mosquitto, Subscriber, configure, wait_for
from rigs.examples import decision

WITH_RIGS = os.environ | {"PYTHONPATH": f"{ROOT}/testing:{os.environ.get('PYTHONPATH', '')}"}


def damage_a_recent_page(state_dir, chance):
    """Returns the chain numbers of the messages that were on it."""
    sql(state_dir, "PRAGMA wal_checkpoint(TRUNCATE)")
    pages = sql(state_dir, "SELECT pageno FROM dbstat WHERE name = 'messages' AND pagetype = 'leaf' ORDER BY path")
    stored = sql(state_dir, "SELECT number, payload FROM messages ORDER BY number DESC LIMIT 200")
    held = overwrite_page(state_dir, chance.choice(pages[-12:-3])[0])
    return {number for number, payload in stored if payload in held}


@pytest.mark.parametrize(("total", "kills"), [(600, 4), pytest.param(10_000, 20, marks=pytest.mark.soak)])
def test_all_that_is_readable_arrives_in_order_through_every_trouble(broker, observer, tmp_path, total, kills):
    link, chance, state, destroyed = Link(broker), random.Random(total), tmp_path / "state", set()
    config = configure(broker.config(keepalive_s=1).model_copy(update={"url": link.url}), state)
    (tmp_path / "config.json").write_text(config.model_dump_json())
    command = [sys.executable, "-m", "doubles.busy_gate", tmp_path / "config.json", tmp_path / "goal"]
    log = (tmp_path / "log").open("w")

    def launch():
        return subprocess.Popen(command, env=WITH_RIGS, stderr=log)

    def decide(more):
        goal = min(decided(state) + more, total)
        write_atomically(tmp_path / "goal", b"%d" % min(goal + 5, total))  # so that it is still busy when troubled
        wait_for(lambda: decided(state) >= goal, 120)

    def reset_link(share):
        link.breaks = lambda data, sent: sent > 6000 and link_chance.random() < share

    def alerts(kind):
        return list({each["id"]: each for each in observer.heard("alert") if each["kind"] == kind}.values())

    link_chance = random.Random(0)
    decide(0)
    troubles = [
        (lambda: broker.forbid("decision"), broker.forbid),
        (broker.stop, broker.start),
        (broker.freeze, broker.thaw),
        (lambda: reset_link(0.3), lambda: reset_link(0)),
    ]
    gate, share, damaged = launch(), total // kills, 0
    try:
        for round_ in range(kills):
            begin, end = troubles[round_ % 4]
            decide(chance.randint(share // 8, share // 4))
            gate.send_signal(signal.SIGUSR1)
            begin()
            decide(share // 2)
            if chance.random() < 0.5:  # the kill falls either in the trouble or in the recovery from it
                end()
                end = None
                decide(chance.randint(1, share // 5))
            time.sleep(chance.uniform(0, 0.02))
            assert gate.poll() is None
            gate.kill()
            gate.wait()
            if round_ % 3 == 0:
                destroyed, damaged = destroyed | damage_a_recent_page(state, chance), damaged + 1
            gate = launch()
            if end:
                end()
            wait_for(lambda: len(alerts("record_lost")) == damaged or time.sleep(0.2), 120)  # noqa: B023
        decide(total)
        wait_for(lambda: read_backlog(state) == Backlog(), 120)
        stored = history(state, "--all")
        wait_for(lambda: time.sleep(0.2) or stored[-1]["id"].encode() in b"".join(m.payload for m in observer.messages))
    finally:
        gate.kill()
        gate.wait()
        log.close()
        link.__exit__()
    heard = observer.heard("decision")
    sequences = list(dict.fromkeys(each["sequence"] for each in heard))
    numbers = {each["chain"]["number"] for each in heard + observer.heard("alert") if "chain" in each}
    every = set(range(1, stored[-1]["chain"]["number"] + 1))
    spans = re.findall(r"numbers (\d+)(?: to (\d+))?", " ".join(each["detail"] for each in alerts("record_lost")))
    print(
        f"{len(sequences)} of {total} decisions, {len(heard) - len(sequences)} duplicates, {len(every)} messages; "
        f"{kills} kills, {link.resets} resets, {len(alerts('clock_jump'))} jumps alerted; {damaged} damaged pages "
        f"held {len(destroyed)} messages, of which {len(every - numbers)} never arrived"
    )
    assert (sequences, sequences[-1]) == (sorted(sequences), total)
    assert every - numbers <= destroyed
    assert every - {each["chain"]["number"] for each in stored} == destroyed
    assert {number for first, last in spans for number in range(int(first), int(last or first) + 1)} == destroyed
    assert len({each["epoch"] for each in heard}) == 1
    assert alerts("message_set_aside") == []
    assert "offline" in observer.heard("status")
    assert "Not authorized" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("limit", ["max_packet_size 2000", "message_size_limit 2000"])
def test_a_message_too_large_for_the_broker_is_set_aside_and_can_be_retried(tmp_path, limit, monkeypatch):
    monkeypatch.setattr(client, "RETRY_S", (0.01, 0.05))
    state = tmp_path / "state"
    fill(state, decision(1), large := decision(2, transaction="x" * 3000), decision(3))
    for settings, sequences in [(limit, [1, 3]), ("", [2])]:
        with Mosquitto(tmp_path / "broker", extra=settings) as broker, Subscriber(broker) as subscriber:
            with running(scripted_service(configure(broker.config(), state), ScriptedCamera())):
                subscriber.wait("decision", sequence=sequences[-1])
                assert list(dict.fromkeys(each["sequence"] for each in subscriber.heard("decision"))) == sequences
                if settings:
                    assert large.id in subscriber.wait("alert", kind="message_set_aside")[0]["detail"]
            assert read_backlog(state) == Backlog(set_aside=len(sequences) - 1)
            assert "0 set aside" in facegate("outbox", "--state-dir", state, "--retry").output


def test_a_frozen_broker_sets_nothing_aside(open_broker, tmp_path, monkeypatch):
    monkeypatch.setattr(outbox_sender, "TRIALS", 0)
    config = configure(open_broker.config(keepalive_s=1), tmp_path / "state")
    with contextlib.closing(Outbox(config.state_dir, 10)) as outbox, Subscriber(open_broker) as subscriber:
        client = GateClient(config, outbox)
        with client:
            client.tried.wait()
            open_broker.freeze()
            outbox.add(decision())
            wait_for(lambda: client.problem)
            open_broker.thaw()
            wait_for(lambda: outbox.backlog() == Backlog())
        assert subscriber.wait("decision")[0]["sequence"] == 1


def test_refused_alerts_hold_up_no_decision(broker, observer, tmp_path):
    broker.forbid("alert")
    camera = ScriptedCamera()
    with running(scripted_service(configure(broker.config(), tmp_path / "state"), camera)) as service:
        service._decision_log.alert("attack", "first in the outbox")
        camera.show(*traveller())
        observer.wait("decision")
        broker.forbid()
        observer.wait("alert")


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("from_the_start", [False, True])
def test_on_a_full_disk_nobody_passes_and_all_is_well_afterwards(
    broker, observer, small_disk, monkeypatch, from_the_start
):
    def fill_disk():
        with contextlib.suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as file:
            while file.write(bytes(4096)):
                pass

    monkeypatch.setattr(health, "ROUND_S", 0.05)
    camera, config = ScriptedCamera(), configure(broker.config(), small_disk / "state")
    fill(config.state_dir, decision(1))
    broker.forbid("decision")
    if from_the_start:
        fill_disk()
    with running(scripted_service(config, camera)):
        observer.wait("health")
        fill_disk()
        observer.wait("health", state="fault")
        camera.show(*traveller())
        assert [(each["outcome"], each["reasons"]) for each in observer.wait("result")] == [
            ("undetermined", ["storage_fault"])
        ]
        broker.forbid()
        if not from_the_start:
            observer.wait("decision")
        (small_disk / "ballast").unlink()
        observer.wait("alert", kind="storage_fault", state="cleared")
        camera.show(*traveller())
        assert [each["sequence"] for each in observer.wait("decision", 2)] == [1, 2]
        wait_for(lambda: read_backlog(config.state_dir) == Backlog())
    assert [json.loads(row)["state"] for row in find(config.state_dir, Search(("alert",)))][:2] == [
        "raised",
        "cleared",
    ]


def test_a_decision_is_synced_to_disk_before_it_is_returned(tmp_path):
    script = (
        "import os, sys, pathlib; from facegate.record.outbox import Outbox; from rigs.examples import decision;"
        "box = Outbox(pathlib.Path(sys.argv[1]), 9); box.add(decision(1)); box.mark_delivered('decision', 1);"
        "os.getppid(); box.add(decision(2)); os.getppid(); os._exit(0)"
    )
    trace = ["strace", "-e", "trace=fsync,fdatasync,getppid", sys.executable, "-c", script, tmp_path]
    calls = subprocess.run(trace, capture_output=True, text=True, env=WITH_RIGS)
    assert "sync(" in calls.stderr.split("getppid")[-2]


def test_history_exports_a_period_as_it_was_published(tmp_path):
    days = [decision(day).model_copy(update={"time": decision().time.replace(2026, 3, day, 12)}) for day in (1, 2, 3)]
    fill(tmp_path, *days)
    exported = facegate(
        "history", "--state-dir", tmp_path, "--since", "2026-03-02", "--until", "2026-03-03T12:00+02:00"
    )
    assert exported.stdout.startswith(days[1].model_dump_json()[:-1] + ',"chain":{"number":2,')
    assert exported.stdout.count("\n") == 1
    assert facegate("history", "--state-dir", tmp_path, "--since", "01/02/2026").exit_code == 2
    assert "holds no history" in facegate("history", "--state-dir", tmp_path / "absent").stderr


def test_an_outbox_of_a_newer_format_is_refused_untouched(tmp_path):
    fill(tmp_path, decision())
    with contextlib.closing(sqlite3.connect(tmp_path / "outbox.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    before = (tmp_path / "outbox.sqlite").read_bytes()
    for command in (["history"], ["outbox"], ["selftest"]):
        (tmp_path / "config").write_text(f'state_dir = "{tmp_path}"')
        refused = facegate(*command, "--config", tmp_path / "config")
        assert (refused.exit_code, "has format 3" in refused.stderr) == (2, True)
    assert (tmp_path / "outbox.sqlite").read_bytes() == before
