"""Any order of people, poor frames, commands, faults, clock jumps and restarts, against what a gate owes its door.

The gate and the service are real down to the outbox. They are turned by hand and have no broker, so that a seed gives
one history.
"""

import contextlib
import itertools
import json
import math
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from doubles.record import history, verify
from doubles.scripted import NOBODY, SHEET, Sight, passing, scripted
from doubles.service import (
    ScriptedCamera,
    cancel,
    commit,
    document,
    late,
    patience,
    scripted_service,
    settable_clock,
    start,
)
from facegate.config import BrokerConfig
from facegate.decision.transaction import State
from facegate.decision.verdict import Reason
from facegate.messaging.messages import PORTRAIT, RESULT
from facegate.sensors.capture import SensorFault
from facegate.sensors.pace import Pace
from facegate.service import faults, publisher, transactions
from rigs.brokers import configure

DAY_S = 86_400
JUMPS = st.sampled_from([3, -3, 40 * DAY_S, -40 * DAY_S])
NAMES = st.sampled_from([0, 0, 0, 1, -1])  # from the latest start, so most commands concern it or a neighbour
PEOPLE = st.sampled_from(["first", "second"])
FACES = {
    "first": {"who": "first", "alive": True},
    "second": {"who": "second", "alive": True},
    "mask": {"who": "mask", "alive": True, "pulse": False},
    "mask put on slowly": {"who": "first", "strained": True, "pulse": False},
    "photo of the first": {"who": "first", "shape": SHEET},
}
COVERS = {"dim": {"flaws": ("bad_exposure",)}, "blurred": {"flaws": ("blurred",)}, "crowded": {"crowded": True}}
STAGES = ["camera", "pace", "tracker", "cue", "reading", "morph", "score", "drift", "portrait", "guidance", "disk"]


