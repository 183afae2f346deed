from pathlib import Path

import click

from facegate.service.options import config_option, state_dir_option


@click.command()
@config_option
@state_dir_option
@click.option("--retry", is_flag=True, help="Queue the messages that were set aside again. Stop the service first.")
def outbox(config: Path | None, state_dir: Path | None, retry: bool) -> None:
    """Count the messages that the broker has not accepted."""
    from contextlib import closing

    from facegate.config import load_config
    from facegate.messaging.outbox import Outbox, StorageError, read_backlog
    from facegate.service.host import own_folder

    settings = load_config(config, state_dir=state_dir)
    if retry and read_backlog(settings.state_dir).set_aside:
        with own_folder(settings.state_dir), closing(Outbox(settings.state_dir, settings.storage.outbox_limit)) as box:
            try:
                box.requeue_set_aside()
            except StorageError as error:
                raise click.ClickException(str(error)) from error
    backlog = read_backlog(settings.state_dir)
    click.echo(f"{settings.state_dir}: {backlog.queued} queued, {backlog.set_aside} set aside")
