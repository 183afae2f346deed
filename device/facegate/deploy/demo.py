"""The demo: three simulated presentations go through the real service and a broker, to a printing subscriber."""

import asyncio
import contextlib
import itertools
import logging
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from amqtt.broker import Broker

from facegate.config import BrokerConfig, Config, SourceKind
from facegate.decision.verdict import Decision
from facegate.messaging.connection import Connection
from facegate.messaging.messages import ALERT, DECISION, GUIDANCE, RESULT_LIFETIME, Prompt
from facegate.record.alerts import Alert
from facegate.sensors.capture import Capture, EndOfStream
from facegate.service.host import stop_on_signals
from facegate.service.loop import Service
from facegate.simulator.scene import empty_gate, simulate
from facegate.web.dashboard.server import running_dashboard
from facegate.web.screen.server import running_screen
from facegate.web.screen.texts import read_languages
from facegate_models.bundle import Bundle
from facegate_models.frame import Frame

DEVICE = "demo"
CAST = {"bona_fide": "A person", "rigid_mask": "A rigid mask of that person", "flat_print": "A printed photo of them"}
SEED, FPS = 0, 30
MAX_FRAMES = 12 * FPS  # past the deadline
COLORS = {"bona_fide": "green", "attack": "red", "undetermined": "yellow"}


class _Subscriptions(dict[str, Any]):
    """amqtt awaits while it loops over these for a new connection, and fails if another client subscribes meanwhile."""

    def __iter__(self) -> Iterator[str]:
        return iter(list(super().__iter__()))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


async def _start(port: int) -> Broker:
    broker = Broker(
        {
            "listeners": {"default": {"type": "tcp", "bind": f"127.0.0.1:{port}"}},
            "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
        }
    )
    broker._subscriptions = _Subscriptions()
    await broker.start()
    return broker


@contextlib.contextmanager
def embedded_broker() -> Iterator[BrokerConfig]:
    """MQTT 3.1.1 on loopback, with no passwords and no persistence."""
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # a slow acknowledgement is logged with a traceback
    port, loop = free_port(), asyncio.new_event_loop()
    broker = loop.run_until_complete(_start(port))
    thread = threading.Thread(target=loop.run_forever, name="broker", daemon=True)
    thread.start()
    try:
        yield BrokerConfig(url=f"mqtt://127.0.0.1:{port}", protocol="3.1.1")
    finally:
        asyncio.run_coroutine_threadsafe(broker.shutdown(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class ScriptFeed:
    """A feed that plays a script as fast as the service takes it."""

    kind: SourceKind = "simulated"
    dropped, info, pace = 0, None, None

    def __init__(self, script: Callable[[], Iterator[Frame]]) -> None:
        self._frames = (replace(frame, time_s=index / FPS) for index, frame in enumerate(script()))

    def read(self, timeout_s: float) -> Frame | EndOfStream:
        return next(self._frames, EndOfStream())

    def hold(self, held: bool, face: object = None) -> None:
        pass

    def rest(self, resting: bool) -> None:
        pass


class PrintingSubscriber:
    """Subscribes as any client would, and prints what comes."""

    def __init__(self, broker: BrokerConfig) -> None:
        self._connection = Connection(broker, "demo-subscriber")
        self._connection.subscribe([topic.of(DEVICE) for topic in (GUIDANCE, DECISION, ALERT)], qos=1)
        self._guidance = "idle"
        self.decisions: list[Decision] = []

    def listen(self, timeout_s: float = 0) -> None:
        self._connection.poll(timeout_s)
        for message in self._connection.take():
            if text := self._describe(message.topic, bytes(message.payload)):
                click.echo(f"  {message.topic:<23} {text}")

    def _describe(self, topic: str, payload: bytes) -> str:
        if topic == GUIDANCE.of(DEVICE):
            before, self._guidance = self._guidance, Prompt.model_validate_json(payload).guidance
            return "" if self._guidance in (before, "idle") else self._guidance
        if topic == ALERT.of(DEVICE):
            alert = Alert.model_validate_json(payload)
            return f"{alert.kind}: {alert.detail}"
        self.decisions.append(decision := Decision.model_validate_json(payload))
        scores = {"mask score": decision.pad.score, "morph score": decision.morph.live}
        figures = [f"{name} {score:.2f}" for name, score in scores.items() if score is not None]
        outcome = click.style(decision.outcome, fg=COLORS[decision.outcome], bold=True)
        return f"{outcome} ({', '.join([*decision.reasons, *figures, f'{decision.capture.frames} frames'])})"

    def close(self) -> None:
        self._connection.close()


def perform(config: Config, bundle: Bundle, picture: Path, stop: threading.Event) -> None:
    def script() -> Iterator[Frame]:
        for count, (kind, title) in enumerate(CAST.items()):
            click.secho(f"\n{title}", bold=True)
            for frame in simulate(kind, SEED, MAX_FRAMES):
                yield frame
                subscriber.listen()
                if service.decisions > count:
                    break
            if kind == "bona_fide":
                service.gate.explain().write_picture(picture)
                time.sleep(RESULT_LIFETIME.total_seconds())  # to leave sooner would withdraw the pass
            yield from itertools.islice(empty_gate(SEED), 3 * FPS // 2)
            for _ in range(100):  # until the decision and any alert behind it are heard
                heard = len(subscriber.decisions) > count
                subscriber.listen(0.1)
                if heard:
                    break

    with contextlib.closing(PrintingSubscriber(config.broker)) as subscriber:
        service = Service(config, bundle, ScriptFeed(script))
        service.run(stop)
    if subscriber.decisions:
        click.echo(f"\nThe first decision, as the subscriber received it:\n{subscriber.decisions[0].model_dump_json()}")
        click.echo(f"\n{picture} explains that decision. All three presentations were simulated.")


def run_demo(picture: Path, *, dashboard: bool, screen: bool) -> None:
    stop, bundle = stop_on_signals(), Bundle.load()
    with contextlib.ExitStack() as stack:
        state_dir = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="facegate-demo-")))
        broker = stack.enter_context(embedded_broker())
        config = Config(device_id=DEVICE, state_dir=state_dir, broker=broker)
        click.echo(f"A broker runs at {broker.url}. This is what a subscriber receives.")
        pages = {}
        if dashboard:
            pages["dashboard"] = stack.enter_context(running_dashboard(broker, state_dir / "dashboard", "127.0.0.1", 0))
        if screen:
            pages["traveller's screen"] = stack.enter_context(running_screen(broker, DEVICE, read_languages(), 0))
        perform(config, bundle, picture, stop)
        if pages and not stop.is_set():
            click.echo("".join(f"\nThe {page} is at {url}" for page, url in pages.items()))
            click.echo("Simulated travellers keep coming until you press Ctrl-C.")
            with Capture("simulated") as capture:
                Service(config, bundle, capture).run(stop)
