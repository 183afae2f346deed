"""The interface of a camera driver. A package adds one under the `facegate.cameras` entry-point group."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from facegate_models.frame import Array, Frame, Intrinsics


class CameraError(Exception):
    """The camera is absent or has failed. The message is one line, with the cause and what a technician can do."""


@dataclass(frozen=True)
class CameraSettings:
    """The config's [camera] section as plain values, which spares the sensor process 12 MB of imports."""

    mains_hz: int
    rotation: int


@dataclass(frozen=True)
class CameraInfo:
    model: str
    serial: str
    fps: float
    warning: str | None = None
    """What holds the camera back although it works, such as a slow port, and its remedy."""
    manual_exposure: bool = False
    """The driver has `expose`, so facegate meters on the face and does not call `hold`."""
    nearest_m: float | None = None
    """The least distance at which the camera gives depth, in the mode it is in. None if unknown."""


@dataclass(frozen=True)
class Exposure:
    time_s: float
    gain: float
    """From 0, the camera's least, to 1, its most."""
    kelvin: float
    """The colour of the light that should come out white."""


@dataclass(frozen=True, eq=False)
class RawFrame:
    """A frame whose depth is still in the depth camera's own view. facegate registers it to the colour."""

    color: Array
    """RGB, uint8, (height, width, 3)."""
    depth_m: Array
    """float32, of the size in depth_intrinsics, 0 where unknown."""
    intrinsics: Intrinsics
    depth_intrinsics: Intrinsics
    depth_to_color: Array
    """(4, 4): takes a point from the depth camera's axes to the colour camera's, in metres."""
    time_s: float


class Camera(ABC):
    """One open camera. It lives in a child process, so any call may hang or crash and the gate still recovers."""

    info: CameraInfo

    @abstractmethod
    def __init__(self, address: str) -> None:
        """Opens the camera and starts it. `address` is what follows the colon in SOURCE, or empty."""

    @classmethod  # noqa: B027  (optional)
    def reset(cls, address: str) -> None:
        """Restarts a camera that keeps failing to open, and returns once it is back. The service alone calls it."""

    @abstractmethod
    def read(self) -> Frame | RawFrame:
        """Blocks until the next colour and depth of one instant. Raises CameraError if the camera is lost."""

    def skip(self) -> None:
        """Lets one frame go by. Override it where that is cheaper than reading."""
        self.read()

    def hold(self, held: bool) -> None:  # noqa: B027  (optional)
        """Fixes exposure and white balance at their present values, or makes them automatic again."""

    def expose(self, exposure: Exposure) -> None:  # noqa: B027  (optional)
        """Turns automatic exposure and white balance off, and sets these."""

    @abstractmethod
    def close(self) -> None: ...
