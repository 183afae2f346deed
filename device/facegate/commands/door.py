from pathlib import Path

import click

from facegate.options import PATH
from facegate.service.options import broker_option, config_option


@click.command()
@config_option
@broker_option
@click.option("--device-id", metavar="ID", help="The gate to ask.")
@click.option("--reference", type=PATH, metavar="SCAN", help="The document's 3D face: a PLY, OBJ or GLB file.")
def door(config: Path | None, broker: str | None, device_id: str | None, reference: Path | None) -> None:
    """Run one transaction as a door would. Exits 0 to open, and 1 to stay shut.

    The gate must be in command mode. Its result is printed as JSON.
    """
    from facegate.config import load_config
    from facegate.messaging.door import Door, read_scan

    settings = load_config(config, broker=broker, device_id=device_id)
    scan = read_scan(reference) if reference else None
    admission = Door(settings.broker, settings.device_id).admit(scan, timeout_s=settings.gate.deadline_s + 2)
    if admission.result:
        click.echo(admission.result.model_dump_json())
    click.echo("open" if admission.open else f"stay shut: {admission.cause}", err=True)
    raise SystemExit(0 if admission.open else 1)
