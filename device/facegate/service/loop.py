"""The service's main loop: it hands frames to the gate, and keeps watch for faults."""

import contextlib
import logging
import threading
import time

from facegate.config import Config
from facegate.decision.setup import GateSetup
from facegate.decision.verdict import Fault, Provenance, Reason
from facegate.gate import Gate, Step
from facegate.messaging.gate_client import GateClient
from facegate.record.alerts import AlertKind
from facegate.record.outbox import Outbox, StorageError
from facegate.sensors.capture import QUEUE_FRAMES, EndOfStream, Feed, SensorFault
from facegate.service.decision_log import DecisionLog
from facegate.service.faults import FaultWatch
from facegate.service.health import HealthMonitor
from facegate.service.host import notify_systemd, release_memory
from facegate.service.publisher import LivePublisher, prompt_for
from facegate.service.transactions import Transactions
from facegate.site.drift import DriftMonitor
from facegate.site.profile import Profile
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.frame import Frame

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
        longest_deadline_s = max(policy.deadline_s for policy in setup.policies.values())
        self._faults = FaultWatch(self._decision_log, self._client.twins, longest_deadline_s)
        self._transactions = Transactions(
            self.gate, setup, self._client, self._decision_log, self._publisher, self._faults
        )
        self._stale_frames = 0
        self._frame_at = self._judged_at = time.monotonic()

    @property
    def decisions(self) -> int:
        return self._transactions.decisions

    def run(self, stop: threading.Event) -> None:
        """Blocks until `stop` is set or the feed ends. Raises InputError at a recording's unsound frame."""
        self._decision_log.check_storage()
        references = self._transactions.references if self._by_command else contextlib.nullcontext()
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
                self._transactions.interrupt(Fault.SENSOR)
                raise
            finally:
                notify_systemd("STOPPING=1")
                self._transactions.interrupt(Reason.SERVICE_STOPPED)
                self._drain(stop)

    def _close_interrupted_transactions(self) -> None:
        with contextlib.suppress(StorageError):
            for name in self._outbox.open_transactions():
                self._client.tried.wait(1.0)  # its door may still be waiting
                self._transactions.close_interrupted(name)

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
        self._transactions.obey()
        for fault, cause in self._faults.measure(self._feed.pace):
            self._fail(fault, cause)
        self._transactions.watch(blind=time.monotonic() - self._judged_at > BLIND_S)
        self._publisher.guide()
        match item := self._read():
            case Frame():
                self._see(item)
            case SensorFault():
                self._fail(Fault.CALIBRATION if item.wrong_profile else Fault.SENSOR, item.cause)
            case EndOfStream():
                self._transactions.withdraw(Reason.FACE_LOST)
                self.gate.finish()
                self._transactions.publish()
                return False
        return True

    def _read(self) -> Frame | SensorFault | EndOfStream | None:
        """A recording waits for the first transaction and for any reference, so that it always gives one verdict."""
        if self._feed.kind == "recording" and self._by_command and self._transactions.waiting:
            time.sleep(TURN_S)
            self._judged_at = time.monotonic()  # it is not blind
            return None
        return self._feed.read(TURN_S)

    def _see(self, frame: Frame) -> None:
        previous_at, self._frame_at = self._frame_at, time.monotonic()
        self._health.count_frame()
        self.gate.nearest_m = self._feed.info.nearest_m if self._feed.info else None
        try:
            step = self.gate.step(frame)
            self.gate.prepare()
            drifts = list(self._drift.update(frame, occupied=step.tracked is not None))
            self._judged_at = time.monotonic()  # a slow deciding frame is no blind camera, and STALE_S bounds it
            stalled = self._feed.kind == "camera" and self._judged_at - previous_at > STALE_S
            self._stale_frames = WAITING_FRAMES if stalled else max(self._stale_frames - 1, 0)
            self._faults.note_sound_frame(self._frame_at)
            self._transactions.after_frame(step, stale=self._stale_frames > 0)
            self._guide(step)
        except Exception as error:
            if Fault.INTERNAL not in self._decision_log.faults:
                log.exception("a frame could not be judged")
            self._fail(Fault.INTERNAL, f"a frame could not be judged: {error!r}")
            return
        for drift in drifts:
            self._decision_log.alert(AlertKind.CALIBRATION_DRIFT, f"{drift.kind}: {drift.message}")

    def _guide(self, step: Step) -> None:
        self._publisher.guide(prompt_for(step, self.gate.nearest_m))
        self._feed.hold(step.instructs and step.track is not None, step.tracked.face.box if step.tracked else None)
        self._feed.rest(step.track is None and not (step.instructs or self._faults.needs_full_rate))

    def _fail(self, fault: Fault, cause: str) -> None:
        self._transactions.withdraw(fault)  # before anything waits for the disk
        self._faults.raise_fault(fault, cause)
        self._transactions.interrupt(fault)
