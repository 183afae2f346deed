"""The real service with a scripted camera and core, for tests of what happens around a verdict."""

import contextlib
import queue
import threading
import time
import uuid
from concurrent.futures import Future
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest import mock

import numpy as np

from facegate.decision.verdict import Guidance, Reason
from facegate.gate import Policy, Step
from facegate.messaging import gate_client
from facegate.messaging.messages import now
from facegate.sensors.camera import CameraInfo
from facegate.service import loop, publisher
from facegate_models.face.quality import Flaw
from facegate_models.face.stream import TrackedFrame
from facegate_models.frame import Frame, Intrinsics
from rigs.examples import BUNDLE, verdict

PATIENCE_S = 600
SCRIPTED_BUNDLE = SimpleNamespace(
    **BUNDLE, matcher=None, engine=None, site_limits={"reflectance": (0.3, 0.7), "morph": (0.3, 0.7)}
)


def scene(track=1, judged=None, crowded=False, error=None):
    """A frame that tells ScriptedGate what to find in it. `judged` is the verdict to give, if one is awaited."""
    frame = Frame(np.zeros((2, 2, 3), np.uint8), None, Intrinsics(2, 2, 1, 1, 1, 1), 0.0)
    vars(frame).update(track=track, judged=judged, crowded=crowded, error=error)
    return frame


class ScriptedGate:
    """Keeps Gate's promise of one verdict for each presentation or transaction."""

    def __init__(self, bundle, policy, free_running):
        self.policy, self.free_running, self.open, self.track, self.reference = policy, free_running, False, None, None

    def begin(self, reference=None, policy=None):
        self.open, self.reference = True, reference

    def supply(self, reference):
        self.reference = reference

    def step(self, frame):
        if frame.error:
            raise frame.error
        judged = None
        if self.free_running and frame.track != self.track:
            judged, self.open = self.close(Reason.FACE_LOST), frame.track is not None
        elif self.open and frame.judged and frame.track == self.track and frame.track is not None:
            judged, self.open = frame.judged, False
        self.track = frame.track
        guidance = Guidance.HOLD_STILL if self.open else Guidance.IDLE
        tracked = TrackedFrame(frame, SimpleNamespace(box=None), (Flaw.SECOND_FACE,) * frame.crowded, frame.track)
        return Step(guidance, judged, None if frame.track is None else tracked, frame.track)

    def prepare(self):
        pass

    def close(self, reason):
        was_open, self.open, self.track = self.open, False, None
        return self.refuse(reason or "no_sign_of_life") if was_open else None

    def finish(self):
        return self.close(None)

    def refuse(self, reason, policy=None):
        return verdict("undetermined", [reason], pad=None, live=None, frames=0)

    def portrait(self):
        return np.full((32, 32, 3), (200, 120, 90), np.uint8)


class NoReader(contextlib.nullcontext):
    """Starts no process, and never finishes reading a reference."""

    def read(self, scan):
        return Future()


class ScriptedCamera:
    """Gives what it is shown. After a frame, it goes on showing that face, as a camera would."""

    kind, dropped, pace, info = "camera", 0, None, CameraInfo("Test camera", "T1", 30)

    def __init__(self):
        self.items, self.still, self.held, self.resting = queue.Queue(), scene(None), False, False

    def show(self, *items):
        for item in items:
            self.items.put(item)

    def read(self, timeout_s):
        try:
            item = self.items.get(timeout=min(timeout_s, 0.02))
        except queue.Empty:
            return self.still
        self.still = scene(item.track, crowded=item.crowded) if isinstance(item, Frame) else None
        return item

    def hold(self, held, face):
        self.held = held

    def rest(self, resting):
        self.resting = resting


class Playing:
    """Shows its frames from the first that is awaited, as fast as they are taken."""

    dropped, info, pace = 0, None, None

    def __init__(self, frames=(), kind="simulated"):
        self.kind = kind
        self.load(frames)

    def load(self, frames):
        self.started = self.played = False
        self._frames = iter(frames)

    def read(self, timeout_s):
        frame = next(self._frames, None) if self.started else None
        self.played = self.started and frame is None
        return frame or time.sleep(timeout_s)

    def hold(self, held, face):
        pass

    def rest(self, resting):
        pass


def playing_service(config, bundle, feed):
    """With the real core. Each transaction starts the feed."""
    service = loop.Service(config, bundle, feed)
    begin = service.gate.begin
    service.gate.begin = lambda *arguments: (begin(*arguments), setattr(feed, "started", True))
    return service


def scripted_service(config, camera, profile=None):
    with (
        mock.patch.multiple(loop, Gate=ScriptedGate, ReferenceReader=NoReader),
        mock.patch.object(Policy, "required_cues", return_value=()),
    ):
        return loop.Service(config, SCRIPTED_BUNDLE, camera, profile)


@contextlib.contextmanager
def patience(**limits):
    """A busy test machine is no camera fault, and expires no pass. A test of one of the loop's limits names it."""
    lifetime = timedelta(seconds=PATIENCE_S)
    with (
        mock.patch.multiple(loop, **{"BLIND_S": PATIENCE_S, "STALE_S": PATIENCE_S} | limits),
        mock.patch.object(publisher, "RESULT_LIFETIME", lifetime),
        mock.patch.object(gate_client, "RESULT_LIFETIME", lifetime),
    ):
        yield


@contextlib.contextmanager
def running(service, **limits):
    """Runs it on a thread, with `patience`, and passes on what it raises."""
    stop, errors = threading.Event(), []

    def run():
        try:
            service.run(stop)
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    with patience(**limits):
        thread.start()
        try:
            yield service
        finally:
            stop.set()
            thread.join(30)
    assert not thread.is_alive()
    if errors:
        raise errors[0]


def traveller(judged=None):
    """Steps up and is judged."""
    track = time.monotonic_ns()
    return [scene(None), scene(track), scene(track, judged or verdict())]


@contextlib.contextmanager
def settable_clock():
    """Gives a function that moves this process's wall clock by some seconds. The monotonic clock is left alone."""
    real_time, lead_s = time.time, [0.0]

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), tz)

    with (
        mock.patch("time.time", lambda: real_time() + sum(lead_s)),
        mock.patch("facegate.messaging.messages.datetime", Shifted),
        mock.patch("facegate.decision.verdict.datetime", Shifted),
    ):
        yield lead_s.append


def cancel(transaction):
    return {"action": "cancel", "transaction": transaction}


def start(transaction=None, lifetime_s=20, **fields):
    expires = (now() + timedelta(seconds=lifetime_s)).isoformat()
    return {"action": "start", "transaction": transaction or uuid.uuid4().hex, "expires": expires} | fields
