"""The base of every page that facegate serves: its protections, and a server on a thread of its own."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from http import HTTPStatus
from urllib.parse import urlsplit

import flask
from cheroot.wsgi import Server
from jinja2 import StrictUndefined

from facegate.config import is_loopback
from facegate_models.errors import InputError

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(package: str, host: str) -> flask.Flask:
    """Takes its pages from the package's templates/ and static/. On loopback, it answers to no other name."""
    app = flask.Flask(package, static_url_path="")
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}

    @app.before_request
    def refuse_other_names() -> None:
        """Another site could otherwise point its own name at 127.0.0.1, and read the page."""
        if is_loopback(host) and not is_loopback(urlsplit(f"//{flask.request.host}").hostname or ""):
            flask.abort(HTTPStatus.MISDIRECTED_REQUEST, "Ask for localhost")

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(HEADERS)
        return response

    return app


@contextlib.contextmanager
def serving(app: flask.Flask, host: str, port: int) -> Iterator[str]:
    """Gives the page's address. Port 0 picks a free one."""
    server = Server((host, port), app, numthreads=4, request_queue_size=socket.SOMAXCONN, shutdown_timeout=1)
    try:
        server.prepare()
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error}; try another --port") from error
    threading.Thread(target=server.serve, name="web", daemon=True).start()
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{server.bind_addr[1]}/"
    finally:
        server.stop()
