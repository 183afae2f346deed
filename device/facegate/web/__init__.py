"""The base of every page that facegate serves: its protections, and a server on a thread of its own."""

import contextlib
import socket
import ssl
import threading
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import flask
from cheroot.errors import FatalSSLAlert
from cheroot.server import HeaderReader, HTTPConnection, HTTPRequest
from cheroot.ssl.builtin import BuiltinSSLAdapter
from cheroot.wsgi import Server
from jinja2 import StrictUndefined

from facegate.config import is_loopback
from facegate.files import read_text
from facegate_models.errors import InputError

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
MAX_REQUEST_BYTES = 64 << 10  # for the headers, and again for the body
THREADS = 8


class _HeaderReader(HeaderReader):  # type: ignore[misc]
    def _allow_header(self, key_name: bytes) -> bool:
        """WSGI would take a visitor's X_User for a proxy's X-User. cheroot's own class for this raises TypeError."""
        return b"_" not in key_name


class _Request(HTTPRequest):  # type: ignore[misc]
    header_reader = _HeaderReader()


class _Connection(HTTPConnection):  # type: ignore[misc]
    RequestHandlerClass = _Request

    def communicate(self) -> bool:
        try:
            if isinstance(self.socket, ssl.SSLSocket):
                self.socket.do_handshake()
        except OSError:
            return False
        return bool(super().communicate())


class _TlsAdapter(BuiltinSSLAdapter):  # type: ignore[misc]
    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        """Leaves the handshake to a worker. On the thread that accepts, one idle client would hold up all others."""
        try:
            wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        except OSError as error:  # the client has gone already
            raise FatalSSLAlert(*error.args) from error
        return wrapped, {"wsgi.url_scheme": "https"}


def require_loopback_name() -> None:
    """Another site could otherwise point its own name at 127.0.0.1, and use the page."""
    if not is_loopback(urlsplit(f"//{flask.request.host}").hostname or ""):
        flask.abort(HTTPStatus.MISDIRECTED_REQUEST, "Ask for localhost")


def _refuse_cross_site_writes() -> None:
    """A browser says where a request comes from, and no page can change that. Over plain HTTP it sends only Origin."""
    request = flask.request
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin", "")
        if not (site == "same-origin" if site else origin in (f"http://{request.host}", f"https://{request.host}")):
            flask.abort(HTTPStatus.FORBIDDEN, "Only this site's own pages can make a change.")


def make_app(package: str, host: str) -> flask.Flask:
    """Takes its pages from the package's templates/ and static/. On loopback, it answers to no other name."""
    app = flask.Flask(package, static_url_path="")
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    if is_loopback(host):
        app.before_request(require_loopback_name)
    app.before_request(_refuse_cross_site_writes)

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    return app


def _tls_adapter(cert_file: Path, key_file: Path) -> _TlsAdapter:
    for path in (cert_file, key_file):
        read_text(path)  # OpenSSL's errors name no file
    try:
        return _TlsAdapter(str(cert_file), str(key_file), private_key_password="")
    except OSError as error:
        raise InputError(f"{cert_file} and {key_file}: not a PEM certificate with its own unencrypted key") from error


@contextlib.contextmanager
def serving(app: flask.Flask, host: str, port: int, tls: tuple[Path, Path] | None = None) -> Iterator[str]:
    """Gives the page's address. Port 0 picks a free one. `tls` is a certificate and its key."""
    server = Server((host, port), app, numthreads=THREADS, request_queue_size=socket.SOMAXCONN, shutdown_timeout=1)
    server.ConnectionClass = _Connection
    server.max_request_header_size = server.max_request_body_size = MAX_REQUEST_BYTES
    server.ssl_adapter = tls and _tls_adapter(*tls)
    try:
        server.prepare()
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error}; try another --port") from error
    threading.Thread(target=server.serve, name="web", daemon=True).start()
    try:
        yield f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{server.bind_addr[1]}/"
    finally:
        server.stop()
