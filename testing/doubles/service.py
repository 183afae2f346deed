"""The real service with a scripted camera, for tests of what happens around a verdict."""

import base64
import contextlib
import json
import queue
import threading
import time
import uuid
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from unittest import mock

from doubles.scripted import CUES, NOBODY, SCRIPTED_BUNDLE, Document, Sight, passing, scripted
from facegate.decision.transaction import State
from facegate.gate import Policy
from facegate.messaging import gate_client
from facegate.record.alerts import now
from facegate.sensors.camera import CameraInfo
from facegate.service import loop, publisher
from facegate_models.errors import InputError

PATIENCE_S = 600
STILL_APART_S = 1e-5  # so that however long a test waits, no deadline comes nearer


class ScriptedReader(contextlib.nullcontext):
    """Starts no process. A file holds a Document's fields as JSON. An empty one is never read to its end."""

    def read(self, scan):
        reading = Future()
        if scan.data.startswith(b"{"):
            reading.set_result(Document(**json.loads(scan.data)))
        elif scan.data:
            reading.set_exception(InputError("the reference: no face found"))
        return reading


class ScriptedCamera:
    """Gives what it is shown. It then goes on showing the last face, as a camera would, but with no sign of life."""

    kind, dropped, pace, info = "camera", 0, None, CameraInfo("Test camera", "T1", 30)

    def __init__(self):
        self.items, self.still, self.held, self.resting = queue.Queue(), Sight(None), False, False
        self._time_s = 0.0

    def show(self, *items):
        for item in items:
            for _ in range(item.frames if isinstance(item, Sight) else 1):
                self.items.put(item)

    def read(self, timeout_s):
        try:
            item = self.items.get(timeout=min(timeout_s, 0.02))
        except queue.Empty:
            item = self.still and replace(self.still, apart_s=STILL_APART_S, alive=False, breaks=None)
        self.still = item if isinstance(item, Sight) else None
        if self.still is None:
            return item
        self._time_s += item.apart_s
        return item.frame(self._time_s)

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
    service.gate.begin = lambda *arguments, **more: (begin(*arguments, **more), setattr(feed, "started", True))[0]
    return service


def scripted_service(config, camera, profile=None):
    """With the real core on scripted measurements. Turn it inside `scripted`, as `running` does."""
    with (
        scripted(),
        mock.patch("facegate.service.transactions.ReferenceReader", ScriptedReader),
        mock.patch("facegate.decision.setup.Policy", partial(Policy, cues=CUES)),
    ):
        return loop.Service(config, SCRIPTED_BUNDLE, camera, profile)


def is_open(service):
    return service.gate.transaction is not None and service.gate.transaction.state is State.OPEN


@contextlib.contextmanager
def patience(**limits):
    """A busy test machine is no camera fault, and expires no pass. A test of one of the loop's limits names it."""
    lifetime = timedelta(seconds=PATIENCE_S)
    with (
        mock.patch.multiple(loop, **{"BLIND_S": PATIENCE_S, "STALE_S": PATIENCE_S} | limits),
        mock.patch.object(publisher, "lifetime", lambda hold_s: timedelta(seconds=hold_s) or lifetime),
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
    with patience(**limits), scripted() if service._bundle is SCRIPTED_BUNDLE else contextlib.nullcontext():
        thread.start()
        try:
            yield service
        finally:
            stop.set()
            thread.join(30)
    assert not thread.is_alive()
    if errors:
        raise errors[0]


def traveller(**shown):
    """Steps up and is judged."""
    return [NOBODY, *passing(**shown)]


def lifeless(**shown):
    """Steps up, and is referred at the default deadline."""
    return [NOBODY, Sight(frames=100, apart_s=0.1, **shown)]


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
        mock.patch("facegate.record.alerts.datetime", Shifted),
        mock.patch("facegate.decision.verdict.datetime", Shifted),
    ):
        yield lead_s.append


def cancel(transaction):
    return {"action": "cancel", "transaction": transaction}


def start(transaction=None, lifetime_s=20, **fields):
    expires = (now() + timedelta(seconds=lifetime_s)).isoformat()
    return {"action": "start", "transaction": transaction or uuid.uuid4().hex, "expires": expires} | fields


def document(**fields):
    """A reference for ScriptedReader."""
    return {"format": "ply", "data": base64.b64encode(json.dumps(fields).encode()).decode()}


def commit(transaction):
    return {"action": "commit", "transaction": transaction}


def late(transaction, reference):
    return {"action": "reference", "transaction": transaction, "reference": reference}
