"""`facegate commission`, `facegate calibrate` and `facegate doctor`."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from facegate.commands import (
    PATH,
    broker_option,
    bundle_option,
    config_option,
    json_option,
    source_option,
    state_dir_option,
)
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from facegate.config import Config
    from facegate_calibration.board.layout import Board
    from facegate_calibration.steps import CalibrationStep

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def with_options(*options: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda wrapped, option: option(wrapped), reversed(options), function)


report_option = click.option("--report", type=PATH, metavar="FILE", help="Write the HTML report here too.")
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8081, help="Of the aim page, on 127.0.0.1; 0 takes a free one."
)


def step(make: Callable[..., "CalibrationStep"]) -> Callable[..., None]:
    """Runs the step that `make` gives for the config and its own options, and exits with 1 if a check failed."""

    @with_options(
        source_option,
        click.option("--serial", help="Keep the result of a recording in the profile of this camera."),
        report_option,
        config_option,
        state_dir_option,
        json_option,
    )
    @functools.wraps(make)
    def command(
        source: str | None,
        serial: str | None,
        report: Path | None,
        config: Path | None,
        state_dir: Path | None,
        as_json: bool,
        bundle: Path | None = None,
        correct: bool = False,
        **options: Any,
    ) -> None:
        from facegate.config import load_config
        from facegate_calibration.steps.logbook import State
        from facegate_calibration.steps.runner import StepRunner

        settings = load_config(config, source=source, state_dir=state_dir, bundle=bundle)
        runner = StepRunner(settings, serial, correct, report, as_json)
        if runner.run(make(settings, **options)) not in (State.PASS, State.INCOMPLETE):
            raise click.exceptions.Exit(1)

    return command


def with_board(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turns the options that describe a board into the argument `board`."""

    @with_options(
        click.option("--board", "size", metavar="10x8", help="Squares across and down.  [default: facegate's board]"),
        click.option("--square-mm", type=float, help="The side of a square as printed."),
        click.option("--marker-mm", type=float, help="The side of a marker. Leave it out for a chess board."),
        click.option("--dictionary", metavar="NAME", help="The markers' ArUco dictionary, such as 4X4_50."),
        click.option("--correct", is_flag=True, help="If a check fails, have the gate use what was measured."),
    )
    @functools.wraps(function)
    def described(
        *arguments: Any,
        size: str | None,
        square_mm: float | None,
        marker_mm: float | None,
        dictionary: str | None,
        **options: Any,
    ) -> Any:
        from facegate_calibration.board.layout import describe_board

        return function(*arguments, board=describe_board(size, square_mm, marker_mm, dictionary), **options)

    return described


@click.command()
@with_options(source_option, config_option, state_dir_option, bundle_option, report_option, port_option, json_option)
@click.option("--again", is_flag=True, help="Start at the first step, even if it has passed.")
@with_board
def commission(
    config: Path | None, source: str | None, state_dir: Path | None, bundle: Path | None, **options: Any
) -> None:
    """Take a camera through every calibration step, to one report.

    It stops at a step that does not pass, and goes on from there when it is run again. Exits 0 once all have passed.
    Stop the service first, and start it again afterwards.
    """
    from facegate.config import load_config
    from facegate_calibration.steps.commission import commission_camera

    if not commission_camera(load_config(config, source=source, state_dir=state_dir, bundle=bundle), **options):
        raise click.exceptions.Exit(1)


@click.group()
def calibrate() -> None:
    """Run one step of `commission`: board, aim, intrinsics, depth, align or site.

    Each step prints its checks with their remedies, and keeps them in the report. A passed one goes into the profile.
    Stop the service first, and start it again afterwards.
    """


@calibrate.command()
@click.option("-o", "--output", type=PATH, default="facegate-board.pdf", metavar="FILE", help="A .pdf or .png file.")
def board(output: Path) -> None:
    """Write the board to print."""
    from facegate_calibration.board.layout import print_board

    print_board(output)
    click.echo(f"Print {output} at 100%, and glue it to something flat.")


@calibrate.command()
@with_options(source_option, config_option, bundle_option, port_option)
def aim(source: str | None, config: Path | None, bundle: Path | None, port: int) -> None:
    """Serve a live page for aiming the camera."""
    from facegate.config import load_config
    from facegate.sensors.capture import Capture
    from facegate_calibration.steps.aim import serve_aim

    settings = load_config(config, source=source, bundle=bundle)
    with contextlib.suppress(KeyboardInterrupt):
        capture = Capture(settings.source, settings=settings.camera)
        serve_aim(capture, settings.load_bundle(), port)


@calibrate.command()
@step
@with_board
def intrinsics(_: "Config", board: "Board") -> "CalibrationStep":
    """Check the focal length, with the board in 15 poses."""
    from facegate_calibration.steps.intrinsics import Intrinsics

    return Intrinsics(board)


@calibrate.command()
@step
@with_board
@click.option("--distance-m", type=click.FloatRange(0.1, 10), help="Use a plain wall at this distance, not the board.")
@click.option("--on-chip", is_flag=True, help="Also ask a RealSense for the health of its own calibration.")
@click.option("--flash", is_flag=True, help="Run a RealSense's on-chip calibration, and write it to the camera.")
def depth(_: "Config", board: "Board", distance_m: float | None, on_chip: bool, flash: bool) -> "CalibrationStep":
    """Check depth's fill rate, flatness, scale and noise."""
    from facegate_calibration.steps.depth import Depth

    return Depth(board, distance_m, on_chip, flash)


@calibrate.command()
@step
@with_board
def align(_: "Config", board: "Board") -> "CalibrationStep":
    """Check depth against colour, with the board in 15 poses."""
    from facegate_calibration.steps.align import Align

    return Align(board)


@calibrate.command()
@step
@click.option(
    "--false-alarm-rate",
    "rate",
    type=click.FloatRange(0.001, 0.2),
    metavar="RATE",
    help="Also set thresholds, from bona fide visitors: 0.02 is 2%, and needs 49 of them.",
)
@click.option("--visitors", type=PATH, metavar="DIR", help="Take them from `facegate record`'s folders, not live.")
@bundle_option
def site(config: "Config", rate: float | None, visitors: Path | None) -> "CalibrationStep":
    """Check light and mounting, then a real presentation; set thresholds."""
    from facegate.decision.setup import load_models
    from facegate_calibration.steps.site import Site

    if visitors and not rate:
        raise InputError("--visitors needs --false-alarm-rate, such as 0.02")
    return Site(load_models(config), rate, visitors)


@click.command()
@with_options(config_option, source_option, broker_option, state_dir_option, bundle_option, json_option)
@click.option("--support", type=PATH, metavar="FILE.zip", help="Also write an archive, with no faces and no secrets.")
def doctor(config: Path | None, as_json: bool, support: Path | None, **overrides: Any) -> None:
    """Check all that a gate needs, and say how to fix it.

    Stop the service first, since only one program can have the camera.
    """
    from facegate.config import load_config
    from facegate_calibration.doctor import examine
    from facegate_calibration.doctor.support import MARKS, write_support_archive
    from facegate_calibration.steps import check, describe

    settings = None
    try:
        settings = load_config(config, **overrides)
        results = examine(settings)
    except InputError as error:
        if not support:
            raise
        results = iter([check("config", False, str(error), "correct the file")])
    checks = []
    for result in results:
        click.echo(result.model_dump_json() if as_json else describe(result, MARKS))
        checks.append(result)
    if support:
        write_support_archive(support, checks, settings)
        click.echo(f"Wrote {support}", err=True)
    if any(result.passed is False for result in checks):
        raise click.exceptions.Exit(1)
