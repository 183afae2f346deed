"""Finds messages in the local record, and writes them as JSON lines or CSV."""

import csv
import io
import itertools
import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from pydantic_core import to_json

from facegate.decision.verdict import Cues, Outcome
from facegate.record.alerts import ALERTS, DECISIONS, AlertKind
from facegate.record.chain import Fields, parse
from facegate.record.erasure import as_stored
from facegate.record.marker import has_record, read_marker
from facegate.record.tables import FILE_NAME, explaining, snapshot
from facegate_models.errors import InputError

WITHDRAWN = "withdrawn"
# A spreadsheet runs what starts with = + - or @, and takes 007, 1e5, 3/4, mar-1 and true for numbers, dates or truths.
NOT_PLAIN_TEXT = re.compile(
    r"[^a-z]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)

COLUMNS = {
    DECISIONS: (
        *("time", "id", "device", "epoch", "sequence", "transaction", "lane", "source", "outcome", "reasons"),
        *(WITHDRAWN, "pad.score", *(f"pad.cues.{cue}" for cue in Cues.model_fields)),
        *("morph.live", "morph.reference", "morph.differential", "capture.frames", "capture.seconds", "bundle.id"),
        *("made_by.version", "made_by.config", "made_by.profile", "made_by.camera_serial", "chain.number"),
    ),
    ALERTS: ("time", "id", "device", "kind", "state", "detail", "decision", "chain.number"),
}


@dataclass(frozen=True)
class Search:
    """`id`, `transaction` and `outcome` choose decisions, and with them the alerts that concern those."""

    topics: tuple[str, ...] = (DECISIONS,)
    since_s: float = -math.inf
    until_s: float = math.inf
    id: str | None = None
    transaction: str | None = None
    outcome: str | None = None

    def chooses(self, decision: Fields) -> bool:
        return (
            self.id in (None, decision["id"])
            and self.transaction in (None, decision.get("transaction"))
            and self.outcome in (None, decision["outcome"], WITHDRAWN if decision.get(WITHDRAWN) else None)
        )


def require_record(state_dir: Path) -> Path:
    if not has_record(state_dir):
        raise InputError(f"{state_dir}: holds no history; name the service's folder with --state-dir or --config")
    return state_dir / FILE_NAME


def as_withdrawn(decision: Fields, reason: str) -> Fields:
    """As the door last heard it. The pass's own reasons move to `issued`, so that the hash can still be checked."""
    if decision["outcome"] != Outcome.BONA_FIDE:
        return decision
    issued = {"reasons": decision["reasons"]}
    return decision | {"outcome": Outcome.UNDETERMINED.value, "reasons": [reason], WITHDRAWN: True, "issued": issued}


def as_issued(shown: Fields) -> Fields:
    """Undoes `as_withdrawn`, and returns anything else as it is."""
    match shown:
        case {"withdrawn": True, "outcome": Outcome.UNDETERMINED, "reasons": [str()], "issued": {"reasons": reasons}}:
            rest = {key: value for key, value in shown.items() if key not in (WITHDRAWN, "issued")}
            return rest | {"outcome": Outcome.BONA_FIDE.value, "reasons": reasons}
    return shown


def _withdrawals(database: sqlite3.Connection, state_dir: Path) -> dict[str | None, str]:
    """The reason for each pass that was taken back, whenever that was."""
    query = "SELECT payload FROM messages WHERE topic = ? AND instr(payload, ?) ORDER BY number DESC"
    alerts = [parse(row[0]) for row in database.execute(query, [ALERTS, AlertKind.PASS_WITHDRAWN.encode()])]
    postponed = {alert.decision: alert.detail for alert in read_marker(state_dir).withdrawals}
    return postponed | {each["decision"]: each["detail"] for each in alerts if each["kind"] == AlertKind.PASS_WITHDRAWN}


def _found(database: sqlite3.Connection, search: Search, withdrawals: dict[str | None, str]) -> Iterator[bytes]:
    choosing = (search.id, search.transaction, search.outcome) != (None, None, None)
    topics = {*search.topics, DECISIONS} if choosing else search.topics
    text = as_stored(search.id or search.transaction or "{")  # only spares the parsing of most rows
    query = (
        f"SELECT topic, time, payload FROM messages NOT INDEXED WHERE topic IN ({', '.join('?' * len(topics))})"
        " AND (topic = ? OR instr(payload, ?)) AND (? OR time >= ? AND time < ?) ORDER BY number"
    )
    chosen: set[str] = set()
    values = [*topics, ALERTS, text, choosing, search.since_s, search.until_s]
    for topic, time_s, payload in database.execute(query, values):
        wanted = True
        if topic == DECISIONS and (choosing or withdrawals):
            if (decision := parse(payload))["id"] in withdrawals:
                payload = to_json(decision := as_withdrawn(decision, withdrawals[decision["id"]]))
            if (wanted := search.chooses(decision)) and choosing and ALERTS in search.topics:
                chosen.add(decision["id"])
        elif choosing:
            alert = parse(payload)
            by_id = (search.transaction, search.outcome) == (None, None)
            wanted = alert["decision"] in chosen or (by_id and search.id in (alert["id"], alert["decision"]))
        if wanted and topic in search.topics and search.since_s <= time_s < search.until_s:
            yield payload


def find(state_dir: Path, search: Search) -> Iterator[bytes]:
    """Messages in the order of the record, delivered or not. All but a withdrawn pass are as they were published."""
    with explaining(path := require_record(state_dir)), snapshot(path) as database:
        yield from _found(database, search, _withdrawals(database, state_dir))


def _cell(fields: Fields, keys: list[str]) -> object:
    value: object = fields
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return _as_text(value) if isinstance(value, str) and value and keys[-1] != "time" else value


def _as_text(text: str) -> str:
    return f"'{text}" if NOT_PLAIN_TEXT.match(text) else text


def csv_lines(rows: Iterable[Fields], columns: Sequence[str]) -> Iterator[str]:
    """Every text is quoted, so that one with a semicolon stays one cell where that is the separator."""
    paths = [column.split(".") for column in columns]
    for cells in itertools.chain([columns], ([_cell(fields, keys) for keys in paths] for fields in rows)):
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
        yield line.getvalue()


def write_csv(payloads: Iterable[bytes], topic: str, file: TextIO) -> None:
    file.writelines(csv_lines(map(parse, payloads), COLUMNS[topic]))
