import contextlib
import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from doubles.service import ScriptedCamera, patience, scene, scripted_service, start
from facegate.config import BrokerConfig
from facegate.messaging.inbox import CommandInbox, parse_command
from facegate.messaging.messages import RESULT, ReferenceScan, Start, encode, now
from facegate.messaging.record.history import Search, find
from facegate.sensors.capture import SensorFault
from rigs.brokers import configure
from rigs.examples import verdict

JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["format", "data", "x"]), inner),
    max_leaves=5,
)
FIELDS = st.sampled_from(["schema", "action", "transaction", "expires", "reference", "other"])
TRANSACTIONS = st.sampled_from("abcd")
EVENTS = st.one_of(
    st.tuples(st.just("face"), st.sampled_from([None, 1, 2])),
    st.tuples(st.just("judged"), st.sampled_from(["bona_fide", "bona_fide", "attack"])),
    st.tuples(st.sampled_from(["start", "start", "cancel"]), TRANSACTIONS),
    st.tuples(st.sampled_from(["unplugged", "bug", "recovered", "full", "drained"]), st.none()),
)


@given(st.binary() | st.dictionaries(FIELDS, JSON, max_size=2).map(lambda odd: json.dumps(start() | odd).encode()))
@settings(max_examples=200)
def test_any_payload_becomes_a_command_or_a_short_refusal(payload):
    inbox = CommandInbox(takes_starts=True)
    inbox.offer(payload, retained=False)
    assert bool(inbox.take()) != bool(inbox.refused)
    assert len(inbox.take_refusals(9)) <= inbox.refused
    assert inbox.last_refusal.isprintable()
    assert len(inbox.last_refusal) <= 2000


@given(st.binary(), st.from_regex(r"[!-~]{1,128}", fullmatch=True))
def test_a_command_survives_its_encoding(data, transaction):
    scan = ReferenceScan(format="ply", data=data)
    command = Start(action="start", transaction=transaction, expires=now().replace(microsecond=0), reference=scan)
    assert parse_command(encode(command)) == command


@given(st.lists(EVENTS, max_size=40), st.sampled_from(["command", "command", "free_running"]))
@settings(max_examples=150)
def test_no_order_of_frames_faults_and_commands_gives_an_unsound_pass_or_a_second_result(events, mode):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder, patience():  # no waiting for a disk
        camera, results, started, track = ScriptedCamera(), [], set(), 1
        service = scripted_service(
            configure(BrokerConfig(url="mqtt://127.0.0.1:9"), Path(folder), gate={"mode": mode}), camera
        )
        service._client.send_live = lambda topic, message: results.append(message) if topic is RESULT else None
        for kind, value in events:
            before, item = len(results), None
            if kind in ("start", "cancel"):
                started |= {value} if kind == "start" else set()
                command = start(value) if kind == "start" else {"action": "cancel", "transaction": value}
                service._client.inbox._taken_at.clear()
                service._client.inbox.offer(json.dumps(command).encode(), retained=False)
            elif kind in ("full", "drained"):
                service._outbox._limit = 0 if kind == "full" else 1000
            elif kind == "recovered":
                service._faults._sound_since, item = 0, scene(track)
                service._decision_log.check_storage()
            elif kind in ("unplugged", "bug"):
                item = SensorFault("unplugged") if kind == "unplugged" else scene(error=ValueError())
            else:
                track = value if kind == "face" else track
                camera.show(scene(track))
                service._turn()
                item = scene(track, verdict(value)) if kind == "judged" else None
            camera.show(item)
            service._turn()
            if any(result.outcome == "bona_fide" for result in results[before:]):
                assert (kind, value) == ("judged", "bona_fide")
                assert not service._decision_log.faults
                assert service._outbox._limit
            if standing := service._publisher.standing:
                judged = [result for result in results if "command_refused" not in result.reasons]
                assert (track, standing) == (service._judged_look, judged[-1])
        service._interrupt("service_stopped")
        with contextlib.closing(service._outbox):
            recorded = [json.loads(row) for row in find(Path(folder), Search(("decision",)))] if results else []
    first = [result for result in results if not result.withdrawn]
    assert sorted(result.transaction for result in first if result.transaction) == sorted(started)
    assert [each["sequence"] for each in recorded] == list(range(1, len(recorded) + 1))
    assert [each["id"] for each in recorded] == [result.id for result in first if result.sequence]
