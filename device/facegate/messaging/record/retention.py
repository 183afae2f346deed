"""Forgets old history. Age is the time that the service has run since, so no setting of the clock can add to it."""

import sqlite3
import time

PRUNE_BATCH = 1000  # a few milliseconds, so that pruning never holds up a decision
PRUNE_EVERY_S = 60.0
MIN_TRANSACTION_MEMORY_S = 86_400

# A withdrawal stays while a decision shortly before it is undelivered. Otherwise that pass would stand again.
OLD_MESSAGES = """
SELECT number FROM messages AS old NOT INDEXED WHERE state = 'delivered' AND number <= ? AND NOT (
    instr(payload, CAST('"pass_withdrawn"' AS BLOB)) AND EXISTS (
        SELECT 1 FROM messages WHERE number BETWEEN old.number - 100 AND old.number
        AND topic = 'decision' AND state != 'delivered'
    )
) ORDER BY number LIMIT ?
"""


class Retention:
    """Each row of `ages` says how far the chain had come after so much running, and what the wall clock showed."""

    def __init__(self) -> None:
        self._counted_at = time.monotonic()
        self._behind = True

    def due(self, keep_s: float) -> bool:
        return self._behind or time.monotonic() - self._counted_at >= min(PRUNE_EVERY_S, keep_s)

    def prune(self, database: sqlite3.Connection, keep_s: float) -> None:
        """Forgets one batch of the delivered messages and closed transactions that are older than this."""
        elapsed_s = time.monotonic() - self._counted_at
        self._counted_at += elapsed_s
        database.execute("UPDATE chain SET running_s = running_s + ?, keep_s = ?", [elapsed_s, keep_s])
        database.execute("INSERT OR IGNORE INTO ages SELECT head, running_s, ? FROM chain", [time.time()])
        messages = _forget_messages(database, _head_before(database, keep_s))
        transactions = _forget_transactions(database, _head_before(database, max(keep_s, MIN_TRANSACTION_MEMORY_S)))
        self._behind = PRUNE_BATCH in (messages, transactions)


def _head_before(database: sqlite3.Connection, age_s: float) -> int:
    query = "SELECT ifnull(max(head), -1) FROM ages WHERE running_s <= (SELECT running_s FROM chain) - ?"
    return int(database.execute(query, [age_s]).fetchone()[0])


def _forget_messages(database: sqlite3.Connection, through: int) -> int:
    if numbers := database.execute(OLD_MESSAGES, [through, PRUNE_BATCH]).fetchall():
        database.executemany("DELETE FROM messages WHERE number = ?", numbers)
        database.execute("UPDATE chain SET pruned = max(pruned, ?)", numbers[-1])
    return len(numbers)


def _forget_transactions(database: sqlite3.Connection, through: int) -> int:
    """They bear only the wall clock's time. One is old if that is before all that the clock has shown since."""
    if through < 0:
        return 0
    database.execute("DELETE FROM ages WHERE head < ?", [through])
    old = "SELECT id FROM transactions WHERE open = 0 AND time < min((SELECT min(time) FROM ages), ?) LIMIT ?"
    return database.execute(f"DELETE FROM transactions WHERE id IN ({old})", [time.time(), PRUNE_BATCH]).rowcount
