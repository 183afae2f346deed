"""The pages that read. Each gathers its figures from one snapshot of the store, and hands them to a template."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from itertools import chain
from time import time
from typing import Any, TypeVar

import flask

from facegate.web.dashboard import alerts, codes, decisions, fleet, marks, rates, trends, versions
from facegate.web.dashboard.alerts import AlertFilter
from facegate.web.dashboard.decisions import Search
from facegate.web.dashboard.links import Query
from facegate.web.dashboard.store import HOUR_S

ROWS = 50  # on one page of a list
PREVIEW_ROWS = 6
OFFICERS_ROWS = 20
PERIODS = {"day": (rates.DAY_HOURS, 1), "week": (rates.WEEK_HOURS, 6)}  # hours in all, and in each bar

Row = TypeVar("Row")


@dataclass(frozen=True)
class Visit:
    """One request for a page."""

    database: sqlite3.Connection
    query: Query
    sources: list[str]
    problem: str | None
    """Why the broker is not reached, if it is not."""

    @property
    def source(self) -> str:
        return self.query.source or self.sources[0]

    @property
    def offset(self) -> int:
        return (self.query.page - 1) * ROWS

    def one_page(self, rows: Sequence[Row]) -> Sequence[Row]:
        return rows[self.offset : self.offset + ROWS]

    def gates(self, figures_of: Sequence[str] | None = None) -> list[fleet.GateView]:
        return fleet.gates(self.database, self.source, not self.problem, figures_of)

    def render(self, template: str, **values: Any) -> str:
        if self.query.source or self.query.gate:
            flask.g.source = self.source
        return flask.render_template(
            template,
            query=self.query,
            source=self.source,
            sources=self.sources,
            problem=self.problem,
            last_heard_at=fleet.last_heard_at(self.database),
            open_alerts=alerts.count_by_kind(self.database, AlertFilter(self.source)),
            page_rows=ROWS,
            **values,
        )


def overview(visit: Visit) -> str:
    if visit.query.gate:
        return _gate(visit)
    database, query, gates = visit.database, visit.query, visit.gates()
    states = Counter(gate.state for gate in gates)
    found = [gate for gate in fleet.matching(gates, query.q) if query.state in ("", gate.state)]
    return visit.render(
        "overview.html",
        states={state: states[state] for state in sorted(states, key=fleet.state_rank)},
        tally=rates.total(gate.tally for gate in gates),
        missing=sum(gate.missing for gate in gates),
        discarded=fleet.discarded(database),
        outliers=trends.outliers(database, visit.source),
        alerts=alerts.find(database, AlertFilter(visit.source), PREVIEW_ROWS),
        gates=visit.one_page(found),
        found=len(found),
    )


def _gate(visit: Visit) -> str:
    database, device, gates = visit.database, visit.query.gate, visit.gates([visit.query.gate])
    installations, _ = versions.survey(gates)
    return visit.render(
        "gate.html",
        gate=next((gate for gate in gates if gate.device == device), None),
        installation=next((each for each in installations if each.device == device), None),
        health_as_sent=fleet.last_health(database, device),
        outliers=trends.outliers(database, visit.source, device),
        alerts=alerts.find(database, AlertFilter(visit.source, device), PREVIEW_ROWS),
        decisions=decisions.find(database, Search(visit.source, [device]), PREVIEW_ROWS),
    )


def alert_list(visit: Visit) -> str:
    database, query = visit.database, visit.query
    wanted = AlertFilter(visit.source, query.gate, query.kind, query.show)
    kinds = alerts.count_by_kind(database, replace(wanted, kind=""))
    return visit.render(
        "alerts.html",
        kinds=dict(sorted(kinds.items(), key=lambda item: (not codes.alert(item[0]).urgent, -item[1]))),
        alerts=alerts.find(database, wanted, ROWS, visit.offset),
        found=kinds.get(query.kind, 0) if query.kind else sum(kinds.values()),
        newest=alerts.newest_number(database),
    )


def one_alert(visit: Visit) -> str:
    if not (alert := alerts.get(visit.database, visit.query.number)):
        flask.abort(HTTPStatus.NOT_FOUND, "That alert is no longer kept.")
    return visit.render("alert.html", alert=alert)


def decision_list(visit: Visit) -> str:
    database, query = visit.database, visit.query
    ends = [(decisions.LATEST, 0)]
    ends += [(round(query.until.timestamp() * 1000), 0)] if query.until else []
    ends += [(query.before_ms, query.number)] if query.before_ms is not None else []
    search = Search(
        visit.source,
        devices=[query.gate] if query.gate else None,
        outcome=query.outcome,
        reason=query.reason,
        transaction=query.transaction,
        referred=bool(query.marked),
        marked=query.marked == "yes" if query.marked else None,
        since_ms=round(query.since.timestamp() * 1000) if query.since else 0,
        before=min(ends),
    )
    found = decisions.find(database, search, ROWS + 1)
    outcomes = decisions.outcomes(database)
    return visit.render("decisions.html", decisions=found[:ROWS], more=len(found) > ROWS, outcomes=outcomes)


def one_decision(visit: Visit) -> str:
    database, query = visit.database, visit.query
    kept = decisions.get(database, query.gate, query.id)
    return visit.render(
        "decision.html",
        kept=kept,
        alerts=alerts.of_decision(database, query.gate, query.id),
        marks=marks.history(database, decisions.key_of(query.gate, query.id)),
    )


def trend_charts(visit: Visit) -> str:
    database, source, device = visit.database, visit.source, visit.query.gate
    length, step = PERIODS[visit.query.period]
    hours = rates.last_hours(length)
    tallies, histograms = (
        rates.by_hour(database, source, hours, device),
        trends.histograms(database, source, hours, device),
    )
    return visit.render(
        "trends.html",
        hours=hours,
        step=step,
        tally=rates.total(tallies),
        alarms=trends.Trend([tally.alarm_rate for tally in tallies]),
        referrals=trends.Trend([tally.referral_rate for tally in tallies]),
        reasons=trends.reasons(database, source, hours, device, tallies),
        outliers=trends.outliers(database, source, device),
        durations=histograms.pop(trends.DURATION, None),
        histograms=histograms,
    )


def version_list(visit: Visit) -> str:
    query, gates = visit.query, visit.gates(figures_of=())
    installations, counts = versions.survey(gates)
    named = {gate.device for gate in fleet.matching(gates, query.q)}
    found = [each for each in installations if each.device in named]
    found = [each for each in found if not query.part or each.parts.get(query.part) == query.value]
    odd = sum(bool(each.odd) for each in installations)
    return visit.render("versions.html", installations=visit.one_page(found), found=len(found), counts=counts, odd=odd)


def watched_gates(visit: Visit) -> list[fleet.GateView]:
    """The officer's: those named one by one, or every one that a search finds."""
    if visit.query.every:
        return fleet.matching(visit.gates(), visit.query.q)
    known = {gate.device: gate for gate in visit.gates(visit.query.watch)}
    return [known.get(name) or fleet.GateView(name, "unknown") for name in dict.fromkeys(visit.query.watch)]


