"""One enrolment at a desk: the config's camera and policy, with no broker and no outbox."""

import contextlib
import logging
import uuid
from collections.abc import Callable, Iterable, Iterator

from facegate.config import Config
from facegate.decision.verdict import Decision, Guidance, Outcome, Verdict
from facegate.enrolment.cue import enrolling, with_portrait_advice
from facegate.enrolment.pending import PendingEnrolment
from facegate.gate import Gate, Step
from facegate.messaging.messages import EnrolledFace
from facegate.sensors.capture import Capture
from facegate.sensors.sources import parse_source
from facegate.service.setup import GateSetup
from facegate.service.startup import load_models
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
    gate = Gate(bundle, enrolling(setup.policy(lane)), free_running=source.kind == "recording")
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
        step = with_portrait_advice(gate.step(frame))
        capture.hold(step.track is not None, step.tracked.face.box if step.tracked else None)
        if step.guidance != shown:
            guide(shown := step.guidance)
        yield step


def _attempts(gate: Gate, steps: Iterable[Step]) -> Iterator[tuple[Verdict, EnrolledFace | None]]:
    """Each verdict, of which there is at least one. A pass comes once it has stood, or been withdrawn."""
    standing: tuple[Verdict, int, PendingEnrolment] | None = None
    for step in steps:
        if standing:
            passed, look, pending = standing
            if reason := step.withdrawal(look):
                standing = None
                yield passed.model_copy(update={"outcome": Outcome.UNDETERMINED, "reasons": (reason,)}), None
            elif pending.due(step):
                standing = None
                yield passed, pending.face()
        if step.verdict and step.tracked and (earned := PendingEnrolment.after(gate, step)):
            standing = step.verdict, step.tracked.look, earned
        elif step.verdict:
            yield step.verdict, None
    if standing:  # the recording ended with the face still there
        yield standing[0], standing[2].face()
    elif verdict := gate.finish():
        yield verdict, None
