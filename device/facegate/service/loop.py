"""The service's main loop: it hands commands, frames and faults to the gate's transaction, and has it published."""

import contextlib
import logging
import threading
import time
from concurrent.futures import Future
from dataclasses import replace

from facegate.config import Config
from facegate.decision.setup import GateSetup
from facegate.decision.transaction import State, Transaction
from facegate.decision.verdict import Fault, Guidance, Provenance, Reason
from facegate.gate import Gate, Step
from facegate.messaging.gate_client import GateClient
from facegate.messaging.inbox import TransactionRequest, one_line
from facegate.messaging.messages import Prompt
from facegate.record.alerts import AlertKind
from facegate.record.outbox import Outbox, StorageError
from facegate.reference import Reference
from facegate.scans.faces import NAME
from facegate.sensors.capture import QUEUE_FRAMES, EndOfStream, Feed, SensorFault
from facegate.service.decision_log import DecisionLog
from facegate.service.faults import FaultWatch
from facegate.service.health import HealthMonitor
from facegate.service.host import notify_systemd, release_memory
from facegate.service.publisher import LivePublisher, prompt_for
from facegate.service.reference_reader import ReferenceReader
from facegate.site.drift import DriftMonitor
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.frame import Frame
from facegate_models.morph.face import Face3D

TURN_S = 0.05  # the longest that a command or a deadline waits for the loop
BLIND_S = 0.5  # without a frame for this long, we no longer know who stands there
STALE_S = 1.0  # after a stall of this process, the frames that were waiting may show someone who has left
WAITING_FRAMES = QUEUE_FRAMES + 2  # with the one in hand, and the one that the sensor process was handing over
DELIVERY_MARGIN_S = 0.2  # a transaction is closed this long before its deadline, so that the result is there by then
FIRST_CONNECTION_S = 6.0
DRAIN_PATIENCE_S, STOPPING_DRAIN_S = 5.0, 1.0

log = logging.getLogger(__name__)


