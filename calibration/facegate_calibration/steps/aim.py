"""A live page for aiming the camera of a kiosk that has no screen."""

import base64
import threading
from collections import deque
from dataclasses import dataclass
from urllib.parse import urlsplit

import click
import cv2
import flask
import numpy as np

from facegate.sensors.capture import Capture, EndOfStream, SensorFault
from facegate.web import make_app, serving
from facegate_calibration.steps.placement import Placement
from facegate_models.face.stream import FaceStream
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame

HOST = "127.0.0.1"
SMOOTHING_FRAMES = 15
DEPTH_RANGE_M = (0.2, 2.0)
PICTURE_WIDTH_PX = 640


@dataclass(frozen=True)
class Sight:
    message: str
    frame: Frame | None = None
    face: Face | None = None
    placement: Placement | None = None

    def content(self) -> dict[str, object]:
        checks = self.placement.checks() if self.placement else []
        advice = [each.remedy for each in checks if not each.passed]
        content: dict[str, object] = {
            "advice": self.message or (advice[0] if advice else "well aimed: tighten the mount"),
            "good": bool(checks) and not advice and not self.message,
            "checks": [each.model_dump() for each in checks],
        }
        if frame := self.frame:
            size = (frame.intrinsics.width, frame.intrinsics.height)
            box = self.face and (np.array(self.face.box) / (size * 2)).tolist()
            content |= {"color": _jpeg(frame.color[..., ::-1]), "depth": _jpeg(_painted(frame)), "box": box}
        return content


def _painted(frame: Frame) -> Array:
    depth_m = np.zeros(frame.color.shape[:2]) if frame.depth_m is None else frame.depth_m
    near_m, far_m = DEPTH_RANGE_M
    levels = (255 * np.clip((far_m - depth_m) / (far_m - near_m), 0.06, 1)).astype(np.uint8)
    painted: Array = cv2.applyColorMap(levels, cv2.COLORMAP_TURBO) * (depth_m > 0)[..., None]
    return painted


def _jpeg(bgr: Array) -> str:
    zoom = min(1, PICTURE_WIDTH_PX / bgr.shape[1])
    encoded = cv2.imencode(".jpg", cv2.resize(bgr, None, fx=zoom, fy=zoom), [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return "data:image/jpeg;base64," + base64.b64encode(encoded.tobytes()).decode()


def serve_aim(capture: Capture, stream: FaceStream, port: int) -> None:
    """Runs until interrupted. Nothing is stored."""
    app, sight = make_app(__name__, HOST), Sight("waiting for the camera")
    app.add_url_rule("/", "page", lambda: flask.render_template("aim.html"))
    app.add_url_rule("/sight", "sight", lambda: sight.content())
    with serving(app, HOST, port) as url, capture:
        port = urlsplit(url).port or port
        click.echo(f"Open {url} and stand on the floor mark. Ctrl-C ends this.")
        click.echo(f"From a laptop, first run: ssh -L {port}:{HOST}:{port} THIS_GATE")
        recent: deque[Placement] = deque(maxlen=SMOOTHING_FRAMES)
        while not isinstance(item := capture.read(1), EndOfStream):
            if isinstance(item, SensorFault):
                sight = Sight(item.cause)
            elif item and (tracked := stream.update(item)):
                recent.append(Placement.of(tracked, capture.settings.rotation))
                sight = Sight("", item, tracked.face, Placement.typical(recent))
            elif item:
                recent.clear()
                sight = Sight("no face: stand on the floor mark and look at the screen", item)
        threading.Event().wait()  # a recording's last frame stays up
