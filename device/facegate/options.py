"""Command-line options that several subcommands share."""

from pathlib import Path

import click

from facegate_models.engine_names import DEFAULT_ENGINE, ENGINES

PATH = click.Path(path_type=Path)

bundle_option = click.option("--bundle", type=PATH, metavar="DIR", help="A model bundle in place of the shipped one.")
engine_option = click.option("--engine", type=click.Choice(ENGINES), default=DEFAULT_ENGINE, help="Inference engine.")
threads_option = click.option("--threads", type=click.IntRange(1, 256), default=1, help="Threads for the engine.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
photos_option = click.option("--photos", type=PATH, metavar="DIR", help="Frontal portraits to use as simulated skin.")
head_option = click.option("--head", type=PATH, metavar="FILE", help="Another head model (.npz) for the simulator.")
pulse_option = click.option("--require-pulse", is_flag=True, help="A pass also needs a pulse.")
