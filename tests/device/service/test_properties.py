import json

from hypothesis import given, settings
from hypothesis import strategies as st

from doubles.service import start
from facegate.messaging.inbox import CommandInbox, parse_command
from facegate.messaging.messages import ReferenceScan, Start
from facegate.record.alerts import encode, now

JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["format", "data", "x"]), inner),
    max_leaves=5,
)
FIELDS = st.sampled_from(["schema", "action", "transaction", "expires", "reference", "other"])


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
