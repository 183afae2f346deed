from pathlib import Path

import click

from facegate.options import PATH
from facegate_models.errors import InputError


@click.command()
@click.argument("folder", type=PATH)
def examples(folder: Path) -> None:
    """Write the commented config, the systemd unit, the udev rules and mosquitto's config and ACL to a new FOLDER."""
    import shutil

    from facegate.deploy.wheel import systemd_folder

    if folder.exists():
        raise InputError(f"{folder}: already exists; name a new folder")
    shutil.copytree(systemd_folder(), folder)
    for path in sorted(folder.rglob("*.*")):
        click.echo(path)
