"""How fast a camera delivers, and how fast its time stamps run, by the monotonic clock."""

from dataclasses import dataclass

WINDOW_S = 2.0


@dataclass(frozen=True, eq=False)
class Pace:
    """Over one window."""

    camera_fps: float
    """With the frames that a resting camera lets go by."""
    kept_share: float
    """Of the frames handed over, those that were not dropped for a slow reader."""
    stamp_rate: float
    """Seconds of time stamps in one real second."""


class PaceMeter:
    def __init__(self) -> None:
        self.latest: Pace | None = None
        self._began: tuple[float, float] | None = None
        self._exposed = self._handed_over = self._dropped = 0

    def add(self, arrival_s: float, stamp_s: float, stride: int, *, dropped_one: bool) -> None:
        """`stride` is the number of the camera's frames that this one stands for."""
        if self._began:
            self._exposed += stride
            self._handed_over += 1
            self._dropped += dropped_one
            if (span_s := arrival_s - self._began[0]) < WINDOW_S:
                return
            kept_share = 1 - self._dropped / self._handed_over
            self.latest = Pace(self._exposed / span_s, kept_share, (stamp_s - self._began[1]) / span_s)
        self._began = arrival_s, stamp_s
        self._exposed = self._handed_over = self._dropped = 0
