"""Takes out of the record all that links a decision to a person: its transaction id, and the hashes of two files."""

import mmap
import re
import sqlite3
from pathlib import Path

from pydantic_core import to_json

from facegate.record.alerts import Alert, AlertKind, encode
from facegate.record.chain import Fields, erased, parse, private_field, topic_of
from facegate.record.repair import kept_files
from facegate.record.tables import append, check_message


def as_stored(text: str) -> bytes:
    """The bytes that a text has within a message."""
    return to_json(text)[1:-1]


def _names(fields: Fields, transaction: str) -> bool:
    """A free-running gate has no transaction ids, so a decision's own id will do."""
    if private_field(fields) != "detail":
        return fields.get("transaction") == transaction or (fields["id"] == transaction and "salt" in fields["chain"])
    forms = (transaction, transaction.encode("unicode_escape").decode())  # a refusal escapes what it quotes
    return any(re.search(rf"(?<![\w-]){re.escape(form)}(?![\w-])", fields["detail"]) for form in forms)


def erase_transaction(database: sqlite3.Connection, device: str, transaction: str) -> int:
    """Each erasure gets an alert in the chain, so that none can be made unseen. Counts the messages."""
    query = "SELECT number, payload FROM messages WHERE instr(payload, ?) OR instr(payload, ?) ORDER BY number"
    alerts = []
    for number, payload in database.execute(query, [as_stored(transaction), b'"command_refused"']).fetchall():
        if _names(fields := parse(payload), transaction):
            check_message(number, payload)
            database.execute("DELETE FROM transactions WHERE id = ?", [fields.get("transaction")])
            database.execute("UPDATE messages SET payload = ? WHERE number = ?", [erased(fields), number])
            detail = f"the transaction id was erased from message {number} ({topic_of(fields)})"
            alerts.append(Alert(device=device, kind=AlertKind.TRANSACTION_ERASED, detail=detail, decision=fields["id"]))
    append(database, map(encode, alerts))
    database.execute("DELETE FROM transactions WHERE id = ?", [transaction])
    return len(alerts)


def wipe_free_space(database: sqlite3.Connection) -> None:
    """Rewrites the file, since a row that once moved between pages can have left a copy, and empties its log."""
    database.execute("PRAGMA busy_timeout = 5000")
    database.execute("VACUUM")
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading it, so the id is not yet gone; run this again")


def kept_files_with(state_dir: Path, transaction: str) -> list[Path]:
    """The damaged outboxes that still hold the id. They are evidence, so only the operator removes them."""

    def holds(path: Path) -> bool:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return any(content.find(form) >= 0 for form in (as_stored(transaction), transaction.encode()))

    return [path for path in kept_files(state_dir) if path.stat().st_size and holds(path)]
