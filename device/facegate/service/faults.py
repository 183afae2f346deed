"""When the faults of the camera, the models and the gate's name are raised and cleared."""

import math
import time
from collections import deque
from collections.abc import Iterator

from facegate.decision.verdict import Fault
from facegate.messaging.gate_client import TwinWatch
from facegate.sensors.pace import Pace
from facegate.service.decision_log import DecisionLog
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.pulse.patches import SAMPLE_HZ

WINDOWS = 2  # in a row, to raise a fault or to clear it; one stall spoils only one
MIN_STAMP_RATE, MAX_STAMP_RATE = 0.8, 1.25  # further out, the deadline and the band of the pulse are badly off

RECOVERY_S = 2.0  # of sound frames before a fault is cleared, so that a loose cable is one outage and not many
FRAME_FAULTS = (Fault.SENSOR, Fault.CALIBRATION, Fault.INTERNAL)


class PaceWatch:
    def __init__(self, longest_deadline_s: float) -> None:
        self._min_fps = max(SAMPLE_HZ, WINDOW_FRAMES / longest_deadline_s)
        self._paces: deque[Pace] = deque(maxlen=WINDOWS)
        self.faults: dict[Fault, str | None] = {Fault.LOW_FRAME_RATE: None, Fault.TIMESTAMP: None}
        """Each one's cause and remedy, or None while it does not stand."""

    def update(self, pace: Pace | None) -> None:
        if pace is None or pace in self._paces:
            return
        self._paces.append(pace)
        if len(self._paces) < WINDOWS:
            return
        self._settle(Fault.LOW_FRAME_RATE, [self._slowness(each) for each in self._paces])
        rates = [each.stamp_rate for each in self._paces]
        catching_up = min(rates) < MIN_STAMP_RATE and max(rates) > MAX_STAMP_RATE  # late frames, and then a burst
        if not catching_up:
            self._settle(Fault.TIMESTAMP, [self._stamp_error(each) for each in self._paces])

    def _settle(self, kind: Fault, causes: list[str | None]) -> None:
        if all(causes):
            self.faults[kind] = self.faults[kind] or causes[-1]
        elif not any(causes):
            self.faults[kind] = None

    def _slowness(self, pace: Pace) -> str | None:
        needed = f"frames a second, and a pass needs {self._min_fps:.0f}"
        if pace.camera_fps < self._min_fps:
            return f"the camera gives {pace.camera_fps:.1f} {needed}; give it a USB 3 port of its own, and more light"
        if (judged_fps := pace.camera_fps * pace.kept_share) < self._min_fps:
            return f"this machine judges {judged_fps:.1f} {needed}; stop other busy programs, and check its cooling"
        return None

    @staticmethod
    def _stamp_error(pace: Pace) -> str | None:
        if MIN_STAMP_RATE <= pace.stamp_rate <= MAX_STAMP_RATE:
            return None
        return (
            f"the camera's time stamps run {'slow' if pace.stamp_rate < 1 else 'fast'}, at {pace.stamp_rate:.2f} s a "
            "second; unplug it for 10 s, and check that its driver gives each frame's own time in seconds"
        )


class FaultWatch:
    def __init__(self, decision_log: DecisionLog, twins: TwinWatch, longest_deadline_s: float) -> None:
        self._decision_log, self._twins = decision_log, twins
        self._pace = PaceWatch(longest_deadline_s)
        self._sound_since = time.monotonic()

    @property
    def needs_full_rate(self) -> bool:
        """A resting camera cannot show that a fault in its pace has been cured."""
        return any(self._pace.faults.values())

    def measure(self, pace: Pace | None) -> Iterator[tuple[Fault, str]]:
        """Clears the measured faults that have gone, and yields each new one with its cause, for `raise_fault`."""
        self._pace.update(pace)
        for kind, cause in {**self._pace.faults, Fault.DUPLICATE_DEVICE: self._twins.problem}.items():
            if cause is None:
                self._decision_log.clear_fault(kind)
            elif kind not in self._decision_log.faults:
                yield kind, cause

    def raise_fault(self, kind: Fault, cause: str) -> None:
        self._sound_since = math.inf
        self._decision_log.raise_fault(kind, cause)

    def note_sound_frame(self, arrived_at: float) -> None:
        self._sound_since = min(self._sound_since, arrived_at)
        if arrived_at - self._sound_since >= RECOVERY_S:
            for kind in FRAME_FAULTS:
                self._decision_log.clear_fault(kind)
