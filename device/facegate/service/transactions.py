"""Drives the gate's transaction from the door's commands and the clock, and has it published."""

import logging
import time
from concurrent.futures import Future
from dataclasses import replace

from facegate.decision.setup import GateSetup
from facegate.decision.transaction import State, Transaction
from facegate.decision.verdict import Fault, Guidance, Reason
from facegate.gate import Gate, Step
from facegate.messaging.gate_client import GateClient
from facegate.messaging.inbox import FollowUp, Refusal, TransactionRequest, one_line
from facegate.messaging.messages import Commit, Prompt, ReferenceScan
from facegate.reference import Reference
from facegate.scans.faces import NAME
from facegate.service.decision_log import DecisionLog
from facegate.service.faults import FaultWatch
from facegate.service.publisher import LivePublisher
from facegate.service.reference_reader import ReferenceReader
from facegate_models.morph.face import Face3D

DELIVERY_MARGIN_S = 0.2  # a transaction is closed this long before its deadline, so that the result is there by then

log = logging.getLogger(__name__)


class Transactions:
    """Only the last to start counts."""

    def __init__(
        self,
        gate: Gate,
        setup: GateSetup,
        client: GateClient,
        decision_log: DecisionLog,
        publisher: LivePublisher,
        faults: FaultWatch,
    ) -> None:
        self._gate, self._client, self._decision_log, self._publisher = gate, client, decision_log, publisher
        self._faults, self._bundle, self._policies = faults, setup.bundle, setup.policies
        self._allow_enrolment, self.references = setup.allow_enrolment, ReferenceReader(setup.bundle.face)
        self.latest: Transaction | None = None
        """The gate's, except that one which a frame has replaced stays until it has been published."""
        self._request: TransactionRequest | None = None
        self._reading: Future[Face3D] | None = None
        self._track: int | None = None  # in view now
        self._tries = self.decisions = 0

    @property
    def waiting(self) -> bool:
        """For the first start, or for a reference."""
        return self.latest is None or self._reading is not None or self.latest.awaits_reference

    def close_interrupted(self, name: str) -> None:
        self._publisher.issue(self._gate.refusal(Reason.SERVICE_STOPPED), name)
        self.decisions += 1

    def watch(self, *, blind: bool) -> None:
        """Handles what time has brought."""
        self._take_reference()
        if blind:
            self.withdraw(Fault.SENSOR)
        if self._request and self.latest and self.latest.prompting:
            left_s = self._request.arrived_at + self.latest.policy.deadline_s - time.monotonic()
            if left_s <= DELIVERY_MARGIN_S and self._reading:
                self._give_up_reference(f"{NAME}: not read by the deadline")
            elif left_s <= DELIVERY_MARGIN_S:
                self._gate.close(Fault.SENSOR if blind else None)
                self.publish()

    def obey(self) -> None:
        if self.latest:
            self.latest.tick(time.monotonic())
            self._publisher.follow(self.latest)
        while request := self._client.inbox.take():
            self._start(request)
        reason = self._revocation()
        if reason == Reason.CANCELLED or (reason and self._client.connected):  # a result sent earlier would be lost
            self.withdraw(reason)
            if self.latest and self.latest.prompting:
                self.interrupt(reason)
        while command := self._client.inbox.take_follow_up():
            self._follow_up(command)
        self._publisher.answer_refusals(self._gate)

    def _revocation(self) -> Reason | None:
        """Why the latest start may not pass, whatever the camera sees. A lost connection can lose a cancel."""
        if self._request is None:
            return None
        if self._client.inbox.ends(self._request.start.transaction):
            return Reason.CANCELLED
        return Reason.CONNECTION_LOST if self._request.link != self._client.link else None

    def _start(self, request: TransactionRequest) -> None:
        start = request.start
        if not self._decision_log.open_transaction(start.transaction):
            self._client.inbox.refuse_repeat(start.transaction)
            return
        self.interrupt(Reason.CANCELLED)
        self._request = replace(request, start=start.model_copy(update={"reference": None}))  # which is a face
        self._tries, self._client.inbox.current = 0, start.transaction
        policy = replace(self._policies.get(start.lane, self._gate.policy), lane=start.lane, enrol=start.enrol)
        awaited = Reference.awaited() if start.reference or start.await_reference else None
        self.latest = self._gate.begin(awaited, policy, start.hold_s)
        objections = [
            *self._decision_log.faults,
            *[Reason.UNKNOWN_LANE] * (start.lane not in self._policies),
            *[Reason.ENROLMENT_NOT_ALLOWED] * (start.enrol and not self._allow_enrolment),
        ]
        if objections:
            self.interrupt(objections[0])
        elif start.reference:
            self._read_reference(self.latest, start.reference)

    def _follow_up(self, command: FollowUp) -> None:
        """One that does not fit ends the transaction, since its door would take a pass for more than it is."""
        transaction = self.latest
        if not (transaction and self._request and self._request.start.transaction == command.transaction):
            self._client.inbox.refuse_stray(command)
        elif isinstance(command, Refusal):
            self._refuse(command.cause)
        elif isinstance(command, Commit):
            self._commit(transaction)
        elif transaction.awaits_reference:
            self._read_reference(transaction, command.reference)
        elif (
            transaction.state in (State.OPEN, State.STANDING)
            and command.reference.sha256 != transaction.reference_sha256
        ):
            self._refuse("unwanted: this transaction awaits no reference; start it with await_reference")

    def _refuse(self, cause: str) -> None:
        self._client.inbox.refuse(cause)
        self.interrupt(Reason.COMMAND_REFUSED, cause)

    def _commit(self, transaction: Transaction) -> None:
        if transaction.state is State.OPEN:
            self._refuse("early: a commit came before the result")
        if transaction.state is State.STANDING:
            transaction.ask_to_commit()
        else:
            self._publisher.deny_commit(transaction)

    def _read_reference(self, transaction: Transaction, scan: ReferenceScan) -> None:
        self._reading, transaction.reference_sha256 = self.references.read(scan), scan.sha256

    def _take_reference(self) -> None:
        if self.latest and self._reading and self._reading.done():
            try:
                self.latest.presentation.reference = Reference.of(self._reading.result(), NAME, self._bundle)
                self._reading = None
            except Exception as error:  # whatever the face does to the networks, the service goes on
                self._give_up_reference(one_line(str(error)))

    def _give_up_reference(self, cause: str) -> None:
        """Nobody can pass now, so the traveller is not kept waiting."""
        log.warning("the reference is unreadable: %s", cause)
        self.interrupt(Reason.REFERENCE_UNREADABLE, cause)

    def after_frame(self, step: Step, *, stale: bool) -> None:
        """Publishes what the frame has brought, unless something that came while it was judged speaks against that."""
        if transaction := self.latest:
            if stale:
                transaction.overrule(Fault.SENSOR)
            if (transaction.may_commit or (step.verdict and transaction.passed)) and (revoked := self._revocation()):
                transaction.overrule(revoked)
        face = transaction.enrolment() if transaction and self._publisher.owes_face else None
        self.publish()
        if transaction and face:
            self._publisher.enrol(transaction, face)
        if step.instructs and step.track not in (None, self._track):
            self._tries += 1
        self._track = step.track

    def withdraw(self, reason: str) -> None:
        """Takes back a pass that stands, if there is one."""
        if self.latest and self.latest.state in (State.STANDING, State.WITHDRAWN):
            self.latest.overrule(reason)
            self._publisher.follow(self.latest)

    def interrupt(self, reason: str, detail: str | None = None) -> None:
        self._gate.close(reason)
        self.publish(detail)
        self._track = None
        self._publisher.guide(Prompt(guidance=Guidance.IDLE))

    def publish(self, detail: str | None = None) -> None:
        """Makes known whatever has become of the transaction, and of any that has replaced it."""
        for transaction in filter(None, dict.fromkeys([self.latest, self._gate.transaction])):
            self._publisher.follow(transaction)
            if transaction.verdict and transaction.state is State.DECIDED:
                name = self._request.start.transaction if self._request else None
                self._publisher.issue(transaction, name, self._tries, detail)
                self._reading, self._tries, self.decisions = None, 0, self.decisions + 1
                if Fault.INTERNAL in transaction.verdict.reasons and Fault.INTERNAL not in self._decision_log.faults:
                    self._faults.raise_fault(Fault.INTERNAL, "a presentation could not be scored; see the log")
        self.latest = self._gate.transaction
