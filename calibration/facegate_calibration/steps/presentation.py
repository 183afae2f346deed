"""A real presentation under the gate's own policy: can this light and camera show a pulse and a sign of life?"""

import sys
from dataclasses import replace

from tqdm import tqdm

from facegate.decision.setup import GateSetup
from facegate.decision.verdict import Guidance, Outcome, Reason, Verdict
from facegate.gate import Gate, Policy
from facegate.simulator.kiosk import Kiosk
from facegate.site.profile import Check, Profile
from facegate_calibration.steps import check
from facegate_calibration.steps.feed import StepFeed
from facegate_calibration.steps.logbook import requires_pulse
from facegate_calibration.steps.placement import FLAW_ADVICE
from facegate_models.bundle import Bundle
from facegate_models.cues import THRESHOLD
from facegate_models.cues.deformation import Deformation
from facegate_models.cues.pulse import Pulse
from facegate_models.cues.relief import Relief

TRIES = 2  # of a live presentation; a first one is often fumbled
WAIT_S = 60  # for the technician to come back to the mark
PRESENT = "Step onto the floor mark, {mark} from the camera. Look at the screen, open your mouth once, and hold still."
MORE_LIFE = "open your mouth wide when asked; light both cheeks from the front, and clean the camera's window"
MORE_PULSE = (
    "hold still with brow and cheeks bare; add steady white light from the front, keep screens and coloured lamps "
    "off the face, and check mains_hz in the config"
)
REMEDIES: dict[str, str] = {
    **{flaw: advice.text for flaw, advice in FLAW_ADVICE.items()},
    **dict.fromkeys((*Relief.alarms, *Relief.lacks), "pass `calibrate depth` and `calibrate align` again"),
    **dict.fromkeys(Deformation.lacks, MORE_LIFE),
    **dict.fromkeys(Pulse.lacks, MORE_PULSE),
    Reason.TOO_FEW_FRAMES: "stay on the mark; run `facegate doctor` to check the frame rate and the engine's speed",
}
OTHER_REMEDY = "use white light from the front, and try another person"


def policy_to_meet(feed: StepFeed, bundle: Bundle, profile: Profile | None) -> Policy:
    """The gate's own, with a pulse if any of its lanes needs one."""
    return replace(GateSetup(feed.config, bundle, profile).policy(None), require_pulse=requires_pulse(feed.config))


def present(feed: StepFeed, bundle: Bundle, policy: Policy) -> Verdict | None:
    """The first pass, or else the longest presentation. None if no face came."""
    gate, verdicts, shown = Gate(bundle, policy), [], Guidance.IDLE
    with feed.frames(WAIT_S + TRIES * policy.deadline_s, PRESENT, Kiosk.technician) as frames:
        for frame in frames:
            step = gate.step(frame)
            feed.meter_on(step.track, step.tracked)
            if feed.live and step.instructs and step.guidance != shown:
                tqdm.write(f"  {(shown := step.guidance).replace('_', ' ').capitalize()}", file=sys.stderr)
            if step.verdict is None:
                continue
            if step.verdict.outcome == Outcome.BONA_FIDE:
                return step.verdict
            verdicts.append(step.verdict)
            if feed.live and sum(not _cut_short(each, policy) for each in verdicts) == TRIES:
                break
            if feed.live:
                gate, shown = Gate(bundle, policy), Guidance.IDLE
                tqdm.write("That did not pass. Once more, please.", file=sys.stderr)
    verdicts += filter(None, [gate.close(None)])
    return max(verdicts, key=lambda verdict: verdict.capture.seconds, default=None)


def _ran_out(verdict: Verdict, policy: Policy) -> bool:
    return verdict.capture.seconds >= policy.deadline_s - 1e-3  # a verdict's time is rounded


def _cut_short(verdict: Verdict, policy: Policy) -> bool:
    return verdict.outcome == Outcome.UNDETERMINED and not _ran_out(verdict, policy)


def check_presentation(verdict: Verdict | None, policy: Policy) -> list[Check]:
    """A cue fails only if it had the whole deadline. One that had less, and found nothing, is not measured."""
    cues = [("sign of life", Deformation, MORE_LIFE), *[("pulse", Pulse, MORE_PULSE)] * policy.require_pulse]
    stay = f"stay on the floor mark for {policy.deadline_s:g} s, or record for that long"
    if verdict is None:
        names = [*(name for name, _, _ in cues), "presentation"]
        return [check(name, None, "nobody came to the gate", stay) for name in names]
    checks, seconds = [], f"{verdict.capture.seconds:.1f} s"
    first_remedy = next((REMEDIES[reason] for reason in verdict.reasons if reason in REMEDIES), OTHER_REMEDY)
    if _cut_short(verdict, policy):
        first_remedy = stay
    elif verdict.outcome == Outcome.ATTACK:
        first_remedy = REMEDIES.get(verdict.reasons[0], OTHER_REMEDY)
    for name, cue, remedy in cues:
        score = getattr(verdict.pad.cues, cue.name)
        scored = "" if score is None else f" (score {score:.2f}, limit {THRESHOLD})"
        if score is not None and score < THRESHOLD and not set(cue.lacks) & set(verdict.reasons):
            checks.append(check(name, True, f"this light and camera showed one within {seconds}{scored}"))
        elif score is not None and _ran_out(verdict, policy):
            checks.append(check(name, False, f"this light and camera showed none in {seconds}{scored}", remedy))
        else:
            checks.append(check(name, None, f"the presentation gave too little to tell in {seconds}", first_remedy))
    reasons = f" ({', '.join(verdict.reasons)})" if verdict.reasons else ""
    finding = f"{verdict.outcome}{reasons} after {seconds}, with a deadline of {policy.deadline_s:g} s"
    finding += "" if policy.require_pulse else "; the config requires no pulse, so none was looked for"
    passed = None if _cut_short(verdict, policy) else verdict.outcome == Outcome.BONA_FIDE
    return [*checks, check("presentation", passed, finding, first_remedy)]
