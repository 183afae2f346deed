"""How the templates write numbers, times and codes."""

import time
from datetime import UTC, datetime

import flask

from facegate.web.dashboard import codes, links, rates, trends, versions
from facegate.web.dashboard.heard import as_sent
from facegate.web.dashboard.store import DAY_S, HOUR_S

LAST_MOMENT_S = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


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


def add_to(app: flask.Flask) -> None:
    for function in (number, percent, utc, age, words, advice, alert_detail, as_sent):
        app.add_template_filter(function)
    app.jinja_env.globals.update(
        link=links.link, this_page=links.this_page, links=links, rates=rates, trends=trends, versions=versions
    )
