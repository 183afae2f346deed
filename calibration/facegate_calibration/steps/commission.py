"""Takes a camera through every step in order, starting at the first that has not passed."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from facegate.config import Config
from facegate.decision.setup import load_models
from facegate.sensors.sources import parse_source
from facegate_calibration.board.layout import Board
from facegate_calibration.steps import CalibrationStep
from facegate_calibration.steps.aim import Aim
from facegate_calibration.steps.align import Align
from facegate_calibration.steps.depth import Depth
from facegate_calibration.steps.intrinsics import Intrinsics
from facegate_calibration.steps.logbook import ORDER, State, overall, summary
from facegate_calibration.steps.runner import NothingMeasured, StepRunner
from facegate_calibration.steps.site import Site
from facegate_models.errors import InputError

SIMULATED_SERIAL = "simulated"


def commission_camera(
    config: Config, board: Board, port: int, *, again: bool, correct: bool, report: Path | None, as_json: bool
) -> bool:
    """Stops at a step that does not pass, since the later ones build on it. Tells whether all have passed."""
    kind = parse_source(config.source).kind
    if kind == "recording":
        raise InputError(f"{config.source}: commission needs a camera; give a recording to `facegate calibrate STEP`")
    runner = StepRunner(config, SIMULATED_SERIAL if kind == "simulated" else None, correct, report, as_json)
    if kind == "simulated" and (stored := runner.feed.stored) and not runner.feed.profile:
        raise InputError(
            f"{config.state_dir}: holds the profile of camera {stored.serial}; give the simulator another --state-dir"
        )
    bundle = load_models(config)  # the last step needs them all, so a missing one is named before the work starts
    runner.feed.identify()
    if again:
        runner.logbook.outdate(ORDER, "commissioning was started again since")
    _walk(runner, [Aim(bundle, port), Intrinsics(board), Depth(board), Align(board), Site(bundle)])

    standings, page = runner.standings(), runner.write_reports()
    verdict = overall(standings)
    if as_json:
        steps = {each.step: each.state for each in standings}
        click.echo(json.dumps({"verdict": verdict, "steps": steps, "report": str(page)}))
    else:
        click.echo(f"\ncommission: {verdict} ({summary(standings)})\nThe report is {page}")
    if verdict == State.PASS:
        click.echo("Run `facegate doctor`, then start the service.", err=True)
    else:
        click.echo("Put that right, and run `facegate commission` again. It goes on from there.", err=True)
    return verdict == State.PASS


def _walk(runner: StepRunner, steps: Sequence[CalibrationStep]) -> None:
    for number, step in enumerate(steps, start=1):
        heading, states = f"\nStep {number} of {len(steps)}: {step.name}", {s.step: s.state for s in runner.standings()}
        if states.get(step.name, states["site"]) == State.PASS:  # `aim` is not listed where `site` speaks for it
            click.echo(f"{heading} has passed before.", err=True)
            continue
        click.echo(heading, err=True)
        click.pause("Press a key when you are ready.", err=True)  # only at a terminal
        try:
            if (state := runner.run(step)) == State.OUT_OF_DATE:
                state = runner.run(step)
        except NothingMeasured as error:
            click.echo(f"not measured  {error}", err=True)
            return
        if state != State.PASS:
            return