class Service:
    """Runs once. The caller opens the feed, and makes sure that the state folder is this service's alone."""

    def __init__(self, config: Config, bundle: Bundle, feed: Feed, profile: Profile | None = None) -> None:
        self._config, self._bundle, self._feed = config, bundle, feed
        self._by_command = config.gate.mode == "command"
        self._outbox = Outbox(config.state_dir, config.storage.outbox_limit)
        self._client = GateClient(config, self._outbox)
        setup = GateSetup(config, bundle, profile)
        self._policies = setup.policies

        def made_by() -> Provenance:
            return setup.provenance(feed.info)

        self._decision_log = DecisionLog(config.device_id, feed.kind, made_by, self._outbox, self._client)
        self._publisher = LivePublisher(self._client, self._decision_log)
        if setup.objection:
            self._decision_log.alert(AlertKind.PROFILE_IGNORED, setup.objection)
        self.gate = Gate(bundle, setup.policies[None], free_running=not self._by_command)
        self._health = HealthMonitor(config, bundle, setup, feed, self._outbox, self._client, self._decision_log)
        self._drift = DriftMonitor(profile if feed.kind == "camera" else None)
        longest_deadline_s = max(policy.deadline_s for policy in setup.policies.values())
        self._faults = FaultWatch(self._decision_log, self._client.twins, longest_deadline_s)
        self._references = ReferenceReader(bundle.face)
        self._reading: Future[Face3D] | None = None
        self._transaction: Transaction | None = None
        """The gate's latest, except that one which a frame has replaced stays until it has been published."""
        self._request: TransactionRequest | None = None
        self.decisions = 0
        self._track: int | None = None  # in view now
        self._tries = self._stale_frames = 0
        self._frame_at = self._judged_at = time.monotonic()

    def run(self, stop: threading.Event) -> None:
        """Blocks until `stop` is set or the feed ends. Raises InputError at a recording's unsound frame."""
        self._decision_log.check_storage()
        references = self._references if self._by_command else contextlib.nullcontext()
        with contextlib.closing(self._outbox), references, self._client:
            release_memory()  # what loading the models left behind
            self._health.begin()
            notify_systemd("READY=1")
            log.info("%s is ready, with bundle %s", self._config.device_id, self._bundle.id)
            self._close_interrupted_transactions()
            if self._feed.kind == "recording":  # it can wait, and its results are then heard
                self._client.tried.wait(FIRST_CONNECTION_S)
            try:
                while not stop.is_set() and self._turn():
                    self._health.run()
            except InputError:
                self._interrupt(Fault.SENSOR)
                raise
            finally:
                notify_systemd("STOPPING=1")
                self._interrupt(Reason.SERVICE_STOPPED)
                self._drain(stop)

    def _close_interrupted_transactions(self) -> None:
        with contextlib.suppress(StorageError):
            for name in self._outbox.open_transactions():
                self._client.tried.wait(1.0)  # its door may still be waiting
                self._publisher.issue(self.gate.refusal(Reason.SERVICE_STOPPED), name)
                self.decisions += 1

    def _drain(self, stop: threading.Event) -> None:
        """Waits while the outbox shrinks: to the end after a recording, and for a moment when told to stop."""
        with contextlib.suppress(StorageError):
            began = shrank_at = time.monotonic()
            queued = self._outbox.backlog().queued
            while queued and self._client.problem is None and time.monotonic() - shrank_at < DRAIN_PATIENCE_S:
                if stop.is_set() and time.monotonic() - began > STOPPING_DRAIN_S:
                    break
                time.sleep(0.01)
                self._health.relay_network_news()
                if (left := self._outbox.backlog().queued) != queued:
                    queued, shrank_at = left, time.monotonic()
            if queued:
                log.warning("%d undelivered messages stay in %s for the next run", queued, self._config.state_dir)
        self._health.send_health()

    def _turn(self) -> bool:
        """Handles what is due. False once the feed has ended."""
        if self._transaction:
            self._transaction.tick(time.monotonic())
        self._obey()
        for fault, cause in self._faults.measure(self._feed.pace):
            self._fail(fault, cause)
        self._take_reference()
        self._watch_clock()
        match item := self._read():
            case Frame():
                self._see(item)
            case SensorFault():
                self._fail(Fault.CALIBRATION if item.wrong_profile else Fault.SENSOR, item.cause)
            case EndOfStream():
                self._withdraw(Reason.FACE_LOST)
                self.gate.finish()
                self._publish()
                return False
        return True

    def _read(self) -> Frame | SensorFault | EndOfStream | None:
        """A recording waits for the first transaction and for any reference, so that it always gives one verdict."""
        unasked = self._by_command and not (self._request or self.decisions)
        if self._feed.kind == "recording" and (unasked or self._reading):
            time.sleep(TURN_S)
            return None
        return self._feed.read(TURN_S)

    def _obey(self) -> None:
        while request := self._client.inbox.take():
            self._start(request)
        reason = self._revocation()
        if reason == Reason.CANCELLED or (reason and self._client.connected):  # a result sent earlier would be lost
            self._withdraw(reason)
            if self._prompting:
                self._interrupt(reason)
        self._publisher.answer_refusals(self.gate)

    def _revocation(self) -> Reason | None:
        """Why the latest start may not pass, whatever the camera sees. A lost connection can lose a cancel."""
        if self._request is None:
            return None
        if self._client.inbox.ends(self._request.start.transaction):
            return Reason.CANCELLED
        return Reason.CONNECTION_LOST if self._request.link != self._client.link else None

    @property
    def _prompting(self) -> bool:
        return self._transaction is not None and self._transaction.prompting

    def _watch_clock(self) -> None:
        if blind := time.monotonic() - self._judged_at > BLIND_S:
            self._withdraw(Fault.SENSOR)
        if self._request and self._transaction and self._prompting:
            left_s = self._request.arrived_at + self._transaction.policy.deadline_s - time.monotonic()
            if left_s <= DELIVERY_MARGIN_S and self._reading:
                self._give_up_reference(f"{NAME}: not read by the deadline")
            elif left_s <= DELIVERY_MARGIN_S:
                self.gate.close(Fault.SENSOR if blind else None)
                self._publish()
        self._publisher.guide()

    def _start(self, request: TransactionRequest) -> None:
        start = request.start
        if not self._decision_log.open_transaction(start.transaction):
            self._client.inbox.refuse_repeat(start.transaction)
            return
        self._interrupt(Reason.CANCELLED)
        self._request, self._tries, self._client.inbox.current = request, 0, start.transaction
        policy = replace(self._policies.get(start.lane, self.gate.policy), lane=start.lane, enrol=start.enrol)
        self._transaction = self.gate.begin(Reference.awaited() if start.reference else None, policy)
        objections = [
            *self._decision_log.faults,
            *[Reason.UNKNOWN_LANE] * (start.lane not in self._policies),
            *[Reason.ENROLMENT_NOT_ALLOWED] * (start.enrol and not self._config.gate.allow_enrolment),
        ]
        if objections:
            self._interrupt(objections[0])
        elif start.reference:
            self._reading = self._references.read(start.reference)

    def _take_reference(self) -> None:
        if self._transaction and self._reading and self._reading.done():
            try:
                self._transaction.presentation.reference = Reference.of(self._reading.result(), NAME, self._bundle)
                self._reading = None
            except Exception as error:  # whatever the face does to the networks, the service goes on
                self._give_up_reference(one_line(str(error)))

    def _give_up_reference(self, cause: str) -> None:
        """Nobody can pass now, so the traveller is not kept waiting."""
        log.warning("the reference is unreadable: %s", cause)
        self._interrupt(Reason.REFERENCE_UNREADABLE, cause)

    def _see(self, frame: Frame) -> None:
        previous_at, self._frame_at = self._frame_at, time.monotonic()
        self._health.count_frame()
        self.gate.nearest_m = self._feed.info.nearest_m if self._feed.info else None
        try:
            step = self.gate.step(frame)
            self.gate.prepare()
            drifts = list(self._drift.update(frame, occupied=step.tracked is not None))
            enrolment = self._transaction.enrolment() if self._transaction and self._publisher.owes_face else None
        except Exception as error:
            if Fault.INTERNAL not in self._decision_log.faults:
                log.exception("a frame could not be judged")
            self._fail(Fault.INTERNAL, f"a frame could not be judged: {error!r}")
            return
        self._judged_at = time.monotonic()  # a slow deciding frame is no blind camera, and STALE_S bounds it
        self._faults.note_sound_frame(self._frame_at)
        stalled = self._feed.kind == "camera" and time.monotonic() - previous_at > STALE_S
        self._stale_frames = WAITING_FRAMES if stalled else max(self._stale_frames - 1, 0)
        if self._transaction and self._stale_frames:
            self._transaction.overrule(Fault.SENSOR)
        if step.verdict and self._transaction and self._transaction.passed and (revoked := self._revocation()):
            self._transaction.overrule(revoked)  # it came while this frame was judged
        self._publish()
        if enrolment:
            self._publisher.enrol(enrolment)
        self._follow(step)
        for drift in drifts:
            self._decision_log.alert(AlertKind.CALIBRATION_DRIFT, f"{drift.kind}: {drift.message}")

    def _follow(self, step: Step) -> None:
        prompting = step.guidance not in (Guidance.IDLE, Guidance.DONE)
        judging = prompting and step.track is not None
        if judging and step.track != self._track:
            self._tries += 1
        self._track = step.track
        self._publisher.guide(prompt_for(step, self.gate.nearest_m))
        self._feed.hold(judging, step.tracked.face.box if step.tracked else None)
        self._feed.rest(step.track is None and not (prompting or self._faults.needs_full_rate))

    def _fail(self, fault: Fault, cause: str) -> None:
        self._withdraw(fault)  # before anything waits for the disk
        self._faults.raise_fault(fault, cause)
        self._interrupt(fault)

    def _withdraw(self, reason: str) -> None:
        """Takes back a pass that stands, if there is one."""
        if self._transaction and self._transaction.state in (State.STANDING, State.WITHDRAWN):
            self._transaction.overrule(reason)
            self._publisher.follow(self._transaction)

    def _interrupt(self, reason: str, detail: str | None = None) -> None:
        self.gate.close(reason)
        self._publish(detail)
        self._track = None
        self._publisher.guide(Prompt(guidance=Guidance.IDLE))

    def _publish(self, detail: str | None = None) -> None:
        """Makes known whatever has become of the transaction, and of any that has replaced it."""
        for transaction in filter(None, dict.fromkeys([self._transaction, self.gate.transaction])):
            self._publisher.follow(transaction)
            if transaction.verdict and transaction.state is State.DECIDED:
                name = self._request.start.transaction if self._request else None
                self._publisher.issue(transaction, name, self._tries, detail)
                self._reading, self._tries, self.decisions = None, 0, self.decisions + 1
                if Fault.INTERNAL in transaction.verdict.reasons and Fault.INTERNAL not in self._decision_log.faults:
                    self._faults.raise_fault(Fault.INTERNAL, "a presentation could not be scored; see the log")
        self._transaction = self.gate.transaction
