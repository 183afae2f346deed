"""The one table of topics."""

from dataclasses import dataclass

from pydantic import BaseModel

from facegate.decision import Decision
from facegate.messaging.messages import Alert, Command, Health, Portrait, Prompt, Result, Status


@dataclass(frozen=True)
class Topic:
    name: str
    message: type[BaseModel] | type[Status]
    summary: str
    qos: int
    retain: bool = False

    def of(self, device: str) -> str:
        return f"facegate/{device}/{self.name}"


RESULT = Topic("result", Result, "For the door: sent once, at once, and never queued.", qos=0)
DECISION = Topic("decision", Decision, "The record: at least once, in order, through the outbox.", qos=1)
ALERT = Topic("alert", Alert, "For dashboards: at least once, in order, through the outbox.", qos=1)
GUIDANCE = Topic("guidance", Prompt, "For the traveller's screen: on each change, and every second.", qos=0)
PORTRAIT = Topic("portrait", Portrait, "For the matcher, just before the result; off by default.", qos=0)
STATUS = Topic("status", Status, "Whether the service is connected; `offline` is its last will.", qos=1, retain=True)
HEALTH = Topic("health", Health, "For dashboards: on each change of state, and every 10 s.", qos=1, retain=True)
COMMAND = Topic("command", Command, "From the gate's controller: start or cancel a transaction.", qos=1)

TOPICS = (RESULT, DECISION, ALERT, GUIDANCE, PORTRAIT, STATUS, HEALTH, COMMAND)
