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

WITHDRAWN, COMMITTED = "withdrawn", "committed"
ENDING = WITHDRAWN, "withdrawn_for", COMMITTED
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
        *("withdrawn_for", COMMITTED, "hold_s", "portrait_sha256", "reference_sha256"),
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
            and self.outcome in (None, decision["outcome"], *filter(decision.get, (WITHDRAWN, COMMITTED)))
        )


def require_record(state_dir: Path) -> Path:
    if not has_record(state_dir):
        raise InputError(f"{state_dir}: holds no history; name the service's folder with --state-dir or --config")
    return state_dir / FILE_NAME


def ending(withdrawn_for: str | None, committed: bool) -> Fields:
    """What `history` adds to a pass, from the alerts about it."""
    return {WITHDRAWN: withdrawn_for is not None, "withdrawn_for": withdrawn_for, COMMITTED: committed}


def as_issued(shown: Fields) -> tuple[Fields, Fields | None]:
    """A line of an export as it was hashed, and the ending that it claims."""
    if "outcome" not in shown or WITHDRAWN not in shown:
        return shown, None
    rest = {key: value for key, value in shown.items() if key not in (*ENDING, "issued")}
    match shown:  # release 0.2.0 exported a withdrawn pass as a referral
        case {"withdrawn": True, "outcome": "undetermined", "reasons": [str(reason)], "issued": {"reasons": reasons}}:
            return rest | {"outcome": Outcome.BONA_FIDE.value, "reasons": reasons}, ending(reason, False)
    return rest, {key: shown[key] for key in (*ENDING, "issued") if key in shown}


def _endings(database: sqlite3.Connection, state_dir: Path) -> dict[str | None, str | None]:
    """For each pass that has one: why it was withdrawn, or None if it was committed."""
    query = "SELECT payload FROM messages WHERE topic = ? AND instr(payload, ?) ORDER BY number DESC"
    alerts = (parse(row[0]) for row in database.execute(query, [ALERTS, b'"kind":"pass_']))
    postponed = {alert.decision: alert.detail for alert in read_marker(state_dir).withdrawals}
    return postponed | {
        one["decision"]: one["detail"] if one["kind"] == AlertKind.PASS_WITHDRAWN else None for one in alerts
    }


def _found(database: sqlite3.Connection, search: Search, endings: dict[str | None, str | None]) -> Iterator[bytes]:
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
        if topic == DECISIONS and (choosing or ALERTS not in search.topics):
            ended = (decision := parse(payload))["id"] in endings
            if decision["outcome"] == Outcome.BONA_FIDE and (ended or decision.get("hold_s")):
                withdrawn_for = endings.get(decision["id"])
                decision |= ending(withdrawn_for, ended and withdrawn_for is None)
                payload = payload if ALERTS in search.topics else to_json(decision)
            if (wanted := search.chooses(decision)) and choosing and ALERTS in search.topics:
                chosen.add(decision["id"])
        elif choosing:
            alert = parse(payload)
            by_id = (search.transaction, search.outcome) == (None, None)
            wanted = alert["decision"] in chosen or (by_id and search.id in (alert["id"], alert["decision"]))
        if wanted and topic in search.topics and search.since_s <= time_s < search.until_s:
            yield payload


def find(state_dir: Path, search: Search) -> Iterator[bytes]:
    """Messages in the order of the record, delivered or not, and as they were published.

    Without the alerts that say how it ended, a pass that was held, committed or withdrawn also has its `ending`.
    """
    with explaining(path := require_record(state_dir)), snapshot(path) as database:
        yield from _found(database, search, _endings(database, state_dir))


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
