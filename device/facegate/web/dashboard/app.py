"""The dashboard's web application: its pages, the two forms that write, the export and the metrics."""

import contextlib
import functools
import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path

import flask
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel
from werkzeug.exceptions import HTTPException, ServiceUnavailable
from werkzeug.wrappers import Response

from facegate.config import DashboardConfig
from facegate.web import make_app
from facegate.web.dashboard import alerts, codes, decisions, fleet, links, marks, rates, trends, versions
from facegate.web.dashboard.access import guard
from facegate.web.dashboard.heard import as_sent
from facegate.web.dashboard.links import Note, Number, Query, Text, go_back, parse
from facegate.web.dashboard.metrics import FleetMetrics
from facegate.web.dashboard.pages import PAGES, Visit, watched_gates
from facegate.web.dashboard.store import DAY_S, HOUR_S, Store
from facegate_models.errors import InputError

LAST_MOMENT_S = datetime(9999, 1, 1, tzinfo=UTC).timestamp()

log = logging.getLogger(__name__)


def number(count: int) -> str:
    return f"{count:,}"


def percent(rate: rates.Rate) -> str:
    return f"{rate.share:.2%}" if rate.of else "\u2013"


def utc(time_s: float) -> datetime:
    return datetime.fromtimestamp(min(max(time_s, 0), LAST_MOMENT_S), UTC)


def age(time_s: float) -> str:
    seconds = max(time.time() - time_s, 0)
    units = (("days", DAY_S), ("h", HOUR_S), ("min", 60))
    return next((f"{seconds // size:.0f} {unit}" for unit, size in units if seconds >= 2 * size), f"{seconds:.0f} s")


def words(code: str, section: str) -> str:
    return codes.look_up(section, code).words


def advice(code: str, section: str) -> str:
    return codes.look_up(section, code).advice


def alert_detail(detail: str) -> str:
    """An attack's detail is its list of reasons."""
    return ", ".join(words(part, "reasons") for part in detail.split(", "))


def _add_formats(app: flask.Flask) -> None:
    """How the templates write numbers, times and codes."""
    for function in (number, percent, utc, age, words, advice, alert_detail, as_sent):
        app.add_template_filter(function)
    app.jinja_env.globals.update(
        link=links.link, this_page=links.this_page, links=links, rates=rates, trends=trends, versions=versions
    )


class Acknowledgement(BaseModel):
    alert: list[Number] = []
    note: Note = ""
    up_to: Number | None = None
    """Instead of `alert`: every open one of `kind`, up to this number."""
    kind: Text = ""
    source: Text = ""
    gate: Text = ""


class Marking(BaseModel):
    gate: Text
    id: Text
    mark: marks.Finding
    note: Note = ""


class Routes:
    def __init__(self, store: Store, problem: Callable[[], str | None]) -> None:
        self._store, self._problem = store, problem

    @contextlib.contextmanager
    def _visit(self) -> Iterator[Visit]:
        query = parse(Query, flask.request.args)
        with self._store.reading() as database:
            yield Visit(database, query, fleet.sources(database, query.gate), self._problem())

    def page(self, render: Callable[[Visit], str]) -> str:
        with self._visit() as visit:
            return render(visit)

    def metrics(self) -> Response:
        with self._store.reading() as database:
            text = FleetMetrics(database, connected=not self._problem()).text()
        return Response(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)

    def export_marks(self) -> Response:
        with self._visit() as visit:
            source, query = visit.source, visit.query
            chosen = [gate.device for gate in watched_gates(visit)] if query.watch or query.every else None

        def lines() -> Iterator[str]:
            with self._store.reading() as database:
                yield from marks.as_csv(marks.standing(database, source, [query.gate] if query.gate else chosen))

        return Response(lines(), mimetype="text/csv", headers={"Content-Disposition": "attachment; filename=marks.csv"})

    def acknowledge(self) -> Response:
        form = parse(Acknowledgement, flask.request.form)
        with self._store.writing() as database:
            numbers = form.alert
            if form.up_to is not None and form.kind:
                numbers = alerts.numbers_up_to(
                    database, alerts.AlertFilter(form.source, form.gate, form.kind), form.up_to
                )
            elif not numbers:
                flask.abort(HTTPStatus.BAD_REQUEST, "Tick the alerts that you have seen, then acknowledge them.")
            alerts.acknowledge(database, numbers, flask.g.user, form.note)
        return go_back()

    def mark(self) -> Response:
        form = parse(Marking, flask.request.form)
        with self._store.writing() as database:
            if not (kept := decisions.get(database, form.gate, form.id)):
                flask.abort(HTTPStatus.NOT_FOUND, "That decision is no longer kept.")
            if not kept.message.referred:
                flask.abort(HTTPStatus.BAD_REQUEST, "That traveller passed, so there is nothing to mark.")
            marks.set_mark(database, kept, form.mark, flask.g.user, form.note)
        return go_back()


def _refusal(error: HTTPException) -> Response:
    return Response(flask.render_template("refusal.html", error=error), error.code, error.get_headers())


def _failure(error: Exception) -> Response:
    log.error("%s failed: %s", flask.request.endpoint, error)
    return _refusal(ServiceUnavailable("The dashboard cannot use its files, so nothing was changed. Its log says why."))


def dashboard_app(
    host: str, settings: DashboardConfig, state_dir: Path, store: Store, problem: Callable[[], str | None]
) -> flask.Flask:
    """`problem` says why the broker is not reached, if it is not."""
    app, routes = make_app(__name__, host), Routes(store, problem)
    app.config["SESSION_COOKIE_SECURE"] = bool(settings.cert_file)
    guard(app, settings, state_dir)
    _add_formats(app)
    for path, render in PAGES.items():
        app.add_url_rule(path, render.__name__, functools.partial(routes.page, render))
    app.add_url_rule("/metrics", view_func=routes.metrics)
    app.add_url_rule("/marks.csv", view_func=routes.export_marks)
    app.add_url_rule("/acknowledge", view_func=routes.acknowledge, methods=["POST"])
    app.add_url_rule("/mark", view_func=routes.mark, methods=["POST"])
    app.register_error_handler(HTTPException, _refusal)
    for failure in (sqlite3.Error, InputError):
        app.register_error_handler(failure, _failure)
    return app
