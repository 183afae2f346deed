"""The live messages: results for the door, guidance for the screen, and the faces that the config allows."""

import logging
import math
import time

import cv2

from facegate.decision.guidance import face_place
from facegate.decision.verdict import Guidance, Outcome, Reason
from facegate.enrolment.pending import PendingEnrolment
from facegate.gate import Step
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
)
from facegate.service.decision_log import DecisionLog
from facegate_models.frame import Array

GUIDANCE_EVERY_S = 1.0  # it is not retained, and a screen may have just started
MOVEMENT_EVERY_S = 0.2
# A door may drop a result with a reason that it does not know, and one that drops a withdrawal opens. So a withdrawal
# gives only reasons that every door has always known, and names a finer one in its detail.
BROADER_REASONS: dict[str, Reason] = {
    Reason.LOW_FRAME_RATE: Reason.SENSOR_FAULT,
    Reason.TIMESTAMP_FAULT: Reason.SENSOR_FAULT,
    Reason.DUPLICATE_DEVICE: Reason.CANCELLED,
    Reason.CONNECTION_LOST: Reason.CANCELLED,
}

log = logging.getLogger(__name__)


class LivePublisher:
    def __init__(self, client: GateClient, decision_log: DecisionLog) -> None:
        self._client, self._decision_log = client, decision_log
        self._prompt, self._guided_at = Prompt(guidance=Guidance.IDLE), -math.inf
        self.standing: Result | None = None
        """The last pass, until it is withdrawn."""
        self._stands_until = -math.inf
        self._pending: PendingEnrolment | None = None

    def result(self, result: Result, portrait: Array | None, pending: PendingEnrolment | None) -> None:
        if portrait is not None:
            jpeg = cv2.imencode(".jpg", cv2.cvtColor(portrait, cv2.COLOR_RGB2BGR))[1].tobytes()
            self._client.send_live(PORTRAIT, Portrait(id=result.id, transaction=result.transaction, jpeg=jpeg))
        self._client.send_live(RESULT, result)
        self.standing = result if result.outcome == Outcome.BONA_FIDE else None
        self._stands_until = time.monotonic() + RESULT_LIFETIME.total_seconds()
        self._pending = pending if self.standing else None
        log.info("decision %s: %s", result.sequence or "(not recorded)", " ".join([result.outcome, *result.reasons]))

    def withdraw(self, reason: str) -> None:
        """Takes back a pass that has not yet expired, if there is one."""
        passed, self.standing, self._pending = self.standing, None, None
        if passed and time.monotonic() < self._stands_until:
            broader = BROADER_REASONS.get(reason)
            withdrawal = passed.withdrawal(broader or reason).model_copy(update={"detail": broader and reason})
            self._client.send_live(RESULT, withdrawal)
            self._decision_log.withdrawn(passed, reason)

    def enrol(self, step: Step) -> None:
        """Sends the face of the standing pass, once that is due."""
        if self.standing and (pending := self._pending) and pending.due(step):
            self._pending = None
            message = Enrolment(id=self.standing.id, transaction=self.standing.transaction, face=pending.face())
            self._client.send_live(ENROLMENT, message)
            log.info("decision %s: enrolled", self.standing.sequence)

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
