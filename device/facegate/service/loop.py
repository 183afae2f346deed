"""The service's main loop."""

import contextlib
import logging
import math
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, replace

from facegate.config import Config
from facegate.decision.verdict import Guidance, Outcome, Provenance, Reason, Verdict
from facegate.enrolment.cue import enrolling, with_portrait_advice
from facegate.enrolment.pending import PendingEnrolment
from facegate.gate import Gate, Step
from facegate.messaging.gate_client import GateClient
from facegate.messaging.inbox import TransactionRequest, one_line
from facegate.messaging.messages import AlertKind, Prompt
from facegate.messaging.outbox import Outbox, StorageError
from facegate.reference import Reference
from facegate.scans.faces import NAME
from facegate.sensors.capture import EndOfStream, Feed, SensorFault
from facegate.service.decision_log import DecisionLog, without_pass
from facegate.service.health import HealthMonitor
from facegate.service.host import notify_systemd
from facegate.service.publisher import LivePublisher, prompt_for
from facegate.service.reference_reader import ReferenceReader
from facegate.service.refusals import RefusalAnswers
from facegate.service.setup import GateSetup
from facegate.service.watches import PaceWatch
from facegate.site.drift import DriftMonitor
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.frame import Frame
from facegate_models.morph.face import Face3D

TURN_S = 0.05  # the longest that a command or a deadline waits for the loop
DELIVERY_MARGIN_S = 0.2  # a transaction is closed this long before its deadline, so that the result is there by then
BLIND_S = 0.5  # without a frame for this long, we no longer know who stands there
STALE_S = 1.0  # after a stall of this process, the frame in hand may show someone who has left
RECOVERY_S = 2.0  # of sound frames before a fault is cleared, so that a loose cable is one outage and not many
FRAME_FAULTS = (AlertKind.SENSOR_FAULT, AlertKind.CALIBRATION_FAULT, AlertKind.INTERNAL_FAULT)
FIRST_CONNECTION_S = 6.0
DRAIN_PATIENCE_S = 5.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Transaction:
    id: str
    close_at: float
    link: int = 0
    enrols: bool = False


