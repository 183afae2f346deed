"""Any order of starts, cancels, faults, clock jumps and restarts, against a model of what the gate owes its door.

The service is real down to its outbox. It is turned by hand and has no broker, so that a seed gives one history.
"""

import contextlib
import json
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from click.testing import CliRunner
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from doubles.scripted import FACE, NOBODY, SHEET, Sight, passing, scripted
from doubles.service import ScriptedCamera, cancel, patience, scripted_service, settable_clock, start
from facegate.cli import main
from facegate.config import BrokerConfig
from facegate.decision.verdict import Reason
from facegate.messaging.messages import RESULT
from facegate.sensors.capture import SensorFault
from facegate.sensors.pace import Pace
from facegate.service import faults
from rigs.brokers import configure

DAY_S = 86_400
JUMPS = st.sampled_from([3, -3, 40 * DAY_S, -40 * DAY_S])
NAMES = st.integers(-2, 1)  # counted from the latest start, so most commands concern a recent transaction or the next


class GateAndDoor(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = contextlib.ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
        self.set_clock = self.stack.enter_context(settable_clock())
        self.stack.enter_context(patience())
        self.stack.enter_context(scripted())
        self.stack.enter_context(mock.patch.object(faults, "RECOVERY_S", 0))
        self.stack.enter_context(mock.patch("facegate.service.publisher.RECORDED_A_MINUTE", 1000))
        self.results, self.started, self.latest = [], set(), 0
        self.open = self.standing = None
        self.expected_passes, self.expected_withdrawals, self.jumps = [], [], 0
        self.boot()

    def boot(self):
        config = configure(
            BrokerConfig(url="mqtt://127.0.0.1:9"), self.folder, gate={"mode": "command", "deadline_s": 60}
        )
        self.camera, self.cancelled, self.faulty = ScriptedCamera(), set(), False
        self.service = service = scripted_service(config, self.camera)
        service._client.send_live = lambda topic, message: topic is RESULT and self.results.append(message)
        service._client.connected = True
        service._client.tried.set()
        service._decision_log.check_storage()
        service._close_interrupted_transactions()

    def turn(self, *items):
        self.camera.show(*items or [None])
        while not self.camera.items.empty():
            self.service._turn()
        self.service._health.run()

    def send(self, command):
        client = self.service._client
        client.inbox._taken_at.clear()  # the limit on their rate goes by real time
        client.inbox.offer(json.dumps(command).encode(), retained=False, link=client.link)
        self.turn()

    def nobody_may_pass(self):
        self.expected_withdrawals += [self.standing] if self.standing else []
        self.open = self.standing = None

    @rule(offset=NAMES | st.just(1), lifetime_s=st.sampled_from([20, 20, 20, -1]))
    def start(self, offset, lifetime_s):
        name, self.latest = f"t{self.latest + offset}", self.latest + max(offset, 0)
        if name not in self.started and lifetime_s > 0:
            self.nobody_may_pass()
            self.open = None if self.faulty or name in self.cancelled else name
        self.started.add(name)
        self.send(start(name, lifetime_s))

    @rule()
    def next_traveller(self):
        self.start(1, 20)

    @rule(offset=NAMES)
    def cancel(self, offset):
        self.cancelled.add(name := f"t{self.latest + offset}")
        if name in (self.open, self.standing):
            self.nobody_may_pass()
        self.send(cancel(name))

    @precondition(lambda self: not self.faulty)
    @rule(outcome=st.sampled_from(["bona_fide", "bona_fide", "attack"]))
    def show_a_face(self, outcome):
        if self.open and outcome == "bona_fide":
            self.expected_passes.append(self.open)
            self.standing = self.open
        self.open = None
        self.turn(*passing(shape=SHEET if outcome == "attack" else FACE))

    @precondition(lambda self: not self.faulty)
    @rule(jump_s=st.none() | JUMPS)
    def a_whole_visit(self, jump_s):
        """Chance alone seldom lines these up."""
        self.next_traveller()
        self.show_a_face("bona_fide")
        if jump_s:
            self.jump(jump_s)

    @precondition(lambda self: self.standing)
    @rule()
    def walk_away(self):
        self.nobody_may_pass()
        self.turn(NOBODY)

    @rule(kind=st.sampled_from(["unplugged", "bug", "slow"]))
    def fail(self, kind):
        self.nobody_may_pass()
        self.faulty = True
        if kind == "slow":
            self.measure(6)
        else:
            self.turn(SensorFault("unplugged") if kind == "unplugged" else Sight(breaks="tracker"))

    def measure(self, fps):
        for _ in range(2):
            self.camera.pace = Pace(fps, 1, 1)
            self.turn()

    @precondition(lambda self: self.faulty)
    @rule()
    def recover(self):
        self.measure(30)
        self.turn(NOBODY)
        self.faulty = False

    @rule()
    def lose_the_connection(self):
        self.nobody_may_pass()
        self.service._client.link += 1
        self.turn()

    @rule(seconds=JUMPS)
    def jump(self, seconds):
        self.set_clock(seconds)
        self.jumps += 1
        self.turn()

    @rule(crash=st.booleans())
    def restart(self, crash):
        if crash:  # the last will tells the door that a pass no longer stands
            self.open = self.standing = None
        else:
            self.nobody_may_pass()
            self.service._interrupt(Reason.SERVICE_STOPPED)
        self.shut_down()
        self.boot()

    def shut_down(self):
        self.service._outbox.close()
        self.service._client._bell.close()
        self.service._client._button.close()

    @property
    def first_results(self):
        return [result for result in self.results if not result.withdrawn]

    @invariant()
    def each_start_has_one_result_once_it_is_over(self):
        assert Counter(result.transaction for result in self.first_results) == Counter(self.started - {self.open})

    @invariant()
    def only_what_nothing_stopped_passes_and_what_was_stopped_later_is_withdrawn(self):
        assert [result.transaction for result in self.results if result.outcome == "bona_fide"] == self.expected_passes
        assert [result.transaction for result in self.results if result.withdrawn] == self.expected_withdrawals

    @invariant()
    def the_faults_are_the_models(self):
        assert bool(self.service._decision_log.faults) == self.faulty

    def history(self, *options):
        done = CliRunner().invoke(main, ["history", "--state-dir", str(self.folder), *options])
        assert done.exit_code == 0, done.output
        return done.stdout.splitlines()

    def teardown(self):
        with self.stack:
            self.shut_down()
            decisions, alerts = ([json.loads(row) for row in self.history(*more)] for more in ([], ["--alerts"]))
            assert [each["id"] for each in decisions] == [result.id for result in self.first_results]
            assert [each["sequence"] for each in decisions] == list(range(1, len(decisions) + 1))
            withdrawn = [alert["decision"] for alert in alerts if alert["kind"] == "pass_withdrawn"]
            assert withdrawn == [result.id for result in self.results if result.withdrawn]
            assert sum(alert["kind"] == "clock_jump" for alert in alerts) == self.jumps
            self.history("--verify")


TestGateAndDoor = GateAndDoor.TestCase
TestGateAndDoor.settings = settings(max_examples=25, stateful_step_count=30)