class GateAndDoor(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = enter = contextlib.ExitStack()
        self.folder = Path(enter.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.set_clock, self.waited_s = enter.enter_context(settable_clock()), 0
        clock = mock.Mock(monotonic=lambda: self.waited_s)  # that only `wait` moves
        for patch in (
            patience(),
            scripted(),
            mock.patch.object(faults, "RECOVERY_S", 0),
            mock.patch.object(publisher, "RECORDED_A_MINUTE", 1000),
            mock.patch.object(publisher, "time", clock),
            mock.patch.object(transactions, "time", clock),
            mock.patch("logging.Logger.handle"),
        ):
            enter.enter_context(patch)
        self.results, self.portraits, self.terms, self.latest, self.jumps = [], [], {}, 0, 0
        self.doomed, self.seen = set(), []  # those that may not pass, and the frames since the latest start
        self.boot()

    def boot(self):
        gate = {"mode": "command", "deadline_s": 60, "publish_portrait": True}
        self.camera, self.cancelled, self.current = ScriptedCamera(), set(), None
        self.service = service = scripted_service(
            configure(BrokerConfig(url="mqtt://127.0.0.1:9"), self.folder, gate=gate), self.camera
        )
        service._client.send_live, service._client.connected = self.hear, True
        service._client.tried.set()
        service._decision_log.check_storage()
        service._close_interrupted_transactions()

    def hear(self, topic, message):
        if topic is PORTRAIT:
            self.portraits.append(message.id)
        elif topic is RESULT:
            evidence = (transaction := self.service.gate.transaction) and transaction.presentation.evidence
            moment = self.seen[:], evidence and evidence.cues[0].shown[:], message.transaction in self.doomed
            self.results.append(
                (
                    message,
                    *moment,
                    dict(self.terms.get(message.transaction, {})),
                    bool(self.service._decision_log.faults),
                )
            )

    def turn(self, *items):
        self.camera.show(*items or [None])
        while not self.camera.items.empty():
            self.seen += [item] if isinstance(item := self.camera.items.queue[0], Sight) else []
            self.service._turn()
        self.service._health.run()

    def send(self, command):
        client = self.service._client
        client.inbox._taken_at.clear()  # the limit on their rate goes by real time
        client.inbox.offer(json.dumps(command).encode(), retained=False, link=client.link)
        self.turn()

    def name(self, offset):
        return f"t{self.latest + offset}"

    @rule(
        offset=NAMES | st.just(1),
        lifetime_s=st.sampled_from([20, 20, 20, -1]),
        hold_s=st.sampled_from([0, 10]),
        awaits=st.booleans(),
    )
    def start(self, offset, lifetime_s, hold_s, awaits):
        name, self.latest = self.name(offset), self.latest + max(offset, 0)
        if name not in self.terms and lifetime_s > 0:
            self.doomed |= {self.current, *{name} & self.cancelled}
            self.current, self.seen = name, []
        self.terms.setdefault(name, {"awaits": awaits, "document": None})
        self.send(start(name, lifetime_s, hold_s=hold_s, await_reference=awaits))

    @rule(offset=NAMES)
    def cancel(self, offset):
        self.cancelled.add(name := self.name(offset))
        self.doomed |= {name} & {self.current}
        self.send(cancel(name))

    @rule(offset=NAMES)
    def commit(self, offset):
        self.send(commit(self.name(offset)))

    @rule(who=PEOPLE)
    def send_the_document(self, who):
        if terms := self.terms.get(self.current):
            self.doomed |= {self.current} if not terms["awaits"] or terms["document"] not in (None, who) else set()
            terms["document"] = terms["document"] or who
            self.send(late(self.current, document(who=who)))

    @rule(
        face=st.sampled_from(list(FACES)),
        frames=st.sampled_from([1, 12, 40, 80]),
        cover=st.sampled_from([None, None, *COVERS]),
    )
    def show(self, face, frames, cover):
        self.turn(Sight(frames=frames, **FACES[face] | COVERS.get(cover, {})))

    @rule(gap=st.sampled_from([Sight(None), Sight(None, 15), Sight(None, apart_s=0.5), NOBODY]))
    def show_nobody(self, gap):
        self.turn(gap)

    @rule(cover=st.sampled_from(list(COVERS)), then=st.sampled_from(list(FACES)), frames=st.sampled_from([30, 80]))
    def a_swap_under_cover_and_a_commit(self, cover, then, frames):
        """Chance alone seldom lines these up. After 80 frames, the swap falls in the hold."""
        self.start(1, 20, 10, False)
        self.show("first", frames, None)
        self.show("first", 7, cover)
        self.show(then, 7, cover)
        if frames == 80:
            self.commit(0)
        self.show(then, 120, None)

    @rule(other=st.sampled_from(list(FACES)), frames=st.sampled_from([2, 8, 30]))
    def another_face_for_a_moment(self, other, frames):
        self.start(1, 20, 10, False)
        self.show("first", 30, None)
        self.show(other, frames, None)
        self.show("first", 80, None)

    @rule(stage=st.sampled_from(STAGES))
    def a_fault_at_the_commit(self, stage):
        self.a_sound_visit_opens_the_door("first", 10, awaits=False, commits=False)
        self.commit(0)
        self.fail(stage, 1)

    @rule(who=PEOPLE)
    def a_document_that_was_not_awaited(self, who):
        self.start(1, 20, 10, False)
        self.send_the_document(who)
        self.show("first", 80, None)

    @rule(who=PEOPLE, hold_s=st.sampled_from([0, 10]), awaits=st.booleans(), commits=st.booleans())
    def a_sound_visit_opens_the_door(self, who, hold_s, awaits, commits):
        self.recover()
        self.latest += 1  # beyond any id that a cancel has named
        self.start(1, 20, hold_s, awaits)
        self.turn(*passing(who))
        if awaits:
            self.send_the_document(who)
            self.turn(Sight(who))
        assert (self.results[-1][0].transaction, self.results[-1][0].outcome) == (self.current, "bona_fide")
        if commits:
            self.commit(0)
            self.turn(Sight(who))
            assert self.results[-1][0].committed

    @rule(stage=st.sampled_from(STAGES), frames=st.sampled_from([1, 80]))
    def fail(self, stage, frames):
        shown = Sight(frames=frames, breaks=stage, live=math.nan if stage == "score" else 0.1, **FACES["first"])
        broken = {
            "drift": mock.patch.object(self.service._drift, "update", side_effect=ValueError),
            "portrait": mock.patch("facegate.decision.transaction.judged_portrait", side_effect=ValueError),
            "guidance": mock.patch.object(self.camera, "hold", side_effect=ValueError),
            "disk": mock.patch.object(self.service._outbox, "_limit", -10_000),
        }
        before = len(self.results)
        with broken.get(stage, contextlib.nullcontext()):
            if stage == "pace":
                self.measure(6)
            self.turn(SensorFault("unplugged") if stage == "camera" else shown)
        if stage in ("camera", "pace", "tracker", "drift", "disk"):
            assert all(result.outcome != "bona_fide" for result, *_ in self.results[before:])
        if stage in ("camera", "pace", "tracker", "drift", "guidance"):
            assert self.service._decision_log.faults
            self.doomed.add(self.current)

    def measure(self, fps):
        for _ in range(2):
            self.camera.pace = Pace(fps, 1, 1)
            self.turn()

    @precondition(lambda self: self.service._decision_log.faults)
    @rule()
    def recover(self):
        self.measure(30)
        self.turn(NOBODY)
        self.service._decision_log.check_storage()
        assert not self.service._decision_log.faults

    @rule()
    def lose_the_connection(self):
        self.doomed.add(self.current)
        self.service._client.link += 1
        self.turn()

    @rule(seconds=JUMPS)
    def jump(self, seconds):
        self.set_clock(seconds)
        self.jumps += 1
        self.turn()

    @precondition(lambda self: self.state is State.STANDING)
    @rule()
    def wait_until_the_pass_has_expired(self):
        self.waited_s += 1000
        self.doomed.add(self.current)
        self.turn()
        self.waited_s = 0

    @rule(crash=st.booleans())
    def restart(self, crash):
        self.doomed.add(self.current)
        if not crash:  # after a crash, the last will tells the door that a pass no longer stands
            self.service._transactions.interrupt(Reason.SERVICE_STOPPED)
        self.shut_down()
        self.boot()

    def shut_down(self):
        self.service._outbox.close()
        self.service._client._bell.close()
        self.service._client._button.close()

    @property
    def state(self):
        return self.service.gate.transaction and self.service.gate.transaction.state

    def heard(self, **fields):
        return [result for result, *_ in self.results if fields.items() <= vars(result).items()]

    @invariant()
    def each_start_has_one_result_once_it_is_over(self):
        over = self.terms.keys() - ({self.current} if self.state is State.OPEN else set())
        assert Counter(result.transaction for result in self.heard(withdrawn=False, committed=None)) == Counter(over)

    @invariant()
    def a_pass_rests_on_one_face_and_only_that_face_is_admitted(self):
        for result, seen, evidence, doomed, terms, faulty in self.results:
            if result.outcome != "bona_fide":
                continue
            now = seen[-1]
            assert not (doomed or faulty or now.flaws or now.crowded)
            assert {one.who for one in evidence} == {now.who} and now.who != "mask"
            assert not any(one.flaws or one.crowded for one in evidence) and len(evidence) >= 75
            assert terms["document"] == (now.who if terms["awaits"] else None)
            assert now.who == first_to_claim(seen)
            assert not (result.committed and now.shape is SHEET)

    @invariant()
    def a_pass_is_committed_or_withdrawn_at_most_once_and_only_a_pass_has_a_portrait(self):
        passes = [result.id for result in self.heard(outcome="bona_fide", committed=None)]
        committed = [result.id for result in self.heard(committed=True)]
        ended = [*committed, *{result.id for result in self.heard(withdrawn=True)}]
        assert len(ended) == len(set(ended)) and set(ended) <= set(passes)
        assert self.portraits == passes

    def teardown(self):
        with self.stack:
            self.recover()
            self.service._transactions.interrupt(Reason.SERVICE_STOPPED)
            self.shut_down()
            decisions, alerts = history(self.folder), history(self.folder, "--alerts")
            issued = [result for result in self.heard(withdrawn=False, committed=None) if result.sequence]
            assert [(each["id"], each["outcome"]) for each in decisions] == [(one.id, one.outcome) for one in issued]
            assert [each["sequence"] for each in decisions] == list(range(1, len(decisions) + 1))
            for ending in ("withdrawn", "committed"):
                assert {each["id"] for each in decisions if each.get(ending)} == {
                    one.id for one in self.heard(**{ending: True})
                }
            assert sum(alert["kind"] == "clock_jump" for alert in alerts) == self.jumps
            assert verify(self.folder)[0] == 0


def first_to_claim(seen):
    """The first face to have had ten flawless frames, before any other came."""
    who, frames = None, 0
    for sight in seen:
        if sight.who and not (sight.flaws or sight.crowded):
            who, frames = sight.who, frames + 1 if sight.who == who else 1
        if frames == 10:
            return who
    return None


TestGateAndDoor = GateAndDoor.TestCase
TestGateAndDoor.settings = settings(max_examples=100, stateful_step_count=25)


@pytest.mark.parametrize(
    "story",
    [
        *itertools.product(["a_swap_under_cover_and_a_commit"], COVERS, FACES, [30, 80]),
        *itertools.product(["another_face_for_a_moment"], FACES, [2, 30]),
        *itertools.product(["a_fault_at_the_commit"], STAGES),
        *itertools.product(["fail"], STAGES, [80]),
        ("a_document_that_was_not_awaited", "second"),
    ],
    ids=str,
)
def test_each_story_that_chance_may_miss(story):
    machine, (name, *arguments) = GateAndDoor(), story
    try:
        machine.start(1, 20, 0, False)
        getattr(machine, name)(*arguments)
        machine.each_start_has_one_result_once_it_is_over()
        machine.a_pass_rests_on_one_face_and_only_that_face_is_admitted()
        machine.a_pass_is_committed_or_withdrawn_at_most_once_and_only_a_pass_has_a_portrait()
    finally:
        machine.teardown()