class Service:
    """Runs once. The caller opens the feed, and makes sure that the state folder is this service's alone."""

    def __init__(self, config: Config, bundle: Bundle, feed: Feed, profile: Profile | None = None) -> None:
        self._config, self._bundle, self._feed = config, bundle, feed
        self._by_command = config.gate.mode == "command"
        self._outbox = Outbox(config.state_dir, config.storage.outbox_limit)
        self._client = GateClient(config, self._outbox)
        setup = GateSetup(config, bundle, profile)

        def made_by() -> Provenance:
            return setup.provenance(feed.info)

        self._decision_log = DecisionLog(config.device_id, feed.kind, made_by, self._outbox, self._client)
        self._publisher = LivePublisher(self._client, self._decision_log)
        self._policies = setup.policies
        if setup.objection:
            self._decision_log.alert(AlertKind.PROFILE_IGNORED, setup.objection)
        self.gate = Gate(bundle, self._policies[None], free_running=not self._by_command)
        self._health = HealthMonitor(config, bundle, setup, feed, self._outbox, self._client, self._decision_log)
        self._drift = DriftMonitor(profile if feed.kind == "camera" else None)
        self._refusals = RefusalAnswers(self.gate, self._client, self._decision_log)
        self._pace = PaceWatch(max(policy.deadline_s for policy in self._policies.values()))
        self._references = ReferenceReader(bundle.engine)
        self._reading: Future[Face3D] | None = None
        self.decisions = 0
        self._latest: Transaction | None = None
        """The last to start, whether or not it has had its result."""
        self._transaction: Transaction | None = None
        self._prompting: Transaction | None = None
        """The same, but it outlasts an `attack` result, so that the screen ends as it does for anyone else."""
        self._track: int | None = None  # in view now
        self._judged_look: int | None = None
        self._tries = 0
        self._frame_at = self._sound_since = time.monotonic()

    def run(self, stop: threading.Event) -> None:
        """Blocks until `stop` is set or the feed ends. Raises InputError at a recording's unsound frame."""
        self._decision_log.check_storage()
        references = self._references if self._by_command else contextlib.nullcontext()
        with contextlib.closing(self._outbox), references, self._client:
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
                self._interrupt(Reason.SENSOR_FAULT)
                raise
            finally:
                notify_systemd("STOPPING=1")
                self._interrupt(Reason.SERVICE_STOPPED)
                self._drain(stop)

    def _close_interrupted_transactions(self) -> None:
        with contextlib.suppress(StorageError):
            for transaction in self._outbox.open_transactions():
                self._client.tried.wait(1.0)  # its door may still be waiting
                self._transaction = Transaction(transaction, 0)
                self._conclude(self.gate.refuse(Reason.SERVICE_STOPPED))

    def _drain(self, stop: threading.Event) -> None:
        """Waits while the outbox shrinks: to the end after a recording, and for a moment when told to stop."""
        with contextlib.suppress(StorageError):
            began = shrank_at = time.monotonic()
            queued = self._outbox.backlog().queued
            while queued and self._client.problem is None and time.monotonic() - shrank_at < DRAIN_PATIENCE_S:
                if stop.is_set() and time.monotonic() - began > 1.0:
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
        self._obey()
        self._watch_faults()
        self._take_reference()
        self._watch_clock()
        match item := self._read():
            case Frame():
                self._see(item)
            case SensorFault():
                self._fail(AlertKind.CALIBRATION_FAULT if item.wrong_profile else AlertKind.SENSOR_FAULT, item.cause)
            case EndOfStream():
                self._finish()
                return False
        return True

    def _read(self) -> Frame | SensorFault | EndOfStream | None:
        """A recording waits for the first transaction and for any reference, so that it always gives one verdict."""
        unasked = self._by_command and not (self._transaction or self.decisions)
        if self._feed.kind == "recording" and (unasked or self._reading):
            time.sleep(TURN_S)
            return None
        return self._feed.read(TURN_S)

    def _obey(self) -> None:
        while request := self._client.inbox.take():
            self._start(request)
        reason = self._revocation()
        if reason == Reason.CANCELLED or (reason and self._client.connected):  # a result sent earlier would be lost
            if self._prompting:
                self._interrupt(reason)
            self._publisher.withdraw(reason)
            self._latest = None
        self._refusals.send()

    def _revocation(self) -> Reason | None:
        """Why the latest transaction may not pass, whatever the camera sees."""
        if self._latest is None:
            return None
        if self._client.inbox.ends(self._latest.id):
            return Reason.CANCELLED
        return Reason.CONNECTION_LOST if self._latest.link != self._client.link else None  # and any cancel with it

    def _watch_faults(self) -> None:
        self._pace.update(self._feed.pace)
        for kind, cause in {**self._pace.faults, AlertKind.DUPLICATE_DEVICE: self._client.twins.problem}.items():
            if cause is None:
                self._decision_log.clear_fault(kind)
            elif kind not in self._decision_log.faults:
                self._fail(kind, cause)

    def _watch_clock(self) -> None:
        blind = time.monotonic() - self._frame_at > BLIND_S
        if blind:
            self._publisher.withdraw(Reason.SENSOR_FAULT)
        if self._prompting and time.monotonic() >= self._prompting.close_at:
            if self._reading:
                self._give_up_reference(f"{NAME}: not read by the deadline")
            else:
                self._prompting = None
                self._conclude(self.gate.close(Reason.SENSOR_FAULT if blind else None))
        self._publisher.guide()

    def _start(self, request: TransactionRequest) -> None:
        start = request.start
        if not self._decision_log.open_transaction(start.transaction):
            self._client.inbox.refuse_repeat(start.transaction)
            return
        self._interrupt(Reason.CANCELLED)
        policy = self._policies.get(start.lane) or replace(self._policies[None], lane=start.lane)
        close_at = request.arrived_at + policy.deadline_s - DELIVERY_MARGIN_S
        self._latest = self._transaction = Transaction(start.transaction, close_at, request.link, start.enrol)
        self._client.inbox.current, self._tries = start.transaction, 0
        if self._decision_log.faults:
            self._conclude(self.gate.refuse(self._decision_log.fault_reasons[0], policy))
        elif start.lane not in self._policies:
            self._conclude(self.gate.refuse(Reason.UNKNOWN_LANE, policy))
        elif start.enrol and not self._config.gate.allow_enrolment:
            self._conclude(self.gate.refuse(Reason.ENROLMENT_NOT_ALLOWED, policy))
        else:
            self._prompting = self._transaction
            self._reading = self._references.read(start.reference) if start.reference else None
            self.gate.begin(
                Reference.awaited() if self._reading else None, enrolling(policy) if start.enrol else policy
            )

    def _take_reference(self) -> None:
        if self._reading and self._reading.done():
            try:
                self.gate.supply(Reference.of(self._reading.result(), NAME, self._bundle))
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
            if reason := step.withdrawal(self._judged_look):
                self._publisher.withdraw(reason)
            self._publisher.enrol(step)
            drifts = list(self._drift.update(frame, occupied=step.tracked is not None))
        except Exception as error:
            if AlertKind.INTERNAL_FAULT not in self._decision_log.faults:
                log.exception("a frame could not be judged")
            self._fail(AlertKind.INTERNAL_FAULT, f"a frame could not be judged: {error!r}")
            return
        if self._decision_log.faults:
            self._recover()
        if step.verdict and self._feed.kind == "camera" and time.monotonic() - previous_at > STALE_S:
            step = replace(step, verdict=without_pass(step.verdict, [Reason.SENSOR_FAULT]))
        if step.verdict and step.verdict.outcome == Outcome.BONA_FIDE and (revoked := self._revocation()):
            step = replace(step, verdict=without_pass(step.verdict, [revoked]))  # it came while this frame was judged
        self._follow(step)
        for drift in drifts:
            self._decision_log.alert(AlertKind.CALIBRATION_DRIFT, f"{drift.kind}: {drift.message}")

    def _recover(self) -> None:
        self._sound_since = min(self._sound_since, self._frame_at)
        if self._frame_at - self._sound_since >= RECOVERY_S:
            for kind in FRAME_FAULTS:
                self._decision_log.clear_fault(kind)

    def _follow(self, step: Step) -> None:
        enrols = self._prompting is not None and self._prompting.enrols
        if step.verdict:
            self._judged_look = step.tracked.look if step.tracked else None
            self._conclude(step.verdict, PendingEnrolment.after(self.gate, step) if enrols else None)
        if not (prompting := step.guidance not in (Guidance.IDLE, Guidance.DONE)):
            self._prompting = None
        judging = prompting and step.track is not None
        if judging and step.track != self._track:
            self._tries += 1
        self._track = step.track
        self._publisher.guide(prompt_for(with_portrait_advice(step) if enrols else step, self.gate.nearest_m))
        self._feed.hold(judging, step.tracked.face.box if step.tracked else None)
        in_doubt = any(self._pace.faults.values())  # only a camera at full rate shows that it has been cured
        self._feed.rest(step.track is None and not (prompting or in_doubt))

    def _fail(self, kind: AlertKind, cause: str) -> None:
        self._publisher.withdraw(Reason(kind))  # before anything waits for the disk
        self._raise_fault(kind, cause)
        self._interrupt(Reason(kind))

    def _raise_fault(self, kind: AlertKind, cause: str) -> None:
        self._sound_since = math.inf
        self._decision_log.raise_fault(kind, cause)

    def _finish(self) -> None:
        self._publisher.withdraw(Reason.FACE_LOST)
        self._conclude(self.gate.finish())

    def _interrupt(self, reason: Reason, detail: str | None = None) -> None:
        self._publisher.withdraw(reason)
        self._conclude(self.gate.close(reason), detail=detail)
        self._track = self._prompting = None
        self._publisher.guide(Prompt(guidance=Guidance.IDLE))

    def _conclude(
        self, verdict: Verdict | None, pending: PendingEnrolment | None = None, detail: str | None = None
    ) -> None:
        if verdict is None:
            return
        result = self._decision_log.record(verdict, self._transaction.id if self._transaction else None, self._tries)
        result = result.model_copy(update={"detail": detail})
        self._transaction, self._reading, self._tries = None, None, 0
        self.decisions += 1
        wanted = self._config.gate.publish_portrait and verdict.capture.frames > 0
        self._publisher.result(result, self.gate.portrait() if wanted else None, pending)
        if Reason.INTERNAL_FAULT in verdict.reasons and AlertKind.INTERNAL_FAULT not in self._decision_log.faults:
            self._raise_fault(AlertKind.INTERNAL_FAULT, "a presentation could not be scored; see the log")
