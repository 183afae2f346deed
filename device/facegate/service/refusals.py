"""Answers the starts that the gate refuses, so that their doors do not wait."""

import time
from collections import deque

from facegate.decision.verdict import Reason
from facegate.gate import Gate
from facegate.messaging.gate_client import GateClient
from facegate.messaging.messages import RESULT
from facegate.service.decision_log import DecisionLog

RECORDED_A_MINUTE = 10  # a lane's worth of travellers; a flood beyond that must not fill the outbox
ANSWERS_A_TURN = 20  # a few milliseconds, and too few to crowd out the other live messages


class RefusalAnswers:
    def __init__(self, gate: Gate, client: GateClient, decision_log: DecisionLog) -> None:
        self._gate, self._client, self._decision_log = gate, client, decision_log
        self._recorded_at: deque[float] = deque(maxlen=RECORDED_A_MINUTE)

    def send(self) -> None:
        """A transaction that the record knows has a result of its own, and gets no second."""
        for refusal in self._client.inbox.take_refusals(ANSWERS_A_TURN):
            verdict, result = self._gate.refuse(Reason.COMMAND_REFUSED), None
            if len(self._recorded_at) == RECORDED_A_MINUTE and time.monotonic() - self._recorded_at[0] < 60:
                result = self._decision_log.answer_only(verdict, refusal.transaction)
            elif self._decision_log.open_transaction(refusal.transaction):
                self._recorded_at.append(time.monotonic())
                result = self._decision_log.record(verdict, refusal.transaction, tries=0)
            if result:
                self._client.send_live(RESULT, result.model_copy(update={"detail": refusal.cause}))
