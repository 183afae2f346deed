"""The live messages: results for the door, guidance for the screen, and the faces that the config allows."""

import logging
import math
import time
from collections import deque

from facegate.decision.guidance import face_place
from facegate.decision.transaction import State, Transaction
from facegate.decision.verdict import EnrolledFace, Guidance, Reason
from facegate.gate import Gate, Step
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import (
    ENROLMENT,
    GUIDANCE,
    PORTRAIT,
    RESULT,
    RESULT_LIFETIME,
    Enrolment,
    Portrait,
    Prompt,
    Result,
    lifetime,
)
from facegate.record.alerts import now
from facegate.service.decision_log import DecisionLog

GUIDANCE_EVERY_S = 1.0  # it is not retained, and a screen may have just started
MOVEMENT_EVERY_S = 0.2
RECORDED_A_MINUTE = 10  # refusals: a lane's worth of travellers, so that a flood cannot fill the outbox
ANSWERS_A_TURN = 20  # a few milliseconds, and too few to crowd out the other live messages
USED = "repeated: this pass has been committed before"

log = logging.getLogger(__name__)


class LivePublisher:
    def __init__(self, client: GateClient, decision_log: DecisionLog) -> None:
        self._client, self._decision_log = client, decision_log
        self._prompt, self._guided_at = Prompt(guidance=Guidance.IDLE), -math.inf
        self._issued: Result | None = None
        self._standing = False
        """Whether that is a pass, as far as the door knows."""
        self.owes_face = False
        self._refusals_recorded_at: deque[float] = deque(maxlen=RECORDED_A_MINUTE)

    def issue(self, transaction: Transaction, name: str | None, tries: int = 0, detail: str | None = None) -> None:
        """Records its verdict, and then tells the door."""
        result = self._decision_log.record(transaction, name, tries).model_copy(update={"detail": detail})
        transaction.issue(time.monotonic() + lifetime(transaction.hold_s).total_seconds())
        self._issued, self._standing, self.owes_face = result, transaction.passed, transaction.policy.enrol
        if transaction.portrait and transaction.policy.portrait:
            self._client.send_live(PORTRAIT, Portrait(id=result.id, transaction=name, **dict(transaction.portrait)))
        self._client.send_live(RESULT, result)
        log.info("decision %s: %s", result.sequence or "(not recorded)", " ".join([result.outcome, *result.reasons]))

    def follow(self, transaction: Transaction) -> None:
        """Makes known how its pass has ended. The record hears first of a commit, and the door of a withdrawal."""
        if not (self._standing and (passed := self._issued)):
            return
        if transaction.may_commit:
            self._decision_log.commit(transaction, passed)
        self._standing = transaction.state is State.STANDING
        if transaction.state is State.COMMITTED:
            fresh = {"committed": True, "expires": now() + RESULT_LIFETIME}
            self._client.send_live(RESULT, passed.model_copy(update=fresh))
        elif transaction.commit_asked and not self._standing:
            self.deny_commit(transaction)
        elif transaction.withdrawn_for:
            self._client.send_live(RESULT, passed.withdrawal(transaction.withdrawn_for))
        if transaction.withdrawn_for:
            self._decision_log.withdrawn(passed, transaction.withdrawn_for)

    def deny_commit(self, transaction: Transaction) -> None:
        """For the transaction that was issued last, which has no pass that stands."""
        answer = self._issued
        assert answer
        if transaction.withdrawn_for:
            answer = answer.withdrawal(transaction.withdrawn_for)
        elif transaction.state is State.EXPIRED:
            answer = answer.without_pass(Reason.PASS_EXPIRED)
        elif transaction.state is State.COMMITTED:
            answer = answer.without_pass(Reason.COMMAND_REFUSED).model_copy(update={"detail": USED})
        self._client.send_live(RESULT, answer.model_copy(update={"committed": False}))

    def enrol(self, transaction: Transaction, face: EnrolledFace) -> None:
        self.owes_face = False
        if (passed := self._issued) and not transaction.withdrawn_for:
            self._client.send_live(ENROLMENT, Enrolment(id=passed.id, transaction=passed.transaction, face=face))
            log.info("decision %s: enrolled", passed.sequence)

    def answer_refusals(self, gate: Gate) -> None:
        """So that their doors do not wait. A transaction that the record knows has a result, and gets no second."""
        recorded_at = self._refusals_recorded_at
        for refusal in self._client.inbox.take_refusals(ANSWERS_A_TURN):
            refused, result = gate.refusal(Reason.COMMAND_REFUSED), None
            if refusal.of_commit:
                result = self._decision_log.unrecorded_result(refused, refusal.transaction)
                result = result.model_copy(update={"committed": False})
            elif len(recorded_at) == RECORDED_A_MINUTE and time.monotonic() - recorded_at[0] < 60:
                if not self._decision_log.knows(refusal.transaction):
                    result = self._decision_log.unrecorded_result(refused, refusal.transaction)
            elif self._decision_log.open_transaction(refusal.transaction):
                recorded_at.append(time.monotonic())
                result = self._decision_log.record(refused, refusal.transaction, tries=0)
            if result:
                self._client.send_live(RESULT, result.model_copy(update={"detail": refusal.cause}))

    def guide(self, prompt: Prompt | None = None) -> None:
        """None repeats the last."""
        prompt, waited_s = prompt or self._prompt, time.monotonic() - self._guided_at
        news = (prompt.guidance, prompt.direction) != (self._prompt.guidance, self._prompt.direction)
        if news or waited_s >= (GUIDANCE_EVERY_S if prompt == self._prompt else MOVEMENT_EVERY_S):
            self._prompt, self._guided_at = prompt, time.monotonic()
            self._client.send_live(GUIDANCE, prompt)


def prompt_for(step: Step, nearest_m: float | None = None) -> Prompt:
    face = face_place(step.tracked, nearest_m) if step.tracked and step.progress is not None else None
    direction = face.way_to_the_middle if face and step.guidance == Guidance.CENTRE_FACE else None
    progress = None if step.progress is None else round(step.progress, 2)
    return Prompt(guidance=step.guidance, direction=direction, face=face, progress=progress)
