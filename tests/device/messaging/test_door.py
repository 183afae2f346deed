"""The door client against a real broker, with the test playing the gate."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from doubles.service import settable_clock, start
from facegate.decision.verdict import Reason
from facegate.messaging import door_exchange
from facegate.messaging.door import Door, read_scan
from facegate.messaging.inbox import parse_command
from facegate.messaging.messages import MAX_SCAN_BYTES, Portrait, Start
from facegate.record.alerts import encode, now
from facegate_models.errors import InputError
from rigs.brokers import DEVICE, wait_for
from rigs.examples import result


@pytest.fixture
def ask(broker, observer):
    """Starts a transaction, and gives its id and the door's coming answer."""
    with ThreadPoolExecutor() as pool:

        def start(timeout_s=20.0, **terms):
            before = len([command for command in observer.heard("command") if command["action"] == "start"])
            answer = pool.submit(Door(broker.config("door-07"), DEVICE).admit, timeout_s=timeout_s, **terms)
            return observer.wait("command", before + 1, action="start")[-1]["transaction"], answer

        yield start


def test_a_fresh_pass_opens_and_brings_its_portrait(ask, observer):
    transaction, answer = ask()
    passed = result(transaction)
    observer.send("portrait", encode(Portrait(id=passed.id, transaction=transaction, jpeg=b"\xff\xd8\xff")))
    observer.send("result", b"not JSON")
    observer.send("result", encode(passed))
    admission = answer.result()
    assert (admission.open, admission.result.id, admission.portrait) == (True, passed.id, b"\xff\xd8\xff")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"outcome": "attack"}, "attack"),
        ({"outcome": "undetermined", "reasons": ["no_sign_of_life"]}, "no_sign_of_life"),
        ({"source": "simulated"}, "not a camera"),
        ({"source": "recording"}, "not a camera"),
        ({"withdrawn": True}, "withdrawn"),
        ({"expires": timedelta(0)}, "expired"),
        ({"expires": timedelta(seconds=30)}, "clock is ahead"),
    ],
)
def test_an_unfit_result_keeps_the_door_shut_and_a_later_pass_cannot_undo_that(ask, observer, fields, cause):
    transaction, answer = ask()
    fields = {key: now() + value if key == "expires" else value for key, value in fields.items()}
    observer.send("result", encode(result(transaction, **fields)))
    observer.send("result", encode(result(transaction)))
    assert not answer.result().open
    assert cause in answer.result().cause


def test_repeated_foreign_and_retained_passes_are_ignored_and_the_transaction_is_cancelled(ask, observer):
    earlier, answer = ask()
    observer.send("result", used := encode(result(earlier)))
    assert answer.result().open
    transaction, answer = ask(timeout_s=1.5)
    for payload in (
        used,
        encode(result(None)),
        encode(result("another")),
        encode(result(transaction, device="gate-08")),
    ):
        observer.send("result", payload)
    observer.send("result", encode(result(transaction)), device="gate-08")
    observer.send("result", encode(result(transaction)), retain=True)
    assert (answer.result().open, answer.result().result) == (False, None)
    observer.wait("command", action="cancel", transaction=transaction)


@pytest.mark.parametrize(("frozen_s", "withdrawn", "cause"), [(2.2, False, "expired"), (0.5, True, "withdrawn")])
def test_a_broker_that_wakes_from_a_freeze_opens_nothing(ask, broker, observer, frozen_s, withdrawn, cause):
    transaction, answer = ask()
    passed, publish = result(transaction), observer.client.publish
    broker.freeze()
    publish(f"facegate/{DEVICE}/result", encode(passed))
    for _ in range(50):  # the withdrawal is not the very next thing that the broker reads
        publish(f"facegate/{DEVICE}/guidance", b"{}")
    if withdrawn:
        publish(f"facegate/{DEVICE}/result", encode(passed.withdrawal(Reason.FACE_LOST)))
    time.sleep(frozen_s)
    broker.thaw()
    assert not answer.result().open
    assert cause in answer.result().cause or (withdrawn and "expired" in answer.result().cause)


def test_a_missing_gate_broker_or_permission_keeps_the_door_shut(broker, observer):
    observer.send("status", "offline", retain=True)
    assert Door(broker.config("door-07"), DEVICE).admit().cause == "the gate is offline"
    admission = Door(broker.config("screen-07"), DEVICE).admit()
    assert (admission.open, admission.cause) == (False, "the broker refused the command: Not authorized")
    broker.stop()
    assert not Door(broker.config("door-07"), DEVICE).admit().open


