"""A broker for the demo: MQTT 3.1.1 on loopback, with no passwords and no persistence."""

import asyncio
import contextlib
import logging
import socket
import threading
from collections.abc import Iterator
from typing import Any

from amqtt.broker import Broker

from facegate.config import BrokerConfig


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
