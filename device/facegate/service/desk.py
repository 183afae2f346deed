"""One enrolment at a desk: the config's camera and policy, with no broker and no outbox."""

import contextlib
import logging
import math
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from facegate.config import Config
from facegate.decision.setup import GateSetup, load_models
from facegate.decision.transaction import State
from facegate.decision.verdict import Decision, EnrolledFace, Guidance, Outcome, Verdict
from facegate.gate import Gate, Step
from facegate.sensors.capture import Capture
from facegate.sensors.sources import parse_source
from facegate.site.profile import load_profile

log = logging.getLogger(__name__)


def enrol_at_desk(
    config: Config, lane: str | None, guide: Callable[[Guidance], None]
) -> tuple[Decision, EnrolledFace | None]:
    """A camera and the simulator get one transaction. A recording is read until one of its presentations passes."""
    source, profile, bundle = parse_source(config.source), load_profile(config.state_dir), load_models(config)
    setup, capture = GateSetup(config, bundle, profile), None
    if setup.objection:
        log.warning(setup.objection)
    gate = Gate(bundle, replace(setup.policy(lane), enrol=True), free_running=source.kind == "recording")
    with contextlib.ExitStack() as stack:
        if source.kind == "camera":
            capture = stack.enter_context(Capture(config.source, profile, config.camera))
            steps = _guided(gate, capture, guide)
        else:
            steps = map(gate.step, source.frames(config.camera.rotation))
        if source.kind != "recording":
            gate.begin()
        for verdict, face in _attempts(gate, steps):
            last = verdict, face
            if face or source.kind != "recording":
                break
    made_by, epoch = setup.provenance(capture.info if capture else None), uuid.uuid4().hex
    decision = Decision.issue(
        last[0], device=config.device_id, epoch=epoch, sequence=1, source=source.kind, made_by=made_by
    )
    return decision, last[1]


def _guided(gate: Gate, capture: Capture, guide: Callable[[Guidance], None]) -> Iterator[Step]:
    shown = None
    for frame in capture.frames():
        gate.nearest_m = capture.info.nearest_m if capture.info else None
        step = gate.step(frame)
        capture.hold(step.track is not None, step.tracked.face.box if step.tracked else None)
        if step.guidance != shown:
            guide(shown := step.guidance)
        yield step


def _attempts(gate: Gate, steps: Iterable[Step]) -> Iterator[tuple[Verdict, EnrolledFace | None]]:
    """Each verdict, of which there is at least one. A pass comes once it has stood, or been withdrawn."""
    transaction = None
    for step in steps:
        if transaction and transaction.verdict and transaction.withdrawn_for:
            yield transaction.verdict.without_pass(transaction.withdrawn_for), None
        elif transaction and transaction.verdict and (face := transaction.enrolment()):
            yield transaction.verdict, face
        if step.verdict and step.verdict.outcome != Outcome.BONA_FIDE:
            yield step.verdict, None
        elif step.verdict and gate.transaction:
            gate.transaction.issue(math.inf)
        transaction = gate.transaction if gate.transaction and gate.transaction.state is State.STANDING else None
    if transaction and transaction.verdict:  # the recording ended with the face still there
        yield transaction.verdict, transaction.enrolment(at_once=True)
    elif verdict := gate.finish():
        yield verdict, None
