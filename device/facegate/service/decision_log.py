"""Puts decisions and their alerts on disk, and only then lets anyone hear of them. Keeps the standing faults."""

import contextlib
import logging
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from facegate.config import SourceKind
from facegate.decision.transaction import Transaction
from facegate.decision.verdict import Decision, Fault, Outcome, Provenance, Reason, Verdict
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import ALERT, RESULT_LIFETIME, Result, lifetime
from facegate.record.alerts import Alert, AlertKind, now
from facegate.record.outbox import Outbox, StorageError
from facegate_models.cues import WINDOW_FRAMES

MAX_FAILED_TRIES, FAILED_TRIES_WINDOW_S = 3, 120.0  # at a 2% referral rate, three in a row are no chance
# A cumulative sum (Page's CUSUM), which no pause and no single pass clears. It drains while under one in six fail.
MAX_EXCESS_FAILURES, PASSES_A_FAILURE = 6, 5

MAX_UNSTORED_ALERTS = 1000  # older ones are then left to the log
REMEMBERED_TRANSACTIONS = 1000  # more than can arrive in a command's longest lifetime

log = logging.getLogger(__name__)


def findings(verdict: Verdict) -> Iterator[tuple[AlertKind, str]]:
    if verdict.outcome == Outcome.ATTACK:
        yield AlertKind.ATTACK, ", ".join(verdict.reasons)
    if Reason.MORPH_SUSPECTED in verdict.reasons:
        yield AlertKind.MORPH_SUSPECTED, "the reference looks like a morph of two people"
    if Reason.REFERENCE_MISMATCH in verdict.reasons:
        yield AlertKind.REFERENCE_MISMATCH, "the reference is someone else's, or a morph far from the traveller"
    if verdict.morph.live is not None and verdict.morph.live >= verdict.morph.threshold:
        yield AlertKind.LIVE_MORPH, f"the captured face has a morph score of {verdict.morph.live:.2f}"


