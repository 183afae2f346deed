"""The transaction that the gate is working for: whether it can begin, when it must close, and what revokes it."""

import time
from dataclasses import dataclass, replace

from facegate.decision.verdict import Reason
from facegate.gate import Policy
from facegate.messaging.gate_client import GateClient
from facegate.messaging.inbox import TransactionRequest

DELIVERY_MARGIN_S = 0.2  # a transaction is closed this long before its deadline, so that the result is there by then


@dataclass
class Transaction:
    id: str
    policy: Policy
    close_at: float
    link: int
    """The number of the connection that brought its start."""
    enrols: bool
    answered: bool = False
    prompting: bool = False
    """This outlasts an `attack` result, so that the screen ends as it does for anyone else."""


class Transactions:
    """Only the last to start counts. It is kept after its result, since a cancel can still withdraw a pass."""

    def __init__(self, policies: dict[str | None, Policy], client: GateClient, *, allow_enrolment: bool) -> None:
        self._policies, self._client, self._allow_enrolment = policies, client, allow_enrolment
        self.latest: Transaction | None = None

    def open(self, request: TransactionRequest) -> Transaction:
        start = request.start
        policy = self._policies.get(start.lane) or replace(self._policies[None], lane=start.lane)
        close_at = request.arrived_at + policy.deadline_s - DELIVERY_MARGIN_S
        self._client.inbox.current = start.transaction
        self.latest = Transaction(start.transaction, policy, close_at, request.link, start.enrol)
        return self.latest

    def objection(self, transaction: Transaction) -> Reason | None:
        """Why the gate's config does not allow it."""
        if transaction.policy.lane not in self._policies:
            return Reason.UNKNOWN_LANE
        return Reason.ENROLMENT_NOT_ALLOWED if transaction.enrols and not self._allow_enrolment else None

    def revocation(self) -> Reason | None:
        """Why the latest may not pass, whatever the camera sees. A cancel may have been lost with a connection."""
        if self.latest is None:
            return None
        if self._client.inbox.ends(self.latest.id):
            return Reason.CANCELLED
        return Reason.CONNECTION_LOST if self.latest.link != self._client.link else None

    def answer(self) -> str | None:
        """The id under which to give a result, which is handed out once."""
        if self.latest is None or self.latest.answered:
            return None
        self.latest.answered = True
        return self.latest.id

    def stop_prompting(self) -> None:
        if self.latest:
            self.latest.prompting = False

    @property
    def prompting(self) -> Transaction | None:
        return self.latest if self.latest and self.latest.prompting else None

    @property
    def overdue(self) -> bool:
        return self.prompting is not None and time.monotonic() >= self.prompting.close_at
