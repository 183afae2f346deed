"""Puts each message from the broker into the store, once, and adds it to the sums."""

import bisect
import itertools
import re
import sqlite3
import time

from facegate.decision.verdict import Outcome
from facegate.messaging.messages import ALERT, DECISION, HEALTH, STATUS
from facegate.record.alerts import AlertKind
from facegate.web.dashboard import codes, decisions, rates
from facegate.web.dashboard.heard import MAX_NAME_LENGTH, HeardAlert, HeardDecision, HeardHealth
from facegate.web.dashboard.store import FLEET, HOUR_S, KEEP_S, hour_of
from facegate.web.dashboard.trends import BINS, CUE, DURATION, DURATION_EDGES_S

MAX_MESSAGE_BYTES = 64 << 10  # a decision has about 1,200
MAX_CUES = 16  # a gate names its own, and each adds rows
MIN_BEAT_S, BEAT_SLACK_S = 5.0, 2.0  # health comes every 10 s; a broker's backlog comes all at once
ADD_ONE = "ON CONFLICT DO UPDATE SET count = count + 1"


def take_in(database: sqlite3.Connection, topic: str, payload: bytes) -> None:
    """Counts a duplicate or an unreadable message, and otherwise ignores it."""
    _, device, name = topic.split("/")
    try:
        if not (0 < len(device) <= MAX_NAME_LENGTH and len(payload) <= MAX_MESSAGE_BYTES):
            raise ValueError
        fresh = _dispatch(database, device, name, payload)
    except ValueError:
        database.execute("UPDATE dashboard SET unreadable = unreadable + 1")
    else:
        if not fresh:
            database.execute("UPDATE dashboard SET duplicates = duplicates + 1")


def _dispatch(database: sqlite3.Connection, device: str, name: str, payload: bytes) -> bool:
    if name == DECISION.name:
        return _decision(database, device, payload)
    if name == ALERT.name:
        return _alert(database, device, payload)
    if not payload:  # an operator cleared the retained message of a retired gate
        database.execute("DELETE FROM gates WHERE device = ?", [device])
    elif name == STATUS.name:
        _status(database, device, payload)
    elif name == HEALTH.name:
        _health(database, device, payload)
    return True


def _count(database: sqlite3.Connection, name: str, device: str, source: str, label: str, amount: float = 1) -> None:
    query = "INSERT INTO counters VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"
    database.execute(query, [name, device, source, label, amount])


def _status(database: sqlite3.Connection, device: str, payload: bytes) -> None:
    if not re.fullmatch(rb"[a-z_]{1,32}", payload):
        raise ValueError
    query = "INSERT INTO gates (device, status, heard_at) VALUES (?, ?, ?)"
    database.execute(
        f"{query} ON CONFLICT DO UPDATE SET status = excluded.status", [device, payload.decode(), time.time()]
    )


def _health(database: sqlite3.Connection, device: str, payload: bytes) -> None:
    """A retained or queued message says that the gate was alive when it was sent, not now.

    A gate's clock may be slow, though. Messages that arrive as far apart as they were sent are live, whatever it says.
    """
    health, now_s = HeardHealth.model_validate_json(payload), time.time()
    sent_s, heard_s = health.time.timestamp(), health.time_s(now_s)
    query = "SELECT health, heard_at, health_sent_at, health_arrived_at FROM gates WHERE device = ?"
    last, last_heard_s, last_sent_s, last_arrived_s = database.execute(query, [device]).fetchone() or [None] * 4
    if last == payload:
        return
    if last_sent_s is not None:
        beat_s = sent_s - last_sent_s
        live = beat_s >= MIN_BEAT_S and abs(now_s - last_arrived_s - beat_s) <= BEAT_SLACK_S
        heard_s = now_s if live else max(heard_s, last_heard_s)
    _learn_source(database, device, health.source)
    query = "UPDATE gates SET health = ?, heard_at = ?, health_sent_at = ?, health_arrived_at = ?, source = ?"
    database.execute(f"{query} WHERE device = ?", [payload, heard_s, sent_s, now_s, health.source, device])


def _learn_source(database: sqlite3.Connection, device: str, source: str) -> None:
    """Gives a new gate its source, and with it any alerts that came first."""
    query = "INSERT INTO gates (device, source) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET source = ?2"
    if database.execute(f"{query} WHERE source IS NULL", [device, source]).rowcount:
        database.execute("UPDATE alerts SET source = ?2 WHERE device = ?1 AND source IS NULL", [device, source])


