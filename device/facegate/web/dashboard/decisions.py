"""A week of decisions: kept as they were sent, in a third of the space, and found through indexes."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic_core import from_json, to_json

from facegate.decision.verdict import Outcome
from facegate.record.chain import DIGESTS, erased
from facegate.web.dashboard.heard import HeardDecision
from facegate.web.dashboard.store import DAY_S

WINDOW_BITS = -12  # raw deflate; 4 KiB holds a decision and its sample, and is quick to set up
MEMORY_LEVEL = 4
LATEST = 1 << 62


def digest(text: str) -> int:
    """Stands for an id in an index, in 8 bytes. With ten million kept, a new one collides once in 10^12."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def key_of(device: str, decision_id: str) -> int:
    return digest(f"{device}/{decision_id}")


@dataclass(frozen=True)
class KeptDecision:
    number: int
    key: int
    device: str
    time_ms: int
    payload: bytes
    withdrawn_for: str | None
    committed: bool
    mark: str | None

    @cached_property
    def message(self) -> HeardDecision:
        return HeardDecision.model_validate_json(self.payload)

    @property
    def time_s(self) -> float:
        return self.time_ms / 1000


@dataclass(frozen=True)
class Search:
    source: str
    devices: Sequence[str] | None = None
    """None for the whole fleet."""
    outcome: str = ""
    reason: str = ""
    transaction: str = ""
    """Found whatever its source."""
    referred: bool = False
    """Only those that did not pass."""
    marked: bool | None = None
    since_ms: int = 0
    before: tuple[int, int] = (LATEST, 0)
    """A time in milliseconds, and a decision's number to break ties."""


def _sample(database: sqlite3.Connection, device: str, time_ms: int) -> bytes | None:
    query = "SELECT payload FROM samples WHERE day = ? AND device = ?"
    row = database.execute(query, [time_ms // 1000 // DAY_S, device]).fetchone()
    return row[0] if row else None


def is_kept(database: sqlite3.Connection, device: str, decision_id: str) -> bool:
    """`seen` has the ids from before a store kept decisions."""
    query = "SELECT 1 FROM decisions WHERE key = ? UNION ALL SELECT 1 FROM seen WHERE device = ? AND id = ?"
    return bool(database.execute(query, [key_of(device, decision_id), device, decision_id]).fetchone())


def _without_transaction(payload: bytes) -> bytes:
    fields = from_json(payload)
    if isinstance(fields.get("chain"), dict):
        return erased(fields)
    return to_json(fields | {name: None for name in ("transaction", *DIGESTS) if name in fields})


def _pack(database: sqlite3.Connection, device: str, time_ms: int, payload: bytes) -> bytes:
    """A gate's decisions differ in little but ids and scores, so each is deflated against its first of the day."""
    if (sample := _sample(database, device, time_ms)) is None:
        sample = _without_transaction(payload)
        database.execute("INSERT INTO samples VALUES (?, ?, ?)", [time_ms // 1000 // DAY_S, device, sample])
    packer = zlib.compressobj(wbits=WINDOW_BITS, memLevel=MEMORY_LEVEL, zdict=sample)
    return packer.compress(payload) + packer.flush()


def erase_transaction(database: sqlite3.Connection, device: str, decision_id: str) -> None:
    if kept := get(database, device, decision_id):
        packed = _pack(database, device, kept.time_ms, _without_transaction(kept.payload))
        database.execute("UPDATE decisions SET transaction_key = NULL, packed = ? WHERE key = ?", [packed, kept.key])


def keep(database: sqlite3.Connection, device: str, decision: HeardDecision, payload: bytes, time_s: float) -> None:
    time_ms = round(time_s * 1000)
    keys = key_of(device, decision.id), digest(decision.transaction) if decision.transaction else None
    row = [*keys, device, decision.source, decision.outcome, time_ms, _pack(database, device, time_ms, payload)]
    number = database.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, ?)", row).lastrowid
    database.executemany(
        "INSERT INTO decisions_by_reason VALUES (?, ?, ?, ?, ?, ?, NULL)",
        [(decision.source, reason, time_ms, number, device, decision.outcome) for reason in set(decision.reasons)],
    )


def set_mark(database: sqlite3.Connection, kept: KeptDecision, mark: str) -> None:
    """The indexes hold it, so that a search by mark reads no decision in vain."""
    database.execute("UPDATE decisions SET mark = ? WHERE number = ?", [mark, kept.number])
    database.executemany(
        "UPDATE decisions_by_reason SET mark = ? WHERE (source, reason, time_ms, number) = (?, ?, ?, ?)",
        [(mark, kept.message.source, reason, kept.time_ms, kept.number) for reason in kept.message.reasons],
    )


def _load(database: sqlite3.Connection, column: str, value: int) -> KeptDecision | None:
    query = f"""
        SELECT number, key, device, time_ms, packed, (SELECT reason FROM withdrawals WHERE key = decisions.key),
            EXISTS (SELECT 1 FROM commits WHERE key = decisions.key), mark
        FROM decisions WHERE {column} = ?"""
    if not (row := database.execute(query, [value]).fetchone()):
        return None
    number, key, device, time_ms, packed, withdrawn_for, committed, mark = row
    payload = zlib.decompressobj(WINDOW_BITS, _sample(database, device, time_ms) or b"").decompress(packed)
    return KeptDecision(number, key, device, time_ms, payload, withdrawn_for, bool(committed), mark)


def get(database: sqlite3.Connection, device: str, decision_id: str) -> KeptDecision | None:
    return _load(database, "key", key_of(device, decision_id))


def outcomes(database: sqlite3.Connection) -> list[str]:
    """Ours, and any other that a gate has sent."""
    return list(dict.fromkeys([*Outcome, *(row[0] for row in database.execute("SELECT DISTINCT outcome FROM totals"))]))


def find(database: sqlite3.Connection, search: Search, limit: int) -> list[KeptDecision]:
    """The latest first. Every outcome is named, so that SQLite reads only the newest end of each in an index."""
    wanted = [search.outcome] if search.outcome else outcomes(database)
    wanted = [outcome for outcome in wanted if not (search.referred and outcome == Outcome.BONA_FIDE)]
    conditions = [
        "outcome IN (SELECT value FROM json_each(:outcomes))",
        "time_ms BETWEEN :since AND :before AND (time_ms < :before OR number < :number)",
        "transaction_key = :transaction" if search.transaction else "source = :source",
    ]
    if search.devices is not None:
        conditions.append("device IN (SELECT value FROM json_each(:devices))")
    if search.marked is not None:
        conditions.append("mark IS NOT NULL" if search.marked else "mark IS NULL")
    if search.transaction:
        table = "decisions INDEXED BY decisions_by_transaction"
    elif search.reason:
        table = "decisions_by_reason"
        conditions.append("reason = :reason")
    else:
        table = f"decisions INDEXED BY decisions_of_{'fleet' if search.devices is None else 'gate'}"
    values = {
        "outcomes": json.dumps(wanted),
        "devices": json.dumps(search.devices),
        "source": search.source,
        "reason": search.reason,
        "transaction": digest(search.transaction),
        "since": search.since_ms,
        "before": search.before[0],
        "number": search.before[1],
    }
    query = f"SELECT number FROM {table} WHERE {' AND '.join(conditions)} ORDER BY time_ms DESC, number DESC"
    numbers = database.execute(f"{query} LIMIT {limit}", values).fetchall()
    found = [kept for (number,) in numbers if (kept := _load(database, "number", number))]
    return [kept for kept in found if not search.reason or search.reason in kept.message.reasons]
