"""Aims the camera: turns each frame into one instruction, for the page and for the first step of commissioning."""

import sys
import threading
from collections import deque
from dataclasses import dataclass

from tqdm import tqdm

from facegate.sensors.capture import Capture, EndOfStream, SensorFault
from facegate.simulator.kiosk import Kiosk
from facegate_calibration.steps import CalibrationStep, Finding
from facegate_calibration.steps.aim_page import Sight, aim_page
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.placement import Placement, Subject, without_face
from facegate_models.bundle import Bundle
from facegate_models.errors import InputError
from facegate_models.face.identity import TrackedFrame
from facegate_models.face.quality import FLICKER_FRAMES
from facegate_models.face.stream import FaceStream
from facegate_models.frame import Frame

SMOOTHING_FRAMES = 15
SETTLING_FRAMES = FLICKER_FRAMES + SMOOTHING_FRAMES  # before these, a flicker could not have shown
PATIENCE_S = 600
# The step ends when one instruction has stood for this long. Nothing can be done about the config while it runs.
STANDS_S = {None: 3, Subject.CONFIG: 3, Subject.LIGHT: 15, Subject.PERSON: 60, Subject.CAMERA: 60}
STAND = "Stand on a floor mark {mark} from the camera, look at the screen, and follow the advice."


class Adviser:
    def __init__(self, bundle: Bundle, rotation: int) -> None:
        self.stream, self._rotation = FaceStream(bundle.engine), rotation
        self.tracked: TrackedFrame | None = None
        self._recent: deque[Placement] = deque(maxlen=SMOOTHING_FRAMES)
        self._followed = 0

    def forget(self) -> None:
        self._recent.clear()
        self._followed = 0

    def look(self, frame: Frame, nearest_m: float | None) -> Sight:
        self.tracked = self.stream.update(frame, guard=True)
        if self.tracked is None:
            self.forget()
            return Sight(frame, None, [without_face(frame, nearest_m)])
        self._recent.append(latest := Placement.of(self.tracked, self._rotation))
        self._followed += 1
        tests = Placement.typical(self._recent).crowded_as(latest).tests(nearest_m)
        return Sight(frame, self.tracked.face, tests, settled=self._followed >= SETTLING_FRAMES)


@dataclass(frozen=True)
class Aim(CalibrationStep):
    name = "aim"
    bundle: Bundle
    port: int

    def measure(self, feed: StepFeed) -> Finding:
        adviser, sight, told, since_s = Adviser(self.bundle, feed.config.camera.rotation), None, "", 0.0
        with aim_page(self.port, err=True) as page, feed.frames(PATIENCE_S, STAND, Kiosk.technician) as frames:
            for frame in frames:
                page.show(sight := adviser.look(frame, feed.nearest_m))
                feed.meter_on(adviser.stream.track, adviser.tracked)
                if sight.instruction != told:
                    told, since_s = sight.instruction, frame.time_s
                    tqdm.write(f"  {sight.heading}: {told}", file=sys.stderr)
                stands_s = STANDS_S[sight.advice.subject if sight.advice else None]
                if (sight.advice or sight.settled) and frame.time_s - since_s >= stands_s:
                    return Finding([test.check for test in sight.tests])
        raise InputError(f"{feed.source}: the aim never held steady; stand still, and tighten the mount")


def serve_aim(capture: Capture, bundle: Bundle, port: int) -> None:
    """Runs until interrupted. Nothing is stored."""
    adviser = Adviser(bundle, capture.settings.rotation if capture.kind != "recording" else 0)
    with aim_page(port) as page, capture:
        tqdm.write("Ctrl-C ends this.")
        try:
            while not isinstance(item := capture.read(1), EndOfStream):
                if isinstance(item, SensorFault):
                    adviser.forget()
                    page.stop(item.cause)
                elif item:
                    page.show(adviser.look(item, capture.info.nearest_m if capture.info else None))
                    face = adviser.tracked.face.box if adviser.tracked else None
                    capture.hold(adviser.stream.track is not None, face)
        except InputError as error:
            page.stop(str(error))
            page.wait_until_seen()
            raise
        page.stop("the recording has ended")
        threading.Event().wait()
