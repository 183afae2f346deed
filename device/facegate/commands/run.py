from pathlib import Path

import click

from facegate.options import bundle_option
from facegate.service.options import broker_option, config_option, state_dir_option


@click.command()
@config_option
@click.option("--source", help="realsense[:SERIAL], kinect, simulated, or a recording.")
@broker_option
@click.option("--device-id", metavar="ID", help="This gate's name in its topics.")
@state_dir_option
@bundle_option
def run(
    config: Path | None,
    source: str | None,
    broker: str | None,
    device_id: str | None,
    state_dir: Path | None,
    bundle: Path | None,
) -> None:
    """Watch a camera and publish decisions over MQTT.

    Options override the config file. A recording is played once; then the service delivers what is queued, and exits.
    """
    from facegate.config import load_config

    settings = load_config(
        config, source=source, broker=broker, device_id=device_id, state_dir=state_dir, bundle=bundle
    )

    from facegate.service.startup import serve

    serve(settings)
