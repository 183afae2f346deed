"""The command that takes a portrait and a 3D face."""

import json
from pathlib import Path

import click

from facegate.commands import bundle_option, config_option, json_option, out_option, source_option, state_dir_option
from facegate_models.errors import InputError


@click.command()
@source_option
@out_option
@click.option("--lane", metavar="NAME", help="A policy under [lanes] in the config.")
@click.option(
    "--require-pulse/--no-require-pulse",
    default=None,
    help="Without a required pulse, flexible masks pass.  [default: the config's]",
)
@config_option
@state_dir_option
@bundle_option
@json_option
def enrol(
    source: str | None,
    out: Path,
    lane: str | None,
    require_pulse: bool | None,
    config: Path | None,
    state_dir: Path | None,
    bundle: Path | None,
    as_json: bool,
) -> None:
    """Take a passport portrait and a 3D face of someone who passes.

    Writes portrait.jpg, face.ply and enrolment.json. Without a pass it writes nothing, and exits with 1.
    This stores a face, so get the person's consent.
    """
    from facegate.config import load_config
    from facegate.enrolment.folder import PORTRAIT, SCAN, check_folder, write_enrolment
    from facegate.service.desk import enrol_at_desk

    if lane and require_pulse is not None:
        raise InputError("--lane has its own rule for the pulse, so leave --require-pulse or --no-require-pulse out")
    settings = load_config(config, source=source, state_dir=state_dir, bundle=bundle, require_pulse=require_pulse)
    check_folder(out)
    decision, face = enrol_at_desk(
        settings, lane, lambda guidance: click.echo(guidance.replace("_", " ").capitalize(), err=True)
    )
    if face is None:
        record = decision.model_dump(mode="json") | {"enrolment": None}
        click.echo(json.dumps(record) if as_json else f"Not enrolled: {decision.summary()}")
        raise SystemExit(1)
    record = write_enrolment(out, decision, face)
    lines = [f"  {name:26} {component.value:3}  ({component.native:g})" for name, component in face.quality]
    text = [decision.summary(), f"Wrote {out / PORTRAIT} and {out / SCAN}. Quality, from 0 to 100:", *lines]
    click.echo(json.dumps(record) if as_json else "\n".join(text))
