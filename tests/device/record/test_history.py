"""Searching, checking, erasing and repairing the record, as an operator does it."""

import contextlib
import csv
import hashlib
import io
import json
import random
import shutil
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doubles.record import PAGE_BYTES, facegate, fill, history, overwrite_page, sql, verify
from facegate.record.alerts import Alert, encode
from facegate.record.chain import BrokenLink, Head, checked, erased, linked, parse
from facegate.record.history import write_csv
from facegate.record.outbox import Outbox
from rigs.brokers import DEVICE
from rigs.examples import decision, verdict

PERSON = "passport-X1234567"
DIGESTS = {"portrait_sha256": "ab" * 32, "reference_sha256": "cd" * 32}
WITH_DIGESTS = verdict().model_copy(update=DIGESTS)


@pytest.fixture
def state(tmp_path):
    """1: a pass. 2, 3: an attack. 4, 5: a withdrawn pass. 6: a refusal. 7: a referral."""
    attack, taken_back = decision(2, verdict("attack"), transaction="b"), decision(3, WITH_DIGESTS, transaction=PERSON)
    fill(
        state := tmp_path / "state",
        decision(1, transaction="a"),
        attack,
        Alert(device=DEVICE, kind="attack", detail="flat_face", decision=attack.id),
        taken_back,
        Alert(device=DEVICE, kind="pass_withdrawn", detail="face_lost", decision=taken_back.id),
        Alert(device=DEVICE, kind="command_refused", detail=f"repeated: transaction {PERSON} has been used"),
        decision(4, verdict("undetermined", ["no_face"]), transaction="' OR 1=1 --"),
    )
    return state


def numbers(state, *options):
    return [each["chain"]["number"] for each in history(state, *options)]


def export(state, change=lambda messages: messages):
    (file := state.parent / "export").write_text("".join(json.dumps(m) + "\n" for m in change(history(state, "--all"))))
    return file


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ([], [1, 2, 4, 7]),
        (["--alerts"], [3, 5, 6]),
        (["--outcome", "bona_fide"], [1, 4]),
        (["--outcome", "withdrawn"], [4]),
        (["--outcome", "undetermined"], [7]),
        (["--outcome", "withdrawn", "--all"], [4, 5]),
        (["--outcome", "attack", "--all"], [2, 3]),
        (["--transaction", "a"], [1]),
        (["--transaction", PERSON, "--alerts"], [5]),
        (["--transaction", "' OR 1=1 --"], [7]),
        (["--transaction", "%"], []),
        (["--transaction", "a", "--outcome", "attack"], []),
        (["--transaction", "a", "--until", "2020-01-01"], []),
    ],
)
def test_search(state, options, found):
    assert numbers(state, *options) == found


def test_a_withdrawn_pass_is_shown_as_issued_with_its_withdrawal_beside_it(state):
    (shown,) = history(state, "--transaction", PERSON)
    assert (shown["outcome"], shown["withdrawn"], shown["withdrawn_for"]) == ("bona_fide", True, "face_lost")
    assert numbers(state, "--id", shown["id"], "--all") == [4, 5]
    assert numbers(state, "--id", history(state, "--alerts")[2]["id"], "--alerts") == [6]
    rows = list(csv.DictReader(io.StringIO(facegate("history", "--state-dir", state, "--csv").stdout)))
    assert [(row["outcome"], row["withdrawn"], row["withdrawn_for"]) for row in rows[::2]] == [
        ("bona_fide", "", ""),
        ("bona_fide", "true", "face_lost"),
    ]


@given(st.text(min_size=1) | st.sampled_from(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "007", "Mar-1", "TRUE"]))
@settings(derandomize=True)
def test_any_text_stays_one_cell_of_text(text):
    write_csv([encode(decision(transaction=text))], "decision", file := io.StringIO(newline=""))
    (row,) = csv.DictReader(io.StringIO(file.getvalue(), newline=""))
    assert row["transaction"] == f"'{text}" or (row["transaction"] == text and text[0].isalpha())
    assert row["transaction"] not in ("Mar-1", "TRUE")


@pytest.mark.parametrize(
    "options",
    [["--verify", "--csv"], ["--head", "1:" + "0" * 64], ["--verify", "--head", "7"], ["--erase", ""], ["file"]],
)
def test_options_that_do_not_fit_are_refused(state, options):
    assert facegate("history", "--state-dir", state, *options).exit_code == 2


@pytest.mark.parametrize(
    "command", [["outbox"], ["outbox", "--retry"], ["history", "--verify"], ["history", "--erase=a"]]
)
def test_a_mistyped_folder_is_refused_and_not_made(tmp_path, command):
    for folder in (tmp_path, tmp_path / "mistyped"):
        refused = facegate(*command, "--state-dir", folder)
        assert (refused.exit_code, "holds no history" in refused.stderr) == (2, True)
    assert not (tmp_path / "mistyped").exists()


