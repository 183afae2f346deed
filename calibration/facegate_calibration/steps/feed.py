"""The frames that a step measures, from a camera, the simulator or a recording."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator

from tqdm import tqdm

from facegate.config import Config
from facegate.sensors.capture import Capture
from facegate.sensors.sources import parse_source
from facegate.simulator.kiosk import Kiosk
from facegate.site.corrections import Corrections
from facegate.site.profile import Profile
from facegate_calibration.steps.placement import standing_distance_m
from facegate_models.errors import InputError
from facegate_models.face.identity import TrackedFrame
from facegate_models.frame import Frame


class StepFeed:
    """Frames come as the gate would see them: with the stored profile's corrections, if it is this camera's."""

    def __init__(self, config: Config, serial: str | None) -> None:
        self.config, self.source, self._source = config, config.source, parse_source(config.source)
        self.kind = self._source.kind
        self.live = self.kind != "recording"
        if serial is not None and (self.kind == "camera" or not serial.strip()):
            raise InputError("--serial names the camera that made a recording; a live camera gives its own")
        self.serial = serial and serial.strip()
        self.stored: Profile | None = None
        """The profile in the state folder, whichever camera's it is."""
        self.nearest_m: float | None = None
        self.frames_given = 0
        self.flashed = False
        """Set by a step that has written a new calibration into the camera."""
        self._capture: Capture | None = None

    @property
    def profile(self) -> Profile | None:
        return self.stored if self.stored and self.stored.serial == self.serial else None

    def identify(self) -> None:
        """Opens a camera for a moment to ask for its serial, unless that is known."""
        if self.kind == "camera" and self.serial is None:
            with Capture(self.source) as capture:
                next(capture.frames())
                self._note_camera(capture)

    @contextlib.contextmanager
    def frames(
        self, patience_s: float, instruction: str, simulated: Callable[[Kiosk], Iterator[Frame]]
    ) -> Iterator[Iterator[Frame]]:
        """Live frames start with the instruction, in which {mark} is the standing distance, and end after `patience_s`.

        `simulated` makes the simulator follow the instruction. It is not paced, so a busy machine loses no frame.
        """
        if self.kind != "camera":
            kiosk = Kiosk(self._source.address, self.config.camera.rotation)
            corrections = self.profile.corrections if self.profile else Corrections()
            frames = simulated(kiosk) if self.live else self._source.frames()
            yield self._given(map(corrections.apply, frames), patience_s, instruction)
            return
        if self.stored:  # another camera's profile is left out, so that the new camera can be calibrated
            self.identify()
        with Capture(self.source, self.profile, self.config.camera) as self._capture:
            yield self._given(self._capture.frames(), patience_s, instruction)

    def meter_on(self, track: int | None, tracked: TrackedFrame | None) -> None:
        """Sets and holds a camera's exposure for the face, as the gate does."""
        if self._capture:
            self._capture.hold(track is not None, tracked.face.box if tracked else None)

    def _note_camera(self, capture: Capture) -> None:
        if capture.info:
            self.serial, self.nearest_m = capture.info.serial, capture.info.nearest_m

    def _given(self, frames: Iterable[Frame], patience_s: float, instruction: str) -> Iterator[Frame]:
        began_s = None
        for frame in frames:
            if self.live and began_s is None:
                began_s = frame.time_s
                if self._capture:
                    self._note_camera(self._capture)
                tqdm.write(instruction.format(mark=f"{standing_distance_m(self.nearest_m):g} m"), file=sys.stderr)
            if began_s is not None and frame.time_s - began_s > patience_s:
                return
            self.frames_given += 1
            yield frame
