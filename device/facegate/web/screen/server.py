"""The running screen: its subscription, and the page that it serves."""

import contextlib
import hashlib
import threading
import time
import uuid
from collections.abc import Iterator
from importlib.metadata import version

import flask

from facegate.config import BrokerConfig
from facegate.messaging.client import BrokerClient
from facegate.messaging.connection import Connection, check_credentials
from facegate.messaging.messages import GUIDANCE, HEALTH, STATUS
from facegate.web import make_app, serving
from facegate.web.screen.display import Display, View
from facegate.web.screen.texts import Language

HOST = "127.0.0.1"
LEFT_AFTER_S = 2.0  # of an idle gate; whoever leans out of view to press a button keeps their language
UNUSED_AFTER_S = 30.0  # for a language that was chosen at an idle gate, by someone who then never stepped up


class GuidanceSubscriber(BrokerClient):
    def __init__(self, broker: BrokerConfig, device: str) -> None:
        super().__init__()
        self._broker, self._device = broker, device
        self._display, self._lock = Display(), threading.Lock()

    def view(self) -> View:
        with self._lock:
            return self._display.view(time.monotonic())

    def connect(self) -> Connection:
        return Connection(self._broker, f"facegate-screen-{uuid.uuid4().hex}")

    def session(self, connection: Connection) -> None:
        connection.subscribe([topic.of(self._device) for topic in (STATUS, HEALTH, GUIDANCE)], qos=0)
        self.report(None)
        self.tried.set()
        try:
            while not self.stopping.is_set():
                for message in connection.take():
                    self._hear(message.topic, bytes(message.payload))
                self.poll(connection, 0.5)
        finally:
            with self._lock:
                self._display = Display()

    def _hear(self, topic: str, payload: bytes) -> None:
        with self._lock:
            if topic == GUIDANCE.of(self._device):
                self._display.hear_guidance(payload, time.monotonic())
            elif topic == STATUS.of(self._device):
                self._display.hear_status(payload)
            elif topic == HEALTH.of(self._device):
                self._display.hear_health(payload)


def screen_app(subscriber: GuidanceSubscriber, languages: list[Language]) -> flask.Flask:
    app = make_app(__name__, HOST)
    # An open page reloads itself when this changes, since nobody is there to do it.
    edition = hashlib.sha256(repr((version("facegate"), languages)).encode()).hexdigest()[:16]

    @app.get("/")
    def page() -> str:
        waits = {"leftAfterMs": 1000 * LEFT_AFTER_S, "unusedAfterMs": 1000 * UNUSED_AFTER_S}
        settings = {"edition": edition, "languages": languages, **waits}
        return flask.render_template("page.html", languages=languages, settings=settings)

    @app.get("/view")
    def view() -> dict[str, object]:
        shown = subscriber.view()
        face = shown.face and shown.face.model_dump()
        return {"edition": edition, "instruction": shown.instruction, "face": face, "progress": shown.progress}

    return app


@contextlib.contextmanager
def running_screen(broker: BrokerConfig, device: str, languages: list[Language], port: int) -> Iterator[str]:
    """Listens and serves on threads of its own, and gives the page's address. The first language is the default."""
    check_credentials(broker)
    subscriber = GuidanceSubscriber(broker, device)
    with serving(screen_app(subscriber, languages), HOST, port) as url, subscriber:
        subscriber.tried.wait()
        yield url
