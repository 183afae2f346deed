"""When the faults of the camera, the models and the gate's name are raised and cleared."""

import math
import time
from collections.abc import Iterator

from facegate.messaging.messages import AlertKind
from facegate.messaging.twins import TwinWatch
from facegate.sensors.pace import Pace
from facegate.service.decision_log import DecisionLog
from facegate.service.watches import PaceWatch

RECOVERY_S = 2.0  # of sound frames before a fault is cleared, so that a loose cable is one outage and not many
FRAME_FAULTS = (AlertKind.SENSOR_FAULT, AlertKind.CALIBRATION_FAULT, AlertKind.INTERNAL_FAULT)


class FaultWatch:
    def __init__(self, decision_log: DecisionLog, twins: TwinWatch, longest_deadline_s: float) -> None:
        self._decision_log, self._twins = decision_log, twins
        self._pace = PaceWatch(longest_deadline_s)
        self._sound_since = time.monotonic()

    @property
    def needs_full_rate(self) -> bool:
        """A resting camera cannot show that a fault in its pace has been cured."""
        return any(self._pace.faults.values())

    def measure(self, pace: Pace | None) -> Iterator[tuple[AlertKind, str]]:
        """Clears the measured faults that have gone, and yields each new one with its cause, for `raise_fault`."""
        self._pace.update(pace)
        for kind, cause in {**self._pace.faults, AlertKind.DUPLICATE_DEVICE: self._twins.problem}.items():
            if cause is None:
                self._decision_log.clear_fault(kind)
            elif kind not in self._decision_log.faults:
                yield kind, cause

    def raise_fault(self, kind: AlertKind, cause: str) -> None:
        self._sound_since = math.inf
        self._decision_log.raise_fault(kind, cause)

    def note_sound_frame(self, arrived_at: float) -> None:
        self._sound_since = min(self._sound_since, arrived_at)
        if arrived_at - self._sound_since >= RECOVERY_S:
            for kind in FRAME_FAULTS:
                self._decision_log.clear_fault(kind)
