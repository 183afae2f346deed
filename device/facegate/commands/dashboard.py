import time
from pathlib import Path

import click

from facegate.service.options import broker_option, config_option, state_dir_option

DEFAULT_PORT = 8470


@click.command()
@config_option
@broker_option
@state_dir_option
@click.option("--host", default="127.0.0.1", help="The address to serve on. The page has no login.")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 picks a free one.")
def dashboard(config: Path | None, broker: str | None, state_dir: Path | None, host: str, port: int) -> None:
    """Watch a fleet of gates on one live page, with Prometheus metrics at /metrics."""
    from facegate.config import load_config
    from facegate.dashboard.server import running_dashboard
    from facegate.service.host import notify_systemd, start_logging, stop_on_signals

    settings = load_config(config, broker=broker, state_dir=state_dir)
    start_logging()
    stop = stop_on_signals()
    with running_dashboard(settings.broker, settings.state_dir / "dashboard", host, port) as url:
        click.echo(f"The dashboard is at {url}")
        notify_systemd("READY=1")
        while not stop.is_set():
            time.sleep(0.2)
