"""What the service needs of a source of frames. `Capture` is one; the demo has another."""

from typing import Protocol

from facegate.decision import SourceKind
from facegate.sensors.capture import EndOfStream, SensorFault
from facegate_models.frame import Frame


class Feed(Protocol):
    @property
    def kind(self) -> SourceKind: ...

    @property
    def dropped(self) -> int: ...

    def read(self, timeout_s: float) -> Frame | SensorFault | EndOfStream | None: ...

    def hold(self, held: bool) -> None: ...

    def rest(self, resting: bool) -> None: ...
