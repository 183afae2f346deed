"""Commands that run the service, talk to it, or use its camera to enrol someone."""

import json
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING

import click

from facegate.commands import (
    PATH,
    broker_option,
    bundle_option,
    config_option,
    json_option,
    out_option,
    reference_option,
    source_option,
    state_dir_option,
)
from facegate_models.errors import InputError

if TYPE_CHECKING:
    from facegate.messaging.door import Admission

DASHBOARD_PORT = 8470
SCREEN_PORT = 8472


@click.command()
@config_option
@click.option("--source", help="realsense[:SERIAL], kinect, simulated, or a recording.")
@broker_option
@click.option("--device-id", metavar="ID", help="This gate's name in its topics.")
@state_dir_option
@bundle_option
def run(
    config: Path | None,
    source: str | None,
    broker: str | None,
    device_id: str | None,
    state_dir: Path | None,
    bundle: Path | None,
) -> None:
    """Watch a camera and publish decisions over MQTT.

    Options override the config file. A recording is played once; then the service delivers what is queued, and exits.
    """
    from facegate.config import load_config

    settings = load_config(
        config, source=source, broker=broker, device_id=device_id, state_dir=state_dir, bundle=bundle
    )

    from facegate.service.startup import serve

    serve(settings)


@click.command()
@click.option("--dashboard", is_flag=True, help="Then keep travellers coming, and show them on the dashboard.")
@click.option("--screen", is_flag=True, help="Then keep travellers coming, and show the screen that they would see.")
def demo(dashboard: bool, screen: bool) -> None:
    """Send a simulated person, a mask and a print through the service.

    It needs no camera and no broker, and writes facegate-demo.png.
    """
    import logging

    from facegate.deploy.demo import run_demo

    logging.getLogger("facegate").setLevel(logging.ERROR)  # the subscriber shows the alerts
    run_demo(Path("facegate-demo.png"), dashboard=dashboard, screen=screen)


def _checked_and_committed(admission: "Admission", check: tuple[str, ...], hold_s: float) -> str:
    """Why the door stays shut; empty if it opens."""
    try:
        if check:
            subprocess.run(check, input=admission.portrait or b"", stdout=2, timeout=hold_s, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        admission.cancel()
        return f"the check failed: {error}"
    return admission.commit().cause


@click.command()
@config_option
@broker_option
@click.option("--device-id", metavar="ID", help="The gate to ask.")
@reference_option
@click.option("--lane", metavar="NAME", help="A policy under [lanes] in the gate's config.")
@click.option("--await-reference", is_flag=True, help="Start first, and then read --reference, which may be a pipe.")
@click.option(
    "--hold", type=float, default=0, metavar="SECONDS", help="Hold a pass up to 30 s for CHECK, and commit it."
)
@click.argument("check", nargs=-1)
@click.option(
    "--enrol", type=PATH, metavar="DIR", help="Instead, ask for a portrait and a 3D face, and write them here."
)
def door(
    config: Path | None,
    broker: str | None,
    device_id: str | None,
    reference: Path | None,
    lane: str | None,
    await_reference: bool,
    hold: float,
    check: tuple[str, ...],
    enrol: Path | None,
) -> None:
    """Run one transaction as a door would. Exits 0 to open, and 1 to stay shut.

    The gate must be in command mode. Its result is printed as JSON. With --enrol, 0 means that the face was written.

    With --hold, CHECK is your own program and its arguments, after `--`. It gets the portrait on standard input, and
    the pass is committed only if it exits with 0.
    """
    from functools import partial

    from facegate.config import load_config
    from facegate.messaging.door import Door, read_scan
    from facegate.record.enrolment import check_folder, write_enrolment

    settings = load_config(config, broker=broker, device_id=device_id)
    if (check and not hold) or (hold and enrol) or (await_reference and not reference):
        raise InputError("CHECK needs --hold, which does not go with --enrol; --await-reference needs --reference")
    scan = (partial(read_scan, reference) if await_reference else read_scan(reference)) if reference else None
    timeout_s = None if lane else settings.gate.deadline_s + 2
    client = Door(settings.broker, settings.device_id)
    if enrol:
        check_folder(enrol)
        answer = client.enrol(scan, timeout_s, lane=lane)
        if answer.result and answer.face:
            write_enrolment(enrol, answer.result, answer.face)
        result, done = answer.result, answer.face is not None
        text = f"enrolled in {enrol}" if done else f"not enrolled: {answer.cause}"
    else:
        admission = client.admit(scan, timeout_s, lane=lane, hold_s=hold)
        cause = admission.cause or (_checked_and_committed(admission, check, hold) if hold else "")
        result, done, text = admission.result, not cause, f"stay shut: {cause}" if cause else "open"
    if result:
        click.echo(result.model_dump_json())
    click.echo(text, err=True)
    raise SystemExit(0 if done else 1)


@click.command()
@config_option
@broker_option
@state_dir_option
@click.option("--host", default="127.0.0.1", help="The address to serve on. Any but loopback needs a login or a proxy.")
@click.option("--port", type=click.IntRange(0, 65535), default=DASHBOARD_PORT, help="0 picks a free one.")
@click.option("--set-password", metavar="USER", help="Instead, add this user to the login, or change their password.")
def dashboard(
    config: Path | None, broker: str | None, state_dir: Path | None, host: str, port: int, set_password: str | None
) -> None:
    """Serve live pages for a fleet's operators and officers, with Prometheus metrics at /metrics."""
    from facegate.config import load_config
    from facegate.service.host import start_logging, stay_up, stop_on_signals
    from facegate.web.dashboard.access import write_user
    from facegate.web.dashboard.server import running_dashboard

    settings = load_config(config, broker=broker, state_dir=state_dir)
    if set_password is not None:
        if not (users_file := settings.dashboard.users_file):
            raise InputError("--set-password: the config must name a users_file under [dashboard]")
        write_user(users_file, set_password, click.prompt("Password", hide_input=True, confirmation_prompt=True))
        click.echo(f"{users_file}: {set_password} can sign in")
        return
    start_logging()
    stop = stop_on_signals()
    with running_dashboard(settings.broker, settings.state_dir / "dashboard", host, port, settings.dashboard) as url:
        click.echo(f"The dashboard is at {url}")
        stay_up(stop)


@click.command()
@config_option
@broker_option
@click.option("--device-id", metavar="ID", help="The gate to follow.")
@click.option("--port", type=click.IntRange(0, 65535), default=SCREEN_PORT, help="On 127.0.0.1. 0 picks a free one.")
@click.option("--language", metavar="TAG", help="What each traveller starts with.  [default: the texts' first, en]")
@click.option("--texts", type=PATH, metavar="FILE", help="Your own texts, in place of en, fr, de, es and ar.")
def screen(
    config: Path | None, broker: str | None, device_id: str | None, port: int, language: str | None, texts: Path | None
) -> None:
    """Serve the full-screen page that tells the traveller what to do."""
    from facegate.config import load_config
    from facegate.service.host import start_logging, stay_up, stop_on_signals
    from facegate.web.screen.server import running_screen
    from facegate.web.screen.texts import read_languages

    settings, languages = load_config(config, broker=broker, device_id=device_id), read_languages(texts, language)
    start_logging()
    stop = stop_on_signals()
    with running_screen(settings.broker, settings.device_id, languages, port) as url:
        click.echo(f"The screen for {settings.device_id} is at {url}")
        stay_up(stop)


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
    from facegate.record.enrolment import PORTRAIT, SCAN, check_folder, write_enrolment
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