def test_a_scan_is_known_by_its_ending_and_refused_over_the_limit(tmp_path):
    (scan := tmp_path / "Pass é.PLY").write_bytes(b"ply")
    assert (read_scan(scan).format, read_scan(scan).data) == ("ply", b"ply")
    with pytest.raises(InputError, match=r"must be a \.ply"):
        read_scan(scan.rename(tmp_path / "face.stl"))
    scan.write_bytes(bytes(MAX_SCAN_BYTES + 1))
    with pytest.raises(InputError, match="over the limit"):
        read_scan(scan)


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [("Photo.JPG", b"\xff\xd8\xff", "jpg"), ("EF.DG2", b"\x75\x82", "dg2"), ("0102.bin", b"\xff\xd8\xff", "portrait")],
)
def test_a_portrait_is_known_by_its_ending_or_else_its_content(tmp_path, name, data, kind):
    (tmp_path / name).write_bytes(data)
    command = encode(Start(**start(), reference=read_scan(tmp_path / name)))
    assert dict(parse_command(command).reference) == {"format": kind, "data": data}


def test_a_clock_that_is_set_back_does_not_revive_a_pass_that_was_held_up(ask, broker, observer):
    with settable_clock() as set_clock:
        transaction, answer = ask()
        late = result(transaction, expires=now() - timedelta(seconds=0.1))
        set_clock(-2)
        observer.send("result", encode(late))
        assert (answer.result().open, answer.result().cause) == (False, "the pass has expired")


def test_a_pass_does_not_count_once_the_gate_has_been_away(ask, broker, observer, monkeypatch):
    monkeypatch.setattr(door_exchange, "PROMPT_ANSWER_S", 0)  # the door goes on listening
    transaction, answer = ask()
    observer.send("result", encode(result(transaction)))
    observer.send("status", "offline")
    observer.send("status", "online")
    wait_for(lambda: observer.heard("status") == ["offline", "online"])
    monkeypatch.setattr(door_exchange, "PROMPT_ANSWER_S", 60)
    assert not answer.result().open


def test_an_admission_closes_when_its_pass_is_withdrawn_later(ask, observer):
    transaction, answer = ask(hold_s=30)
    observer.send("result", encode(passed := result(transaction, hold_s=30, expires=now() + timedelta(seconds=30))))
    admission = answer.result()
    assert admission.open
    observer.send("result", encode(passed.withdrawal("face_lost")))
    wait_for(lambda: not admission.open)
    assert (admission.cause, admission.result.reasons, bool(admission)) == (
        "the pass was withdrawn",
        ("face_lost",),
        False,
    )
    assert not admission.commit().open and not [
        each for each in observer.heard("command") if each["action"] == "commit"
    ]


@pytest.mark.parametrize("trouble", ["expired", "offline", "broker", "cancelled"])
def test_an_admission_stays_closed_once_nobody_can_vouch_for_it(ask, broker, observer, trouble):
    with settable_clock() as set_clock:
        transaction, answer = ask(hold_s=30)
        observer.send("result", encode(result(transaction, hold_s=30, expires=now() + timedelta(seconds=30))))
        admission = answer.result()
        assert admission.open
        {
            "expired": lambda: set_clock(31),
            "offline": lambda: observer.send("status", "offline"),
            "broker": broker.stop,
            "cancelled": admission.cancel,
        }[trouble]()
        wait_for(lambda: not admission.open)
        set_clock(-31)
        assert not admission.commit().open


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"committed": True}, ""), ({"committed": False, "outcome": "undetermined"}, "undetermined"), (None, "no answer")],
)
def test_only_a_fresh_yes_opens_after_a_commit(ask, observer, monkeypatch, fields, cause):
    monkeypatch.setattr(door_exchange, "COMMIT_WAIT_S", 30 if fields else 0.1)
    transaction, answer = ask(hold_s=30)
    observer.send("result", encode(result(transaction, hold_s=30, expires=now() + timedelta(seconds=30))))
    with ThreadPoolExecutor() as pool:
        committed = pool.submit(lambda: answer.result().commit().cause)
        observer.wait("command", action="commit", transaction=transaction)
        if fields:
            observer.send("result", encode(result(transaction, hold_s=30, **fields)))
    assert cause in committed.result() and bool(cause) == bool(committed.result())


def test_a_portrait_or_a_document_with_another_hash_is_not_the_judged_one(ask, observer):
    transaction, answer = ask()
    passed = result(transaction, portrait_sha256="0" * 64, reference_sha256="0" * 64)
    observer.send("portrait", encode(Portrait(id=passed.id, transaction=transaction, jpeg=b"\xff\xd8\xff")))
    observer.send("result", encode(passed))
    assert (answer.result().portrait, answer.result().cause) == (None, "the gate judged another document")
