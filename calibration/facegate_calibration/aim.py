"""A live page for aiming the camera of a kiosk that has no screen."""

import base64
import contextlib
import json
import threading
from collections import deque
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import click
import cv2
import numpy as np

from facegate.config import is_loopback
from facegate.gate import Gate, Step
from facegate.sensors.capture import Capture, EndOfStream, SensorFault
from facegate_calibration.placement import Placement
from facegate_models.arrays import Array
from facegate_models.errors import InputError
from facegate_models.frame import Frame

SMOOTHING_FRAMES = 15
DEPTH_RANGE_M = (0.2, 2.0)
PICTURE_WIDTH_PX = 640


@dataclass(frozen=True)
class Sight:
    message: str
    frame: Frame | None = None
    step: Step | None = None
    placement: Placement | None = None

    def to_json(self) -> bytes:
        checks = self.placement.checks() if self.placement else []
        advice = [each.remedy for each in checks if not each.passed]
        content = {
            "advice": self.message or (advice[0] if advice else "well aimed: tighten the mount"),
            "good": bool(checks) and not advice and not self.message,
            "checks": [each.model_dump() for each in checks],
        }
        if frame := self.frame:
            size = (frame.intrinsics.width, frame.intrinsics.height)
            box = self.step and self.step.face and (np.array(self.step.face.box) / (size * 2)).tolist()
            content |= {"color": _jpeg(frame.color[..., ::-1]), "depth": _jpeg(_painted(frame)), "box": box}
        return json.dumps(content).encode()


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


class AimServer(ThreadingHTTPServer):
    sight = Sight("waiting for the camera")


class Handler(BaseHTTPRequestHandler):
    server: AimServer
    timeout = 10

    def do_GET(self) -> None:
        # A web page that points its own name at 127.0.0.1 would otherwise be let in to watch.
        host = self.headers.get("Host", "")
        if not is_loopback((host if host.endswith("]") else host.rsplit(":", 1)[0]).strip("[]")):
            self.send_error(HTTPStatus.FORBIDDEN, "Open this page as localhost")
        elif self.path == "/":
            self._send("text/html", files("facegate_calibration").joinpath("templates/aim.html").read_bytes())
        elif self.path == "/sight":
            self._send("application/json", self.server.sight.to_json())
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, kind: str, body: bytes) -> None:
        with contextlib.suppress(ConnectionError):  # the page was closed
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Frame-Options", "DENY")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_aim(capture: Capture, gate: Gate, port: int) -> None:
    """Runs until interrupted. Nothing is stored."""
    try:
        server = AimServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise InputError(f"--port {port}: {error.strerror}; choose another") from error
    with server, capture:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        port = server.server_port
        click.echo(f"Open http://127.0.0.1:{port}/ and stand on the floor mark. Ctrl-C ends this.")
        click.echo(f"From a laptop, first run: ssh -L {port}:127.0.0.1:{port} THIS_GATE")
        recent: deque[Placement] = deque(maxlen=SMOOTHING_FRAMES)
        while not isinstance(item := capture.read(1), EndOfStream):
            if isinstance(item, SensorFault):
                server.sight = Sight(item.cause)
            elif item is not None:
                step = gate.step(item)
                if placement := Placement.of(item, step):
                    recent.append(placement)
                    server.sight = Sight("", item, step, Placement.typical(recent))
                else:
                    recent.clear()
                    server.sight = Sight("no face: stand on the floor mark and look at the screen", item)
        threading.Event().wait()  # a recording's last frame stays up