def _alert(database: sqlite3.Connection, device: str, payload: bytes) -> bool:
    alert = HeardAlert.model_validate_json(payload)
    time_s, key = alert.time_s(time.time()), decisions.key_of(device, alert.decision or "")
    query = "SELECT coalesce((SELECT source FROM decisions WHERE key = ?), (SELECT source FROM gates WHERE device = ?))"
    (source,) = database.execute(query, [key, device]).fetchone()
    if alert.kind == AlertKind.PASS_WITHDRAWN and alert.decision:  # routine: a quick traveller causes one
        added = database.execute("INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?)", [key, time_s, alert.detail])
    elif alert.kind == AlertKind.PASS_COMMITTED and alert.decision:
        added = database.execute("INSERT OR IGNORE INTO commits VALUES (?, ?)", [key, time_s])
    else:
        urgent = codes.alert(alert.kind).urgent
        added = database.execute(
            "INSERT OR IGNORE INTO alerts (device, id, time, kind, state, detail, source, decision, urgent, payload)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [device, alert.id, time_s, alert.kind, alert.state, alert.detail, source, alert.decision, urgent, payload],
        )
    if alert.kind == AlertKind.TRANSACTION_ERASED and alert.decision:
        _erase_transaction(database, device, alert.decision)
    if added.rowcount and alert.state != "cleared":
        _count(database, "alerts", device, source or "", alert.kind)
    return bool(added.rowcount)


def _erase_transaction(database: sqlite3.Connection, device: str, message_id: str) -> None:
    """What an operator erased at the gate goes here too. The message is a decision, or a refusal that quotes the id."""
    decisions.erase_transaction(database, device, message_id)
    database.execute("UPDATE marks SET transaction_id = NULL WHERE key = ?", [decisions.key_of(device, message_id)])
    query = "UPDATE alerts SET detail = '', payload = NULL WHERE device = ? AND id = ? AND kind = ?"
    database.execute(query, [device, message_id, AlertKind.COMMAND_REFUSED])


def _decision(database: sqlite3.Connection, device: str, payload: bytes) -> bool:
    decision, now_s = HeardDecision.model_validate_json(payload), time.time()
    time_s = decision.time_s(now_s)
    if decisions.is_kept(database, device, decision.id):
        return False
    in_new_place = _extend_run(database, device, decision.epoch, decision.sequence)
    if time_s >= now_s - KEEP_S:
        decisions.keep(database, device, decision, payload, time_s)
        _add_to_hour(database, device, decision, hour_of(time_s))
    elif not in_new_place:  # too old for its id to have been kept
        return False
    _add_to_totals(database, device, decision)
    _learn_source(database, device, decision.source)
    query = "UPDATE alerts SET source = ? WHERE device = ? AND decision = ?"  # an alert can overtake its decision
    database.execute(query, [decision.source, device, decision.id])
    return True


def _duration_bin(decision: HeardDecision) -> int:
    return bisect.bisect_left(DURATION_EDGES_S, decision.capture.seconds)


def _add_to_totals(database: sqlite3.Connection, device: str, decision: HeardDecision) -> None:
    source = decision.source
    database.execute(f"INSERT INTO totals VALUES (?, ?, ?, 1) {ADD_ONE}", [device, source, decision.outcome])
    for reason in set(decision.reasons):
        _count(database, "reasons", device, source, reason)
    _count(database, "durations", FLEET, source, str(_duration_bin(decision)))
    _count(database, "seconds", FLEET, source, "", min(decision.capture.seconds, HOUR_S))


def _add_to_hour(database: sqlite3.Connection, device: str, decision: HeardDecision, hour: int) -> None:
    source, alarm = decision.source, decision.outcome == Outcome.ATTACK
    rates.add(database, source, hour, device, rates.Tally(1, alarms=alarm, referrals=decision.referred and not alarm))
    reasons = [(source, hour, owner, reason) for reason in set(decision.reasons) for owner in (device, FLEET)]
    database.executemany(f"INSERT INTO reason_tallies VALUES (?, ?, ?, ?, 1) {ADD_ONE}", reasons)
    scores = {"pad": decision.pad.score} | decision.morph.scores
    scores |= {f"{CUE}{name}": score for name, score in itertools.islice(decision.pad.cues, MAX_CUES)}
    bins = {name: min(int(score * BINS), BINS - 1) for name, score in scores.items() if score is not None}
    bins[DURATION] = _duration_bin(decision)
    rows = [(owner, source, hour, name, index) for name, index in bins.items() for owner in (device, FLEET)]
    database.executemany(f"INSERT INTO scores VALUES (?, ?, ?, ?, ?, 1) {ADD_ONE}", rows)


def _extend_run(database: sqlite3.Connection, device: str, epoch: str, sequence: int) -> bool:
    """Keeps sequence numbers as unbroken runs, with the gaps between them. False if a run holds this one."""
    execute, stream = database.execute, "device = ? AND epoch = ?"
    query = f"SELECT first, last FROM runs WHERE {stream} AND first <= ? ORDER BY first DESC LIMIT 1"
    before = execute(query, [device, epoch, sequence]).fetchone()
    if before and sequence <= before[1]:
        return False
    first = before[0] if before and before[1] == sequence - 1 else sequence
    after = execute(f"DELETE FROM runs WHERE {stream} AND first = ? RETURNING last", [device, epoch, sequence + 1])
    last = max([sequence, *(row[0] for row in after)])
    execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?)", [device, epoch, first, last])
    return True
