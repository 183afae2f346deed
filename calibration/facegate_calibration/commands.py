"""`facegate calibrate` and `facegate doctor`."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace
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
    from facegate_calibration.board.layout import Board
    from facegate_calibration.steps import Finding
    from facegate_calibration.steps.runner import StepRunner

BOARD_PATIENCE_S = 120
TARGET_PATIENCE_S = 30
SITE_PATIENCE_S, PATIENCE_A_VISITOR_S = 120, 300
POSE_THE_BOARD = "Tilt the board left, right, up and down, and pause in each pose."
SHOW_THE_SITE = "Stand on the floor mark and look at the screen; when asked, leave the picture empty."

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def with_options(*options: Decorator) -> Decorator:
    return lambda function: functools.reduce(lambda wrapped, option: option(wrapped), reversed(options), function)


def step(measure: Callable[..., "Finding"]) -> Callable[..., None]:
    """Gives a step its StepRunner, then prints and keeps what it found, and exits with 1 if a check failed."""

    @with_options(
        source_option,
        click.option("--serial", help="Keep the result of a recording in the profile of this camera."),
        click.option("--report", type=PATH, metavar="FILE", help="Write the HTML report here too."),
        config_option,
        state_dir_option,
        json_option,
    )
    @functools.wraps(measure)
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
        from facegate_calibration.steps.runner import StepRunner

        runner = StepRunner(load_config(config, source=source, state_dir=state_dir, bundle=bundle), serial, correct)
        name: Any = measure.__name__
        if not runner.conclude(name, measure(runner, **options), report, as_json):
            raise click.exceptions.Exit(1)

    return command


def board_step(measure: Callable[..., "Finding"]) -> Callable[..., None]:
    @with_options(
        click.option("--board", "size", metavar="10x8", help="Squares across and down.  [default: facegate's board]"),
        click.option("--square-mm", type=float, help="The side of a square as printed."),
        click.option("--marker-mm", type=float, help="The side of a marker. Leave it out for a chess board."),
        click.option("--dictionary", metavar="NAME", help="The markers' ArUco dictionary, such as 4X4_50."),
        click.option("--correct", is_flag=True, help="If the check fails, have the gate use what was measured."),
    )
    @functools.wraps(measure)
    def with_board(
        runner: "StepRunner",
        size: str | None,
        square_mm: float | None,
        marker_mm: float | None,
        dictionary: str | None,
        **options: Any,
    ) -> "Finding":
        from facegate_calibration.board.layout import describe_board

        return measure(runner, describe_board(size, square_mm, marker_mm, dictionary), **options)

    return step(with_board)


@click.group()
def calibrate() -> None:
    """Commission a camera: board, aim, intrinsics, depth, align, then site.

    Each step prints its checks with their remedies, and keeps them in the camera's profile and report.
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
@with_options(source_option, config_option, bundle_option)
@click.option("--port", type=click.IntRange(0, 65535), default=8081, help="On 127.0.0.1; 0 takes a free one.")
def aim(source: str | None, config: Path | None, bundle: Path | None, port: int) -> None:
    """Serve a live page for aiming the camera."""
    from facegate.config import load_config
    from facegate.sensors.capture import Capture
    from facegate_calibration.steps.aim import serve_aim
    from facegate_models.face.stream import FaceStream

    settings = load_config(config, source=source, bundle=bundle)
    with contextlib.suppress(KeyboardInterrupt):
        capture = Capture(settings.source, settings=settings.camera)
        serve_aim(capture, FaceStream(settings.load_bundle().engine), port)


@calibrate.command()
@board_step
def intrinsics(runner: "StepRunner", board: "Board") -> "Finding":
    """Check the focal length, with the board in 15 poses."""
    from facegate_calibration.board.views import gather_views
    from facegate_calibration.steps.intrinsics import check_intrinsics

    with runner.frames(BOARD_PATIENCE_S, POSE_THE_BOARD) as frames:
        return check_intrinsics(gather_views(frames, board, runner.live, runner.source), runner.source)


@calibrate.command()
@board_step
@click.option("--distance-m", type=click.FloatRange(0.1, 10), help="Use a plain wall at this distance, not the board.")
@click.option("--on-chip", is_flag=True, help="Also ask a RealSense for the health of its own calibration.")
@click.option("--flash", is_flag=True, help="Run a RealSense's on-chip calibration, and write it to the camera.")
def depth(runner: "StepRunner", board: "Board", distance_m: float | None, on_chip: bool, flash: bool) -> "Finding":
    """Check depth's fill rate, flatness, scale and noise."""
    from facegate_calibration.steps.depth import check_depth, check_on_chip, watch_board, watch_wall

    health = [check_on_chip(runner.source, flash)] if on_chip or flash else []
    with runner.frames(TARGET_PATIENCE_S, "Keep the target still, facing the camera.") as frames:
        target = (
            watch_wall(frames, runner.live) if distance_m else watch_board(frames, board, runner.live, runner.source)
        )
    finding = check_depth(target, distance_m, runner.source)
    return replace(finding, checks=[*finding.checks, *health])


@calibrate.command()
@board_step
def align(runner: "StepRunner", board: "Board") -> "Finding":
    """Check depth against colour, with the board in 15 poses."""
    from facegate_calibration.board.views import gather_views
    from facegate_calibration.steps.align import check_alignment

    with runner.frames(BOARD_PATIENCE_S, POSE_THE_BOARD) as frames:
        return check_alignment(gather_views(frames, board, runner.live, runner.source), runner.source)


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
def site(runner: "StepRunner", rate: float | None, visitors: Path | None) -> "Finding":
    """Check light, flicker and mounting; set thresholds."""
    from facegate_calibration.steps.site import Survey, check_site, score_visitors, visitors_needed, watch_site

    if visitors and not rate:
        raise InputError("--visitors needs --false-alarm-rate, such as 0.02")
    bundle, survey, needed = runner.config.load_bundle(), Survey(), visitors_needed(rate) if rate else 0
    if visitors:
        score_visitors(survey, visitors, bundle, needed)
        needed = 0
    with runner.frames(SITE_PATIENCE_S + PATIENCE_A_VISITOR_S * needed, SHOW_THE_SITE) as frames:
        watch_site(survey, frames, bundle, runner.live, needed, runner.config.camera.rotation * runner.live)
    return check_site(survey, bundle, rate, runner.profile.thresholds if runner.profile else None, runner.source)


@click.command()
@with_options(config_option, source_option, broker_option, state_dir_option, bundle_option, json_option)
@click.option("--support", type=PATH, metavar="FILE.zip", help="Also write an archive, with no faces and no secrets.")
def doctor(config: Path | None, as_json: bool, support: Path | None, **overrides: Any) -> None:
    """Check all that a gate needs, and say how to fix it.

    Stop the service first, since only one program can have the camera.
    """
    from facegate.config import load_config
    from facegate_calibration.doctor import examine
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
        click.echo(result.model_dump_json() if as_json else describe(result))
        checks.append(result)
    if support:
        from facegate_calibration.doctor.support import write_support_archive

        write_support_archive(support, checks, settings)
        click.echo(f"Wrote {support}", err=True)
    if any(result.passed is False for result in checks):
        raise click.exceptions.Exit(1)
