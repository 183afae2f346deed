"""Whatever happens to the outbox, the running service says so, and delivers all that can be read."""

import contextlib
import os
import shutil
import sqlite3
from types import SimpleNamespace
from unittest import mock

import pytest

from doubles.record import Link, WallClock, facegate, fill, history, overwrite_page, page_of, sql, verify
from doubles.scripted import SHEET, scripted
from doubles.service import ScriptedCamera, is_open, lifeless, running, scripted_service, start, traveller
from facegate.config import BrokerConfig
from facegate.messaging import client
from facegate.record import outbox
from facegate.record.outbox import Backlog, read_backlog
from facegate.service import health, startup
from rigs.brokers import Mosquitto, Subscriber, configure, wait_for
from rigs.examples import decision, result, verdict


@pytest.fixture
def gate(open_broker, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "ROUND_S", 0.02)
    monkeypatch.setattr(client, "RETRY_S", (0.005, 0.01))
    monkeypatch.setattr("facegate.record.inspection.MIN_PAUSE_S", 0.02)
    monkeypatch.setattr("facegate.record.inspection.PAUSE_FACTOR", 2)
    camera, state = ScriptedCamera(), tmp_path / "state"

    @contextlib.contextmanager
    def serve(url=open_broker.url, **sections):
        config = configure(BrokerConfig(url=url), state, **sections)
        with running(scripted_service(config, camera)) as service:
            wait_for(lambda: service._client.connected or url != open_broker.url)
            yield service

    def decide(count=1):
        before = len(heard.heard("decision"))
        for _ in range(count):
            camera.show(*lifeless())
        return heard.wait("decision", before + count)[-1]

    with Subscriber(open_broker) as heard:
        yield SimpleNamespace(serve=serve, decide=decide, heard=heard, camera=camera, state=state)


@pytest.fixture
def waits_for_locks(monkeypatch):
    """For a test that writes to the running gate's outbox, and on a busy machine holds its lock for long."""
    monkeypatch.setattr("facegate.record.outbox_file.LOCK_WAIT_MS", 30_000)


def first_arrivals(gate):
    return list(dict.fromkeys(each["sequence"] for each in gate.heard.heard("decision")))


def drained(gate):
    wait_for(lambda: read_backlog(gate.state) == Backlog())


def test_a_damaged_page_is_a_fault_and_all_else_is_delivered(gate, tmp_path):
    fill(gate.state, *(stored := [decision(sequence) for sequence in range(1, 203)]))
    page = overwrite_page(gate.state, page_of(gate.state, stored[49].id))
    lost = [each.sequence for each in stored if each.id.encode() in page]
    (tmp_path / "gate.toml").write_text(f'state_dir = "{gate.state}"')
    tested = facegate("selftest", "--config", tmp_path / "gate.toml")
    assert (tested.exit_code, "outbox.sqlite is damaged" in tested.stderr) == (1, True)
    assert verify(gate.state)[0] == 1
    with gate.serve():
        alert = gate.heard.wait("alert", kind="record_lost")[0]
        assert f"{len(lost)} messages are lost (numbers {lost[0]} to {lost[-1]})" in alert["detail"]
        assert "is damaged" in gate.heard.wait("alert", kind="storage_fault", state="raised")[0]["detail"]
        gate.heard.wait("alert", kind="storage_fault", state="cleared")
        assert gate.decide()["sequence"] == 203
    assert first_arrivals(gate) == [sequence for sequence in range(1, 204) if sequence not in lost]
    assert b"\xa5" * 4096 in (gate.state / "outbox-damaged-1.sqlite").read_bytes()
    assert verify(gate.state) == (1, f"broken: messages {lost[0]} to {lost[-1]} are missing")
    assert facegate("outbox", "--state-dir", gate.state, "--repair").stdout.startswith("the outbox is sound")


def test_the_self_test_hashes_only_some_of_a_long_outbox(tmp_path, monkeypatch):
    fill(tmp_path, *map(decision, range(1, 21)))
    monkeypatch.setattr(startup, "MESSAGES_PER_INSPECTION", 5)
    with mock.patch("facegate.record.inspection.check_message") as check:
        assert "20 messages queued" in startup.check_outbox(tmp_path)
    assert check.call_count == 5