def choose_gates(visit: Visit) -> str:
    found = sorted(gate.device for gate in fleet.matching(visit.gates(figures_of=()), visit.query.q))
    names = list(dict.fromkeys(chain(visit.query.watch, visit.one_page(found))))
    return visit.render("choose.html", names=names, found=len(found))


def officer(visit: Visit) -> str:
    if not (visit.query.watch or visit.query.every):
        return choose_gates(visit)
    gates = watched_gates(visit)
    search = Search(visit.source, [gate.device for gate in gates], referred=True, since_ms=int(time() - HOUR_S) * 1000)
    waiting = decisions.find(visit.database, replace(search, marked=False), OFFICERS_ROWS + 1)
    return visit.render(
        "officer.html",
        gates=gates,
        tally=rates.total(gate.tally for gate in gates),
        waiting=waiting[:OFFICERS_ROWS],
        more=len(waiting) > OFFICERS_ROWS,
        marked=decisions.find(visit.database, replace(search, marked=True), PREVIEW_ROWS),
    )


PAGES: dict[str, Callable[[Visit], str]] = {
    "/": overview,
    "/alerts": alert_list,
    "/alert": one_alert,
    "/decisions": decision_list,
    "/decision": one_decision,
    "/trends": trend_charts,
    "/versions": version_list,
    "/choose": choose_gates,
    "/officer": officer,
}
