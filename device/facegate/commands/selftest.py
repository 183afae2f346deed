from pathlib import Path

import click

from facegate.options import bundle_option
from facegate.service.options import config_option


@click.command()
@config_option
@bundle_option
def selftest(config: Path | None, bundle: Path | None) -> None:
    """Check this software against a config, its bundle and its stored data.

    It changes nothing and needs neither camera nor broker, so it is safe beside a running service.
    """
    from facegate.config import load_config
    from facegate.service.startup import SelfTestFailed, self_test

    try:
        for line in self_test(load_config(config, bundle=bundle)):
            click.echo(f"ok: {line}")
    except SelfTestFailed as error:
        raise click.ClickException(str(error)) from error