class FailedTries:
    """Notices retries from outcomes alone, since the gate keeps no face. docs/integration.md gives both rules."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=MAX_FAILED_TRIES)
        self._passes_owed = 0

    def too_many(self, verdict: Verdict, tries: int) -> str | None:
        """The text of an alert, after which both counts start again. Stepping away and back is one more try."""
        passed = verdict.outcome == Outcome.BONA_FIDE
        if passed or Reason.CANCELLED in verdict.reasons:
            tries -= 1  # the last did not fail
        if passed:
            self._times.clear()
            self._passes_owed = max(self._passes_owed - 1, 0)
        elif tries > 0 and verdict.capture.frames >= WINDOW_FRAMES:  # a passer-by leaves sooner, and could not pass
            self._passes_owed += PASSES_A_FAILURE
        self._times.extend([time.monotonic()] * tries)
        detail = None
        if len(self._times) == MAX_FAILED_TRIES and time.monotonic() - self._times[0] < FAILED_TRIES_WINDOW_S:
            detail = f"{MAX_FAILED_TRIES} tries in a row did not pass"
        elif self._passes_owed >= MAX_EXCESS_FAILURES * PASSES_A_FAILURE:
            detail = f"{MAX_EXCESS_FAILURES} or more presentations failed, with too few passes between them"
        if detail:
            self._passes_owed = 0
        if detail or passed:
            self._times.clear()
        return detail


class DecisionLog:
    """No method raises for a storage failure: that becomes a fault, which `check_storage` later clears."""

    def __init__(
        self, device: str, source: SourceKind, made_by: Callable[[], Provenance], outbox: Outbox, client: GateClient
    ) -> None:
        self._device, self._made_by, self._outbox, self._client = device, made_by, outbox, client
        self._origin: dict[str, Any] = {"device": device, "source": source}
        self._unstored: deque[Alert] = deque(maxlen=MAX_UNSTORED_ALERTS)
        self._transactions: deque[str] = deque(maxlen=REMEMBERED_TRANSACTIONS)
        self._failed_tries = FailedTries()
        self.faults: dict[Fault, str] = {}
        self.unrecorded = 0

    @property
    def chain_head(self) -> str | None:
        return str(head) if (head := self._outbox.head) else None

    def record(self, transaction: Transaction, name: str | None, tries: int) -> Result:
        """`tries` is the number of faces that were tracked for its verdict."""
        verdict = self._under_faults(transaction)
        found = list(findings(verdict))
        if not self.faults and (retries := self._failed_tries.too_many(verdict, tries)):
            found.append((AlertKind.REPEATED_FAILURES, retries))
        try:
            epoch, sequence = self._outbox.next_place()
            decision = Decision.issue(
                verdict, epoch=epoch, sequence=sequence, made_by=self._made_by(), transaction=name, **self._origin
            )
            self._outbox.add(decision, [self._new_alert(kind, detail, decision=decision.id) for kind, detail in found])
        except StorageError as error:
            self.raise_fault(Fault.STORAGE, str(error))
            self.unrecorded += 1
            if name:
                self._outbox.postpone_answer(name)
            result = self.unrecorded_result(transaction, name)
            log.error("not recorded: %s", result.model_dump_json())
            for kind, detail in found:
                self.alert(kind, detail, decision=result.id)
            return result
        self._client.wake()
        return Result(**dict(decision), expires=decision.time + lifetime(verdict.hold_s))

    def _under_faults(self, transaction: Transaction) -> Verdict:
        for fault in self.faults:
            transaction.overrule(fault)
        assert transaction.verdict
        return transaction.verdict

    def unrecorded_result(self, transaction: Transaction, name: str | None) -> Result:
        stamp: dict[str, Any] = {"id": uuid.uuid4().hex, "epoch": None, "sequence": None, "time": now()}
        verdict, expires = self._under_faults(transaction), stamp["time"] + RESULT_LIFETIME
        return Result(**dict(verdict), **self._origin, **stamp, transaction=name, expires=expires)

    def knows(self, transaction: str) -> bool:
        """Whether it may have had a result."""
        with contextlib.suppress(StorageError):
            return transaction in self._transactions or self._outbox.knows_transaction(transaction)
        return True

    def commit(self, transaction: Transaction, passed: Result) -> None:
        """A pass that cannot be recorded as committed is withdrawn instead."""
        try:
            if not self.faults:
                self._store_alerts(self._new_alert(AlertKind.PASS_COMMITTED, "the door opens", decision=passed.id))
        except StorageError as error:
            self.raise_fault(Fault.STORAGE, str(error))
        self._under_faults(transaction)
        transaction.commit()

    def withdrawn(self, result: Result, reason: str) -> None:
        """Records that a pass was taken back. Tell the door first, since this waits for the disk."""
        alert = self._new_alert(AlertKind.PASS_WITHDRAWN, reason, decision=result.id)
        try:
            self._store_alerts(alert)
        except StorageError as error:
            self._outbox.postpone_withdrawal(alert)  # a restart must not leave the pass standing in the record
            self._send_unstored(alert, error)

    def open_transaction(self, transaction: str) -> bool:
        """False if this id has been used before."""
        if transaction in self._transactions:
            return False
        self._transactions.append(transaction)
        try:
            return self._outbox.open_transaction(transaction)
        except StorageError as error:
            self.raise_fault(Fault.STORAGE, str(error))
            return True

    def _new_alert(self, kind: AlertKind | Fault, detail: str, **fields: Any) -> Alert:
        alert = Alert(device=self._device, kind=kind, detail=detail, **fields)
        level = logging.INFO if kind == AlertKind.PASS_COMMITTED else logging.WARNING
        log.log(level, "alert %s%s: %s", kind, "" if alert.state == "event" else f" {alert.state}", detail)
        return alert

    def alert(self, kind: AlertKind | Fault, detail: str, **fields: Any) -> None:
        alert = self._new_alert(kind, detail, **fields)
        self._unstored.append(alert)
        try:
            self._store_alerts()
        except StorageError as error:
            self._send_unstored(alert, error)

    def _send_unstored(self, alert: Alert, error: StorageError) -> None:
        self._client.send_live(ALERT, alert)  # and again, under the same id, once it is stored
        self.raise_fault(Fault.STORAGE, str(error))

    def _store_alerts(self, *more: Alert) -> None:
        self._outbox.add(None, [*self._unstored, *more])
        self._unstored.clear()
        self._client.wake()

    def raise_fault(self, kind: Fault, detail: str) -> None:
        """Only the first cause of an outage makes an alert; health shows the latest."""
        begins = kind not in self.faults
        self.faults[kind] = detail
        if begins:
            self.alert(kind, detail, state="raised")

    def clear_fault(self, kind: Fault) -> None:
        if self.faults.pop(kind, None) is not None:
            self.alert(kind, "working again", state="cleared")

    def check_storage(self) -> None:
        """Raises the fault before a traveller meets it, and clears it once a write has succeeded."""
        try:
            self._outbox.check_room()
            if loss := self._outbox.untold_loss():
                self._store_alerts(self._new_alert(AlertKind.RECORD_LOST, loss))
        except StorageError as error:
            self.raise_fault(Fault.STORAGE, str(error))
            return
        if Fault.STORAGE in self.faults:
            detail = f"working again; {self.unrecorded} results since the service started are in its log only"
            with contextlib.suppress(StorageError):
                self._store_alerts(Alert(device=self._device, kind=Fault.STORAGE, state="cleared", detail=detail))
                del self.faults[Fault.STORAGE]
                log.warning("alert storage_fault cleared: %s", detail)
