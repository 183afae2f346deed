"""What the service does once a second: the watchdog, health, storage checks and the network thread's news."""

import contextlib
import json
import logging
import math
import time

from facegate.config import Config
from facegate.decision.setup import GateSetup
from facegate.decision.verdict import BundleInfo
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import Health
from facegate.record.alerts import AlertKind, now
from facegate.record.outbox import Backlog, Outbox, StorageError
from facegate.sensors.capture import Feed
from facegate.service.decision_log import DecisionLog
from facegate.service.host import notify_systemd
from facegate_models.bundle import Bundle

ROUND_S = 1.0
HEALTH_EVERY_S = 10.0
REFUSAL_ALERT_EVERY_S = 60.0  # so that a stream of bad commands cannot fill the outbox
NETWORK_STUCK_S = 120.0  # beyond any time-out of a name server or a connection attempt
MIN_JUMP_S = 1.0  # NTP slews smaller errors
MAX_READING_S = 0.05

log = logging.getLogger(__name__)


class ClockWatch:
    """Compares the wall clock with the monotonic one."""

    def __init__(self) -> None:
        self._lead_s: float | None = None
        self.jump()

    def jump(self) -> str | None:
        """The text of an alert, if the wall clock has been set since the last call."""
        before_s, wall, after_s = time.monotonic(), now(), time.monotonic()
        if after_s - before_s > MAX_READING_S:  # this thread was held up between the readings
            return None
        previous_s, self._lead_s = self._lead_s, wall.timestamp() - after_s
        if previous_s is None or abs(jump_s := self._lead_s - previous_s) < MIN_JUMP_S:
            return None
        way = "forwards" if jump_s > 0 else "back"
        return f"the clock jumped {way} by {abs(jump_s):.1f} s; times in the record jump with it, so check NTP"


class HealthMonitor:
    def __init__(
        self,
        config: Config,
        bundle: Bundle,
        setup: GateSetup,
        feed: Feed,
        outbox: Outbox,
        client: GateClient,
        decision_log: DecisionLog,
    ) -> None:
        self._config, self._setup, self._feed = config, setup, feed
        self._outbox, self._client, self._decision_log = outbox, client, decision_log
        self._bundle = BundleInfo(id=bundle.id, trained_on=bundle.trained_on)
        self._required = setup.policy(None).required_cues(bundle)
        self._started_at = self._health_at = time.monotonic()
        self._round_at = self._refusal_alert_at = -math.inf
        self._frames = self._refusals_told = 0
        self._dropped_at_start = 0
        self._clock = ClockWatch()
        self._backlog = Backlog()
        self._told: tuple[object, ...] = ()

    def begin(self) -> None:
        """When the service is ready. Frames that were dropped while it loaded do not count."""
        self._dropped_at_start = self._feed.dropped

    def count_frame(self) -> None:
        self._frames += 1

    def run(self) -> None:
        """For every turn of the main loop: that is what makes the watchdog a sign of progress."""
        if jump := self._clock.jump():
            self._decision_log.alert(AlertKind.CLOCK_JUMP, jump)
        moment = time.monotonic()
        if moment - self._round_at >= ROUND_S:
            self._round_at = moment
            if moment - self._client.progress_at < NETWORK_STUCK_S:
                notify_systemd("WATCHDOG=1")
            self._tend_storage()
            self.relay_network_news()
        state = (*self._decision_log.faults.items(), self._client.problem, self._client.connected)
        if state != self._told or moment - self._health_at >= HEALTH_EVERY_S:
            self._told = state
            self.send_health()

    def _tend_storage(self) -> None:
        self._decision_log.check_storage()
        with contextlib.suppress(StorageError):
            self._outbox.prune(self._config.storage.history_days * 86_400)

    def relay_network_news(self) -> None:
        inbox = self._client.inbox
        untold = inbox.refused - self._refusals_told
        if untold and time.monotonic() - self._refusal_alert_at >= REFUSAL_ALERT_EVERY_S:
            self._refusal_alert_at, self._refusals_told = time.monotonic(), self._refusals_told + untold
            self._decision_log.alert(AlertKind.COMMAND_REFUSED, f"{untold} refused; the last was {inbox.last_refusal}")
        while not self._client.set_aside.empty():
            entry, cause = self._client.set_aside.get()
            message = json.loads(entry.payload)
            detail = f"{entry.topic} {message['id']}: {cause}; see `facegate outbox`"
            if message.get("kind") == AlertKind.MESSAGE_SET_ASIDE:  # an alert about it would meet the same end
                log.error("set aside %s", detail)
            else:
                self._decision_log.alert(AlertKind.MESSAGE_SET_ASIDE, detail)

    def send_health(self) -> None:
        moment, faults = time.monotonic(), self._decision_log.faults
        with contextlib.suppress(StorageError):
            self._backlog = self._outbox.backlog()
        made_by = self._setup.provenance(self._feed.info)
        health = Health(
            device=self._config.device_id,
            state="fault" if faults else "ready",
            faults=faults,
            version=made_by.version,
            bundle=self._bundle,
            source=self._feed.kind,
            mode=self._config.gate.mode,
            uptime_s=round(moment - self._started_at, 1),
            fps=round(self._frames / max(moment - self._health_at, ROUND_S), 1),
            dropped_frames=self._feed.dropped - self._dropped_at_start,
            queued=self._backlog.queued,
            set_aside=self._backlog.set_aside,
            unrecorded=self._decision_log.unrecorded,
            refused_commands=self._client.inbox.refused,
            broker_problem=self._client.problem,
            made_by=made_by,
            required=self._required,
            chain_head=self._decision_log.chain_head,
        )
        self._frames, self._health_at = 0, moment
        self._client.send_health(health)
        troubles = "; ".join(filter(None, [*faults.values(), self._client.problem])).replace("\n", " ")
        notify_systemd(f"STATUS={troubles or 'ready'}")