def replace(old, new):
    return f"UPDATE messages SET payload = CAST(replace(payload, '{old}', '{new}') AS BLOB)"


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (replace('"outcome":"attack"', '"outcome":"bona_fide"'), "message 2 was altered"),
        (replace('"transaction":"b"', '"transaction":"c"'), "message 2 was altered"),
        (replace("ab" * 32, "ba" * 32), "message 4 was altered"),
        (replace(f'"{"cd" * 32}"', "null"), "message 4 was altered"),
        (replace('"chain"', '"other"') + " WHERE number = 3", "message 3 has no link in the chain"),
        ("UPDATE messages SET payload = 7 WHERE number = 3", "message 3 is not a readable decision or alert"),
        ("UPDATE messages SET time = 0 WHERE number = 2", "message 2 was moved, or filed under another time or topic"),
        ("DELETE FROM messages WHERE number = 5", "message 5 is missing"),
        ("DELETE FROM messages WHERE number < 3", "messages 1 to 2 are missing"),
        ("DELETE FROM messages WHERE number > 5", "messages 6 to 7 are missing at the end"),
        ("DELETE FROM messages", "messages 1 to 7 are missing at the end"),
    ],
)
def test_the_first_break_in_the_record_is_named(state, change, finding):
    assert verify(state)[0] == 0
    sql(state, change)
    assert verify(state) == (1, f"broken: {finding}")


def test_a_rewritten_chain_is_caught_by_its_neighbour_or_by_a_head_kept_elsewhere(state):
    stored = [parse(payload) for (payload,) in sql(state, "SELECT payload FROM messages")]
    head, lines = Head(), []
    for fields in stored:
        payload, head = linked({key: value for key, value in fields.items() if key != "chain"}, head)
        lines.append(json.loads(payload))
    assert verify(state, export(state, lambda _: lines))[0] == 0
    assert "does not have the head's hash" in verify(state, state.parent / "export", "--head", checked(stored[-1]))[1]
    mixed = export(state, lambda messages: [lines[0], *messages[1:]])
    assert verify(state, mixed) == (1, "broken: message 1 is not the one that message 2 was chained to")
    assert "differs from an earlier copy" in verify(state, export(state, lambda messages: [*messages, lines[6]]))[1]


def test_an_export_verifies_and_a_forged_line_does_not(state):
    assert verify(state, export(state)) == verify(state)
    bare = json.loads(encode(decision(5)))
    assert "line 8 has no link" in verify(state, export(state, lambda messages: [*messages, bare]))[1]
    forged = {"outcome": "undetermined", "reasons": ["cancelled"], "withdrawn": True, "issued": {"reasons": []}}
    assert "no alert says so" in verify(state, export(state, lambda each: [each[0] | forged, *each[1:]]))[1]
    assert verify(state, export(state, lambda _: [])) == (1, "broken: there is no message to check")


JSON = st.recursive(st.none() | st.booleans() | st.integers() | st.text(max_size=3), st.lists, max_leaves=3)


@given(st.data(), JSON)
@settings(derandomize=True, max_examples=300)
def test_no_field_can_change_unseen(data, value):
    fields = parse(linked(parse(encode(decision(1, WITH_DIGESTS, transaction="a"))), Head())[0])
    part = data.draw(st.sampled_from([fields, fields["chain"], fields["chain"]["seals"], fields["pad"]]))
    key = data.draw(st.sampled_from([*part, "new"]))
    if repr(part.get(key, ...)) != repr(value):
        part[key] = value
        with pytest.raises(BrokenLink):
            checked(parse(json.dumps(fields).encode()))


def test_every_exported_message_has_its_hash_by_the_formula_in_the_docs(state):
    def sha256(text):
        return hashlib.sha256(text.encode()).hexdigest()

    for message in history(state, "--all"):
        link = message["chain"]
        digest, salt, seals = link.pop("hash"), link.pop("salt", ""), dict(link.get("seals", {}))
        seals |= {"transaction" if "outcome" in message else "detail": link["seal"]} if "seal" in link else {}
        assert {name: sha256(salt + message.pop(name)) for name in seals} == seals
        assert sha256(json.dumps(message, sort_keys=True, separators=(",", ":"))) == digest


@pytest.mark.parametrize(
    "forgery", [{}, {"withdrawn": False, "withdrawn_for": None}, {"withdrawn_for": "cancelled"}, {"committed": True}]
)
def test_the_ending_beside_a_pass_must_be_what_its_alerts_say(state, forgery):
    listed = [each | forgery if "withdrawn" in each else each for each in history(state)]
    assert verify(state, export(state, lambda _: [*listed, *history(state, "--alerts")]))[0] == bool(forgery)


