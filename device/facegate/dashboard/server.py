"""The dashboard's web server."""

import contextlib
import socket
import socketserver
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from facegate.config import BrokerConfig, is_loopback
from facegate.dashboard import fleet
from facegate.dashboard.collector import Collector
from facegate.dashboard.metrics import FleetMetrics
from facegate.dashboard.store import FILE_NAME, Store
from facegate.messaging.connection import check_credentials
from facegate.service.host import own_folder
from facegate_models.errors import InputError

GATES_SHOWN = 100
STATIC_FILES = {"/page.css": "text/css", "/page.js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render_page(database: sqlite3.Connection, query: dict[str, str], problem: str | None) -> str:
    sources, device, search = fleet.sources(database), query.get("gate", ""), query.get("q", "").strip()
    source = query["source"] if query.get("source") in fleet.SOURCES else sources[0]
    gates = [gate for gate in fleet.gates(database, source) if not device or gate.device == device]
    matches = [gate for gate in gates if search.casefold() in gate.device.casefold()]
    decisions, states = sum(gate.alarms.of for gate in gates), Counter(gate.state for gate in gates)
    return TEMPLATES.get_template("page.html").render(
        fleet=fleet,
        problem=problem,
        device=device,
        search=search,
        source=source,
        sources=sources,
        states={state: states[state] for state in fleet.STATES if states[state]},
        gate_count=len(gates),
        gates=matches[:GATES_SHOWN],
        not_shown=len(matches[GATES_SHOWN:]),
        decisions=decisions,
        alarms=fleet.Rate(sum(gate.alarms.count for gate in gates), decisions),
        referrals=fleet.Rate(sum(gate.referrals.count for gate in gates), decisions),
        missing=sum(gate.missing for gate in gates),
        histograms=fleet.histograms(database, source, device),
        alerts=fleet.alerts(database, device),
        discarded=fleet.discarded(database),
    )


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True

    def __init__(self, host: str, port: int, state_dir: Path, collector: Collector) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.state_dir, self.collector, self.private = state_dir, collector, is_loopback(host)
        try:
            super().__init__((host, port), Handler)
        except OSError as error:
            raise InputError(f"cannot listen on {host} port {port}: {error.strerror}; try --port") from error


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10

    def do_GET(self) -> None:
        try:
            url, host = urlsplit(self.path), urlsplit(f"//{self.headers['Host']}").hostname
        except ValueError:
            return self.send_error(HTTPStatus.BAD_REQUEST)
        if self.server.private and not is_loopback(host or ""):  # another site's page, by DNS rebinding
            return self.send_error(HTTPStatus.MISDIRECTED_REQUEST, explain="Ask for localhost")
        if url.path in STATIC_FILES:
            return self._send(STATIC_FILES[url.path], (files(__package__) / f"static{url.path}").read_bytes())
        if url.path not in ("/", "/metrics"):
            return self.send_error(HTTPStatus.NOT_FOUND)
        problem = self.server.collector.problem
        with contextlib.closing(Store(self.server.state_dir)) as store:
            store.database.execute("BEGIN")  # one snapshot for all of the figures
            if url.path == "/metrics":
                return self._send(CONTENT_TYPE_PLAIN_0_0_4, FleetMetrics(store.database, not problem).text())
            page = render_page(store.database, dict(parse_qsl(url.query)), problem)
        return self._send("text/html; charset=utf-8", page.encode())

    def _send(self, content_type: str, body: bytes) -> None:
        with contextlib.suppress(ConnectionError):
            self.send_response(HTTPStatus.OK)
            for name, value in {**HEADERS, "Content-Type": content_type, "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Every open page asks again every two seconds."""


@contextlib.contextmanager
def running_dashboard(broker: BrokerConfig, state_dir: Path, host: str, port: int) -> Iterator[str]:
    """Collects and serves on threads of its own, and gives the page's address. Port 0 picks a free one."""
    check_credentials(broker)
    with contextlib.ExitStack() as stack:
        stack.enter_context(own_folder(state_dir))
        try:
            store = stack.enter_context(contextlib.closing(Store(state_dir)))
        except sqlite3.Error as error:
            raise InputError(f"{state_dir / FILE_NAME}: {error}") from error
        collector = Collector(broker, store)
        server = stack.enter_context(Server(host, port, state_dir, collector))
        stack.enter_context(collector)
        collector.tried.wait()
        threading.Thread(target=server.serve_forever, name="web", daemon=True).start()
        stack.callback(server.shutdown)
        yield f"http://{f'[{host}]' if ':' in host else host}:{server.server_address[1]}/"
