"""Who is asking: anyone on this machine, a user who has signed in, or whoever a trusted proxy names."""

import hashlib
import ipaddress
import logging
import re
import secrets
import threading
import time
from collections import deque
from datetime import timedelta
from http import HTTPStatus
from pathlib import Path

import flask
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.security import check_password_hash, generate_password_hash
from werkzeug.wrappers import Response

from facegate.config import DashboardConfig, is_loopback
from facegate.files import read_text, write_atomically
from facegate.web import require_loopback_name
from facegate.web.dashboard.links import address, go_back, this_page
from facegate_models.errors import InputError

NAME = r"[\w.@-]{1,64}"
LINE = re.compile(rf"({NAME}):(scrypt:\d+:\d+:\d+\$\w+\$[0-9a-f]+)")
MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 12, 256
ADVICE = "add a user with `facegate dashboard --set-password USER`"

LOCAL_USER = "this machine"  # no user's name can hold a space
SESSION_KEY_FILE = "session.key"
SESSION_LIFETIME = timedelta(hours=12)  # a long shift
MAX_FAILURES, FAILURES_WINDOW_S = 10, 60.0  # from one address
REMEMBERED_FAILURES = 10_000  # more than scrypt can check in that time
MAX_USER_LENGTH = 256

log = logging.getLogger(__name__)


def read_users(path: Path) -> dict[str, str]:
    """Each line of the file has a name, a colon and the scrypt hash of a password. Raises InputError."""
    users = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if found := LINE.fullmatch(line):
            users[found[1]] = found[2]
        elif line:
            raise InputError(f"{path}: line {number} is not a name and a hashed password; delete it, and {ADVICE}")
    return users


def write_user(path: Path, name: str, password: str) -> None:
    if not re.fullmatch(NAME, name):
        raise InputError("a user's name must be 1 to 64 letters, digits, dots, hyphens, underscores or @")
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(f"a password must have {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters")
    users = (read_users(path) if path.exists() else {}) | {name: generate_password_hash(password, "scrypt")}
    write_atomically(path, "".join(f"{user}:{hashed}\n" for user, hashed in users.items()).encode(), mode=0o600)


def check_access(host: str, settings: DashboardConfig) -> None:
    """Raises InputError, before anything listens, if the pages would be open to other machines or to nobody."""
    if not (is_loopback(host) or settings.users_file or settings.proxy_header):
        advice = "set users_file or proxy_header under [dashboard] in the config, or leave out --host"
        raise InputError(f"--host {host}: other machines could read and change everything; {advice}")
    if settings.users_file and not (settings.users_file.exists() and read_users(settings.users_file)):
        raise InputError(f"{settings.users_file}: holds no user; {ADVICE}")
    if settings.users_file and not (is_loopback(host) or settings.cert_file):
        log.warning("passwords will cross the network in the clear; set cert_file and key_file under [dashboard]")


def guard(app: flask.Flask, settings: DashboardConfig, state_dir: Path) -> None:
    """No page is served unless `flask.g.user` names someone."""
    login = Login(app, settings.users_file, state_dir) if settings.users_file else None

    @app.before_request
    def identify() -> Response | None:
        if flask.request.endpoint in ("static", "sign_in"):
            return None
        user = login.user() if login else _proxys_user(settings) if settings.proxy_header else LOCAL_USER
        if user is None:
            return flask.redirect(address("sign-in", back=this_page()), HTTPStatus.SEE_OTHER)
        flask.g.user = user
        return None


def _proxys_user(settings: DashboardConfig) -> str:
    peer = ipaddress.ip_address(flask.request.remote_addr or "::")
    peer = getattr(peer, "ipv4_mapped", None) or peer
    if not any(peer in network for network in settings.trusted_proxies):
        flask.abort(HTTPStatus.FORBIDDEN, "Open the dashboard through its proxy.")
    if peer.is_loopback:  # a page in a browser on this machine could send the header too
        require_loopback_name()
    user = flask.request.headers.get(settings.proxy_header or "", "").strip()
    if not 0 < len(user) <= MAX_USER_LENGTH:
        flask.abort(HTTPStatus.FORBIDDEN, "The proxy named no user.")
    return user.encode("latin-1").decode(errors="replace")  # WSGI gives a header's bytes as Latin-1


def _fingerprint(hashed: str) -> str:
    """A session ends with its password. The cookie is signed but readable, so it does not hold the hash itself."""
    return hashlib.sha256(hashed.encode()).hexdigest()


class Login:
    """Reads the users' file for each request, so that a change takes effect at once."""

    def __init__(self, app: flask.Flask, users_file: Path, state_dir: Path) -> None:
        self._users_file, self._lock = users_file, threading.Lock()
        self._failures: deque[tuple[str | None, float]] = deque(maxlen=REMEMBERED_FAILURES)
        self._nobodys_hash = generate_password_hash(secrets.token_hex())
        if not (key_file := state_dir / SESSION_KEY_FILE).exists():
            write_atomically(key_file, secrets.token_hex().encode(), mode=0o600)
        app.secret_key, app.permanent_session_lifetime = read_text(key_file), SESSION_LIFETIME
        app.config.update(SESSION_COOKIE_NAME="facegate", SESSION_COOKIE_SAMESITE="Lax")
        app.add_url_rule("/sign-in", view_func=self.sign_in, methods=["GET", "POST"])
        app.add_url_rule("/sign-out", view_func=self.sign_out, methods=["POST"])

    def user(self) -> str | None:
        """Prometheus cannot fill in a form, so /metrics also takes HTTP basic authentication."""
        name: str = flask.session.get("user", "")
        if (hashed := read_users(self._users_file).get(name)) and flask.session.get("proof") == _fingerprint(hashed):
            return name
        if flask.request.endpoint != "metrics":
            return None
        sent = flask.request.authorization
        if sent and sent.type == "basic" and self._check(sent.username or "", sent.password or ""):
            return sent.username
        raise Unauthorized(www_authenticate=WWWAuthenticate("basic", {"realm": "facegate"}))

    def _check(self, name: str, password: str) -> str | None:
        """The user's hash, if the password is right. An unknown name takes as long as a known one."""
        peer, hashed = flask.request.remote_addr, read_users(self._users_file).get(name)
        with self._lock:  # one at a time, so that guesses sent together are all counted
            since = time.monotonic() - FAILURES_WINDOW_S
            if sum(who == peer and at > since for who, at in self._failures) >= MAX_FAILURES:
                flask.abort(HTTPStatus.TOO_MANY_REQUESTS, "Too many wrong passwords. Try again in a minute.")
            if check_password_hash(hashed or self._nobodys_hash, password):
                return hashed
            self._failures.append((peer, time.monotonic()))
        log.warning("a wrong name or password came from %s", peer)
        return None

    def sign_in(self) -> Response | tuple[str, HTTPStatus]:
        form, tried = flask.request.form, flask.request.method == "POST"
        if tried and (hashed := self._check(name := form.get("user", "").strip(), form.get("password", ""))):
            flask.session.update(user=name, proof=_fingerprint(hashed))
            return go_back()
        page = flask.render_template("sign_in.html", wrong=tried, back=flask.request.values.get("back", ""))
        return page, HTTPStatus.FORBIDDEN if tried else HTTPStatus.OK

    def sign_out(self) -> Response:
        flask.session.clear()
        return flask.redirect("sign-in", HTTPStatus.SEE_OTHER)
