from pathlib import Path

import click

from facegate.options import PATH, bundle_option, engine_option, json_option, pulse_option, threads_option
from facegate_models.engine_names import EngineName


@click.command()
@click.argument("recordings", metavar="RECORDING...", nargs=-1, required=True, type=PATH)
@click.option("--reference", type=PATH, metavar="SCAN", help="The document's 3D scan, to check for a morph.")
@pulse_option
@bundle_option
@engine_option
@threads_option
@json_option
def score(
    recordings: tuple[Path, ...],
    reference: Path | None,
    require_pulse: bool,
    bundle: Path | None,
    engine: EngineName,
    threads: int,
    as_json: bool,
) -> None:
    """Judge recordings: folders, videos or RealSense files."""
    import itertools
    import uuid

    from facegate.decision import Decision
    from facegate.gate import Gate, Policy
    from facegate.reference import read_reference
    from facegate.sensors.sources import recorded_frames
    from facegate_models.bundle import Bundle
    from facegate_models.errors import InputError

    models = Bundle.load(bundle, engine, threads)
    scan = read_reference(reference, models) if reference else None
    epoch, sequence, refused = uuid.uuid4().hex, itertools.count(1), False
    for path in recordings:
        try:  # read to the end before anything is printed, so that an unsound recording gets no verdict at all
            verdicts = list(Gate(models, Policy(require_pulse=require_pulse)).judge(recorded_frames(path), scan))
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            refused = True
            continue
        for verdict in verdicts:
            decision = Decision.issue(verdict, device="score", epoch=epoch, sequence=next(sequence), source="recording")
            click.echo(decision.model_dump_json() if as_json else f"{path}: {verdict.summary()}")
    if refused:
        raise SystemExit(2)
