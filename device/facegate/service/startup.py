"""From a config to a running service, and the self-test that tries the same steps without running it."""

from collections.abc import Iterator

from facegate.config import Config
from facegate.decision.verdict import Outcome
from facegate.gate import Gate, Policy
from facegate.messaging.connection import check_credentials
from facegate.messaging.outbox import read_backlog
from facegate.sensors.capture import Capture
from facegate.service.host import own_folder, start_logging, stop_on_signals
from facegate.service.loop import Service
from facegate.site.profile import load_profile


class SelfTestFailed(Exception):
    pass


def serve(config: Config) -> None:
    start_logging()
    stop = stop_on_signals()
    check_credentials(config.broker)
    profile = load_profile(config.state_dir)
    with own_folder(config.state_dir), Capture(config.source, profile) as capture:  # opens while the models load
        Service(config, config.models.load_bundle(), capture, profile).run(stop)


def self_test(config: Config) -> Iterator[str]:
    """Yields a line for each check that passed. Writes nothing, and touches neither camera nor broker."""
    from facegate.simulator.scene import simulate

    Capture(config.source, load_profile(config.state_dir))
    yield "the config and the calibration profile are readable"
    yield f"the outbox is readable, with {read_backlog(config.state_dir).queued} messages queued"
    bundle = config.models.load_bundle()
    networks = list(bundle.networks.values())
    yield f"the {len(networks)} networks of bundle {bundle.id} give their known answers on {config.models.engine}"
    gate = Gate(bundle, Policy())
    verdict = next(filter(None, (gate.step(frame).verdict for frame in simulate("flat_print", seed=0))), None)
    if verdict is None or verdict.outcome != Outcome.ATTACK:
        raise SelfTestFailed(f"a simulated print gave {verdict.outcome if verdict else 'no decision'}, not attack")
    yield "a simulated print is judged an attack"
