"""From a config to a running service, and the self-test that tries the same steps without running it."""

import logging
from collections.abc import Iterator
from pathlib import Path

from facegate.config import Config
from facegate.decision.setup import describe_matcher, judges_appearance, load_models, require_appearance_model
from facegate.decision.verdict import Outcome, Verdict
from facegate.gate import Gate, Policy
from facegate.messaging.connection import check_credentials
from facegate.record.inspection import MESSAGES_PER_INSPECTION, inspect
from facegate.record.marker import read_marker
from facegate.record.outbox import read_backlog
from facegate.record.tables import FILE_NAME, REPAIR_ADVICE, Damage, explaining
from facegate.sensors.capture import Capture
from facegate.service.host import notify_systemd, own_folder, start_logging, stop_on_signals
from facegate.service.loop import Service
from facegate.site.profile import load_profile
from facegate_models.bundle import Bundle

CHAINING_S = 300  # the first start after an upgrade chains all that release 0.1.0 left in the outbox
KNOWN_PEOPLE = (1, 2, 3)  # each passes with the shipped bundle; a site's own may doubt some rendered skin

log = logging.getLogger(__name__)


class SelfTestFailed(Exception):
    pass


def serve(config: Config) -> None:
    start_logging()
    stop = stop_on_signals()
    check_credentials(config.broker)
    profile = load_profile(config.state_dir)
    require_appearance_model(config)  # before the camera is touched
    with own_folder(config.state_dir), Capture(config.source, profile, config.camera, may_reset=True) as capture:
        bundle = load_models(config)  # while the camera opens
        if config.gate.mode == "command":  # only a start command brings a reference
            log.info(describe_matcher(bundle))
        notify_systemd(f"EXTEND_TIMEOUT_USEC={CHAINING_S * 1_000_000}")
        Service(config, bundle, capture, profile).run(stop)


def self_test(config: Config) -> Iterator[str]:
    """Yields a line for each check that passed. Writes nothing, and touches neither camera nor broker."""
    Capture(config.source, load_profile(config.state_dir))
    yield "the config and the calibration profile are readable"
    yield check_outbox(config.state_dir)
    bundle = config.load_bundle()
    networks = list(bundle.networks.values())
    yield f"the {len(networks)} networks of bundle {bundle.id} give their known answers on {config.models.engine}"
    require_appearance_model(config)
    if judges_appearance(config) and bundle.siglip:
        yield "the appearance cue's model gives its known answer"
    yield describe_matcher(bundle)
    if (verdict := _judged(bundle, "flat_print", 0)).outcome != Outcome.ATTACK:
        raise SelfTestFailed(f"a simulated print gave {verdict.outcome}, not attack")
    yield "a simulated print is judged an attack"
    for seed in KNOWN_PEOPLE:
        verdict = _judged(bundle, "bona_fide", seed)
        if verdict.outcome == Outcome.BONA_FIDE and (verdict.morph.live or 0) < verdict.morph.threshold:
            yield "a simulated person passes"
            return
    raise SelfTestFailed(
        f"bundle {bundle.id} stops or flags all {len(KNOWN_PEOPLE)} simulated people, the last as {verdict.summary()}; "
        "if it was trained on site data alone, train it again with `--size 0.2`"
    )


def check_outbox(state_dir: Path) -> str:
    """It checks every page, but only some of the hashes, which are slow. The running service checks them all."""
    with explaining(path := state_dir / FILE_NAME):
        try:
            inspect(state_dir, count=MESSAGES_PER_INSPECTION)
        except Damage as damage:
            if read_marker(state_dir).place is None:  # release 0.1.0 has no repair, so this must not block its upgrade
                return f"the outbox {damage}, and will be repaired when this release first starts"
            raise SelfTestFailed(f"{path} {damage}; {REPAIR_ADVICE}") from damage
    return f"the outbox is readable, with {read_backlog(state_dir).queued} messages queued"


def _judged(bundle: Bundle, kind: str, seed: int) -> Verdict:
    from facegate.simulator.scene import simulate

    return next(Gate(bundle, Policy(appearance=False)).judge(simulate(kind, seed)))
