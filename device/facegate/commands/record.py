from pathlib import Path

import click

from facegate.options import PATH
from facegate.sensors.options import source_option
from facegate.service.options import config_option, state_dir_option


@click.command()
@source_option
@click.option("--label", "kind", required=True, metavar="KIND", help="bona_fide, or the name of an attack species.")
@click.option("--person", required=True, metavar="ID", help="Who is shown, or whom the artefact shows.")
@click.option("--group", help="A group to report errors by, such as a skin tone.")
@click.option("--seconds", type=click.FloatRange(3, 15), default=5.0, help="The longest that a recording may be.")
@click.option("--count", type=click.IntRange(1), help="Presentations to record.  [default: 1, or all of a recording]")
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="Gets one new folder a presentation.")
@config_option
@state_dir_option
def record(
    source: str | None,
    kind: str,
    person: str,
    group: str | None,
    seconds: float,
    count: int | None,
    output: Path,
    config: Path | None,
    state_dir: Path | None,
) -> None:
    """Record labelled presentations for training.

    A presentation starts when a face appears. This stores faces, so get each person's consent.
    """
    from facegate.config import load_config
    from facegate.sensors.recorder import make_label, record_presentations

    settings = load_config(config, source=source, state_dir=state_dir)
    for folder in record_presentations(settings, make_label(kind, person, group), seconds, count, output):
        click.echo(folder)