def test_damage_to_delivered_history_is_found_while_running_and_shows_in_health(gate, waits_for_locks):
    fill(gate.state, *(stored := [decision(sequence) for sequence in range(1, 41)]))
    page = page_of(gate.state, stored[20].id)
    with gate.serve():
        drained(gate)
        wait_for(lambda: sql(gate.state, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
        overwrite_page(gate.state, page)
        gate.heard.wait("alert", kind="record_lost")
        wait_for(
            lambda: any("damaged" in each["faults"].get("storage_fault", "") for each in gate.heard.heard("health"))
        )


def test_an_altered_decision_is_never_delivered(gate):
    fill(gate.state, decision(1), decision(2, verdict("attack")), decision(3))
    sql(gate.state, "UPDATE messages SET payload = CAST(replace(payload, 'attack', 'bona_fide') AS BLOB)")
    with gate.serve():
        assert "1 messages are lost (numbers 2)" in gate.heard.wait("alert", kind="record_lost")[0]["detail"]
    assert first_arrivals(gate) == [1, 3]


LOSSES = {
    "deleted": lambda state: [file.unlink() for file in state.glob("outbox.sqlite*")],
    "emptied": lambda state: [os.truncate(file, 0) for file in state.glob("outbox.sqlite*") if "shm" not in file.name],
    "rows deleted": lambda state: sql(state, "DELETE FROM messages"),
    "overwritten": lambda state: (state / "outbox.sqlite").write_bytes(b"damaged " * 1000),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_an_outbox_that_was_lost_between_runs_raises_an_alert(gate, loss):
    with gate.serve():
        before = gate.decide(2)
    LOSSES[loss](gate.state)
    with gate.serve():
        alert = gate.heard.wait("alert", kind="record_lost")[0]
        gate.heard.wait("alert", kind="storage_fault", state="cleared")
        after = gate.decide()
    assert "2 messages are lost (numbers 1 to 2)" in alert["detail"]
    if loss == "rows deleted":
        assert (after["epoch"], after["sequence"] > 2) == (before["epoch"], True)
    else:
        assert f"epoch {after['epoch']} follows {before['epoch']}, which had reached sequence 2" in alert["detail"]


@pytest.mark.parametrize("loss", ["deleted", "emptied", "rows deleted", "folder deleted"])
def test_an_outbox_that_is_lost_while_running_raises_an_alert(gate, waits_for_locks, loss):
    with gate.serve():
        before = gate.decide(2)
        LOSSES.get(loss, lambda state: shutil.rmtree(state, ignore_errors=True))(gate.state)
        alert = gate.heard.wait("alert", kind="record_lost")[0]
        gate.heard.wait("alert", kind="storage_fault", state="cleared")
        after = gate.decide()
    assert (after["epoch"], after["sequence"]) == (before["epoch"], 3) or after["epoch"] in alert["detail"]
    if loss == "deleted":  # the service still had it open
        assert [each["sequence"] for each in history(gate.state)] == [1, 2, 3]
        assert verify(gate.state)[0] == 0


def test_an_older_copy_of_the_outbox_uses_no_sequence_number_twice(gate):
    fill(gate.state, decision(1))
    older = (gate.state / "outbox.sqlite").read_bytes()
    fill(gate.state, decision(2))
    (gate.state / "outbox.sqlite").write_bytes(older)
    with gate.serve():
        detail = gate.heard.wait("alert", kind="record_lost")[0]["detail"]
        gate.heard.wait("alert", kind="storage_fault", state="cleared")
        assert f"epoch {gate.decide()['epoch']} follows" in detail
    assert "ends at message 1, though it had reached 2" in detail


@pytest.mark.parametrize("failure", ["at each decision", "after so many bytes"])
def test_a_failing_link_sets_nothing_aside_and_keeps_the_order(gate, open_broker, failure):
    fill(gate.state, *[decision(sequence) for sequence in range(1, 13)])

    def breaks(data, sent):
        seen = b"/decision" in data and (failure == "at each decision" or b'"sequence":1,' not in data or sent > 3000)
        return seen and link.resets < 30

    with Link(open_broker, breaks) as link, gate.serve(link.url):
        gate.heard.wait("decision", sequence=12)
        drained(gate)
    assert link.resets == 30
    assert first_arrivals(gate) == list(range(1, 13))


def test_a_first_message_that_the_broker_only_hangs_up_on_is_set_aside(gate, tmp_path):
    fill(gate.state, decision(1, transaction="x" * 5000), decision(2), decision(3))
    with Mosquitto(tmp_path / "strict", extra="max_packet_size 3000") as broker, Subscriber(broker) as heard:
        with running(scripted_service(configure(broker.config(protocol="3.1.1"), gate.state), gate.camera)):
            assert "hung up on this one" in heard.wait("alert", kind="message_set_aside")[0]["detail"]
            heard.wait("decision", sequence=3)
        assert read_backlog(gate.state).set_aside == 1


def test_a_clock_that_jumps_neither_erases_nor_reorders_history(gate, monkeypatch):
    clock = WallClock(monkeypatch.setattr)
    monkeypatch.setattr("facegate.record.outbox.PRUNE_EVERY_S", 0)
    for offset_days in (0, 40, -400, 4000):
        with gate.serve():
            gate.decide()
            clock.offset_s = offset_days * 86_400
            gate.decide()
            drained(gate)
            pruned_at = sql(gate.state, "SELECT running_s FROM chain")
            wait_for(lambda: sql(gate.state, "SELECT running_s FROM chain") != pruned_at)  # noqa: B023
    assert [each["sequence"] for each in history(gate.state)] == list(range(1, 9))
    assert verify(gate.state)[0] == 0


def test_history_is_kept_for_its_period_and_the_undelivered_for_ever(gate, waits_for_locks, monkeypatch):
    monkeypatch.setattr("facegate.record.outbox.PRUNE_EVERY_S", 0)

    def run_for(days):
        wait_for(lambda: sql(gate.state, "SELECT 1 FROM ages JOIN chain USING (head)"))
        sql(gate.state, "UPDATE chain SET running_s = running_s + ?", days * 86_400)

    fill(gate.state, decision(1))
    sql(gate.state, "UPDATE messages SET state = 'set_aside'")
    with gate.serve():
        gate.camera.show(*traveller(shape=SHEET))
        gate.heard.wait("alert")
        run_for(2)
        gate.decide()
        run_for(29)
        wait_for(lambda: [each["chain"]["number"] for each in history(gate.state, "--all")] == [1, 4])
    assert verify(gate.state)[0] == 0


@contextlib.contextmanager
def locked(state):
    with contextlib.closing(sqlite3.connect(state / "outbox.sqlite", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def full_disk(_state):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outbox, "MIN_FREE_BYTES", 1 << 60)
        yield


@pytest.mark.parametrize("trouble", [full_disk, locked])
def test_a_start_has_one_result_through_a_storage_fault_and_a_restart(gate, trouble):
    with contextlib.ExitStack() as outlasting, gate.serve(gate={"mode": "command"}) as service:
        gate.heard.send("command", start("once"))
        wait_for(lambda: is_open(service))
        outlasting.enter_context(trouble(gate.state))
        gate.camera.show(*traveller())
        assert gate.heard.wait("result")[0]["reasons"] == ["storage_fault"]
    with gate.serve(gate={"mode": "command"}):
        for transaction in ("once", "next"):
            gate.heard.send("command", start(transaction))
        gate.heard.send("command", {"action": "cancel", "transaction": "next"})
        gate.heard.wait("result", transaction="next")
    assert [each["transaction"] for each in gate.heard.heard("result")] == ["once", "next"]


def test_a_locked_outbox_is_waited_for_once_and_within_the_margin_of_a_deadline(gate):
    service = scripted_service(configure(BrokerConfig(url="mqtt://127.0.0.1:1"), gate.state), gate.camera)
    log, waits_ms = service._decision_log, []
    log.check_storage()
    service._outbox._file._database.set_trace_callback(
        lambda line: "busy_timeout" in line and waits_ms.append(int(line.split("=")[1]))
    )
    with contextlib.closing(service._outbox), scripted(), locked(gate.state):
        log.open_transaction("a")
        log.check_storage()
        assert log.record(service.gate.refusal("cancelled"), "a", 1).reasons == ("cancelled", "storage_fault")
    assert (len(waits_ms) > 3, sum(waits_ms)) == (True, 50)


def test_a_withdrawal_outlasts_a_storage_fault_and_a_restart(gate):
    fill(gate.state, passed := decision())
    with contextlib.ExitStack() as outlasting, gate.serve() as service:
        drained(gate)
        outlasting.enter_context(locked(gate.state))
        service._decision_log.withdrawn(result("a", id=passed.id), "face_lost")
    assert [each["withdrawn"] for each in history(gate.state)] == [True]
    with gate.serve():
        wait_for(lambda: history(gate.state, "--alerts", "--id", passed.id))
    assert [each["withdrawn_for"] for each in history(gate.state, "--outcome", "withdrawn")] == ["face_lost"]
    assert verify(gate.state)[0] == 0


def test_what_the_broker_heard_verifies_against_the_head_in_health(gate, tmp_path, monkeypatch):
    monkeypatch.setattr(health, "HEALTH_EVERY_S", 0.05)
    with gate.serve():
        gate.camera.show(*traveller(shape=SHEET))
        gate.heard.wait("alert")
        last = gate.decide()["chain"]
        gate.heard.wait("health", chain_head=(head := f"{last['number']}:{last['hash']}"))
    messages = [each for each in gate.heard.messages if each.topic.endswith(("/decision", "/alert"))]
    lines = [f"{each.topic} {each.payload.decode()}\n" for each in messages]
    (file := tmp_path / "heard").write_text("".join(lines[::-1] + lines))
    assert verify(gate.state, file, "--head", head)[0] == 0
    file.write_text("".join(lines[:2]))
    assert verify(gate.state, file, "--head", head) == (1, "broken: message 3 is missing at the end")
