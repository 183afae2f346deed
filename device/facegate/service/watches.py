"""Troubles that raise no error and have to be measured: a camera's pace, and a clock that is set."""

import time
from collections import deque

from facegate.messaging.messages import AlertKind, now
from facegate.sensors.pace import Pace
from facegate_models.cues import WINDOW_FRAMES
from facegate_models.cues.pulse.patches import SAMPLE_HZ

WINDOWS = 2  # in a row, to raise a fault or to clear it; one stall spoils only one
MIN_STAMP_RATE, MAX_STAMP_RATE = 0.8, 1.25  # further out, the deadline and the band of the pulse are badly off
MIN_JUMP_S = 1.0  # NTP slews smaller errors
MAX_READING_S = 0.05


class PaceWatch:
    def __init__(self, longest_deadline_s: float) -> None:
        self._min_fps = max(SAMPLE_HZ, WINDOW_FRAMES / longest_deadline_s)
        self._paces: deque[Pace] = deque(maxlen=WINDOWS)
        self.faults: dict[AlertKind, str | None] = {AlertKind.LOW_FRAME_RATE: None, AlertKind.TIMESTAMP_FAULT: None}
        """Each one's cause and remedy, or None while it does not stand."""

    def update(self, pace: Pace | None) -> None:
        if pace is None or pace in self._paces:
            return
        self._paces.append(pace)
        if len(self._paces) < WINDOWS:
            return
        self._settle(AlertKind.LOW_FRAME_RATE, [self._slowness(each) for each in self._paces])
        rates = [each.stamp_rate for each in self._paces]
        catching_up = min(rates) < MIN_STAMP_RATE and max(rates) > MAX_STAMP_RATE  # late frames, and then a burst
        if not catching_up:
            self._settle(AlertKind.TIMESTAMP_FAULT, [self._stamp_error(each) for each in self._paces])

    def _settle(self, kind: AlertKind, causes: list[str | None]) -> None:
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