def test_the_record_says_whether_a_held_pass_was_committed(tmp_path):
    opened, lapsed = (decision(number, verdict().model_copy(update={"hold_s": 10})) for number in (1, 2))
    fill(tmp_path, opened, Alert(device=DEVICE, kind="pass_committed", detail="", decision=opened.id), lapsed)
    assert [(each["committed"], each["withdrawn"]) for each in history(tmp_path)] == [(True, False), (False, False)]
    assert numbers(tmp_path, "--outcome", "committed") == [1]


def test_a_free_running_gates_portrait_hash_is_erased_by_its_decisions_id(tmp_path):
    fill(tmp_path, passed := decision(1, WITH_DIGESTS))
    assert facegate("history", "--state-dir", tmp_path, "--erase", passed.id).exit_code == 0
    assert (history(tmp_path)[0]["portrait_sha256"], verify(tmp_path)[0]) == (None, 0)


def test_an_erased_transaction_is_gone_from_every_file_and_the_chain_still_verifies(state):
    with contextlib.closing(Outbox(state, 1000)) as outbox:
        for count in range(300):  # enough to move rows between pages
            outbox.open_transaction(PERSON if count == 5 else f"{random.Random(count).random()}" * 4)
        outbox.postpone_answer(PERSON)
        head = outbox.head
    salt = history(state, "--transaction", PERSON)[0]["chain"]["salt"]
    with contextlib.closing(sqlite3.connect(state / "outbox.sqlite")) as bystander:  # keeps the log from being deleted
        bystander.execute("SELECT * FROM gate").fetchall()
        assert "from 2 messages" in facegate("history", "--state-dir", state, "--erase", PERSON).stdout
        left = b"".join(file.read_bytes() for file in state.iterdir())
    assert not [secret for secret in (PERSON, salt, *DIGESTS.values()) if secret.encode() in left]
    assert [each["transaction"] for each in history(state)] == ["a", "b", None, "' OR 1=1 --"]
    assert [each["kind"] for each in history(state, "--alerts")][-2:] == ["transaction_erased"] * 2
    assert verify(state, "--head", head)[0] == verify(state, export(state), "--head", head)[0] == 0
    assert facegate("history", "--state-dir", state, "--erase", PERSON).exit_code == 1


def test_an_erasure_without_its_alert_is_a_break(state):
    sql(state, "UPDATE messages SET payload = ? WHERE number = 1", erased(history(state)[0]))
    assert verify(state) == (1, "broken: message 1 was erased without an alert")


def test_erasing_names_a_damaged_outbox_that_still_has_the_id(state):
    overwrite_page(state, 1)
    facegate("outbox", "--state-dir", state, "--repair")
    done = facegate("history", "--state-dir", state, "--erase", PERSON)
    assert (done.exit_code, "outbox-damaged-1.sqlite" in done.stderr) == (1, True)


def test_a_record_that_was_pruned_to_nothing_goes_on_verifying(state):
    with contextlib.closing(Outbox(state, 100)) as outbox:
        for topic in ("decision", "alert"):
            outbox.mark_delivered(topic, 7)
        outbox.prune(0)
        assert verify(state, "--head", head := outbox.head) == (0, "ok: the record holds no messages")
        outbox.add(decision(5))
    assert (numbers(state, "--all"), verify(state, "--head", head)[0]) == ([8], 0)


def test_a_withdrawal_is_kept_as_long_as_its_pass(state):
    with contextlib.closing(Outbox(state, 100)) as outbox:
        outbox.mark_delivered("alert", 7)
        outbox.prune(0)
    assert (numbers(state, "--alerts"), numbers(state, "--outcome", "withdrawn")) == ([5], [4])


def test_whichever_page_is_damaged_only_the_messages_on_it_are_lost(tmp_path):
    stored = [decision(sequence, transaction="x" * 6000 * (sequence == 9) or None) for sequence in range(1, 31)]
    fill(sound := tmp_path / "sound", *stored)
    chance = random.Random(1)
    for page in range(1, (sound / "outbox.sqlite").stat().st_size // PAGE_BYTES + 1):
        shutil.copytree(sound, state := tmp_path / str(page))
        held = overwrite_page(state, page, chance.choice([bytes(PAGE_BYTES), chance.randbytes(PAGE_BYTES)]))
        repaired = facegate("outbox", "--state-dir", state, "--repair")
        assert (repaired.exit_code, "the outbox is damaged" in repaired.stdout) == (0, True), (page, repaired.output)
        lost = {each.sequence for each in stored} - {each["sequence"] for each in history(state)}
        assert lost <= {each.sequence for each in stored if each.id.encode() in held or b"xxxx" in held}, page
        assert f"{len(lost)} messages are lost" in repaired.stdout if lost else verify(state)[0] == 0
        assert f"{30 - len(lost)} queued" in repaired.stdout
