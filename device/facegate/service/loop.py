"""The service's main loop: it hands commands and frames to the gate, and its verdicts to the record and the door."""

import contextlib
import logging
import threading
import time
from concurrent.futures import Future
from dataclasses import replace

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
from facegate.sensors.capture import QUEUE_FRAMES, EndOfStream, Feed, SensorFault
from facegate.service.decision_log import DecisionLog, without_pass
from facegate.service.faults import FaultWatch
from facegate.service.health import HealthMonitor
from facegate.service.host import notify_systemd, release_memory
from facegate.service.publisher import LivePublisher, prompt_for
from facegate.service.reference_reader import ReferenceReader
from facegate.service.refusals import RefusalAnswers
from facegate.service.setup import GateSetup
from facegate.service.transactions import Transactions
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

        def made_by() -> Provenance:
            return setup.provenance(feed.info)

        self._decision_log = DecisionLog(config.device_id, feed.kind, made_by, self._outbox, self._client)
        self._publisher = LivePublisher(self._client, self._decision_log)
        if setup.objection:
            self._decision_log.alert(AlertKind.PROFILE_IGNORED, setup.objection)
        self.gate = Gate(bundle, setup.policies[None], free_running=not self._by_command)
        self._health = HealthMonitor(config, bundle, setup, feed, self._outbox, self._client, self._decision_log)
        self._drift = DriftMonitor(profile if feed.kind == "camera" else None)
        self._refusals = RefusalAnswers(self.gate, self._client, self._decision_log)
        longest_deadline_s = max(policy.deadline_s for policy in setup.policies.values())
        self._faults = FaultWatch(self._decision_log, self._client.twins, longest_deadline_s)
        self._transactions = Transactions(setup.policies, self._client, allow_enrolment=config.gate.allow_enrolment)
        self._references = ReferenceReader(bundle.engine)
        self._reading: Future[Face3D] | None = None
        self.decisions = 0
        self._track: int | None = None  # in view now
        self._judged_look: int | None = None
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
                self._announce(self.gate.refuse(Reason.SERVICE_STOPPED), transaction)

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
        self._obey()
        for kind, cause in self._faults.measure(self._feed.pace):
            self._fail(kind, cause)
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
        unasked = self._by_command and not (self._transactions.latest or self.decisions)
        if self._feed.kind == "recording" and (unasked or self._reading):
            time.sleep(TURN_S)
            return None
        return self._feed.read(TURN_S)

    def _obey(self) -> None:
        while request := self._client.inbox.take():
            self._start(request)
        reason = self._transactions.revocation()
        if reason == Reason.CANCELLED or (reason and self._client.connected):  # a result sent earlier would be lost
            if self._transactions.prompting:
                self._interrupt(reason)
            self._publisher.withdraw(reason)
            self._transactions.latest = None
        self._refusals.send()

    def _watch_clock(self) -> None:
        blind = time.monotonic() - self._judged_at > BLIND_S
        if blind:
            self._publisher.withdraw(Reason.SENSOR_FAULT)
        if self._transactions.overdue:
            if self._reading:
                self._give_up_reference(f"{NAME}: not read by the deadline")
            else:
                self._transactions.stop_prompting()
                self._conclude(self.gate.close(Reason.SENSOR_FAULT if blind else None))
        self._publisher.guide()

    def _start(self, request: TransactionRequest) -> None:
        start = request.start
        if not self._decision_log.open_transaction(start.transaction):
            self._client.inbox.refuse_repeat(start.transaction)
            return
        self._interrupt(Reason.CANCELLED)
        transaction, self._tries = self._transactions.open(request), 0
        policy, faults = transaction.policy, self._decision_log.fault_reasons
        if reason := faults[0] if faults else self._transactions.objection(transaction):
            self._conclude(self.gate.refuse(reason, policy))
        else:
            transaction.prompting = True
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
            self.gate.prepare()
            drifts = list(self._drift.update(frame, occupied=step.tracked is not None))
        except Exception as error:
            if AlertKind.INTERNAL_FAULT not in self._decision_log.faults:
                log.exception("a frame could not be judged")
            self._fail(AlertKind.INTERNAL_FAULT, f"a frame could not be judged: {error!r}")
            return
        self._judged_at = time.monotonic()  # a slow deciding frame is no blind camera, and STALE_S bounds it
        self._faults.note_sound_frame(self._frame_at)
        stalled = self._feed.kind == "camera" and time.monotonic() - previous_at > STALE_S
        self._stale_frames = WAITING_FRAMES if stalled else max(self._stale_frames - 1, 0)
        if step.verdict and self._stale_frames:
            step = replace(step, verdict=without_pass(step.verdict, [Reason.SENSOR_FAULT]))
        if step.verdict and step.verdict.outcome == Outcome.BONA_FIDE and (revoked := self._transactions.revocation()):
            step = replace(step, verdict=without_pass(step.verdict, [revoked]))  # it came while this frame was judged
        self._follow(step)
        for drift in drifts:
            self._decision_log.alert(AlertKind.CALIBRATION_DRIFT, f"{drift.kind}: {drift.message}")

    def _follow(self, step: Step) -> None:
        enrols = self._transactions.prompting is not None and self._transactions.prompting.enrols
        if step.verdict:
            self._judged_look = step.tracked.look if step.tracked else None
            self._conclude(step.verdict, PendingEnrolment.after(self.gate, step) if enrols else None)
        if not (prompting := step.guidance not in (Guidance.IDLE, Guidance.DONE)):
            self._transactions.stop_prompting()
        judging = prompting and step.track is not None
        if judging and step.track != self._track:
            self._tries += 1
        self._track = step.track
        self._publisher.guide(prompt_for(with_portrait_advice(step) if enrols else step, self.gate.nearest_m))
        self._feed.hold(judging, step.tracked.face.box if step.tracked else None)
        self._feed.rest(step.track is None and not (prompting or self._faults.needs_full_rate))

    def _fail(self, kind: AlertKind, cause: str) -> None:
        self._publisher.withdraw(Reason(kind))  # before anything waits for the disk
        self._faults.raise_fault(kind, cause)
        self._interrupt(Reason(kind))

    def _finish(self) -> None:
        self._publisher.withdraw(Reason.FACE_LOST)
        self._conclude(self.gate.finish())

    def _interrupt(self, reason: Reason, detail: str | None = None) -> None:
        self._publisher.withdraw(reason)
        self._conclude(self.gate.close(reason), detail=detail)
        self._track = None
        self._transactions.stop_prompting()
        self._publisher.guide(Prompt(guidance=Guidance.IDLE))

    def _conclude(
        self, verdict: Verdict | None, pending: PendingEnrolment | None = None, detail: str | None = None
    ) -> None:
        if verdict is not None:
            self._announce(verdict, self._transactions.answer(), pending, detail)

    def _announce(
        self,
        verdict: Verdict,
        transaction: str | None,
        pending: PendingEnrolment | None = None,
        detail: str | None = None,
    ) -> None:
        result = self._decision_log.record(verdict, transaction, self._tries).model_copy(update={"detail": detail})
        self._reading, self._tries = None, 0
        self.decisions += 1
        wanted = self._config.gate.publish_portrait and verdict.capture.frames > 0
        self._publisher.result(result, self.gate.portrait() if wanted else None, pending)
        if Reason.INTERNAL_FAULT in verdict.reasons and AlertKind.INTERNAL_FAULT not in self._decision_log.faults:
            self._faults.raise_fault(AlertKind.INTERNAL_FAULT, "a presentation could not be scored; see the log")
