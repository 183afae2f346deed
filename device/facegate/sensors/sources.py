"""What SOURCE on a command line names: a camera, the simulator or a recording."""

import pkgutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from facegate.sensors.camera import Camera
from facegate_models.errors import InputError
from facegate_models.frame import Frame

if TYPE_CHECKING:  # the sensor process does without the config
    from facegate.config import SourceKind

DRIVER_GROUP = "facegate.cameras"
OWN_DRIVERS = {"realsense": "facegate.sensors.realsense:RealSense", "kinect": "facegate.sensors.kinect:Kinect"}
SIMULATOR = "facegate.simulator.kiosk:Kiosk"
SIMULATED_FAULTS = ("dark", "flickering", "upside-down")
REALSENSE_ENDINGS = {".db3", ".bag"}


@dataclass(frozen=True)
class Source:
    kind: "SourceKind"
    address: str = ""
    """A recording's path, or what follows the colon after a camera's name or `simulated`."""
    driver: str = ""
    """module:name of a camera's class, or of the simulator's."""

    def open_camera(self) -> Camera:
        camera: Camera = pkgutil.resolve_name(self.driver)(self.address)
        return camera

    def frames(self, rotation: int = 0) -> Iterator[Frame]:
        """Of the simulator or a recording. `rotation` is the config's, which a recording has no use for."""
        if self.kind == "recording":
            return recorded_frames(Path(self.address))
        frames: Iterator[Frame] = pkgutil.resolve_name(self.driver)(self.address, rotation).queue()
        return frames


def parse_source(text: str) -> Source:
    """A camera's name wins over a folder of that name, which is then written ./NAME. Opens nothing."""
    name, _, address = text.partition(":")
    if text == "simulated" or (name == "simulated" and address in SIMULATED_FAULTS):
        return Source("simulated", address, SIMULATOR)
    if name == "realsense":
        _require_realsense(text)
    drivers = OWN_DRIVERS
    if name not in drivers:
        drivers = {point.name: point.value for point in entry_points(group=DRIVER_GROUP)} | drivers
    if name in drivers:
        return Source("camera", address.strip(), drivers[name])
    if text and Path(text).exists():
        return Source("recording", text)
    simulated = f"simulated[:{'|'.join(SIMULATED_FAULTS)}]" if name == "simulated" else "simulated"
    raise InputError(f"{text}: no such recording, and not one of {', '.join(sorted([*drivers, simulated]))}")


def recorded_frames(path: Path) -> Iterator[Frame]:
    """The frames of a recording folder, a video, or a RealSense .db3 or .bag file, in this process and unpaced.

    Raises InputError at once for a folder or video that does not open, and later at the first unsound frame.
    """
    if path.suffix.lower() in REALSENSE_ENDINGS and path.is_file():
        _require_realsense(path)
        from facegate.sensors.realsense import play

        return play(path)
    from facegate.recording import open_recording

    return iter(open_recording(path))


def _require_realsense(source: Path | str) -> None:
    if find_spec("pyrealsense2") is None:
        raise InputError(f"{source}: needs pyrealsense2; install facegate with its [realsense] extra")
