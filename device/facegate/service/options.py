"""Command-line options of the subcommands that read the config file."""

import click

from facegate.options import PATH

config_option = click.option(
    "--config", type=PATH, metavar="FILE", help="The config file.  [default: /etc/facegate/facegate.toml, if it exists]"
)
broker_option = click.option("--broker", metavar="URL", help="mqtts://HOST[:PORT], or mqtt:// on this machine.")
state_dir_option = click.option("--state-dir", type=PATH, metavar="DIR", help="Where the service keeps its data.")
