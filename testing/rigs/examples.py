"""Sound messages for tests to vary."""

from facegate.decision.verdict import Decision, Verdict
from facegate.messaging.messages import RESULT_LIFETIME, Health, Result
from rigs.brokers import DEVICE

BUNDLE = {"id": "9f2c", "trained_on": "simulation"}


def verdict(outcome="bona_fide", reasons=(), pad=0.1, live=0.1, frames=75):
    return Verdict(
        outcome=outcome,
        reasons=reasons,
        pad={"score": pad, "threshold": 0.5},
        morph={"live": live, "threshold": 0.5},
        capture={"frames": frames, "seconds": frames / 30},
        bundle=BUNDLE,
    )


def decision(sequence=1, judged=None, **fields):
    fields = {"device": DEVICE, "epoch": "51c7", "source": "camera"} | fields
    return Decision.issue(judged or verdict(), sequence=sequence, **fields)


def result(transaction, **fields):
    issued = decision(transaction=transaction)
    return Result(**dict(issued) | {"expires": issued.time + RESULT_LIFETIME} | fields)


def health(device=DEVICE, **fields):
    counts = dict.fromkeys(["dropped_frames", "queued", "set_aside", "unrecorded", "refused_commands"], 0)
    usual = {"state": "ready", "faults": {}, "source": "camera", "mode": "command", "broker_problem": None}
    return Health(device=device, version="0.1.0", bundle=BUNDLE, uptime_s=60, fps=30, **counts | usual | fields)
