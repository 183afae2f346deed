"""Outboxes to read and to damage, a network link that fails, and a clock that jumps."""

import contextlib
import json
import select
import socket
import sqlite3
import struct
import subprocess
import sys
import threading
import time
from datetime import datetime, timedelta

from click.testing import CliRunner

from facegate.cli import main
from facegate.record.marker import read_marker
from facegate.record.outbox import Outbox

PAGE_BYTES = 4096


def facegate(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def history(state_dir, *options):
    done = facegate("history", "--state-dir", state_dir, *options)
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def verify(state_dir, *options):
    done = facegate("history", "--state-dir", state_dir, "--verify", *options)
    return done.exit_code, done.output.splitlines()[0]


def fill(state_dir, *messages):
    state_dir.mkdir(exist_ok=True)
    with contextlib.closing(Outbox(state_dir, 100_000)) as outbox:
        for each in messages:
            outbox.add(*((None, [each]) if hasattr(each, "kind") else (each,)))


def decided(state_dir):
    place = read_marker(state_dir).place
    return place.sequence if place else 0


def sql(state_dir, statement, *values):
    with contextlib.closing(sqlite3.connect(state_dir / "outbox.sqlite", timeout=30)) as database, database:
        return database.execute(statement, values).fetchall()


def overwrite_page(state_dir, number, content=b"\xa5" * PAGE_BYTES):
    """Returns what it held. Another process does it, since closing the file here would drop SQLite's locks."""
    script = (
        "import os, sys; file, at = os.open(sys.argv[1], os.O_RDWR), int(sys.argv[2]);"
        f"os.write(1, os.pread(file, {PAGE_BYTES}, at)); os.pwrite(file, sys.stdin.buffer.read(), at)"
    )
    command = [sys.executable, "-ISc", script, state_dir / "outbox.sqlite", str((number - 1) * PAGE_BYTES)]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def page_of(state_dir, text):
    """The first page that holds the text. Only while the outbox is closed."""
    return (state_dir / "outbox.sqlite").read_bytes().index(text.encode()) // PAGE_BYTES + 1


class WallClock:
    """Sets the clock for facegate's modules in this process alone."""

    def __init__(self, patch):
        self.offset_s, clock, true_time = 0.0, self, time.time

        class Shifted(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + timedelta(seconds=clock.offset_s)

        patch(time, "time", lambda: true_time() + self.offset_s)
        for name, module in list(sys.modules.items()):
            if name.startswith("facegate.") and getattr(module, "datetime", None) is datetime:
                patch(module, "datetime", Shifted)


class Link:
    """Carries connections to a broker on loopback, and resets it when `breaks` says so.

    `breaks` is given what the client has just sent, and how many bytes it sent before on that connection.
    """

    def __init__(self, broker, breaks=lambda data, sent: False):
        self.breaks, self.resets, self._port = breaks, 0, broker.port
        self._server = socket.create_server(("127.0.0.1", 0))
        self.url = broker.url.replace(f":{broker.port}", f":{self._server.getsockname()[1]}")
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._carry, args=[self._server.accept()[0]], daemon=True).start()

    def _carry(self, near):
        with contextlib.suppress(OSError), near, socket.create_connection(("127.0.0.1", self._port)) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sent = 0
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                if source is near and self.breaks(data, sent):
                    near.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                    self.resets += 1
                    return
                sent += len(data) * (source is near)
                (far if source is near else near).sendall(data)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()
