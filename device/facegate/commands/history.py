import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from facegate.service.options import config_option, state_dir_option

TIME_HELP = "An ISO 8601 date or time, in UTC unless it has an offset."


def _seconds(text: str) -> float:
    time = datetime.fromisoformat(text.strip())
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


@click.command()
@config_option
@state_dir_option
@click.option("--since", type=_seconds, metavar="TIME", help=f"The first moment to include. {TIME_HELP}")
@click.option("--until", type=_seconds, metavar="TIME", help="The first moment to leave out.")
@click.option("--alerts", is_flag=True, help="Export alerts instead of decisions.")
def history(
    config: Path | None, state_dir: Path | None, since: float | None, until: float | None, alerts: bool
) -> None:
    """Export the gate's local history, one JSON object a line.

    It holds all that is undelivered, and the rest for the retention period. The service can stay running.
    """
    from facegate.config import load_config
    from facegate.messaging.outbox import read_history

    folder = load_config(config, state_dir=state_dir).state_dir
    period = since or 0.0, float("inf") if until is None else until
    for payload in read_history(folder, "alert" if alerts else "decision", *period):
        sys.stdout.buffer.write(payload + b"\n")
