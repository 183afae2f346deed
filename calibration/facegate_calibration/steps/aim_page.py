"""A live page for aiming the camera of a kiosk that has no screen."""

import base64
import contextlib
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import click
import cv2
import flask
import numpy as np

from facegate.web import make_app, serving
from facegate_calibration.steps.placement import Advice, PlacementTest
from facegate_models.face.tracker import Face
from facegate_models.frame import Array, Frame

HOST = "127.0.0.1"
DEPTH_RANGE_M = (0.2, 2.0)
PICTURE_WIDTH_PX = 640
STALE_S = 2.0  # longer than a camera's stall, so that its own fault gives the cause first
FAREWELL_S = 1.0  # an open page asks ten times in this


@dataclass(frozen=True)
class Sight:
    frame: Frame
    face: Face | None
    tests: list[PlacementTest]
    settled: bool = False
    """The face has been followed for long enough to call the aim good."""

    @property
    def advice(self) -> Advice | None:
        return next((test.advice for test in self.tests if not test.check.passed), None)

    @property
    def heading(self) -> str:
        return self.advice.subject if self.advice else "Well aimed" if self.settled else "Measuring"

    @property
    def instruction(self) -> str:
        return self.advice.text if self.advice else "tighten the mount" if self.settled else "hold still"

    def content(self) -> dict[str, object]:
        size = (self.frame.intrinsics.width, self.frame.intrinsics.height)
        return {
            "state": "fix" if self.advice else "good" if self.settled else "",
            "heading": self.heading,
            "advice": self.instruction,
            "checks": [test.check.model_dump() for test in self.tests if self.advice or self.settled],
            "color": _jpeg(self.frame.color[..., ::-1]),
            "depth": _jpeg(_painted(self.frame)),
            "box": self.face and (np.array(self.face.box) / (size * 2)).tolist(),
        }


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


class AimPage:
    """One thread tells it what to show, and the server's threads read that."""

    def __init__(self) -> None:
        self._seen = threading.Event()
        self._latest: tuple[Sight | str, float] = "waiting for the camera", 0.0

    def show(self, sight: Sight) -> None:
        self._latest = sight, time.monotonic()

    def stop(self, cause: str) -> None:
        self._latest = cause, 0.0
        self._seen.clear()

    def wait_until_seen(self) -> None:
        """Gives an open page a moment to learn the cause, before the server goes."""
        self._seen.wait(FAREWELL_S)

    def content(self) -> dict[str, object]:
        latest, shown_s = self._latest
        if isinstance(latest, Sight) and time.monotonic() - shown_s <= STALE_S:
            return latest.content()
        self._seen.set()
        cause = latest if isinstance(latest, str) else "the frames have stopped: is the gate overloaded?"
        return {"state": "", "heading": "No picture", "advice": cause, "checks": []}


@contextlib.contextmanager
def aim_page(port: int, *, err: bool = False) -> Iterator[AimPage]:
    """Serves the page, and prints how to reach it: with `err`, on standard error."""
    app, page = make_app(__name__, HOST), AimPage()
    app.add_url_rule("/", "page", lambda: flask.render_template("aim.html"))
    app.add_url_rule("/sight", "sight", page.content)
    with serving(app, HOST, port) as url:
        port = urlsplit(url).port or port
        click.echo(f"Open {url} to see what the camera sees.", err=err)
        click.echo(f"From a laptop, first run: ssh -L {port}:{HOST}:{port} THIS_GATE", err=err)
        yield page
